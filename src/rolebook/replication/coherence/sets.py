"""The two sets of minimal pairs, each stored as offsets into its texts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.errors import RolebookError, unknown
from helpers.implicit import dataset as induced
from helpers.implicit.coherence.pairs import MinimalPair, versions_of
from helpers.io.arrays import digest_of
from helpers.io.manifests import check_replaceable, read_manifest, write_manifest
from helpers.io.paths import DATA, staged_folder
from rolebook.datasets import tne
from rolebook.datasets.news import news_texts
from rolebook.replication.coherence.edits import Edit, couples_of
from rolebook.replication.coherence.omissions import MATCHED, Omission, matched, omissions

PAIRS_FORMAT = 1  # of both sets, and of their judged samples
PAIRS = "pairs.csv"


@dataclass(frozen=True)
class PairSet:
    """Minimal pairs from one `source`, as they are stored in `folder`.

    `row` is a pair as offsets into the `texts`. `draw` makes the pairs anew, with what their
    manifest says of them. A page that shows the texts must carry their `credit`.
    """

    source: str
    format_name: str
    folder: Path
    judged_folder: Path
    row: type[Edit] | type[Omission]
    texts: Callable[[], Mapping[str, str]]
    draw: Callable[[], tuple[pd.DataFrame, dict[str, Any]]]
    credit: str = ""

    def offsets(self) -> pd.DataFrame:
        """A row for each pair, by its name. This needs no source."""
        read_manifest(self.folder, self.format_name, PAIRS_FORMAT)
        table = induced.read_instances(self.folder / PAIRS)
        return table.set_index(pd.Index([row.name for row in self._rows(table)], name="pair"))

    def pairs(self, offsets: pd.DataFrame) -> list[MinimalPair]:
        """Both versions of the pairs in some rows of the `offsets`."""
        texts = self.texts()
        return [row.applied(texts) for row in self._rows(offsets)]

    def judged(self) -> pd.DataFrame:
        """A random sample of the pairs, by name, with model-labelled verdicts on their grammar."""
        manifest = read_manifest(self.judged_folder, "judged-pairs", PAIRS_FORMAT)
        if manifest["pairs_digest"] != digest_of(self.folder / PAIRS):
            raise RolebookError("The judged pairs are of another version of the minimal pairs.")
        return pd.read_csv(self.judged_folder / PAIRS, index_col="pair")

    def write(self, out: Path) -> Path:
        """Draw the pairs anew and store them, replacing only earlier pairs of this source."""
        check_replaceable(out, self.format_name, PAIRS_FORMAT)
        table, fields = self.draw()
        command = f"rolebook pairs --source {self.source} --out {out}"
        with staged_folder(out) as draft:
            table.to_csv(draft / PAIRS, index=False, lineterminator="\n")
            write_manifest(draft, self.format_name, PAIRS_FORMAT, **fields, command=command)
        return out

    def _rows(self, table: pd.DataFrame) -> list[Edit | Omission]:
        return [self.row(*row) for row in table[[*self.row._fields]].itertuples(index=False)]


def _draw_fair() -> tuple[pd.DataFrame, dict[str, Any]]:
    annotated = (each for split in tne.SPLITS for each in tne.read_tne(split))
    found = pd.DataFrame(link for each in annotated for link in omissions(*each))

    def parses_differ(omission: Omission) -> bool:
        # An argument that no writer chose upsets the parser more often, which would be a cue.
        (versions,) = versions_of([omission.applied(tne.tne_texts())])
        return versions.parses_differ()

    return matched(found, parses_differ), {
        "source": tne.SOURCE,
        "before_matching": found["chose"].value_counts().to_dict(),
        "settings": {"matched": [*MATCHED, "parses_differ"]},
    }


def _draw_induced() -> tuple[pd.DataFrame, dict[str, Any]]:
    table = couples_of(induced.load_induced(induced.SHIPPED, text=True), news_texts())
    digest = digest_of(induced.SHIPPED / induced.INSTANCES)
    return table, {"instances_digest": digest, "settings": {}}


FAIR = PairSet(
    source=tne.SOURCE,
    format_name="fair-pairs",
    folder=DATA / "omission" / "pairs",
    judged_folder=DATA / "judged" / "fair-pairs",
    row=Omission,
    texts=tne.tne_texts,
    draw=_draw_fair,
    credit="The texts are by Wikinews's contributors (en.wikinews.org), under CC BY 2.5 "
    "(creativecommons.org/licenses/by/2.5), and come from TNE (Elazar and others 2022). "
    "We changed one sentence of each.",
)
INDUCED = PairSet(
    source="induced",
    format_name="pairs",
    folder=DATA / "induced" / "pairs",
    judged_folder=DATA / "judged" / "pairs",
    row=Edit,
    texts=news_texts,
    draw=_draw_induced,
)


def pair_set(source: str) -> PairSet:
    """The set that a command's `--source` names."""
    sets = {each.source: each for each in (INDUCED, FAIR)}
    if (name := source.strip().lower()) not in sets:
        raise unknown("source of minimal pairs", source, sets)
    return sets[name]
