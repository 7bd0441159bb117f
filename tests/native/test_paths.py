"""Every way of compiling gives the same results: for this CPU or a baseline one, with much effort or little."""

import gc
import weakref

import pytest

from gamedef.native.compiler import ATTEMPTS
from gamedef.native.engine import NativeEngine
from gamedef.native.jit import Cpu
from tests.native.support import ROOT, check_playout, lock_step, program_of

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
