"""How much each feature counts in each role, and the folders that hold those weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.fit.items import Item
from helpers.io.manifests import read_manifest
from helpers.io.paths import DATA

WEIGHTS_FORMAT = 1
SHIPPED = DATA / "models" / "fit"  # for smoothed
POOLED = DATA / "models" / "pooled"  # for quick and consensus
CONSTANT = "constant"

# Each idea adds its features to those of the ideas before it.
IDEAS = {
    "a truncated SVD": ("prototype",),
    "the triple's association": ("association",),
    "similar verbs' fillers": ("borrowed",),
    "the words' frequencies": ("noun frequency", "verb frequency"),
}
LAST_IDEA = "the words' frequencies"  # with which `smoothed` is complete


@dataclass(frozen=True)
class Weights:
    """A `weight` for each feature (`signal`) of each `role`, of `context` and of an `event`.

    `mean` and `spread` are the feature's mean and standard deviation in rated items.
    """

    table: pd.DataFrame

    def contributions(self, features: pd.DataFrame, roles: list[str]) -> pd.DataFrame:
        """What each feature adds to an item's sum: its weight times its distance from its mean."""
        rows = self.table[~self.table["role"].isin(["context", "event"])]
        names = rows["signal"].unique()
        weight, mean = (
            rows.pivot_table(part, "role", "signal").loc[roles, names].to_numpy()
            for part in ("weight", "mean")
        )
        values = features.assign(**{CONSTANT: 1.0})[names].to_numpy()
        return pd.DataFrame(weight * (values - mean), columns=names)

    def of_context(self, features: pd.DataFrame, given: np.ndarray) -> pd.DataFrame:
        """What the features of the context add, for the items that have one."""
        rows = self.table[self.table["role"] == "context"].set_index("signal")
        return ((features[rows.index] - rows["mean"]) * rows["weight"]).mul(given, axis=0)

    def sums(self, features: Mapping[str, np.ndarray], slot: Item) -> np.ndarray:
        """The sum of the `contributions`, for many nouns in one slot, without a table's cost."""
        values = {CONSTANT: 1.0} | {name: each.astype(float) for name, each in features.items()}
        terms = self._terms[slot.role] + (self._terms["context"] if slot.given else [])
        return sum(weight * (values[name] - mean) for name, weight, mean in terms)

    @cached_property
    def _terms(self) -> dict:
        by_role = self.table.groupby("role")[["signal", "weight", "mean"]]
        return {role: rows.to_numpy().tolist() for role, rows in by_role}


def contributions(weights: Weights, features: pd.DataFrame, items: Sequence[Item]) -> pd.DataFrame:
    """What each feature adds to each item's sum. The score is the logistic function of that sum."""
    parts = weights.contributions(features, [item.role for item in items])
    given = np.array([bool(item.given) for item in items])
    return parts.join(weights.of_context(features, given)) if given.any() else parts


def read_weights(idea: str, folder: Path = SHIPPED) -> Weights:
    """The weights in `folder` for the `IDEAS` up to and with `idea`, or for a pooled method."""
    read_manifest(folder, "weights", WEIGHTS_FORMAT)
    return Weights(pd.read_csv(folder / "weights.csv").query("idea == @idea"))
