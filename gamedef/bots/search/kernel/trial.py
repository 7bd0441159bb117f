"""Plays games that show how a learnt `Value` compares with the search's playouts, and what a game's usual lead is."""

from gamedef.bots.search.kernel.learner import MAX_GAME_MOVES
from gamedef.bots.search.kernel.playouts import DEAL_MOVES, Playouts
from gamedef.bots.search.kernel.rules import AT_STEP, SearchRules
from gamedef.bots.search.kernel.subset import Struct, copy
from gamedef.bots.search.kernel.value import Value
from gamedef.native.abi import CHANCE, OVER

BY_VALUE, AT_RANDOM, BY_PLAYOUTS = range(3)  # ways to choose a move
EVERY_SEAT = -1


class Trial(Struct):
    entry_points = ("play",)

    rules: SearchRules
    value: Value
    playouts: Playouts
    start: list[int]
    choice_work: int  # for the playouts of one choice
    work_limit: int  # for the game

    choices: int  # in the latest game
    deals: int  # in all games so far
    later_deals: int  # those of them that followed a choice
    later_draws: int  # the moves of chance that followed a choice
    most_features: int  # of a state in which a move was random

    def play(self, seat: int, own_way: int, other_way: int) -> int:
        """Plays a game in which one side has its own way. If it ends, returns 1 and sets `value.values`."""
        rules, value, chance_moves = self.rules, self.value, 0
        self.choices = 0
        for _ in range(MAX_GAME_MOVES if rules.load(self.start, 0) else 0):
            mover = rules.mover()
            if mover == OVER:
                value.judge(rules.state, 0, rules.players)
                return 1
            count = rules.list_legal()
            if count <= 0 or rules.work > self.work_limit:
                break
            if mover == CHANCE:
                index = rules.draw_by_weight(rules.listed, 0, count)
            else:
                is_own = seat == EVERY_SEAT or value.sides[mover] == value.sides[seat]
                index = self.choose(own_way if is_own else other_way, count)
            chance_moves = chance_moves + 1 if mover == CHANCE else 0
            self.deals += chance_moves == DEAL_MOVES
            self.later_draws += mover == CHANCE and self.choices > 0
            self.later_deals += chance_moves == DEAL_MOVES and self.choices > 0
            if index < 0 or not rules.play(rules.listed, index * rules.width):
                break
        return 0

    def choose(self, way: int, count: int) -> int:
        rules = self.rules
        self.choices += count > 1
        if way == AT_RANDOM or count == 1 or rules.steps[rules.state[AT_STEP]].together:
            self.most_features = max(self.most_features, self.value.features.read(rules.state))
            return rules.random_below(count)
        return self.value.best_move(count) if way == BY_VALUE else self.best_by_playouts(count)

    def best_by_playouts(self, count: int) -> int:
        """Gives each move as many playouts as the work allows, and at least one."""
        rules, totals, saved, mover = self.rules, self.value.by_move, self.value.saved, self.rules.mover()
        copy(saved, 0, rules.state, 0, rules.size)
        for index in range(count):
            totals[index] = 1e-6 * rules.random_fraction()  # breaks ties
        end, best = rules.work + self.choice_work, 0
        while rules.work < end and not rules.halt:
            for index in range(count):
                if rules.work > self.work_limit:
                    return -1
                if rules.play(rules.listed, index * rules.width):
                    self.playouts.length = 0
                    self.playouts.play_out()
                    self.playouts.update_stats()
                    totals[index] += self.playouts.seats[mover].result
                copy(rules.state, 0, saved, 0, rules.size)
                if self.playouts.guided and rules.list_legal() != count:  # a guided playout has listed other moves
                    return -1
        for index in range(count):
            best = index if totals[index] > totals[best] else best
        return best
