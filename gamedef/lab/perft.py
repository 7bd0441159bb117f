"""Counts the sequences of moves of each length."""

from gamedef.native import Trap
from gamedef.runtime.game import GameState, LoadedGame

# Compiling costs about as much as listing the moves of this many states.
STATES_BEFORE_COMPILING = 300


def perft(game: LoadedGame, depth: int) -> list[int]:
    """How many sequences of 1, 2, … `depth` moves begin at the start. Each outcome of chance is one move."""
    start = game.start()
    if game.engine.choice == "auto" and (counts := _walked(start, depth, STATES_BEFORE_COMPILING)) is not None:
        return counts
    try:
        if depth and (
            counts := game.engine.try_native(lambda native: native.perft(native.adopt(start.position), depth))
        ):
            return counts
    except Trap as trap:
        game.replay(trap.moves)
    return _walked(start, depth) or []


def _walked(start: GameState, depth: int, most_states: float = float("inf")) -> list[int] | None:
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
        counts[len(path) - 1] += len(state.legal)
        if len(path) < depth:
            path.append(map(state.play, state.moves()))
    return counts
