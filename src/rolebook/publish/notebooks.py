"""Find a notebook, and execute it through papermill."""

import warnings
from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import papermill
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from helpers.errors import BuildFailed, RolebookError, unknown
from helpers.io.paths import NOTEBOOKS
from rolebook.notebooks import read_notebook
from rolebook.publish.exercises import has_tag

_SUFFIXES = (".py", ".ipynb")  # the script is the source of a pair, so it comes first
FOLDERS = ("", "experiments", "records")  # under notebooks/
_SCAFFOLD = "rolebook-scaffold"


def notebook_at(stem: Path) -> Path | None:
    """The notebook whose path is `stem` and a suffix, if there is one."""
    found = [path for suffix in _SUFFIXES if (path := Path(f"{stem}{suffix}")).is_file()]
    if len(found) == 2 and _was_edited_apart(*found):
        warnings.warn(
            f"{found[1]} is newer than its script and differs from it, but the script is what "
            f"runs. To carry the edit over, run: jupytext --sync {found[1]}",
            stacklevel=2,
        )
    return found[0] if found else None


def _was_edited_apart(script: Path, notebook: Path) -> bool:
    if notebook.stat().st_mtime <= script.stat().st_mtime:
        return False
    # A clone's times are arbitrary, so the cells decide.
    ours, theirs = ([c.source.strip() for c in read_notebook(p).cells] for p in (script, notebook))
    return ours != theirs


def find_notebook(name: str) -> Path:
    """A notebook by its path, or by its name under notebooks/ here or in the package."""
    if Path(name).suffix in _SUFFIXES and Path(name).is_file():
        return Path(name)
    stem = name.removesuffix(".ipynb").removesuffix(".py")
    folders = [f / sub for f in (Path("notebooks"), NOTEBOOKS) for sub in FOLDERS]
    for folder in (*folders, Path()):
        if found := notebook_at(folder / stem):
            return found
    names = {file.stem for folder in folders for file in folder.glob("*.ipynb")}
    raise unknown("notebook", name, sorted(names))


def execute(
    source: NotebookNode,
    name: str,
    parameters: Mapping[str, Any] | None = None,
    *,
    environment: Mapping[str, str] | None = None,
    computing: bool = True,
    afterwards: Sequence[NotebookNode] = (),
) -> NotebookNode:
    """A copy of a notebook, run in the current folder.

    Args:
        source: The notebook as written.
        name: What an error calls it.
        parameters: Values in place of its defaults.
        environment: Variables for its kernel.
        computing: If false, the cells tagged `compute` are left unexecuted.
        afterwards: Cells to run at the end, which leave no trace in the copy.
    """
    notebook = deepcopy(source)
    # Set from within, since other kernels may be starting from this process.
    setting = new_code_cell(f"import os\nos.environ.update({dict(environment or {})!r})")
    for cell in (setting, *afterwards):
        cell.metadata["tags"] = [_SCAFFOLD]
    if not computing:
        for cell in notebook.cells:
            if has_tag(cell, "compute"):
                cell.metadata["tags"].append("skip-execution")  # which nbclient knows
    notebook.cells = [setting, *notebook.cells, *afterwards]
    try:
        notebook = papermill.execute_notebook(
            notebook,
            None,
            dict(parameters or {}),
            kernel_name="python3",
            progress_bar=False,
            extra_arguments=["--IPKernelApp.log_level=CRITICAL"],
        )
    except papermill.PapermillExecutionError as error:
        if error.ename in ("RolebookError", "SourceUnavailable"):
            raise RolebookError(f"{name}: {error.evalue}") from error
        where = f"{name} failed in this cell:\n\n{error.source}\n"
        raise BuildFailed(f"{where}\n{error.ename}: {error.evalue}") from error
    notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, _SCAFFOLD)]
    # papermill's notes hold paths of this machine and the time of day.
    for node in (notebook, *notebook.cells):
        for key in ("papermill", "execution"):
            node.metadata.pop(key, None)
    return notebook
