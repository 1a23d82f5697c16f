"""Put a notebook's numbers into its Markdown, where MyST's role `glue:text` stands for each."""

import re
from typing import Any

from nbformat import NotebookNode

from helpers.errors import BuildFailed
from rolebook.publish.exercises import has_tag

_ROLE = re.compile(r"\{glue:text\}`(\w+)(?::([^`]*))?`")


def fill_in(notebook: NotebookNode) -> None:
    """Run the cells tagged `glue`, and replace them by their numbers in the prose.

    They read only what is recorded, and import what they need, so the rest need not have run.
    MyST would do this for the site alone, and a student's copy needs its numbers too.
    """
    numbers: dict[str, Any] = {}
    for cell in notebook.cells:
        if has_tag(cell, "glue"):
            # Its own import of `glue` would show the numbers, and here they are only gathered.
            source = re.sub(r"^glue\(", "_numbers.update(", cell.source, flags=re.MULTILINE)
            try:
                exec(source, {"_numbers": numbers})
            except Exception as error:
                raise BuildFailed(f"This cell failed:\n\n{cell.source}\n\n{error!r}") from error

    def quoted(role: re.Match[str]) -> str:
        if role[1] not in numbers:
            raise BuildFailed(f"The prose quotes {role[1]!r}, which no cell tagged glue gives.")
        value = numbers[role[1]]
        text = format(value, role[2] or "")
        return text if isinstance(value, str) else text.replace("-", "−")

    notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, "glue")]
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _ROLE.sub(quoted, cell.source)
