"""Read a notebook, and the parameters that it declares."""

import ast
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import jupytext
import nbformat
from nbformat import NotebookNode
from papermill import inspect_notebook

from helpers.errors import RolebookError
from helpers.io.decoding import reading

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def read_notebook(path: Path) -> NotebookNode:
    """A notebook from either half of its pair."""
    try:
        with reading(path):
            notebook: NotebookNode = jupytext.read(path)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise RolebookError(f"{path} is not a notebook: {str(error).splitlines()[0]}") from error
    for key in ("jupytext", "papermill"):  # a copy must not pair itself with a script
        notebook.metadata.pop(key, None)
    notebook.metadata.setdefault("kernelspec", nbformat.from_dict(_KERNEL))
    return notebook


class Parameter(NamedTuple):
    """`default` is None unless it is a literal. `meaning` is the comment beside it."""

    name: str
    default: Any
    meaning: str


def parameters_of(notebook: NotebookNode) -> list[Parameter]:
    """What papermill finds in the cell tagged `parameters`."""
    with TemporaryDirectory() as scratch:  # it reads only files, and no scripts
        file = Path(scratch, "notebook.ipynb")
        nbformat.write(nbformat.from_dict({**notebook, "metadata": {"kernelspec": _KERNEL}}), file)
        found = inspect_notebook(file)
    return [Parameter(name, _literal(p["default"]), p["help"]) for name, p in found.items()]


def declared_parameters(notebook: NotebookNode) -> dict[str, Any]:
    """Each parameter's default."""
    return {each.name: each.default for each in parameters_of(notebook)}


def _literal(source: str) -> Any:
    try:
        return ast.literal_eval(source)
    except (ValueError, SyntaxError):
        return None
