"""Run one function over many inputs, on this machine's cores or on a Dask cluster."""

import os
import sys
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextvars import copy_context
from itertools import islice
from typing import Any, TypeVar

from helpers.errors import RolebookError
from helpers.io.progress import SHOWN, tracked

# A worker's peak memory in bytes, with some room to spare.
PARSING_WORKER = 1.5e9
NEURAL_WORKER = 2.2e9
_SECONDS_TO_CONNECT = 10
_KILLED = (
    "A worker was killed, most likely for want of memory. "
    "Use fewer workers or give them more memory, and repeat the command."
)

Result = TypeVar("Result")
Inputs = Iterable[tuple[Any, ...]]


def room_for(bytes_each: float) -> int:
    """How many processes fit the cores and the memory, as a container or SLURM limits them."""
    from dask.system import cpu_count
    from distributed.system import memory_limit

    # Dask sees a job's cores, but only a container's memory.
    megabytes = os.environ.get("SLURM_MEM_PER_NODE", "")
    of_job = int(megabytes) * 2**20 if megabytes.isdecimal() else 0
    return max(1, min(cpu_count(), int((of_job or memory_limit()) / bytes_each)))


def results(
    task: Callable[..., Result],
    inputs: Inputs,
    total: int,
    label: str,
    workers: int | None = None,
    scheduler: str | None = None,
    bytes_each: float = PARSING_WORKER,
) -> Generator[Result, None, None]:
    """Each `task(*arguments)` as it ends. Only a few of the `inputs` are read ahead.

    They run on the cluster of a `scheduler`, or else in `workers` processes here: by default as
    many as there is room for, at `bytes_each`.
    """
    if total == 0:
        return
    if scheduler:
        done = _on_cluster(task, iter(inputs), scheduler)
    else:
        done = _here(task, inputs, min(workers or room_for(bytes_each), total))
    yield from tracked(done, label, total)


def run_all(
    task: Callable[..., None],
    inputs: Inputs,
    total: int,
    label: str,
    workers: int | None = None,
    bytes_each: float = PARSING_WORKER,
) -> None:
    """As `results`, on this machine, for a task that returns nothing."""
    for _ in results(task, inputs, total, label, workers, None, bytes_each):
        pass


def _here(task: Callable[..., Result], inputs: Inputs, workers: int) -> Iterator[Result]:
    from joblib import Parallel, delayed, parallel_config

    # joblib replaces a worker whose memory has grown, as a model's does. No work is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    try:
        with parallel_config("loky", inner_max_num_threads=1):  # there is a worker for each core
            pool = Parallel(workers, return_as="generator_unordered", batch_size=1, max_nbytes=None)
            done = pool(delayed(_without_bars)(task, arguments) for arguments in inputs)
        yield from done
    except BrokenExecutor as error:
        raise RolebookError(_KILLED) from error


def _without_bars(task: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
    """A lone worker is this process, and its task's bars would break into that of the whole."""
    context = copy_context()
    context.run(SHOWN.set, False)
    return context.run(task, *arguments)


def _on_cluster(
    task: Callable[..., Result], inputs: Iterator[tuple[Any, ...]], scheduler: str
) -> Iterator[Result]:
    from distributed import Client, KilledWorker, wait

    try:
        client = Client(scheduler, timeout=_SECONDS_TO_CONNECT)
    except (OSError, ValueError) as error:
        raise RolebookError(
            f"No Dask scheduler answers at {scheduler}. Give its address as tcp://HOST:PORT."
        ) from error
    running: set[Any] = set()
    try:
        if not client.nthreads():
            print("The cluster has no workers yet. Waiting for one.", file=sys.stderr)
        while True:
            # Asked each time, since the workers of a batch system come and go.
            room = 2 * max(sum(client.nthreads().values()), 1) - len(running)
            running |= {client.submit(task, *a, pure=False) for a in islice(inputs, max(room, 0))}
            if not running:
                return
            finished, running = wait(running, return_when="FIRST_COMPLETED")
            yield from (future.result() for future in finished)
    except KilledWorker as error:
        raise RolebookError(_KILLED) from error
    except (CancelledError, ConnectionError) as error:
        raise RolebookError("The cluster was lost. Repeat the command to go on.") from error
    finally:
        client.close()
