"""Commands that run the notebooks and build the book."""

import sys
import warnings
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from helpers.errors import RolebookError
from rolebook.cli.options import Format

app = Typer()


@app.command(context_settings={"ignore_unknown_options": True}, options_metavar="[OPTIONS]")
def run(
    words: Annotated[list[str], Argument(metavar="NOTEBOOK [-p NAME VALUE]...")],
    out: Annotated[Path | None, Option(help="An .ipynb or .html file to write.")] = None,
    student: Annotated[bool, Option("--student", help="Leave the exercises unanswered.")] = False,
) -> None:
    """Execute one notebook, named as in notebooks/ or by its path."""
    from rolebook.publish.run import run_notebook

    notebook, given = _notebook_and_pairs(words, "-p", "--parameters")
    print(run_notebook(notebook, {name: value for _, name, value in given}, out, student))


@app.command(context_settings={"ignore_unknown_options": True}, options_metavar="[OPTIONS]")
def sweep(
    words: Annotated[
        list[str], Argument(metavar="NOTEBOOK [-g NAME VALUE,VALUE...]... [-p NAME VALUE]...")
    ],
    result: Annotated[
        str | None, Option(help="The variable to gather; by default, the notebook's main table.")
    ] = None,
    style: Format = "table",
) -> None:
    """Execute a notebook for every combination of values, and gather its results."""
    from helpers.io.printing import format_name, print_quotations
    from rolebook.publish.sweep import sweep

    style, grid = format_name(style), dict[str, list[str]]()
    notebook, given = _notebook_and_pairs(words, "-p", "--parameters", "-g", "--grid")
    for flag, name, value in given:
        listed = [part.strip() for part in value.split(",") if part.strip()] or [""]
        grid.setdefault(name, []).extend(listed if flag in ("-g", "--grid") else [value])
    print_quotations(sweep(notebook, grid, result), style)


@app.command()
def init(
    folder: Annotated[Path, Argument(help="A new folder, or one to complete.")],
    student: Annotated[bool, Option("--student", help="Leave the solutions out.")] = False,
    executed: Annotated[
        bool, Option("--executed", help="Run the lessons, so that they open with their outputs.")
    ] = False,
    nbgrader: Annotated[
        bool, Option("--nbgrader", help="Write the lessons as a teacher's source for nbgrader.")
    ] = False,
) -> None:
    """Write a working copy of the course. No file is ever overwritten."""
    from rolebook.publish.course import write_assignments, write_course

    if nbgrader and (student or executed):
        raise RolebookError(
            "--nbgrader takes neither --student nor --executed. "
            "The students' copies come from: nbgrader generate_assignment LESSON"
        )
    written, kept = (
        write_assignments(folder) if nbgrader else write_course(folder, student, executed)
    )
    print(f"Wrote {len(written)} {'file' if len(written) == 1 else 'files'}.", file=sys.stderr)
    if kept:
        note = "Any solutions in them are still there" if student else "They gain no solutions"
        warnings.warn(f"{len(kept)} files were there, and are left alone. {note}.", stacklevel=1)
    print(folder)


@app.command()
def build(
    strict: Annotated[
        bool, Option("--strict", help="Fail on a skipped notebook, a warning or a changed result.")
    ] = False,
    fresh: Annotated[bool, Option("--fresh", help="Execute unchanged notebooks too.")] = False,
    experiments: Annotated[
        bool, Option("--experiments", help="Download the sources, and run the experiments too.")
    ] = False,
) -> None:
    """Execute the notebooks of the book in this folder and build its site."""
    print("Building the book.", file=sys.stderr)
    from rolebook.publish.site import build_site

    print(build_site(Path(), strict, fresh, experiments) / "index.html")


def _notebook_and_pairs(words: list[str], *flags: str) -> tuple[str, list[list[str]]]:
    """Typer has no option that takes two values and may be repeated."""
    given = []
    while flag := next((word for word in words if word in flags), None):
        start = words.index(flag)
        if len(pair := words[start + 1 : start + 3]) < 2 or set(flags) & set(pair):
            raise RolebookError(f"{flag} takes a name and a value, as in: {flag} verb drink")
        given.append([flag, *pair])
        del words[start : start + 3]
    if len(words) != 1:
        raise RolebookError(f"Expected one notebook and -p NAME VALUE, not: {' '.join(words)}")
    return words[0], given
