"""Plays a game's set-up, with fixed seeds."""

import time
from dataclasses import replace
from random import Random

from gamedef.dsl.program import Finish
from gamedef.errors import GamedefError
from gamedef.runtime.chance import draw_move, from_generator
from gamedef.runtime.game import CHANCE, GameState, LoadedGame

MAX_MOVES = 5_000
MAX_SECONDS = 10.0  # the interpreter limits the work of each move, but not of them all


def without_turns(game: LoadedGame) -> LoadedGame:
    """A copy that ends with its set-up. The game itself runs on into its first turn, as far as the first move."""
    program = game.program
    steps = (*program.steps[: program.first_turn], Finish(None, 0), *program.steps[program.first_turn + 1 :])
    return LoadedGame(replace(game.definition, program=replace(program, steps=steps)), "interpreter")


def set_up(game: LoadedGame, seed: int = 0, choosing: bool = False) -> GameState:
    """The last state of a game `without_turns`. Without `choosing`, it stops where a player has to move."""
    state, below = game.start(), from_generator(Random(seed))
    deadline = time.thread_time() + MAX_SECONDS
    for _ in range(MAX_MOVES + 1):
        is_chance = state.to_move == CHANCE
        if state.result or not (is_chance or choosing):
            return state
        if time.thread_time() > deadline:
            break
        state = state.play_legal(draw_move(state.legal, below, is_chance))
    raise GamedefError(
        f"cannot print the game: with random moves, its `setup` did not end within {MAX_MOVES:,} moves "
        f"or {MAX_SECONDS:g} seconds"
    )
