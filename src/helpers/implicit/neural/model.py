"""A trained neural linker: how sure it is of each candidate, and its stored form."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from helpers.errors import RolebookError
from helpers.implicit.links import checked_confidence
from helpers.implicit.neural.candidates import FEATURES, PREPOSITIONS, CandidateLink
from helpers.implicit.neural.network import LinkNetwork, stored_network
from helpers.implicit.neural.restoring import link_table, may_be_taken, propositions_of
from helpers.io.arrays import ARRAYS, digest_of, stored_arrays
from helpers.io.manifests import read_manifest, write_manifest
from helpers.io.paths import DATA, staged_folder
from helpers.text import Discourse
from helpers.text.discourse import check_analysed
from helpers.text.encoder import Encoder, Pretrained

NAME, NEURAL_FORMAT = "neural-linker", 2
SHIPPED = DATA / "models" / NAME
# Chosen on the development splits. A gap's link must be likelier right than wrong.
MIN_CONFIDENCE, MIN_BROAD_CONFIDENCE = 0.5, 0.6
# TNE's annotators accept "his critics of the director", which a reader does not.
_IF_TAKEN = 0.5  # the greatest confidence of a broad link whose slot may be filled already


class Calibration(NamedTuple):
    """Logistic regressions, each a bias and then a weight for each of a candidate's features."""

    nouns: NDArray[np.float64]  # these two are for broad links
    verbs: NDArray[np.float64]
    gaps_of_nouns: NDArray[np.float64]
    gaps_of_verbs: NDArray[np.float64]

    def confidence(self, candidate: CandidateLink, broad: bool) -> float:
        """The probability that a candidate's link is right."""
        of_nouns, of_verbs = self[:2] if broad else self[2:]
        weights = of_verbs if candidate.is_verbal else of_nouns
        return float(expit(weights[0] + weights[1:] @ candidate.features))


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
            if self.manifest["format_version"] == 1:
                arrays |= _upgraded(arrays)
            self.calibration = Calibration(*map(arrays.pop, Calibration._fields))
            pretrained, probe = Pretrained(**self.manifest["encoder"]), arrays.pop("probe")
        opened = Encoder(pretrained, encoder, device)
        opened.check(probe, "linker")
        try:
            self.network = stored_network(opened, arrays, self.manifest["settings"])
        except (RuntimeError, KeyError, TypeError) as error:
            raise RolebookError(
                f"The linker in {path} is damaged: its arrays do not fit."
            ) from error

    def link(
        self, text: Discourse, min_confidence: float | None = None, broad: bool = False
    ) -> pd.DataFrame:
        """A row for each gap of a verb or a noun that the text is likely to fill.

        Args:
            text: A text from `analyse`.
            min_confidence: From 0 to 1. Less sure links are left out. By default 0.5, and for
                broad links 0.6.
            broad: Link as TNE's annotators did: to anything in another sentence that a preposition
                can join to the predicate, a mere setting too. A linker of format 1 always does.

        Returns:
            The table that `rolebook link` prints, in reading order. Sentences count from 0, and
            offsets are in characters. `phrase` is the predicate with its antecedent restored.

        >>> from helpers.text import analyse
        >>> text = analyse("Put the beans in a pot. Then simmer for an hour.")
        >>> NeuralLinker().link(text)["phrase"][0]
        'simmer the beans'
        """
        check_analysed(text)
        broad = broad or not self.network.gap_head
        default = MIN_BROAD_CONFIDENCE if broad else MIN_CONFIDENCE
        least = checked_confidence(default if min_confidence is None else min_confidence)
        candidates = self.network.candidates(text, broad)
        sure = [(self.calibration.confidence(each, broad), each) for each in candidates]
        sure = sorted((pair for pair in sure if pair[0] >= least), key=lambda pair: -pair[0])
        propositions = propositions_of(text, [each for _, each in sure])
        scored, filled = [], set()
        for confidence, each in sure:
            proposition = propositions[each.predicate]
            if broad and may_be_taken(proposition, each.form):
                confidence = min(confidence, _IF_TAKEN)
            if confidence >= least and (broad or (each.predicate, each.form) not in filled):
                scored.append((proposition, each, confidence))
                filled.add((each.predicate, each.form))
        return link_table(text, scored).reset_index(drop=True)


def _upgraded(arrays: Mapping[str, NDArray]) -> dict[str, NDArray]:
    """Format 1 has outputs for roles, which go, and no gap head, which gets no weight."""
    kept = 1 + len(PREPOSITIONS)
    outputs = {name: arrays[name][:kept] for name in ("outputs.weight", "outputs.bias")}
    unused = np.zeros(1 + len(FEATURES))
    regressions = {name: np.pad(arrays[name], (0, 1)) for name in ("nouns", "verbs")}
    return outputs | regressions | {"gaps_of_nouns": unused, "gaps_of_verbs": unused}


def write_neural_linker(
    folder: Path, network: LinkNetwork, calibration: Calibration, fields: Mapping[str, Any]
) -> None:
    """Store a linker, with some fields for its manifest."""
    arrays: dict[str, Any] = network.arrays()
    arrays |= {"probe": network.encoder.probe(), **calibration._asdict()}
    with staged_folder(folder) as draft:
        np.savez_compressed(draft / ARRAYS, **arrays)
        write_manifest(draft, NAME, NEURAL_FORMAT, **fields)
