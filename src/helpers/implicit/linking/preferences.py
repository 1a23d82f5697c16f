"""Selectional preferences: what a role expects of its filler, and what kind of thing an entity is.

Expectations are read off a space whose links are PropBank's roles. A space has no names and no
pronouns, so a common noun stands for each entity.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from helpers.fit.prototypes import Prototypes
from helpers.memory import Space, bare
from helpers.memory.tensor import INVERSE
from helpers.text import Mention
from helpers.text.lexicons import corpus, first_names, supersense

_FILLERS = 20  # behind the prototypes, as in the 2015 paper
_HEAVIEST = 200  # fillers, from which a role's classes are counted
_PRIOR = 5.0  # the weight of a flat guess, beside the fillers' own
SUPERSENSES, NOUN_KINDS = 25, 6  # how many there are, for a flat guess

KINDS = ("person", "group", "place", "thing", "time", "abstraction", "clause")
_PRONOUNS = {
    "man": "i me my mine myself you your yours yourself he him his himself who whom",
    "woman": "she her hers herself",
    "people": "we us our ours ourselves they them their theirs themselves",
}
_NOUN_OF = {word: noun for noun, words in _PRONOUNS.items() for word in words.split()}
_KIND_OF = {"person": "person", "group": "group", "location": "place", "time": "time"}
_KIND_OF |= dict.fromkeys(
    ("artifact", "animal", "body", "food", "object", "plant", "substance"), "thing"
)
_PLACES = {"structure.n.01", "geological_formation.n.01", "body_of_water.n.01", "way.n.06"}
_PLACES |= {"facility.n.01", "land.n.04"}
PREPOSITIONS = frozenset(
    """about across after against as at before between by for from in into of off on onto out over
    through to towards under upon with""".split()  # noqa: SIM905
)
_OPENERS = {"that", "whether", "if", "how", "what", "why", "where", "when", '"', "``", "“", "`"}
_FINITE = {"is", "was", "are", "were", "has", "had", "have", "would", "will", "could", "did", "n't"}
_ENDERS = PREPOSITIONS | {",", "and", "or", "who", "which", "that", "'s", "(", ";"}
_WHERE = {"here", "there", "home", "away", "back", "somewhere", "outside", "inside", "upstairs"}


class Expectation:
    """One role of one verb: its weighted fillers, and the prototypes of the heaviest."""

    def __init__(self, space: Space, verb: str, role: str) -> None:
        self._space, self.fillers = space, pd.Series(dtype=float)
        if f"{verb}-v" in space:
            contexts = space.contexts(f"{verb}-v")
            found = contexts[contexts["link"] == role + INVERSE]
            self.fillers = pd.Series(found["weight"].to_numpy(), found["word"].to_numpy())
        self._weight = self.fillers.to_dict()
        heaviest = np.sqrt(self.fillers[:_HEAVIEST])
        self._total = heaviest.sum() + _PRIOR
        self._classes: Counter[tuple[str, str]] = Counter()
        for noun, weight in heaviest.items():
            self._classes["supersense", class_of_noun(bare(noun))] += weight
            self._classes["kind", kind_of(bare(noun))] += weight
        self._prototypes = None
        self._alone: dict[str, int] = {}  # each filler that is a cluster by itself
        if not (top := self.fillers[:_FILLERS]).empty:
            vectors = space.vectors(top.index.tolist())
            clusters = Prototypes(top, vectors, "kclusters", unit_length=True).clusters
            self._alone = {nouns[0]: n for n, nouns in enumerate(clusters) if len(nouns) == 1}
            members = sparse.csr_array([top.index.isin(cluster) for cluster in clusters])
            self._prototypes = normalize(members.astype(float) @ normalize(vectors)).T

    def supersense(self, noun: str) -> float:
        """The share of the fillers' weight that the noun's supersense has."""
        weight = self._classes["supersense", class_of_noun(noun)]
        return float((weight + _PRIOR / SUPERSENSES) / self._total)

    def kind(self, noun: str) -> float:
        """The same for its coarser kind."""
        return float((self._classes["kind", kind_of(noun)] + _PRIOR / NOUN_KINDS) / self._total)

    def association(self, noun: str) -> float:
        """The triple's own LMI, or zero."""
        return float(self._weight.get(f"{noun}-n", 0))

    def fit(self, nouns: Sequence[str]) -> NDArray[np.float64]:
        """Each noun's greatest cosine with a prototype; NaN where either is missing.

        As in thematic fit, a cluster that holds the noun alone is skipped.
        """
        scores = np.full(len(nouns), np.nan)
        known = {place: f"{n}-n" for place, n in enumerate(nouns) if f"{n}-n" in self._space}
        if known and self._prototypes is not None:
            vectors = normalize(self._space.vectors([*known.values()]))
            cosines = (vectors @ self._prototypes).toarray()
            for row, word in enumerate(known.values()):
                if word in self._alone:
                    cosines[row, self._alone[word]] = np.nan
            scores[[*known]] = np.fmax.reduce(cosines, axis=1)
        return scores


