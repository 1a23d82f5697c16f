"""Recorded results: the tables that experiments write to data/results and lessons read."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import RolebookError, unknown
from helpers.io.manifests import read_manifest, write_manifest
from helpers.io.notebooks import declared_parameters, read_notebook
from helpers.io.paths import DATA, NOTEBOOKS, staged

__all__ = ["published", "recorded", "recorded_tables", "report"]

RESULTS = DATA / "results"
RESULTS_FORMAT = 1


def published() -> pd.DataFrame:
    """Figures from the literature, each with the table that it is taken from."""
    return pd.read_csv(DATA / "published.csv")


def recorded(experiment: str, table: str) -> pd.DataFrame:
    """One of the tables that an experiment recorded.

    Args:
        experiment: Its notebook's name, such as `thematic_fit`.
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


def report(
    experiment: str,
    tables: Mapping[str, pd.DataFrame],
    settings: Mapping[str, Any],
    *,
    tolerance: float | None,
    tighter: Mapping[str, float] | None = None,
    unchecked: Collection[str] = (),
    record: bool = False,
    out: str = "",
    in_full: Mapping[str, Any] | None = None,
    notebook: str = "",
) -> str:
    """Compare an experiment's fresh tables with its record, or record them. Say which was done.

    Only a run whose `settings` are the notebook's defaults does either.

    Args:
        experiment: Its notebook's name.
        tables: By their names. One with the experiment's own name is its summary, and is recorded
            beside the folder of the others.
        settings: The parameters that can change the tables.
        tolerance: How far a figure may be from its record. None is for timings, of which only the
            rows and columns can be compared.
        tighter: A tolerance of their own for some columns, whose figures are small.
        unchecked: Columns that are not compared: counts and p-values, which one item can move far.
        record: Replace the record.
        out: A folder that gets a copy of the tables, whatever the settings.
        in_full: The settings of the record, if the defaults are for a short trial.
        notebook: The experiment that writes this record, if its name is another.

    Returns:
        A sentence to print.
    """
    notebook = notebook or experiment
    page = notebook if "/" in notebook else f"experiments/{notebook}"
    source = read_notebook(NOTEBOOKS / f"{page}.py")
    defaults = declared_parameters(source) | dict(in_full or {})
    if out:
        if Path(out).resolve().is_relative_to(RESULTS.resolve()):
            raise RolebookError(f"{out} is where the recorded tables are. Choose another folder.")
        _write(Path(out), tables)
    if changed := [name for name, value in settings.items() if value != defaults[name]]:
        return f"This run changed {', '.join(changed)}, so the recorded tables were left alone."

    strict = bool(os.environ.get("ROLEBOOK_STRICT"))
    flags = "".join(f" -p {name} {value}" for name, value in (in_full or {}).items())
    command = f"rolebook run {page}{flags} -p record true"
    if record or not (strict or (RESULTS / experiment).is_dir()):
        with staged(RESULTS / experiment) as draft:
            draft.mkdir()
            _write(draft, {name: table for name, table in tables.items() if name != experiment})
            sources = source.metadata.get("rolebook", {}).get("needs", [])
            fields = {"sources": sources, "settings": dict(settings), "tolerance": tolerance}
            fields |= {"tighter": dict(tighter)} if tighter else {}
            write_manifest(
                draft, "results", RESULTS_FORMAT, tables=[*tables], **fields, command=command
            )
        _write(RESULTS, {name: table for name, table in tables.items() if name == experiment})
        return f"Recorded {len(tables)} table{'s' * (len(tables) != 1)}."

    def checked(table: pd.DataFrame) -> pd.DataFrame:
        return table.drop(columns=[*unchecked], errors="ignore")

    differing = [
        name
        for name, table in tables.items()
        if not _agree(checked(table), checked(recorded(experiment, name)), tolerance, tighter or {})
    ]
    if not differing:
        if tolerance is None:
            return "The tables have the rows and columns of the recorded ones."
        if len(tables) == 1:
            return f"The table agrees with the recorded one to within {tolerance}."
        return f"All {len(tables)} tables agree with the recorded ones to within {tolerance}."
    message = f"Unlike the record: {', '.join(differing)}. If the change is meant, run: {command}"
    if strict:
        raise RolebookError(message)
    return message


def _write(folder: Path, tables: Mapping[str, pd.DataFrame]) -> None:
    for name, table in tables.items():
        with staged(folder / f"{name}.csv") as draft:
            table.round(4).to_csv(draft, index=False, lineterminator="\n")


def _agree(
    fresh: pd.DataFrame, record: pd.DataFrame, tolerance: float | None, tighter: Mapping[str, float]
) -> bool:
    if list(fresh) != list(record) or len(fresh) != len(record):
        return False
    numeric = list(record.select_dtypes("number"))
    labels = [t.drop(columns=numeric).astype(str).to_numpy().tolist() for t in (fresh, record)]
    ours, theirs = (t[numeric].to_numpy(float) for t in (fresh, record))
    allowed = np.array([tighter.get(column, tolerance) for column in numeric], float)
    close = tolerance is None or np.allclose(ours, theirs, 0, allowed, equal_nan=True)
    return labels[0] == labels[1] and bool(close)
