"""Train the gap head on the labelled gaps, starting from the broad head."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from helpers.implicit.neural.gap_head import GapHead
from helpers.implicit.neural.grammar import FORMS
from helpers.implicit.neural.head import Head
from helpers.implicit.neural.network import LinkNetwork
from helpers.implicit.neural.windows import GapScores, Inputs, inputs_of
from helpers.text import Token
from rolebook.datasets.labelled_gaps import Passage
from rolebook.datasets.marking import Span
from rolebook.training.epochs import Schedule, fit, shuffled_batches
from rolebook.training.neural_head import marginal_loss

# All of these were chosen on the development passages.
GAP_SHAPE = {"width": 256, "layers": 2, "pair_width": 128}
GAP_SCHEDULE = Schedule(epochs=4, rate=6e-4, decay=0.1)
_BATCH = 2
LOSS_WEIGHTS = {"link": 1.0, "choice": 1.0, "form": 0.5, "coreference": 0.3}


class LabelledWindow(NamedTuple):
    """A window's inputs and the broad head's logits; and a row, form and fillers for each gap."""

    inputs: Inputs
    broad_link: Tensor
    broad_coreference: Tensor
    rows: Tensor
    forms: Tensor
    is_filler: Tensor
    chains: Tensor  # for each noun; -1 where it fills no gap, since readers chained only fillers


def windows_in(passage: Passage, network: LinkNetwork) -> Iterator[LabelledWindow]:
    """Encode each window of a passage, with the gaps that its first reader found there."""
    for window in network.windows(passage.text):
        inputs = inputs_of(passage.text, window, network.encoder)
        heads = np.array([phrase.head for phrase in window.phrases])
        predicates, nouns = heads[inputs.is_predicate], heads[inputs.is_noun]
        rows, forms, fillers, chains = [], [], [], np.full(len(nouns), -1)
        for gap in passage.readings[0]:
            is_filler = _are_among(nouns, gap.mentions)
            if len(gap.filler) == 1:  # "salt and pepper" fill one gap, but do not corefer
                chains[is_filler] = is_filler.argmax()
            if is_filler.any():
                for row in np.flatnonzero(_are_among(predicates, [gap.predicate]))[-1:]:
                    rows.append(row)
                    forms.append(FORMS.index(gap.form))
                    fillers.append(is_filler)
        with torch.no_grad():
            broad = network.head(inputs)
        are_fillers = np.reshape(fillers, (len(rows), len(nouns))).astype(bool)
        targets = np.array(rows, int), np.array(forms, int), are_fillers, chains
        yield LabelledWindow(inputs, broad.link, broad.coreference, *map(torch.tensor, targets))


def _are_among(heads: Sequence[Token] | np.ndarray, words: Sequence[Span]) -> np.ndarray:
    found = [any(head.start < end and start < head.end for start, end in words) for head in heads]
    return np.array(found, bool)


def losses_of(scores: GapScores[Tensor], window: LabelledWindow) -> dict[str, Tensor]:
    """Is this pair a link? Of a gap's candidates, which? In which form? Do two nouns corefer?"""
    rows, is_filler, chains = window.rows, window.is_filler, window.chains
    is_link = torch.zeros_like(scores.link).index_add(0, rows, is_filler.float()).clamp(max=1)
    # Or a filler with many mentions would count as many gaps.
    weights = is_link.sum(1, keepdim=True).clamp(min=1).rsqrt().expand_as(is_link)
    of_form = scores.form[rows].log_softmax(-1)[torch.arange(len(rows)), :, window.forms]
    is_known = ((chains >= 0)[:, None] | (chains >= 0)).triu(1).float()
    corefer = (chains[:, None] == chains).float()
    return {
        "link": cross_entropy(scores.link, is_link, weights, reduction="sum"),
        "choice": marginal_loss(scores.link[rows], is_filler),
        "form": -((of_form * is_filler).sum(1) / is_filler.sum(1)).sum(),
        "coreference": cross_entropy(scores.coreference, corefer, is_known, reduction="sum"),
    }


def fit_gap_head(
    windows: Sequence[LabelledWindow], broad: Head, checkpoint: Path | None = None
) -> GapHead:
    """Train a gap head, whose layers over the phrases start as those of the `broad` one."""
    torch.manual_seed(0)
    head = GapHead(len(broad.mean), **GAP_SHAPE)
    head.load_state_dict(broad.state_dict(), strict=False)

    def batches_of(epoch: int) -> list[list[LabelledWindow]]:
        return shuffled_batches(windows, _BATCH, epoch)

    def summed_losses(batch: list[LabelledWindow]) -> Iterator[Tensor]:
        for window in batch:
            losses = losses_of(head(*window[:3]), window)
            yield torch.stack([LOSS_WEIGHTS[name] * loss for name, loss in losses.items()]).sum()

    fit(head, batches_of, summed_losses, GAP_SCHEDULE, checkpoint)
    return head
