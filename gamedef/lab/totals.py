"""Sums over many games. They are integers, so the order of adding cannot matter, and take a fixed amount of memory."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamedef.dsl.program import Finish, Program
from gamedef.lab.counting.counts import CUT_OFF, BatchCounts, CountColumn
from gamedef.lab.series import Batch

Array = NDArray[Any]
LENGTHS = (CountColumn.TURNS, CountColumn.MOVES, CountColumn.DECISIONS, CountColumn.CHOICES)
TURNS, MOVES, DECISIONS, CHOICES = range(1, 1 + len(LENGTHS))  # their indexes in `SeriesTotals.lengths`


class GameOutcome(NamedTuple):
    focal_seat: int  # the seat that began (the number of players if none did), or in a skill match the strong bot's
    rule: int  # the end rule's index, or CUT_OFF
    winners: int  # a bit set of seats, empty in a draw
    drawn: bool


class ShortestGame(NamedTuple):
    length: int
    number: int
    moves: tuple[str, ...] | None  # None if the native loop played it; it can be played again from its number


@dataclass(frozen=True)
class SeriesTotals:
    """`lengths`, `wins` and `payoffs` are matrices of moments, from which means and variances follow.

    With a game's figures as x[1], x[2]… and x[0] = 1, entry [i, j] is the sum of x[i] * x[j] over the games. So [0, 0]
    is the number of games, and [0, i] is a figure's total.
    """

    outcomes: Counter[GameOutcome]
    turns: Counter[int]  # games, by their number of turns
    lengths: Array  # of LENGTHS
    wins: Array  # by focal seat: of each seat's win, in the games that somebody won
    payoffs: Array  # by focal seat: of each seat's return, in the games that finished
    max_choices: int
    action_moves: Array  # these five are as in `BatchCounts`
    action_games: Array
    phase_games: Array
    cells_named: Array
    cells_held: Array
    shortest: dict[int, ShortestGame]  # by the end rule that ended it
    remarks: int  # moves on which a bot made a remark
    remark: str  # one of those remarks
    interpreted: int  # games that were played without native code

    @property
    def games(self) -> int:
        return int(self.lengths[0, 0])

    def __add__(self, other: "SeriesTotals") -> "SeriesTotals":
        shortest = dict(self.shortest)
        for rule, game in other.shortest.items():
            shortest[rule] = min(game, shortest.get(rule, game), key=lambda each: (each.length, each.number))
        max_choices, remark = max(self.max_choices, other.max_choices), max(self.remark, other.remark)
        merged: dict[str, Any] = {"shortest": shortest, "max_choices": max_choices, "remark": remark}
        summed = {name: value + getattr(other, name) for name, value in vars(self).items() if name not in merged}
        return SeriesTotals(**merged, **summed)


def totals_of(program: Program, batch: Batch, counts: BatchCounts, interpreted: bool) -> SeriesTotals:
    rows, seats, numbers = counts.rows, len(program.players), batch.numbers
    rule_at = np.array([*(step.rule if isinstance(step, Finish) else CUT_OFF for step in program.steps), CUT_OFF])
    rule = rule_at[rows[:, CountColumn.STEP]]  # a step of CUT_OFF is -1, and so finds the last entry
    finished = rule != CUT_OFF
    drawn = finished & (rows[:, CountColumn.DRAWN] != 0)
    winners = np.where(finished & ~drawn, rows[:, CountColumn.WINNERS], 0)
    focal = np.arange(numbers.start, numbers.stop) % seats if batch.series.rotated else rows[:, CountColumn.FIRST_SEAT]

    # NumPy counts equal outcomes fastest if each is packed into one number.
    shape = (seats + 1, len(program.ends) + 1, 1 << seats, 2)
    codes, repeats = np.unique(np.ravel_multi_index((focal, rule + 1, winners, drawn), shape), return_counts=True)
    kinds = np.column_stack([*np.unravel_index(codes, shape), repeats]).tolist()
    outcomes = Counter({GameOutcome(who, end - 1, won, bool(draw)): games for who, end, won, draw, games in kinds})

    wins, payoffs = np.zeros((2, seats + 1, seats + 1, seats + 1), object)
    for who in {outcome.focal_seat for outcome in outcomes}:
        wins[who] = _moments(winners[(focal == who) & (winners != 0), None] >> np.arange(seats) & 1)
        payoffs[who] = _moments(rows[(focal == who) & finished, CountColumn.RETURNS :])

    shortest = {}
    for end in {outcome.rule for outcome in outcomes} - {CUT_OFF}:
        games = np.flatnonzero(rule == end)
        at = int(games[rows[games, CountColumn.MOVES].argmin()])
        moves = counts.histories[at] if counts.histories else None
        shortest[end] = ShortestGame(int(rows[at, CountColumn.MOVES]), numbers[at], moves)

    turns, repeats = np.unique(rows[:, CountColumn.TURNS], return_counts=True)
    return SeriesTotals(
        outcomes=outcomes,
        turns=Counter(dict(zip(turns.tolist(), repeats.tolist(), strict=True))),
        lengths=_moments(rows[:, LENGTHS]),
        wins=wins,
        payoffs=payoffs,
        max_choices=int(rows[:, CountColumn.MAX_CHOICES].max(initial=0)),
        action_moves=counts.action_moves,
        action_games=counts.action_games,
        phase_games=counts.phase_games,
        cells_named=counts.cells_named,
        cells_held=counts.cells_held,
        shortest=shortest,
        remarks=counts.remarks.total(),
        remark=max(counts.remarks, default=""),
        interpreted=len(rows) if interpreted else 0,
    )


def _moments(figures: Array) -> Array:
    """The matrix of moments, from a row of figures for each game. It holds Python integers, which cannot overflow."""
    table = np.column_stack([np.ones(len(figures), np.int64), figures])
    if int(np.abs(table).max(initial=1)) ** 2 * len(table) >= 1 << 63:
        table = table.astype(object)
    return np.asarray(table.T @ table, object)
