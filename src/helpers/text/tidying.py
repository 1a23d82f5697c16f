"""Undo what web pages and PDFs do to a text, and remember where each character came from."""

import re
from array import array
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple, Self
from unicodedata import normalize

import numpy as np

_ONE_CITATION = (
    r"\[(?:\d{1,3}(?:\s*[-–,;]\s*\d{1,3})*|(?:[Nn]ote|nb) \d{1,3}|[a-z ]{3,24} needed"
    r"|[a-z ]{3,20}\?|edit|dead link|update)\]|\[[a-z]\](?!\w)"  # but not "[t]he"
)
# Wikipedia puts a page's number after the mark, between hair spaces.
_CITATIONS = re.compile(
    rf"[ \xa0]?(?:(?:{_ONE_CITATION})(?::\u200a[\d–, ]+\u200a)?)+|(?<=[a-z][.,;:!?”\"])[⁰¹²³⁴-⁹]+"
)
# A soft hyphen takes a line break with it.
_INVISIBLE = re.compile(
    "\xad(?:[ \t]*\r?\n[ \t]*(?=\\w))?|[\u200b-\u200f\u202a-\u202e\u2060\ufeff]"
)
# Ligatures, accents that are set apart, and the two other hyphens.
_COMPOSED = re.compile("[\ufb00-\ufb06\u2010\u2011]|[^\\W\\d][\u0300-\u036f]+")
_BROKEN = re.compile(r"-(?<=[^\W\d]-)[ \t]*\r?\n[ \t\f]*(?=([^\W\d]+))")
_LONGEST_WORD = 40


class Tidied(NamedTuple):
    """A text, with the offsets at which each of its characters starts and ends in the original."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def unchanged(cls, text: str) -> Self:
        """A text as it stands."""
        return cls(text, range(len(text)), range(1, len(text) + 1))

    def edited(self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> "Tidied":
        """As `re.sub`. Each new character stands for the whole of its match."""
        if not (matches := list(pattern.finditer(self.text))):
            return self
        pieces, firsts, lasts, done = [], [], [], 0
        for match in matches:
            new, kept = replace(match), np.arange(done, match.start())
            pieces += [self.text[done : match.start()], new]
            firsts += [kept, np.full(len(new), match.start())]
            lasts += [kept, np.full(len(new), match.end() - 1)]
            done = match.end()
        rest = np.arange(done, len(self.text))
        starts, ends = _taken(self.starts, [*firsts, rest]), _taken(self.ends, [*lasts, rest])
        return Tidied("".join(pieces) + self.text[done:], starts, ends)


def _taken(offsets: Sequence[int], places: list[np.ndarray]) -> Sequence[int]:
    rows = np.concatenate(places)
    taken = rows + offsets.start if isinstance(offsets, range) else np.asarray(offsets)[rows]
    return array("q", taken.astype(np.int64).tobytes())  # quicker to index than NumPy's


def tidied(text: str, words: Container[str]) -> Tidied:
    """A text without citation marks, ligatures, invisible characters and broken words.

    The known `words`, in lower case, tell *bud-get* from *well-known* at a line's end.
    """

    def joint(match: re.Match[str]) -> str:
        before = match.string[max(match.start() - _LONGEST_WORD, 0) : match.start()]
        first, second = re.split(r"[\W\d]", before)[-1].lower(), match[1].lower()
        if first + second in words:
            return ""
        if second in ("and", "or"):  # pre- and post-war
            return "- "
        is_compound = match[1].istitle() or (first in words and second in words)
        return "-" if is_compound else ""

    return (
        Tidied.unchanged(text)
        .edited(_INVISIBLE, lambda _: "")
        .edited(_COMPOSED, lambda match: normalize("NFKC", match[0]).replace("\u2010", "-"))
        .edited(_CITATIONS, _in_place_of_citation)
        .edited(_BROKEN, joint)
    )


def _in_place_of_citation(match: re.Match[str]) -> str:
    return " " if match.string[match.end() : match.end() + 1].isalnum() else ""
