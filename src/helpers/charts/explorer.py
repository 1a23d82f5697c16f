"""A page element for browsing recorded fillers, clusters and scores without a kernel."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import HTML

from helpers.charts.theme import PALETTE
from helpers.fit import METHODS
from helpers.lessons import NAMES

_KEYS = ["verb", "role", "space"]


def explorer(fillers: pd.DataFrame, scores: pd.DataFrame, start: tuple[str, str, str]) -> HTML:
    """The `fillers` and `scores` of `explorer_data`, open at `start`: a verb, role and space."""
    methods = [column for column in scores if column in METHODS]
    tables = {
        "fillers": fillers[["filler", "cluster"]].assign(weight=_whole(fillers["weight"])),
        "scores": scores[["noun", "winner"]].join(scores[methods].mul(100).apply(_whole)),
    }
    slots: dict[str, dict[str, Any]] = {}
    for (name, table), source in zip(tables.items(), (fillers, scores), strict=True):
        # Rows of text are half the size of JSON's.
        rows = table.to_csv(header=False, index=False, lineterminator="\n").splitlines()
        keys = source[_KEYS].agg(" ".join, axis=1)
        for key, lines in pd.Series(rows, source.index).groupby(keys, sort=False):
            slots.setdefault(str(key), {})[name] = ";".join(lines)
    data = {
        "choices": {key: scores[key].unique().tolist() for key in _KEYS},
        "start": dict(zip(_KEYS, start, strict=True)),
        "methods": methods,
        "names": NAMES,
        "colours": PALETTE,
        "slots": slots,
    }
    page = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    return HTML(
        page.replace("DATA", json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"), 1)
    )


def _whole(values: pd.Series) -> pd.Series:
    return values.round().astype("Int64")
