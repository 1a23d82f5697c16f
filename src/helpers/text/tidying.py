"""Repairs on either side of the parser: to a text before it is read, and to its lemmas after.

`tidied` undoes what web pages and PDFs do, and remembers where each character came from. `mended`
corrects spaCy, which turns *hoped* into *hop* and *taxes* into *taxis*.
"""

import re
from array import array
from collections.abc import Callable, Container, Sequence
from functools import lru_cache
from typing import NamedTuple, Self
from unicodedata import normalize

from helpers.text.lexicons import propbank_lemmas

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
_LONGEST_WORD = 40  # characters: how far back to look for the start of a broken word

# These were found by comparing each lemma of the corpus with the base forms attested in it.
_UNCHANGED = """athletics clothes economics electronics genetics mathematics odds politics
    scissors species subspecies trousers specimen"""
_PLAIN_S = """comics cookies dies doses ellipses graves hippies junkies motives raves reveries
    reverses senses synapses uses vases"""
_NOUNS = {
    **{form: form for form in _UNCHANGED.split()},
    **{form: form.removesuffix("s") for form in _PLAIN_S.split()},
    "leaves": "leaf",
    "taxes": "tax",
}
_VERBS = {"instal": "install", "enrol": "enroll", "fulfil": "fulfill", "distil": "distill"}
_VERBS |= {"bath": "bathe", "premier": "premiere"}

# A stem like "hop" doubles its last letter before an ending, so "hoped" is not from it.
_DOUBLES = re.compile(r"[^aeiou]+[aeiou][bdglmnprt]")
# Without a vowel before it, an ending is no ending: "fling" is not from "fle".
_NO_STEM = re.compile(r"([^aeiouy]+)(ing|ed)")

_PREFIXES = """anti co counter cross de dis e ex inter mid mis multi neo non out over post pre pro
    re self semi sub un under vice"""
# With the first letter after it. "Over-the-counter" has no prefix.
PREFIXED = re.compile(
    rf"\b(?<![/@.-])(?=\w{{1,7}}-)(?:(?:{'|'.join(_PREFIXES.split())})-)+(?!(?:and|of|the|to)-)[^\W\d]",
    re.I,
)
# Here the hyphen makes another word: to re-sign is not to resign.
_KEPT_APART = """co-op re-collect re-count re-cover re-dress re-form re-fuse re-lay re-lease re-mark
    re-pair re-place re-present re-press re-search re-serve re-side re-sign re-solve re-sort
    re-store re-strain re-treat"""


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
        pieces, starts, ends, done = [], array("q"), array("q"), 0
        for match in matches:
            new, kept = replace(match), slice(done, match.start())
            pieces += [self.text[kept], new]
            starts.extend(self.starts[kept])
            starts.extend([self.starts[match.start()]] * len(new))
            ends.extend(self.ends[kept])
            ends.extend([self.ends[match.end() - 1]] * len(new))
            done = match.end()
        starts.extend(self.starts[done:])
        ends.extend(self.ends[done:])
        return Tidied("".join(pieces) + self.text[done:], starts, ends)


def tidied(text: str, words: Container[str]) -> Tidied:
    """A text without citation marks, ligatures, invisible characters and broken words.

    The known `words`, in lower case, tell *bud-get* from *well-known* at a line's end.

    >>> tidied("The bud-\\nget rose.[3]", {"budget"}).text
    'The budget rose.'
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


def with_prefix(text: str, stem: str, lemma: str, pos: str, words: Container[str]) -> str:
    """The lemma of a `text` such as *re-elected*, given its `stem`, *elected*, and that one's.

    It is closed up if that makes one of PropBank's verbs or of the known `words`. If not, the
    stem's stands in, as *wife* does for *ex-wife*.
    """
    lemma = mended(stem, lemma, pos)
    hyphenated = (text.removesuffix(stem) + lemma).lower()
    if hyphenated in _KEPT_APART.split():
        return lemma
    closed = hyphenated.replace("-", "")
    if pos != "VERB":
        return closed if closed in words else lemma
    # spaCy gives a stem that is no word an e: "pre-empted" would be "preempte".
    for spelling in (closed, closed.removesuffix("e")):
        if spelling in propbank_lemmas():
            return spelling
    return lemma


@lru_cache(250_000)  # every token of a corpus comes through here, and most are of a few words
def mended(text: str, lemma: str, pos: str) -> str:
    """A token's lemma, corrected where spaCy is known to get it wrong."""
    form = text.lower()
    if pos == "NOUN" and form in _NOUNS:
        return _NOUNS[form]
    if pos == "VERB" and lemma in _VERBS:
        return _VERBS[lemma]
    if pos == "VERB" and (ending := _NO_STEM.fullmatch(form)) and lemma == f"{ending[1]}e":
        return form
    endings = {"NOUN": ["es"], "VERB": ["es", "ed", "ing"]}.get(pos, [])
    if _DOUBLES.fullmatch(lemma) and any(form == lemma + ending for ending in endings):
        return lemma + "e"
    return lemma
