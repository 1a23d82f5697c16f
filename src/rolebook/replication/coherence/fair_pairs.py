"""The minimal pairs from TNE, stored as offsets."""

from pathlib import Path

import pandas as pd

from helpers.errors import RolebookError
from helpers.implicit.coherence.pairs import MinimalPair
from helpers.implicit.coherence.versions import versions_of
from helpers.io.arrays import digest_of
from helpers.io.manifests import check_replaceable, read_manifest, write_manifest
from helpers.io.paths import DATA, staged_folder
from rolebook.datasets.tne import SOURCE, SPLITS, read_tne, tne_texts
from rolebook.replication.coherence.omissions import MATCHED, Omission, matched, omissions

NAME, FAIR_FORMAT = "fair-pairs", 1
SHIPPED = DATA / "omission" / "pairs"
JUDGED = DATA / "judged" / NAME
PAIRS = "pairs.csv"
CREDIT = (
    "The texts are by Wikinews's contributors (en.wikinews.org), under CC BY 2.5 "
    "(creativecommons.org/licenses/by/2.5), and come from TNE (Elazar and others 2022). "
    "We changed one sentence of each."
)


def write_fair_pairs(out: Path) -> Path:
    """Draw the pairs from all three of TNE's splits."""
    check_replaceable(out, NAME, FAIR_FORMAT)
    found = pd.DataFrame(o for s in SPLITS for each in read_tne(s) for o in omissions(*each))
    couples = matched(found, _parses_differ)
    with staged_folder(out) as draft:
        couples.to_csv(draft / PAIRS, index=False, lineterminator="\n")
        write_manifest(
            draft,
            NAME,
            FAIR_FORMAT,
            source=SOURCE,
            before_matching=found["chose"].value_counts().to_dict(),
            settings={"matched": [*MATCHED, "parses_differ"]},
            command=f"rolebook pairs --source {SOURCE} --out {out}",
        )
    return out


def load_fair_pairs() -> tuple[pd.DataFrame, list[MinimalPair]]:
    """The shipped pairs: their table of offsets, by name, and their texts in the same order."""
    read_manifest(SHIPPED, NAME, FAIR_FORMAT)
    table, texts = pd.read_csv(SHIPPED / PAIRS, keep_default_na=False), tne_texts()
    rows = table[[*Omission._fields]].itertuples(index=False)
    pairs = [Omission(*row).applied(texts) for row in rows]
    return table.set_index(pd.Index([pair.name for pair in pairs], name="pair")), pairs


def judged_fair_pairs() -> pd.DataFrame:
    """A random sample, by name, with whether each version is grammatical."""
    if read_manifest(JUDGED, "judged-pairs", 1)["pairs_digest"] != digest_of(SHIPPED / PAIRS):
        raise RolebookError("The judged pairs are of another version of the minimal pairs.")
    return pd.read_csv(JUDGED / PAIRS, index_col="pair")


def _parses_differ(omission: Omission) -> bool:
    """An argument that no writer chose upsets the parser more often, which would be a cue."""
    (versions,) = versions_of([omission.applied(tne_texts())])
    return versions.parses_differ()
