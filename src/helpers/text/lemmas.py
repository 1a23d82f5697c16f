"""Repairs to spaCy's lemmas, which turn *hoped* into *hop* and *taxes* into *taxis*.

The cases were found by comparing each lemma of the corpus with the base forms attested in it.
"""

import re
from functools import lru_cache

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
