"""Model-labelled samples of our own output: induced instances, and the linear linker's links."""

from pathlib import Path

import pandas as pd

from helpers.errors import RolebookError
from helpers.implicit import ArgumentLinker
from helpers.implicit.dataset import (
    INSTANCES,
    SHIPPED,
    SHIPPED_NEURAL,
    load_induced,
    read_instances,
)
from helpers.implicit.linking.model import SHIPPED as SHIPPED_LINKER
from helpers.implicit.linking.model import WEIGHTS
from helpers.io.arrays import digest_of
from helpers.io.manifests import read_manifest
from helpers.io.paths import DATA
from helpers.text.corpus import Document, read_corpus
from helpers.text.discourse import analyse_document
from rolebook.datasets.news import NEWS

JUDGEMENTS_FORMAT = 1
JUDGED_INSTANCES = SHIPPED.with_name("judgements")
JUDGED_NEURAL_INSTANCES = SHIPPED.with_name("judgements-neural")
TUNING = SHIPPED.with_name("tuning")
LADDER = SHIPPED.with_name("judgements-ladder")
JUDGED_LINKS_FORMAT = 1
JUDGED_LINKS = DATA / "judged" / "links"
_BANDS = {0.07: "0.07 to 0.15", 0.15: "0.15 to 0.3", 0.3: "0.3 or more"}
_EVERY, _OF_EACH = 50, 40  # articles; links


def held_out(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the events that were never read for a guard or a weight: three in four."""
    return table[table["event"] % 4 != 0]


def load_judgements() -> pd.DataFrame:
    """Instances with their `recipe`, whether each is `right`, and the kind of `error` if not."""
    return _judgements_in(JUDGED_INSTANCES, SHIPPED)


def load_neural_judgements() -> pd.DataFrame:
    """As `load_judgements`, for a sample of what each `model` keeps."""
    return _judgements_in(JUDGED_NEURAL_INSTANCES, SHIPPED_NEURAL)


def load_tuning() -> pd.DataFrame:
    """Judged candidates from the events that are not `held_out`, with the evidence on each."""
    read_manifest(TUNING, "tuning-judgements", JUDGEMENTS_FORMAT)
    table = read_instances(TUNING / "judgements.csv")
    # A blank is evidence that was not asked for.
    costly = table.filter(["same event", "link", "link's role"])
    return table.assign(**costly.apply(pd.to_numeric))


def load_ladder() -> pd.DataFrame:
    """A judged sample of the paper's recipe for each `rung`, with the result of every test."""
    read_manifest(LADDER, "ladder-judgements", JUDGEMENTS_FORMAT)
    return read_instances(LADDER / "judgements.csv")


def _judgements_in(folder: Path, data_set: Path) -> pd.DataFrame:
    judged = read_manifest(folder, "judgements", JUDGEMENTS_FORMAT)["instances_digest"]
    if judged != digest_of(data_set / INSTANCES):
        raise RolebookError("The judgements are of another version of the induced data.")
    return read_instances(folder / "judgements.csv")


def unseen_news() -> list[Document]:
    """The articles that have no induced instance, and so gave the linker nothing to learn."""
    seen = set(load_induced(model="linear")["document"])
    return [each for each in read_corpus(NEWS) if each.name not in seen]


def drawn_links(linker: ArgumentLinker) -> pd.DataFrame:
    """Draw the sample, shuffled: equally many links from each band of confidence."""
    articles = unseen_news()[::_EVERY]
    links = pd.concat(linker.link(analyse_document(a), min(_BANDS)) for a in articles)
    links["band"] = pd.cut(
        links["confidence"], [*_BANDS, 2], right=False, labels=[*_BANDS.values()]
    )
    drawn = links.groupby("band").sample(_OF_EACH, random_state=0)
    return drawn.sample(frac=1, random_state=0, ignore_index=True)


def judged_links() -> tuple[pd.DataFrame, dict[str, str]]:
    """The sample, stand-off, with whether each link is `right`; and the text of each article."""
    links = _links_in(JUDGED_LINKS, SHIPPED_LINKER / WEIGHTS)
    wanted = set(links["document"])
    return links, {each.name: each.text for each in unseen_news() if each.name in wanted}


def _links_in(folder: Path, weights: Path) -> pd.DataFrame:
    judged = read_manifest(folder, "judged-links", JUDGED_LINKS_FORMAT)["weights_digest"]
    if judged != digest_of(weights):
        raise RolebookError("The judged links are those of another version of the linker.")
    return read_instances(folder / "links.csv")
