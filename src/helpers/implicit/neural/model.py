"""A trained neural linker: its stored form, and the table that it makes of a text."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from helpers.errors import RolebookError
from helpers.implicit.linking.protocol import COLUMNS, Found, checked_confidence, link_row
from helpers.implicit.neural.candidates import Candidate
from helpers.implicit.neural.network import Network
from helpers.implicit.neural.restoring import MODIFIER, Restoration, may_be_taken, roles_of
from helpers.io.arrays import ARRAYS, digest_of, stored_arrays
from helpers.io.manifests import read_manifest, write_manifest
from helpers.io.paths import DATA, staged_folder
from helpers.text import Chains, Discourse, Proposition, Token
from helpers.text.coreference.pronouns import is_plural_pronoun
from helpers.text.discourse import check_analysed
from helpers.text.encoder import Encoder, Pretrained
from helpers.text.meanings import meaning_of
from helpers.text.phrases import in_full, with_conjuncts
from helpers.text.propositions import CORE

NAME, NEURAL_FORMAT = "neural-linker", 1
SHIPPED = DATA / "models" / NAME
MIN_CONFIDENCE = 0.6  # chosen on TNE's dev split
# TNE's annotators accept "his critics of the director", which a reader does not.
_IF_TAKEN = 0.5  # the greatest confidence of a link whose slot may be filled already


class Calibration(NamedTuple):
    """Two logistic regressions: a bias, and then a weight for each of a candidate's features."""

    nouns: NDArray[np.float64]
    verbs: NDArray[np.float64]

    def confidence(self, proposition: Proposition, candidate: Candidate) -> float:
        """The probability that a candidate's link is right."""
        weights = self.verbs if candidate.predicate.pos == "VERB" else self.nouns
        fitted = float(expit(weights[0] + weights[1:] @ candidate.features))
        return min(fitted, _IF_TAKEN if may_be_taken(proposition, candidate.preposition) else 1)


class NeuralLinker:
    """A linker of implicit arguments that reads with a pretrained encoder.

    The encoder is downloaded the first time, about 500 MB. Where it or PyTorch cannot be had, a
    `RolebookError` says what to do.

    Args:
        folder: What `rolebook train --model neural-linker` wrote; None for the shipped one.
        encoder: A folder that holds a copy of the encoder, in place of the Hugging Face hub.
        device: Where PyTorch computes, such as `cpu`, `cuda` or `mps`.
    """

    def __init__(
        self,
        folder: str | Path | None = None,
        encoder: str | Path | None = None,
        device: str = "cpu",
    ) -> None:
        path = SHIPPED if folder is None else Path(folder)
        self.manifest = read_manifest(path, NAME, NEURAL_FORMAT)
        with stored_arrays("linker", path) as arrays:
            self.digest = digest_of(path / ARRAYS)
            self.calibration = Calibration(arrays.pop("nouns"), arrays.pop("verbs"))
            pretrained, probe = Pretrained(**self.manifest["encoder"]), arrays.pop("probe")
            shape = self.manifest["settings"]["shape"]
        opened = Encoder(pretrained, encoder, device)
        opened.check(probe, "linker")
        from helpers.implicit.neural.head import stored_head

        try:
            self.network = Network(opened, stored_head(arrays, shape).to(opened.device))
        except (RuntimeError, KeyError, TypeError) as error:
            raise RolebookError(
                f"The linker in {path} is damaged: its arrays do not fit."
            ) from error

    def link(self, text: Discourse, min_confidence: float = MIN_CONFIDENCE) -> pd.DataFrame:
        """A row for each predicate and entity of another sentence that are likely to be linked.

        Args:
            text: A text from `analyse`.
            min_confidence: From 0 to 1. Less sure links are left out.

        Returns:
            The table that `rolebook link` prints, in reading order. Sentences count from 0, and
            offsets are in characters. `phrase` is the predicate with its antecedent restored.
        """
        check_analysed(text)
        least = checked_confidence(min_confidence)
        scored = [
            (proposition, candidate, confidence)
            for proposition, candidate in self.network.candidates(text)
            if (confidence := self.calibration.confidence(proposition, candidate)) >= least
        ]
        return link_table(text, scored).reset_index(drop=True)


def link_table(
    text: Discourse, scored: Sequence[tuple[Proposition, Candidate, float]]
) -> pd.DataFrame:
    """Some candidates with their confidences as links, indexed by their places in `scored`."""
    order = sorted(range(len(scored)), key=lambda n: (scored[n][1].predicate.start, -scored[n][2]))
    ranked = [scored[place] for place in order]
    roles = roles_of(text, [Restoration(p, c.preposition, c.antecedent) for p, c, _ in ranked])
    rows, filled = {}, {(p.predicate, a.role) for p, _, _ in ranked for a in p.arguments}
    chains = cache(lambda: Chains([text]))
    for place, wanted in zip(order, roles, strict=True):
        proposition, candidate, confidence = scored[place]
        predicate = candidate.predicate
        if candidate.preposition == "by" and (predicate, "ARG0") in filled:
            continue  # a second agent is the likeliest link to accuse someone wrongly
        # A core role has one filler, and the surest link comes first.
        role = MODIFIER if wanted in CORE and (predicate, wanted) in filled else wanted
        filled.add((predicate, role))
        antecedent, name = (
            in_full(text.sentences[phrase.head.sentence], phrase)
            for phrase in (candidate.antecedent, candidate.name)
        )
        if is_plural_pronoun(candidate.name.head):
            name = _people(chains(), candidate.name.head) or name
        meaning = meaning_of(proposition.roleset, role)
        link = Found(
            proposition, role, meaning, candidate.preposition, antecedent, name, confidence
        )
        rows[place] = link_row(text, link, "neural")
    return pd.DataFrame([*rows.values()], [*rows], COLUMNS)


def _people(chains: Chains, they: Token) -> list[Token]:
    """*Ann and Tom* for *they*. The head cannot say that, since it knows the two only apart."""
    mention = chains.at(they)
    first = chains.of(mention)[0] if mention else None
    if not first or not first.head.dependents("conj"):
        return []
    return with_conjuncts(first.discourse.sentences[first.head.sentence], first.head, first.span)


def write_neural_linker(
    folder: Path, network: Network, calibration: Calibration, fields: Mapping[str, Any]
) -> None:
    """Store a linker, with some fields for its manifest."""
    weights = network.head.state_dict().items()
    arrays: dict[str, Any] = {name: each.half().cpu().numpy() for name, each in weights}
    arrays |= {"probe": network.encoder.probe(), **calibration._asdict()}
    with staged_folder(folder) as draft:
        np.savez_compressed(draft / ARRAYS, **arrays)
        write_manifest(draft, NAME, NEURAL_FORMAT, **fields)
