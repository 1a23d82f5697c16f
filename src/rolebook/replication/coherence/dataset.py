"""The minimal pairs of the induced data, stored as offsets."""

from functools import cache
from pathlib import Path

import pandas as pd

from helpers.errors import RolebookError
from helpers.implicit import dataset as induced
from helpers.implicit.coherence.pairs import Edit, MinimalPair, couple
from helpers.io.arrays import digest_of
from helpers.io.manifests import check_replaceable, read_manifest, write_manifest
from helpers.io.paths import DATA, staged_folder
from helpers.text import Discourse, Proposition
from helpers.text.corpus import Document, read_corpus
from helpers.text.discourse import analyse_document
from rolebook.datasets.news import NEWS

PAIRS_FORMAT = 1
SHIPPED = DATA / "induced" / "pairs"
JUDGED = DATA / "judged" / "pairs"
EDITS = "pairs.csv"


def write_pairs(out: Path) -> Path:
    """Make the pairs of the shipped induced data, two from each instance that allows both."""
    check_replaceable(out, "pairs", PAIRS_FORMAT)
    texts, instances = articles(), induced.load_induced(text=True)
    is_alike = instances["predicate"].str.lower() == instances["counterpart_predicate"].str.lower()
    analysed = cache(lambda name: analyse_document(Document("allsides-news", name, texts[name])))
    rows: list[tuple[object, ...]] = []
    # A sentence is used once for a role, though it may be a counterpart or a copy many times.
    used: set[tuple[str, str]] = set()
    couples = 0
    for row in instances[is_alike].itertuples():
        wordings = {(row.sentence_text, row.role), (row.counterpart_sentence_text, row.role)}
        if wordings & used:
            continue
        short, long = analysed(row.document), analysed(row.counterpart_document)
        gap, full = _at(short, row.predicate_start), _at(long, row.counterpart_predicate_start)
        if gap and full and (edits := couple(short, gap, long, full, row.role)):
            rows += [(couples, row.event, *edit) for edit in edits]
            used |= wordings
            couples += 1
    with staged_folder(out) as draft:
        table = pd.DataFrame(rows, columns=["couple", "event", *Edit._fields])
        table.to_csv(draft / EDITS, index=False, lineterminator="\n")
        write_manifest(
            draft,
            "pairs",
            PAIRS_FORMAT,
            instances_digest=digest_of(induced.SHIPPED / induced.INSTANCES),
            settings={},
            command=f"rolebook pairs --out {out}",
        )
    return out


def load_pairs() -> tuple[pd.DataFrame, list[MinimalPair]]:
    """The shipped pairs: their table of offsets, by name, and their texts in the same order."""
    made_from = read_manifest(SHIPPED, "pairs", PAIRS_FORMAT)["instances_digest"]
    if made_from != digest_of(induced.SHIPPED / induced.INSTANCES):
        raise RolebookError("The minimal pairs are of another version of the induced data.")
    table, texts = induced.read_instances(SHIPPED / EDITS), articles()
    pairs = [Edit(*row).applied(texts) for row in table[[*Edit._fields]].itertuples(index=False)]
    return table.set_index(pd.Index([pair.name for pair in pairs], name="pair")), pairs


def judged_pairs() -> pd.DataFrame:
    """A random sample of the pairs, by name, with whether the changed version is `grammatical`."""
    if read_manifest(JUDGED, "judged-pairs", 1)["pairs_digest"] != digest_of(SHIPPED / EDITS):
        raise RolebookError("The judged pairs are of another version of the minimal pairs.")
    return pd.read_csv(JUDGED / EDITS, index_col="pair")


def articles() -> dict[str, str]:
    """The text of each news article."""
    return {document.name: document.text for document in read_corpus(NEWS)}


def _at(text: Discourse, start: int) -> Proposition | None:
    return next((each for each in text.propositions if each.predicate.start == start), None)
