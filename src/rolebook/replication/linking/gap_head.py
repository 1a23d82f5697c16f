"""The neural head, trained afresh on gaps alone, so that a gold link and an induced one compare."""

from collections.abc import Iterator, Sequence
from copy import deepcopy

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from helpers.implicit.neural.head import Head
from rolebook.replication.linking.gap_examples import Example
from rolebook.training.epochs import Schedule, fit, shuffled_batches
from rolebook.training.neural_head import marginal_loss, new_head

# All of these were chosen on TNE's dev split.
_ON_EXTRA = Schedule(epochs=2, rate=5e-4, decay=0.1)
_ON_GOLD = Schedule(epochs=8, rate=5e-4, decay=0.1)
_BATCH = 2
_LINKS_A_PREDICATE = 8

Texts = Sequence[Sequence[Example]]


def curve_links(
    extra: Sequence[Example], golds: Texts, test: Texts, seed: int
) -> list[pd.DataFrame]:
    """For each of `golds`, the links in `test` of a head trained on `extra` and then on it."""
    # The first texts' vectors set the scale of the inputs. That needs no labels.
    start = new_head([each.inputs for text in test for each in text], seed, coreference=False)
    if extra:
        _train(start, extra, _ON_EXTRA, seed)
    return [_links(_train(deepcopy(start), gold, _ON_GOLD, seed), test) for gold in golds]


def _train(head: Head, examples: Sequence[Example], schedule: Schedule, seed: int) -> Head:
    def batches_of(epoch: int) -> list[list[Example]]:
        return shuffled_batches(examples, _BATCH, f"{seed} {epoch}")

    def losses_of(batch: list[Example]) -> Iterator[Tensor]:
        for example in batch:
            logits = head(example.inputs).link[example.rows]
            is_candidate, is_linked = map(torch.tensor, (example.is_candidate, example.is_linked))
            if example.is_gold:
                counted = is_candidate.float()
                yield cross_entropy(logits, is_linked.float(), counted, reduction="sum")
            else:
                yield marginal_loss(logits.masked_fill(~is_candidate, -1e4), is_linked)

    fit(head.train(), batches_of, losses_of, schedule, None)
    return head


def _links(head: Head, texts: Texts) -> pd.DataFrame:
    """Each predicate's best links, with the number of their `text`. A `confidence` is a logit."""
    links = []
    for number, examples in enumerate(texts):
        for example in examples:
            with torch.inference_mode():
                logits = head(example.inputs).link[example.rows].numpy()
            # Not `is_candidate`, which knows from the annotation what the sentence mentions.
            for row, own, allowed in zip(example.rows, logits, example.is_elsewhere, strict=True):
                best = [c for c in np.argsort(-own) if allowed[c]][:_LINKS_A_PREDICATE]
                predicate = example.offsets[row, 0]
                links += [(number, predicate, *example.offsets[c, 1:], own[c]) for c in best]
    names = ["text", "predicate_start", "antecedent_start", "antecedent_end", "confidence"]
    return pd.DataFrame(links, columns=names)
