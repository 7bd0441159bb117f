"""Times uniformly random playouts from the start, on one core."""

from dataclasses import dataclass
from random import Random
from time import perf_counter
from typing import TYPE_CHECKING

from gamedef.dsl.program import Fault, RawMove
from gamedef.native import Trap
from gamedef.runtime.chance import RandomBelow, draw_move, from_generator
from gamedef.runtime.game import GameState, LoadedGame

if TYPE_CHECKING:
    from gamedef.native.engine import NativeEngine

MAX_PLAYOUT_MOVES = 100_000
BATCH_SECONDS = 0.05  # native batches double in size until they take this long


@dataclass
class BenchResult:
    """The names of its fields are keys of `gamedef bench --json`."""

    engine: str
    wins: dict[str, int]
    playouts: int = 0
    moves: int = 0  # including chance's
    draws: int = 0
    nobody: int = 0
    unfinished: int = 0
    seconds: float = 0.0
    compile_seconds: float = 0.0


def time_playouts(game: LoadedGame, seconds: float, seed: int) -> BenchResult:
    """Plays for about that long after compiling, and at least one playout."""
    start = game.start(game.interpreter.start)  # the engine's own start might compile what is not needed
    began, totals = perf_counter(), None
    try:
        totals = game.engine.try_native(lambda native: _time_native(start, native, seconds, seed, began))
    except Trap as trap:
        game.replay(trap.moves)  # raises the fault, with the interpreter's message
    return totals or _time_interpreter(start, seconds, seed)


def _time_native(start: GameState, native: "NativeEngine", seconds: float, seed: int, began: float) -> BenchResult:
    totals = BenchResult("native", dict.fromkeys(start.game.players, 0))
    handle, rng = native.adopt(start.position), Random(seed)
    native.playouts(handle, 0, 0, MAX_PLAYOUT_MOVES)  # only to compile
    compiled, count = perf_counter(), 1
    totals.compile_seconds = compiled - began
    while not totals.playouts or totals.seconds < seconds:
        batch = native.playouts(handle, rng.getrandbits(63), count, MAX_PLAYOUT_MOVES)
        totals.playouts += count
        totals.moves += batch.moves
        totals.draws += batch.draws
        totals.nobody += batch.nobody
        totals.unfinished += batch.unfinished
        for player, wins in zip(start.game.players, batch.wins, strict=True):
            totals.wins[player] += wins
        before, totals.seconds = totals.seconds, perf_counter() - compiled
        if totals.seconds - before < min(BATCH_SECONDS, seconds / 20):
            count *= 2
    return totals


def _time_interpreter(start: GameState, seconds: float, seed: int) -> BenchResult:
    totals = BenchResult("interpreter", dict.fromkeys(start.game.players, 0))
    below, began = from_generator(Random(seed)), perf_counter()
    cutoff = began + 2 * seconds + 5  # stops an endless game, well after the time is up
    while not totals.playouts or totals.seconds < seconds:
        end, moves = _playout(start, below, cutoff)
        totals.playouts += 1
        totals.moves += moves
        result = end.result
        if result is None:
            totals.unfinished += 1
        else:
            totals.draws += result.draw
            totals.nobody += not (result.draw or result.winners)
            for player in result.winners:
                totals.wins[player] += 1
        totals.seconds = perf_counter() - began
    return totals


def _playout(start: GameState, below: RandomBelow, cutoff: float) -> tuple[GameState, int]:
    game = start.game
    engine, position, legal = game.interpreter, start.position, start.legal
    played: list[RawMove] = []
    try:
        while legal and len(played) < MAX_PLAYOUT_MOVES and perf_counter() <= cutoff:
            by_chance = getattr(game.program.steps[position.step], "chance", False)
            played.append(draw_move(legal, below, weighted=by_chance))
            position = engine.play(position, played[-1])
            legal = engine.moves(position)
    except Fault:
        game.replay(played)  # raises it as a `RuleFault`, which lists the moves
        raise
    return GameState(game, None, position), len(played)
