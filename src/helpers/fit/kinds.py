"""Model-labelled kinds of familiar nouns, such as *blade* and *vehicle*, by their first sense."""

from functools import cache
from pathlib import Path

import pandas as pd

from helpers.io.manifests import read_manifest
from helpers.io.paths import DATA

KINDS_FORMAT = 1
SHIPPED = DATA / "lists" / "kinds"
LIVING = """worker authority person wrongdoer participant group myth livestock beast bird fish
bug""".split()  # noqa: SIM905
ABSTRACT = """event activity message performance plan idea problem feeling quality illness money
amount time sound software weather other""".split()  # noqa: SIM905


@cache
def read_kinds(folder: Path = SHIPPED) -> pd.Series:
    """The first reader's kind for each noun, with its suffix. It may be `unclear`."""
    read_manifest(folder, "kinds", KINDS_FORMAT)
    table = pd.read_csv(folder / "kinds.csv", keep_default_na=False).drop_duplicates("noun")
    return table["kind"].set_axis(table["noun"] + "-n")


def kind_of(lemma: str) -> str:
    """A noun's kind, or nothing if it was not labelled."""
    return read_kinds().get(f"{lemma.lower()}-n", "")
