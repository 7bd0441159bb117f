"""Sums over many games. They are integers, so the order of adding cannot matter, and take a fixed amount of memory."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gamedef.dsl.program import Finish, Program
from gamedef.lab.counting.counts import CUT_OFF, BatchCounts, BotSeat, CountColumn
from gamedef.lab.measure_totals import MeasureTotals, measure_totals
from gamedef.lab.series import Batch
from gamedef.lab.tallies import Array, Tallies, counted_values, exact, tallied

TURNS, MOVES, CHOICES, CHOICES_A_TURN, RETURNS = range(5)  # in `SeriesTotals.tallies`. Each seat has a return


class GameOutcome(NamedTuple):
    focal_seat: int  # the lineup's, or else the seat that began (the number of players if none did)
    rule: int  # the end rule's index, or CUT_OFF
    winners: int  # a bit set of seats, empty in a draw
    drawn: bool


class ShortestGame(NamedTuple):
    length: int
    number: int
    moves: tuple[str, ...] | None  # None if the native loop played it; it can be played again from its number


@dataclass(frozen=True)
class SeriesTotals:
    """`payoffs` has a matrix of moments for each focal seat, over the games that finished.

    With a game's returns as x[1], x[2]… and x[0] = 1, entry [i, j] is the sum of x[i] * x[j] over the games. So [0, 0]
    is the number of games, and [0, i] is a seat's total.
    """

    outcomes: Counter[GameOutcome]
    turns: Counter[int]  # games, by their number of turns
    tallies: Tallies
    decisions: int
    payoffs: Array
    measures: tuple[MeasureTotals, ...]
    max_choices: int
    action_moves: Array  # these eight are as in `BatchCounts`
    action_games: Array
    phase_games: Array
    cells_named: Array
    cells_held: Array
    made: Array
    bot_choices: Counter[BotSeat]
    random_choices: Counter[BotSeat]
    shortest: dict[int, ShortestGame]  # by the end rule that ended it
    remarks: int  # moves on which a bot made any other remark
    remark: str  # one of those remarks
    interpreted: int  # games that were played without native code

    @property
    def games(self) -> int:
        return int(self.tallies.sums[TURNS, 0])

    def __add__(self, other: "SeriesTotals") -> "SeriesTotals":
        shortest = dict(self.shortest)
        for rule, game in other.shortest.items():
            shortest[rule] = min(game, shortest.get(rule, game), key=lambda each: (each.length, each.number))
        merged: dict[str, Any] = {
            "shortest": shortest,
            "max_choices": max(self.max_choices, other.max_choices),
            "remark": max(self.remark, other.remark),
            "measures": tuple(own + more for own, more in zip(self.measures, other.measures, strict=True)),
        }
        summed = {name: value + getattr(other, name) for name, value in vars(self).items() if name not in merged}
        return SeriesTotals(**merged, **summed)


def results_of(program: Program, rows: Array) -> tuple[Array, Array, Array]:
    """Each game's `rule`, `winners` and `drawn`, as in a `GameOutcome`."""
    rule_at = np.array([*(step.rule if isinstance(step, Finish) else CUT_OFF for step in program.steps), CUT_OFF])
    rule = rule_at[rows[:, CountColumn.STEP]]  # a step of CUT_OFF is -1, and so finds the last entry
    drawn = (rule != CUT_OFF) & (rows[:, CountColumn.DRAWN] != 0)
    return rule, np.where((rule != CUT_OFF) & ~drawn, rows[:, CountColumn.WINNERS], 0), drawn


def totals_of(program: Program, batch: Batch, counts: BatchCounts, interpreted: bool) -> SeriesTotals:
    kept, seats, (series, numbers) = np.flatnonzero(counts.weights), len(program.players), batch
    rows, weights = counts.rows[kept], counts.weights[kept]
    rule, winners, drawn = results_of(program, rows)
    columns, finished = np.ascontiguousarray(rows.T), rule != CUT_OFF
    focal = columns[CountColumn.FIRST_SEAT]
    if series.lineups[0].focal_seat is not None:
        focal = np.array([lineup.focal_seat for lineup in series.lineups])[columns[CountColumn.LINEUP]]

    # NumPy counts equal outcomes fastest if each is packed into one number.
    shape = (seats + 1, len(program.ends) + 1, 1 << seats, 2)
    codes = counted_values(np.ravel_multi_index((focal, rule + 1, winners, drawn), shape), weights)
    kinds = np.column_stack([*np.unravel_index(list(codes), shape), list(codes.values())]).tolist()
    outcomes = Counter({GameOutcome(who, end - 1, won, bool(draw)): games for who, end, won, draw, games in kinds})

    ones, returns = np.ones(len(rows), np.int64), columns[CountColumn.RETURNS :][:seats] * finished
    payoffs, table = np.zeros((seats + 1, seats + 1, seats + 1), object), exact(np.vstack([ones, returns]), weights)
    for who in {outcome.focal_seat for outcome in outcomes}:
        payoffs[who] = np.asarray(table * (weights * (focal == who) * finished) @ table.T, object)

    shortest = {}
    for end in {outcome.rule for outcome in outcomes} - {CUT_OFF}:
        games = np.flatnonzero(rule == end)
        at = int(games[rows[games, CountColumn.MOVES].argmin()])
        moves = counts.histories[kept[at]] if counts.histories else None
        shortest[end] = ShortestGame(int(rows[at, CountColumn.MOVES]), numbers[kept[at]], moves)

    turns, decisions, choices = columns[[CountColumn.TURNS, CountColumn.DECISIONS, CountColumn.CHOICES]]
    tallies = tallied(
        np.vstack([turns, columns[CountColumn.MOVES], choices, choices, returns]),
        np.vstack([ones, ones, decisions, turns, *[finished] * seats]),
        weights,
    )
    won = (winners >> np.arange(seats)[:, None] & 1) != 0
    return SeriesTotals(
        outcomes=outcomes,
        turns=counted_values(turns, weights),
        tallies=tallies,
        decisions=int(decisions @ weights),
        payoffs=payoffs,
        measures=tuple(
            measure_totals(measure, columns[at.start : at.stop], finished, won, ~won & ~drawn, weights)
            for measure, at in counts.measure_columns.items()
        ),
        max_choices=int(columns[CountColumn.MAX_CHOICES].max(initial=0)),
        action_moves=counts.action_moves,
        action_games=counts.action_games,
        phase_games=counts.phase_games,
        cells_named=counts.cells_named,
        cells_held=counts.cells_held,
        made=counts.made if series.is_main else counts.made[:0],
        bot_choices=counts.bot_choices,
        random_choices=counts.random_choices,
        shortest=shortest,
        remarks=counts.remarks.total(),
        remark=max(counts.remarks, default=""),
        interpreted=len(numbers) if interpreted else 0,
    )
