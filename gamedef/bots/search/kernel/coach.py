"""Trains the playout policy on first deals, with one set of weights for all seats.

Each deal is played several times from the same point, so that a result is compared with others of the same cards.
"""

from math import sqrt

from gamedef.bots.search.kernel.playouts import Playouts
from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import Struct, copy
from gamedef.native.abi import CHANCE, OVER

REPLAYS = 12
MAX_OPENING = 12  # choices before that point
PROBE_MOVES = 700  # several deals
MEMORY = 0.002  # the weight of the latest result in `variance`


class Coach(Struct):
    entry_points = ("train", "probe")

    rules: SearchRules
    playouts: Playouts
    start: list[int]
    saved: list[int]
    means: list[float]  # by seat: of the deal's results so far
    variance: float  # of a result about its mean
    count: int
    rate: float

    def train(self, work: int) -> int:
        """Trains until the total `work` is reached."""
        rules, playouts = self.rules, self.playouts
        while rules.work < work and not rules.halt and rules.load(self.start, 0):
            opened = self.play_opening(max(rules.random_below(MAX_OPENING + 3) - 2, 0))
            playouts.policy.learn_for_all(playouts.advantages, 0.0)
            copy(self.saved, 0, rules.state, 0, rules.size)
            for earlier in range(REPLAYS if opened else 0):
                copy(rules.state, 0, self.saved, 0, rules.size)
                playouts.length, playouts.chance_moves = 0, 0
                playouts.play_out()
                self.learn(earlier)
        return 0

    def probe(self, at: int, most: int, amount: int, seed: int) -> int:
        """Adds to a number as the second deal begins, and plays on. `means` gets what each seat's lead then gains."""
        rules, playouts, value = self.rules, self.playouts, self.playouts.value
        rules.random, playouts.chance_moves = seed, 0
        if not rules.load(self.start, 0) or not self.play_opening(1):
            return 0
        self.play_on(playouts.limit, True)
        if not playouts.is_new_deal() or amount and rules.state[at] > most - amount:
            return 0
        rules.state[at] += amount
        value.read_leads(rules.state)
        copy(self.means, 0, value.leads, 0, rules.players)
        if not self.play_on(PROBE_MOVES, False):
            return 0
        value.read_leads(rules.state)
        for seat in range(rules.players):
            self.means[seat] = value.leads[seat] - self.means[seat]
        playouts.policy.learn_for_all(playouts.advantages, 0.0)
        return 1

    def play_on(self, moves: int, to_the_deal: bool) -> bool:
        """Returns False at a fault."""
        rules, playouts = self.rules, self.playouts
        for _ in range(moves):
            mover = rules.mover()
            if mover == OVER or to_the_deal and playouts.is_new_deal():
                break
            count = rules.list_legal()
            if count <= 0 or not rules.play(rules.listed, playouts.draw_move(mover, count, 0) * rules.width):
                return False
            playouts.chance_moves = playouts.chance_moves + 1 if mover == CHANCE else 0
        return True

    def play_opening(self, choices: int) -> bool:
        """Returns whether a player is then to move."""
        rules = self.rules
        for _ in range(self.playouts.limit):
            mover = rules.mover()
            if mover == OVER or mover != CHANCE and not choices:
                return mover != OVER
            count = rules.list_legal()
            if count <= 0 or not rules.play(rules.listed, self.playouts.draw_move(mover, count, 0) * rules.width):
                break
            choices -= mover != CHANCE
        return False

    def learn(self, earlier: int) -> None:
        playouts = self.playouts
        for seat in range(self.rules.players):
            gap = playouts.seats[seat].result - self.means[seat]
            self.means[seat] += gap / (earlier + 1)
            if earlier:
                self.count += 1
                self.variance += max(MEMORY, 1.0 / self.count) * (gap * gap - self.variance)
            playouts.advantages[seat] = gap / sqrt(self.variance + 1e-9)
        playouts.policy.learn_for_all(playouts.advantages, self.rate if earlier else 0.0)
