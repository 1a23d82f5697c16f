"""A space on disk: a folder with a manifest.

A built space holds its counts, in Parquet. An imported one may be far larger, so it holds its
sparse matrix as plain arrays, which are mapped and not parsed.
"""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from helpers.errors import RolebookError, unknown
from helpers.io.manifests import format_of, read_manifest, write_manifest
from helpers.io.paths import DATA
from helpers.memory.space import Space
from helpers.memory.tensor import Slices
from helpers.memory.triple_file import read_triples
from helpers.memory.weighting import AXES, positive_lmi

SPACES = ("typedm", "sddm", "sddmx")
SHIPPED = DATA / "spaces"
SPACE_FORMAT = 1
IMPORTED, MATRIX_FORMAT = "imported-space", 1
MATRIX_ARRAYS = {"contexts": "<i8", "weights": "<f8", "columns": "<i4", "starts": "<i4"}
_NAMES = "names.json"
_PART = 64 * 2**20  # bytes: the format has a file's checksum as the sum of its parts' CRC-32s


def open_space(space: str | Path | Space = "typedm") -> Space:
    """A shipped space by name, a built or imported folder, or a `word link word weight` file.

    Args:
        space: The name or the path. A `Space` is returned as it is.

    Returns:
        The `Space`, weighted by LMI if it was built from text.
    """
    if isinstance(space, Space):
        return space
    path = _locate(space)
    if not path.is_dir() or format_of(path) == IMPORTED:
        with _sound(path):
            weighted = _read_matrix(path) if path.is_dir() else read_triples(path)
        # A list of triples knows no inflections, so it borrows ours.
        return Space(weighted, name=path.name, forms=_forms(SHIPPED / "typedm"))
    triples = space_counts(path)
    # In place, to spare the memory: a weight of zero is as good as no triple.
    triples["weight"] = positive_lmi(
        triples.pop("count").to_numpy(), triples.pop("expected").to_numpy()
    )
    with _sound(path):
        words = _read(path, "words")
        frequencies = dict(zip(_list(words, "word"), _list(words, "frequency"), strict=True))
        return Space(triples, name=path.name, frequencies=frequencies, forms=_forms(path))


def space_manifest(space: str | Path = "typedm") -> dict[str, Any]:
    """How a built space was made: its sources, their sizes, the settings and the command.

    Args:
        space: A shipped space's name, or a folder that `rolebook space` wrote.

    Returns:
        Its manifest.json.
    """
    if format_of(folder := _locate(space)) == IMPORTED:
        raise RolebookError(f"{folder} was imported, so it has weights but no counts or corpus.")
    return read_manifest(folder, "space", SPACE_FORMAT)


def space_counts(space: str | Path = "typedm") -> pd.DataFrame:
    """The unweighted triples of a built space: `dependent`, `link`, `head`, `count`, `expected`.

    `expected` comes from the totals of the whole corpus, taken before any triple was pruned.

    Args:
        space: A shipped space's name, or a folder that `rolebook space` wrote.

    Returns:
        A row for each triple that was kept.
    """
    folder = _locate(space)
    space_manifest(folder)
    with _sound(folder):
        return counts_of({name: _read(folder, name) for name in ("words", "links", "triples")})


def counts_of(tables: dict[str, pa.Table]) -> pd.DataFrame:
    """A space's numbered triples with their words spelt out and their expected counts."""
    words, links, triples = tables["words"], tables["links"], tables["triples"]
    dependent, link, head, count = (triples[column].to_numpy() for column in (*AXES, "count"))
    totals = links["count"].to_numpy().astype(float)
    expected = (totals / max(totals.sum(), 1) ** 2).take(link)
    expected *= words["as_dependent"].to_numpy().astype(float).take(dependent)
    expected *= words["as_head"].to_numpy().astype(float).take(head)
    vocabulary = pd.CategoricalDtype(_list(words, "word"))
    columns = {
        "dependent": pd.Categorical.from_codes(dependent, dtype=vocabulary),
        "link": pd.Categorical.from_codes(link, pd.Index(_list(links, "link"))),
        "head": pd.Categorical.from_codes(head, dtype=vocabulary),
    }
    return pd.DataFrame({**columns, "count": count, "expected": expected}, copy=False)


def write_tables(folder: Path, tables: dict[str, pa.Table]) -> None:
    """Write a space's `words`, `links`, `forms` and `triples`."""
    for name, table in tables.items():
        # Sorted numbers differ little from their neighbours, so differences pack tightly.
        deltas = [f.name for f in table.schema if name == "triples" and f.name != "count"]
        pq.write_table(
            table,
            folder / f"{name}.parquet",
            compression="zstd",
            compression_level=15,
            use_dictionary=False,
            column_encoding=dict.fromkeys(deltas, "DELTA_BINARY_PACKED"),
            write_page_checksum=True,
        )


def finish_matrix(folder: Path, words: list[str], links: list[str], **fields: Any) -> None:
    """Add the names and the manifest to a folder that has a `.bin` file of each array."""
    (folder / _NAMES).write_text(json.dumps({"words": words, "links": links}), encoding="utf-8")
    write_manifest(folder, IMPORTED, MATRIX_FORMAT, **fields, checksums=_checksums(folder))


def _read_matrix(folder: Path) -> Slices:
    """The matrix of a folder. It is checked first, since SciPy would trust a damaged index."""
    if read_manifest(folder, IMPORTED, MATRIX_FORMAT)["checksums"] != _checksums(folder):
        raise RolebookError(f"The space in {folder} is damaged. Import it again.")
    names = json.loads((folder / _NAMES).read_bytes())
    words, links = (np.array(names[key], object) for key in ("words", "links"))
    contexts, *parts = (
        np.asarray(np.memmap(folder / f"{name}.bin", kind, "c"))
        for name, kind in MATRIX_ARRAYS.items()
    )
    matrix = sparse.csr_array(tuple(parts), (len(words), len(contexts)))
    matrix.has_canonical_format = True  # or SciPy would read it all to find out
    return Slices(words, links, contexts, matrix)


def _checksums(folder: Path) -> dict[str, int]:
    def checksum(file: Path) -> int:
        with file.open("rb") as stream:
            return sum(map(zlib.crc32, iter(lambda: stream.read(_PART), b"")))

    names = [_NAMES, *(f"{name}.bin" for name in MATRIX_ARRAYS)]
    return {name: checksum(folder / name) for name in names}


def _locate(space: str | Path) -> Path:
    shipped = sorted(folder.name for folder in SHIPPED.glob("[a-z]*"))
    if not isinstance(space, Path) and (name := str(space).strip().lower()) in shipped:
        return SHIPPED / name
    path = Path(str(space)).expanduser()
    if not str(space) or not path.exists():
        error = unknown("space", str(space), shipped)
        raise RolebookError(f"{error} Or give the path of a built folder or a file of triples.")
    return path


def _read(folder: Path, name: str) -> pa.Table:
    return pq.ParquetFile(folder / f"{name}.parquet", page_checksum_verification=True).read()


def _list(table: pa.Table, column: str) -> list[Any]:
    return table[column].to_numpy().tolist()  # several times quicker than to_pylist


def _forms(folder: Path) -> dict[str, str]:
    forms = _read(folder, "forms")
    return dict(zip(_list(forms, "form"), _list(forms, "lemma"), strict=True))


@contextmanager
def _sound(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, pa.ArrowException, LookupError) as error:
        cause = str(error).splitlines()[0]
        raise RolebookError(f"The space in {folder} is damaged: {cause}") from error
