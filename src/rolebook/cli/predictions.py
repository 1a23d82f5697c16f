"""The scores of a user's own model, and the rated items that they are for."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from helpers.errors import RolebookError
from helpers.fit.context import GIVEN
from helpers.fit.raters import item_keys
from helpers.fit.stimuli import NO_NUMBER, read_stimuli
from helpers.io.delimited import number


def read_predictions(
    path: Path, column: str, role: str | None, columns: Mapping[str, str], sheet: str | None
) -> pd.DataFrame:
    """A file's items, each with the `score` in a column. An empty cell is not covered."""
    items = read_stimuli(path, role, {**columns, "rating": column}, sheet)[1]
    cells = items.pop("rating")
    cells = cells[~cells.str.lower().isin(NO_NUMBER)]
    if (is_bad := (scores := cells.map(number).astype(float)).isna()).any():
        line = is_bad.idxmax()
        raise RolebookError(f"{path}, line {line}: the score {cells[line]!r} is not a number.")
    return items.assign(score=scores)


def scores_for(items: pd.DataFrame, predictions: pd.DataFrame) -> pd.Series:
    """Each item's score, found by its words. An item that was scored twice gets the mean."""
    words = [
        c for c in ("verb", "role", "noun", *GIVEN.values()) if c in items and c in predictions
    ]
    means = predictions["score"].groupby(item_keys(predictions[words])).mean()
    return item_keys(items[words]).map(means).astype(float)
