"""Minimal pairs: two versions of a text, which differ in whether one argument is overt."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from helpers.errors import RolebookError
from helpers.implicit.coherence.realisations import (
    Realisation,
    are_parallel,
    place_for,
    realisation,
)
from helpers.text import Discourse, Proposition, Token, analyse

Span = tuple[int, int]


@dataclass(frozen=True)
class MinimalPair:
    """Two versions of a text, and which of them its author `chose`.

    `sentence`, `predicate`, `argument` and its `head` are places in the explicit version.
    """

    name: str
    chose: str
    explicit: str
    implicit: str
    roleset: str | None
    sentence: Span
    predicate: Span
    argument: Span
    head: int

    def in_implicit(self, span: Span) -> Span:
        """Where some characters that are not inside the argument are in the implicit version."""
        shift = len(self.explicit) - len(self.implicit)
        start, end = (at - shift if at >= self.argument[1] else at for at in span)
        return start, end


class Edit(NamedTuple):
    """A minimal pair as offsets: `start` to `end` of `document` is what the other version changes.

    The argument's words are in `source`, which is the document itself if its author wrote them.
    `case` is that of the first letter that is put in: `upper`, `lower`, or `keep` it as it is.
    """

    document: str
    chose: str
    roleset: str
    role: str
    kind: str
    sentence_start: int
    sentence_end: int
    predicate_start: int
    predicate_end: int
    start: int
    end: int
    case: str
    source: str
    words_start: int
    words_end: int
    head_start: int

    def applied(self, texts: Mapping[str, str]) -> MinimalPair:
        """Write out both versions."""
        text, new = texts[self.document], "the" if self.kind == "possessor" else ""
        if self.chose == "implicit":
            new = texts[self.source][self.words_start : self.words_end]
            # Another paper's style of apostrophe would give the changed version away.
            apostrophe = "’" if text.count("’") > text.count("'") else "'"
            new = re.sub("['’]", apostrophe, new)
        if self.case == "upper":
            new = new[:1].upper() + new[1:]
        elif self.case == "lower":
            new = new[:1].lower() + new[1:]
        space = " " if self.chose == "implicit" and self.kind != "possessor" else ""
        other = text[: self.start] + space + new + text[self.end :]
        explicit, implicit = (text, other) if self.chose == "explicit" else (other, text)
        at = self.words_start if self.chose == "explicit" else self.start + len(space)
        grown = len(explicit) - len(text)
        moved = grown if self.predicate_start >= self.end else 0
        return MinimalPair(
            f"{self.document}:{self.predicate_start}:{self.role}",
            self.chose,
            explicit,
            implicit,
            self.roleset,
            sentence=(self.sentence_start, self.sentence_end + grown),
            predicate=(self.predicate_start + moved, self.predicate_end + moved),
            argument=(at, at + self.words_end - self.words_start),
            head=at + self.head_start - self.words_start,
        )


def couple(
    short: Discourse, gap: Proposition, long: Discourse, full: Proposition, role: str
) -> list[Edit]:
    """Put a role's counterpart into its gap, and drop it from its own text: both or neither."""
    heads = [argument.head for argument in full.arguments if argument.role == role]
    overt = realisation(long, full.predicate, heads[0]) if len(heads) == 1 else None
    if not (overt and are_parallel(gap, full) and (place := place_for(short, gap, full, overt))):
        return []
    opens = short.text[place[0]] == "T" and overt.kind == "possessor"
    was_first = _opens(long, overt.words[0]) and overt.words[0].pos != "PROPN"
    dropped = dropping(long, full, role, overt)
    filled = dropped._replace(
        document=short.name,
        chose="implicit",
        start=place[0],
        end=place[1],
        case="upper" if opens else "lower" if was_first else "keep",
        **_places(short, gap.predicate),  # type: ignore[arg-type]
    )
    return [filled, dropped]


def dropping(text: Discourse, full: Proposition, role: str, overt: Realisation) -> Edit:
    """The edit that takes an argument out. A possessor gives way to *the*."""
    first, end = overt.words[0], overt.words[-1].end
    is_possessor = overt.kind == "possessor"
    return Edit(
        text.name,
        "explicit",
        full.roleset,
        role,
        overt.kind,
        **_places(text, full.predicate),
        start=first.start if is_possessor else text.sentences[first.sentence][first.index - 1].end,
        end=end,
        case="upper" if _opens(text, first) else "keep",
        source=text.name,
        words_start=first.start,
        words_end=end,
        head_start=overt.head.start,
    )


def bracketed(text: str) -> MinimalPair:
    """The pair of a `text` with one argument in square brackets: *the visit [to France]*."""
    if not (found := re.fullmatch(r"([^][]*)\[\s*([^][]*?)\s*\]([^][]*)", text)):
        raise RolebookError("Put one argument in square brackets, as in: the visit [to France]")
    story, start = analyse("".join(found.groups())), len(found[1])
    for full in story.propositions:
        for argument in full.arguments:
            overt = realisation(story, full.predicate, argument.head)
            edit = overt and dropping(story, full, argument.role, overt)
            if edit and (edit.words_start, edit.words_end) == (start, start + len(found[2])):
                return edit.applied({story.name: story.text})
    raise RolebookError(
        f"The labeller does not take {found[2]!r} for an argument that can be left out. Bracket a "
        "whole possessor, direct object or prepositional phrase, of ten words at most, that is "
        "no pronoun and holds no punctuation."
    )


def _opens(text: Discourse, token: Token) -> bool:
    before = text.sentences[token.sentence][: token.index]
    return token.text[0].isupper() and all(each.pos == "PUNCT" for each in before)


def _places(text: Discourse, predicate: Token) -> dict[str, int]:
    sentence = text.sentences[predicate.sentence]
    return {
        "sentence_start": sentence[0].start,
        "sentence_end": sentence[-1].end,
        "predicate_start": predicate.start,
        "predicate_end": predicate.end,
    }
