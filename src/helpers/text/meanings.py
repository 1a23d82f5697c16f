"""A few words for each of PropBank's roles, such as *thing broken* for the `ARG1` of `break.01`."""

from functools import cache

import pandas as pd

from helpers.io.manifests import read_manifest
from helpers.io.paths import DATA

NAME, MEANINGS_FORMAT = "meanings", 1
SHIPPED = DATA / "models" / NAME
TABLE = "meanings.parquet"
# What a role means whatever its predicate.
GENERAL = {
    "ARG0": "agent", "ARG1": "patient", "ARGM-ADJ": "quality", "ARGM-ADV": "circumstance",
    "ARGM-CAU": "cause", "ARGM-COM": "partner", "ARGM-DIR": "direction", "ARGM-DIS": "connective",
    "ARGM-EXT": "extent", "ARGM-GOL": "goal", "ARGM-LOC": "place", "ARGM-LVB": "light verb",
    "ARGM-MNR": "manner", "ARGM-MOD": "modal", "ARGM-NEG": "negation", "ARGM-PRD": "state",
    "ARGM-PRP": "purpose", "ARGM-PRR": "true predicate", "ARGM-REC": "reciprocal",
    "ARGM-TMP": "time",
}  # fmt: skip


def meaning_of(roleset: str, role: str) -> str:
    """What a role means in a roleset; nothing, if PropBank does not say."""
    return _meanings().get((roleset, role)) or GENERAL.get(role, "")


@cache
def predicates() -> frozenset[str]:
    """The lemmas that PropBank has a roleset for."""
    return frozenset(roleset.rpartition(".")[0] for roleset, _ in _meanings())


@cache
def _meanings() -> dict[tuple[str, str], str]:
    read_manifest(SHIPPED, NAME, MEANINGS_FORMAT)
    rows = pd.read_parquet(SHIPPED / TABLE).to_numpy().tolist()
    return {(roleset, role): meaning for roleset, role, meaning in rows}
