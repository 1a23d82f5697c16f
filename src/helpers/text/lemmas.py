"""Repairs to spaCy's lemmas, which turn *hoped* into *hop* and *taxes* into *taxis*.

The cases were found by comparing each lemma of the corpus with the base forms attested in it.
"""

import re
from collections.abc import Container
from functools import lru_cache

from helpers.text.meanings import predicates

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
    return next(
        (each for each in (closed, closed.removesuffix("e")) if each in predicates()), lemma
    )


@lru_cache(1 << 18)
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
