"""OneBest (Greenberg, Sayeed and Demberg 2015, section 3.1).

Each top filler is a prototype as it stands, so a noun is scored by the filler that is most like it.
"""

from collections.abc import Sequence

import numpy as np

from helpers.fit.centroid import Rows, Senses, Vector


def one_best(fillers: Rows) -> Senses:
    """The method OneBest: each filler is a cluster by itself."""
    return Senses(fillers, np.arange(fillers.shape[0]))


def without_itself(noun: str, clusters: Sequence[tuple[str, ...]], cosines: Vector) -> Vector:
    """A noun's `cosines` with the `clusters`, but NaN for a cluster that holds that noun alone.

    That cosine is 1. A noun must score by being like a filler, and not by being one. Section 3.2
    keeps the rule for every method.

    >>> without_itself("fork-n", [("spoon-n",), ("fork-n",)], np.array([0.6, 1.0])).tolist()
    [0.6, nan]
    """
    is_itself = [cluster == (noun,) for cluster in clusters]
    return np.where(is_itself, np.nan, cosines)
