"""Counts the sequences of moves of each length."""

from gamedef.native import Trap
from gamedef.runtime.game import GameState, LoadedGame

# Compiling costs about as much as listing the moves of this many states.
STATES_BEFORE_COMPILING = 300


def count_sequences(game: LoadedGame, depth: int) -> list[int]:
    """How many sequences of 1, 2, … `depth` moves begin at the start. Each outcome of chance is one move."""
    start = game.start()
    if game.engine.choice == "auto" and (counts := _count_in_python(start, depth, STATES_BEFORE_COMPILING)):
        return counts
    try:
        if depth and (counts := game.engine.try_native(lambda code: code.perft(code.adopt(start.position), depth))):
            return counts
    except Trap as trap:
        game.replay(trap.moves)  # raises the fault, with the interpreter's message
    return _count_in_python(start, depth) or []


def _count_in_python(start: GameState, depth: int, max_states: float = float("inf")) -> list[int] | None:
    """Searches depth first. None if that would visit more than `max_states`."""
    counts = [0] * depth
    path = [iter([start])] if depth else []
    while path:
        state = next(path[-1], None)
        if state is None:
            path.pop()
            continue
        max_states -= 1
        if max_states < 0:
            return None
        counts[len(path) - 1] += len(state.legal)
        if len(path) < depth:
            path.append(map(state.play, state.moves()))
    return counts
