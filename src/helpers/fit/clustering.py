"""Clustering the fillers (Greenberg, Sayeed and Demberg 2015, section 3.2).

Each filler starts as a cluster by itself, and the two most similar clusters merge, again and again.
The centroids of the clusters that are left are the prototypes. 2Clusters stops at two; kClusters
asks the rule in vrc.py when to stop.
"""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.cluster.hierarchy import linkage

from helpers.errors import RolebookError
from helpers.fit.centroid import Rows, Senses, centroid


class Dendrogram:
    """The order in which the rows of `vectors`, dense or sparse, merge into one cluster.

    Each step merges the two clusters whose members have the least mean cosine distance, which is
    group-average agglomerative clustering. `cosines` holds the cosine of each two rows.

    >>> Dendrogram([[1, 0], [5, 1], [0, 2]]).cut(2).tolist()
    [0, 0, 1]
    """

    def __init__(self, vectors: ArrayLike | sparse.csr_array) -> None:
        rows = sparse.csr_array(
            vectors if sparse.issparse(vectors) else np.asarray(vectors), dtype=float
        )
        products = (rows @ rows.T).toarray()
        self._lengths = np.sqrt(np.diag(products))
        if not len(self) or not self._lengths.all():
            raise RolebookError("Clustering needs at least one vector, and none of zero length.")
        self.cosines = np.clip(products / np.outer(self._lengths, self._lengths), -1, 1)

    def __len__(self) -> int:
        return len(self._lengths)

    @cached_property
    def merges(self) -> NDArray[np.float64]:
        """SciPy's linkage matrix, with each merge's two parts, distance and size as a row."""
        if len(self) < 2:
            return np.empty((0, 4))
        return linkage(1 - self.cosines[np.triu_indices(len(self), 1)], method="average")

    @cached_property
    def points(self) -> NDArray[np.float64]:
        """The rows with the same lengths and angles, in only as many dimensions as there are rows.

        Their centroids have the same cosines as those of the rows, and are far quicker to add up.
        """
        values, axes = np.linalg.eigh(self.cosines)
        return self._lengths[:, None] * axes * np.sqrt(values.clip(0))

    def cut(self, k: int) -> NDArray[np.int64]:
        """Each row's cluster when `k` are left, numbered from 0 in order of first appearance."""
        if not 1 <= k <= len(self):
            raise RolebookError(f"{len(self)} vectors cannot make {k} clusters.")
        # Replaying the merges gives exactly k clusters even where distances tie.
        node = list(range(len(self)))
        for new, (left, right, *_) in enumerate(self.merges[: len(self) - k].tolist(), len(self)):
            node = [new if old in (left, right) else old for old in node]
        numbers: dict[int, int] = {}
        return np.array([numbers.setdefault(cluster, len(numbers)) for cluster in node])


def cluster_centroids(fillers: Rows, labels: NDArray[np.int64]) -> Senses:
    """A prototype for each cluster: the centroid of its fillers."""
    centroids = [centroid(fillers[labels == label]) for label in range(labels.max() + 1)]
    return Senses(np.array(centroids), labels)


def two_clusters(fillers: Rows) -> Senses:
    """The method 2Clusters."""
    dendrogram = Dendrogram(fillers)
    return cluster_centroids(fillers, dendrogram.cut(min(2, len(dendrogram))))
