"""The words that `quick` knows: the commonest of our corpus and WordNet. No ratings are read."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

import pandas as pd

from helpers.memory import Space, bare
from helpers.memory.lexicon import ALSO_FORM_OF
from helpers.text.lexicons import corpus

SIZE = 30_000
VERBS, PARTICLE_VERBS, COMPOUNDS = 5000, 800, 3000  # the rest are single nouns
PARTICLES = "up down out off on in over away back around through along apart aside together"
_UNLISTED = 60  # a noun that WordNet lacks, such as "smartphone", must be this frequent
_OFFENSIVE = {"obscenity.n.02", "ethnic_slur.n.01", "disparagement.n.01"}
_PLACES = """building.n.01 room.n.01 facility.n.01 housing.n.01 establishment.n.04 area.n.05
road.n.01 workplace.n.01 geological_formation.n.01 body_of_water.n.01 geographical_area.n.01
district.n.01 building_complex.n.01 land.n.04 forest.n.02""".split()  # noqa: SIM905
_CLASS_OF = {"person": "person", "animal": "animal", "artifact": "artefact", "food": "food"}
_SENSES = 4
# A British spelling, and what Americans write for it. WordNet must agree that the two are one.
_SPELLINGS = [
    *[("our", "or"), ("is(?=e|ation)", "iz"), ("yse", "yze"), ("(?<=[bgt])re", "er")],
    *[("ll", "l"), ("(?<=[io])l$", "ll"), ("[ao]e", "e"), ("ence$", "ense"), ("ogue$", "og")],
    *[("ise$", "ice"), ("mme$", "m"), ("oul", "ol"), ("ough", "ow"), ("scep", "skep")],
    *[("^tyre", "tire"), ("^py", "pa"), ("^mous", "mus"), ("ellery", "elry"), ("inium", "inum")],
    *[("^aero", "air"), ("^kerb", "curb"), ("^axe$", "ax"), ("gement", "gment")],
]


def chosen_words(space: Space, texts: Iterable[str]) -> tuple[pd.Series, dict[str, str]]:
    """The count of each chosen word, with its suffix, and the word for each other spelling."""
    wordnet = corpus("wordnet")
    counts = pd.Series({w: space.frequencies[w] for w in space.words if w[-1] in "nv"})
    counts = counts[counts.index.str.fullmatch(r"[a-z]+(-[a-z]+)?-[nv]")]
    is_listed = [bool(senses(word)) for word in counts.index]
    is_noun, lengths = counts.index.str.endswith("n"), counts.index.str.len() - 2
    counts = counts[(is_listed & (lengths > 1)) | (is_noun & (counts >= _UNLISTED) & (lengths > 2))]
    # The parser takes some plurals and past tenses for lemmas.
    counts = counts[[not _is_inflected(word, counts) for word in counts.index]]

    names = {pos: [n.split("_") for n in wordnet.all_lemma_names(pos)] for pos in "nv"}
    phrases = [f"{n[0]} {n[1]}-n" for n in names["n"] if len(n) == 2 and f"{n[1]}-n" in counts]
    phrases = [p for p in phrases if min(map(len, bare(p).split())) > 2 and p[:4] != "the "]
    particles = [n for n in names["v"] if len(n) == 2 and n[1] in PARTICLES.split()]
    phrases += [f"{verb} {particle}-v" for verb, particle in particles if f"{verb}-v" in counts]
    counts = pd.concat([counts, _phrase_counts(list(filter(senses, phrases)), texts)])

    spellings = _spellings(counts.to_dict())
    counts = counts.groupby(lambda word: spellings.get(word, word)).sum()
    counts = counts.sort_values(ascending=False, kind="stable")
    kind = counts.index.str[-1] + counts.index.str.count(" ").astype(str)
    limited = {"v0": VERBS, "v1": PARTICLE_VERBS, "n1": COMPOUNDS}
    parts = [counts[kind == name].head(size) for name, size in limited.items()]
    chosen = pd.concat([*parts, counts[kind == "n0"].head(SIZE - sum(map(len, parts)))])
    return chosen.sort_index(), {a: b for a, b in spellings.items() if b in chosen}


def senses(word: str) -> list:
    """WordNet's synsets that have a word as it stands, in lower case, the commonest first."""
    name = bare(word).replace(" ", "_")
    return [
        each.synset() for each in corpus("wordnet").lemmas(name, word[-1]) if each.name() == name
    ]


def possible_classes(noun: str) -> list[str]:
    """The class of each of a noun's first senses. None if it should never be suggested."""
    commonest = senses(noun)[:_SENSES]
    if any(usage.name() in _OFFENSIVE for sense in commonest for usage in sense.usage_domains()):
        return []
    found = []
    for sense in commonest:
        above = {each.name() for path in sense.hypernym_paths() for each in path}
        kind = _CLASS_OF.get(sense.lexname().removeprefix("noun."), "other")
        found.append(kind if above.isdisjoint(_PLACES) else "place")
    return found


def _is_inflected(word: str, counts: pd.Series) -> bool:
    lemmas = corpus("wordnet")._morphy(bare(word), word[-1])
    return word not in ALSO_FORM_OF and any(
        counts.get(f"{lemma}-{word[-1]}", 0) > 20 * counts[word] for lemma in lemmas
    )


def _phrase_counts(phrases: list[str], texts: Iterable[str]) -> pd.Series:
    """How often a phrase's two words are neighbours, in any form of its head."""
    from lemminflect import getAllInflections

    forms: dict[tuple[str, str], list[str]] = {}
    for phrase in phrases:
        first, second = bare(phrase).split()
        is_noun = phrase.endswith("n")
        head, pos = (second, "NOUN") if is_noun else (first, "VERB")
        for form in {head}.union(*getAllInflections(head, pos).values()):
            forms.setdefault((first, form) if is_noun else (form, second), []).append(phrase)
    seen: Counter[tuple[str, str]] = Counter()
    for text in texts:
        seen.update(filter(forms.__contains__, pairwise(re.findall(r"[\w-]+|\S", text))))
    counts: Counter[str] = Counter()
    for pair, count in seen.items():
        counts.update(dict.fromkeys(forms[pair], count))
    return pd.Series(counts)


def _spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """The commoner spelling of each word that has two, whether or not the corpus has both."""
    found = {}
    for pos in "nv":
        for name in sorted(corpus("wordnet").all_lemma_names(pos)):
            british = name.replace("_", " ")
            for american in sorted({re.sub(*rule, british) for rule in _SPELLINGS} - {british}):
                both = f"{british}-{pos}", f"{american}-{pos}"
                first, second = (set(senses(word)) for word in both)
                if first and 2 * len(first & second) >= len(first | second):
                    rarer, commoner = sorted(both, key=lambda word: counts.get(word, 0))
                    found[rarer] = commoner
    return {rarer: found.get(commoner, commoner) for rarer, commoner in found.items()}
