"""A user's files for a study: verbs, items in their conditions, and sentences."""

import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from helpers.errors import RolebookError
from helpers.fit.context import GIVEN
from helpers.fit.headings import heading_key, no_column
from helpers.fit.stimuli import NO_WORD, NORMED, check_given, warn_of_missing
from helpers.io.decoding import decoded
from helpers.io.tables import read_table
from helpers.io.workbooks import SUFFIXES, as_text

# An experiment has no use for these, and PsychoPy cannot have a variable named "class".
_OF_DESIGN = (*NORMED, "class", "alternatives", "method", "space", "rolebook_version")


def read_verbs(
    path: Path, role: str | None, columns: Mapping[str, str], sheet: str | None
) -> pd.DataFrame:
    """A table of `verb`, `role` and any `GIVEN`. The role is the file's, `role` or patient."""
    wanted = {key: heading_key(columns.get(key, key)) for key in ("verb", "role")}

    def is_header(cells: list[str]) -> bool:
        return not {wanted["verb"], f"{wanted['verb']}s"}.isdisjoint(map(heading_key, cells))

    if path.suffix.lower() not in SUFFIXES and not columns and not sheet:
        lines = [line.strip() for line in decoded(path).splitlines()]
        # One column has no separator to find, and its spaces are those of particle verbs.
        if not any(mark in line for line in lines for mark in "\t,;|"):
            verbs = [line.strip('"') for line in lines if line and line not in NO_WORD]
            start = next((n + 1 for n, verb in enumerate(verbs) if is_header([verb])), 0)
            return pd.DataFrame({"verb": verbs[start:], "role": role or "patient"})
    expected = f"a verb on each line, or a header with the column {wanted['verb']}"
    table = _as_text(read_table(path, is_header, expected, sheet)[0])
    names = {heading_key(name): name for name in table}
    items = pd.DataFrame({"verb": table[next(name for name in table if is_header([name]))]})
    if wanted["role"] in names:
        if role:
            warnings.warn(f"{path} has a column of roles, so {role!r} is not used.", stacklevel=2)
        items["role"] = table[names[wanted["role"]]]
    elif "role" in columns:
        raise no_column(path, columns["role"], table)
    else:
        items["role"] = role or "patient"
    for column in items:
        warn_of_missing(path, column, items[column] == "")
    is_whole = (items != "").all(axis=1)
    items = items.assign(**{key: table[names[key]] for key in GIVEN.values() if key in names})
    check_given(path, items, [name for name in table if heading_key(name) not in items])
    return items[is_whole]


def read_columns(
    path: Path, headings: Sequence[str], sheet: str | None
) -> tuple[pd.DataFrame, list[list[str]]]:
    """A file's table as it stands, and the text under each of some headings."""
    wanted = list(map(heading_key, headings))

    def is_header(cells: list[str]) -> bool:
        return set(wanted) <= set(map(heading_key, cells))

    expected = f"a header with the column {' and '.join(headings)}"
    table, typed, top = read_table(path, is_header, expected, sheet)
    columns = []
    for key in wanted:
        name, *others = (name for name in typed if heading_key(typed[name]) == key)
        if others:
            raise RolebookError(f"{path}, line {top}: two columns are named {key!r}.")
        columns.append([as_text(cell) for cell in table[name]])
    return table, columns


def read_items(path: Path, sheet: str | None) -> pd.DataFrame:
    """A table with `item` and `condition`, as text, under headings that can name variables."""
    table = _as_text(read_columns(path, ["item", "condition"], sheet)[0])
    names = [re.sub(r"[^a-z\d]+", "_", heading_key(name)).strip("_") for name in table]
    table.columns = pd.Index([name if name[:1].isalpha() else f"column_{name}" for name in names])
    if table.columns.has_duplicates:
        twice = table.columns[table.columns.duplicated()][0]
        raise RolebookError(f"{path}: two columns would be named {twice!r}.")
    for column in ("item", "condition"):
        if (is_missing := table[column] == "").any():
            raise RolebookError(f"{path}, line {is_missing.idxmax()}: the {column} is missing.")
    return table.drop(columns=[*_OF_DESIGN] if "percentile" in table else [], errors="ignore")


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    return table.map(lambda cell: as_text(cell).strip()).replace(dict.fromkeys(NO_WORD, ""))
