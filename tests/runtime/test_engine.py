import itertools
import os
import random
import subprocess
import sys

import gamedef
from gamedef.dsl.program import Position
from gamedef.runtime import engine as tiers
from gamedef.state import unwrap_state


def test_auto_goes_over_to_native_code_in_mid_game(monkeypatch):
    monkeypatch.setattr(tiers, "thread_time", itertools.count().__next__)  # a second for each listing and each move
    monkeypatch.setattr(tiers, "SECONDS_BEFORE_COMPILING", 20)
    ours, reference = (gamedef.load("rings", engine=engine).start() for engine in ("auto", "interpreter"))
    rng, interpreted = random.Random(1), []
    while reference.result is None:
        interpreted.append(isinstance(unwrap_state(ours).handle, Position))
        move = rng.choice(reference.moves())
        ours, reference = ours.play(move), reference.play(move)
        assert (ours, ours.moves()) == (reference, reference.moves())
    assert interpreted[:12] == [True] * 10 + [False] * 2


def test_without_llvmlite_the_interpreter_takes_over_and_says_so_once(tmp_path):
    (tmp_path / "llvmlite.py").write_text("raise ImportError('not on this computer')")
    script = (
        "import gamedef\nfor name in 'rings', 'pig':\n print(len(gamedef.load(name, engine='native').start().moves()))"
    )
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["4", "2"]
    assert done.stderr.count("interpreter") == 1


def test_playing_in_the_interpreter_imports_nothing_heavy():
    script = "import gamedef, sys\ngamedef.load('rings').start().moves()\nprint(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "lark" in imported
    assert not {"llvmlite", "rich", "numpy", "matplotlib", "starlette", "distributed"} & set(imported)
