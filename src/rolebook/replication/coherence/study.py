"""One self-contained page on which a person rates minimal pairs, after the paper's Figure 2."""

import hashlib
import json
from collections.abc import Sequence
from html import escape
from itertools import pairwise
from pathlib import Path

import numpy as np

from helpers.errors import RolebookError
from helpers.implicit.coherence.pairs import MinimalPair, Span
from helpers.io.paths import staged
from rolebook.replication.coherence.ratings import RATINGS_FORMAT

_TEMPLATE = Path(__file__).with_name("study.html")


def check_page(out: Path) -> None:
    """Refuse a place that a page should not be written to."""
    if out.suffix.lower() != ".html" or out.is_dir():
        raise RolebookError(f"--out must name a file that ends in .html, not {out}.")


def write_study(
    pairs: Sequence[MinimalPair], out: Path, size: int, seed: int, credit: str = ""
) -> Path:
    """Write a page with `size` of the pairs. It does not hold what their authors chose."""
    if size > len(pairs):
        raise RolebookError(f"There are only {len(pairs)} pairs, so --size cannot be {size}.")
    generator = np.random.default_rng(seed)
    drawn = [pairs[place] for place in generator.permutation(len(pairs))[:size]]
    # Each version is on the left equally often, so a rater's liking for one side cancels out.
    sides = generator.permutation(np.resize(["explicit", "implicit"], size)).tolist()
    items = list(map(_item, drawn, sides))
    name = hashlib.sha256(json.dumps(items).encode()).hexdigest()[:12]
    data = json.dumps({"study": name, "version": RATINGS_FORMAT, "items": items})
    # Without a "<", no text can close the script that holds it.
    page = _TEMPLATE.read_text("utf-8").replace("STUDY_CREDIT", escape(credit))
    page = page.replace("STUDY_DATA", data.replace("<", r"\u003c"))
    with staged(out) as draft:
        draft.write_text(page, "utf-8")
    return out


def pieces(pair: MinimalPair, version: str) -> list[tuple[str, str]]:
    """The changed sentence in pieces, each marked `predicate`, `argument` or not at all."""
    text, sentence = pair.explicit, pair.sentence
    marks: dict[Span, str] = {pair.predicate: "predicate", pair.argument: "argument"}
    if version == "implicit":
        text, sentence = pair.implicit, pair.in_implicit(sentence)
        marks = {pair.in_implicit(pair.predicate): "predicate"}
    edges = sorted({*sentence, *(edge for span in marks for edge in span)})
    return [(text[start:end], marks.get((start, end), "")) for start, end in pairwise(edges)]


def _item(pair: MinimalPair, left: str) -> dict[str, object]:
    right = "implicit" if left == "explicit" else "explicit"
    return {
        "pair": pair.name,
        "left": left,
        "before": pair.explicit[: pair.sentence[0]].strip(),
        "versions": [pieces(pair, left), pieces(pair, right)],
        "after": pair.explicit[pair.sentence[1] :].strip(),
    }
