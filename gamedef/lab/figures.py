"""Works out one variant's figures from its totals: its counts, and its measures with their intervals."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, permutations
from typing import Any, NamedTuple

from gamedef.dsl.diagnostics import shortened
from gamedef.dsl.source import Span
from gamedef.dsl.types import bits
from gamedef.lab.counting.counts import CUT_OFF
from gamedef.lab.counting.instrument import instrument
from gamedef.lab.estimates import Estimate, Mean, Share, variance
from gamedef.lab.study import Variant
from gamedef.lab.totals import CHOICES, DECISIONS, TURNS, Array, GameOutcome, SeriesTotals
from gamedef.lab.variations import numbered


class MeasureKey(NamedTuple):
    measure: str  # its kind, such as "wins"
    name: str = ""  # which of that kind, such as a player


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
    """The statistics of one variant, of which some games were played."""

    def __init__(self, variant: Variant) -> None:
        assert variant.main.totals
        self.variant, self.series, self.totals = variant, variant.main.series, variant.main.totals
        self.skill_totals = variant.skill.totals if variant.skill else None
        self.label, self.program, self.players = variant.label, variant.game.program, variant.game.players
        self.games, seats = self.totals.games, len(self.players)
        self.draws = _count(self.totals, lambda outcome: outcome.drawn)
        self.unfinished = _count(self.totals, lambda outcome: outcome.rule == CUT_OFF)
        self.nobody = _count(self.totals, lambda outcome: not outcome.winners) - self.draws - self.unfinished
        self.shared_wins = _count(self.totals, lambda outcome: outcome.winners.bit_count() > 1)

        ends = [(end.name or shortened(end.when.span.text), end.span) for end in self.program.ends]
        self.ending_names = _distinct(ends)
        self.endings = dict.fromkeys(self.ending_names, 0)
        self.wins, self.began = dict.fromkeys(self.players, 0), dict.fromkeys(self.players, 0)
        self.wins_by_order = [0] * seats  # of whoever began, of the next seat, and so on
        for outcome, games in self.totals.outcomes.items():
            if outcome.rule != CUT_OFF:
                self.endings[self.ending_names[outcome.rule]] += games
            for seat in bits(outcome.winners):
                self.wins[self.players[seat]] += games
            if outcome.focal_seat < seats:
                self.began[self.players[outcome.focal_seat]] += games
                for seat in bits(outcome.winners):
                    self.wins_by_order[(seat - outcome.focal_seat) % seats] += games

        phases = [
            (phase.name or f"{shortened(phase.span.text, 24)} (line {phase.span.line})", phase.span)
            for phase in instrument(self.program).phases
        ]
        self.phases = dict(zip(_distinct(phases), self.totals.phase_games.tolist(), strict=True))
        actions = [action.name for action in self.program.actions]
        self.action_moves = dict(zip(actions, self.totals.action_moves.tolist(), strict=True))
        self.action_games = dict(zip(actions, self.totals.action_games.tolist(), strict=True))

    @property
    def first_player_varies(self) -> bool:
        return sum(map(bool, self.began.values())) > 1

    @property
    def never(self) -> dict[str, list[str]]:
        """The actions, phases and end rules that occurred in no game."""
        parts = {"actions": self.action_moves, "phases": self.phases, "endings": self.endings}
        return {part: [name for name, count in counts.items() if not count] for part, counts in parts.items()}

    @cached_property
    def turns(self) -> dict[str, float]:
        lengths = sorted(self.totals.turns)
        cumulative = list(accumulate(self.totals.turns[length] for length in lengths))
        low, high = (lengths[bisect_right(cumulative, middle)] for middle in ((self.games - 1) // 2, self.games // 2))
        mean, median = self.totals.lengths[0, TURNS] / self.games, low if low == high else (low + high) / 2
        return {"mean": mean, "median": median, "min": lengths[0], "max": lengths[-1]}

    @cached_property
    def choices(self) -> dict[str, float]:
        sums = self.totals.lengths[0]
        return {
            "mean": sums[CHOICES] / (sums[DECISIONS] or 1),
            "max": self.totals.max_choices,
            "per_turn": sums[CHOICES] / (sums[TURNS] or 1),
            "decisions_per_turn": sums[DECISIONS] / (sums[TURNS] or 1),
        }

    @cached_property
    def gaps(self) -> dict[str, Gap]:
        """The gap in wins, and that in payoff if the game has one."""
        found = {"win_gap": self._gap(self.totals.wins, 1.0)}
        found["payoff_gap"] = self._gap(self.totals.payoffs, float("inf")) if self.program.has_payoff else None
        return {name: gap for name, gap in found.items() if gap}

    @cached_property
    def skill(self) -> dict[str, Any] | None:
        """The skill match's figures, under their JSON keys."""
        run, totals, seats = self.variant.skill, self.skill_totals, len(self.players)
        if not (run and totals):
            return None
        points = _points(totals, seats)
        finished = points.total()
        share = sum(point * games for point, games in sorted(points.items())) / finished if finished else None
        payoff = sum(totals.payoffs[seat, 0, 1 + seat] for seat in range(seats))
        return {
            "strong": run.series.seats[0],
            "weak": run.series.seats[1],
            "games": totals.games,
            "wins": _count(totals, lambda outcome: outcome.focal_seat in bits(outcome.winners)),
            "unfinished": totals.games - finished,
            "points": share,
            "par": 1 / seats,
            "edge": None if share is None else _edge(share, seats),
            "payoff": payoff / finished if finished else None,
        }

    @cached_property
    def measures(self) -> dict[MeasureKey, Measure]:
        games, lengths = self.games, self.totals.lengths
        found = {}

        def add(measure: str, title: str, estimate: Estimate, name: str = "", percent: bool = True) -> None:
            found[MeasureKey(measure, name)] = Measure(title, estimate, percent)

        for player, wins in self.wins.items():
            add("wins", f"{player} wins", Share(wins, games), player)
        add("draws", "draws", Share(self.draws, games))
        add("nobody", "nobody wins", Share(self.nobody, games))
        add("unfinished", "unfinished", Share(self.unfinished, games))
        add("shared_wins", "shared wins", Share(self.shared_wins, games))
        for place, wins in enumerate(self.wins_by_order if any(self.began.values()) else ()):
            add("wins_by_order", f"{_place_label(place)} wins", Share(wins, sum(self.began.values())), str(place + 1))
        payoffs = self.totals.payoffs.sum(axis=0)
        for at, player in enumerate(self.players if self.program.has_payoff and payoffs[0, 0] else (), 1):
            add("payoff", f"{player}'s payoff", _mean(payoffs, at), player, percent=False)
        for name, gap in self.gaps.items():
            add(name, name.replace("_", " "), gap.size, percent=name == "win_gap")
        add("turns", "turns a game", _mean(lengths, TURNS, minimum=0), percent=False)
        if lengths[0, DECISIONS]:
            add("choices", "choices a decision", _ratio(lengths, CHOICES, DECISIONS), percent=False)
            add("choices_per_turn", "choices a turn", _ratio(lengths, CHOICES, TURNS), percent=False)
        for name, count in self.endings.items():
            add("ending", name, Share(count, games), name)
        if self.skill_totals and (points := _points(self.skill_totals, len(self.players))):
            add("skill", "skill edge", _skill_edge(points, len(self.players)))
        return found

    def _gap(self, moments: Array, maximum: float) -> Gap | None:
        """The widest gap between two seats or, if it varies who begins, between two places in the order of play."""
        seats = len(self.players)
        tables = [(moments.sum(axis=0), list(self.players))]
        if self.first_player_varies:
            orders = ([0, *(1 + (seat + place) % seats for place in range(seats))] for seat in range(seats))
            by_place = sum(moments[seat][order][:, order] for seat, order in enumerate(orders))
            tables.append((by_place, [f"the {_place_label(place)}" for place in range(seats)]))
        pairs = [(*table, *pair) for table in tables if table[0][0, 0] for pair in permutations(range(1, seats + 1), 2)]
        gaps = []
        for table, names, best, worst in pairs:
            games, total = table[0, 0], table[0, best] - table[0, worst]
            squares = table[best, best] - 2 * table[best, worst] + table[worst, worst]
            size = Mean(total / games, variance(games, total, squares), games, len(pairs), 0.0, maximum)
            gaps.append(Gap(size, names[best - 1], names[worst - 1]))
        return max(gaps, key=lambda gap: gap.size.value, default=None)


