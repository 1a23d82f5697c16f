"""Train the neural linker: gather its examples, fit its head, and calibrate its confidence."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from helpers.implicit.neural.candidates import FEATURES
from helpers.implicit.neural.model import (
    NAME,
    NEURAL_FORMAT,
    Calibration,
    LinkNetwork,
    write_neural_linker,
)
from helpers.implicit.neural.restoring import link_table
from helpers.io.manifests import check_replaceable
from helpers.io.progress import tracked
from helpers.text import Discourse, RoleLabeller
from helpers.text.encoder import ROBERTA, Encoder
from helpers.text.parser import parser_name
from rolebook.datasets.annotated import Linked
from rolebook.datasets.overlap import overlaps_a_test
from rolebook.datasets.qanom import read_qanom
from rolebook.datasets.semeval import TRAINING, read_semeval
from rolebook.datasets.tne import Gaps, read_tne
from rolebook.datasets.x_amr import read_x_amr
from rolebook.training.epochs import checkpoint_of
from rolebook.training.examples import gum_for_training, induced_examples
from rolebook.training.neural_examples import (
    Supervised,
    from_slots,
    from_tne,
    with_hidden_arguments,
)
from rolebook.training.neural_head import EPOCHS, SHAPE, WindowExample, examples_of, fit_head

# How many texts, or for QANom sentences. Each costs encoding, and two hours must do.
SIZES = {"hidden": 500, "induced": 300, "qanom": 3000}
STORY_SHARE = 0.6  # of SemEval's training story; the experiment sets a threshold on the rest
_SOURCES = ["tne", "gum", "allsides-news", "semeval-links", "qanom", "x-amr"]

Judge = Callable[[pd.DataFrame], pd.DataFrame]


def read_supervised(
    labeller: RoleLabeller, sample: int | None = None
) -> Iterator[tuple[str, list[Supervised]]]:
    """Each kind of training data in turn; with `sample`, at most so many texts of each."""
    sizes = {name: min(size, sample or size) for name, size in SIZES.items()}
    texts = read_tne("train", sample, labeller)
    tne = [from_tne(text, links) for text, links in texts if not overlaps_a_test(text.text)]
    yield "tne", tne
    chains = [(each.text, each.entities) for each in tne[: sizes["hidden"]]]
    for each in gum_for_training(labeller)[:sample]:
        chains.append((each.discourse, {head: m.chain for head, m in each.by_head.items()}))
    yield "hidden", [with_hidden_arguments(*each) for each in chains]
    yield "induced", [from_slots(each) for each in induced_examples(labeller, sizes["induced"])]
    yield "semeval", [from_slots(split_story(read_semeval(TRAINING, labeller))[0])]
    text, events = read_qanom("train", sizes["qanom"], labeller)
    yield "qanom", [Supervised(text, events=events)]


def split_story(story: Linked) -> tuple[Linked, Linked]:
    """The story with the cases that the head learns from, and with the rest."""
    cut = STORY_SHARE * len(story.discourse.sentences)
    early = [case for case in story.cases if case.slot.predicate.sentence < cut]
    late = [case for case in story.cases if case.slot.predicate.sentence >= cut]
    return replace(story, cases=early), replace(story, cases=late)


def encoded(name: str, texts: Sequence[Supervised], encoder: Encoder) -> list[WindowExample]:
    """The examples of one kind of data."""
    shown = tracked(texts, f"Encoding {name}")
    # A slot's filler must be in its window, so those texts are read as a user's are.
    overlap = name in ("induced", "semeval")
    return [example for text in shown for example in examples_of(text, encoder, overlap)]


def judged_candidates(
    network: LinkNetwork, texts: Iterable[tuple[Discourse, Judge]]
) -> pd.DataFrame:
    """Every candidate that people's labels can judge, with its `FEATURES` and if it is `right`."""
    tables = []
    for text, judge in texts:
        found = network.candidates(text)
        links = link_table(text, [(p, c, float(expit(c.features[0]))) for p, c in found])
        features = pd.DataFrame([c.features for _, c in found], columns=[*FEATURES], dtype=float)
        tables.append(judge(links.join(features)))
    return pd.concat(tables, ignore_index=True)


def calibrate(
    network: LinkNetwork, labeller: RoleLabeller, sample: int | None = None
) -> Calibration:
    """Fit the confidence on the development splits."""
    # To a user, a link to what the sentence says already is wrong.
    nouns = (
        (text, partial(Gaps(text, annotation).judged, strict=True))
        for text, annotation in read_tne("dev", sample, labeller)
    )
    verbs = ((each.text, each.judged) for each in read_x_amr("dev", sample, labeller))
    # A verb's link must have its role right too: "said from the minister" has the right entity.
    return Calibration(
        _regression(judged_candidates(network, nouns), "right"),
        _regression(judged_candidates(network, verbs), "exact"),
    )


def _regression(judged: pd.DataFrame, verdict: str) -> NDArray[np.float64]:
    model = LogisticRegression(max_iter=1000).fit(judged[[*FEATURES]], judged[verdict])
    return np.concatenate([model.intercept_, model.coef_[0]])


def train(out: Path, labeller: RoleLabeller, sample: int | None = None) -> Path:
    """Train a linker and store it in the folder `out`. The cache lets a stopped run go on."""
    check_replaceable(out, NAME, NEURAL_FORMAT)
    encoder = Encoder(keep=True)
    examples = [
        example
        for name, texts in read_supervised(labeller, sample)
        for example in encoded(name, texts, encoder)
    ]
    settings = {"shape": SHAPE, "epochs": EPOCHS, "sizes": SIZES, "sample": sample}
    recipe = repr((settings, ROBERTA, labeller.digest, len(examples)))
    checkpoint = checkpoint_of(recipe)
    # Rounded as it will be stored, so that the calibration is of the stored head.
    network = LinkNetwork(encoder, fit_head(examples, checkpoint).half().float())

    print("Calibrating the confidence.", file=sys.stderr)
    calibration = calibrate(network, labeller, sample)
    fields = {
        "encoder": ROBERTA._asdict(),
        "sources": _SOURCES,
        "parser": parser_name(),
        "labeller": labeller.digest,
        "settings": settings,
        "command": f"rolebook train --model {NAME} --out {out}",
    }
    write_neural_linker(out, network, calibration, fields)
    return out
