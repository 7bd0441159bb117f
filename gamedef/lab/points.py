"""The figures that go by points: what skill earns, what a move is worth, and how those who made a move fared."""

from collections import Counter
from math import hypot
from typing import NamedTuple

from gamedef.dsl.program import Program
from gamedef.lab.counting.counts import POINT
from gamedef.lab.counting.move_keys import MoveKeys
from gamedef.lab.estimates import Mean, Share
from gamedef.lab.sides import Sides
from gamedef.lab.totals import SeriesTotals


class Points(NamedTuple):
    """What the focal seat's side took in a series."""

    games: int
    wins: int
    finished: int
    share: Mean | None  # None if no game finished
    payoff: float | None  # the focal seat's mean


class Contest(NamedTuple):
    """The points of a seat that plays in another way, beside what it would take anyway."""

    points: Points
    par: float | None
    effect: Mean | None  # the skill edge, or a move's worth


class MadeMove(NamedTuple):
    legal: int  # decisions
    chosen: int
    games: int  # finished ones in which anybody made it
    points: Share | None  # of those who did


def points_of(totals: SeriesTotals, sides: Sides) -> Points:
    points = sides.points(totals.outcomes)
    finished, seats = points.total(), range(len(totals.payoffs) - 1)
    wins = sum(
        games
        for outcome, games in totals.outcomes.items()
        if any(outcome.focal_seat in sides.members[side] for side in sides.winning(outcome))
    )
    payoff = sum(totals.payoffs[seat, 0, 1 + seat] for seat in seats) / finished if finished else None
    return Points(totals.games, wins, finished, _share(points) if finished else None, payoff)


def _share(points: Counter[float]) -> Mean:
    """Its interval is that of a share of games, since a strong bot often takes nearly every point."""
    games, ordered = points.total(), sorted(points.items())
    share = Share(sum(point * count for point, count in ordered), games)
    spread = sum((point - share.value) ** 2 * count for point, count in ordered) / max(1, games - 1)
    return Mean(share.value, spread if len(points) > 1 else 0.0, games, bounds=share.interval)


def skill_of(totals: SeriesTotals, control: SeriesTotals | None, sides: Sides) -> Contest:
    """The edge is 0 for par, and 1 for winning every game. With one side, par is what the weak bots win."""
    points = points_of(totals, sides)
    if len(sides) == 1:
        weak = points_of(control, sides).share if control else None
        return Contest(
            points, weak.value if weak else None, points.share and weak and _losses_saved(points.share, weak)
        )
    par, shares = 1 / len(sides), Counter[float]()
    for outcome, games in totals.outcomes.items():
        if 0 < (winning := len(sides.winning(outcome))) < len(sides):
            shares[1 / winning] += games
    # A winner takes less than the whole point where allies change from game to game.
    best = sum(share * games for share, games in sorted(shares.items())) / shares.total() if shares else 1
    if not (share := points.share):
        return Contest(points, par, None)
    ends = Share(min(share.value / best, 1) * share.games, share.games).interval
    edge, low, high = (min(1.0, (each - par) / (best - par)) for each in (share.value, *(best * end for end in ends)))
    return Contest(points, par, Mean(edge, share.variance / (best - par) ** 2, share.games, bounds=(low, high)))


def _losses_saved(strong: Mean, weak: Mean) -> Mean | None:
    """The share of the weak bots' losses that the strong bots avoid. None if there are none."""
    assert strong.bounds and weak.bounds
    if not (lost := 1 - weak.value):
        return None
    ratio = (1 - strong.value) / lost
    spread = (strong.variance + ratio**2 * weak.variance * strong.games / weak.games) / lost**2
    low, high = (1 - (1 - own) / (1 - other) for own, other in zip(strong.bounds, weak.bounds[::-1], strict=True))
    return Mean(1 - ratio, spread, strong.games, bounds=(low, high))


def worth_of(totals: SeriesTotals, main: SeriesTotals, sides: Sides) -> Contest:
    """The worth is par less the points of the seat that has the ban. With one side, par is from the main games."""
    points = points_of(totals, sides)
    even = Mean(1 / len(sides), 0, 1, bounds=(1 / len(sides),) * 2)
    par, share = even if len(sides) > 1 else points_of(main, sides).share, points.share
    if not (par and share):
        return Contest(points, par.value if par else None, None)
    assert par.bounds and share.bounds
    worth, spread = par.value - share.value, share.variance + par.variance * share.games / par.games
    down, up = (
        hypot(own - par.value, other - share.value) for own, other in zip(par.bounds, share.bounds[::-1], strict=True)
    )
    return Contest(points, par.value, Mean(worth, spread, share.games, bounds=(worth - down, worth + up)))


def moves_made(program: Program, totals: SeriesTotals, sides: Sides) -> dict[str, MadeMove]:
    """Those that were ever legal, by their words. A player is counted with all the points of their side."""
    sizes, found = [len(sides.of(seat)) for seat in range(len(program.players))], {}
    for key, words in MoveKeys(program).words():
        legal, chosen, games, makers, *by_seat = totals.made[key].tolist()
        if legal:
            points = min(1, sum(map(int.__mul__, by_seat, sizes)) / (POINT * makers)) if makers else None
            # The makers in one game are not independent, so the interval counts games.
            found[words] = MadeMove(legal, chosen, games, None if points is None else Share(points * games, games))
    return found