def _count(totals: SeriesTotals, test: Callable[[GameOutcome], bool]) -> int:
    return sum(games for outcome, games in totals.outcomes.items() if test(outcome))


def _place_label(place: int) -> str:
    return f"{['1st', '2nd', '3rd'][place] if place < 3 else f'{place + 1}th'} player"


def _mean(moments: Array, at: int, minimum: float = -float("inf")) -> Mean:
    games, total = moments[0, 0], moments[0, at]
    return Mean(total / games, variance(games, total, moments[at, at]), games, minimum=minimum)


def _ratio(moments: Array, over: int, under: int) -> Mean:
    """The ratio of two totals. A game's decisions are not independent, so the variance is by the delta method."""
    games, top, bottom = moments[0, 0], moments[0, over], moments[0, under]
    residue = bottom**2 * moments[over, over] - 2 * top * bottom * moments[over, under] + top**2 * moments[under, under]
    return Mean(top / bottom, games**2 * residue / (bottom**4 * max(1, games - 1)), games, minimum=0.0)


def _points(totals: SeriesTotals, seats: int) -> Counter[float]:
    """Finished games, by the strong bot's part of their one point. The winners split it, or everyone if none won."""
    points: Counter[float] = Counter()
    for outcome, games in totals.outcomes.items():
        if outcome.rule != CUT_OFF:
            sharers = list(bits(outcome.winners)) or range(seats)
            points[(outcome.focal_seat in sharers) / len(sharers)] += games
    return points


def _edge(points: float, seats: int) -> float:
    """0 for an even share of the points and 1 for all, at any number of players."""
    return (points * seats - 1) / (seats - 1)


def _skill_edge(points: Counter[float], seats: int) -> Mean:
    """Its interval comes from Wilson's, since a strong bot often takes nearly every point."""
    games, ordered = points.total(), sorted(points.items())
    share = Share(sum(point * count for point, count in ordered), games)
    edge, (low, high) = _edge(share.value, seats), share.interval
    spread = sum((_edge(point, seats) - edge) ** 2 * count for point, count in ordered) / max(1, games - 1)
    return Mean(edge, spread if len(points) > 1 else 0.0, games, bounds=(_edge(low, seats), _edge(high, seats)))


def _distinct(named: Sequence[tuple[str, Span]]) -> list[str]:
    """Tells equal names apart by their lines, and then if need be by numbers."""
    counts = Counter(name for name, _ in named)
    return numbered([f"{name} (line {span.line})" if counts[name] > 1 else name for name, span in named])
