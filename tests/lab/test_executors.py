"""The same figures from any workers, whatever becomes of them."""

import json
import os
import pickle
import signal
import socket
import sys
import time
import tracemalloc
from multiprocessing.connection import wait
from types import SimpleNamespace

import psutil
import pytest

from gamedef.lab import cluster, local
from gamedef.lab.runner import BatchRunner
from gamedef.lab.series import Batch
from gamedef.lab.settings import StudySettings
from gamedef.lab.study import Study, StudyFailed
from gamedef.runtime.game import load_game
from tests.cli.driving import run
from tests.lab.support import HEAP, RAFFLE, RARE_FAULT, figures, printed, started, written
from tests.support import loaded_game_of

MATCH = {"skill_games": 12, "strong": "mcts:20", "weak": "random", "without": ("remove 2",)}


def children(parent=None):
    return [child for child in psutil.Process(parent).children() if "resource_tracker" not in " ".join(child.cmdline())]


def test_any_number_of_jobs_gives_the_same_figures():
    games = [loaded_game_of(text, engine="native") for text in (HEAP, RAFFLE)]
    alone = figures(*games, games=20_000, **MATCH)
    assert figures(*games, games=20_000, jobs=3, **MATCH) == alone
    assert figures(*games, games=20_000, seed=2)["variants"][0]["wins"] != alone["variants"][0]["wins"]


def test_spawned_workers_give_them_too():
    games = loaded_game_of(HEAP), loaded_game_of(RAFFLE)
    assert figures(*games, games=40, executor=local.LocalExecutor(2, fresh=True)) == figures(*games, games=40)


