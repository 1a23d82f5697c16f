"""The samples of induced instances that were judged, and what was said of them."""

import hashlib

import pandas as pd

from helpers.errors import RolebookError
from helpers.implicit.dataset import INSTANCES, SHIPPED, read_instances
from helpers.manifests import read_manifest

JUDGEMENTS_FORMAT = 1
FOLDER = SHIPPED.with_name("judgements")


def held_out(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the events that were never read while the guards were made: three in four."""
    return table[table["event"] % 4 != 0]


def load_judgements() -> pd.DataFrame:
    """Instances with their `recipe`, whether each is `right`, and the kind of `error` if not."""
    judged = read_manifest(FOLDER, "judgements", JUDGEMENTS_FORMAT)["instances_digest"]
    if judged != hashlib.sha256((SHIPPED / INSTANCES).read_bytes()).hexdigest():
        raise RolebookError("The judgements are of another version of the induced data.")
    return read_instances(FOLDER / "judgements.csv")
