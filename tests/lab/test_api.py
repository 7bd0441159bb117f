"""The studies from Python."""

import subprocess
import sys

import pytest

import gamedef
from tests.lab.support import HEAP, RAFFLE, RARE_FAULT, printed, written

QUICK = {"games": 30, "skill_games": 0, "seed": 1, "jobs": 1}
FLAGS = ("--games", 30, "--skill-games", 0, "--seed", 1, "--jobs", 1)


def test_each_function_returns_what_its_command_prints(tmp_path):
    heap, raffle = written(tmp_path, HEAP, "heap.yaml"), written(tmp_path, RAFFLE, "raffle.yaml")
    flags = "--seat", "red=mcts:5", "--without", "remove 1", "--set", "luck=true", "--max-turns", 7
    same = {"without": "remove 1", "max_turns": 7, **QUICK}
    expected = printed("simulate", heap, *FLAGS, *flags)
    assert gamedef.simulate(heap, seats={"red": "mcts:5"}, options={"luck": True}, **same) == expected
    assert gamedef.simulate(gamedef.load(heap), seat="red=mcts:5", set=["luck=true"], **same) == expected
    expected = printed("compare", heap, raffle, *FLAGS)
    assert gamedef.compare(heap, str(raffle), **QUICK) == gamedef.compare([heap, raffle], **QUICK) == expected
    expected = printed("sweep", raffle, "--vary", "odds=4..6", *FLAGS)
    assert (
        gamedef.sweep(raffle, "odds=4..6", **QUICK) == gamedef.sweep(raffle, {"odds": range(4, 7)}, **QUICK) == expected
    )


def test_it_writes_files_and_replays(tmp_path, capsys):
    heap = written(tmp_path, HEAP)
    gamedef.simulate(heap, csv=tmp_path / "a.csv", games_csv=tmp_path / "b.csv", **QUICK)
    assert "wins" in (tmp_path / "a.csv").read_text() and len((tmp_path / "b.csv").read_text().splitlines()) == 31
    assert sum(int(move[-1]) for move in gamedef.simulate(heap, seed=1, replay=3)["moves"]) == 8
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        ({"gmes": 3}, TypeError, "did you mean `games`"),
        ({"games": 0}, ValueError, "`games` must be a whole number from 1"),
        ({"seed": "one"}, ValueError, "`seed` must be"),
        ({"seats": ["random"]}, ValueError, "NAME=VALUE"),
        ({"report": True}, ValueError, "path of a file"),
        ({}, gamedef.GamedefError, r"(?s)E6.*This was game \d+ of Rare, saved as"),
    ],
)
def test_errors(tmp_path, given, error, message):
    with pytest.raises(error, match=message):
        gamedef.simulate(written(tmp_path, RARE_FAULT), **given)


def test_a_script_with_threads_and_no_guard_runs_once_and_may_seat_its_own_bot(tmp_path):
    """A notebook is like that."""
    written(tmp_path, HEAP)
    (tmp_path / "script.py").write_text(
        "import os, threading, time, gamedef\n"
        "from gamedef.bots import Bot\n"
        "class Perfect(Bot):\n"
        "  def choose(self, view, history, moves): return f\"remove {view['state']['heap'] % 3}\"\n"
        "threading.Thread(target=time.sleep, args=[600], daemon=True).start()\n"
        "before, quick = dict(os.environ), dict(games=6, skill_games=0, jobs=2, engine='interpreter')\n"
        "print(len(gamedef.compare('game.yaml', 'game.yaml', **quick)['variants']), before == os.environ)\n"
        "print(gamedef.simulate('game.yaml', seats={'red': Perfect}, **quick)['wins'])\n"
    )
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.stdout == "2 True\n{'red': 6, 'blue': 0}\n", done.stderr
