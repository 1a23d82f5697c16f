"""Precision, recall and F1 of a labeller's output against PropBank's."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

_RESAMPLES = 1000


def agreement(gold: pd.DataFrame, found: pd.DataFrame, on: Sequence[str]) -> dict[str, float]:
    """Counts and percentages, where a row is right if the other table has it in these columns.

    The 95% interval of F1 comes from resampling the column `sentence`.
    """
    right = gold[[*on]].drop_duplicates().merge(found[[*on]].drop_duplicates())
    tables = {"right": right, "gold": gold, "found": found}
    counts = pd.DataFrame({n: t["sentence"].value_counts() for n, t in tables.items()}).fillna(0)
    total = counts.sum()
    size = max(len(counts), 1)
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), _RESAMPLES)
    drawn = draws[:, : len(counts)] @ counts.sort_index().to_numpy()
    low, high = np.quantile(200 * drawn[:, 0] / drawn[:, 1:].sum(axis=1).clip(1), [0.025, 0.975])
    return {
        "gold": len(gold),
        "found": len(found),
        "precision": 100 * total["right"] / max(len(found), 1),
        "recall": 100 * total["right"] / max(len(gold), 1),
        "f1": 200 * total["right"] / max(len(gold) + len(found), 1),
        "ci_low": low,
        "ci_high": high,
    }
