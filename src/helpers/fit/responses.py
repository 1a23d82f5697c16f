"""The numbers in a user's column of ratings or scores, as experiment software writes them."""

import re
import warnings
from pathlib import Path

import pandas as pd

from helpers.errors import RolebookError
from helpers.io.delimited import listed, number

# An empty cell, as R, pandas, Excel, SPSS, JavaScript and people write it.
NO_VALUE = ("", "na", "nan", "n/a", "#n/a", "#div/0!", "null", "none", "undefined", ".", "-", "–")
# PCIbex, Gorilla and jsPsych write a row for each thing that happens, and say here what it was.
LOGGED_BY = r"pennelement(type|name)|(zone|object|response)[ ._](type|name)|trial_type"
# jsPsych's {"Q0":4}, PsychoPy's ['4'], and Qualtrics' 7 - Very likely.
_WRAPPED = (
    r"""^(?:\{"[^"]*": ?"?([^",]*)"?\}|\['?([^',]*)'?\]|(-?\d+)(?: ?[=:(]| [-–]) ?[A-Za-z]\D*)$"""
)
_CODE = re.compile(r"-1|-?(9|9[9.]*[789]|66+|77+|88+)")


def ratings_of(path: Path, items: pd.DataFrame) -> pd.Series:
    """The ratings of the `items` that were read from `path`, with NaN where there is none."""
    cells = _filled(items)
    if "logged_by" in items:
        cells = _of_the_scale(path, cells, items)
    return _without_codes(path, _numbers(path, cells, "rating")).reindex(items.index)


def scores_of(path: Path, items: pd.DataFrame) -> pd.Series:
    """As `ratings_of`, for a model's scores, which have no scale that a code could lie outside."""
    return _numbers(path, _filled(items), "score").reindex(items.index)


def has_stimulus(items: pd.DataFrame) -> pd.Series:
    """Which rows have a verb, a role and a noun. The others are instructions, breaks or slips."""
    return (items[["verb", "role", "noun"]] != "").all(axis=1)


def _filled(items: pd.DataFrame) -> pd.Series:
    cells = items["rating"][has_stimulus(items)] if "rating" in items else pd.Series(dtype=str)
    cells = cells.str.replace(_WRAPPED, lambda match: match[match.lastindex], regex=True)
    return cells[~cells.str.lower().isin(NO_VALUE)]


def _of_the_scale(path: Path, cells: pd.Series, items: pd.DataFrame) -> pd.Series:
    """Leave out what never gives a number, such as a trial's start or a button to go on."""
    numeric = items.loc[cells.index[cells.map(number).notna()]]
    for _, sources in numeric.groupby(["verb", "role", "noun"])["logged_by"]:
        if sources.nunique() > 1:
            raise RolebookError(
                f"{path}, line {sources.index[0]}: this item has numbers from each of "
                f"{listed(sources.unique())}. Keep the rows of the one that is the rating."
            )
    return cells[items["logged_by"].isin(numeric["logged_by"]) | numeric.empty]


def _numbers(path: Path, cells: pd.Series, kind: str) -> pd.Series:
    values = cells.map(number).astype(float)
    if values.isna().any():
        line = values.isna().idxmax()
        raise RolebookError(f"{path}, line {line}: the {kind} {cells[line]!r} is not a number.")
    # A comma is a decimal mark, unless the other values suggest that it sets off thousands.
    with_comma = cells[cells.str.contains(",")]
    thousands = all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in with_comma)
    others = values.drop(with_comma.index)
    if (
        len(with_comma)
        and thousands
        and (others.abs().ge(100).any() or cells.str.contains(r"\.").any())
    ):
        raise RolebookError(
            f"{path}, line {with_comma.index[0]}: the comma in {with_comma.iloc[0]!r} may mark "
            f"decimals or thousands. Write the {kind}s with a decimal point and no commas."
        )
    return values


def _without_codes(path: Path, ratings: pd.Series) -> pd.Series:
    """A usual code for a missing rating, such as -99, is one if it is off the others' scale."""
    codes = [value for value in ratings.unique() if _CODE.fullmatch(f"{value:.15g}")]
    scale = ratings[~ratings.isin(codes)]
    low, high, size = scale.min(), scale.max(), scale.abs().max()
    for code in codes if scale.nunique() > 1 else []:
        is_code = ratings == code
        found = f"{path}, line {is_code.idxmax()}: the rating {code:g}"
        others = f"a code for a missing one, since the others run from {low:g} to {high:g}"
        # A scale that reaches 5 and has negative points would show some besides the code.
        if abs(code) > 9 * max(size, 1) or (code < 0 <= low and high - code >= 6):
            warnings.warn(f"{found} is taken for {others}.", stacklevel=3)
            ratings = ratings[~is_code]
        elif abs(code) == 9 and size <= 7:
            warnings.warn(f"{found} is used, but may be {others}. If so, write NA.", stacklevel=3)
    return ratings
