"""The playout policy: a weight for each feature (a player's action, or parameter value), learnt by policy gradient.

A move is drawn in proportion to the product of its features' weights. After a playout, the weights of the features that
a player chose rise if their result was better than usual, and fall if it was worse.
"""

from math import exp, sqrt

from gamedef.bots.search.kernel.rules import SearchRules, clamp
from gamedef.bots.search.kernel.subset import Struct

LEARNING_RATE = 0.8
ADAGRAD_START = 600.0  # keeps the first steps small
MAX_LOG_WEIGHT = 4.0
WEIGHED_WORK, COMPARED_WORK, LEARNED_WORK = 9, 10, 25


class PolicyFeature(Struct):
    log_weight: float
    weight_less_1: float  # so that zeroed memory stands for a weight of 1
    squared_gradients: float  # their sum so far
    gradient: float  # how much more often than expected the current playout chose it
    touched: int


class Comparison(Struct):
    """A move's field and a value in the state that everyone sees. Each way that they can relate is a feature."""

    field: int
    at: int  # of its variable
    entry: int
    by_seat: int  # whether the entry is counted from the mover's
    values: int  # of their type
    table: int  # where their relations start in `Policy.relations`: a row for `none`, then for each value in the state
    first_feature: int


class Policy(Struct):
    rules: SearchRules
    features: list[PolicyFeature]
    per_seat: int
    comparisons: list[Comparison]
    first_comparison: list[int]  # by action, then the end of the last
    relations: list[int]
    touched: list[int]  # the features of the moves that were legal in the current playout
    touched_count: int
    weights: list[float]  # for each legal move: its weight, and the running total with noise

    def fields_end(self, moves: list[int], at: int) -> int:
        action = moves[at + 1]
        return 2 + self.rules.actions[action].arity + self.first_comparison[action + 1] - self.first_comparison[action]

    def feature_of(self, mover: int, moves: list[int], at: int, field: int) -> int:
        """The index of the feature for one field of a move: its action (field 1), its parameters, then comparisons."""
        action = self.rules.actions[moves[at + 1]]
        if field >= 2 + action.arity:
            pair = self.comparisons[self.first_comparison[moves[at + 1]] + field - 2 - action.arity]
            entry = (pair.entry + mover) % self.rules.players if pair.by_seat else pair.entry
            row = max(self.rules.state[pair.at + entry], -1) + 1
            relation = self.relations[pair.table + row * pair.values + max(moves[at + pair.field], 0)]
            return mover * self.per_seat + pair.first_feature + relation
        first, mask = mover * self.per_seat + action.first_feature, action.feature_mask
        return first + 1 + (field - 2) * (mask + 1) + (moves[at + field] & mask) if field > 1 else first

    def log_weight(self, mover: int, moves: list[int], at: int) -> float:
        total = 0.0
        for field in range(1, self.fields_end(moves, at)):
            total += self.features[self.feature_of(mover, moves, at, field)].log_weight
        return total

    def draw_move(self, mover: int, count: int, noise: int) -> int:
        """Draws a legal move's index. `noise`, if not 0, boosts random features, to get where a random walk cannot."""
        rules, listed, weights = self.rules, self.rules.listed, self.weights
        total, boosted, compared = 0.0, 0.0, 0
        for index in range(count):
            at, weight, boost = index * rules.width, 1.0, 1.0
            for field in range(1, self.fields_end(listed, at)):
                feature = self.feature_of(mover, listed, at, field)
                weight *= 1.0 + self.features[feature].weight_less_1
                if noise:
                    boost *= 1 << 2 * ((feature + 1) * noise >> 40 & 3)
            compared += self.first_comparison[listed[at + 1] + 1] - self.first_comparison[listed[at + 1]]
            total += weight
            boosted += weight * boost
            weights[2 * index], weights[2 * index + 1] = weight, boosted
        point, chosen = rules.random_fraction() * boosted, 0
        while chosen < count - 1 and weights[2 * chosen + 1] <= point:
            chosen += 1
        for index in range(count):
            at, gradient = index * rules.width, (1.0 if index == chosen else 0.0) - weights[2 * index] / total
            for field in range(1, self.fields_end(listed, at)):
                self.touch(self.feature_of(mover, listed, at, field), gradient)
        rules.work += WEIGHED_WORK * count + COMPARED_WORK * compared
        return chosen

    def touch(self, index: int, gradient: float) -> None:
        feature = self.features[index]
        feature.gradient += gradient
        if not feature.touched:
            feature.touched, self.touched[self.touched_count] = 1, index
            self.touched_count += 1

    def learn(self, advantages: list[float]) -> None:
        """Takes one AdaGrad step. `advantages` has, by seat, how much better than usual the playout went."""
        for number in range(self.touched_count):
            feature = self.features[self.touched[number]]
            gradient = feature.gradient * advantages[self.touched[number] // self.per_seat]
            feature.squared_gradients += gradient * gradient
            step = LEARNING_RATE * gradient / sqrt(feature.squared_gradients + ADAGRAD_START)
            feature.log_weight = clamp(feature.log_weight + step, -MAX_LOG_WEIGHT, MAX_LOG_WEIGHT)
            feature.weight_less_1, feature.gradient, feature.touched = exp(feature.log_weight) - 1.0, 0.0, 0
        self.rules.work += LEARNED_WORK * self.touched_count
        self.touched_count = 0

    def learn_for_all(self, advantages: list[float], rate: float) -> None:
        """Takes one plain step, in which every seat learns from what any did."""
        for number in range(self.touched_count):
            index = self.touched[number]
            feature = self.features[index]
            if rate:
                log_weight = feature.log_weight + rate * feature.gradient * advantages[index // self.per_seat]
                log_weight = clamp(log_weight, -MAX_LOG_WEIGHT, MAX_LOG_WEIGHT)
                weight = exp(log_weight)
                for seat in range(self.rules.players):
                    shared = self.features[seat * self.per_seat + index % self.per_seat]
                    shared.log_weight, shared.weight_less_1 = log_weight, weight - 1.0
            feature.gradient, feature.touched = 0.0, 0
        self.rules.work += 2 * LEARNED_WORK * self.touched_count
        self.touched_count = 0
