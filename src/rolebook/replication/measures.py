"""Precision, recall and F1 with their intervals, and the test of a difference in them."""

from collections.abc import Sequence

import pandas as pd

from helpers.stats import Difference, randomisation_test, share

MEASURES = ("precision", "recall", "f1")


def scores(counts: pd.DataFrame) -> dict[str, float]:
    """Each of `MEASURES` with the ends of its interval, and the counts behind them."""
    found: dict[str, float] = {}
    for name in MEASURES:
        ends = (name, f"{name}_low", f"{name}_high")
        found |= zip(ends, share(*_fraction(counts, name)), strict=True)
    return found | {name: int(counts[name].sum()) for name in ("right", "predicted", "gold")}


def with_intervals(table: pd.DataFrame) -> pd.DataFrame:
    """Rows of `scores` for a reader, with each measure and its interval in one cell."""
    for name in MEASURES:
        ends = [f"{name}_low", f"{name}_high"]
        figures = table[[name, *ends]].to_numpy()
        cells = [f"{value:.2f} ({low:.2f}–{high:.2f})" for value, low, high in figures]
        table = table.drop(columns=ends).assign(**{name: cells})
    return table


def difference(first: pd.DataFrame, second: pd.DataFrame, measure: str = "f1") -> Difference:
    """One system's lead over another in one of `MEASURES`, with a randomisation test."""
    return randomisation_test(_fraction(first, measure), _fraction(second, measure))


def _fraction(counts: pd.DataFrame, measure: str) -> tuple[pd.Series, pd.Series]:
    gold, predicted = counts["gold"], counts["predicted"]
    wholes = {"precision": predicted, "recall": gold, "f1": (gold + predicted) / 2}
    return counts["right"], wholes[measure]


def agreement(gold: pd.DataFrame, found: pd.DataFrame, on: Sequence[str]) -> dict[str, float]:
    """Counts and percentages, where a row is right if the other table has it in these columns.

    The 95% interval of F1 comes from resampling the column `sentence`.
    """
    right = gold[[*on]].drop_duplicates().merge(found[[*on]].drop_duplicates())
    tables = {"right": right, "gold": gold, "found": found}
    counts = pd.DataFrame({n: t["sentence"].value_counts() for n, t in tables.items()}).fillna(0)
    counts, total = counts.sort_index(), counts.sum()
    _, low, high = share(200 * counts["right"], counts["gold"] + counts["found"])
    return {
        "gold": len(gold),
        "found": len(found),
        "precision": 100 * total["right"] / max(len(found), 1),
        "recall": 100 * total["right"] / max(len(gold), 1),
        "f1": 200 * total["right"] / max(len(gold) + len(found), 1),
        "ci_low": low,
        "ci_high": high,
    }
