"""Find a notebook, and execute it through papermill."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
import papermill
from nbformat import NotebookNode

from helpers.errors import BuildFailed, RolebookError, unknown
from helpers.io.notebooks import read_notebook
from helpers.io.paths import NOTEBOOKS

_SUFFIXES = (".py", ".ipynb")  # the script is the source of a pair, so it comes first
_OURS = "rolebook-scaffold"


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
    folders = [f / sub for f in (Path("notebooks"), NOTEBOOKS) for sub in ("", "experiments")]
    for folder in (*folders, Path()):
        if found := notebook_at(folder / stem):
            return found
    names = {file.stem for folder in folders for file in folder.glob("*.ipynb")}
    raise unknown("notebook", name, sorted(names))


def execute(
    path: Path,
    parameters: Mapping[str, Any] | None = None,
    strict: bool = False,
    around: tuple[str, str] = ("", ""),
) -> NotebookNode:
    """Run a notebook in the current folder. With `strict`, a result unlike its record fails.

    `around` is code to run before and after, which leaves no trace in the notebook.
    """
    source = read_notebook(path)
    # Set in the kernel, since other notebooks may be starting in this process.
    strictness = f"__import__('os').environ['ROLEBOOK_STRICT'] = {'1' if strict else ''!r}"
    first, last = (
        nbformat.v4.new_code_cell(code, metadata={"tags": [_OURS]})
        for code in (f"{strictness}\n{around[0]}", around[1])
    )
    source.cells = [first, *source.cells, last]
    try:
        notebook: NotebookNode = papermill.execute_notebook(
            source,
            None,
            dict(parameters or {}),
            kernel_name="python3",
            progress_bar=False,
            extra_arguments=["--IPKernelApp.log_level=CRITICAL"],
        )
    except papermill.PapermillExecutionError as error:
        if error.ename in ("RolebookError", "SourceUnavailable"):
            raise RolebookError(f"{path.name}: {error.evalue}") from error
        where = f"{path.name} failed in this cell:\n\n{error.source}\n"
        raise BuildFailed(f"{where}\n{error.ename}: {error.evalue}") from error
    notebook.cells = [cell for cell in notebook.cells if _OURS not in cell.metadata["tags"]]
    # papermill's notes hold paths of this machine and the time of day.
    for node in (notebook, *notebook.cells):
        for key in ("papermill", "execution"):
            node.metadata.pop(key, None)
    return notebook
