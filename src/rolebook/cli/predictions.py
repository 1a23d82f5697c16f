"""The scores of a user's own model, and the rated items that they are for."""

import warnings
from collections.abc import Mapping
from itertools import cycle
from pathlib import Path

import pandas as pd

from helpers.errors import RolebookError
from helpers.fit.context import GIVEN
from helpers.fit.ratings import item_keys
from helpers.fit.responses import scores_of
from helpers.fit.stimuli import read_stimuli
from rolebook.cli.fit_options import TableOptions


def read_predictions(
    path: Path, score_columns: list[str] | None, layout: TableOptions
) -> dict[str, pd.DataFrame]:
    """Each model of a file by its label: its items, with a `score` unless the cell is empty.

    Each column of scores is a model; but with nouns side by side, they are the parts of one.
    """
    names, layouts = score_columns or ["score"], layout.layouts()
    if len(layouts) not in (1, len(names)):
        raise RolebookError("Give one --score-column for each --noun-column, in that order.")
    models = {}
    for name, columns in zip(names, cycle(layouts)):
        _, items = read_stimuli(path, layout.role, columns | {"rating": name}, layout.sheet)
        models[name] = items.assign(score=scores_of(path, items))
    if len(layouts) > 1:
        models = {", ".join(names): pd.concat(models.values(), ignore_index=True)}
    return {f"{path}: {name}" if score_columns else str(path): m for name, m in models.items()}


def scores_for(
    items: pd.DataFrame, name: str, predictions: Mapping[str, pd.DataFrame]
) -> dict[str, pd.Series]:
    """Each model's score for the items of the set `name`. An item scored twice gets the mean."""
    scores = {}
    for label, scored in predictions.items():
        words = [c for c in ("verb", "role", "noun", *GIVEN.values()) if c in items and c in scored]
        means = scored["score"].groupby(item_keys(scored[words])).mean()
        scores[label] = item_keys(items[words]).map(means).astype(float)
        if scores[label].isna().all():
            warnings.warn(f"{label} scores none of the items of {name}.", stacklevel=1)
    return scores
