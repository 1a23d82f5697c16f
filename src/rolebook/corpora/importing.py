"""Import a file of triples that is too long for memory. DuckDB sorts it on disk.

The result is what `tensor.slices` would give.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rich.console import Console

from helpers.errors import RolebookError
from helpers.io.manifests import check_replaceable
from helpers.io.paths import spare_inputs, staged_folder
from helpers.memory.roles import ROLE_LINKS
from helpers.memory.store import IMPORTED, MATRIX_ARRAYS, MATRIX_FORMAT, finish_matrix
from helpers.memory.tensor import with_inverses
from helpers.memory.triple_file import TripleFile
from rolebook.corpora.counting import database

_CELLS_AT_ONCE = 1_000_000
# Each triple is a cell of its dependent's row. Its inverse, with no line, is one of its head's.
_HALVES = """
CREATE VIEW halves AS
WITH placed AS NOT MATERIALIZED (
    SELECT d.place AS dependent, l.place AS link, l.inverse, h.place AS head, weight, line
    FROM triples JOIN words d ON dependent = d.id JOIN links l ON link = l.id
    JOIN words h ON head = h.id
)
SELECT dependent AS word, link * getvariable('words') + head AS context, weight, line FROM placed
UNION ALL
SELECT head, inverse * getvariable('words') + dependent, weight, NULL FROM placed
"""
# An inverse that the file gives comes first, and so keeps its own weight.
_SORTED = "SELECT word, context, weight, coalesce(line, 0) FROM halves ORDER BY word, context, line"


def import_triples(path: Path, out: Path) -> dict[str, list[str]]:
    """Write a file's space to the folder `out`, and return the links that it has for each role."""
    check_replaceable(out, IMPORTED, MATRIX_FORMAT)
    spare_inputs(out, path)
    file, lines = TripleFile(path), 0
    with (
        staged_folder(out) as draft,
        TemporaryDirectory(dir=draft.parent) as scratch,
        database(Path(scratch)) as db,
        Console(stderr=True, force_jupyter=False).status("Reading") as status,
    ):
        db.execute(
            "CREATE TABLE triples (dependent INT, link INT, head INT, line INT, weight DOUBLE)"
        )
        for batch in file:
            db.from_df(pd.DataFrame(batch)).insert_into("triples")
            lines += len(batch)
            status.update(f"Read {lines:,} lines")
        status.update(f"Sorting {lines:,} lines")
        words, links = sorted(file.words), with_inverses(file.links)
        inverses = np.roll(np.arange(len(links)), len(links) // 2)
        link_places = _places(file.links, links)
        db.register("words", _places(file.words, words))
        db.register("links", link_places.assign(inverse=inverses[link_places["place"]]))
        db.execute("SET VARIABLE words = ?::BIGINT", [len(words)])
        db.execute(_HALVES)
        _write_matrix(db, file, draft)
        finish_matrix(draft, words, links, source=path.name, lines=lines)
    return {role: [link for link in usual if link in links] for role, usual in ROLE_LINKS.items()}


def _places(numbers: dict[str, int], ordered: list[str]) -> pd.DataFrame:
    """Each name's `id` in the order of the file, and its `place` in the order of the space."""
    places = pd.Index(ordered).get_indexer(pd.Index(list(numbers)))
    return pd.DataFrame({"id": list(numbers.values()), "place": places.astype(np.int32)})


def _write_matrix(db: duckdb.DuckDBPyConnection, file: TripleFile, folder: Path) -> None:
    contexts = db.sql("SELECT DISTINCT context FROM halves ORDER BY ALL").fetchnumpy()["context"]
    sizes = np.zeros(len(file.words), np.int64)
    last_word, last_context, last_weight = -1, -1, 0.0
    for batch in db.sql(_SORTED).to_arrow_reader(_CELLS_AT_ONCE):
        word, context, weight, line = (column.to_numpy() for column in batch.columns)
        is_first = _differs(word, last_word) | _differs(context, last_context)
        clashes = ~is_first & (line > 0) & _differs(weight, last_weight)
        if clashes.any():
            raise file.conflict(line[clashes].min())
        last_word, last_context, last_weight = word[-1], context[-1], weight[-1]
        kept = is_first & (weight != 0)
        sizes += np.bincount(word[kept], minlength=len(sizes))
        _append(folder, "weights", weight[kept])
        _append(folder, "columns", np.searchsorted(contexts, context[kept]))
    if not sizes.any():
        raise RolebookError(f"Every weight in {file.path} is zero.")
    _append(folder, "contexts", np.asarray(contexts))
    _append(folder, "starts", np.concatenate([[0], sizes.cumsum()]))


def _differs(values: NDArray, before: float) -> NDArray[np.bool_]:
    """Whether each value differs from the last. `before` is the one before the first."""
    return values != np.concatenate([[before], values[:-1]])


def _append(folder: Path, name: str, values: NDArray) -> None:
    with (folder / f"{name}.bin").open("ab") as end:
        end.write(np.ascontiguousarray(values, MATRIX_ARRAYS[name]).data)
