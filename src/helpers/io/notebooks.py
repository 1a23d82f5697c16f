"""Read a notebook, and the parameters that it declares."""

import ast
import io
import tokenize
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from helpers.errors import RolebookError
from helpers.io.decoding import reading

if TYPE_CHECKING:
    from nbformat import NotebookNode


def read_notebook(path: Path) -> "NotebookNode":
    """A notebook from either half of its pair."""
    import jupytext  # slow to import, and a lesson that reads a result does not need it
    import nbformat

    try:
        with reading(path):
            notebook: NotebookNode = jupytext.read(path)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise RolebookError(f"{path} is not a notebook: {str(error).splitlines()[0]}") from error
    for key in ("jupytext", "papermill"):  # a copy must not pair itself with a script
        notebook.metadata.pop(key, None)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook.metadata.setdefault("kernelspec", nbformat.from_dict(kernel))
    return notebook


class Parameter(NamedTuple):
    """`default` is None unless it is a literal. `meaning` is the comments above and beside it."""

    name: str
    default: Any
    meaning: str


def parameters_of(notebook: "NotebookNode") -> Iterator[Parameter]:
    """What the cell tagged `parameters` assigns."""
    cells = (c.source for c in notebook.cells if "parameters" in c.metadata.get("tags", []))
    source, last = next(cells, ""), 0
    try:
        statements = ast.parse(source).body
    except SyntaxError as error:
        raise RolebookError(f"The parameters cell is not Python: {error}") from error
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    comments = {t.start[0]: t.string.lstrip("# ") for t in tokens if t.type == tokenize.COMMENT}
    for statement in statements:
        first, last = last + 1, statement.end_lineno or 0
        lines = range(first, last + 1)
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                try:
                    default = ast.literal_eval(value or "None")
                except ValueError:
                    default = None
                yield Parameter(name, default, " ".join(filter(None, map(comments.get, lines))))


def declared_parameters(notebook: "NotebookNode") -> dict[str, Any]:
    """Each parameter's default."""
    return {each.name: each.default for each in parameters_of(notebook)}
