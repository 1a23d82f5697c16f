"""Recorded results: the tables that experiments write to data/results and lessons read."""

import pandas as pd

from helpers.errors import unknown
from helpers.io.manifests import read_manifest
from helpers.io.paths import DATA

__all__ = ["published", "recorded", "recorded_tables"]

RESULTS = DATA / "results"
RESULTS_FORMAT = 1


def published() -> pd.DataFrame:
    """Figures from the literature, each with the table that it is taken from."""
    return pd.read_csv(DATA / "published.csv")


def recorded(experiment: str, table: str) -> pd.DataFrame:
    """One of the tables that an experiment recorded.

    Args:
        experiment: The record's name, such as `thematic_fit`.
        table: The table's name.

    Returns:
        The table.
    """
    if not (RESULTS / experiment).is_dir():
        raise unknown("experiment", experiment, sorted(f.name for f in RESULTS.glob("[a-z]*/")))
    tables = read_manifest(RESULTS / experiment, "results", RESULTS_FORMAT)["tables"]
    if table not in tables:
        raise unknown("table", table, tables)
    folder = RESULTS if table == experiment else RESULTS / experiment
    return pd.read_csv(folder / f"{table}.csv", keep_default_na=False, na_values=[""])


def recorded_tables(record: str) -> dict[str, pd.DataFrame]:
    """Every table of a `record`, by its name."""
    names = read_manifest(RESULTS / record, "results", RESULTS_FORMAT)["tables"]
    return {name: recorded(record, name) for name in names}
