"""A pass through every dependency, without llvmlite. CI runs it with llvmlite, on the lowest declared versions."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.web.serving import command

NATIVE = os.environ.get("GAMEDEF_SMOKE_NATIVE") == "1"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if not NATIVE:
        Path("hidden").mkdir()
        Path("hidden/sitecustomize.py").write_text("import sys\nsys.modules['llvmlite'] = None")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "hidden"), prepend=os.pathsep)


def check_warning(errors):
    assert errors.count("slower interpreter") == errors.count("llvmlite is not installed") == (0 if NATIVE else 1)


def run(line, status=0):
    done = subprocess.run([sys.executable, "-m", "gamedef", *line.split()], capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stderr
    if not status:
        check_warning(done.stderr)
    return done.stdout


def test_perft():
    counts = json.loads(run("perft tic_tac_toe 4 --engine native --json"))
    assert counts["leaves"] == [9, 9 * 8, 9 * 8 * 7, 9 * 8 * 7 * 6]


def test_validate():
    assert run("validate tic_tac_toe").startswith("tic_tac_toe: ok")


def test_a_mistake_in_a_windows_1252_file():
    Path("game.yaml").write_bytes("extends: tic_tac_toe\nname: Carré\nabuot: Trois à la suite".encode("cp1252"))
    [found] = json.loads(run("validate game.yaml --format json", status=1))
    assert found["line"] == 3 and "`about`" in found["help"]


@pytest.mark.parametrize("game", ["tic_tac_toe", "kuhn_poker"])
def test_bots_play(game):
    assert "Game over" in run(f"play {game} --seat all=mcts:20 --seed 1 --save game.json")


def test_a_study_with_workers():
    flags = "--games 200 --skill-games 2 --strong mcts:20 --jobs 2 --seed 1 --report report.html"
    assert "kuhn_poker" in run(f"compare tic_tac_toe kuhn_poker {flags}")
    assert "<svg" in Path("report.html").read_text(encoding="utf-8")


def test_a_bot_answers_in_the_browser(tmp_path):
    with command(tmp_path) as site:
        table = site.table("tic_tac_toe", ["human", "mcts:100"])
        table.play("place b2")
        table.until(lambda scene: scene["latest"] == 2)
        assert table.moves()[0] == "place b2"
        site.process.send_signal(signal.SIGTERM)
        check_warning(site.process.communicate()[1])
