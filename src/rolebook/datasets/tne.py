"""TNE (Elazar and others 2022): news in which people linked noun phrases by prepositions."""

import ast
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from helpers.errors import unknown
from helpers.sources import fetch
from helpers.text import Discourse, Labeller, RoleLabeller
from helpers.text.corpus import Document
from rolebook.corpora.shards import analyse_all

SOURCE = "tne"
SPLITS = ("train", "dev", "test")
_FILES = {"dev": "data/dev-v1.1.jsonl.gz", "test": "data/test.jsonl.gz"}
_LITERAL = re.compile(r"^\s*var (text|nps|coref|BRIDGING_RESULTS_UNFOLDED) = (.*);\s*$", re.M)


@dataclass(frozen=True, eq=False)
class Annotation:
    """A text's noun phrases as offsets, in order, and the number of each one's entity.

    `links` has the prepositions for each anchor and complement, which are places in `spans`.
    """

    spans: list[tuple[int, int]]
    entities: list[int]
    links: dict[tuple[int, int], set[str]]

    def named_by(self, start: int, end: int) -> int | None:
        """The place of the first phrase that ends inside some characters."""
        return next((n for n, (_, last) in enumerate(self.spans) if start < last <= end), None)


def read_tne(
    split: str, sample: int | None = None, labeller: RoleLabeller | None = None
) -> list[tuple[Discourse, Annotation]]:
    """The texts of a split, or its first `sample`, each parsed by us and with its annotation."""
    texts, annotations = zip(*islice(_annotated(split), sample), strict=True)
    documents = [Document(SOURCE, f"{split} {n}", text) for n, text in enumerate(texts)]
    return list(zip(analyse_all(documents, labeller or Labeller()), annotations, strict=True))


@cache
def tne_texts() -> dict[str, str]:
    """Every text, unparsed, by the name that `read_tne` gives it."""
    return {f"{s} {n}": text for s in SPLITS for n, (text, _) in enumerate(_annotated(s))}


def _annotated(split: str) -> Iterator[tuple[str, Annotation]]:
    if split not in SPLITS:
        raise unknown("split", split, SPLITS)
    folder = fetch(SOURCE)
    return _pages(folder) if split == "train" else _records(folder / _FILES[split])


def _records(file: Path) -> Iterator[tuple[str, Annotation]]:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            phrases = record["nps"].values() if isinstance(record["nps"], dict) else record["nps"]
            spans = {each["id"]: (each["first_char"], each["last_char"]) for each in phrases}
            links = [
                (r["anchor"], r["complement"], r["preposition"]) for r in record["np_relations"]
            ]
            yield record["text"], _annotation(spans, record["coref"], links)


def _pages(folder: Path) -> Iterator[tuple[str, Annotation]]:
    for file in sorted(folder.glob("data_interface/train/*.html"), key=lambda f: int(f.stem)):
        page = {name: ast.literal_eval(v) for name, v in _LITERAL.findall(file.read_text("utf-8"))}
        text, headings = (
            page["text"]["raw_text"],
            [page["text"]["title"], *page["text"]["subtitles"]],
        )
        # The title and the date run into the first sentence here, and do not in the other splits.
        breaks = sorted({heading["end_index"] for heading in headings}, reverse=True)
        for offset in breaks:
            text = f"{text[:offset]}\n\n{text[offset:]}"
        spans = {}
        for phrase in page["nps"]:
            shift = 2 * sum(offset <= phrase["start_index"] for offset in breaks)
            spans[phrase["id"]] = phrase["start_index"] + shift, phrase["end_index"] + shift
        links = page["BRIDGING_RESULTS_UNFOLDED"]
        triples = [(each["bridge"], each["complement"], each["preposition"]) for each in links]
        yield text, _annotation(spans, page["coref"], triples)


def _annotation(
    spans: dict[Any, tuple[int, int]],
    chains: list[dict[str, Any]],
    links: Iterable[tuple[Any, Any, str]],
) -> Annotation:
    names = sorted(spans, key=spans.__getitem__)
    place = {name: number for number, name in enumerate(names)}
    entities = list(range(len(names)))
    for chain in chains:
        members = [place[name] for name in chain["members"]]
        for member in members:
            entities[member] = min(members)
    prepositions = defaultdict(set)
    for anchor, complement, preposition in links:
        prepositions[place[anchor], place[complement]].add(preposition)
    return Annotation([spans[name] for name in names], entities, dict(prepositions))
