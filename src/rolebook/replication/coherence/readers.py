"""What blind model readers made of the fair pairs: which are sound, and which version is better."""

from pathlib import Path

import pandas as pd

from helpers.errors import RolebookError
from helpers.io.arrays import digest_of
from helpers.io.manifests import read_manifest
from helpers.io.paths import DATA
from rolebook.replication.coherence.omissions import MATCHED
from rolebook.replication.coherence.sets import PAIRS, PairSet

JUDGED_FORMAT = 2


def judged(pairs: PairSet, folder: Path | None = None) -> pd.DataFrame:
    """A set's model-labelled verdicts, by the names of the pairs; by default the shipped ones."""
    folder = folder or DATA / "judged" / pairs.format_name
    manifest = read_manifest(folder, "judged-pairs", JUDGED_FORMAT)
    if manifest["pairs_digest"] != digest_of(pairs.folder / PAIRS):
        raise RolebookError("The judged pairs are of another version of the minimal pairs.")
    return pd.read_csv(folder / PAIRS, index_col="pair")


def faults(verdicts: pd.DataFrame) -> pd.Series:
    """For each pair that was read, the share of its readers who fault the worse version."""
    marks = verdicts.loc[verdicts["lead_in"], ["explicit_faulty", "implicit_faulty"]]
    return marks.groupby("pair").mean().max(axis=1)


def sound(offsets: pd.DataFrame, verdicts: pd.DataFrame) -> pd.DataFrame:
    """The pairs in which most readers fault neither version, in couples that are numbered anew.

    A pair that loses its partner takes another that is alike in `MATCHED`, or is dropped too.
    """
    left = offsets[faults(verdicts).reindex(offsets.index) < 0.5]
    is_single = ~left["couple"].duplicated(keep=False)
    ordered = left.assign(is_single=is_single).sort_values(["is_single", "couple"])
    turn = ordered.groupby([*MATCHED, "chose"]).cumcount()
    left = left.assign(couple=ordered.groupby([*MATCHED, turn]).ngroup())
    return left[left["couple"].duplicated(keep=False)]


def votes(verdicts: pd.DataFrame, lead_in: bool = True) -> pd.DataFrame:
    """A column for each reader: 1 for the explicit version, -1 for the implicit, 0 for neither."""
    chosen = verdicts[verdicts["lead_in"] == lead_in]
    sides = chosen["prefers"].map({"explicit": 1, "neither": 0, "implicit": -1})
    return chosen.assign(vote=sides).pivot_table("vote", "pair", "reader")
