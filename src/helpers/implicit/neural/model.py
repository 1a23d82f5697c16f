"""A trained neural linker: how it reads a text, and its stored form."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from helpers.errors import RolebookError
from helpers.implicit.links import checked_confidence
from helpers.implicit.neural.candidates import CandidateLink, candidates_of
from helpers.implicit.neural.restoring import link_table, may_be_taken, propositions_of
from helpers.implicit.neural.windows import Scores, Window, inputs_of, windows_of
from helpers.io.arrays import ARRAYS, digest_of, stored_arrays
from helpers.io.manifests import read_manifest, write_manifest
from helpers.io.paths import DATA, staged_folder
from helpers.io.progress import tracked
from helpers.text import Discourse, Proposition
from helpers.text.coreference.agreement import Agreement
from helpers.text.discourse import check_analysed
from helpers.text.encoder import Encoder, Pretrained

if TYPE_CHECKING:
    from helpers.implicit.neural.head import Head

NAME, NEURAL_FORMAT = "neural-linker", 1
SHIPPED = DATA / "models" / NAME
MIN_CONFIDENCE = 0.6  # chosen on TNE's dev split
# TNE's annotators accept "his critics of the director", which a reader does not.
_IF_TAKEN = 0.5  # the greatest confidence of a link whose slot may be filled already


class LinkNetwork(NamedTuple):
    """A pretrained `encoder`, and the `head` that was trained on its vectors."""

    encoder: Encoder
    head: "Head"

    def read(self, text: Discourse) -> Iterator[tuple[Window, Scores[NDArray[np.float32]]]]:
        """Each of the text's overlapping windows that has two phrases or more, with its scores."""
        for window in tracked(list(windows_of(text, self.encoder)), "Linking passages"):
            if len(window.phrases) > 1:
                yield window, self.scores(text, window)

    def scores(self, text: Discourse, window: Window) -> Scores[NDArray[np.float32]]:
        """The head's logits for one window."""
        import torch

        with torch.inference_mode():
            scores = self.head(inputs_of(text, window, self.encoder))
        return Scores(*(each.cpu().numpy() for each in scores))

    def candidates(self, text: Discourse) -> list[tuple[Proposition, CandidateLink]]:
        """The candidates of the labeller's predicates, and of the other nouns that name events."""
        predicates = {each.predicate for each in text.propositions}
        agreement, found = Agreement(text), list[CandidateLink]()
        for window, scores in self.read(text):
            is_event = scores.event > 0
            rows = [
                row
                for row, (head, _) in enumerate(window.phrases)
                if head in window.focus and head.pos != "AUX"
                if head in predicates or (head.pos == "NOUN" and is_event[row])
            ]
            found += candidates_of(window, scores, rows, agreement)
        propositions = propositions_of(text, (each.predicate for each in found))
        return [(propositions[each.predicate], each) for each in found]


class Calibration(NamedTuple):
    """Two logistic regressions: a bias, and then a weight for each of a candidate's features."""

    nouns: NDArray[np.float64]
    verbs: NDArray[np.float64]

    def confidence(self, proposition: Proposition, candidate: CandidateLink) -> float:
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
            self.network = LinkNetwork(opened, stored_head(arrays, shape).to(opened.device))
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

        >>> from helpers.text import analyse
        >>> text = analyse("The minister landed in France. The visit lasted three days.")
        >>> sorted(NeuralLinker().link(text)["phrase"])
        ['The visit of the minister', 'The visit to France']
        """
        check_analysed(text)
        least = checked_confidence(min_confidence)
        scored = [
            (proposition, candidate, confidence)
            for proposition, candidate in self.network.candidates(text)
            if (confidence := self.calibration.confidence(proposition, candidate)) >= least
        ]
        return link_table(text, scored).reset_index(drop=True)


def write_neural_linker(
    folder: Path, network: LinkNetwork, calibration: Calibration, fields: Mapping[str, Any]
) -> None:
    """Store a linker, with some fields for its manifest."""
    weights = network.head.state_dict().items()
    arrays: dict[str, Any] = {name: each.half().cpu().numpy() for name, each in weights}
    arrays |= {"probe": network.encoder.probe(), **calibration._asdict()}
    with staged_folder(folder) as draft:
        np.savez_compressed(draft / ARRAYS, **arrays)
        write_manifest(draft, NAME, NEURAL_FORMAT, **fields)
