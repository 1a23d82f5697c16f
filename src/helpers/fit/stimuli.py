"""A user's own table of verbs, roles and nouns, as they saved it."""

import re
import warnings
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from helpers.errors import RolebookError
from helpers.fit.context import GIVEN
from helpers.fit.headings import (
    KNOWN,
    WORDS,
    heading_key,
    named_headings,
    no_column,
    table_with,
    unnamed_column,
)
from helpers.fit.responses import LOGGED_BY, NO_VALUE, has_stimulus, ratings_of
from helpers.io.tables import with_columns
from helpers.io.workbooks import as_text
from helpers.memory.roles import any_role

NORMED = ("score", "percentile", "frequency", "length", "predicted_rating")
NO_WORD = ("NA", "N/A", "#N/A")  # an empty cell, as R and Excel write it
_PARTICIPANT = r"(participant|rater|ppt|worker)[ ._-]?(private[ ._])?(id)?"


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
    default_role, named = role and any_role(role), named_headings(columns or {})
    wanted = {
        key: named.get(key, key) for key in KNOWN if key in named or key not in named.values()
    }

    table, headings, top = table_with(path, named, sheet)
    items = pd.DataFrame(index=table.index)
    for key, heading in wanted.items():
        found = [name for name in headings if heading_key(headings[name]) == heading]
        if len(found) > 1:
            raise RolebookError(f"{path}, line {top}: two columns are named {heading!r}.")
        if found:
            items[key] = [as_text(cell).strip() for cell in table[found[0]]]
        elif key in named:
            raise no_column(path, heading, table)
        elif key in ("verb", "noun"):
            raise unnamed_column(path, key, table)
    words = [column for column in items if column != "rating"]
    items = items.astype(str).replace({column: dict.fromkeys(NO_WORD, "") for column in words})
    # "Null" is a noun, but not beside a verb "null".
    is_blank = items["verb"].str.lower().isin(NO_VALUE) & items["noun"].str.lower().isin(NO_VALUE)
    items.loc[is_blank, words] = ""
    if logs := [name for name in table if re.fullmatch(LOGGED_BY, heading_key(name))]:
        items["logged_by"] = [" ".join(map(as_text, row)).strip() for row in table[logs].to_numpy()]
    if "role" in items:
        if default_role:
            warnings.warn(f"{path} has a column of roles, so {role!r} is not used.", stacklevel=2)
        items["role"] = _role_names(path, items)
    elif default_role:
        items["role"] = default_role
    else:
        raise unnamed_column(path, "role", table, " Or give --role.")
    for column in WORDS:
        warn_of_missing(path, column, items[column] == "")
    unused = [each for each in headings.values() if heading_key(each) not in wanted.values()]
    check_given(path, items, unused)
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
    items = items[has_stimulus(items)]
    warn_of_missing(path, "rating", items["rating"].isna())
    rows = items.dropna(subset="rating")[[c for c in KNOWN if c in items]]
    if (raters := participants(path, table, named)) is not None:
        rows["participant"] = raters[rows.index]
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


def check_given(path: Path, items: pd.DataFrame, other_headings: list[str]) -> None:
    """Refuse a role that is both scored and given, and warn of a heading that only looks given."""
    for role, column in GIVEN.items():
        if column in items and (twice := (items["role"] == role) & (items[column] != "")).any():
            raise RolebookError(
                f"{path}, line {twice.idxmax()}: the {role} is scored, so it cannot also be given."
            )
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
