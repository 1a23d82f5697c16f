"""From a word as someone types it to a word of a space, without the parser."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from unicodedata import normalize

import pandas as pd

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "j": "adjective"}
# Regular endings, for a form that the corpus never had.
ENDINGS = {
    "n": [("ies", "y"), ("s", ""), ("es", ""), ("ves", "f"), ("ves", "fe"), ("men", "man")],
    "v": [("ies", "y"), ("ied", "y"), ("s", ""), ("es", "")]
    + [(ending, stem) for ending in ("ed", "ing") for stem in ("e", "")],
    "j": [],
}
# Irregular forms, found with WordNet's list, that the parser sometimes takes for lemmas. So a
# space has them as words, with a small part of their verb's contexts.
_ONLY_FORMS = """abode:abide am:be befell:befall begat:beget begot:beget besought:beseech
    bespoke:bespeak bestrode:bestride betook:betake clove:cleave dove:dive dwelt:dwell
    forbad:forbid foresaw:foresee forgave:forgive forsook:forsake forswore:forswear girt:gird
    hove:heave interwove:interweave lain:lie leant:lean leapt:leap misgave:misgive
    mistook:mistake misunderstood:misunderstand outsold:outsell overshot:overshoot
    partook:partake remade:remake retook:retake rewrote:rewrite shod:shoe slunk:slink snuck:sneak
    spelt:spell stove:stave strove:strive swam:swim swum:swim throve:thrive trod:tread
    unbound:unbind unwound:unwind wove:weave"""
# These are verbs in their own right too, and only the user knows which is meant.
_ALSO_FORMS = """bore:bear bound:bind fell:fall found:find ground:grind lay:lie overlay:overlie
    saw:see smelt:smell underlay:underlie wound:wind"""
ONLY_FORM_OF, ALSO_FORM_OF = (
    {f"{form}-v": f"{lemma}-v" for form, lemma in re.findall(r"(\w+):(\w+)", pairs)}
    for pairs in (_ONLY_FORMS, _ALSO_FORMS)
)
_SUFFIX = re.compile(r"-[nvj]$")


class Reading(NamedTuple):
    """The `word` that a typed one is read as, or None, with a `note` if it is not as typed."""

    word: str | None
    note: str = ""
    is_head: bool = False  # whether it stands in for a longer phrase


def bare(word: str) -> str:
    """A `word` without its part of speech: `knife-n` is `knife`."""
    return _SUFFIX.sub("", word)


def suffixed(word: str, pos: str) -> str:
    """A typed word in lower case with a part of speech: its own if it has one, else `pos`."""
    word = normalize("NFC", str(word)).strip().lower()
    return word if _SUFFIX.search(word) else f"{word}-{pos}"


def fault_of(word: str, pos: str) -> str:
    """Why a typed word cannot be a verb or noun of any space; empty if it can."""
    typed, kind = suffixed(word, pos), PARTS_OF_SPEECH[pos]
    if pd.isna(word) or not bare(typed).strip(" _"):
        return f"the {kind} is missing"
    return "" if typed[-1] == pos else f"the suffix of {typed!r} is not that of a {kind}"


def possible_lemmas(word: str, forms: Mapping[str, str]) -> Iterator[str]:
    """What a suffixed word may be an inflection of, the likeliest first."""
    if word in forms:
        yield forms[word]
    form, pos = word[:-2], word[-1]
    for ending, stem in ENDINGS[pos]:
        if form.endswith(ending) and not form.endswith("ss") and len(form) > len(ending) + 2:
            yield f"{form.removesuffix(ending)}{stem}-{pos}"
