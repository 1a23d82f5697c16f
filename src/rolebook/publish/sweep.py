"""Execute a notebook over a grid of parameters, and gather one of its tables from each run."""

import json
import math
import sys
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from helpers.errors import RolebookError, unknown
from rolebook.notebooks import read_notebook
from rolebook.publish.needs import unmet_need
from rolebook.publish.notebooks import execute, find_notebook
from rolebook.publish.parameters import typed_parameters

MOST_RUNS = 500


def sweep(name: str, grid: Mapping[str, Sequence[str]], result: str | None = None) -> pd.DataFrame:
    """The variable `result` of every run, under the parameters that vary.

    A run that the notebook refuses gives one row, which says why under `error`.
    """
    path = find_notebook(name)
    notebook = read_notebook(path)
    if not (result := result or notebook.metadata.get("rolebook", {}).get("result")):
        raise RolebookError(f"Name the variable of {path.name} to gather, with --result.")
    grid = {key: list(dict.fromkeys(values)) for key, values in grid.items()}
    if (count := math.prod(map(len, grid.values()))) > MOST_RUNS:
        raise RolebookError(f"That grid has {count:,} runs, and the limit is {MOST_RUNS}.")
    points = (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))
    runs = [typed_parameters(notebook, point) for point in points]
    if unmet := unmet_need(notebook):
        raise RolebookError(unmet[1])
    rows, errors = [], []
    for number, parameters in enumerate(runs, start=1):
        varied = {key: value for key, value in parameters.items() if len(grid[key]) > 1}
        print(f"{number} of {count}:", *varied.values(), file=sys.stderr)
        try:
            found = _run(notebook, path.name, parameters, result)
        except RolebookError as error:
            errors.append(error)
            found = [{"error": str(error)}]
        if isinstance(found, dict):  # a wrong name would be wrong in every run
            mistake = unknown("table or number", result, found["variables"])
            raise RolebookError(f"{mistake} --result names a variable in the notebook's code.")
        for row in found:
            rows.append(varied | {f"{k}_result" if k in varied else k: v for k, v in row.items()})
    if len(errors) == count:
        raise errors[0]
    table = pd.DataFrame(rows)
    return table[sorted(table, key=lambda column: column == "error")]


def save_result(variables: Mapping[str, Any], name: str, file: str) -> None:
    """In the kernel: write a variable as rows, or else the names of those that could be."""
    kinds = pd.DataFrame, pd.Series, int, float, str
    if not isinstance(value := variables.get(name), kinds):
        names = [key for key in variables if isinstance(variables[key], kinds) and key[0] != "_"]
        Path(file).write_text(json.dumps({"variables": names}), encoding="utf-8")
        return
    if isinstance(value, pd.Series):
        value = value.to_frame(value.name or name)
    table = value if isinstance(value, pd.DataFrame) else pd.DataFrame({name: [value]})
    is_count = not any(table.index.names) and table.index.dtype.kind == "i"
    table.reset_index(drop=is_count).to_json(file, orient="records", double_precision=15)


def _run(notebook: NotebookNode, name: str, parameters: Mapping[str, Any], result: str) -> Any:
    with TemporaryDirectory() as scratch:
        file = Path(scratch, "result.json")
        cells = [
            new_code_cell(f"import {__name__}"),
            new_code_cell(f"{__name__}.save_result(globals(), {result!r}, {str(file)!r})"),
        ]
        execute(notebook, name, parameters, afterwards=cells)
        return json.loads(file.read_bytes())
