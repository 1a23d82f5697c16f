"""A lesson in nbgrader's format, from which nbgrader makes the student's copy and grades it."""

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from rolebook.publish.exercises import Exercise, bodies, grouped, unfolded

CONFIG = """\
c = get_config()
c.CourseDirectory.course_id = "rolebook"
c.Execute.timeout = 300  # seconds a cell; the default of 30 can be too few to load the encoder
"""
_CODE_POINTS, _WRITTEN_POINTS = 2, 1


def as_assignment(notebook: NotebookNode) -> None:
    """Rewrite each exercise as nbgrader's cells: an answer, its tests, and a written answer."""
    cells, number = [], 0
    for part in grouped(notebook):
        if isinstance(part, Exercise):
            number += 1
            cells += [part.question, *_graded(part, f"exercise-{number}")]
        else:
            cells.append(part)
    notebook.cells = cells


def _graded(exercise: Exercise, name: str) -> list[NotebookNode]:
    cells = []
    for answer in exercise.tagged("answer"):
        lines = answer.source.splitlines()
        for body in bodies(answer.source):
            lines[body] = ["    ### BEGIN SOLUTION", *lines[body], "    ### END SOLUTION"]
        cells.append(new_code_cell("\n".join(lines), metadata=_marks(f"{name}-code", True)))
    for check in exercise.tagged("check"):
        # In one cell, so that an answer which fits only the visible cases earns nothing.
        hidden = [cell.source for cell in exercise.tagged("hidden-check")]
        tests = "\n".join([check.source, "### BEGIN HIDDEN TESTS", *hidden, "### END HIDDEN TESTS"])
        cells.append(new_code_cell(tests, metadata=_marks(f"{name}-check", False, _CODE_POINTS)))
    if solution := [unfolded(cell) for cell in exercise.tagged("solution")]:
        text = "\n\n".join(
            f"```python\n{cell.source}\n```" if cell.cell_type == "code" else cell.source
            for cell in solution
        )
        is_optional = exercise.question.source.startswith("**Project")
        points = 0 if is_optional else _WRITTEN_POINTS
        cells.append(new_markdown_cell(text, metadata=_marks(f"{name}-written", True, points)))
    return cells


def _marks(name: str, is_answer: bool, points: int | None = None) -> dict[str, object]:
    marks = {"schema_version": 3, "grade_id": name, "solution": is_answer, "locked": not is_answer}
    graded = {"grade": False} if points is None else {"grade": True, "points": points}
    return {"nbgrader": marks | graded}
