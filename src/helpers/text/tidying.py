"""Undo what web pages and PDFs do to a text, and remember where each character came from."""

import re
from array import array
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple, Self
from unicodedata import normalize

import numpy as np

_NUMBERS = r"\[(?:(?:[Nn]ote|nb|[Nn]|lower-alpha) )?[1-9]\d{0,2}(?:\s*[-–,;]\s*[1-9]\d{0,2})*\]"
_REMARKS = (
    r"\[(?:[a-z -]{3,24} (?:needed|link|verification)|[a-z ]{3,20}\?|dubious[^][]{0,12}"
    r"|edit(?: source)?|update)\]"
)
_LETTERS = r"(?:(?<=\w\w)|(?<=\S[].,;:!?)”\"]))\[(?:[A-Za-z]|[ivx]{2,4})\](?!\w)"  # not "[t]he"
_PAGES = r"(?::[\u200a ]\d+(?:[–,] ?\d+)*\u200a?)?"
_CITATIONS = re.compile(rf"[ \xa0]?(?=\[)(?:(?:{_NUMBERS}|{_REMARKS}|{_LETTERS}){_PAGES})+")
# After a stop, a raised number, or one that was raised until it was copied. Not "Fig.2" or "3.14".
_FOOTNOTES = re.compile(
    r"[\d⁰¹²³⁴-⁹](?:(?<=\w[.,;:!?”\"]\D)[⁰¹²³⁴-⁹]*|(?<=[a-z]{4}[.,]\d)\d{0,2}(?=\s+[A-Z]|\s*\Z))"
)
# A soft hyphen takes a line break with it.
_INVISIBLE = re.compile(
    "\xad(?:[ \t]*\r?\n[ \t]*(?=\\w))?|[\u200c-\u200f\u202a-\u202e\u2060\ufeff]"
)
# Ligatures, accents that are set apart, and the two other hyphens.
_COMPOSED = re.compile("[\ufb00-\ufb06\u2010\u2011]|[^\\W\\d][\u0300-\u036f]+")
# A hyphen with white space after it, or a zero-width space.
_BROKEN = re.compile(r"(?:-(?<=[^\W\d]-)\s+(?=([^\W\d]+))|\u200b+(?=([^\W\d]*)))")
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
        first, second = re.split(r"[\W\d]", before)[-1].lower(), (match[1] or match[2]).lower()
        are_words = first in words and second in words
        if first + second in words and first != "so":  # so-called
            return ""
        if match[1] is None:
            return " " if are_words else ""
        # "Pre- and post-war" is not broken, and nor is anything but a line's end for sure.
        if second in ("and", "or", "to") or match[0].count("\n") != 1:
            return match[0]
        return "-" if are_words or match[1].istitle() else ""

    return (
        Tidied.unchanged(text)
        .edited(_INVISIBLE, lambda _: "")
        .edited(_COMPOSED, lambda match: normalize("NFKC", match[0]).replace("\u2010", "-"))
        .edited(_CITATIONS, _in_place_of_citation)
        .edited(_FOOTNOTES, lambda _: "")
        .edited(_BROKEN, joint)
    )


def _in_place_of_citation(match: re.Match[str]) -> str:
    return " " if match.string[match.end() : match.end() + 1].isalnum() else ""
