"""Repairs on either side of the parser: to a text before it is read, and to its lemmas after.

`tidied` undoes what web pages and PDFs do, and remembers where each character came from. `mended`
corrects spaCy, which turns *hoped* into *hop* and *taxes* into *taxis*.
"""

import re
from collections.abc import Callable, Container
from functools import lru_cache
from typing import TYPE_CHECKING
from unicodedata import normalize

from helpers.text.edits import Tidied
from helpers.text.lexicons import propbank_lemmas
from helpers.text.markup import unmarked

if TYPE_CHECKING:
    from spacy.tokens import Doc

# A soft hyphen takes a line break with it.
_INVISIBLE = re.compile(
    "\xad(?:[ \t]*\r?\n[ \t]*(?=\\w))?|[\u200c-\u200f\u202a-\u202e\u2060\ufeff]"
)
# Ligatures, accents that are set apart, and the two other hyphens.
_COMPOSED = re.compile("[\ufb00-\ufb06\u2010\u2011]|[^\\W\\d][\u0300-\u036f]+")
# A hyphen with white space after it, or a zero-width space.
_BROKEN = re.compile(r"(?:-(?<=[^\W\d]-)\s+(?=([^\W\d]+))|\u200b+(?=([^\W\d]*)))")
_LONGEST_WORD = 40  # characters: how far back to look for the start of a broken word
# Whole lines or sentences in capitals, in which the parser would take each word for a name.
_SHOUTED = re.compile(r"(?:^|(?<=[.!?]\s))[^a-z]{1,10000}(?:$|(?<=[.!?])(?=\s))", re.M)
_FEWEST_WORDS = 3  # fewer may be acronyms
_OPENING = re.compile(r"(?:\A|[.!?]\s|\n\s*\n)\W{0,9}\w|\bi\b")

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
# Typesetters give a prefix an en dash. In "it was over–and done" that is a dash.
_AFTER_A_PREFIX = "|".join(rf"(?<=\b{prefix}.)" for prefix in _PREFIXES.split())
_DASHED = re.compile(
    rf"[–‒−](?:{_AFTER_A_PREFIX})"
    r"(?!(?:an?|and|but|he|i|it|or|she|so|that|the|they|we|you)\b)(?=[^\W\d])",
    re.I,
)
# Here the hyphen makes another word: to re-sign is not to resign.
_KEPT_APART = """co-op re-collect re-count re-cover re-dress re-form re-fuse re-lay re-lease re-mark
    re-pair re-place re-present re-press re-search re-serve re-side re-sign re-solve re-sort
    re-store re-strain re-treat"""


def tidied(text: str, words: Container[str], is_markdown: bool = False) -> Tidied:
    """A text that is `unmarked`, and without ligatures, invisible characters and broken words.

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
        unmarked(text, is_markdown)
        .prose.edited(_INVISIBLE, "")
        .edited(_COMPOSED, lambda match: normalize("NFKC", match[0]).replace("\u2010", "-"))
        .edited(_DASHED, "-")
        .edited(_BROKEN, joint)
    )


def truecased(text: str, tag: Callable[[str], "Doc"]) -> str:
    """A text of the same length, where only names, by `tag`, and first words keep a capital."""

    def recased(match: re.Match[str]) -> str:
        shouted, small = match[0], match[0].lower()
        is_long = len(re.findall(r"[A-Z]{2,}", shouted)) >= _FEWEST_WORDS or shouted == text
        if not (shouted.isupper() and is_long and len(small) == len(shouted)):
            return shouted
        letters = list(small)
        for opening in _OPENING.finditer(small):
            letters[opening.end() - 1] = shouted[opening.end() - 1]
        for word in tag(re.sub(r"\s", " ", "".join(letters))):
            if word.tag_.startswith("NNP"):
                for place in range(word.idx, word.idx + (len(word) if "." in word.text[:2] else 1)):
                    letters[place] = shouted[place]  # all of "U.S."
        return "".join(letters)

    return _SHOUTED.sub(recased, text)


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
