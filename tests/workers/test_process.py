"""One worker process. The lab's and the server's tests cover a worker that dies, and a parent that is killed."""

import os
import signal
import sys

import pytest

from gamedef.workers.process import WorkerProcess, interrupts_deferred

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


def test_a_worker_ignores_ctrl_c_from_its_very_start(signals_heard):
    worker = WorkerProcess(abs, "spawn")
    try:
        worker.start()
        os.kill(worker.process.pid, signal.SIGINT)
        worker.connection.send(-3)
        assert worker.connection.recv() == 3
    finally:
        worker.stop()
    assert not worker.process.is_alive()


def test_a_worker_that_was_never_started_can_be_stopped():
    worker = WorkerProcess(abs, "spawn")
    worker.stop()
    assert worker.connection.closed


def test_a_deferred_ctrl_c_comes_at_the_end_of_the_block(signals_heard):
    finished = False
    with pytest.raises(KeyboardInterrupt), interrupts_deferred():
        signal.raise_signal(signal.SIGINT)
        finished = True
    assert finished


def test_a_worker_imports_nothing_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit('a file beside the definition was run')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONSAFEPATH", "")
    worker = WorkerProcess(abs, "spawn")
    try:
        worker.start()
        worker.connection.send(-3)
        assert worker.connection.recv() == 3
    finally:
        worker.stop()
