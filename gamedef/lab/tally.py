"""Sums over many games. They are whole numbers, so the order of adding cannot matter, and they take fixed room."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamedef.dsl.program import Finish, Program
from gamedef.lab.counting.sheet import CUT_OFF, Column, Sheet
from gamedef.lab.series import Batch

Array = NDArray[Any]
LENGTHS = (Column.TURNS, Column.MOVES, Column.DECISIONS, Column.CHOICES)


class Outcome(NamedTuple):
    lead: int  # the seat that began, or in a rotated series that of its first bot; the number of players for neither
    rule: int  # the end rule, or CUT_OFF
    winners: int  # a set of seats: empty in a draw
    drawn: bool


class Example(NamedTuple):
    length: int
    number: int
    moves: tuple[str, ...] | None  # None for a game of native code, which its number gives again


@dataclass(frozen=True)
class Tally:
    """`lengths`, `wins` and `payoffs` are moments: sums of the products of a game's figures, with 1 the first."""

    outcomes: Counter[Outcome]
    turns: Counter[int]
    lengths: Array  # of LENGTHS
    wins: Array  # by lead: of each seat's win, in the games that somebody won
    payoffs: Array  # by lead: of each seat's return, in the games that finished
    widest: int
    played: Array  # these five are a `Sheet`'s
    played_in: Array
    ran_in: Array
    named: Array
    held: Array
    examples: dict[int, Example]  # the shortest game that each end rule ended
    remarks: int  # moves at which a bot had something to say
    remark: str  # one such thing
    interpreted: int = 0  # games played with no native code to hand

    @property
    def games(self) -> int:
        return int(self.lengths[0, 0])

    def __add__(self, other: "Tally") -> "Tally":
        examples = dict(self.examples)
        for rule, example in other.examples.items():
            examples[rule] = min(example, examples.get(rule, example), key=lambda game: game[:2])
        summed = {
            name: value + getattr(other, name)
            for name, value in vars(self).items()
            if name not in ("widest", "examples", "remark")
        }
        return Tally(
            widest=max(self.widest, other.widest), examples=examples, remark=max(self.remark, other.remark), **summed
        )


def tally_of(
    program: Program, batch: Batch, sheet: Sheet, moves: Sequence[tuple[str, ...]], remarks: Mapping[str, int]
) -> Tally:
    """`moves` holds each game's words, unless native code played them."""
    rows, seats, numbers = sheet.rows, len(program.players), batch.numbers
    rule_at = np.array([*(step.rule if isinstance(step, Finish) else CUT_OFF for step in program.steps), CUT_OFF])
    rule = rule_at[rows[:, Column.STEP]]
    finished = rule != CUT_OFF
    drawn = finished & (rows[:, Column.DRAWN] != 0)
    winners = np.where(finished & ~drawn, rows[:, Column.WINNERS], 0)
    lead = np.arange(numbers.start, numbers.stop) % seats if batch.series.rotated else rows[:, Column.BEGAN]

    shape = (seats + 1, len(program.ends) + 1, 1 << seats, 2)
    codes, counts = np.unique(np.ravel_multi_index((lead, rule + 1, winners, drawn), shape), return_counts=True)
    kinds = np.column_stack([*np.unravel_index(codes, shape), counts]).tolist()
    outcomes = Counter({Outcome(who, end - 1, won, bool(draw)): games for who, end, won, draw, games in kinds})

    wins, payoffs = np.zeros((2, seats + 1, seats + 1, seats + 1), object)
    for who in {outcome.lead for outcome in outcomes}:
        wins[who] = _moments(winners[(lead == who) & (winners != 0), None] >> np.arange(seats) & 1)
        payoffs[who] = _moments(rows[(lead == who) & finished, Column.RETURNS :])

    examples = {}
    for end in {outcome.rule for outcome in outcomes} - {CUT_OFF}:
        games = np.flatnonzero(rule == end)
        at = int(games[rows[games, Column.MOVES].argmin()])
        examples[end] = Example(int(rows[at, Column.MOVES]), numbers[at], moves[at] if moves else None)

    turns, counts = np.unique(rows[:, Column.TURNS], return_counts=True)
    return Tally(
        outcomes,
        Counter(dict(zip(turns.tolist(), counts.tolist(), strict=True))),
        _moments(rows[:, LENGTHS]),
        wins,
        payoffs,
        int(rows[:, Column.WIDEST].max(initial=0)),
        *(sheet.played, sheet.played_in, sheet.ran_in, sheet.named, sheet.held),
        examples,
        sum(remarks.values()),
        max(remarks, default=""),
    )


def _moments(figures: Array) -> Array:
    """As Python's whole numbers, which cannot overflow."""
    table = np.column_stack([np.ones(len(figures), np.int64), figures])
    if int(np.abs(table).max(initial=1)) ** 2 * len(table) >= 1 << 63:
        table = table.astype(object)
    return np.asarray(table.T @ table, object)
