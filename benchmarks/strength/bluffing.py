"""What a best reply wins from the `mcts` bot at poker, by OpenSpiel's `exploitability` on its own games.

The bot is seated as in a match, and asked many times in each of OpenSpiel's information states, with a new seed each
time. The share of each answer is its policy there. Noise in those shares counts against the bot, on average.
"""

import argparse
from collections import Counter
from collections.abc import Callable
from random import Random

import pyspiel
from open_spiel.python.algorithms.exploitability import exploitability
from open_spiel.python.policy import TabularPolicy

from benchmarks.strength.matches import Verdicts
from gamedef import Game, load
from gamedef.bots.seats import bot_factory
from gamedef.play.briefing import ask
from gamedef.runtime.game import GameState
from gamedef.state import Move, unwrap_state
from tests.classics.odds import whole_tree
from tests.classics.test_bluffing import kuhn_number, leduc_number

BOT = "mcts:1000"
POKERS = (("kuhn_poker", kuhn_number, 2_000, 0.03), ("leduc_poker", leduc_number, 200, 0.25))  # then asks, and goal


class SpreadRandom(Random):
    """The first number that `random` gives lies in a set slice of 0 to 1. That lessens the noise (stratifying)."""

    def start(self, seed: int, slice: int, slices: int) -> None:
        self.seed(seed)
        self._slice, self._slices = slice, slices

    def random(self) -> float:
        number, self._slice, self._slices = (self._slice + super().random()) / self._slices, 0, 1
        return number


def answers(who: str, game: Game, state: GameState, asks: int, first_seed: int) -> Counter[str]:
    """How often the bot chooses each move, by its words."""
    assert state.to_move
    rng, counts = SpreadRandom(first_seed), Counter[str]()
    bot = bot_factory(who)(game, state.to_move, rng)
    for number in range(asks):
        rng.start(first_seed + number, number, asks)
        counts[ask(bot, state)[0].words] += 1
    return counts


def measured_policy(
    who: str, game: Game, peer: pyspiel.Game, number: Callable[[Move], int], asks: int
) -> TabularPolicy:
    """`number` gives OpenSpiel's action for each of our moves."""
    policy, asked = TabularPolicy(peer), set[str]()
    for ours, theirs in whole_tree(game, game.start(), peer.new_initial_state(), number):
        if not theirs.is_chance_node() and (key := theirs.information_state_string()) not in asked:
            counts = answers(who, game, unwrap_state(ours), asks, len(asked) * asks)
            for move in ours.moves():
                policy.policy_for_key(key)[number(move)] = counts[str(move)] / asks
            asked.add(key)
    return policy


def bluffing(settings: argparse.Namespace) -> Verdicts:
    print(f"Chips a game that a best reply wins from {BOT}, as the mean of both seats (goals: 0.03 and 0.25)")
    for name, number, asks, goal in POKERS:
        if settings.only and name not in settings.only:
            continue
        peer = pyspiel.load_game(name)
        policy = measured_policy(BOT, load(name, engine="native"), peer, number, asks)
        won = float(exploitability(peer, policy))
        print(f"  {name:14} {won:.4f}   asked {asks:,} times in each of {len(policy.states)} situations", flush=True)
        yield won <= goal
