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
MEMORY = 0.002  # the weight of the latest result in `variance`


class Coach(Struct):
    entry_points = ("train",)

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
