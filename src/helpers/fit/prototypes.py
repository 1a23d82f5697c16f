"""The four methods of Greenberg, Sayeed and Demberg (2015): four partitions of the fillers."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from helpers.errors import unknown
from helpers.fit.dendrogram import Dendrogram, compact
from helpers.fit.vrc import choose_k

_CLUSTERS: dict[str, Callable[[Dendrogram], int]] = {
    "centroid": lambda dendrogram: 1,
    "onebest": len,
    "2clusters": lambda dendrogram: min(2, len(dendrogram)),
    "kclusters": choose_k,
}
PAPER_METHODS = tuple(_CLUSTERS)


def method_name(method: str) -> str:
    """One of the methods, from its name in any letter case."""
    name = str(method).strip().lower()
    if name not in _CLUSTERS:
        raise unknown("method", method, _CLUSTERS)
    return name


class Prototypes:
    """The prototypes of one verb's role: for each cluster of fillers, the sum of its vectors."""

    def __init__(
        self, fillers: pd.Series, vectors: sparse.csr_array, method: str, unit_length: bool
    ) -> None:
        self._dimensions, vectors = compact(vectors)
        if unit_length:
            vectors = sparse.diags_array(vectors.power(2).sum(axis=1) ** -0.5) @ vectors
        dendrogram = Dendrogram(vectors)
        labels = dendrogram.cut(_CLUSTERS[method](dendrogram))
        self._members = np.arange(labels.max() + 1)[:, None] == labels
        self._vectors = vectors
        self._lengths = np.sqrt((self._members @ dendrogram.products * self._members).sum(axis=1))
        self.fillers = tuple(fillers.index.tolist())
        self.weights = tuple(fillers.tolist())
        self.clusters = tuple(
            tuple(self.fillers[i] for i in np.flatnonzero(cluster)) for cluster in self._members
        )

    def cosines(self, noun: str, vector: sparse.csr_array) -> NDArray[np.float64]:
        """A noun's cosine with each prototype; NaN for a cluster that holds that noun alone."""
        # The noun's other dimensions add to its length, but to none of its dot products.
        place = np.searchsorted(self._dimensions[:-1], vector.indices)
        shared = self._dimensions[place] == vector.indices
        dense = np.zeros(len(self._dimensions))
        dense[place[shared]] = vector.data[shared]
        lengths = self._lengths * np.linalg.norm(vector.data)
        cosines = self._members @ (self._vectors @ dense) / np.where(lengths > 0, lengths, np.nan)
        return np.where([c == (noun,) for c in self.clusters], np.nan, np.clip(cosines, -1, 1))
