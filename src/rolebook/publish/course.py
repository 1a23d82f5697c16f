"""Write a working copy of the course, beside whatever a folder already holds."""

import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import nbformat

from helpers.errors import RolebookError
from helpers.io.paths import NOTEBOOKS, staged
from rolebook.notebooks import read_notebook
from rolebook.publish.assignments import CONFIG, as_assignment
from rolebook.publish.exercises import folded, for_students, has_tag
from rolebook.publish.glue import fill_in
from rolebook.publish.hosting import free_links
from rolebook.publish.needs import unmet_need
from rolebook.publish.notebooks import execute

_BOOK = NOTEBOOKS.parent
_START = """\
# Your copy of rolebook

Open `notebooks/welcome.ipynb` in JupyterLab, with the Python in which `rolebook` is installed.

Each lesson ends with exercises. {exercises} Then run the cell below it, which checks your answer.

`rolebook build`, in this folder, makes a site of your copy. To get a fresh notebook, move yours
away and repeat the `rolebook init` command: it writes only what is missing.
"""
_EXERCISES = {
    True: "Where a function says `your code here`, write it and run its cell.",
    False: "The answers are folded away: write your own function in a new cell after one.",
}


def write_course(
    folder: Path, student: bool, executed: bool = False
) -> tuple[list[Path], list[Path]]:
    """The files that were written, and those that were there already and are left alone."""
    files = {folder / name: source for name, source in _files(student)}
    return _write(files, partial(_lesson, student=student, executed=executed))


def write_assignments(folder: Path) -> tuple[list[Path], list[Path]]:
    """Like `write_course`, for nbgrader: each lesson with exercises is one assignment."""
    files: dict[Path, Path | str] = {folder / "nbgrader_config.py": CONFIG}
    for script in sorted(NOTEBOOKS.glob("*.py")):
        if any(has_tag(cell, "exercise") for cell in read_notebook(script).cells):
            files[folder / "source" / script.stem / f"{script.stem}.ipynb"] = script
    return _write(files, _assignment)


def _write(
    files: dict[Path, Path | str], make: Callable[[Path], nbformat.NotebookNode]
) -> tuple[list[Path], list[Path]]:
    for parent in {parent for file in files for parent in file.parents}:
        if parent.exists() and not parent.is_dir():
            raise RolebookError(f"{parent} is a file, so nothing was written. Choose a new folder.")
    kept = [file for file in files if file.exists() or file.is_symlink()]
    written = [file for file in files if file not in kept]
    for file in written:
        with staged(file) as draft:
            draft.write_bytes(_content(files[file], make))
    return written, kept


def _files(student: bool) -> Iterator[tuple[Path, Path | str]]:
    """Each file's place in the course, and the file that it is made from, or its text."""
    yield Path("README.md"), _START.format(exercises=_EXERCISES[student])
    for file in (_BOOK / "_config.yml", _BOOK / "_toc.yml", *sorted(_BOOK.glob("book/*.*"))):
        yield file.relative_to(_BOOK), file
    for script in sorted([*NOTEBOOKS.glob("*.py"), *NOTEBOOKS.glob("experiments/*.py")]):
        # Without its script, a notebook is the one source of its page, however it is edited.
        yield script.with_suffix(".ipynb").relative_to(_BOOK), script


def _content(source: Path | str, make: Callable[[Path], nbformat.NotebookNode]) -> bytes:
    if isinstance(source, str):
        return source.encode()
    if source.suffix != ".py":
        return source.read_bytes()
    return nbformat.writes(make(source)).encode()


def _lesson(source: Path, student: bool, executed: bool) -> nbformat.NotebookNode:
    notebook = read_notebook(source)
    if executed and source.parent == NOTEBOOKS:
        if unmet := unmet_need(notebook, download=False):
            warnings.warn(f"{source.stem} is not executed. {unmet[1]}", stacklevel=1)
        else:
            print(f"Executing {source.stem}.", file=sys.stderr)
            notebook = execute(notebook, source.name)
    fill_in(notebook)
    return folded(for_students(notebook) if student else notebook)


def _assignment(source: Path) -> nbformat.NotebookNode:
    notebook = folded(read_notebook(source))
    fill_in(notebook)
    free_links(notebook, "notebooks")
    as_assignment(notebook)
    return notebook
