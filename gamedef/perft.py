"""Counts the sequences of moves of each length."""

from collections.abc import Iterable

from gamedef.engine import RawMove
from gamedef.game import Game
from gamedef.native import Trap, Unavailable
from gamedef.state import State

# Compiling costs about as much as listing the moves of this many states.
STATES_BEFORE_COMPILING = 300


def perft(game: Game, depth: int) -> list[int]:
    """How many sequences of 1, 2, … `depth` moves begin at the start. Each outcome of chance is one move."""
    start = game.start()
    if game._engine_name == "auto" and (counts := _walked(start, depth, STATES_BEFORE_COMPILING)) is not None:
        return counts
    if depth and (native := game._engine.native):
        try:
            return list(native.perft(native.adopt(start._position), depth))
        except Unavailable as reason:
            game._engine.give_up(reason)
        except Trap as trap:
            replay_trap(game, trap.moves)
    return _walked(start, depth) or []


def replay_trap(game: Game, moves: Iterable[RawMove]) -> None:
    """Raises the `RuleFault` at the end of the moves on which native code stopped, if the interpreter meets one."""
    state = game.start()
    for move in moves:
        state = state.play(game._move(tuple(move)))


def _walked(start: State, depth: int, most_states: float = float("inf")) -> list[int] | None:
    """None if there are too many states."""
    counts = [0] * depth
    path = [iter([start])] if depth else []
    while path:
        state = next(path[-1], None)
        if state is None:
            path.pop()
            continue
        most_states -= 1
        if most_states < 0:
            return None
        counts[len(path) - 1] += len(state._legal)
        if len(path) < depth:
            path.append(map(state.play, state.moves()))
    return counts
