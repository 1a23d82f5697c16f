"""Train the neural labeller's adapters and head, on the linear labeller's data."""

import random
import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from helpers.io.arrays import ARRAYS
from helpers.io.manifests import check_replaceable, write_manifest
from helpers.io.paths import staged_folder
from helpers.sources import catalogue
from helpers.text.encoder import ROBERTA, Encoder
from helpers.text.labeller.forest import Forest
from helpers.text.labeller.lexicon import Lexicon
from helpers.text.labeller.model import SHIPPED, shipped_labeller
from helpers.text.labeller.network import Network
from helpers.text.labeller.neural import NAME, NEURAL_FORMAT
from helpers.text.labeller.pairs import pairs_of
from helpers.text.parser import parser_name
from helpers.text.sentences import Sentence
from rolebook.datasets.propbank import SOURCES, read_frames, read_treebank
from rolebook.datasets.treebank import Treebank
from rolebook.training.epochs import Schedule, checkpoint_of, fit
from rolebook.training.labeller import unseen_examples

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


class _Predicate(NamedTuple):
    position: int
    roleset: int
    roles: dict[int, int]  # by the position of the argument's root; 0 is no role


class _Labelled(NamedTuple):
    sentence: Sentence
    predicates: list[_Predicate]
    is_complete: bool  # an example marks only one predicate


def train(out: Path, sample: int | None = None) -> Path:
    """Train a labeller and store it in the folder `out`. The cache lets a stopped run go on."""
    check_replaceable(out, NAME, NEURAL_FORMAT)
    encoder = Encoder()
    probe = encoder.probe()
    with np.load(SHIPPED / ARRAYS) as arrays:
        lexicon, roles = Lexicon(dict(arrays)), arrays["roles"]
    sentences, examples = read_treebank("train")[0], unseen_examples(read_frames())
    sentences, examples = sentences[:sample], examples[:sample]
    print(f"Parsing {len(sentences) + len(examples):,} sentences", file=sys.stderr)
    labelled = _labelled(Treebank(sentences + examples), lexicon, roles.tolist(), len(sentences))

    settings = {"shape": SHAPE, "schedule": SCHEDULE._asdict(), "sample": sample}
    recipe = repr((NAME, settings, ROBERTA, shipped_labeller().digest))
    checkpoint = checkpoint_of(recipe)
    torch.manual_seed(0)
    network = Network(encoder, len(roles), **SHAPE)
    if _HAS_HALF:
        encoder.model.bfloat16().set_attn_implementation("eager")  # the fused one is slow in half
    fit(
        network,
        lambda epoch: _batches(labelled, epoch),
        lambda batch: [_loss(network, lexicon, batch)],
        SCHEDULE,
        checkpoint,
    )

    weights: dict[str, Any] = {k: v.half().numpy() for k, v in network.state_dict().items()}
    options = ["--sample", str(sample)] if sample else []
    with staged_folder(out) as draft:
        np.savez_compressed(draft / ARRAYS, probe=probe, roles=roles, **weights)
        write_manifest(
            draft,
            NAME,
            NEURAL_FORMAT,
            command=shlex.join(["rolebook", "train", "--model", NAME, *options, "--out", str(out)]),
            encoder=ROBERTA._asdict(),
            parser=parser_name(),
            labeller=shipped_labeller().digest,
            sources={name: catalogue()[name].digest for name in SOURCES},
            settings=settings | {"stacking": STACKING},
        )
    return out


def _labelled(
    bank: Treebank, lexicon: Lexicon, roles: Sequence[str], complete: int
) -> list[_Labelled]:
    """The bank's sentences, of which the first `complete` have every predicate marked."""
    labelled = [_Labelled(each, [], n < complete) for n, each in enumerate(bank.sentences)]
    predicates = [_Predicate(g.position, lexicon.number[g.roleset], {}) for g in bank.gold]
    for (place, root), role in bank.roles_by_root().items():
        if role in roles:
            predicates[place].roles[bank.forest.tokens[root].index] = 1 + roles.index(role)
    for row, predicate in zip(bank.rows, predicates, strict=True):
        labelled[bank.forest.sentence[row]].predicates.append(predicate)
    return labelled


def _batches(labelled: Sequence[_Labelled], epoch: int) -> list[list[_Labelled]]:
    """An epoch's sentences, with those of a length together, so that little is padding."""
    generator = random.Random(epoch)
    own = [e for n, e in enumerate(labelled) if e.is_complete or (n + epoch) % _EXAMPLE_TURNS == 0]
    own.sort(key=lambda each: len(each.sentence) + 2 * generator.random())
    batches = list(_runs(own))
    return generator.sample(batches, len(batches))


def _runs(labelled: Sequence[_Labelled]) -> Iterator[list[_Labelled]]:
    start, words = 0, 0
    for end, each in enumerate(labelled, start=1):
        words += len(each.sentence)
        if words >= _WORDS_A_BATCH or end == len(labelled):
            yield list(labelled[start:end])
            start, words = end, 0


def _loss(network: Network, lexicon: Lexicon, batch: Sequence[_Labelled]) -> Tensor:
    forest = Forest([each.sentence for each in batch])
    predicates = [predicate for each in batch for predicate in each.predicates]
    starts = np.repeat(forest.starts, [len(each.predicates) for each in batch])
    rows = starts + np.array([each.position for each in predicates], int)
    pairs = pairs_of(forest, lexicon, rows, np.array([each.roleset for each in predicates], int))
    with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_HALF):
        words = network.words(forest)
        as_predicates = network.predicate_logits(words)
        as_arguments = network.role_logits(words, pairs)

    found = zip(pairs.found.predicate, pairs.found.root, strict=True)
    roles = [predicates[place].roles.get(root - starts[place], 0) for place, root in found]
    of_roles = cross_entropy(as_arguments.float(), torch.tensor(roles).long(), reduction="sum")
    is_predicate = torch.tensor(np.isin(forest.rows, rows)).float()
    is_known = torch.tensor([each.is_complete for each in batch])[forest.sentence].float()
    return of_roles + binary_cross_entropy_with_logits(
        as_predicates.float(), is_predicate, is_known.maximum(is_predicate), reduction="sum"
    )
