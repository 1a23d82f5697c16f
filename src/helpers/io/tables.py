"""A user's table, from delimited text or a workbook, with its cells as they were saved."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Container
from io import StringIO
from itertools import count, islice
from pathlib import Path

import pandas as pd

from helpers.errors import RolebookError
from helpers.io import workbooks
from helpers.io.decoding import check_size, decoded, reading
from helpers.io.delimited import rows_of
from helpers.io.ibex import IBEX, ibex_rows

MOST_ROWS = 1_000_000  # which a sheet of Excel can still hold
_IMPORT_ID = re.compile(r"""\{["']ImportId["']:""")
# A heading of Qualtrics' own with the label under it, in today's exports and in the legacy ones.
_LABELLED = {(name, name) for name in ("startdate", "enddate", "recordeddate", "responseid")}
_LABELLED |= {("v1", "responseid")}

Test = Callable[[list[str]], bool]


def read_table(
    path: Path,
    is_first: Test,
    expected: str,
    sheet: str | None = None,
    is_header: Test = lambda cells: True,
) -> tuple[pd.DataFrame, dict[str, str], int]:
    """The rows under the header, indexed by line; each column's heading as typed; their line.

    A repeated heading gives a numbered column. `expected` describes the first row, for an error.
    If that row is no header, the columns are named 1, 2, 3.
    """
    with reading(path):
        check_size(path, path.stat().st_size)
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise RolebookError(f"Cannot read a {path.suffix} file. Save {path} as .xlsx or .csv.")
    if is_workbook := path.suffix.lower() in workbooks.SUFFIXES:
        lines = workbooks.read_sheet(path, is_first, expected, sheet)
    elif sheet:
        raise RolebookError(f"{path} is no workbook, so it has no sheet {sheet!r}.")
    elif IBEX.search(text := decoded(path)):
        lines = ibex_rows(path, text, is_first, expected)
    else:
        lines = rows_of(path, StringIO(text, newline=""), is_first, expected)
    (start, top), *body = islice(lines, MOST_ROWS + 2)
    header = list(map(workbooks.as_text, top))
    if len(body) + (not is_header(header)) > MOST_ROWS:
        raise RolebookError(f"{path} is over the limit of {MOST_ROWS:,} rows. Split it into parts.")
    if is_header(header):
        header, body = _under_header(header, body, is_first)
    else:
        body.insert(0, (start, top))
        header = [str(n + 1) for n in range(max(len(cells) for _, cells in body))]
    rows = [cells for _, cells in body]
    if is_workbook:
        header += [""] * (max(map(len, rows), default=0) - len(header))
    elif _has_row_names(header, rows):
        header = ["", *header]
    for line, cells in body:
        if "".join(cells[len(header) :]).strip():
            raise RolebookError(
                f"{path}, line {line}: {len(cells)} cells under a header of {len(header)}. "
                "A cell that holds the separator needs quotes."
            )
    filled = {place for cells in rows for place, cell in enumerate(cells) if cell != ""}
    filled |= {place for place, heading in enumerate(header) if heading.strip()}
    kept = [(place, name) for place, name in enumerate(_distinct(header)) if place in filled]
    table = pd.DataFrame(
        [[cells[n] if n < len(cells) else "" for n, _ in kept] for cells in rows],
        index=[line for line, _ in body],
        columns=[name for _, name in kept],
        dtype=object if is_workbook else "string",
    )
    return table, {name: header[n] for n, name in kept}, start


def with_columns(table: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """A user's table with some columns more. One of theirs that has the same name is renamed."""
    for name in added:
        if name in table:
            kept = unused(f"{name}_input", list(table))
            warnings.warn(f"The file's own column {name!r} is kept as {kept!r}.", stacklevel=2)
            table = table.rename(columns={name: kept})
    return table.assign(**added)


def unused(name: str, taken: Container[str], first: int = 2) -> str:
    """A name, with a number from `first` on after it if it is taken."""
    numbered = (f"{name}_{n}" for n in count(first))
    return next(each for each in numbered if each not in taken) if name in taken else name


def _under_header(
    header: list[str], body: list[workbooks.Row], is_first: Test
) -> tuple[list[str], list[workbooks.Row]]:
    """The header and the data, without further rows of headings, or their repeats in joined files.

    Qualtrics puts its questions under the header, and then, except in a workbook, their ids.
    """
    second, third, *_ = [[*map(workbooks.as_text, cells)] for _, cells in body[:2]] + [[], []]
    upper, lower = ([cell.lower().replace(" ", "") for cell in row] for row in (header, second))
    pairs, headings = set(zip(upper, lower, strict=False)), [header]
    if any(map(_IMPORT_ID.match, third)):
        headings += [body[0][1], body[1][1]]
    elif any(map(_IMPORT_ID.match, second)) or pairs & _LABELLED:
        headings.append(body[0][1])
    elif any(a == b and a.islower() for a, b in pairs) and is_first(second):
        headings.append(body[0][1])
        # A heading that is merged across gives way to those under it.
        header = header + [""] * (len(second) - len(header))
        header[: len(second)] = [
            cell if cell and "" in header[n : n + 2] else header[n] for n, cell in enumerate(second)
        ]
    return header, [(line, cells) for line, cells in body if cells not in headings]


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    uses = Counter[str]()
    for heading in header:
        uses[heading] += 1
        names[unused(heading, names, max(uses[heading], 2))] = None
    return list(names)


def _has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    """R's write.table numbers the rows, and gives that column no cell in the header."""
    numbered = all(len(cells) == len(header) + 1 and cells[0].isdigit() for cells in rows)
    # A separator at each line's end, or an unquoted decimal comma, makes an extra cell too.
    return numbered and any(c[-1].strip() and not (c[-2] + c[-1]).isdigit() for c in rows)
