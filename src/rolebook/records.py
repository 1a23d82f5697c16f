"""Check an experiment's fresh tables against their record in data/results, or replace it."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import RolebookError
from helpers.io.manifests import read_manifest, write_manifest
from helpers.io.paths import NOTEBOOKS, staged
from helpers.results import RESULTS, RESULTS_FORMAT, recorded
from rolebook.notebooks import declared_parameters, read_notebook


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
        experiment: The record's name, which is that of its notebook unless `notebook` is given.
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
    if record or not (strict or (RESULTS / experiment).is_dir()):
        flags = "".join(f" -p {name} {value}" for name, value in (in_full or {}).items())
        command = f"rolebook run {page}{flags} -p record true"
        sources = source.metadata.get("rolebook", {}).get("needs", [])
        if (RESULTS / experiment).is_dir():  # a full run reads more than the header lists
            earlier = read_manifest(RESULTS / experiment, "results", RESULTS_FORMAT)["sources"]
            sources = list(dict.fromkeys([*earlier, *sources]))
        with staged(RESULTS / experiment) as draft:
            draft.mkdir()
            _write(draft, {name: table for name, table in tables.items() if name != experiment})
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
        closer = "".join(f", and {name} to within {most}" for name, most in (tighter or {}).items())
        return f"This run's tables agree with the recorded ones to within {tolerance}{closer}."
    command = read_manifest(RESULTS / experiment, "results", RESULTS_FORMAT)["command"]
    message = f"Unlike the record: {', '.join(differing)}. If the change is meant, run: {command}"
    if strict:
        raise RolebookError(message)
    return message


def check_rows(record: str, tables: Mapping[str, pd.DataFrame], tolerance: float) -> str:
    """Raise unless each row of `tables` is in the `record`, and otherwise say so in a sentence.

    Labels and counts must be equal, and the other figures within `tolerance`.
    """
    for name, fresh in tables.items():
        figures = list(fresh.select_dtypes("float"))
        stored = fresh.drop(columns=figures).merge(recorded(record, name))
        complete = 0 < len(fresh) == len(stored)
        if not (complete and np.allclose(fresh[figures], stored[figures], 0, tolerance, True)):
            raise RolebookError(f"This run's rows of {name} are unlike the record of {record}.")
    rows = sum(map(len, tables.values()))
    return f"The {rows} rows that this run computed agree with the record to within {tolerance}."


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