class Preferences:
    """The expectations of a space's roles, each worked out when it is first wanted."""

    def __init__(self, space: Space) -> None:
        self.of = lru_cache(5000)(lambda verb, role: Expectation(space, verb, role))


def noun_for(chain: Sequence[Mention]) -> str:
    """The chain's own common noun; else what its name or its pronouns suggest."""
    if common := [m.head.lemma.lower() for m in chain if m.head.pos == "NOUN"]:
        return common[0]
    personal = [_NOUN_OF[m.word] for m in chain if m.word in _NOUN_OF and m.is_pronoun]
    names = [mention for mention in chain if mention.is_name]
    if personal and (not names or personal[0] != "people"):
        return personal[0]
    return _class_of(max(names, key=lambda m: len(m.up_to_head))) if names else "thing"


@cache
def class_of_noun(noun: str) -> str:
    """A noun's supersense. WordNet keeps the most general nouns apart, and we put them back."""
    general = {"person": "person", "people": "person", "thing": "artifact", "group": "group"}
    return general.get(noun) or supersense(noun)


@cache
def kind_of(noun: str) -> str:
    """One of `KINDS`, which are coarser than supersenses, and know that a house is a place."""
    kind = _KIND_OF.get(class_of_noun(noun), "abstraction")
    if kind != "thing":
        return kind
    for sense in corpus("wordnet").synsets(noun, "n")[:1]:
        if any(above.name() in _PLACES for path in sense.hypernym_paths() for above in path):
            return "place"
    return kind


def kind_of_phrase(words: Sequence[str]) -> str:
    """A guess at the kind of a phrase that has no parse. Of *it* and *this* it is empty."""
    lower = [word.lower() for word in words]
    is_infinitive = lower[0] == "to" and len(lower) > 1 and _is_verb(lower[1])
    while len(lower) > 1 and lower[0] in PREPOSITIONS:
        words, lower = words[1:], lower[1:]
    end = next((place for place, word in enumerate(lower) if place and word in _ENDERS), len(lower))
    if is_infinitive or _FINITE & set(lower[:end]) or (lower[0] in _OPENERS and len(lower) > 2):
        return "clause"
    head = lower[end - 1]
    if head in _NOUN_OF or head in _WHERE:
        return "place" if head in _WHERE else "person"
    if words[end - 1].istitle() and (known := _instance_of(head)):
        return kind_of(known)
    noun = "" if head in ("it", "this", "that", "which") else _singular(head)
    if words[end - 1].istitle() and (head in first_names() or not (noun or head in _ENDERS)):
        return "" if head in ("it", "this") else "person"
    return kind_of(noun) if noun else ""


def is_country(word: str) -> bool:
    """A country is a `group` by its kind, and also somewhere to be."""
    return word.lower() in ("country", "nation") or _instance_of(word.lower()) == "country"


@cache
def _singular(word: str) -> str:
    return str(corpus("wordnet").morphy(word, "n") or "")


@cache
def _is_verb(word: str) -> bool:
    verbs, nouns = (corpus("wordnet").lemmas(word, pos) for pos in "vn")
    return bool(verbs) and sum(v.count() for v in verbs) >= sum(n.count() for n in nouns)


def _class_of(name: Mention) -> str:
    words = [token.text.lower() for token in (*name.head.dependents("compound"), name.head)]
    if known := _instance_of("_".join(words)):
        return known
    titles = (w in first_names() or w[-1] == "." or supersense(w) == "person" for w in words[:-1])
    kind = kind_of(words[-1]) if supersense(words[-1]) else ""
    if kind and (name.determiner or kind == "time" or (kind == "place" and len(words) > 1)):
        return _instance_of(words[-1]) or name.head.lemma.lower()
    if name.head.text.isupper() or name.determiner:
        return "organization"
    return "man" if any(titles) or kind != "group" else words[-1]


@cache
def _instance_of(name: str) -> str:
    """*France* is a country and *Paris* a city, if WordNet's first sense is such an instance."""
    for sense in corpus("wordnet").synsets(name, "n")[:1]:
        above = {each.name() for path in sense.hypernym_paths() for each in path}
        if sense.instance_hypernyms():
            for noun in ("country.n.02", "city.n.01", "state.n.01", "river.n.01", "region.n.03"):
                if noun in above:
                    return noun.partition(".")[0]
            return "man" if sense.lexname() == "noun.person" else ""
    return ""
