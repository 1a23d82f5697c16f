"""The sets of minimal pairs, each stored as offsets into its texts."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd

from helpers.errors import RolebookError, unknown
from helpers.implicit.coherence.pairs import MinimalPair, versions_of
from helpers.implicit.dataset import read_instances
from helpers.io.manifests import check_replaceable, read_manifest, write_manifest
from helpers.io.paths import DATA, staged_folder
from rolebook.datasets import tne
from rolebook.datasets.labelled_gaps import read_gaps, read_passages
from rolebook.datasets.news import news_texts
from rolebook.datasets.passages import texts_of
from rolebook.replication.coherence.edits import Edit
from rolebook.replication.coherence.links import passage_links, tne_links
from rolebook.replication.coherence.omissions import MATCHED, Omission, matched, omissions

PAIRS_FORMAT = 2
PAIRS = "pairs.csv"
_RENAMED = {"preposition": "form", "noun_start": "predicate_start", "noun_end": "predicate_end"}


@dataclass(frozen=True)
class PairSet:
    """Minimal pairs from one `source`, as they are stored in `folder`.

    `row` is a pair as offsets into the `texts`. `candidates` finds the links that are then
    matched. A page that shows the texts must carry their `credit`.
    """

    source: str
    format_name: str
    folder: Path
    row: type[Edit] | type[Omission]
    texts: Callable[[], Mapping[str, str]]
    candidates: Callable[[], Iterator[Omission]] | None = None
    credit: str = ""

    def offsets(self) -> pd.DataFrame:
        """A row for each pair, by its name. This needs no source."""
        read_manifest(self.folder, self.format_name, PAIRS_FORMAT)
        table = read_instances(self.folder / PAIRS)
        if "noun_end" in table:  # version 1 of the fair pairs had only nouns
            table = table.assign(pos="NOUN", cut_start=table["noun_end"]).rename(columns=_RENAMED)
        return table.set_index(pd.Index([row.name for row in self._rows(table)], name="pair"))

    def pairs(self, offsets: pd.DataFrame) -> list[MinimalPair]:
        """Both versions of the pairs in some rows of the `offsets`."""
        texts = self.texts()
        return [row.applied(texts) for row in self._rows(offsets)]

    def write(self, out: Path) -> Path:
        """Draw the pairs anew and store them, replacing only earlier pairs of this source."""
        if not self.candidates:
            raise RolebookError(f"The {self.source} pairs are only stored. Choose tne or gaps.")
        check_replaceable(out, self.format_name, PAIRS_FORMAT)
        found = pd.DataFrame(self.candidates())
        table = matched(found, self._parses_differ)
        fields = {
            "source": self.source,
            "before_matching": found["chose"].value_counts().to_dict(),
            "settings": {"matched": [*MATCHED, "parses_differ"]},
            "command": f"rolebook pairs --source {self.source} --out {out}",
        }
        with staged_folder(out) as draft:
            table.to_csv(draft / PAIRS, index=False, lineterminator="\n")
            write_manifest(draft, self.format_name, PAIRS_FORMAT, **fields)
        return out

    def _parses_differ(self, omission: Omission) -> bool:
        # An argument that no writer chose upsets the parser more often, which would be a cue.
        (versions,) = versions_of([omission.applied(self.texts())])
        return versions.parses_differ()

    def _rows(self, table: pd.DataFrame) -> list[Edit | Omission]:
        return [self.row(*row) for row in table[[*self.row._fields]].itertuples(index=False)]


def _in_tne() -> Iterator[Omission]:
    for split in tne.SPLITS:
        for text, annotation in tne.read_tne(split):
            yield from omissions(text, tne_links(text, annotation))


def _in_passages() -> Iterator[Omission]:
    for split in ("train", "dev", "test"):
        for passage in read_passages(split):
            yield from omissions(passage.text, passage_links(passage))


@cache
def _passage_texts() -> dict[str, str]:
    return {str(name): text for name, text in texts_of(read_gaps().passages).items()}


TNE = PairSet(
    tne.SOURCE,
    "fair-pairs",
    DATA / "omission" / "pairs",
    Omission,
    tne.tne_texts,
    _in_tne,
    credit="The texts are by Wikinews's contributors (en.wikinews.org), under CC BY 2.5 "
    "(creativecommons.org/licenses/by/2.5), and come from TNE (Elazar and others 2022). "
    "We changed one sentence of each.",
)
GAPS = PairSet(
    "gaps", "gap-pairs", DATA / "omission" / "gap-pairs", Omission, _passage_texts, _in_passages
)
INDUCED = PairSet("induced", "pairs", DATA / "induced" / "pairs", Edit, news_texts)


def pair_set(source: str) -> PairSet:
    """The set that a command's `--source` names."""
    sets = {each.source: each for each in (TNE, GAPS, INDUCED)}
    if (name := source.strip().lower()) not in sets:
        raise unknown("source of minimal pairs", source, sets)
    return sets[name]
