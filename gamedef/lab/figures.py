"""What a variant's tallies say: its counts, and its measures with their intervals."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate, permutations
from typing import Any, NamedTuple

from gamedef.dsl.diagnostics import shortened
from gamedef.dsl.source import Span
from gamedef.dsl.types import bits
from gamedef.lab.counting.sheet import CUT_OFF, Column
from gamedef.lab.counting.watch import watch
from gamedef.lab.estimates import Estimate, Mean, Share, variance
from gamedef.lab.study import Variant
from gamedef.lab.tally import LENGTHS, Array, Outcome, Tally

TURNS, MOVES, DECISIONS, CHOICES = (
    1 + LENGTHS.index(column) for column in (Column.TURNS, Column.MOVES, Column.DECISIONS, Column.CHOICES)
)


class Key(NamedTuple):
    measure: str
    name: str = ""


@dataclass(frozen=True)
class Measure:
    title: str
    estimate: Estimate
    percent: bool = True


class Gap(NamedTuple):
    """How far the best placed player is ahead of the worst."""

    size: Mean
    best: str
    worst: str


class Figures:
    def __init__(self, variant: Variant) -> None:
        assert variant.tally
        self.variant, self.tally, self.program = variant, variant.tally, variant.game.program
        self.label, self.players, self.games = variant.label, variant.game.players, variant.tally.games
        seats, count = range(len(self.players)), self._count
        self.wins = {self.players[seat]: count(partial(self._won, seat=seat)) for seat in seats}
        self.began = {player: sum(self._led_by(seat).values()) for seat, player in enumerate(self.players)}
        self.wins_by_order = [
            sum(
                games for seat in seats for found, games in self._led_by(seat).items() if self._won(found, seat + later)
            )
            for later in seats
        ]
        self.draws = count(lambda outcome: outcome.drawn)
        self.unfinished = count(lambda outcome: outcome.rule == CUT_OFF)
        self.nobody = count(lambda outcome: not outcome.winners) - self.draws - self.unfinished
        self.shared_wins = count(lambda outcome: outcome.winners.bit_count() > 1)
        ends = self.program.ends
        self.ending_names = _distinct(
            [rule.name or shortened(rule.when.span.text) for rule in ends], [r.span for r in ends]
        )
        self.endings = dict.fromkeys(self.ending_names, 0)
        for outcome, games in self.tally.outcomes.items():
            if outcome.rule != CUT_OFF:
                self.endings[self.ending_names[outcome.rule]] += games
        phases = watch(self.program).phases
        names = [phase.name or f"{shortened(phase.span.text, 24)} (line {phase.span.line})" for phase in phases]
        self.phases = dict(zip(_distinct(names, [p.span for p in phases]), self.tally.ran_in.tolist(), strict=False))
        self.actions = {
            action.name: {"moves": int(moves), "games": int(games)}
            for action, moves, games in zip(self.program.actions, self.tally.played, self.tally.played_in, strict=True)
        }

    @property
    def beginner_varies(self) -> bool:
        return sum(map(bool, self.began.values())) > 1

    @property
    def never(self) -> dict[str, list[str]]:
        played = {name: counts["moves"] for name, counts in self.actions.items()}
        parts = {"actions": played, "phases": self.phases, "endings": self.endings}
        return {part: [name for name, count in counts.items() if not count] for part, counts in parts.items()}

    @cached_property
    def turns(self) -> dict[str, float]:
        lengths = sorted(self.tally.turns)
        so_far = list(accumulate(self.tally.turns[length] for length in lengths))
        low, high = (
            next(length for length, games in zip(lengths, so_far, strict=True) if games > place)
            for place in ((self.games - 1) // 2, self.games // 2)
        )
        median = low if low == high else (low + high) / 2
        return {
            "mean": self.tally.lengths[0, TURNS] / self.games,
            "median": median,
            "min": lengths[0],
            "max": lengths[-1],
        }

    @cached_property
    def choices(self) -> dict[str, float]:
        totals = self.tally.lengths[0]
        return {
            "mean": totals[CHOICES] / (totals[DECISIONS] or 1),
            "max": self.tally.widest,
            "per_turn": totals[CHOICES] / (totals[TURNS] or 1),
            "decisions_per_turn": totals[DECISIONS] / (totals[TURNS] or 1),
        }

    @cached_property
    def gaps(self) -> dict[str, Gap]:
        """In wins, and in payoff if the game has one."""
        found = {"win_gap": self._gap(self.tally.wins, 1.0)}
        found["payoff_gap"] = self._gap(self.tally.payoffs, float("inf")) if self.program.has_payoff else None
        return {name: gap for name, gap in found.items() if gap}

    @cached_property
    def skill(self) -> dict[str, Any] | None:
        """A game is one point, split among its winners, or among all if it has none."""
        tally, series, seats = self.variant.skill_tally, self.variant.skill_series, len(self.players)
        if not (tally and series):
            return None
        points = _points(tally, seats)
        finished = sum(points.values())
        share = sum(point * games for point, games in sorted(points.items())) / finished if finished else None
        payoff = sum(tally.payoffs[seat, 0, 1 + seat] for seat in range(seats))
        return {
            "strong": series.seats[0],
            "weak": series.seats[1],
            "games": tally.games,
            "wins": sum(games for outcome, games in tally.outcomes.items() if self._won(outcome, outcome.lead)),
            "unfinished": tally.games - finished,
            "points": share,
            "par": 1 / seats,
            "edge": None if share is None else _edge(share, seats),
            "payoff": payoff / finished if finished else None,
        }

    @cached_property
    def measures(self) -> dict[Key, Measure]:
        return dict(self._measures())

    def _measures(self) -> Iterator[tuple[Key, Measure]]:
        games, lengths = self.games, self.tally.lengths
        for player, wins in self.wins.items():
            yield Key("wins", player), Measure(f"{player} wins", Share(wins, games))
        yield Key("draws"), Measure("draws", Share(self.draws, games))
        yield Key("nobody"), Measure("nobody wins", Share(self.nobody, games))
        yield Key("unfinished"), Measure("unfinished", Share(self.unfinished, games))
        yield Key("shared_wins"), Measure("shared wins", Share(self.shared_wins, games))
        for later, wins in enumerate(self.wins_by_order if any(self.began.values()) else ()):
            share = Share(wins, sum(self.began.values()))
            yield Key("wins_by_order", str(later + 1)), Measure(f"{_place(later)} wins", share)
        payoffs = self.tally.payoffs.sum(axis=0)
        for at, player in enumerate(self.players if self.program.has_payoff and payoffs[0, 0] else (), 1):
            yield Key("payoff", player), Measure(f"{player}'s payoff", _mean(payoffs, at), percent=False)
        for name, gap in self.gaps.items():
            yield Key(name), Measure(name.replace("_", " "), gap.size, percent=name == "win_gap")
        yield Key("turns"), Measure("turns a game", _mean(lengths, TURNS, least=0), percent=False)
        if lengths[0, DECISIONS]:
            yield Key("choices"), Measure("choices a decision", _ratio(lengths, CHOICES, DECISIONS), percent=False)
            yield Key("choices_per_turn"), Measure("choices a turn", _ratio(lengths, CHOICES, TURNS), percent=False)
        for name, count in self.endings.items():
            yield Key("ending", name), Measure(name, Share(count, games))
        if self.variant.skill_tally and (points := _points(self.variant.skill_tally, len(self.players))):
            yield Key("skill"), Measure("skill edge", _skill(points, len(self.players)))

    def _count(self, test: Callable[[Outcome], bool]) -> int:
        return sum(games for outcome, games in self.tally.outcomes.items() if test(outcome))

    def _led_by(self, seat: int) -> dict[Outcome, int]:
        return {outcome: games for outcome, games in self.tally.outcomes.items() if outcome.lead == seat}

    def _won(self, outcome: Outcome, seat: int) -> bool:
        return bool(outcome.winners >> seat % len(self.players) & 1)

    def _gap(self, moments: Array, most: float) -> Gap | None:
        """The widest among the seats or, where it varies who begins, among the places in the order of play."""
        seats = len(self.players)
        tables = [(moments.sum(axis=0), list(self.players))]
        if self.beginner_varies:
            orders = ([0, *(1 + (seat + later) % seats for later in range(seats))] for seat in range(seats))
            turned = sum(moments[seat][order][:, order] for seat, order in enumerate(orders))
            tables.append((turned, [f"the {_place(later)}" for later in range(seats)]))
        pairs = [(*table, *pair) for table in tables if table[0][0, 0] for pair in permutations(range(1, seats + 1), 2)]
        gaps = []
        for table, names, best, worst in pairs:
            games, total = table[0, 0], table[0, best] - table[0, worst]
            squares = table[best, best] - 2 * table[best, worst] + table[worst, worst]
            size = Mean(total / games, variance(games, total, squares), games, len(pairs), 0.0, most)
            gaps.append(Gap(size, names[best - 1], names[worst - 1]))
        return max(gaps, key=lambda gap: gap.size.value, default=None)


def _place(later: int) -> str:
    """Of the player so many seats after the one who began."""
    return f"{['1st', '2nd', '3rd'][later] if later < 3 else f'{later + 1}th'} player"


def _mean(moments: Array, at: int, least: float = -float("inf")) -> Mean:
    games, total = moments[0, 0], moments[0, at]
    return Mean(total / games, variance(games, total, moments[at, at]), games, least=least)


def _ratio(moments: Array, over: int, under: int) -> Mean:
    """Of two totals. Games are independent and their decisions are not, so the variance is the delta method's."""
    games, top, bottom = moments[0, 0], moments[0, over], moments[0, under]
    residue = bottom**2 * moments[over, over] - 2 * top * bottom * moments[over, under] + top**2 * moments[under, under]
    return Mean(top / bottom, games**2 * residue / (bottom**4 * max(1, games - 1)), games, least=0.0)


