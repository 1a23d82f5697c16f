"""Human ratings of thematic fit, published or a user's own, with a mean for each item."""

import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.errors import RolebookError, unknown
from helpers.fit.context import GIVEN
from helpers.fit.stimuli import read_rated_stimuli
from helpers.memory.lexicon import bare, suffixed
from helpers.memory.roles import any_role
from helpers.sources import fetch
from helpers.stats import spearman

# No setting of ours is chosen by looking at scores on the test sets.
TEST_SETS = ("pado", "mcrae", "ferretti-instruments", "ferretti-locations", "greenberg")
TUNING_SETS = ("sp-10k", "dtfit")
_SPLITS = 100  # random halvings of the raters, over which a reliability is averaged


def load_ratings(
    ratings: str | Path,
    role: str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """One of `TEST_SETS` or `TUNING_SETS`, fetched if need be, or a file of one's own.

    Args:
        ratings: A set's name, or the path of a table with `verb`, `noun`, `rating` and `role`.
        role: The role of every row, for a file without that column.
        columns: A file's own headings, as in `{"noun": "Filler"}`.
        sheet: Which sheet of a workbook to read.

    Returns:
        A table of `verb`, `role`, `noun`, `rating` and any columns such as `given_agent`. Published
        sets keep their repeated rows, as published figures do. A file with a row for each
        participant gives each item's mean, and `attrs["reliability"]` is its split-half figure.
    """
    name = str(ratings).strip().lower()
    if isinstance(ratings, Path) or name not in TEST_SETS + TUNING_SETS:
        path = Path(ratings).expanduser()
        if not path.exists() and not path.suffix and path.name == str(ratings):
            error = unknown("set of ratings", path.name, TEST_SETS + TUNING_SETS)
            raise RolebookError(f"{error} Or give the path of a file.")
        return averaged(read_rated_stimuli(path, role, columns, sheet), path).reset_index(drop=True)
    if columns or sheet:
        raise RolebookError(f"Columns and sheets are for a file of your own, and not for {name}.")
    if role:
        any_role(role)
        warnings.warn(f"{name} has roles of its own, so {role!r} is not used.", stacklevel=2)
    table = pd.concat(_parts(name), ignore_index=True)
    return pd.DataFrame(
        {
            "verb": table["verb"].map(bare),
            "role": table["role"].map(any_role),
            "noun": table["noun"].map(bare),
            "rating": table["rating"].astype(float),
        }
    )


def item_keys(items: pd.DataFrame) -> pd.Series:
    """What makes two rows the same item, whatever their letter case."""
    nouns = [items[column] for column in ("noun", *GIVEN.values()) if column in items]
    rows = zip(items["verb"], items["role"], *nouns, strict=True)
    keys = (
        [suffixed(verb, "v"), role, *(suffixed(n, "n") for n in rest)] for verb, role, *rest in rows
    )
    return pd.Series(["\t".join(key) for key in keys], items.index, dtype=object)


def averaged(rows: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Each item of the `rows` of the file `path` once, with its mean `rating`.

    `attrs["reliability"]` of the table is the raters' split-half reliability.
    A set of mean ratings may repeat a few items, and is left as it is.
    """
    keys, raters = item_keys(rows), rows.get("participant")
    items = rows.drop(columns="participant", errors="ignore")
    repeated = keys.value_counts() > 1
    if not repeated.any() or (raters is None and repeated.mean() <= 0.5):
        return items
    means = items["rating"].groupby(keys).transform("mean")
    items = items.assign(rating=means)[~keys.duplicated()]
    reliability = split_half(rows["rating"].to_numpy(), keys, raters)
    figure = "" if np.isnan(reliability) else f" Their split-half reliability is {reliability:.2f}."
    warnings.warn(
        f"{path} has {len(rows):,} ratings of {len(items):,} items, so each item gets the mean of "
        f"its ratings.{figure}",
        stacklevel=2,
    )
    items.attrs["reliability"] = reliability
    return items


def split_half(ratings: np.ndarray, keys: pd.Series, raters: pd.Series | None) -> float:
    """The mean ρ between two random halves of the raters, stepped up by Spearman and Brown's rule.

    Where the raters have no names, each item's ratings are halved.
    """
    random, item = np.random.default_rng(0), pd.factorize(keys)[0]
    rhos = []
    for _ in range(_SPLITS):
        if raters is None:
            half = pd.Series(random.random(len(item))).groupby(item).rank().to_numpy() % 2
        else:
            rater, names = pd.factorize(raters)
            half = random.permutation(len(names))[rater] % 2
        with np.errstate(invalid="ignore"):  # a half may have no rating of an item
            means = [
                np.bincount(item, ratings * w) / np.bincount(item, w) for w in (half, 1 - half)
            ]
        rhos.append(spearman(*means))
    rho = float(pd.Series(rhos).mean())
    return 2 * rho / (1 + rho) if rho > 0 else rho


def dtfit_events(name: str = "dtfit") -> pd.DataFrame:
    """The items of `dtfit`, or of the test set `dtfit-recipients`, as their raters saw them."""
    events = pd.concat(_parts(name), ignore_index=True)
    return events[["verb", "role", "noun", "rating", "given_agent", "given_patient"]]


def greenberg_design() -> pd.DataFrame:
    """The Greenberg items that were chosen by polysemy and frequency, without the filler items."""
    # The file of filler items sorts first.
    return load_ratings("greenberg")[len(_parts("greenberg")[0]) :]


def bicknell_pairs() -> pd.DataFrame:
    """A test set: `given_agent`, `verb`, a `noun` that suits the two, and its `rival`."""
    (file,) = fetch("bicknell").rglob("bicknell.csv")
    return _read(file, "given_agent verb noun rival", header=0, sep=",").assign(role="patient")


def reversals() -> pd.DataFrame:
    """A test set: a `sentence`, its `reversal` with the nouns swapped, and that one's `kind`."""
    (file,) = fetch("events-adapt").rglob("corpus.csv")
    table = _read(file, "item sentence reversal rating reversal_rating kind voice", 0, ",")
    return table.assign(kind=table["kind"].replace({"AI": "impossible", "AAN": "unlikely"}))


def _parts(name: str) -> list[pd.DataFrame]:
    if name == "sp-10k":
        folder, columns = fetch(name) / "data", "verb noun rating"
        return [
            _read(folder / f"{r}_annotation.txt", columns).assign(role=r) for r in ("nsubj", "dobj")
        ]
    if name.startswith("dtfit"):
        columns = "given_agent verb given_patient noun typicality rating deviation"
        files = sorted(fetch(name).rglob("TypicalityRatings_*.txt"))
        return [
            _read(file, columns, header=0).assign(role=any_role(file.stem.split("_")[1]))
            for file in files
        ]
    folder = fetch("saarland-ratings") / "wsvt/Rollenverteilung/datasets"
    # The PropBank labels in Ferretti's two files do not name the role: the file does.
    if name == "ferretti-instruments":
        table = _read(
            folder / "McRaeInstr-fixed.txt", "verb noun rating role", header=0, sep=r"\s+"
        )
        return [table.assign(role="instrument")]
    pattern = {"pado": "Pado-*", "mcrae": "McRaeNN-*", "ferretti-locations": "McRaeLoc-*"}
    files = sorted(folder.glob(pattern.get(name, "Greenberg*")))
    parts = [_read(file, "verb noun role rating") for file in files]
    return [parts[0].assign(role="location")] if name == "ferretti-locations" else parts


def _read(file: Path, columns: str, header: int | None = None, sep: str = "\t") -> pd.DataFrame:
    return pd.read_csv(file, sep=sep, names=columns.split(), header=header, keep_default_na=False)
