"""Rank correlations and shares, with intervals and paired tests that resample groups of items."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers.errors import RolebookError

__all__ = [
    "Correlation",
    "Difference",
    "contrast",
    "correlation",
    "mean_test",
    "paired_test",
    "randomisation_test",
    "share",
    "spearman",
]

RESAMPLES = 2000
SHUFFLES = 10_000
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
    """A difference, the number of items behind it, its 95% interval and its two-sided p."""

    covered: int
    difference: float
    ci_low: float
    ci_high: float
    p: float


def spearman(x: ArrayLike, y: ArrayLike) -> float:
    """Pearson's correlation of the ranks, ties sharing their mean rank. NaN pairs are left out.

    Args:
        x: Some values.
        y: A partner for each.

    Returns:
        ρ, from −1 to 1, or NaN where it is undefined.
    """
    xs, ys = np.asarray(x, float), np.asarray(y, float)
    if xs.shape != ys.shape:
        raise RolebookError(f"A correlation needs pairs, not {xs.size} values and {ys.size}.")
    both = ~np.isnan(xs + ys)
    return float(_spearman(xs[both], ys[both], np.ones((1, both.sum())))[0])


def correlation(
    scores: ArrayLike, ratings: ArrayLike, groups: ArrayLike, *, seed: int = 0
) -> Correlation:
    """ρ of scores with ratings, and a percentile interval that resamples whole `groups`.

    Items of one verb share its prototypes and so their errors: the verbs are the groups.

    Args:
        scores: Each item's score. NaN is not covered.
        ratings: Each item's rating.
        groups: Each item's group, such as its verb. Whole groups are resampled.
        seed: For the resampling.

    Returns:
        A `Correlation`.
    """
    x, y = np.asarray(scores, float), np.asarray(ratings, float)
    found = contrast([(1, x)], y, groups, seed=seed)
    return Correlation(len(x), found.covered, found.difference, found.ci_low, found.ci_high)


def paired_test(
    first: ArrayLike, second: ArrayLike, ratings: ArrayLike, groups: ArrayLike, *, seed: int = 0
) -> Difference:
    """ρ(first, ratings) less ρ(second, ratings), on the items that both cover.

    Args:
        first: One method's score for each item.
        second: Another's.
        ratings: Each item's rating.
        groups: Each item's group, such as its verb. Whole groups are resampled.
        seed: For the resampling.

    Returns:
        A `Difference`.
    """
    a, b = np.asarray(first, float), np.asarray(second, float)
    both = np.where(np.isnan(a + b), np.nan, np.asarray(ratings, float))
    return contrast([(1, a), (-1, b)], both, groups, seed=seed)


def contrast(
    terms: Sequence[tuple[float, ArrayLike]],
    ratings: ArrayLike,
    groups: ArrayLike,
    *,
    seed: int = 0,
) -> Difference:
    """The sum of weight × ρ(scores, ratings) over `terms`, each a weight and its scores.

    Each ρ is over the items where its scores are not NaN, and all are computed on the same
    resamples of `groups`. So this can test a mean of differences, or a difference of differences.

    Args:
        terms: Pairs of a weight and a score for each item.
        ratings: Each item's rating.
        groups: Each item's group, such as its verb. Whole groups are resampled.
        seed: For the resampling.

    Returns:
        The sum as a `Difference`.
    """
    y = np.asarray(ratings, float)
    scores = [np.where(np.isnan(y), np.nan, np.asarray(x, float)) for _, x in terms]
    used = ~np.isnan(scores).all(axis=0)
    drawn, group = _resamples(np.asarray(groups)[used], seed)
    total = np.zeros(len(drawn))
    for (weight, _), x in zip(terms, scores, strict=True):
        scored = ~np.isnan(x)
        parts = np.array_split(drawn, 1 + len(drawn) * scored.sum() // _CELLS_AT_ONCE)
        rhos = [_spearman(x[scored], y[scored], part[:, group[scored[used]]]) for part in parts]
        total += weight * np.concatenate(rhos)
    return difference_of(int(used.sum()), total)


def mean_test(differences: ArrayLike, groups: ArrayLike, *, seed: int = 0) -> Difference:
    """The mean of a difference that each item has, such as 1 if only one space covers it.

    Args:
        differences: One for each item.
        groups: Each item's group, such as its verb. Whole groups are resampled.
        seed: For the resampling.

    Returns:
        The mean as a `Difference`.
    """
    values = np.asarray(differences, float)
    drawn, group = _resamples(np.asarray(groups), seed)
    return difference_of(
        len(values), _ratios(drawn, np.bincount(group, values), np.bincount(group))
    )


def slopes(
    causes: ArrayLike, effect: ArrayLike, groups: ArrayLike, *, seed: int = 0
) -> list[Difference]:
    """The least-squares slope of `effect` on each column of `causes`, the others held fixed."""
    y = np.asarray(effect, float)
    x = np.column_stack([np.asarray(causes, float), np.ones(len(y))])
    drawn, group = _resamples(np.asarray(groups), seed)
    roots = np.sqrt(drawn[:, group])
    found = np.array([np.linalg.lstsq(x * root[:, None], y * root)[0] for root in roots])
    return [difference_of(len(y), column) for column in found.T[:-1]]


def share(part: ArrayLike, whole: ArrayLike, *, seed: int = 0) -> tuple[float, float, float]:
    """Σ part / Σ whole, and its 95% interval, from resampling groups with one count of each.

    Args:
        part: A count for each group, such as its right answers.
        whole: What that is out of.
        seed: For the resampling.

    Returns:
        The share, and the interval's two ends.
    """
    parts, wholes = np.asarray(part, float), np.asarray(whole, float)
    drawn, _ = _resamples(np.arange(len(parts)), seed)
    found = difference_of(len(parts), _ratios(drawn, parts, wholes))
    return found.difference, found.ci_low, found.ci_high


def proportion(right: int, of: int) -> tuple[float, float, float]:
    """The share of some independent items, and Wilson's 95% interval for it."""
    from scipy.stats import binomtest  # slow to import, and no command needs it

    low, high = binomtest(int(right), of).proportion_ci(method="wilson")
    return right / of, float(low), float(high)


