"""Plays games from the start, at random or by shallow searches, and gives their quiet positions to a `Regression`."""

from math import sqrt

from gamedef.bots.search.kernel.alpha_beta import AlphaBeta
from gamedef.bots.search.kernel.move_order import ROW
from gamedef.bots.search.kernel.regression import Regression
from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import Struct, copy
from gamedef.native.abi import OVER

MAX_MOVES = 600  # of a game
NOISE = 40
RANDOM_SHARE = 0.04  # of the moves after the opening


class SelfPlay(Struct):
    entry_points = ("play", "fit")

    rules: SearchRules
    search: AlphaBeta
    regression: Regression
    start: list[int]
    move_work: int  # for a search, or 0 for random games
    opening: int  # the most random moves that a game with searches begins with
    spacing: int  # one position in this many is kept
    length: int  # of the current game, which is 0 between games
    random_moves: int  # that the current game begins with

    # Totals
    games: int
    ended: int
    ties: int
    moves: int
    choices: int
    first_pieces: int  # on the board at the start
    fewest: int
    most: int
    lead_sizes: float
    return_sum: int  # of the two sides, in the latest game
    not_opposed: int  # games in which that sum changed, or was not 0 without payoffs, or partners' returns differed

    def fit(self, rounds: int) -> int:
        self.regression.fit(rounds)
        return 0

    def play(self, work: int) -> int:
        """Plays on until that total of work. Returns 0 if there is no room for more positions."""
        rules = self.rules
        while rules.work < work and not rules.halt:
            if not self.length:
                if not self.regression.has_room() or not rules.load(self.start, 0):
                    return 0
                self.random_moves = rules.random_below(self.opening + 1) if self.move_work else MAX_MOVES
                for side in range(2):
                    self.search.mobility[side].usual = 0
            self.length += 1
            if rules.mover() == OVER or self.length > MAX_MOVES or not self.play_move():
                self.finish()
        return 1

    def play_move(self) -> bool:
        rules, search, evaluation = self.rules, self.search, self.search.evaluation
        side = evaluation.sides[rules.mover()]
        own, other, pieces = search.mobility[side], search.mobility[1 - side], evaluation.count_pieces()
        self.fewest, self.most = min(self.fewest, pieces) if self.moves else pieces, max(self.most, pieces)
        self.first_pieces = self.first_pieces if self.moves else pieces
        self.moves += 1
        if self.length <= self.random_moves or rules.random_fraction() < RANDOM_SHARE:
            count = rules.list_legal()
            if count <= 0:
                return False
            self.choices += count
            if not search.note_moves(own, count) and not self.move_work and other.usual:
                self.keep()
            return rules.play(rules.listed, rules.random_below(count) * rules.width)
        usual, began = own.usual, rules.work
        count = search.begin(NOISE)
        if not count:
            return False
        if not search.run(began + 100 * self.move_work, 1):
            while 4 * (rules.work - began) < self.move_work and not rules.halt:
                if search.run(began + 2 * self.move_work, search.depth):
                    break
        if not search.play(0, search.root):
            return False
        if not search.order.was_loud(search.root, rules.size) and 4 * count > usual:
            copy(rules.state, 0, search.stack, 0, rules.size)
            self.keep()
            return rules.play(search.stack, search.root + ROW)
        return True

    def keep(self) -> None:
        """Offers the current state as a sample."""
        evaluation, mobility = self.search.evaluation, self.search.mobility
        if not self.rules.random_below(self.spacing) and self.regression.has_room():
            features = evaluation.features
            count = features.read(self.rules.state)
            for side in range(2):
                features.indexes[count + side] = evaluation.first_extra + side
                features.amounts[count + side] = sqrt(mobility[side].moves)
            evaluation.count_pieces()
            self.regression.add(features.indexes, features.amounts, count + 2, evaluation.stage)

    def finish(self) -> None:
        rules, evaluation = self.rules, self.search.evaluation
        self.games += 1
        self.length = 0
        if rules.mover() != OVER:
            self.ties += 1
            self.regression.end_game(0.0)
            return
        returns, lead = rules.returns_at, float(evaluation.lead())
        total = rules.state[returns] + rules.state[returns + evaluation.rival]
        self.not_opposed += total != self.return_sum and (self.ended > 0 or not self.regression.is_linear)
        for seat in range(rules.players):
            partner = evaluation.rival if evaluation.sides[seat] else 0
            self.not_opposed += rules.state[returns + seat] != rules.state[returns + partner]
        self.return_sum = total
        self.ended += 1
        self.ties += lead == 0
        self.lead_sizes += max(lead, -lead)
        self.regression.end_game(lead)
