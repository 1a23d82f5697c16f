"""A user's file of verbs: a plain list, or a table with a column of them."""

import warnings
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from helpers.fit.stimuli import NO_WORD, no_column, warn_of_missing
from helpers.io.decoding import decoded
from helpers.io.tables import read_table
from helpers.io.workbooks import SUFFIXES, as_text


def read_verbs(
    path: Path, role: str | None, columns: Mapping[str, str], sheet: str | None
) -> pd.DataFrame:
    """A table of `verb` and `role`. The role is the file's, or else the one given, or patient."""
    wanted = {key: columns.get(key, key).strip().lower() for key in ("verb", "role")}

    def is_header(cells: list[str]) -> bool:
        return not {wanted["verb"], f"{wanted['verb']}s"}.isdisjoint(
            c.strip().lower() for c in cells
        )

    if path.suffix.lower() not in SUFFIXES and not columns and not sheet:
        lines = [line.strip() for line in decoded(path).splitlines()]
        # One column has no separator to find, and its spaces are those of particle verbs.
        if not any(mark in line for line in lines for mark in "\t,;|"):
            verbs = [line.strip('"') for line in lines if line and line not in NO_WORD]
            start = next((n + 1 for n, verb in enumerate(verbs) if is_header([verb])), 0)
            return pd.DataFrame({"verb": verbs[start:], "role": role or "patient"})
    expected = f"a verb on each line, or a header with the column {wanted['verb']}"
    table = read_table(path, is_header, expected, sheet)[0].map(as_text)
    names = {name.strip().lower(): name for name in table}
    items = pd.DataFrame({"verb": table[next(name for name in table if is_header([name]))]})
    if wanted["role"] in names:
        if role:
            warnings.warn(f"{path} has a column of roles, so {role!r} is not used.", stacklevel=2)
        items["role"] = table[names[wanted["role"]]]
    elif "role" in columns:
        raise no_column(path, columns["role"], table)
    else:
        items["role"] = role or "patient"
    items = items.map(str.strip).replace(dict.fromkeys(NO_WORD, ""))
    for column in items:
        warn_of_missing(path, column, items[column] == "")
    return items[(items != "").all(axis=1)]
