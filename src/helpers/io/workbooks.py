"""Read and write Excel workbooks."""

import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse
from zipfile import BadZipFile, ZipFile

import pandas as pd

from helpers.errors import RolebookError, unknown
from helpers.io.decoding import reading
from helpers.io.delimited import LONGEST_PREAMBLE, NoHeader, number

SUFFIXES = (".xlsx", ".xlsm")
MADE_BY = "made by"  # the sheet on which we say what made a table
MOST_UNPACKED = 1_000_000_000  # bytes
_LONGEST_CELL = 32_767  # Excel's own limit
_EXACT_DIGITS = 15

Row = tuple[int, list[Any]]


def as_text(cell: Any) -> str:
    """A cell as it was typed. Excel makes a truth value of the word *true*."""
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


def read_sheet(
    path: Path, is_first: Callable[[list[str]], bool], expected: str, sheet: str | None = None
) -> Iterator[Row]:
    """As `read_rows`, from the one sheet that has such a first row. Cells keep their types."""
    with _opened(path, values=True) as values, _opened(path, values=False) as formulas:
        names = [each.title for each in values.worksheets]
        if not sheet and len(names) > 1:
            names = [name for name in names if name != MADE_BY]
        if sheet and not (names := [n for n in names if n.lower() == sheet.strip().lower()]):
            raise unknown("sheet", sheet, values.sheetnames)
        starts, seen = {}, list[Row]()
        for name in names:
            rows = islice(_rows(values[name], formulas[name]), LONGEST_PREAMBLE)
            top = {line: [*map(as_text, cells)] for line, cells in rows}
            seen += top.items()
            if start := next((line for line, cells in top.items() if is_first(cells)), 0):
                starts[name] = start
        if not starts:
            raise NoHeader(path, expected, seen)
        if len(starts) > 1:
            raise RolebookError(
                f"{path} has a table in each of the sheets {', '.join(starts)}. "
                "Pick one with --sheet."
            )
        ((name, start),) = starts.items()
        table = dict(_rows(values[name], formulas[name]))
        _unmerge(table, start, values[name])
        yield from (row for row in table.items() if row[0] >= start)


def write_workbook(sheets: Mapping[str, pd.DataFrame], file: Path) -> None:
    """Write each table as a sheet, in which no text is ever taken for a formula."""
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    for name, column in (pair for table in sheets.values() for pair in table.items()):
        for text in (cell for cell in (name, *column) if isinstance(cell, str)):
            if len(text) > _LONGEST_CELL or ILLEGAL_CHARACTERS_RE.search(text):
                raise RolebookError(
                    f"The column {name!r} has a cell that is too long for Excel, or holds a "
                    "control character. Write a .csv file instead."
                )
    # A failed write to a file would leave the library's archive open, to complain as it is freed.
    with pd.ExcelWriter(content := BytesIO(), engine="openpyxl") as writer:
        for name, table in sheets.items():
            cells = pd.DataFrame({each: _with_numbers(table[each]) for each in table}, dtype=object)
            cells.to_excel(writer, sheet_name=name, index=False)
            for cell in chain.from_iterable(writer.sheets[name].iter_rows()):
                if cell.value == "":
                    cell.value = None
                elif isinstance(cell.value, str):
                    cell.data_type = "s"
    file.write_bytes(content.getvalue())


@contextmanager
def _opened(path: Path, values: bool) -> Iterator[Any]:
    from openpyxl import load_workbook

    with reading(path), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # styles that it cannot keep
        try:
            with ZipFile(path) as archive:
                if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
                    raise RolebookError(f"{path} unpacks to over 1 GB, which is the limit.")
            with closing(load_workbook(path, read_only=True, data_only=values)) as book:
                yield book
        except (BadZipFile, KeyError, SyntaxError, ValueError) as error:
            raise RolebookError(
                f"{path} is damaged, has a password, or is no workbook. Save it again as .xlsx."
            ) from error


def _rows(values: Any, formulas: Any) -> Iterator[Row]:
    """A formula gives its value, or itself if the file does not hold the value."""
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # some programs state a wrong size
    both = zip(values.iter_rows(), formulas.iter_rows(values_only=True), strict=True)
    for line, (computed, typed) in enumerate(both, start=1):
        cells = [
            formula if cell.value is None and cell.data_type != "str" else cell.value
            for cell, formula in zip(computed, typed, strict=True)
        ]
        cells = ["" if cell is None else cell for cell in cells]
        while cells and cells[-1] == "":  # a coloured cell may lie 16,000 columns to the right
            cells.pop()
        if "".join(map(str, cells)).strip():
            yield line, cells


def _unmerge(rows: dict[int, list[Any]], start: int, sheet: Any) -> None:
    """Copy each merged cell's value to what it covers of the table that begins at `start`."""
    from openpyxl.utils import range_boundaries

    ranges = []
    with sheet._get_source() as source:  # in reading row by row, the library skips the ranges
        for _, element in iterparse(source):
            if element.tag.endswith("}mergeCell"):
                ranges.append(range_boundaries(element.attrib["ref"]))
            element.clear()
    lines = list(rows)
    header = rows[start], rows.get(start + 1, [])  # it may have two rows
    headed = sorted({place for row in header for place, cell in enumerate(row) if cell != ""})
    for left, top, right, bottom in sorted(ranges, key=lambda each: each[2] - each[0]):
        cells, places = (
            rows.get(top, []),
            [left - 1, *(n for n in headed if left <= n < right and top > start)],
        )
        # One that is wider than the rest of its row is a subtitle, and no value of its columns.
        if left <= len(cells) and len(places) <= len(cells) - cells.count(""):
            for line in lines[bisect_left(lines, top) : bisect_right(lines, bottom)]:
                rows[line] += [""] * (places[-1] + 1 - len(rows[line]))
                for place in places:
                    rows[line][place] = cells[left - 1]


def _with_numbers(column: pd.Series) -> list[Any]:
    """A column from a text file becomes numbers only if each would be written back the same."""
    cells = column.tolist()
    if not isinstance(column.dtype, pd.StringDtype):
        return cells
    figures = {cell: number(cell) for cell in cells if isinstance(cell, str) and cell}
    if all(n is not None and f"{n:.{_EXACT_DIGITS}g}" == cell for cell, n in figures.items()):
        return [figures.get(cell) for cell in cells]
    return cells
