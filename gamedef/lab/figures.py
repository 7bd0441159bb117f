"""Works out one variant's figures from its totals: its counts, and its statistics with their intervals."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from gamedef.dsl.diagnostics import shortened
from gamedef.dsl.limits import INT_MAX
from gamedef.dsl.program import return_type
from gamedef.dsl.source import Span
from gamedef.dsl.types import bits, number
from gamedef.lab.counting.counts import CUT_OFF
from gamedef.lab.counting.instrument import instrument
from gamedef.lab.estimates import Estimate, Share
from gamedef.lab.gaps import Gap, payoff_gap, place_label, win_gap
from gamedef.lab.points import Contest, MadeMove, moves_made, skill_of, worth_of
from gamedef.lab.study import Variant
from gamedef.lab.totals import CHOICES, CHOICES_A_TURN, RETURNS, TURNS, GameOutcome, SeriesTotals
from gamedef.lab.variations import numbered

MEASURE_KINDS = {"": "measure", "winners": "measure_of_winners", "losers": "measure_of_losers"}  # by group


class StatisticKey(NamedTuple):
    """The names of its fields are keys of the JSON."""

    measure: str  # its kind, such as "wins"
    name: str = ""  # which of that kind, such as a player


@dataclass(frozen=True)
class Statistic:
    title: str
    estimate: Estimate
    percent: bool = True


class Figures:
    """The statistics of one variant, of which some games were played."""

    def __init__(self, variant: Variant) -> None:
        assert variant.main.totals
        self.variant, self.series, self.totals = variant, variant.main.series, variant.main.totals
        self.sides, self.bots = variant.sides, self.series.lineups[0].bots
        self.measures = dict(zip(variant.game.definition.measures.values(), self.totals.measures, strict=True))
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
        self.side_wins = dict.fromkeys(self.sides.members, 0)
        self.wins_by_order = [0] * seats  # of whoever began, of the next seat, and so on
        for outcome, games in self.totals.outcomes.items():
            if outcome.rule != CUT_OFF:
                self.endings[self.ending_names[outcome.rule]] += games
            for seat in bits(outcome.winners):
                self.wins[self.players[seat]] += games
            for side in self.sides.winning(outcome):
                self.side_wins[side] += games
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
        mean, median = self.totals.tallies.total(TURNS) / self.games, low if low == high else (low + high) / 2
        return {"mean": mean, "median": median, "min": lengths[0], "max": lengths[-1]}

    @cached_property
    def choices(self) -> dict[str, float]:
        turns, choices = map(self.totals.tallies.total, (TURNS, CHOICES))
        return {
            "mean": choices / (self.totals.decisions or 1),
            "max": self.totals.max_choices,
            "per_turn": choices / (turns or 1),
            "decisions_per_turn": self.totals.decisions / (turns or 1),
        }

    @cached_property
    def gaps(self) -> dict[str, Gap]:
        """The gap in wins, and that in payoff if the game has one."""
        finders = {"win_gap": win_gap} | ({"payoff_gap": payoff_gap} if self.program.has_payoff else {})
        found = {name: find(self.totals, self.sides, self.first_player_varies) for name, find in finders.items()}
        return {name: gap for name, gap in found.items() if gap}

    @cached_property
    def skill(self) -> Contest | None:
        match, control = self.variant.skill, self.variant.control
        return (
            skill_of(match.totals, control.totals if control else None, self.sides) if match and match.totals else None
        )

    @cached_property
    def worths(self) -> dict[str, Contest]:
        """By the words of each ban, with the greatest worth first."""
        runs = self.variant.bans.items()
        found = {words: worth_of(run.totals, self.totals, self.sides) for words, run in runs if run.totals}
        return dict(sorted(found.items(), key=lambda pair: -pair[1].effect.value if pair[1].effect else 1))

    @cached_property
    def moves_made(self) -> dict[str, MadeMove]:
        return moves_made(self.program, self.totals, self.sides)

    @property
    def par(self) -> float:
        """The share of the points that a player's side takes on average."""
        finished = self.games - self.unfinished
        return 1 / len(self.sides) if len(self.sides) > 1 else sum(self.side_wins.values()) / (finished or 1)

    @cached_property
    def at_random(self) -> dict[str, dict[str, Share]]:
        """By bot and player: how many of its choices were random, where any were. Each is from its worst series."""
        found: dict[str, dict[str, Share]] = {}
        for totals in filter(None, (run.totals for run in self.variant.runs.values())):
            for bot, count in sorted(totals.random_choices.items()):
                if count:
                    shares, share = found.setdefault(bot.who, {}), Share(count, totals.bot_choices[bot])
                    player = self.players[bot.seat]
                    shares[player] = max(share, shares.get(player, share), key=lambda each: each.value)
        return found

    @cached_property
    def statistics(self) -> dict[StatisticKey, Statistic]:
        games, tallies, count = self.games, self.totals.tallies, number(0, INT_MAX)
        found = {}

        def add(measure: str, title: str, estimate: Estimate | None, name: str = "", percent: bool = True) -> None:
            if estimate:
                found[StatisticKey(measure, name)] = Statistic(title, estimate, percent)

        for player, wins in self.wins.items():
            add("wins", f"{player} wins", Share(wins, games), player)
        for team, wins in self.side_wins.items() if self.sides.are_teams else ():
            add("team_wins", f"{team} {'win' if ' & ' in team else 'wins'}", Share(wins, games), team)
        add("draws", "draws", Share(self.draws, games))
        add("nobody", "nobody wins", Share(self.nobody, games))
        add("unfinished", "unfinished", Share(self.unfinished, games))
        add("shared_wins", "shared wins", Share(self.shared_wins, games))
        for place, wins in enumerate(self.wins_by_order if any(self.began.values()) else ()):
            add("wins_by_order", f"{place_label(place)} wins", Share(wins, sum(self.began.values())), str(place + 1))
        for at, player in enumerate(self.players if self.program.has_payoff else (), RETURNS):
            add("payoff", f"{player}'s payoff", tallies.mean(at, return_type(self.program)), player, percent=False)
        for name, gap in self.gaps.items():
            add(name, name.replace("_", " "), gap.size, percent=name == "win_gap")
        add("turns", "turns a game", tallies.mean(TURNS, count), percent=False)
        if self.totals.decisions:
            add("choices", "choices a decision", tallies.mean(CHOICES, count), percent=False)
            add("choices_per_turn", "choices a turn", tallies.mean(CHOICES_A_TURN, count), percent=False)
        for name, ended in self.endings.items():
            add("ending", name, Share(ended, games), name)
        add("skill", "skill edge", self.skill.effect if self.skill else None)
        for measure, totals in self.measures.items():
            for at, case in enumerate(measure.cases):
                name = f"{measure.name} {case}".strip()
                for group, mean in totals.means(measure, at if case else None).items():
                    add(MEASURE_KINDS[group], f"{name}, {group}" if group else name, mean, name, measure.is_truth)
        for words, worth in self.worths.items():
            add("worth", words, worth.effect, words)
        return found


def _count(totals: SeriesTotals, test: Callable[[GameOutcome], bool]) -> int:
    return sum(games for outcome, games in totals.outcomes.items() if test(outcome))


def _distinct(named: Sequence[tuple[str, Span]]) -> list[str]:
    """Tells equal names apart by their lines, and then if need be by numbers."""
    counts = Counter(name for name, _ in named)
    return numbered([f"{name} (line {span.line})" if counts[name] > 1 else name for name, span in named])
