"""The arrays of a batch, and the stepping of its rows from Python. `compiled/row_code.py` does the same natively."""

from enum import Enum, IntEnum
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamedef.adapters.numbering import Numbering
from gamedef.adapters.observations import Encoder
from gamedef.dsl.diagnostics import printable
from gamedef.errors import UsageError
from gamedef.native.splitmix import SplitMix64
from gamedef.runtime.chance import derive_seed, draw_move
from gamedef.runtime.game import CHANCE, GameState, LoadedGame

MAX_WASTE = 50_000  # games and their moves, in one row and step, that end before anybody has a choice
MAX_KEPT_STEPS, MAX_KEPT_ACTIONS = 10_000, 1 << 21


class Progress(IntEnum):
    """What is kept for each row, beside its state. Steps are counted from 1, and step 0 begins the first games."""

    FINISHED = 0  # the latest step for which its outputs are written
    PLAYED = 1  # the latest step whose action it has played
    MOVES = 2  # of its game, chance's too
    RANDOM = 3  # the counter of its `SplitMix64`
    BEGAN = 4  # the step in which its game began
    FIRST_RANDOM = 5  # that counter then


class Outcome(Enum):
    """Of the first attempt at a step."""

    DONE = "done"
    ILLEGAL = "an action is illegal, and nothing has changed"
    UNFINISHED = "some rows are left"


class Rows:
    """Rows can be left at any move, so Python can go on where native code stopped."""

    def __init__(
        self, game: LoadedGame, encoder: Encoder, numbering: Numbering, size: int, seed: int, max_moves: int
    ) -> None:
        self.game, self.encoder, self.numbering, self.size, self.max_moves = game, encoder, numbering, size, max_moves
        self.start, self.step = game.start(), 0
        self.observations = aligned((size, *encoder.shape), np.float32)
        self.masks = aligned((size, numbering.size), np.bool_)
        self.to_move = aligned((size,), np.int64)
        self.returns = aligned((size, len(game.players)), np.float32)
        self.terminated, self.truncated = aligned((size,), np.bool_), aligned((size,), np.bool_)
        self.actions = aligned((size,), np.int64)
        # The latest steps' actions, in rotation, so that a fault can come with the moves that led to it.
        self.past = aligned((max(1, min(max_moves, MAX_KEPT_STEPS, MAX_KEPT_ACTIONS // size)), size), np.int32)
        self.past.fill(0)  # or each step would wait for a new page of memory
        self.progress = aligned((size, len(Progress)), np.int64)
        self.progress[:, Progress.FINISHED] = -1
        counters = SplitMix64.counters(derive_seed(seed, "batch", 0) >> 192, size).view(np.int64)
        self.progress[:, Progress.RANDOM] = self.progress[:, Progress.FIRST_RANDOM] = counters

    @staticmethod
    def bytes_of_one(game: LoadedGame, encoder: Encoder, numbering: Numbering) -> int:
        """With the copies that `step` returns."""
        return 4 * prod(encoder.shape) + numbering.size + 8 * (len(game.players) + len(Progress) + 3)

    def finish_row(self, row: int, state: GameState) -> GameState:
        """Plays what is left of the current step, and returns the row's new state."""
        finished, played, moves, counter, began, first_counter = self.progress[row].tolist()
        if finished == self.step:
            return state
        rng = SplitMix64(counter)
        if played < self.step:
            self.past[self.step % len(self.past), row] = self.actions[row]
            state, moves = self.numbering.play(state, self.actions[row]), moves + 1
            self.returns[row], self.terminated[row], self.truncated[row] = 0, False, False
        (state, moves), waste = self._after_chance(state, moves, rng), 0
        while not state.to_move or moves >= self.max_moves:
            if began < self.step:
                result = state.result
                self.returns[row] = result.returns if result else 0
                self.terminated[row], self.truncated[row] = bool(result), not result
            elif (waste := waste + 1 + moves) > MAX_WASTE:
                raise UsageError(
                    f"game after game of {printable(self.game.name)} ends before anybody has a choice"
                    f", or reaches `max_moves`, which is {self.max_moves:,} and counts chance's moves"
                )
            began, first_counter = self.step, rng.counter
            state, moves = self._after_chance(self.start, 0, rng)
        self.observations[row], self.masks[row], self.to_move[row] = (
            self.encoder.observe(state, state.me),
            False,
            state.me,
        )
        self.masks[row, self.numbering.legal(state)] = True
        progress = self.step, self.step, moves, rng.counter, began, first_counter % 2**64
        self.progress[row].view(np.uint64)[:] = progress
        return state

    def replay(self, row: int) -> None:
        """Plays the row's game again from its start, if its actions are all kept, and so raises any fault in it."""
        began, counter = self.progress[row, [Progress.BEGAN, Progress.FIRST_RANDOM]].tolist()
        if self.step - began <= len(self.past):
            state, moves = self._after_chance(self.start, 0, rng := SplitMix64(counter))
            for step in range(began + 1, self.step + 1):
                state = self.numbering.play(state, self.past[step % len(self.past), row])
                state, moves = self._after_chance(state, moves + 1, rng)

    def _after_chance(self, state: GameState, moves: int, rng: SplitMix64) -> tuple[GameState, int]:
        while state.to_move == CHANCE and moves < self.max_moves:
            state, moves = state.play_legal(draw_move(state.legal, rng.below)), moves + 1
        return state, moves


def aligned(shape: tuple[int, ...], type: Any) -> NDArray[Any]:
    """Zeros that begin at a cache line, so that no store straddles two needlessly."""
    size = prod(shape) * np.dtype(type).itemsize
    memory = np.zeros(size + 128, np.uint8)
    return np.ndarray(shape, type, memory, -memory.ctypes.data % 64)
