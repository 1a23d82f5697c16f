"""A user's own table of verbs, roles and nouns, as they saved it."""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from helpers.errors import RolebookError, unknown
from helpers.fit.context import GIVEN
from helpers.fit.responses import LOGGED_BY, NO_VALUE, has_stimulus, ratings_of
from helpers.io.delimited import NoHeader, listed, number
from helpers.io.tables import read_table, with_columns
from helpers.io.workbooks import as_text
from helpers.memory.roles import ROLE_OF, any_role

_WORDS = ("verb", "role", "noun")
_COLUMNS = (*_WORDS, "rating")
_KNOWN = (*_COLUMNS, *GIVEN.values())
NORMED = ("score", "percentile", "frequency", "length")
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
    default_role, named = role and any_role(role), _named_headings(columns or {})
    wanted = {
        key: named.get(key, key) for key in _KNOWN if key in named or key not in named.values()
    }

    table, headings, top = _table_with(path, named, sheet)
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
            raise _unnamed_column(path, key, table)
    words = [column for column in items if column != "rating"]
    items = items.astype(str).replace({column: dict.fromkeys(NO_WORD, "") for column in words})
    # "Null" is a noun, but not beside a verb "null".
    is_blank = items["verb"].str.lower().isin(NO_VALUE) & items["noun"].str.lower().isin(NO_VALUE)
    items.loc[is_blank, words] = ""
    if logs := [name for name in table if re.fullmatch(LOGGED_BY, heading_key(name))]:
        items["logged_by"] = [" ".join(map(as_text, row)).strip() for row in table[logs].to_numpy()]
    _warn_of_slips(path, [h for h in headings.values() if heading_key(h) not in wanted.values()])
    if "role" in items:
        if default_role:
            warnings.warn(f"{path} has a column of roles, so {role!r} is not used.", stacklevel=2)
        items["role"] = _role_names(path, items)
    elif default_role:
        items["role"] = default_role
    else:
        raise _unnamed_column(path, "role", table, " Or give --role.")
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
        raise _unnamed_column(path, "rating", table)
    items["rating"] = ratings_of(path, items)
    items = items[has_stimulus(items)]
    warn_of_missing(path, "rating", items["rating"].isna())
    rows = items.dropna(subset="rating")[[c for c in _KNOWN if c in items]]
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


def _named_headings(columns: Mapping[str, str]) -> dict[str, str]:
    """The user's headings for some of `_KNOWN`, each as a `heading_key`."""
    named = {heading_key(key): heading_key(str(heading)) for key, heading in columns.items()}
    for key, heading in named.items():
        if key not in _KNOWN:
            raise unknown("kind of column", key, _KNOWN)
        if list(named.values()).count(heading) > 1:
            raise RolebookError(f"The column {heading!r} is named for two things.")
    return named


def heading_key(name: str) -> str:
    """A column's name in lower case; `Given subject` and `given.agent` are `given_agent`."""
    key = " ".join(name.lower().split())
    if given := re.fullmatch(r"given[ ._-]*(.+)", key):
        with suppress(RolebookError):
            return GIVEN[any_role(given[1])]
    return key


def _table_with(
    path: Path, named: Mapping[str, str], sheet: str | None
) -> tuple[pd.DataFrame, dict[str, str], int]:
    """As `read_table`, for a file with a verb and a noun. A `named` heading may be a place."""
    verb, noun = (named.get(key, key) for key in ("verb", "noun"))
    by_position = verb.isdecimal() and noun.isdecimal()
    least = max(int(each) for each in named.values() if each.isdecimal()) if by_position else 0

    def is_first(cells: list[str]) -> bool:
        names = set(map(heading_key, cells)) & {*_COLUMNS, *named.values()}
        return len(names) >= 2 or (by_position and len(cells) >= least)

    def is_header(cells: list[str]) -> bool:
        # Headings may be numbers too, but then a number stands where the verb or noun would.
        words = {str(place) for place, cell in enumerate(cells, 1) if number(cell) is None}
        if {"verb", "noun"} <= set(map(heading_key, cells)):
            return True
        return not by_position or ({verb, noun} <= set(cells) and not {verb, noun} <= words)

    try:
        read = read_table(path, is_first, f"the columns {verb} and {noun}", sheet, is_header)
    except NoHeader as error:
        if by_position:
            raise
        key = "noun" if verb in map(heading_key, error.cells) else "verb"
        if key in named:
            raise no_column(path, named[key], error.cells) from error
        raise _unnamed_column(path, key, error.cells, _by_position(error.cells)) from error
    if by_position and (start := read[2]) > 1:
        warnings.warn(
            f"{path}: no line before line {start} has {least} cells, so the table starts there.",
            stacklevel=3,
        )
    return read


def no_column(path: Path, name: str, headings: Iterable[str], advice: str = "") -> RolebookError:
    """The error for a file that has some `headings`, but not `name`."""
    return RolebookError(f"{path} has no column {name!r}. It has: {listed(headings)}.{advice}")


def _unnamed_column(
    path: Path, key: str, headings: Iterable[str], advice: str = ""
) -> RolebookError:
    """As `no_column`, for one of ours that the user has given no other name."""
    return no_column(path, key, headings, f" Name yours with --{key}-column.{advice}")


def _by_position(cells: list[str]) -> str:
    """Advice for a first row that looks like data, with our best guess at its columns."""
    places = {cell.lower(): place for place, cell in enumerate(cells, 1) if cell}
    numbers = [place for cell, place in places.items() if number(cell) is not None]
    roles = [place for cell, place in places.items() if cell in ROLE_OF]
    others = {cell: place for cell, place in places.items() if place not in numbers + roles}
    words = [others[cell] for cell in sorted(others, key=lambda cell: cell.endswith("-n"))]
    if len(words) < 2 or "verb" in places or "controller name" in places:  # Ibex names its columns
        return ""
    guess = {"verb": words[0], "noun": words[1]}
    guess |= {key: at[-1] for key, at in {"role": roles, "rating": numbers}.items() if at}
    options = " ".join(f"--{key}-column {place}" for key, place in guess.items())
    return f"\nIf it has no header, name them by position, perhaps so: {options}"
