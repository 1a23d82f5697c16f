"""What raters saved from a study: how far they agree, and the preferences that they share."""

from collections.abc import Collection, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.errors import RolebookError
from helpers.io.manifests import read_versioned, write_versioned
from helpers.io.paths import staged
from helpers.stats import spearman

RATINGS_FORMAT = PREFERENCES_FORMAT = 1
VERSIONS = ("explicit", "implicit")
OUTCOMES = (*VERSIONS, "no clear preference", "raters differ", "one rater only")
_QUORUM = 0.75  # of a pair's raters; of two or three, that is all


def read_ratings(files: Sequence[Path]) -> pd.DataFrame:
    """A row for each pair and a column for each rater. Above zero, the explicit version won."""
    columns: dict[str, pd.Series] = {}
    file_of: dict[str, Path] = {}
    for file in files:
        saved = _read(file, "study-ratings", RATINGS_FORMAT, "a file that a study's page saved")
        try:
            rater, ratings = saved["rater"].strip(), dict(map(_preference, saved["ratings"]))
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise RolebookError(f"{file} is damaged: {error!r}") from error
        if not ratings:
            raise RolebookError(f"{file} holds no ratings.")
        if earlier := file_of.get(rater.casefold()):
            raise RolebookError(f"{earlier} and {file} are both by {rater!r}. Give only one.")
        file_of[rater.casefold()], columns[rater] = file, pd.Series(ratings, dtype=float)
    table = pd.DataFrame(columns)
    if not (table.count(axis=1) > 1).any():
        raise RolebookError("No pair has two ratings. Name the files of two raters of one study.")
    return table


def agreement(ratings: pd.DataFrame, least: int) -> pd.DataFrame:
    """For each two raters: the `pairs` that both rated, and their rank correlation `rho` there.

    Both are `clear` about some, by `least` or more. `same_side` is the share of those that agree.
    """
    rows = []
    for first, second in combinations(ratings, 2):
        both = ratings[[first, second]].dropna()
        clear = both[(both.abs() >= least).all(axis=1)]
        rho = spearman(both[first], both[second])
        rows.append((first, second, len(both), rho, len(clear), (clear.prod(axis=1) > 0).mean()))
    return pd.DataFrame(rows, columns=["first", "second", "pairs", "rho", "clear", "same_side"])


def outcomes(ratings: pd.DataFrame, least: int) -> pd.Series:
    """For each pair, one of `OUTCOMES`: the version that raters clearly prefer, or why none."""

    def outcome(row: pd.Series) -> str:
        shares = (row.dropna() >= least).mean(), (row.dropna() <= -least).mean()
        if row.count() < 2:
            return "one rater only"
        if max(shares) >= _QUORUM:
            return VERSIONS[shares.index(max(shares))]
        return "raters differ" if min(shares) else "no clear preference"

    return ratings.apply(outcome, axis=1)


def write_preferences(out: Path, found: pd.Series, **settings: Any) -> None:
    """Store the pairs with a clear and shared preference, replacing only an earlier such file."""
    if out.exists():
        try:
            _read_preferences(out)
        except RolebookError as error:
            raise RolebookError(f"{error} It was left alone; choose another --out.") from error
    kept = found[found.isin(VERSIONS)].to_dict()
    with staged(out) as draft:
        write_versioned(draft, "preferences", PREFERENCES_FORMAT, **settings, preferences=kept)


def load_preferences(file: str | Path, pairs: Collection[str]) -> pd.Series:
    """The preferred version of each pair in a file. Each must be among `pairs`."""
    found = _read_preferences(Path(file)).get("preferences")
    if not isinstance(found, dict) or any(each not in VERSIONS for each in found.values()):
        raise RolebookError(f"{file} is damaged: each preference must be explicit or implicit.")
    if not found:
        raise RolebookError(f"{file} has no clear preference. Rate more pairs, or lower --least.")
    if strangers := [name for name in found if name not in pairs]:
        raise RolebookError(f"{file} has {strangers[0]!r}, which is not one of the book's pairs.")
    return pd.Series(found)


def _read_preferences(file: Path) -> dict[str, Any]:
    return _read(
        file, "preferences", PREFERENCES_FORMAT, "a file that `rolebook preferences` wrote"
    )


def _read(file: Path, name: str, newest: int, what: str) -> dict[str, Any]:
    if not file.is_file():
        raise RolebookError(f"There is no file {file}.")
    return read_versioned(file, name, newest, what)


def _preference(rating: dict[str, Any]) -> tuple[str, float]:
    if not -50 <= rating["slider"] <= 50:
        raise ValueError(f"a rating of {rating['slider']} is off the scale")
    return rating["pair"], rating["slider"] * {"explicit": -1, "implicit": 1}[rating["left"]]
