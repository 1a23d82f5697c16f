"""Rows of cells from the delimited text files that people save."""

import csv
import gzip
import math
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from helpers.errors import RolebookError
from helpers.io.decoding import reading

_DELIMITERS = "\t,;| "
LONGEST_PREAMBLE = 50  # lines of titles and comments above the first row
_MOST_LISTED = 25
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)


class NoHeader(RolebookError):
    """No row is the one expected. `cells` are those of the likeliest header."""

    def __init__(self, path: Path, expected: str, top: Iterable[tuple[int, list[str]]]) -> None:
        # A title has fewer cells than a header, which has at least as many as the rows below it.
        line, cells = max(top, key=lambda row: _filled(row[1]), default=(1, []))
        self.cells = [cell.strip() for cell in cells]
        super().__init__(f"{path}, line {line}: expected {expected}. It has: {listed(self.cells)}.")


def listed(cells: Iterable[str]) -> str:
    """Some headings for a message."""
    shown = [repr(cell if len(cell) <= 30 else f"{cell[:29]}…") for cell in cells if cell.strip()]
    return ", ".join(shown[:_MOST_LISTED] + ["…"] * (len(shown) > _MOST_LISTED)) or "no cells"


def read_rows(
    path: Path, is_first: Callable[[list[str]], bool], expected: str
) -> Iterator[tuple[int, list[str]]]:
    """The `rows_of` a file in UTF-8, gzipped or not, that may be too long to hold in memory."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with reading(path), opener(path, "rt", encoding="utf-8-sig", newline="") as file:
        yield from rows_of(path, file, is_first, expected)


def rows_of(
    path: Path, file: Iterator[str], is_first: Callable[[list[str]], bool], expected: str
) -> Iterator[tuple[int, list[str]]]:
    """Line numbers and cells, from the row that `is_first` accepts on, without empty rows.

    The delimiter is whichever makes that row recognisable; `expected` describes the row.
    """
    top = list(islice(file, LONGEST_PREAMBLE))
    starts = (
        (skipped, delimiter)
        for delimiter in _DELIMITERS
        for skipped, line in enumerate(top)
        if is_first(_cells(line, delimiter))
    )
    if (start := next(starts, None)) is None:
        if not "".join(top).strip():
            raise RolebookError(f"{path} is empty.")
        # A comma comes late, since it may be a decimal mark.
        in_most = (d for d in "\t;|, " if 2 * sum(d in line for line in top) > _filled(top))
        used = next(in_most, ",")
        raise NoHeader(path, expected, enumerate((_cells(line, used) for line in top), 1))
    skipped, delimiter = start
    lines: Iterator[str] = chain(top[skipped:], file)
    if delimiter == " ":
        lines = (line.strip(" \r\n") + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line, width = skipped + 1, top[skipped].count(delimiter)
    try:
        for cells in reader:
            last = skipped + reader.line_num
            if last > line and _are_rows(cells, delimiter, width):
                warnings.warn(
                    f"{path}: quotes make lines {line} to {last} one row, though each looks "
                    "like a row of its own. Check them.",
                    stacklevel=2,
                )
            if "".join(cells).strip():
                yield line, cells
            line = last + 1
    except csv.Error as error:
        raise RolebookError(f"{path}, line {line}: {error}. Check its quotes.") from error


def _cells(line: str, delimiter: str) -> list[str]:
    if len(line) >= csv.field_size_limit():
        return []
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _are_rows(cells: list[str], delimiter: str, width: int) -> bool:
    lines = filter(str.strip, delimiter.join(cells).splitlines())
    return all(line.count(delimiter) >= width for line in lines)


def number(cell: str) -> float | None:
    """A finite number written with a decimal point or comma; None for anything else."""
    cell = cell.strip().replace("\N{MINUS SIGN}", "-")
    if not _NUMBER.fullmatch(cell):
        return None
    value = float(cell.replace(",", "."))
    return value if math.isfinite(value) else None
