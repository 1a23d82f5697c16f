"""Train the neural labeller's adapters and head, on the linear labeller's data."""

import random
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from helpers.io.arrays import ARRAYS
from helpers.io.manifests import check_replaceable
from helpers.text.encoder import ROBERTA, Encoder
from helpers.text.labeller.lexicon import Lexicon
from helpers.text.labeller.model import SHIPPED, shipped_labeller
from helpers.text.labeller.network import RoleNetwork, pairs_of
from helpers.text.labeller.neural import NAME, NEURAL_FORMAT
from rolebook.datasets.propbank import read_frames
from rolebook.datasets.treebank import Treebank
from rolebook.training.epochs import Schedule, checkpoint_of, fit
from rolebook.training.labeller import gold_roles, gold_rolesets, store, training_bank

SHAPE: dict[str, Any] = {"adapted": 5, "rank": 16, "width": 256}
SCHEDULE = Schedule(epochs=5, rate=1.5e-3, decay=0.05)
# The linear labeller's weight in each decision, and what every role gets. Chosen on the dev split.
STACKING = {"predicate": 2.0, "role": 2.0, "bias": 0.7}
_WORDS_A_BATCH = 400
_EXAMPLE_TURNS = 3  # an epoch has one in so many of the frame files' examples
# Where the processor has it, half precision trains several times as fast.
_HAS_HALF = hasattr(torch.cpu, "get_capabilities") and bool(
    torch.cpu.get_capabilities().get("avx512_bf16")
)


def train(out: Path, sample: int | None = None) -> Path:
    """Train a labeller and store it in the folder `out`. The cache lets a stopped run go on."""
    check_replaceable(out, NAME, NEURAL_FORMAT)
    encoder = Encoder()
    probe = encoder.probe()
    with np.load(SHIPPED / ARRAYS) as arrays:
        lexicon, roles = Lexicon(dict(arrays)), arrays["roles"]
    bank = training_bank(read_frames(), sample)

    settings = {"shape": SHAPE, "schedule": SCHEDULE._asdict(), "sample": sample}
    checkpoint = checkpoint_of(repr((NAME, settings, ROBERTA, shipped_labeller().digest)))
    torch.manual_seed(0)
    network = RoleNetwork(encoder, len(roles), **SHAPE)
    if _HAS_HALF:
        encoder.model.bfloat16().set_attn_implementation("eager")  # the fused one is slow in half
    fit(
        network,
        lambda epoch: _batches(bank, epoch),
        lambda batch: [_loss(network, lexicon, roles.tolist(), bank.take(batch))],
        SCHEDULE,
        checkpoint,
    )

    weights = {name: value.half().numpy() for name, value in network.state_dict().items()}
    fields = {
        "encoder": ROBERTA._asdict(),
        "labeller": shipped_labeller().digest,
        "settings": settings | {"stacking": STACKING},
    }
    return store(out, NAME, NEURAL_FORMAT, {"probe": probe, "roles": roles, **weights}, fields)


def _batches(bank: Treebank, epoch: int) -> list[list[int]]:
    """An epoch's sentences by number. Those of a length go together, to spare padding."""
    generator = random.Random(epoch)
    numbers = [
        number
        for number, each in enumerate(bank.labelled)
        if not each.is_example or (number + epoch) % _EXAMPLE_TURNS == 0
    ]
    numbers.sort(key=lambda number: len(bank.sentences[number]) + 2 * generator.random())
    batches: list[list[int]] = []
    words = 0
    for number in numbers:
        if not batches or words >= _WORDS_A_BATCH:
            batches.append([])
            words = 0
        batches[-1].append(number)
        words += len(bank.sentences[number])
    return generator.sample(batches, len(batches))


def _loss(network: RoleNetwork, lexicon: Lexicon, roles: list[str], batch: Treebank) -> Tensor:
    pairs = pairs_of(batch.forest, lexicon, batch.rows, gold_rolesets(batch, lexicon))
    with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_HALF):
        words = network.words(batch.forest)
        as_predicates = network.predicate_logits(words)
        as_arguments = network.role_logits(words, pairs)

    labels = torch.tensor(gold_roles(batch, pairs.found, roles))
    of_roles = cross_entropy(as_arguments.float(), labels, reduction="sum")
    is_predicate = np.isin(batch.forest.rows, batch.rows)
    is_known = is_predicate | ~batch.is_example  # an example's other words may be predicates too
    targets, weights = torch.tensor(is_predicate).float(), torch.tensor(is_known).float()
    return of_roles + binary_cross_entropy_with_logits(
        as_predicates.float(), targets, weights, reduction="sum"
    )
