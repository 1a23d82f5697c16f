"""Progress bars. The command switches them on, so that none lands in a notebook or a program."""

import sys
from collections.abc import Iterable
from contextvars import ContextVar
from typing import TypeVar

from tqdm import tqdm

SHOWN = ContextVar("progress is shown", default=False)
_SECONDS_UNSEEN = 2  # work that ends sooner needs no bar

Step = TypeVar("Step")


def tracked(steps: Iterable[Step], label: str, total: int | None = None) -> Iterable[Step]:
    """The `steps`, with a bar on standard error while they are taken."""
    seconds_apart = 0.2 if sys.stderr.isatty() else 5  # a log keeps every update
    return tqdm(
        steps,
        label,
        total,
        leave=False,
        disable=not SHOWN.get(),
        delay=_SECONDS_UNSEEN,
        mininterval=seconds_apart,
    )
