"""A lesson's exercises, as the book shows them and as a student gets them.

The tags of their cells are `exercise` for the question, `answer` for the functions to write,
`check` for the test of those, `hidden-check` for a test on other inputs that no page shows, and
`solution` for anything else that gives the game away.
"""

import ast
import re
from copy import deepcopy
from dataclasses import dataclass, field

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from helpers.errors import RolebookError

_PARTS = ("answer", "blank", "check", "hidden-check", "solution")
_FOLD = re.compile(r"</?details>|<summary>Solution</summary>")


@dataclass
class Exercise:
    """A question, and the cells that follow it."""

    question: NotebookNode
    cells: list[NotebookNode] = field(default_factory=list)

    def tagged(self, *tags: str) -> list[NotebookNode]:
        """Those of its cells that have one of these tags."""
        return [cell for cell in self.cells if has_tag(cell, *tags)]

    def code(self) -> list[str]:
        """What a reader sees before the solution: the blanks, and their checks."""
        blanks = [blank(cell.source) for cell in self.tagged("answer")]
        return blanks + [cell.source for cell in self.tagged("blank", "check")]


def has_tag(cell: NotebookNode, *tags: str) -> bool:
    """Whether a cell has any of these tags."""
    return bool(set(tags) & set(cell.metadata.get("tags", ())))


def grouped(notebook: NotebookNode) -> list[NotebookNode | Exercise]:
    """The notebook's cells, with those of each exercise taken together."""
    parts: list[NotebookNode | Exercise] = []
    for cell in notebook.cells:
        if parts and isinstance(parts[-1], Exercise) and has_tag(cell, *_PARTS):
            parts[-1].cells.append(cell)
        else:
            parts.append(Exercise(cell) if has_tag(cell, "exercise") else cell)
    return parts


def bodies(answer: str) -> list[slice]:
    """The lines after the docstring of each of an answer's functions, the last function first."""
    functions = [node for node in ast.parse(answer).body if isinstance(node, ast.FunctionDef)]
    if not functions or not all(map(ast.get_docstring, functions)):
        raise RolebookError(f"An answer must define functions with docstrings:\n{answer}")
    return [slice(each.body[0].end_lineno, each.end_lineno) for each in reversed(functions)]


def blank(answer: str) -> str:
    """An answer with only the signature and the docstring left of each function."""
    lines = answer.splitlines()
    for body in bodies(answer):
        lines[body] = ["    raise NotImplementedError  # your code here"]
    return "\n".join(lines)


def for_students(notebook: NotebookNode) -> NotebookNode:
    """A copy with blanks in place of the answers, and no solutions or hidden checks."""
    copy = deepcopy(notebook)
    copy.cells = [cell for cell in copy.cells if not has_tag(cell, "solution", "hidden-check")]
    for cell in copy.cells:
        if has_tag(cell, "answer"):
            cell.source, cell.metadata["tags"] = blank(cell.source), ["blank"]
        if has_tag(cell, "blank", "check"):  # an executed check would say that the blank is right
            cell.outputs, cell.execution_count = [], None
    return copy


def folded(notebook: NotebookNode) -> NotebookNode:
    """A copy in which JupyterLab opens with the code of solutions, charts and prose folded away."""
    copy = deepcopy(notebook)
    for cell in copy.cells:
        if cell.cell_type == "code" and has_tag(
            cell, "answer", "solution", "hidden-check", "hide-input", "remove-input"
        ):
            cell.metadata["jupyter"] = {"source_hidden": True}
    return copy


def as_blanks(notebook: NotebookNode, start: str, end: str) -> None:
    """Rewrite each exercise for a plain page: its blank, then its solution between two marks."""
    cells = []
    for part in grouped(notebook):
        if not isinstance(part, Exercise):
            cells.append(part)
            continue
        cells += [part.question, *map(new_code_cell, part.code())]
        if solution := [unfolded(cell) for cell in part.tagged("answer", "solution")]:
            cells += [new_raw_cell(start), *solution, new_raw_cell(end)]
    notebook.cells = cells


def as_directives(notebook: NotebookNode, page: str) -> None:
    """Rewrite each exercise for sphinx-exercise: a box with its blank, and a folded solution."""
    cells, number = [], 0
    for part in grouped(notebook):
        if not isinstance(part, Exercise):
            if has_tag(part, "solution"):  # one with no exercise above it is just folded
                part.metadata["tags"].append("hide-cell")
            cells.append(part)
            continue
        number += 1
        label = re.sub(r"\W+", "-", f"exercise {page} {number}")
        titled = re.fullmatch(r"\*\*(.+?)\.?\*\*\s*(.*)", part.question.source, re.DOTALL)
        title, text = titled.groups() if titled else ("", part.question.source)
        listings = "".join(f"\n\n```python\n{source}\n```" for source in part.code())
        box = f"````{{exercise}} {title}\n:label: {label}\n\n{text}{listings}\n````"
        cells.append(new_markdown_cell(box))
        if solution := [unfolded(cell) for cell in part.tagged("answer", "solution")]:
            start = f"```{{solution-start}} {label}\n:class: dropdown\n```"
            cells += [new_markdown_cell(start), *solution]
            cells.append(new_markdown_cell("```{solution-end}\n```"))
    notebook.cells = cells


def unfolded(cell: NotebookNode) -> NotebookNode:
    """A plain copy of a cell of a solution, without the marks that fold it."""
    if cell.cell_type == "code":
        return new_code_cell(cell.source, outputs=cell.outputs)
    return new_markdown_cell(_FOLD.sub("", cell.source).strip())
