"""Execute one notebook with a user's parameters, and save it as a notebook or a page."""

from collections.abc import Mapping
from pathlib import Path

import nbformat

from helpers.errors import RolebookError
from helpers.io.paths import staged
from rolebook.notebooks import read_notebook
from rolebook.publish.exercises import folded, for_students
from rolebook.publish.glue import fill_in
from rolebook.publish.hosting import free_links
from rolebook.publish.needs import unmet_need
from rolebook.publish.notebooks import FOLDERS, execute, find_notebook
from rolebook.publish.parameters import typed_parameters


def run_notebook(
    name: str, parameters: Mapping[str, str], out: Path | None = None, student: bool = False
) -> Path:
    """Run a notebook and return the file written: `out`, or _build/runs/NAME.ipynb."""
    path = find_notebook(name)
    out = out or Path("_build", "runs", f"{path.stem}.ipynb")
    if out.suffix.lower() not in (".ipynb", ".html") or out.is_dir():
        raise RolebookError(f"--out must name a file that ends in .ipynb or .html, not {out}.")
    if out.resolve() == path.with_suffix(".ipynb").resolve():
        raise RolebookError(f"{out} is the notebook itself. Choose another --out.")
    notebook = read_notebook(path)
    typed = typed_parameters(notebook, parameters)
    if unmet := unmet_need(notebook):
        raise RolebookError(unmet[1])
    with staged(out) as draft:
        executed = execute(notebook, path.name, typed)
        fill_in(executed)
        if student:
            executed = for_students(executed)
        folder = path.parent.name if path.parent.name in FOLDERS else ""
        free_links(executed, f"notebooks/{folder}")
        if out.suffix.lower() == ".html":
            from rolebook.publish.pages import standalone_page

            draft.write_text(standalone_page(executed, path.stem), encoding="utf-8")
        else:
            nbformat.write(folded(executed), draft)
    return out
