"""Values that users type for a notebook's parameters, and the manual's tables of them."""

from collections.abc import Mapping
from typing import Any

from nbformat import NotebookNode

from helpers.errors import RolebookError, unknown
from helpers.io.delimited import number
from rolebook.notebooks import declared_parameters, parameters_of

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_LONGEST_DEFAULT = 48  # characters that the table of parameters shows


def typed_parameters(notebook: NotebookNode, given: Mapping[str, str]) -> dict[str, Any]:
    """Give each value the type of its default, so that `nan`, `no` and `007` can be words."""
    defaults = declared_parameters(notebook)
    typed: dict[str, Any] = {}
    for name, text in given.items():
        if name not in defaults:
            raise unknown("parameter", name, defaults)
        value, figure = text, number(text)
        match defaults[name]:
            case bool():
                typed[name], kind = _TRUTH.get(value.lower()), "true or false"
            case int():
                whole = figure is not None and figure.is_integer() and "," not in text
                typed[name], kind = int(figure or 0) if whole else None, "a whole number"
            case float():
                typed[name], kind = figure, "a number"
            case _:
                typed[name], kind = value, "text"
        if typed[name] is None:
            raise RolebookError(f"The parameter {name} must be {kind}, not {text!r}.")
    return typed


def parameter_tables(notebooks: Mapping[str, NotebookNode]) -> str:
    """Markdown with a section for each page's notebook."""
    lines = []
    for page, notebook in notebooks.items():
        fields = notebook.metadata.get("rolebook", {})
        about = f"{{doc}}`/{page}`."
        if result := fields.get("result"):
            about += f" A sweep gathers its `{result}`."
        if needs := fields.get("needs"):
            about += f" Needs: {', '.join(needs)}."
        lines += ["", f"## {page.removeprefix('notebooks/')}", "", about, ""]
        lines += ["| parameter | default | meaning |", "| --- | --- | --- |"]
        for name, default, meaning in parameters_of(notebook):
            text = " ".join(str(default).split())
            if len(text) > _LONGEST_DEFAULT:
                text = text[:_LONGEST_DEFAULT].rpartition(" ")[0] + " …"
            cells = f"`{name}`", f"`{text}`" if text else "empty", meaning
            lines.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return "\n".join(lines)
