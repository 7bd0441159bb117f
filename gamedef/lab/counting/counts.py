"""The counts that are taken while a batch of games is played.

Native code and Python fill in the same counts from the same random numbers, so a seed gives the same games in both.
"""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from math import lcm
from typing import NamedTuple

import numpy as np

from gamedef.dsl import limits
from gamedef.dsl.measures import Measure
from gamedef.lab.counting.instrument import InstrumentedProgram

MAX_TURN_MOVES = 10_000  # in one turn, or in setup
MAX_GAME_MOVES = limits.SAVED_MOVES
CUT_OFF = -1  # in place of the step or the end rule of a game that was stopped at a limit
POINT = lcm(*range(1, limits.PLAYERS + 1))  # a game's point, in units that any number of winners can share


class CountColumn(IntEnum):
    STEP = 0  # the index of the `Finish` that was reached, or CUT_OFF
    FIRST_SEAT = 1  # the seat that had the first turn
    WINNERS = 2  # this, DRAWN and RETURNS mean nothing in a game that was cut off
    DRAWN = 3
    LINEUP = 4
    TURNS = 5
    MOVES = 6  # including chance's
    DECISIONS = 7  # the moves that players chose after setup
    CHOICES = 8  # the legal moves at those decisions, added up
    MAX_CHOICES = 9  # the most at any one of them
    RETURNS = 10  # the first of one column for each seat. The measures follow, and are 0 if it was cut off


class MadeColumn(IntEnum):
    """What is counted for each move key."""

    LEGAL = 0  # decisions at which such a move was legal
    CHOSEN = 1
    GAMES = 2  # finished games in which anybody made one
    MAKERS = 3  # the players who did, added up over those games
    POINTS = 4  # the first of one column for each seat: its points in the games in which it did


class BotSeat(NamedTuple):
    who: str
    seat: int


def measure_calls(measure: Measure, seats: int) -> list[tuple[int, ...]]:
    """The arguments for each of a measure's values in one game: by case, and then by seat."""
    return [(me, *case) for case in measure.cases.values() for me in range(seats if measure.per_player else 1)]


def measure_columns(measures: Iterable[Measure], seats: int) -> tuple[dict[Measure, range], int]:
    """Each measure's columns in a game's row, and the row's width."""
    columns, width = {}, CountColumn.RETURNS + seats
    for measure in measures:
        columns[measure] = range(width, width := width + len(measure.cases) * (seats if measure.per_player else 1))
    return columns, width


class BatchCounts:
    """A row for each game, and counts over all of them."""

    def __init__(self, instrumented: InstrumentedProgram, measures: Iterable[Measure], games: int) -> None:
        program, cells = instrumented.program, len(instrumented.program.board.names)
        self.instrumented = instrumented
        self.measure_columns, width = measure_columns(measures, len(program.players))
        self.rows = np.zeros((games, width), np.int64)
        # How many games each row stands for. The native loop gives a repeated row's to an earlier one, to save adding.
        self.weights = np.ones(games, np.int64)
        self.made = np.zeros((instrumented.move_keys.size, MadeColumn.POINTS + len(program.players)), np.int64)
        self.action_moves = np.zeros(len(program.actions), np.int64)  # by action: how often it was played
        self.action_games = np.zeros(len(program.actions), np.int64)  # by action: games in which it was played
        self.phase_games = np.zeros(len(instrumented.phases), np.int64)  # by phase: games in which it ran
        self.cells_named = np.zeros(cells, np.int64)  # by cell: uses as an argument of a player's move
        self.cells_held = np.zeros(cells, np.int64)  # by cell: games that left a piece on it
        self.histories: list[tuple[str, ...]] = []  # each game's moves, which the native loop does not keep
        self.bot_choices = Counter[BotSeat]()  # among two moves or more
        self.random_choices = Counter[BotSeat]()  # those at which it remarked that it played at random
        self.remarks = Counter[str]()  # what else bots said about their moves
