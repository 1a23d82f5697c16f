"""Run one function over many inputs on a Dask cluster, with a progress bar."""

import logging
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from helpers.errors import RolebookError

if TYPE_CHECKING:
    from distributed import Client

_WORKER_ENVIRONMENT = {
    # Dask's own setting hands freed memory back at once, and the page faults halve the speed.
    "MALLOC_TRIM_THRESHOLD_": 1 << 29,
    "MALLOC_MMAP_THRESHOLD_": 1 << 25,
    # There is a worker for each core already.
    "OMP_NUM_THREADS": 1,
    "MKL_NUM_THREADS": 1,
    "OPENBLAS_NUM_THREADS": 1,
}
_SETTINGS = {
    "distributed.nanny.pre-spawn-environ": _WORKER_ENVIRONMENT,
    # Nobody watches a local cluster, and watching itself would take a share of each core.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.tick.interval": "500ms",
}
_SECONDS_TO_CONNECT = 10
_BYTES_A_WORKER = 1.5e9

Result = TypeVar("Result")
Inputs = Iterable[tuple[Any, ...]]


def room_for(bytes_each: float) -> int:
    """How many processes fit the cores and the memory, as a container or SLURM limits them."""
    from dask.system import cpu_count
    from distributed.system import memory_limit

    # Dask sees a job's cores, but only a container's memory.
    megabytes = os.environ.get("SLURM_MEM_PER_NODE", "")
    of_job = int(megabytes) << 20 if megabytes.isdecimal() else 0
    return max(1, min(cpu_count(), int((of_job or memory_limit()) / bytes_each)))


def run_all(
    task: Callable[..., None], inputs: Inputs, total: int, label: str, workers: int | None = None
) -> None:
    """Call `task(*arguments)` for each of `inputs`, on this machine's cores."""
    for _ in results(task, inputs, total, label, workers):
        pass


def results(
    task: Callable[..., Result],
    inputs: Inputs,
    total: int,
    label: str,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Generator[Result, None, None]:
    """Each `task(*arguments)` as it ends. Only a few of the `inputs` are read ahead.

    They run on the cluster of a `scheduler`, or else in `workers` processes here.
    """
    if total == 0:
        return
    workers = min(workers or room_for(_BYTES_A_WORKER), total)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True, force_jupyter=False)  # in a notebook it would want widgets
    progress = Progress(*columns, console=console, refresh_per_second=1)
    if workers == 1 and not scheduler:  # a cluster of one would only add seconds of start-up
        with progress as bar:
            yield from bar.track((task(*each) for each in inputs), total, description=label)
        return
    with _client(workers, scheduler) as client, progress as bar:
        yield from bar.track(_completed(client, task, iter(inputs)), total, description=label)


@contextmanager
def _client(workers: int, scheduler: str | None) -> Iterator["Client"]:
    import dask
    from distributed import Client, LocalCluster

    if scheduler:
        try:
            client = Client(scheduler, timeout=_SECONDS_TO_CONNECT)
        except (OSError, ValueError) as error:
            raise RolebookError(
                f"No Dask scheduler answers at {scheduler}. Give its address as tcp://HOST:PORT."
            ) from error
        with client:
            if not client.nthreads():
                Console(stderr=True).print("The cluster has no workers yet. Waiting for one.")
            yield client
        return
    with (
        dask.config.set(_SETTINGS),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.ERROR,
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def _completed(
    client: "Client", task: Callable[..., Result], inputs: Iterator[tuple[Any, ...]]
) -> Iterator[Result]:
    from distributed import KilledWorker, wait

    running: set[Any] = set()
    try:
        while True:
            # Asked each time, since the workers of a batch system come and go.
            room = 2 * max(sum(client.nthreads().values()), 1) - len(running)
            running |= {client.submit(task, *a, pure=False) for a in islice(inputs, max(room, 0))}
            if not running:
                return
            finished, running = wait(running, return_when="FIRST_COMPLETED")
            yield from (future.result() for future in finished)
    except KilledWorker as error:
        raise RolebookError(
            "One part of the work killed several workers in turn. Give each more memory, "
            "and repeat the command."
        ) from error
    except (CancelledError, ConnectionError) as error:
        raise RolebookError("The cluster was lost. Repeat the command to go on.") from error