def randomisation_test(
    first: tuple[ArrayLike, ArrayLike], second: tuple[ArrayLike, ArrayLike], *, seed: int = 0
) -> Difference:
    """One system's `share` less another's, from the part and the whole of each in each group.

    The p is Yeh's (2000): how often the difference is as large when a coin decides, for each
    group, whether the systems swap their answers. The interval is from resampling groups.

    Args:
        first: One system's parts and its wholes, each with a count for each group.
        second: Another's.
        seed: For the resampling.

    Returns:
        A `Difference`.
    """
    a, b = np.asarray(first, float), np.asarray(second, float)
    drawn, _ = _resamples(np.arange(a.shape[1]), seed)
    found = difference_of(a.shape[1], _ratios(drawn, *a) - _ratios(drawn, *b))
    # Only the groups in which they differ can change anything.
    change = (b - a)[:, (a != b).any(axis=0)]
    moved = np.random.default_rng(seed).integers(2, size=(SHUFFLES, change.shape[1])) @ change.T
    shares = [t[:, 0] / np.maximum(t[:, 1], 1e-12) for t in (a.sum(1) + moved, b.sum(1) - moved)]
    as_large = (abs(shares[0] - shares[1]) >= abs(found.difference) - 1e-12).sum()
    p = np.nan if np.isnan(found.difference) else (as_large + 1) / (SHUFFLES + 1)
    return replace(found, p=float(p))


def _ratios(drawn: NDArray, parts: NDArray, wholes: NDArray) -> Floats:
    """Σ part / Σ whole in each resample of the groups; NaN where the whole is zero."""
    totals = drawn @ wholes
    return drawn @ parts / np.where(totals, totals, np.nan)


def _resamples(groups: NDArray, seed: int) -> tuple[NDArray, NDArray]:
    """How often each group is drawn, with the sample itself as the first row; each item's group."""
    names, group = np.unique(groups, return_inverse=True)
    if len(names) < 2:  # every resample would be the sample itself
        return np.ones((1, len(names)), int), group
    return draws_of(len(names), np.random.default_rng(seed)), group


def draws_of(size: int, generator: np.random.Generator) -> NDArray:
    """How often a `generator` draws each of `size` things, with the sample as the first row."""
    drawn = generator.multinomial(size, np.full(size, 1 / size), RESAMPLES)
    return np.concatenate([np.ones((1, size), int), drawn])


def difference_of(covered: int, values: Floats) -> Difference:
    """The first of some `values` is the measured difference, and the rest are its resamples."""
    draws = values[1:][~np.isnan(values[1:])]
    if not len(draws):
        return Difference(covered, float(values[0]), np.nan, np.nan, np.nan)
    low, high = np.quantile(draws, [0.025, 0.975])
    tail = min((draws <= 0).sum(), (draws >= 0).sum())
    p = min(1.0, 2 * (tail + 1) / (len(draws) + 1))
    return Difference(covered, float(values[0]), float(low), float(high), float(p))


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
