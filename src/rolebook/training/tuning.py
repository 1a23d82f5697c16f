"""What the tuners of thematic fit share: their items, and the table and folder of weights."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from helpers.fit.context import context_of
from helpers.fit.items import Found, Item
from helpers.fit.regression.weights import CONSTANT, WEIGHTS_FORMAT
from helpers.io.manifests import write_manifest
from helpers.io.paths import staged_folder

FOLDS = 5


def known_rows(table: pd.DataFrame, find: Callable[[Item], Found]) -> pd.DataFrame:
    """The rows whose words `find` knows, each with its `item`."""
    typed = map(Item, table["verb"], table["role"], table["noun"], context_of(table))
    found = list(map(find, typed))
    return table.assign(item=[each.item for each in found])[[each.known for each in found]]


def weight_table(
    role: str, weights: ArrayLike, mean: pd.Series, spread: pd.Series, constant: float | None = None
) -> pd.DataFrame:
    """A role's rows of `Weights`, from the `weights` of its standardised features."""
    rows = [] if constant is None else [(CONSTANT, constant, 0.0, 1.0)]
    rows += zip(mean.index, weights / spread, mean, spread, strict=True)
    table = pd.DataFrame(rows, columns=["signal", "weight", "mean", "spread"])
    table.insert(0, "role", role)
    return table


def write_weights(out: Path, model: str, tables: dict[str, pd.DataFrame], **about: Any) -> Path:
    """Write the `tables` of `weights` and of `tuning` figures, and a manifest `about` them."""
    with staged_folder(out) as draft:
        for name, table in tables.items():
            table.round(5).to_csv(draft / f"{name}.csv", index=False, lineterminator="\n")
        command = f"rolebook train --model {model} --out data/models/{model}"
        write_manifest(draft, "weights", WEIGHTS_FORMAT, **about, command=command)
    return out