def test_more_workers_than_windows_can_wait_on(monkeypatch):
    waited = set()

    def wait_as_on_windows(connections, timeout=None):
        assert len(connections) <= 63  # MAXIMUM_WAIT_OBJECTS, less one for Ctrl-C
        waited.update(connections)
        return wait(connections, timeout)

    monkeypatch.setattr("gamedef.workers.process.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("gamedef.workers.process.wait", wait_as_on_windows)
    monkeypatch.setattr(local.LocalExecutor, "_can_fork", sys.platform == "linux")  # spawning so many takes long
    game, settings = loaded_game_of(RAFFLE, engine="native"), {"games": 64, "seats": {"red": "mcts:2"}}
    alone = figures(game, **settings)
    assert figures(game, jobs=64, **settings) == alone and len(waited) == 64


def test_a_small_study_starts_no_process(monkeypatch):
    monkeypatch.setattr(local, "_BatchWorker", None)
    assert figures(loaded_game_of(RAFFLE, engine="native"), games=50, jobs=8)["games"] == 50


def test_a_killed_worker_loses_nothing():
    games, others, killed = [loaded_game_of(text, engine="native") for text in (HEAP, RAFFLE)], children(), []

    def kill_once(stage, done, total):
        if done > total / 10 and not killed:
            killed.extend(child for child in children() if child not in others)
            for child in killed:
                child.kill()

    assert figures(*games, games=100_000, jobs=2, progress=kill_once) == figures(*games, games=100_000)
    assert len(killed) == 2 and children() == others


def test_a_bot_that_ends_its_process_is_reported(tmp_path):
    (tmp_path / "leaver.py").write_text(
        "import os\nfrom gamedef.bots import Bot\nclass Leaver(Bot):\n  def choose(self, *told): os._exit(3)\n"
    )
    process = started("simulate", written(tmp_path, RAFFLE), "--seat", "red=leaver:Leaver", "--jobs", 2, cwd=tmp_path)
    err = process.communicate(timeout=120)[1]
    assert process.returncode == 1 and "3 workers in a row died" in err and "Traceback" not in err


def test_the_first_fault_is_the_one_reported_on_any_workers():
    reports = set()
    for engine, jobs in (("interpreter", 1), ("native", 1), ("native", 3)):
        with pytest.raises(StudyFailed) as caught:
            figures(
                loaded_game_of(RAFFLE, engine=engine), loaded_game_of(RARE_FAULT, engine=engine), games=1500, jobs=jobs
            )
        reports.add((caught.value.where, str(caught.value), caught.value.saved))
    assert len(reports) == 1


def test_memory_does_not_grow_with_the_games():
    game = loaded_game_of(HEAP, engine="native")

    def peak(games):
        tracemalloc.start()
        try:
            figures(game, games=games)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    figures(game, games=10)  # compiles and imports
    assert peak(1_000_000) < 1.25 * peak(50_000)


def busy_workers(process, ready=lambda worker: worker.cpu_times().user > 0.1):
    """Waits until the command has two workers that are playing."""
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        workers = children(process.pid)
        if len(workers) == 2 and all(map(ready, workers)):
            return workers
        time.sleep(0.1)
    process.kill()
    raise AssertionError(process.communicate())


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_ctrl_c_reports_what_was_finished_and_leaves_nothing_behind(tmp_path, signals_heard):
    table = tmp_path / "out.csv"
    process = started("simulate", written(tmp_path, RAFFLE), "--games", 10**12, "--jobs", 2, "--json", "--csv", table)
    workers = busy_workers(process)
    os.killpg(process.pid, signal.SIGINT)
    out, err = process.communicate(timeout=60)
    found = json.loads(out)
    assert process.returncode == 130 and "interrupted" in err and "Traceback" not in err
    assert found["interrupted"] and found["games"] == sum(found["wins"].values()) > 0
    assert str(found["games"]) in table.read_text()
    assert not any(worker.is_running() for worker in workers)


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_workers_do_not_outlive_a_killed_command(tmp_path):
    (tmp_path / "dreamer.py").write_text(
        "import os, time\nfrom gamedef.bots import Bot\nclass Dreamer(Bot):\n"
        "  def choose(self, *told): os.mkdir(str(os.getpid())); time.sleep(600)\n"
    )
    process = started("simulate", written(tmp_path, RAFFLE), "--seat", "all=dreamer:Dreamer", "--jobs", 2, cwd=tmp_path)
    busy_workers(process, lambda worker: (tmp_path / str(worker.pid)).exists())
    process.kill()
    try:
        assert "Traceback" not in process.communicate(timeout=30)[1]  # the pipes close when the last worker ends
    except BaseException:
        os.killpg(process.pid, signal.SIGKILL)
        raise


def test_a_cluster_gives_the_same_figures_though_a_worker_is_killed(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "POLL_SECONDS", 0.2)
    game, killed = loaded_game_of(HEAP, engine="native"), []
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path,
        silence_logs=50,
    ) as dask:

        def kill_once(stage, done, total):
            if done > total / 4 and not killed:
                busy = (worker.name for worker in list(dask.scheduler.workers.values()) if worker.processing)
                killed.append(dask.workers[next(busy, 0)].pid)
                os.kill(killed[0], signal.SIGKILL)

        executor = cluster.ClusterExecutor(dask.scheduler_address, print)
        found = figures(game, games=300_000, executor=executor, progress=kill_once, **MATCH)
        command = "simulate", written(tmp_path, HEAP), "--games", 30, "--skill-games", 0, "--seed", 4
        assert printed(*command, "--scheduler", dask.scheduler_address) == printed(*command, "--jobs", 1)
    assert killed and found == figures(game, games=300_000, **MATCH)


def test_a_scheduler_that_cannot_be_reached(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:  # bound and not listening, so it refuses and nobody else can have it
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        result = run("simulate", "tic_tac_toe", "--scheduler", address)
    assert result.exit_code == 2 and f"cannot reach a Dask scheduler at `{address}`" in result.stderr


def test_without_dask_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        result = run("simulate", "tic_tac_toe", "--scheduler", f"127.0.0.1:{reserved.getsockname()[1]}")
    assert result.exit_code == 2 and 'pip install ".[dask]"' in result.stderr


def test_a_study_learns_once_and_sends_the_lesson_with_its_games(monkeypatch):
    study = Study(StudySettings(games=4, seats={"all": "mcts:200"}, skill_games=0), 1)
    study.add("poker", load_game("kuhn_poker"))
    batches = []

    class Elsewhere:
        def play(self, queue):
            monkeypatch.setattr("gamedef.bots.lessons._read", lambda path: pytest.fail("a worker looked for a lesson"))
            series = pickle.loads(pickle.dumps(study.variants[0].main.series))
            batches.append(BatchRunner(load_game("kuhn_poker")).play(Batch(series, range(4))))
            raise KeyboardInterrupt

        def close(self):
            pass

    study.run(Elsewhere(), lambda *progress: None)
    assert [len(counts.rows) for counts in batches] == [4]
