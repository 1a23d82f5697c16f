"""Make a space small enough to ship, by dropping the triples that move no cosine much."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.memory.roles import ROLE_LINKS
from helpers.memory.weighting import lmi


def worth_keeping(counts: pd.DataFrame, max_contexts: int) -> NDArray[np.bool_]:
    """Which rows of `space_counts` are among the `max_contexts` heaviest of either word.

    A verb's fillers all stay, so that pruning changes no list of fillers and no filler's weight.
    """
    role_links = [link for links in ROLE_LINKS.values() for link in links]
    keep = (counts["link"].isin(role_links) & counts["head"].str.endswith("-v")).to_numpy(copy=True)
    weighted = lmi(counts.assign(row=np.arange(len(counts))))
    words = np.concatenate([weighted[axis].cat.codes for axis in ("dependent", "head")])
    ranks = pd.Series(np.tile(weighted["weight"], 2)).groupby(words).rank("min", ascending=False)
    keep[np.tile(weighted["row"], 2)[ranks <= max_contexts]] = True
    return keep
