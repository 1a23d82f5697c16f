"""Put a notebook's numbers into its Markdown, where MyST's role `glue:text` stands for each."""

import re
from typing import Any

from nbformat import NotebookNode

from helpers.errors import BuildFailed
from helpers.lessons import gathered_glue
from rolebook.publish.exercises import has_tag

_ROLE = re.compile(r"\{glue:text\}`(\w+)(?::([^`]*))?`")


def fill_in(notebook: NotebookNode) -> None:
    """Run the cells tagged `glue`, and replace them by their numbers in the prose.

    They read only what is recorded, and import what they need, so the rest need not have run.
    MyST would do this for the site alone, and a student's copy needs its numbers too.
    """
    with gathered_glue() as numbers:
        for cell in (cell for cell in notebook.cells if has_tag(cell, "glue")):
            try:
                exec(cell.source, {})
            except Exception as error:
                raise BuildFailed(f"This cell failed:\n\n{cell.source}\n\n{error!r}") from error
    notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, "glue")]
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _ROLE.sub(lambda role: _quoted(numbers, *role.groups("")), cell.source)


def _quoted(numbers: dict[str, Any], name: str, style: str) -> str:
    if name not in numbers:
        raise BuildFailed(f"The prose quotes {name!r}, which no cell tagged glue gives.")
    text = format(numbers[name], style)
    return text if isinstance(numbers[name], str) else text.replace("-", "\N{MINUS SIGN}")
