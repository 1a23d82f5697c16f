"""The training loop of the neural models, which a stopped run can take up again."""

import hashlib
import random
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor, nn

from helpers.io.paths import cache, staged

_WARM_UP = 0.05  # the share of training in which the rate rises; then it falls to nothing

Batch = TypeVar("Batch")
Example = TypeVar("Example")


class Schedule(NamedTuple):
    """How long to train, with AdamW's greatest learning `rate` and its weight `decay`."""

    epochs: int
    rate: float
    decay: float


def checkpoint_of(recipe: str) -> Path:
    """Where a run keeps its last epoch. `recipe` has all that could change the result."""
    return cache() / "heads" / f"{hashlib.sha256(recipe.encode()).hexdigest()[:16]}.pt"


def shuffled_batches(
    examples: Sequence[Example], size: int, seed: int | str
) -> list[list[Example]]:
    """All the examples in a random order, `size` at a time."""
    order = random.Random(seed).sample(examples, len(examples))
    return [order[start : start + size] for start in range(0, len(order), size)]


def fit(
    model: nn.Module,
    batches_of: Callable[[int], Sequence[Batch]],
    losses_of: Callable[[Batch], Iterable[Tensor]],
    schedule: Schedule,
    checkpoint: Path | None,
) -> None:
    """Take a step for each batch of each epoch. Each epoch is saved at `checkpoint`."""
    epochs, rate, decay = schedule
    optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=decay, fused=True)
    done = 0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["epochs"]
    for epoch in range(done, epochs):
        torch.manual_seed(epoch)
        batches, total = batches_of(epoch), 0.0
        for step, batch in enumerate(batches, start=1):
            progress = (epoch * len(batches) + step) / (epochs * len(batches) + 1)
            share = min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            optimiser.param_groups[0]["lr"] = rate * share
            for loss in losses_of(batch):
                loss.backward()
                total += loss.item()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
            optimiser.zero_grad()
        print(f"Epoch {epoch + 1} of {epochs}: loss {total / len(batches):.1f}", file=sys.stderr)
        if checkpoint:
            state = {"model": model.state_dict(), "optimiser": optimiser.state_dict()}
            with staged(checkpoint) as draft:
                torch.save(state | {"epochs": epoch + 1}, draft)
    model.eval()
