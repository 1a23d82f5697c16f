"""The results of Ibex and PCIbex, whose columns are named in comments, and change as they go."""

import re
from collections.abc import Callable, Iterator
from io import StringIO
from pathlib import Path
from urllib.parse import unquote

from helpers.errors import RolebookError
from helpers.io.delimited import NoHeader

IBEX = re.compile(r"# (Columns|The lines) below this comment are")
_NAME = re.compile(r"#\s+(?:Col\. )?(\d+)[.:] (.*)")
_NOTHING = ("NULL", "undefined")


def ibex_rows(
    path: Path, text: str, is_first: Callable[[list[str]], bool], expected: str
) -> Iterator[tuple[int, list[str]]]:
    """As `rows_of`, under one header that has every column of the file."""
    records = dict(_records(path, text))
    header = list(dict.fromkeys(name for record in records.values() for name in record))
    if not is_first(header):
        raise NoHeader(path, expected, [(1, header)])
    yield 1, header
    for line, record in records.items():
        yield line, [record.get(name, "") for name in header]


def _records(path: Path, text: str) -> Iterator[tuple[int, dict[str, str]]]:
    layouts: list[dict[int, str]] = [{}]  # several, where the lines come in groups
    least = 0
    for line, row in enumerate(StringIO(text, newline=None), 1):
        bare = row.strip('",;\t\n ')  # a spreadsheet may have padded it, or added quotes
        if IBEX.match(bare) or bare == "# Line 1:":
            layouts = [{}]
        elif re.match(r"# Line \d+:", bare):
            layouts.append({})
        elif named := _NAME.fullmatch(bare):  # PCIbex names only the columns that change
            layouts[-1][int(named[1])] = named[2].removesuffix(".")
            least = int(named[1]) if len(layouts) == 1 else 0
        elif bare and layouts[0] and not bare.startswith("#"):
            layouts.append(names := layouts.pop(0))
            # No CSV reader will do: Ibex writes a comma as %2C, and leaves a lone quote as it is.
            delimiter = next((mark for mark in row if mark in ",;\t"), ",")
            cells = [re.sub(r'^"(.*)"$', r"\1", cell.strip()) for cell in row.split(delimiter)]
            if len(cells) < least or any(cells[len(names) :]):
                raise RolebookError(
                    f"{path}, line {line}: {len(cells)} cells, but the comments of this Ibex "
                    f"file name {len(names)} columns."
                )
            record: dict[str, str] = {}
            for (place, name), cell in zip(names.items(), cells, strict=False):
                heading = f"{name}_{place}" if name in record else name
                record[heading] = "" if cell in _NOTHING else unquote(cell)
            yield line, record
