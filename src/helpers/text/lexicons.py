"""What dictionaries say of words: NLTK's WordNet, VerbNet and first names, and PropBank's roles."""

from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.errors import RolebookError
from helpers.io.manifests import read_manifest
from helpers.io.paths import DATA

CORPORA = ("wordnet", "verbnet", "names")
MISSING_DATA = (
    f"NLTK's data is missing. Run: python -m nltk.downloader {' '.join(CORPORA)} "
    "(behind a proxy that you trust, with NLTK_ALLOW_PROXIED_URLOPEN=1)"
)
_SENSES = 3  # a word's rarer senses would make it similar to nearly everything

MEANINGS_FORMAT, MEANINGS_TABLE = 1, "meanings.parquet"
_SHIPPED_MEANINGS = DATA / "models" / "meanings"
# What a role means whatever its predicate.
_GENERAL = {
    "ARG0": "agent", "ARG1": "patient", "ARGM-ADJ": "quality", "ARGM-ADV": "circumstance",
    "ARGM-CAU": "cause", "ARGM-COM": "partner", "ARGM-DIR": "direction", "ARGM-DIS": "connective",
    "ARGM-EXT": "extent", "ARGM-GOL": "goal", "ARGM-LOC": "place", "ARGM-LVB": "light verb",
    "ARGM-MNR": "manner", "ARGM-MOD": "modal", "ARGM-NEG": "negation", "ARGM-PRD": "state",
    "ARGM-PRP": "purpose", "ARGM-PRR": "true predicate", "ARGM-REC": "reciprocal",
    "ARGM-TMP": "time",
}  # fmt: skip


@cache
def corpus(name: str) -> Any:
    """One of NLTK's `CORPORA`."""
    import nltk.corpus

    class EnglishWordNet(nltk.corpus.WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Only other languages need this mapping, which is most of the time of loading."""

    if name == "wordnet":
        languages = nltk.corpus.LazyCorpusLoader("omw-1.4", nltk.corpus.CorpusReader, ".*")
        reader = nltk.corpus.LazyCorpusLoader(name, EnglishWordNet, languages)
    else:
        reader = getattr(nltk.corpus, name)
    try:
        reader.ensure_loaded()
    except LookupError as error:
        raise RolebookError(MISSING_DATA) from error
    return reader


@cache
def wordnet_concepts(lemma: str, pos: str) -> dict[str, float]:
    """A word's common synsets and those derived from them, and at half weight their hypernyms."""
    senses = corpus("wordnet").synsets(lemma, pos)[:_SENSES]
    derived = [
        related.synset()
        for synset in senses
        for name in synset.lemmas()
        if name.name() == lemma
        for related in name.derivationally_related_forms()
        if related.synset().pos() == "v"
    ]
    above = {parent.name(): 0.5 for synset in senses + derived for parent in synset.hypernyms()}
    return above | {synset.name(): 1.0 for synset in senses + derived}


@cache
def verbnet_classes(verb: str) -> tuple[str, ...]:
    """The top-level VerbNet classes of a verb, such as `51.1` for *arrive*."""
    verbnet = corpus("verbnet")
    return tuple(sorted({verbnet.shortid(c).split("-")[0] for c in verbnet.classids(lemma=verb)}))


@cache
def supersense(noun: str) -> str:
    """The broad class of a noun's first sense, such as `person` or `time`; empty if unknown."""
    senses = corpus("wordnet").synsets(noun, "n")
    return str(senses[0].lexname()).removeprefix("noun.") if senses else ""


@cache
def first_names() -> dict[str, str]:
    """`male`, `female` or `either`, for each name in lower case."""
    male, female = (
        {name.strip().lower() for name in corpus("names").words(f"{gender}.txt")}
        for gender in ("male", "female")
    )
    genders = dict.fromkeys(male, "male") | dict.fromkeys(female, "female")
    return genders | dict.fromkeys(male & female, "either")


def meaning_of(roleset: str, role: str) -> str:
    """A few words for what a role means in a roleset; nothing, if PropBank does not say.

    >>> meaning_of("break.01", "ARG1")
    'thing broken'
    """
    return read_meanings().get((roleset, role)) or _GENERAL.get(role, "")


@cache
def propbank_lemmas() -> frozenset[str]:
    """The lemmas that PropBank has a roleset for."""
    return frozenset(roleset.rpartition(".")[0] for roleset, _ in read_meanings())


@cache
def read_meanings(folder: Path = _SHIPPED_MEANINGS) -> dict[tuple[str, str], str]:
    """The meaning of each roleset and role, as `rolebook train --model meanings` stored it."""
    read_manifest(folder, "meanings", MEANINGS_FORMAT)
    rows = pd.read_parquet(folder / MEANINGS_TABLE).to_numpy().tolist()
    return {(roleset, role): meaning for roleset, role, meaning in rows}
