"""An experiment's page without running it: its recorded tables, and how to make them again."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.io.manifests import read_manifest
from helpers.io.notebooks import read_notebook
from helpers.lessons import table_html
from helpers.results import RESULTS, RESULTS_FORMAT, recorded

_TAG = "recorded:"  # and a table's name, on the cell that makes it
_MOST_ROWS = 40
_NOTE = """\
```{{note}}
This experiment was not run for this build, so the tables are its recorded ones, and any \
computed prose or quoted text is missing. To run it, which downloads its sources:

`rolebook run experiments/{name} --out {name}.html`

`make book FLAGS=--experiments` runs them all.
```"""


def has_record(path: Path) -> bool:
    """Whether a notebook is an experiment whose tables come with the package."""
    return path.parent.name == "experiments" and (RESULTS / path.stem).is_dir()


def with_recorded_tables(path: Path) -> NotebookNode:
    """The notebook, with each table under the cell that makes it, or else at the end."""
    notebook, name = read_notebook(path), path.stem
    unplaced = read_manifest(RESULTS / name, "results", RESULTS_FORMAT)["tables"]
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        for tag in cell.metadata.get("tags", []):
            if tag.startswith(_TAG):
                experiment, _, table = tag.removeprefix(_TAG).rpartition("/")
                cells.append(_table_cell(experiment or name, table))
                unplaced = [other for other in unplaced if other != table]
    cells += [_table_cell(name, table) for table in unplaced]
    cells.insert(1, nbformat.v4.new_markdown_cell(_NOTE.format(name=name)))
    notebook.cells = cells
    return notebook


def _table_cell(experiment: str, name: str) -> NotebookNode:
    table = recorded(experiment, name)
    caption = f"The recorded table <code>{name}</code>"
    if len(table) > _MOST_ROWS:
        caption += f": the first {_MOST_ROWS} of its {len(table):,} rows"
    html = f"<p>{caption}.</p>{table_html(table.head(_MOST_ROWS), 3)}"
    output = nbformat.v4.new_output("display_data", {"text/html": html})
    source = f"recorded({experiment!r}, {name!r})"
    return nbformat.v4.new_code_cell(source, outputs=[output], metadata={"tags": ["remove-input"]})
