"""Rank correlation, with intervals and paired tests from a bootstrap over groups of items."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["Correlation", "Difference", "correlation", "paired_test", "spearman"]

RESAMPLES = 2000
_CELLS_AT_ONCE = 200_000  # resamples × items: bounds the memory, and stays in the CPU's cache

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Correlation:
    """Spearman's ρ over the covered items, with its 95% interval. NaN where undefined."""

    items: int
    covered: int
    rho: float
    ci_low: float
    ci_high: float


@dataclass(frozen=True)
class Difference:
    """One ρ less another on the items that both cover, its 95% interval and two-sided p."""

    covered: int
    difference: float
    ci_low: float
    ci_high: float
    p: float


def spearman(x: ArrayLike, y: ArrayLike) -> float:
    """Pearson's correlation of the ranks, ties sharing their mean rank. NaN pairs are left out."""
    xs, ys = np.asarray(x, float), np.asarray(y, float)
    both = ~np.isnan(xs + ys)
    return float(_spearman(xs[both], ys[both], np.ones((1, both.sum())))[0])


def correlation(
    scores: ArrayLike, ratings: ArrayLike, groups: ArrayLike, *, seed: int = 0
) -> Correlation:
    """ρ of scores with ratings, and a percentile interval that resamples whole `groups`.

    Items of one verb share its prototypes and so their errors: the verbs are the groups.
    An item whose score is NaN is not covered.
    """
    x, y = np.asarray(scores, float), np.asarray(ratings, float)
    covered = ~np.isnan(x + y)
    (draws,) = _bootstrap([x[covered]], y[covered], np.asarray(groups)[covered], seed)
    return Correlation(len(x), int(covered.sum()), spearman(x, y), *_interval(draws))


def paired_test(
    first: ArrayLike, second: ArrayLike, ratings: ArrayLike, groups: ArrayLike, *, seed: int = 0
) -> Difference:
    """Is ρ(first, ratings) above ρ(second, ratings)? Both are scored on the same resamples."""
    a, b, y = (np.asarray(values, float) for values in (first, second, ratings))
    both = ~np.isnan(a + b + y)
    a, b, y = a[both], b[both], y[both]
    draws = np.subtract(*_bootstrap([a, b], y, np.asarray(groups)[both], seed))
    draws = draws[~np.isnan(draws)]
    tail = min((draws <= 0).sum(), (draws >= 0).sum())
    p = min(1.0, 2 * (tail + 1) / (len(draws) + 1)) if len(draws) else np.nan
    return Difference(len(y), spearman(a, y) - spearman(b, y), *_interval(draws), float(p))


def _bootstrap(scores: list[Floats], ratings: Floats, groups: NDArray, seed: int) -> list[Floats]:
    names, group = np.unique(groups, return_inverse=True)
    if len(names) < 2:  # every resample would be the sample itself
        return [np.empty(0) for _ in scores]
    random = np.random.default_rng(seed)
    drawn = random.multinomial(len(names), np.full(len(names), 1 / len(names)), RESAMPLES)
    parts = np.array_split(drawn, min(RESAMPLES, 1 + RESAMPLES * len(group) // _CELLS_AT_ONCE))
    return [np.concatenate([_spearman(x, ratings, p[:, group]) for p in parts]) for x in scores]


def _interval(draws: Floats) -> tuple[float, float]:
    draws = draws[~np.isnan(draws)]
    low, high = np.quantile(draws, [0.025, 0.975]) if len(draws) else (np.nan, np.nan)
    return float(low), float(high)


def _spearman(x: Floats, y: Floats, copies: NDArray) -> Floats:
    """ρ for each row of `copies`, which says how many times each item was drawn."""
    if len(x) < 2:
        return np.full(len(copies), np.nan)
    rx, ry = _centred_ranks(x, copies), _centred_ranks(y, copies)
    spread = np.sqrt((copies * rx * rx).sum(axis=1) * (copies * ry * ry).sum(axis=1))
    return np.clip((copies * rx * ry).sum(axis=1) / np.where(spread > 0, spread, np.nan), -1, 1)


def _centred_ranks(values: Floats, copies: NDArray) -> Floats:
    _, tie, sizes = np.unique(values, return_inverse=True, return_counts=True)
    tied = np.add.reduceat(copies[:, np.argsort(values)], np.cumsum(sizes) - sizes, axis=1)
    up_to = tied.cumsum(axis=1)
    return (up_to - tied / 2 - up_to[:, -1:] / 2)[:, tie]
