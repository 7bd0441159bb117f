"""Helpers that compare the native engine with the interpreter."""

import random
from ctypes import CFUNCTYPE, byref, c_int64, c_void_p
from pathlib import Path

import pytest

from gamedef.dsl.load import load_definition
from gamedef.dsl.program import Fault
from gamedef.interpreter.engine import Interpreter
from gamedef.native import Trap

ROOT = Path(__file__).parents[2]


def program_of(source, players=None, options=None):
    return load_definition(source, players=players, options=options).program


def program_from(text, folder, **settings):
    path = folder / "game.yaml"
    path.write_text(text, encoding="utf-8")
    return program_of(path, **settings)


def lock_step(native, seed, max_moves=200):
    """Plays a random game on both engines, which must agree all along. Gives the moves."""
    interpreter, rng, played = Interpreter(native.program), random.Random(seed), []
    position, handle = interpreter.start(), native.start()
    while True:
        assert native.position(handle) == position, played
        assert native.step_and_seat(handle) == interpreter.step_and_seat(position), played
        moves = interpreter.moves(position)
        assert list(native.moves(handle).items()) == list(moves.items()), played
        if not moves or len(played) == max_moves:
            assert native.position(native.adopt(position)) == position
            return played
        played += rng.choices(list(moves), list(moves.values()))
        position, handle = interpreter.play(position, played[-1]), native.play(handle, played[-1])


def check_playout(native, random_state, max_moves=200, entry="traced", stride=1):
    """Replays a native playout in the interpreter. Each `stride`th move must be legal, and `entry` must agree."""
    interpreter, handle = Interpreter(native.program), native.start()
    moves, position = native.playout_moves(handle, random_state, max_moves), interpreter.start()
    for at, move in enumerate(moves):
        assert at % stride or move in interpreter.moves(position), moves[: at + 1]
        position = interpreter.play(position, move)
    over = not interpreter.moves(position)
    assert over or len(moves) == max_moves, moves
    playouts = CFUNCTYPE(c_int64, c_void_p, c_void_p, c_int64, c_int64)(native.address(entry))
    workspace = native.workspace()
    workspace.random = random_state
    assert workspace.check(playouts(workspace.load(handle), byref(workspace), 1, max_moves))
    returns, seats = native.program.returns, len(native.program.players)
    expected = position.values[returns.offset : returns.offset + seats] if over else (0,) * seats
    assert (workspace.moves, workspace.unfinished, tuple(workspace.returns[:seats])) == (len(moves), not over, expected)
    return moves


def fault_after(program, moves):
    """The fault that the interpreter meets in playing the moves, or in listing the next."""
    interpreter = Interpreter(program)
    position = interpreter.start()
    with pytest.raises(Fault) as caught:
        for move in moves:
            assert move in interpreter.moves(position)
            position = interpreter.play(position, move)
        interpreter.moves(position)
    return caught.value


def trap_of(call, *arguments):
    with pytest.raises(Trap) as caught:
        call(*arguments)
    return caught.value
