"""Train the broad head on windows whose vectors are computed already."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from helpers.implicit.neural.candidates import PREPOSITIONS
from helpers.implicit.neural.head import Head
from helpers.implicit.neural.windows import Inputs, Scores, Window, inputs_of, windows_of
from helpers.text.encoder import Encoder
from rolebook.training.epochs import Schedule, fit, shuffled_batches
from rolebook.training.neural_examples import Supervised

# All of these were chosen on TNE's dev split.
SHAPE: dict[str, Any] = {"width": 256, "layers": 2, "pair_width": 128, "coreference": True}
EPOCHS = 8
_RATE, _DECAY, _BATCH = 1.2e-3, 0.1, 8
_PREDICATE_WEIGHT = 2.0  # TNE links every noun phrase, and we are asked about predicates
_LOSS_WEIGHTS = {"link": 1.0, "coreference": 0.7, "preposition": 0.3, "event": 1.0}


class WindowExample(NamedTuple):
    """A window's inputs and targets. A target of -1 is unknown, and so is a row of weight 0."""

    inputs: Inputs
    sample_weights: NDArray[np.float32]
    prepositions: NDArray[np.int32]  # for each pair, those that link it, as bits
    entities: NDArray[np.int64]
    events: NDArray[np.int64]


def examples_of(known: Supervised, encoder: Encoder) -> Iterator[WindowExample]:
    """Encode each window of a text in which something is known."""
    for window in windows_of(known.text, encoder, overlap=False):
        targets = _targets(known, window)
        weights, _, entities, events = targets
        if weights.any() or (entities >= 0).any() or (events >= 0).any():
            yield WindowExample(inputs_of(known.text, window, encoder), *targets)


def _targets(known: Supervised, window: Window) -> tuple[Any, ...]:
    heads = [phrase.head for phrase in window.phrases]
    number = {entity: n for n, entity in enumerate(dict.fromkeys(known.entities.values()))}
    entities = np.array([number.get(known.entities.get(head), -1) for head in heads], int)
    weights = np.zeros(len(heads), np.float32)
    prepositions = np.zeros((len(heads), len(heads)), np.int32)
    for row, head in enumerate(heads):
        if head in known.links:
            weights[row] = _PREDICATE_WEIGHT if head in known.text.proposition_of else 1
            for entity, given in known.links[head].items():
                bits = sum(1 << PREPOSITIONS.index(each) for each in given if each in PREPOSITIONS)
                prepositions[row, entities == number.get(entity, -2)] = bits
    events = np.array([known.events.get(head, -1) for head in heads], int)
    return weights, prepositions, entities, events


def loss_of(scores: Scores[Tensor], example: WindowExample) -> Tensor:
    """The sum of a window's losses, over all that is known of it."""
    is_noun, weights = torch.tensor(example.inputs.is_noun), torch.tensor(example.sample_weights)
    bits, entities = torch.tensor(example.prepositions), torch.tensor(example.entities)
    is_other = ~torch.eye(len(is_noun), dtype=torch.bool)
    is_linked = (bits > 0) & is_other
    counted = weights[:, None] * (is_other & is_noun)
    losses = {"link": cross_entropy(scores.link, is_linked.float(), counted, reduction="sum")}

    both_known = ((entities >= 0)[:, None] & (entities >= 0)).triu(1).float()
    corefer = (entities[:, None] == entities).float()
    losses["coreference"] = 2 * cross_entropy(
        scores.coreference, corefer, both_known, reduction="sum"
    )

    accepted = bits[is_linked][:, None] >> torch.arange(len(PREPOSITIONS)) & 1
    losses["preposition"] = marginal_loss(scores.preposition[is_linked], accepted > 0)

    events = torch.tensor(example.events)
    is_known = (events >= 0).float()
    losses["event"] = cross_entropy(scores.event, (events > 0).float(), is_known, reduction="sum")
    return torch.stack([_LOSS_WEIGHTS[name] * loss for name, loss in losses.items()]).sum()


def marginal_loss(logits: Tensor, is_right: Tensor) -> Tensor:
    """Minus the log probability of all the right answers together, summed over the rows."""
    return (logits.logsumexp(-1) - logits.masked_fill(~is_right, -1e4).logsumexp(-1)).sum()


def new_head(inputs: Sequence[Inputs], seed: int = 0, **shape: Any) -> Head:
    """An untrained head of `SHAPE`, which scales vectors as the first few `inputs` need."""
    torch.manual_seed(seed)
    vectors = np.concatenate([each.vectors for each in inputs[:200]], dtype=np.float32)
    head = Head(vectors.shape[1], **SHAPE | shape)
    head.mean[:], head.spread[:] = torch.tensor(vectors.mean(0)), torch.tensor(vectors.std(0))
    return head


def fit_head(
    examples: Sequence[WindowExample],
    checkpoint: Path | None = None,
    epochs: int = EPOCHS,
    **shape: Any,
) -> Head:
    """Train a head of `SHAPE`. Each epoch is saved at `checkpoint`, and goes on from there."""
    head = new_head([each.inputs for each in examples], **shape)

    def batches_of(epoch: int) -> list[list[WindowExample]]:
        return shuffled_batches(examples, _BATCH, epoch)

    def losses_of(batch: list[WindowExample]) -> Iterator[Tensor]:
        return (loss_of(head(example.inputs), example) for example in batch)

    fit(head, batches_of, losses_of, Schedule(epochs, _RATE, _DECAY), checkpoint)
    return head
