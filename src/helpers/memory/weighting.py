"""Weigh triples by Local Mutual Information (Baroni and Lenci 2010)."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

AXES = ["dependent", "link", "head"]


def lmi(counts: pd.DataFrame) -> pd.DataFrame:
    """Weigh a table of `dependent`, `link`, `head` and `count` by Local Mutual Information.

    LMI = O · ln(O / E), where O is the count and E = N · P(dependent) · P(link) · P(head).
    E is computed from the table's own totals, unless it has a column `expected` already.
    The result has the columns `expected` and `weight`, and only the triples with LMI > 0.

    Args:
        counts: A row for each distinct triple.

    Returns:
        A copy with those columns.

    >>> rows = [("tea", "obj", "drink", 4), ("tea", "obj", "see", 1), ("dog", "obj", "see", 5)]
    >>> lmi(pd.DataFrame(rows, columns=["dependent", "link", "head", "count"])).round(2)
      dependent link   head  count  expected  weight
    0       tea  obj  drink      4       2.0    2.77
    1       dog  obj    see      5       3.0    2.55
    """
    if "expected" not in counts:
        total = float(counts["count"].sum())
        shares = [counts.groupby(axis)["count"].transform("sum") / total for axis in AXES]
        counts = counts.assign(expected=total * shares[0] * shares[1] * shares[2])
    weight = positive_lmi(counts["count"].to_numpy(), counts["expected"].to_numpy())
    return counts.assign(weight=weight)[weight > 0].reset_index(drop=True)


def positive_lmi(observed: NDArray, expected: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each triple's LMI, or zero where it is no more frequent than chance."""
    ratio = observed / expected
    ratio[ratio <= 1 + 1e-12] = 1  # rounding must not keep a triple that is exactly at chance
    return np.multiply(observed, np.log(ratio, out=ratio), out=ratio)
