"""Match a high-fit and a low-fit noun for each verb, for class, frequency and length."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from helpers.errors import RolebookError
from helpers.fit.items import Item
from helpers.fit.possibility import probabilities
from helpers.fit.regression.scorer import QuickRegression
from helpers.io.progress import tracked
from helpers.memory import bare

_ALTERNATIVES = 3  # enough to replace a noun that will not do, and few enough for one cell
# A choice costs its mismatch in Zipf units, and these say what else is worth one unit.
_ZIPF_PER_LETTER = 0.1  # a letter more matters less to a reader than a tenfold frequency
_GAIN = 3  # for a noun that is sure to be what its condition wants
_NO_NOUN_COST = 1e6  # above any real cost, so that a verb goes without only if it must


def matched(slots: list[Item], pools: list[tuple[pd.DataFrame, pd.DataFrame]]) -> Iterator[dict]:
    """Two rows for each slot, from its pools of `as_highs` and of `as_lows`."""
    high_costs = [_costs(*pool).min(axis=1).dropna() for pool in tracked(pools, "Matching nouns")]
    highs = _assigned(high_costs, slots)
    low_costs = [
        _costs(best.loc[[high]], worst).iloc[0].drop(highs, errors="ignore").dropna()
        for (best, worst), high in zip(pools, highs, strict=True)
    ]
    lows = _assigned(low_costs, slots)
    for number, (best, worst) in enumerate(pools):
        for condition, noun, costs in (
            ("high", best.loc[highs[number]], high_costs[number]),
            ("low", worst.loc[lows[number]], low_costs[number]),
        ):
            spares = costs.drop(highs + lows, errors="ignore").nsmallest(_ALTERNATIVES).index
            row = {"item": number + 1, "condition": condition, "noun": bare(str(noun.name))}
            yield row | dict(noun) | {"alternatives": ", ".join(map(bare, spares))}


def as_highs(quick: QuickRegression, slot: Item, nouns: pd.DataFrame) -> pd.DataFrame:
    """Some `nouns` in the order of their `merit` as typical ones. The verb's own list is surest."""
    merit = nouns["score"] + _is_listed(quick, slot, nouns) / 2 - nouns["is_unclear"]
    return nouns.assign(merit=merit).nlargest(len(nouns), "merit")


def as_lows(quick: QuickRegression, slot: Item, nouns: pd.DataFrame, kind: str) -> pd.DataFrame:
    """As `as_highs`, for low-fit nouns of a `kind`: `possible` or `anomalous`."""
    nouns = nouns[~_is_listed(quick, slot, nouns)]
    merit = probabilities(quick, slot, nouns)[kind] - nouns["is_unclear"]
    return nouns.assign(merit=merit).nlargest(len(nouns), "merit")


def _is_listed(quick: QuickRegression, slot: Item, nouns: pd.DataFrame) -> np.ndarray:
    words = quick.features.vocabulary
    own = quick.features.lists.ranked(slot.role).get(words.row[slot.verb], [])
    return nouns.index.isin(words.nouns.index[own])


def _costs(highs: pd.DataFrame, lows: pd.DataFrame) -> pd.DataFrame:
    """What each high noun costs with each low one; NaN if it does not fit better."""

    def leads(column: str) -> np.ndarray:
        return np.subtract.outer(highs[column].to_numpy(), lows[column].to_numpy())

    costs = abs(leads("frequency")) + _ZIPF_PER_LETTER * abs(leads("length"))
    costs -= _GAIN * np.add.outer(highs["merit"].to_numpy(), lows["merit"].to_numpy())
    return pd.DataFrame(np.where(leads("score") > 0, costs, np.nan), highs.index, lows.index)


def _assigned(costs: list[pd.Series], slots: list[Item]) -> list[str]:
    """A different noun from each of `costs`, with the least total."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and `suggest` must be quick

    table = pd.concat([each.nsmallest(len(costs)) for each in costs], axis=1).T
    # A verb that can have no noun takes one of the added columns, so that the error can name it.
    no_noun = np.full((len(costs), len(costs)), _NO_NOUN_COST)
    matrix = np.hstack([table.fillna(2 * _NO_NOUN_COST), no_noun])
    _, columns = linear_sum_assignment(matrix)
    for slot, column in zip(slots, columns, strict=True):
        if column >= table.shape[1]:
            raise too_few(slot)
    return list(table.columns[columns])


def too_few(slot: Item) -> RolebookError:
    """The error for a verb that can have no item."""
    return RolebookError(
        f"Too few nouns are left for {bare(slot.verb)!r}. Widen the ranges of frequency and "
        "length, or choose another class."
    )
