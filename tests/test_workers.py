"""Workers, progress, and a command that is told to stop."""

import os
import signal
import subprocess
import sys
import time

import pytest

from helpers import RolebookError
from helpers.io import progress
from rolebook import workers


def test_workers_give_every_result_on_one_thread_each():
    inputs = [("OMP_NUM_THREADS",), ("NO_SUCH_VARIABLE", "x")]
    assert sorted(workers.results(os.getenv, inputs, 2, "", workers=2)) == ["1", "x"]


def test_a_killed_worker_is_an_error_and_no_hang():
    with pytest.raises(RolebookError, match="want of memory"):
        workers.run_all(signal.raise_signal, [(signal.SIGKILL,)] * 2, 2, "", workers=2)


@pytest.mark.parametrize(("gibibytes", "fitting"), [(1, 1), (4, 1), (9, 4), (100, 8)])
def test_neural_workers_fit_the_memory_of_a_job(gibibytes, fitting, monkeypatch):
    monkeypatch.setattr("dask.system.cpu_count", lambda: 8)
    monkeypatch.setenv("SLURM_MEM_PER_NODE", str(gibibytes * 1024))
    assert workers.room_for(workers.NEURAL_WORKER) == fitting


def test_progress_shows_only_under_the_command(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_SECONDS_UNSEEN", 0)
    assert list(progress.tracked([1, 2], "Counting")) == [1, 2]
    assert capsys.readouterr().err == ""
    before = progress.SHOWN.set(True)
    assert list(progress.tracked([1, 2], "Counting")) == [1, 2]
    progress.SHOWN.reset(before)
    assert "Counting" in capsys.readouterr().err


def test_a_terminated_command_leaves_no_draft(tmp_path):
    command = [sys.executable, "-m", "rolebook", "export", "typedm", "--out", tmp_path / "a.gz"]
    with subprocess.Popen(command) as export:
        while export.poll() is None and not list(tmp_path.glob(".partial-*/new/*")):
            time.sleep(0.01)
        export.terminate()
    assert export.returncode == 128 + signal.SIGTERM and list(tmp_path.iterdir()) == []
