"""Times uniformly random playouts from the start, on one core."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from time import perf_counter
from typing import TYPE_CHECKING

from gamedef.dsl.program import Fault
from gamedef.native import Trap
from gamedef.runtime.chance import draw_move, from_generator
from gamedef.runtime.game import GameState, LoadedGame
from gamedef.runtime.moves import RawMove

if TYPE_CHECKING:
    from gamedef.native.engine import NativeEngine

LONGEST_PLAYOUT = 100_000
BATCH_SECONDS = 0.05


@dataclass
class Tally:
    engine: str
    wins: dict[str, int]
    playouts: int = 0
    moves: int = 0  # chance's too
    draws: int = 0
    nobody: int = 0
    unfinished: int = 0
    seconds: float = 0.0
    compile_seconds: float = 0.0


def bench(game: LoadedGame, seconds: float, seed: int) -> Tally:
    """Plays for about that long after compiling, and at least one playout."""
    start = game.start(game.interpreter.start)  # the engine's own start might compile what is not needed
    began, tally = perf_counter(), None
    try:
        tally = game.engine.try_native(lambda native: _native(start, native, seconds, Random(seed), began))
    except Trap as trap:
        game.replay(trap.moves)
    return tally or _interpreted(start, seconds, Random(seed))


def _native(start: GameState, native: "NativeEngine", seconds: float, rng: Random, began: float) -> Tally:
    tally = Tally("native", dict.fromkeys(start.game.players, 0))
    handle = native.adopt(start.position)
    native.playouts(handle, 0, 0, LONGEST_PLAYOUT)
    compiled, count = perf_counter(), 1
    tally.compile_seconds = compiled - began
    while not tally.playouts or tally.seconds < seconds:
        batch = native.playouts(handle, rng.getrandbits(63), count, LONGEST_PLAYOUT)
        tally.playouts += count
        tally.moves += batch.moves
        tally.draws += batch.draws
        tally.nobody += batch.nobody
        tally.unfinished += batch.unfinished
        for player, wins in zip(start.game.players, batch.wins, strict=True):
            tally.wins[player] += wins
        before, tally.seconds = tally.seconds, perf_counter() - compiled
        if tally.seconds - before < min(BATCH_SECONDS, seconds / 20):
            count *= 2
    return tally


def _interpreted(start: GameState, seconds: float, rng: Random) -> Tally:
    tally = Tally("interpreter", dict.fromkeys(start.game.players, 0))
    began = perf_counter()
    # A game that goes on and on is cut off well after the time is up.
    cutoff = began + 2 * seconds + 5
    while not tally.playouts or tally.seconds < seconds:
        end, moves = _playout(start, rng, lambda: perf_counter() > cutoff)
        tally.playouts += 1
        tally.moves += moves
        result = end.result
        if result is None:
            tally.unfinished += 1
        else:
            tally.draws += result.draw
            tally.nobody += not (result.draw or result.winners)
            for player in result.winners:
                tally.wins[player] += 1
        tally.seconds = perf_counter() - began
    return tally


def _playout(start: GameState, rng: Random, late: Callable[[], bool]) -> tuple[GameState, int]:
    game = start.game
    engine, position, legal = game.interpreter, start.position, start.legal
    played: list[RawMove] = []
    try:
        while legal and len(played) < LONGEST_PLAYOUT and not late():
            by_chance = getattr(game.program.steps[position.step], "chance", False)
            played.append(draw_move(legal, from_generator(rng), by_chance))
            position = engine.play(position, played[-1])
            legal = engine.moves(position)
    except Fault:
        game.replay(played)
        raise
    return GameState(game, None, position), len(played)
