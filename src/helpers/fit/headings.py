"""Find our columns in a user's table, by their headings or their positions."""

import re
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import pandas as pd

from helpers.errors import RolebookError, unknown
from helpers.fit.context import GIVEN
from helpers.io.delimited import NoHeader, listed, number
from helpers.io.tables import read_table
from helpers.memory.roles import ROLE_OF, any_role

WORDS = ("verb", "role", "noun")
_COLUMNS = (*WORDS, "rating")
KNOWN = (*_COLUMNS, *GIVEN.values())


def named_headings(columns: Mapping[str, str]) -> dict[str, str]:
    """The user's headings for some of `KNOWN`, each as a `heading_key`."""
    named = {heading_key(key): heading_key(str(heading)) for key, heading in columns.items()}
    for key, heading in named.items():
        if key not in KNOWN:
            raise unknown("kind of column", key, KNOWN)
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


def table_with(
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
        raise unnamed_column(path, key, error.cells, _by_position(error.cells)) from error
    if by_position and (start := read[2]) > 1:
        warnings.warn(
            f"{path}: no line before line {start} has {least} cells, so the table starts there.",
            stacklevel=3,
        )
    return read


def no_column(path: Path, name: str, headings: Iterable[str], advice: str = "") -> RolebookError:
    """The error for a file that has some `headings`, but not `name`."""
    return RolebookError(f"{path} has no column {name!r}. It has: {listed(headings)}.{advice}")


def unnamed_column(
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
