"""Each level against the one below it."""

import argparse

from benchmarks.strength.matches import Verdicts, compiled, play, share

PAIRS = (("easy", "random", 100), ("medium", "easy", 40), ("hard", "medium", 10))  # each with its most games


def levels(settings: argparse.Namespace) -> Verdicts:
    print("Wins of each level against the one below, with two players who take turns to begin (goal: 70 %)")
    for name in settings.only or ("rings", "totem"):
        game = compiled(name, 2)
        for upper, lower, most in PAIRS:
            games, won = min(most, settings.games), 0
            for number in range(games):
                result = play(game, [lower, upper] if number % 2 else [upper, lower], number).result
                assert result
                won += game.players[number % 2] in result.winners
            print(f"  {name:6} {upper:6} against {lower:6} {share(won, games)}", flush=True)
            yield won >= 0.7 * games
