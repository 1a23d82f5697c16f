"""Soft clustering, which Greenberg, Sayeed and Demberg (2015, section 6) leave to future work.

A filler is shared among the clusters. Shares have a row for each cluster and a column for each
filler, and a column adds up to 1. Both methods start from the clusters of kClusters.
"""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from helpers.fit.centroid import Senses
from helpers.fit.clustering import Dendrogram
from helpers.fit.vrc import choose_k

CONCENTRATION = 5.0  # the best on the tuning sets of those that keep clusters apart
_ROUNDS = 50  # a fixed number, so that no score hangs on a test of convergence

Shares = NDArray[np.float64]


def em_clusters(fillers: sparse.csr_array) -> Senses:
    """The method EM."""
    dendrogram = Dendrogram(fillers)
    return _shared_out(fillers, em_shares(dendrogram.cosines, _hard_shares(dendrogram)))


def nmf_clusters(fillers: sparse.csr_array) -> Senses:
    """The method NMF."""
    return _shared_out(fillers, nmf_shares(fillers, _hard_shares(Dendrogram(fillers))))


def em_shares(cosines: NDArray, start: NDArray, concentration: float | None = None) -> Shares:
    """Expectation maximisation of a mixture of von Mises–Fisher distributions, from `start`.

    A filler's share in a cluster is proportional to the cluster's size, times
    exp(concentration × the filler's cosine with the cluster's mean direction).

    Args:
        cosines: Of each two fillers.
        start: A row for each cluster, true for its members.
        concentration: How sharply a filler prefers its nearest cluster.

    Returns:
        The shares, in the shape of `start`.
    """
    shares = np.asarray(start, float)
    for _ in range(_ROUNDS):
        products = shares @ cosines
        lengths = np.sqrt((products * shares).sum(axis=1, keepdims=True)).clip(1e-12)
        pull = np.exp((concentration or CONCENTRATION) * (products / lengths - 1))
        pull *= shares.sum(axis=1, keepdims=True)
        shares = pull / pull.sum(axis=0)
    return shares


def nmf_shares(vectors: sparse.csr_array, start: NDArray) -> Shares:
    """Non-negative matrix factorisation of the unit vectors, into as many parts as `start` has.

    A filler's share in a part is how much of the filler that part rebuilds.

    Args:
        vectors: A row for each filler.
        start: A row for each cluster, true for its members.

    Returns:
        The shares, in the shape of `start`.
    """
    from sklearn.decomposition import NMF  # slow to import
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import normalize

    vectors = normalize(vectors)
    # A context that only one filler has cannot join it to another.
    shared = vectors[:, np.bincount(vectors.indices, minlength=vectors.shape[1]) > 1]
    if min(shared.shape) <= len(start):
        return np.asarray(start, float)
    model = NMF(len(start), init="nndsvd", max_iter=_ROUNDS, tol=0, random_state=0)
    # An exact fit makes scikit-learn take the root of a rounding error below zero.
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        np.errstate(invalid="ignore"),
    ):
        amounts = model.fit_transform(shared.maximum(0)).T
    amounts *= np.linalg.norm(model.components_, axis=1, keepdims=True)
    totals = amounts.sum(axis=0)
    # A filler that no part rebuilds is spread evenly.
    return np.where(totals > 1e-9, amounts / totals.clip(1e-9), 1 / len(start))


def _hard_shares(dendrogram: Dendrogram) -> NDArray[np.bool_]:
    k = choose_k(dendrogram)
    return np.arange(k)[:, None] == dendrogram.cut(k)


def _shared_out(fillers: sparse.csr_array, shares: Shares) -> Senses:
    # A cluster stays if it has the largest share of some filler, which it is listed with.
    kept, labels = np.unique(shares.round(6).argmax(axis=0), return_inverse=True)
    return Senses(shares[kept] @ fillers, labels)
