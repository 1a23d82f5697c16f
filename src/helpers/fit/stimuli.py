"""A user's own table of verbs, roles and nouns, as they saved it."""

import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from helpers.errors import RolebookError
from helpers.fit.context import GIVEN
from helpers.fit.headings import (
    KNOWN,
    heading_key,
    no_column,
    own_headings,
    table_with,
    unnamed_column,
)
from helpers.io.delimited import number
from helpers.io.tables import read_table, with_columns
from helpers.io.workbooks import as_text
from helpers.memory.roles import any_role

_WORDS = ("verb", "role", "noun")
NORMED = ("score", "percentile", "frequency", "length")
# An empty cell, as R, pandas, Excel, SPSS and people write it.
NO_WORD = ("NA", "N/A", "#N/A")
NO_NUMBER = ("", "na", "nan", "n/a", "#n/a", "#div/0!", "null", "none", ".", "-", "–")
_PARTICIPANT = r"(participant|rater|ppt|worker)[ ._-]?(id)?"


def read_stimuli(
    path: Path,
    role: str | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A file's table as it stands, and tidied: `verb`, `role`, `noun`, `rating` and any `GIVEN`.

    Args:
        path: The file.
        role: The role of every row, for a file without that column.
        columns: The file's own heading for any of ours.
        sheet: Which sheet of a workbook to read.

    Returns:
        The two tables. Both are indexed by line, and the second holds text.
    """
    default_role, own = role and any_role(role), own_headings(columns or {})
    wanted = {key: own.get(key, key) for key in KNOWN if key in own or key not in own.values()}

    table, headings, top = table_with(path, own, sheet)
    items = pd.DataFrame(index=table.index)
    for key, heading in wanted.items():
        found = [name for name in headings if heading_key(headings[name]) == heading]
        if len(found) > 1:
            raise RolebookError(f"{path}, line {top}: two columns are named {heading!r}.")
        if found:
            items[key] = [as_text(cell).strip() for cell in table[found[0]]]
        elif key in own:
            raise no_column(path, heading, table)
        elif key in ("verb", "noun"):
            raise unnamed_column(path, key, table)
    words = [column for column in items if column != "rating"]
    items = items.astype(str).replace({column: dict.fromkeys(NO_WORD, "") for column in words})
    _warn_of_slips(path, [h for h in headings.values() if heading_key(h) not in wanted.values()])
    if "role" in items:
        if default_role:
            warnings.warn(f"{path} has a column of roles, so {role!r} is not used.", stacklevel=2)
        items["role"] = _role_names(path, items)
    elif default_role:
        items["role"] = default_role
    else:
        raise unnamed_column(path, "role", table, " Or give --role.")
    for column in _WORDS:
        warn_of_missing(path, column, items[column] == "")
    _check_given(path, items)
    return table, items


def read_rated_stimuli(
    path: Path, role: str | None, columns: Mapping[str, str] | None, sheet: str | None
) -> pd.DataFrame:
    """A file's `verb`, `role` and `noun`, with each `rating` as a number, and any `participant`.

    `has_score` in its `attrs` says whether the file has a column of scores as well.
    """
    columns = dict(columns or {})
    named = columns.pop("participant", None)
    table, items = read_stimuli(path, role, columns, sheet)
    if "rating" not in items:
        raise unnamed_column(path, "rating", table)
    items["rating"] = ratings_of(path, items)
    warn_of_missing(path, "rating", items["rating"].isna())
    is_whole = (items[list(_WORDS)] != "").all(axis=1)
    rows = items[is_whole & items["rating"].notna()][[c for c in KNOWN if c in items]]
    if (raters := participants(path, table, named)) is not None:
        rows["participant"] = raters
    rows = rows.reset_index(drop=True)
    rows.attrs["has_score"] = "score" in map(heading_key, table)
    return rows


def participants(path: Path, table: pd.DataFrame, named: str | None = None) -> pd.Series | None:
    """The column of `table` that says who gave each rating, if the file `path` has one.

    It is the one `named`, or else one with a usual name.
    """
    pattern = re.escape(heading_key(named)) if named else _PARTICIPANT
    found = [name for name in table if re.fullmatch(pattern, heading_key(name))]
    if named and not found:
        raise no_column(path, named, table)
    return table[found[0]].map(as_text).str.strip() if found else None


def read_sentences(
    path: Path, headings: Sequence[str], sheet: str | None
) -> tuple[pd.DataFrame, list[list[str]]]:
    """A file's table as it stands, and the sentences under each of some headings."""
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


def ratings_of(path: Path, items: pd.DataFrame) -> pd.Series:
    """The ratings of the `items` that were read from `path`, with NaN where there is none."""
    cells = items["rating"] if "rating" in items else pd.Series(dtype=str)
    return _numbers(path, cells[~cells.str.lower().isin(NO_NUMBER)]).reindex(items.index)


def _numbers(path: Path, cells: pd.Series) -> pd.Series:
    ratings = cells.map(number).astype(float)
    if ratings.isna().any():
        line = ratings.isna().idxmax()
        raise RolebookError(f"{path}, line {line}: the rating {cells[line]!r} is not a number.")
    # A comma is a decimal mark, unless the other ratings suggest that it sets off thousands.
    with_comma = cells[cells.str.contains(",")]
    thousands = all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in with_comma)
    others = ratings.drop(with_comma.index)
    if (
        len(with_comma)
        and thousands
        and (others.abs().ge(100).any() or cells.str.contains(r"\.").any())
    ):
        raise RolebookError(
            f"{path}, line {with_comma.index[0]}: the comma in {with_comma.iloc[0]!r} may mark "
            "decimals or thousands. Write the ratings with a decimal point and no commas."
        )
    return ratings


def with_scores(table: pd.DataFrame, scored: pd.DataFrame) -> pd.DataFrame:
    """A user's `table` with the `score` and `note` of `scored`, and none of its columns lost."""
    added = [name for name in (*NORMED, "note") if name in scored]
    return with_columns(table, scored[added])


def _role_names(path: Path, items: pd.DataFrame) -> pd.Series:
    roles = {"": ""}
    for line, name in items.loc[items["role"] != "", "role"].drop_duplicates().items():
        try:
            roles[name] = any_role(name)
        except RolebookError as error:
            raise RolebookError(f"{path}, line {line}: {error}") from error
    return items["role"].map(roles)


def _check_given(path: Path, items: pd.DataFrame) -> None:
    for role, column in GIVEN.items():
        if column in items and (twice := (items["role"] == role) & (items[column] != "")).any():
            raise RolebookError(
                f"{path}, line {twice.idxmax()}: the {role} is scored, so it cannot also be given."
            )


def _warn_of_slips(path: Path, other_headings: list[str]) -> None:
    for heading in other_headings:
        if heading_key(heading).startswith("given"):
            warnings.warn(
                f"{path}: the column {heading!r} is not used, since it is none of "
                f"{', '.join(GIVEN.values())}.",
                stacklevel=3,
            )


def warn_of_missing(path: Path, column: str, is_missing: pd.Series) -> None:
    """Name the first line on which a column is empty. If it is so on all, that is an error."""
    if len(is_missing) and is_missing.all():
        raise RolebookError(f"{path}: the {column} is missing in every row.")
    if is_missing.any():
        warnings.warn(
            f"{path}, line {is_missing.idxmax()}: the {column} is missing. Rows without one are "
            f"not used, {is_missing.sum():,} in all.",
            stacklevel=3,
        )
