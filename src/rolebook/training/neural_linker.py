"""Train the neural linker: its broad head, then its gap head, and then its confidence."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from helpers.implicit.neural.candidates import FEATURES
from helpers.implicit.neural.head import Head
from helpers.implicit.neural.model import NAME, NEURAL_FORMAT, Calibration, write_neural_linker
from helpers.implicit.neural.network import LinkNetwork
from helpers.implicit.neural.restoring import link_table, propositions_of
from helpers.io.manifests import check_replaceable
from helpers.io.progress import tracked
from helpers.text import Discourse, RoleLabeller
from helpers.text.encoder import ROBERTA, Encoder
from helpers.text.parser import parser_name
from rolebook.datasets.labelled_gaps import read_gaps, read_passages
from rolebook.datasets.overlap import overlaps_a_test
from rolebook.datasets.qanom import read_qanom
from rolebook.datasets.tne import Gaps, read_tne
from rolebook.datasets.x_amr import read_x_amr
from rolebook.training.epochs import checkpoint_of
from rolebook.training.gap_head import (
    GAP_SCHEDULE,
    GAP_SHAPE,
    LabelledWindow,
    fit_gap_head,
    windows_in,
)
from rolebook.training.neural_examples import Supervised, from_tne
from rolebook.training.neural_head import EPOCHS, SHAPE, examples_of, fit_head

_EVENT_SENTENCES = 3000  # of QANom
_TNE_TEXTS = 250  # of its development split, which are plenty for a dozen weights

Judge = Callable[[pd.DataFrame], pd.DataFrame]


def broad_head(encoder: Encoder, labeller: RoleLabeller, sample: int | None = None) -> Head:
    """A head that has learnt TNE's links and coreference, and which nouns name events."""
    texts = read_tne("train", sample, labeller)
    known = [from_tne(text, links) for text, links in texts if not overlaps_a_test(text.text)]
    text, events = read_qanom("train", sample or _EVENT_SENTENCES, labeller)
    known.append(Supervised(text, events=events))
    examples = [e for each in tracked(known, "Encoding TNE") for e in examples_of(each, encoder)]
    recipe = repr((SHAPE, EPOCHS, ROBERTA, labeller.digest, len(examples)))
    # Rounded as it will be stored, since all that follows is fitted to its scores.
    return fit_head(examples, checkpoint_of(recipe)).half().float()


def labelled_windows(
    network: LinkNetwork, labeller: RoleLabeller, sample: int | None = None
) -> list[LabelledWindow]:
    """The training passages, or the first `sample`, ready for a gap head."""
    passages = tracked(read_passages("train", sample, labeller), "Encoding the labelled gaps")
    return [window for passage in passages for window in windows_in(passage, network)]


def judged_candidates(
    network: LinkNetwork, texts: Iterable[tuple[Discourse, Judge]], broad: bool
) -> pd.DataFrame:
    """Every candidate that the labels can judge, with its `FEATURES` and if it is `right`."""
    tables = []
    for text, judge in texts:
        found = network.candidates(text, broad)
        said = propositions_of(text, found)
        links = link_table(text, [(said[c.predicate], c, expit(c.features[1])) for c in found])
        features = pd.DataFrame([c.features for c in found], columns=[*FEATURES], dtype=float)
        tables.append(judge(links.join(features.assign(is_verbal=[c.is_verbal for c in found]))))
    return pd.concat(tables, ignore_index=True)


def calibrate(
    network: LinkNetwork, labeller: RoleLabeller, sample: int | None = None
) -> Calibration:
    """Fit the confidence on the development splits."""
    # To a user, a link to what the sentence says already is wrong.
    nouns = (
        (text, partial(Gaps(text, annotation).judged, strict=True))
        for text, annotation in read_tne("dev", sample or _TNE_TEXTS, labeller)
    )
    verbs = ((each.text, each.judged) for each in read_x_amr("dev", sample, labeller))
    passages = ((each.text, each.judged) for each in read_passages("dev", sample, labeller))
    gaps = judged_candidates(network, passages, broad=False)
    is_verbal = gaps["is_verbal"].astype(bool)
    return Calibration(
        _regression(judged_candidates(network, nouns, broad=True)),
        _regression(judged_candidates(network, verbs, broad=True)),
        _regression(gaps[~is_verbal]),
        _regression(gaps[is_verbal]),
    )


def _regression(judged: pd.DataFrame) -> NDArray[np.float64]:
    model = LogisticRegression(max_iter=1000).fit(judged[[*FEATURES]], judged["right"])
    return np.concatenate([model.intercept_, model.coef_[0]])


def train(out: Path, labeller: RoleLabeller, sample: int | None = None) -> Path:
    """Train a linker and store it in the folder `out`. The cache lets a stopped run go on."""
    check_replaceable(out, NAME, NEURAL_FORMAT)
    encoder = Encoder(keep=True)
    network = LinkNetwork(encoder, broad_head(encoder, labeller, sample))
    settings = {"shape": SHAPE, "epochs": EPOCHS, "gap_shape": GAP_SHAPE, "sample": sample}
    settings["gap_epochs"] = GAP_SCHEDULE.epochs
    windows = labelled_windows(network, labeller, sample)
    checkpoint = checkpoint_of(repr((settings, ROBERTA, labeller.digest, len(windows))))
    gap_head = fit_gap_head(windows, network.head, checkpoint)
    network = network._replace(gap_head=gap_head.half().float())

    print("Calibrating the confidence.", file=sys.stderr)
    fields = {
        "encoder": ROBERTA._asdict(),
        "sources": ["tne", "qanom", "x-amr", *read_gaps().passages["source"].unique()],
        "parser": parser_name(),
        "labeller": labeller.digest,
        "settings": settings,
        "command": f"rolebook train --model {NAME} --out {out}",
    }
    write_neural_linker(out, network, calibrate(network, labeller, sample), fields)
    return out
