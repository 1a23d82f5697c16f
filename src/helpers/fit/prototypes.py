"""From prototypes to a score (Greenberg, Sayeed and Demberg 2015, section 3).

Each method turns a role's top fillers into prototypes, one for each sense of the verb. Only one
sense applies at a time, so a noun's score is its greatest cosine with any of them.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.fit.centroid import Vector, length, one_centroid
from helpers.fit.clustering import two_clusters
from helpers.fit.context import companion_links
from helpers.fit.items import Fit, Found, Item, Settings, find
from helpers.fit.onebest import one_best, without_itself
from helpers.fit.soft import em_clusters, nmf_clusters
from helpers.fit.vrc import k_clusters
from helpers.io.progress import tracked
from helpers.memory import ROLE_LINKS, bare
from helpers.memory.tensor import INVERSE

_SENSES = {
    "centroid": one_centroid,
    "onebest": one_best,
    "2clusters": two_clusters,
    "kclusters": k_clusters,
    "em": em_clusters,
    "nmf": nmf_clusters,
}
_CACHED_ROLES = 64  # a table is scored a verb at a time, and each role takes a megabyte or so


class Prototypes:
    """The prototypes of one verb's role.

    Args:
        fillers: The weights of the role's fillers, indexed by word.
        vectors: A row for each.
        method: A method of the paper, or a soft one.
        unit_length: Scale each filler to length 1 first.
    """

    def __init__(
        self, fillers: pd.Series, vectors: sparse.csr_array, method: str, unit_length: bool
    ) -> None:
        # A space has a million dimensions, and twenty fillers use a small part of them.
        is_used = np.zeros(vectors.shape[1], bool)
        is_used[vectors.indices] = True
        self._dimensions = np.flatnonzero(is_used)
        vectors = vectors[:, self._dimensions]
        if unit_length:
            from sklearn.preprocessing import normalize  # slow to import

            vectors = normalize(vectors)
        self._prototypes, labels = _SENSES[method](vectors)
        self._lengths = length(self._prototypes)
        self.fillers, self.weights = tuple(fillers.index.tolist()), tuple(fillers.tolist())
        words = np.array(self.fillers, object)
        self.clusters = tuple(tuple(words[labels == label]) for label in range(labels.max() + 1))

    def cosines(self, noun: str, vector: sparse.csr_array) -> Vector:
        """A noun's `cosine` with each prototype; NaN for a cluster that holds that noun alone."""
        # The noun's other dimensions add to its length, but to none of its dot products.
        place = np.searchsorted(self._dimensions[:-1], vector.indices)
        is_shared = self._dimensions[place] == vector.indices
        shared = np.zeros(len(self._dimensions))
        shared[place[is_shared]] = vector.data[is_shared]
        with np.errstate(invalid="ignore"):  # negative weights can cancel a prototype out
            cosines = self._prototypes @ shared / (self._lengths * length(vector.data))
        return without_itself(noun, self.clusters, cosines.clip(-1, 1))


def scorer(settings: Settings) -> "NearestPrototype":
    """The method that `settings` names."""
    return NearestPrototype(settings)


class NearestPrototype:
    """Scores items by a method of the paper, or a soft one.

    A given noun has prototypes too, of the nouns that it shares events with. The score is then
    the mean of the verb's expectation and the context's, as in Lenci's (2011) sum.
    """

    def __init__(self, settings: Settings) -> None:
        self._space, self._settings = settings.space, settings
        self._prototypes = lru_cache(_CACHED_ROLES)(self._make_prototypes)

    def fits(self, typed: Sequence[Item]) -> list[Fit]:
        """The result for each item."""
        return [self._fit(find(self._space, item)) for item in tracked(typed, "Scoring")]

    def _fit(self, found: Found) -> Fit:
        verb, role, *_ = found.item
        if not (verb.endswith("-v") and verb in self._space and role in ROLE_LINKS):
            return found.unscored()
        prototypes = self._prototypes(verb, tuple(link + INVERSE for link in ROLE_LINKS[role]))
        if prototypes is None:
            return found.unscored(f"the verb {bare(verb)!r} has no {role} fillers in the space")
        fit = self._nearest(found, prototypes) if found.known else found.unscored()
        return replace(
            fit,
            fillers=prototypes.fillers,
            weights=prototypes.weights,
            clusters=prototypes.clusters,
        )

    def _nearest(self, found: Found, prototypes: Prototypes) -> Fit:
        noun = found.item.noun
        cosines = prototypes.cosines(noun, self._space.vectors([noun]))
        if np.isnan(cosines).all():
            fit = found.unscored(f"no prototype is left: {bare(noun)!r} is the only filler")
        else:
            best = np.nanargmax(cosines)
            score, notes = self._in_context(found.item, cosines[best])
            fit = replace(found.unscored(*notes), score=score, winner=prototypes.clusters[best])
        return replace(fit, cosines=tuple(cosines.tolist()))

    def _in_context(self, item: Item, score: float) -> tuple[float, list[str]]:
        """The score with the context's expectation, and a note for each noun that has none."""
        expected, notes = [], []
        for role, noun in item.given:
            prototypes = self._prototypes(noun, companion_links(self._space, role, item.role))
            vector = self._space.vectors([item.noun])
            cosines = prototypes.cosines(item.noun, vector) if prototypes else np.empty(0)
            if np.isnan(cosines).all():
                notes.append(f"the space expects no {item.role} from the {role} {bare(noun)!r}")
            else:
                expected.append(np.nanmax(cosines))
        return float((score + np.mean(expected)) / 2 if expected else score), notes

    def _make_prototypes(self, word: str, links: tuple[str, ...]) -> Prototypes | None:
        fillers = self._space.linked_nouns(word, links, self._settings.n)
        if fillers.empty:
            return None
        vectors = self._space.vectors(fillers.index.tolist())
        return Prototypes(fillers, vectors, self._settings.method, self._settings.unit_length)
