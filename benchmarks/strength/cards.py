"""The `mcts` bot against rules of thumb, in games of dice and cards."""

import argparse
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from benchmarks.strength.matches import Verdicts, play, share
from gamedef.runtime.game import LoadedGame, load_game

RULES = "benchmarks.strength.rules_of_thumb"
CONFIDENCE = 1.96  # standard errors, for 95 %


class Row(NamedTuple):
    game: str
    options: dict[str, int]
    who: str
    rival: str
    games: int
    goal: float | None  # the least share of the points. None if it need only be ahead in the payoff


ROWS = (
    Row("yacht", {}, "mcts:2000", "Keep", 50, 0.75),
    Row("little_kingdom", {}, "mcts:2000", "Money", 50, 0.8),
    Row("gem_traders", {}, "mcts:2000", "Collect", 50, 0.5),
    Row("hearts", {"deals": 1}, "mcts:2500", "Duck", 200, None),
    Row("spades", {"deals": 1}, "mcts:2500", "Count", 160, None),
    Row("hearts", {}, "mcts:1000", "Duck", 16, None),
    Row("spades", {}, "mcts:1000", "Count", 16, None),
)
TEAM_GAME, TEAM_BOT, TEAM_GAMES = "fireworks", "mcts:5000", 10


def sides(game: LoadedGame) -> list[tuple[int, ...]]:
    return [seats for seats in game.program.teams.values() if seats] or [(seat,) for seat in range(len(game.players))]


def mean_of(values: list[float]) -> str:
    margin = f" ± {CONFIDENCE * stdev(values) / sqrt(len(values)):.1f}" if len(values) > 1 else ""
    return f"{fmean(values):+.1f}{margin}"


def play_row(row: Row, limit: int) -> bool:
    """Each seed is played with the bot on each side, which takes out some of the luck."""
    game = load_game(row.game, None, row.options, "native")
    count, points, leads = min(row.games, limit), 0.0, list[float]()
    for number in range(count):
        seed, side = divmod(number, len(sides(game)))
        ours = sides(game)[side]
        bots = [row.who if seat in ours else f"{RULES}:{row.rival}" for seat in range(len(game.players))]
        result = play(game, bots, seed).result
        assert result
        points += len(ours) / len(result.winners) if game.players[ours[0]] in result.winners else 0
        leads += [] if side else [0.0]
        theirs = fmean(value for seat, value in enumerate(result.returns) if seat not in ours)
        leads[-1] += (result.returns[ours[0]] - theirs - leads[-1]) / (side + 1)
    name = ", ".join([row.game, *(f"{option}={value}" for option, value in row.options.items())])
    goal = f"payoff {mean_of(leads)} above theirs (goal: above 0)" if row.goal is None else f"(goal: {row.goal:.0%})"
    print(f"  {name:16} {row.who:10} against {row.rival:8} {share(points, count)}   {goal}", flush=True)
    return fmean(leads) > 0 and points >= (row.goal or 0) * count


def cards(settings: argparse.Namespace) -> Verdicts:
    print("Wins against a rule of thumb, seats rotated. The default bot searches more than these do")
    for row in ROWS:
        if not settings.only or row.game in settings.only:
            yield play_row(row, settings.games)
    if not settings.only or TEAM_GAME in settings.only:
        game, scores = load_game(TEAM_GAME, engine="native"), list[float]()
        for seed in range(min(TEAM_GAMES, settings.games)):
            result = play(game, [TEAM_BOT] * len(game.players), seed).result
            assert result
            scores.append(result.returns[0])
        print(f"  {TEAM_GAME:16} {TEAM_BOT:10} in every seat scores {mean_of(scores)} in {len(scores)} games (no goal)")
