"""What is written down while a batch of games is played, and the lots that they draw.

Native code and Python fill the same sheet from the same lots, so a seed gives the same games in both.
"""

from enum import IntEnum

import numpy as np

from gamedef.dsl import limits
from gamedef.lab.counting.watch import Watch

LONGEST_TURN = 10_000  # moves, in a turn or in setup
LONGEST_GAME = limits.SAVED_MOVES
CUT_OFF = -1

# SplitMix64: a counter that goes up by GAMMA, scrambled by rounds of a shift and a product.
GAMMA = 0x9E3779B97F4A7C15
ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))
_WORD = (1 << 64) - 1


class Column(IntEnum):
    STEP = 0  # the `Finish` that was reached, or CUT_OFF
    BEGAN = 1
    WINNERS = 2  # this, DRAWN and RETURNS mean nothing in a game that was cut off
    DRAWN = 3
    TURNS = 4
    MOVES = 5  # chance's too
    DECISIONS = 6  # the moves that players chose after setup
    CHOICES = 7  # the legal moves at those decisions, added up
    WIDEST = 8  # the most at any one of them
    RETURNS = 9  # and on, by seat


class Sheet:
    """A row for each game, and counts over them all."""

    def __init__(self, watch: Watch, games: int) -> None:
        program = watch.program
        self.rows = np.zeros((games, Column.RETURNS + len(program.players)), np.int64)
        self.played = np.zeros(len(program.actions), np.int64)  # moves of each action
        self.played_in = np.zeros(len(program.actions), np.int64)  # games with one
        self.ran_in = np.zeros(len(watch.phases), np.int64)  # games in which each phase ran
        self.named = np.zeros(len(program.board.names), np.int64)  # by cell: uses as a parameter of a chosen move
        self.held = np.zeros(len(program.board.names), np.int64)  # games that left a piece on it


class Lots:
    """The lots of one game. They depend only on the key and the game's number, whoever plays it and when."""

    def __init__(self, key: int, number: int) -> None:
        self._counter = _scrambled(key + number * GAMMA)

    def below(self, limit: int) -> int:
        self._counter += GAMMA
        return _scrambled(self._counter) * limit >> 64


def _scrambled(word: int) -> int:
    word &= _WORD
    for shift, factor in ROUNDS:
        word = (word ^ word >> shift) * factor & _WORD
    return word
