"""What a reader of gaps is shown, and what the lines that it writes mean.

Words are numbered by a rule and not by our parser, whose errors must not bound the labels.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from helpers.errors import RolebookError
from helpers.implicit.neural.grammar import FORMS

KINDS = {"v": "verb", "e": "event noun", "r": "relational noun"}
# These are never a predicate or a filler, and numbers on them would only be in the way.
_UNNUMBERED = """a an the and or but nor so if as than then of in on at to for from by with into
    onto about not no very too also just only am is are was were be been being would could shall
    should might must when while because how why there""".split()  # noqa: SIM905
_WORD = re.compile(r"(?<!\w['’])\b(?!\w+n['’]t\b)[^\W_]+(?:-[^\W_]+)*")

Span = tuple[int, int]


class LabelledGap(NamedTuple):
    """Offsets of single words in a passage. A filler such as *salt and pepper* has several heads.

    `mentions` has the head of each phrase that names the filler, or one of its members.
    """

    kind: str
    predicate: Span
    form: str
    filler: tuple[Span, ...]
    mentions: tuple[Span, ...]


def numbered_words(passage: str) -> dict[str, Span]:
    """Each word that a reader may name, as in `pot_3`, with its offsets."""
    words = (word for word in _WORD.finditer(passage) if word[0].lower() not in _UNNUMBERED)
    return {f"{word[0]}_{number}": word.span() for number, word in enumerate(words, start=1)}


def marked(passage: str) -> str:
    """A passage with its words numbered, and each paragraph on a line."""
    for name, (start, end) in reversed(numbered_words(passage).items()):
        passage = passage[:start] + name + passage[end:]
    return "\n".join(" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", passage))


def gaps_in(passage: str, lines: list[str]) -> Iterator[LabelledGap]:
    """The gaps in a reader's lines on one passage: `v tipped_4 into pot_3`, `= pot_3 It_6`."""
    words = {name.lower(): span for name, span in numbered_words(passage).items()}

    def spans(names: list[str]) -> tuple[Span, ...]:
        if strangers := [name for name in names if name not in words]:
            raise RolebookError(f"{strangers[0]} is no numbered word of the passage.")
        return tuple(words[name] for name in names)

    rows = [line.lower().split() for line in lines if line.strip().lower() not in ("", "none")]
    chains = [spans(row[1:]) for row in rows if row[0] == "="]
    for row in (row for row in rows if row[0] != "="):
        if len(row) != 4 or row[0] not in KINDS or row[2].replace("_", " ") not in FORMS:
            raise RolebookError(f"Expected a kind, predicate, form and filler, not {row}.")
        (predicate,), filler = spans([row[1]]), spans(row[3].split("+"))
        mentions = set(filler).union(*(chain for chain in chains if set(chain) & set(filler)))
        form = row[2].replace("_", " ")
        yield LabelledGap(KINDS[row[0]], predicate, form, filler, tuple(sorted(mentions)))
