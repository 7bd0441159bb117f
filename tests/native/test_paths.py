"""Every way of compiling gives the same results: for this CPU or a baseline one, with much effort or little."""

import gc
import weakref

import pytest

from gamedef.native.compiler import ATTEMPTS
from gamedef.native.engine import NativeEngine
from gamedef.native.jit import Cpu
from tests.native.support import ROOT, check_playout, lock_step, program_from, program_of

GAMES = sorted((ROOT / "tests/native/games").glob("*.yaml"))
WAYS = {"host": (None, ATTEMPTS), "plain cpu": (Cpu(), ATTEMPTS[-2:]), "least effort": (None, ATTEMPTS[-1:])}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_engines_agree_on_the_whole_language(path, way):
    native = NativeEngine(program_of(path), *WAYS[way])
    for seed in range(3):
        assert lock_step(native, seed)
        assert check_playout(native, seed, entry="playouts" if way == "host" else "traced")


@pytest.mark.parametrize("name", ["reversi", "hex"])
def test_a_plain_cpu_plays_the_same_games(name):
    program = program_of(name)
    host, plain = NativeEngine(program), NativeEngine(program, Cpu())
    start = host.start()
    assert plain.playouts(start, 3, 300, 1_000) == host.playouts(start, 3, 300, 1_000)


def test_an_engine_in_a_reference_cycle_is_freed():
    """LLVM crashes if a module outlives its context, and the collector frees a cycle in any order."""
    native = NativeEngine(program_of("pig"))
    native.start()
    native.itself, watcher = native, weakref.ref(native)
    del native
    gc.collect()
    assert watcher() is None


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("reduction", "expected"), [("min", 2), ("max", 1)])
def test_an_extreme_that_stays_a_loop_is_never_none(reduction, expected, way, tmp_path):
    """`n` stays 0, so the least is 3, and 3 * 2 % 4 is 2. The greatest is 8, and 8 * 2 % 5 is 1."""
    text = f"""
name: Extremes
players: [a]
tables: {{value: {{x: 5, y: 3, z: 8}}}}
state: {{n: 0..1, found: 0..9}}
actions:
  go:
    do: found = {reduction}(value[w] - n for w in [z, x, y, x]) * 2 % {4 if reduction == "min" else 5}
turn: [{{choose: go}}]
end: [{{when: found == {expected}, winner: me}}]
"""
    assert len(lock_step(NativeEngine(program_from(text, tmp_path), *WAYS[way]), 0)) == 1
