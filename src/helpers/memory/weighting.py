"""Local Mutual Information (Baroni and Lenci 2010)."""

import numpy as np
import pandas as pd

AXES = ["dependent", "link", "head"]


def lmi(counts: pd.DataFrame) -> pd.DataFrame:
    """Weigh a table of `dependent`, `link`, `head` and `count` by Local Mutual Information.

    LMI = O · ln(O / E), where O is the count and E = N · P(dependent) · P(link) · P(head).
    E is computed from the table's own totals, unless it has a column `expected` already.
    The result has the columns `expected` and `weight`, and only the triples with LMI > 0.
    """
    if "expected" not in counts:
        total = float(counts["count"].sum())
        shares = [counts.groupby(axis)["count"].transform("sum") / total for axis in AXES]
        counts = counts.assign(expected=total * shares[0] * shares[1] * shares[2])
    observed = counts["count"].to_numpy()
    ratio = observed / counts["expected"].to_numpy()
    # Rounding must not keep a triple that is exactly as common as chance.
    above_chance = ratio > 1 + 1e-12
    weight = observed[above_chance] * np.log(ratio[above_chance])
    return counts[above_chance].assign(weight=weight).reset_index(drop=True)
