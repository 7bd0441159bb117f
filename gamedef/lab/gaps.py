"""How fair a game is: the widest lead of one side over another, in wins or in payoff."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from gamedef.lab.estimates import Interval, Mean, least_lead, tail_of, variance
from gamedef.lab.sides import Sides
from gamedef.lab.tallies import Array
from gamedef.lab.totals import RETURNS, SeriesTotals


class Gap(NamedTuple):
    size: Mean
    best: str
    worst: str


def place_label(place: int) -> str:
    return f"{ordinal(place + 1)} player"


def ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def win_gap(totals: SeriesTotals, sides: Sides, by_place: bool) -> Gap | None:
    """In the games that somebody won."""
    moments, seats = np.zeros_like(totals.payoffs), range(len(totals.payoffs) - 1)
    for outcome, games in totals.outcomes.items():
        if outcome.winners:
            won = {seat for side in sides.winning(outcome) for seat in sides.members[side]}
            row = np.array([1, *(int(seat in won) for seat in seats)], object)
            moments[outcome.focal_seat] += games * np.outer(row, row)
    pairs = list(_pairs(moments, sides, by_place))
    tail = tail_of(len(pairs))

    def bounds(pair: _Pair) -> Interval:
        table, best, worst = pair.table, pair.best, pair.worst
        counts = table[best, worst], table[0, 0], tail
        return least_lead(table[0, best], table[0, worst], *counts), -least_lead(
            table[0, worst], table[0, best], *counts
        )

    return _widest(pairs, list(map(bounds, pairs)))


def payoff_gap(totals: SeriesTotals, sides: Sides, by_place: bool) -> Gap | None:
    if not (pairs := list(_pairs(totals.payoffs, sides, by_place))):
        return None
    span = float(totals.tallies.highest[RETURNS:].max() - totals.tallies.lowest[RETURNS:].min())
    leads = (replace(pair.lead(len(pairs)), seen=(-span, span)) for pair in pairs)
    return _widest(pairs, [interval for lead in leads if (interval := lead.interval)])


class _Pair(NamedTuple):
    table: Array  # of moments
    best: int  # indexes in it
    worst: int
    names: tuple[str, str]

    def lead(self, candidates: int) -> Mean:
        table, best, worst, _ = self
        games, total = table[0, 0], table[0, best] - table[0, worst]
        squares = table[best, best] - 2 * table[best, worst] + table[worst, worst]
        return Mean(total / games, variance(games, total, squares), games, candidates=candidates)


def _pairs(moments: Array, sides: Sides, by_place: bool) -> Iterator[_Pair]:
    """Of two sides, for which their first seats stand, and with `by_place` of two places in the order of play."""
    seats = len(moments) - 1
    tables = [(moments.sum(axis=0), {1 + members[0]: name for name, members in sides.members.items()})]
    if by_place and len(sides) > 1:
        orders = ([0, *(1 + (seat + place) % seats for place in range(seats))] for seat in range(seats))
        table = sum(moments[seat][order][:, order] for seat, order in enumerate(orders))
        tables.append((table, {1 + place: f"the {place_label(place)}" for place in range(seats)}))
    for table, names in tables:
        for best, worst in permutations(names, 2) if table[0, 0] else ():
            yield _Pair(table, best, worst, (names[best], names[worst]))


def _widest(pairs: list[_Pair], intervals: list[Interval]) -> Gap | None:
    """The intervals hold all at once, so the widest lead lies between the greatest of their two ends."""
    if not pairs:
        return None
    size, names = max(((pair.lead(len(pairs)), pair.names) for pair in pairs), key=lambda each: each[0].value)
    bounds = (max(0.0, *(low for low, _ in intervals)), max(high for _, high in intervals)) if intervals else None
    return Gap(replace(size, bounds=bounds), *names)
