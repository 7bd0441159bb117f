"""A cluster whose machines do not all have what this one has."""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

import pytest

import gamedef
from gamedef.lab import cluster, runner
from gamedef.lab.exports import as_json
from gamedef.lab.findings import Findings
from gamedef.lab.series import Batch, Lineup, Series
from gamedef.lab.settings import StudySettings
from gamedef.lab.study import Study
from gamedef.runtime.fingerprint import FINGERPRINT, fingerprint
from tests.cli.driving import run
from tests.lab.support import RAFFLE, written
from tests.support import loaded_game_of


def copy_of_gamedef(folder):
    return shutil.copytree(Path(gamedef.__file__).parent, folder / "gamedef", ignore=shutil.ignore_patterns("*.pyc"))


def test_only_a_change_of_code_changes_the_fingerprint(tmp_path):
    package = copy_of_gamedef(tmp_path)
    for path in filter(Path.is_file, package.rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    (package / "definitions").mkdir(exist_ok=True)
    for name in ("definitions/pig.yaml", "._game.py", "game.py~", "game.pyc"):
        (package / name).write_text("not code")
    found = [fingerprint(package)]
    assert found == [FINGERPRINT]
    for name in ("native/jit.py", "dsl/prelude.yaml", "dsl/parsing/grammar.lark", "dsl/display.schema.json"):
        (package / name).write_bytes((package / name).read_bytes() + b" ")
        found.append(fingerprint(package))
    assert len(set(found)) == 5


@pytest.fixture
def dask(tmp_path, monkeypatch):
    """A scheduler and one worker, `0`, both in this process."""
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "POLL_SECONDS", 0.1)
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path,
        silence_logs=50,
    ) as dask:
        yield dask


def simulate(dask, folder):
    flags = "--games", 20, "--skill-games", 0, "--engine", "interpreter", "--json"
    return run("simulate", written(folder, RAFFLE), *flags, "--scheduler", dask.scheduler_address)


def test_a_worker_with_other_code_is_refused_by_name(dask, tmp_path):
    with open(copy_of_gamedef(tmp_path) / "lab/counting/counts.py", "a") as code:
        code.write("MAX_GAME_MOVES = 1\n")  # it would finish no game
    line = [sys.executable, "-m", "distributed.cli.dask_worker", dask.scheduler_address, "--name", "odd", "--no-nanny"]
    line += ["--nthreads", "1", "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    joined = []

    def join_in_mid_run(stage, done, total):
        if done and not joined:
            joined.append(subprocess.Popen(line, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)}))
            client.wait_for_workers(2, timeout=60)

    study = Study(StudySettings(games=50_000, skill_games=0), 1)
    study.add("raffle", loaded_game_of(RAFFLE, engine="interpreter"))
    with dask.get_client() as client:
        try:
            study.run(cluster.ClusterExecutor(dask.scheduler_address, print), join_in_mid_run)
            (address,) = set(client.nthreads()) - {dask.workers[0].address}
            assert f"the worker `odd` at `{address}` has a gamedef whose code differs" in str(study.error)
            found = as_json(Findings(study))
            assert found["games"] > 0 and found["unfinished"] == 0

            dask.scale(0)
            dask.sync(dask._correct_state)
            # The first release has no fingerprint.
            for missing, fault in (
                ("gamedef.runtime.fingerprint", "has a gamedef whose"),
                ("gamedef", "has no gamedef"),
            ):
                client.run(exec, f"import sys; sys.modules[{missing!r}] = None", {})
                result = simulate(dask, tmp_path)
                assert (result.exit_code, result.stdout) == (1, "") and f"`odd` at `{address}` {fault}" in result.stderr
        finally:
            for process in joined:
                process.kill()
                process.wait()


def test_another_version_of_dask_is_named(dask, tmp_path):
    assert json.loads(simulate(dask, tmp_path).stdout)["games"] == 20
    worker = dask.workers[0]
    for node, name, status in ((worker, "worker", 1), (dask.scheduler, "scheduler", 2)):
        node.handlers["versions"] = lambda packages=None: {"packages": {"distributed": "2023.1.0"}}
        result = simulate(dask, tmp_path)
        told = f"the {name} at `{node.address}` has Dask 2023.1.0, and this computer has {version('distributed')}"
        assert result.exit_code == status and told in result.stderr


def test_a_workers_address_is_not_a_schedulers(dask):
    result = run("simulate", "tic_tac_toe", "--scheduler", dask.workers[0].address)
    assert result.exit_code == 2 and "that is a worker's address" in result.stderr


def test_a_workers_threads_load_a_game_once(monkeypatch):
    game, loads = loaded_game_of(RAFFLE, engine="interpreter"), []

    def load_slowly(*identity):
        loads.append(identity)
        time.sleep(0.05)  # lets the other threads in
        return game

    monkeypatch.setattr(runner, "rebuild", load_slowly)
    runner._cached_runner.cache_clear()
    batch = Batch(Series(game.identity, "interpreter", (Lineup(("random", "random")),), 1, 5, 100), range(5))
    with ThreadPoolExecutor(4) as threads:
        assert [result.outcome.games for result in threads.map(runner.play_batch, [batch] * 4)] == [5] * 4
    assert len(loads) == 1
