"""Run one function over many inputs on a local Dask cluster, with a progress bar."""

import logging
import os
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

_WORKER_ENVIRONMENT = {
    # Dask's own setting hands freed memory back at once, and the page faults halve the speed.
    "MALLOC_TRIM_THRESHOLD_": 1 << 29,
    "MALLOC_MMAP_THRESHOLD_": 1 << 25,
    # There is a worker for each core already.
    "OMP_NUM_THREADS": 1,
    "MKL_NUM_THREADS": 1,
    "OPENBLAS_NUM_THREADS": 1,
}


def run_all(
    task: Callable[..., None],
    inputs: Iterable[tuple[Any, ...]],
    total: int,
    label: str,
    workers: int | None = None,
) -> None:
    """Call `task(*arguments)` for each of `inputs`, reading only a few of them ahead."""
    if total == 0:
        return
    workers = min(workers or os.cpu_count() or 1, total)
    inputs = iter(inputs)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True, force_jupyter=False)  # in a notebook it would want widgets
    with Progress(*columns, console=console) as progress:
        bar = progress.add_task(label, total=total)
        if workers == 1:  # a cluster of one would only add seconds of start-up
            for arguments in inputs:
                task(*arguments)
                progress.advance(bar)
            return

        import dask
        from distributed import Client, LocalCluster, as_completed

        with (
            dask.config.set({"distributed.nanny.pre-spawn-environ": _WORKER_ENVIRONMENT}),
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
            ahead = islice(inputs, 2 * workers)
            running = as_completed([client.submit(task, *a, pure=False) for a in ahead])
            for finished in running:
                finished.result()
                progress.advance(bar)
                for arguments in islice(inputs, 1):
                    running.add(client.submit(task, *arguments, pure=False))