def _points(tally: Tally, seats: int) -> Counter[float]:
    """How many finished games gave the strong bot each number of points."""
    points: Counter[float] = Counter()
    for outcome, games in tally.outcomes.items():
        if outcome.rule != CUT_OFF:
            sharers = list(bits(outcome.winners)) or range(seats)
            points[(outcome.lead in sharers) / len(sharers)] += games
    return points


def _edge(points: float, seats: int) -> float:
    """0 for an even share of the points and 1 for all, at any number of players."""
    return (points * seats - 1) / (seats - 1)


@dataclass(frozen=True)
class _Edge(Mean):
    bounds: tuple[float, float] = (0.0, 0.0)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, as a strong bot often takes nearly every point."""
        return self.bounds


def _skill(points: Counter[float], seats: int) -> Mean:
    games, ordered = sum(points.values()), sorted(points.items())
    share = Share(sum(point * count for point, count in ordered), games)
    edge, (low, high) = _edge(share.value, seats), share.interval
    spread = sum((_edge(point, seats) - edge) ** 2 * count for point, count in ordered) / max(1, games - 1)
    return _Edge(edge, spread if len(points) > 1 else 0.0, games, bounds=(_edge(low, seats), _edge(high, seats)))


def _distinct(names: Sequence[str], spans: Sequence[Span]) -> list[str]:
    """Names that repeat get their line, and then if need be a number."""
    counts = Counter(names)
    placed = [
        f"{name} (line {span.line})" if counts[name] > 1 else name for name, span in zip(names, spans, strict=True)
    ]
    counts = Counter(placed)
    return [f"{name} #{at}" if counts[name] > 1 else name for at, name in enumerate(placed, 1)]
