"""kClusters and its stopping rule (Greenberg, Sayeed and Demberg 2015, section 3.2).

The Variance Ratio Criterion (Caliński and Harabasz 1974) is high where the clusters differ much
from each other and little within. The rule stops where its curve bends down most sharply.
prototypes.py then scores a noun by the clusters' centroids.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.fit.centroid import Rows, Senses, centroid, cosine
from helpers.fit.clustering import Dendrogram, cluster_centroids

FEWEST = 3  # ω needs the VRC of one cluster fewer, and a single cluster has none
MOST = 10  # the paper's limit
_ROUNDING = 1e-12  # a sum of squares below this is zero


def k_clusters(fillers: Rows) -> Senses:
    """The method kClusters."""
    dendrogram = Dendrogram(fillers)
    return cluster_centroids(fillers, dendrogram.cut(choose_k(dendrogram)))


def choose_k(dendrogram: Dendrogram) -> int:
    """The k from 3 to min(10, m − 2) with the least ω, the smallest on a tie.

    Fewer than five fillers leave nothing to choose from, and make min(m, 3) clusters.

    Args:
        dendrogram: The fillers' `Dendrogram`.

    Returns:
        The number of clusters.

    >>> four_senses = np.eye(4).repeat(3, axis=0)
    >>> choose_k(Dendrogram(four_senses))
    4
    """
    if len(dendrogram) < FEWEST + 2:
        return min(len(dendrogram), FEWEST)
    omega = vrc_curve(dendrogram)["omega"].dropna()
    is_least = np.isclose(omega, omega.min(), rtol=1e-9, atol=1e-9)  # rounding must not break a tie
    return int(omega.index[is_least][0])


def vrc_curve(dendrogram: Dendrogram) -> pd.DataFrame:
    """`between`, `within`, `vrc` and `omega` for each `k` that the stopping rule looks at.

    With m fillers f, c their centroid and c_f the centroid of f's cluster:

        between = Σ_f (1 − cos²(c_f, c))        within = Σ_f (1 − cos²(f, c_f))
        VRC_k = (between / (k − 1)) / (within / (m − k))
        ω_k = (VRC_{k+1} − VRC_k) − (VRC_k − VRC_{k−1})

    The first and the last k have no ω. Where nothing varies within the clusters, VRC is
    infinite and ω is −∞: the clustering is perfect, and splitting further gains nothing.

    Args:
        dendrogram: The fillers' `Dendrogram`.

    Returns:
        A table indexed by `k`.
    """
    m = len(dendrogram)
    k = np.arange(FEWEST - 1, min(MOST + 1, m - 1) + 1)
    between, within = np.zeros(len(k)), np.zeros(len(k))
    for row, clusters in enumerate(k.tolist()):
        between[row], within[row] = _sums_of_squares(dendrogram.points, dendrogram.cut(clusters))
    is_perfect = within < _ROUNDING
    omega = np.full(len(k), np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        vrc = (between / (k - 1)) / (within / (m - k))
        vrc[is_perfect] = np.inf
        before, at, after = vrc[:-2], vrc[1:-1], vrc[2:]
        omega[1:-1] = np.where(np.isinf(at), -np.inf, (after - at) - (at - before))
    curve = {"between": between, "within": within, "vrc": vrc, "omega": omega}
    return pd.DataFrame(curve, pd.Index(k, name="k"))


def _sums_of_squares(f: NDArray, labels: NDArray[np.int64]) -> tuple[float, float]:
    c = centroid(f)
    c_f = cluster_centroids(f, labels).prototypes[labels]  # a row for each filler, like f
    between = np.sum(1 - cosine(c_f, c) ** 2)
    within = np.sum(1 - cosine(f, c_f) ** 2)
    return max(between, 0), max(within, 0)  # rounding can take a cosine past 1
