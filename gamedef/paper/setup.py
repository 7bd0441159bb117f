"""Plays a game's set-up, with fixed seeds."""

import time
from random import Random

from gamedef.errors import GamedefError
from gamedef.runtime.chance import draw_move, from_generator
from gamedef.runtime.game import CHANCE, GameState, LoadedGame

MAX_MOVES = 5_000
MAX_SECONDS = 10.0  # the engines limit the work of each move, but not of them all


def set_up(game: LoadedGame, seed: int = 0, choosing: bool = False) -> GameState:
    """The state at the first turn, or without `choosing`, at any earlier choice of a player's."""
    state, below = game.start(), from_generator(Random(seed))
    deadline = time.thread_time() + MAX_SECONDS
    for _ in range(MAX_MOVES + 1):
        is_chance = state.to_move == CHANCE
        if state.result or state.position.values[game.program.turns.offset] or not (is_chance or choosing):
            return state
        if time.thread_time() > deadline:
            break
        state = state.play_legal(draw_move(state.legal, below, is_chance))
    raise GamedefError(
        f"cannot print the game: with random moves, its `setup` did not end within {MAX_MOVES:,} moves "
        f"or {MAX_SECONDS:g} seconds"
    )
