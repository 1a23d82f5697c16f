"""The neural head, trained afresh on gaps alone, so that a gold link and an induced one compare."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from helpers.implicit.neural.head import Head
from helpers.text.propositions import CORE
from rolebook.replication.linking.gap_examples import GapExample
from rolebook.training.epochs import Schedule, fit, shuffled_batches
from rolebook.training.neural_head import marginal_loss, new_head

# All of these were chosen on TNE's dev split.
_ON_EXTRA = Schedule(epochs=2, rate=5e-4, decay=0.1)
_ON_GOLD = Schedule(epochs=8, rate=5e-4, decay=0.1)
_SHAPE = {"coreference": False, "roles": len(CORE)}  # unread, but a seed's weights depend on it
_BATCH = 2
_LINKS_A_PREDICATE = 8

Texts = Sequence[Sequence[GapExample]]


def head_links(
    extra: Sequence[GapExample], gold: Sequence[GapExample], test: Texts, seed: int
) -> pd.DataFrame:
    """The links in `test` of a head that is trained on `extra`, and then on `gold`."""
    # The first texts' vectors set the scale of the inputs. That needs no labels.
    head = new_head([each.inputs for text in test for each in text], seed, **_SHAPE)
    if extra:
        _train(head, extra, _ON_EXTRA, seed)
    _train(head, gold, _ON_GOLD, seed)
    return _links(head, test)


def _train(head: Head, examples: Sequence[GapExample], schedule: Schedule, seed: int) -> None:
    def batches_of(epoch: int) -> list[list[GapExample]]:
        return shuffled_batches(examples, _BATCH, f"{seed} {epoch}")

    def losses_of(batch: list[GapExample]) -> Iterator[Tensor]:
        for example in batch:
            logits = head(example.inputs).link[example.rows]
            is_candidate, is_linked = map(torch.tensor, (example.is_candidate, example.is_linked))
            if example.is_gold:
                counted = is_candidate.float()
                yield cross_entropy(logits, is_linked.float(), counted, reduction="sum")
            else:
                yield marginal_loss(logits.masked_fill(~is_candidate, -1e4), is_linked)

    fit(head.train(), batches_of, losses_of, schedule, None)


def _links(head: Head, texts: Texts) -> pd.DataFrame:
    """Each predicate's best links, with the number of their `text`. A `confidence` is a logit."""
    links = []
    for number, examples in enumerate(texts):
        for example in examples:
            with torch.inference_mode():
                logits = head(example.inputs).link[example.rows].numpy()
            # Not `is_candidate`, which knows from the annotation what the sentence mentions.
            for row, scores, allowed in zip(
                example.rows, logits, example.is_elsewhere, strict=True
            ):
                best = [c for c in np.argsort(-scores) if allowed[c]][:_LINKS_A_PREDICATE]
                predicate = example.offsets[row, 0]
                links += [(number, predicate, *example.offsets[c, 1:], scores[c]) for c in best]
    names = ["text", "predicate_start", "antecedent_start", "antecedent_end", "confidence"]
    return pd.DataFrame(links, columns=names)
