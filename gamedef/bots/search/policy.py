"""Playouts that learn: a weight for each player's actions and parameter values, trained by the policy gradient.

A move is drawn in proportion to the product of its weights. After a playout, the weights of what a player did move
towards or away from it, as the result was better or worse than usual.
"""

from math import exp, sqrt

from gamedef.bots.search.rules import Rules
from gamedef.bots.search.subset import Record

RATE = 0.8
CAUTION = 600.0  # keeps the first steps small
STRONGEST = 4.0  # liking
WEIGHED_WORK, LEARNED_WORK = 9, 25


class Habit(Record):
    liking: float  # the logarithm of the weight
    extra: float  # the weight, less 1
    squares: float  # of all its steps so far
    surplus: float  # how much more often than expected this playout chose it
    touched: int


class Policy(Record):
    rules: Rules
    habits: list[Habit]
    per_seat: int
    touched: list[int]  # the habits that this playout met
    touched_count: int
    weights: list[float]  # two for each listed move

    def habit_of(self, mover: int, moves: list[int], at: int, word: int) -> int:
        """Of a listed move's parameter, or with the word of its action, of that."""
        action = self.rules.actions[moves[at + 1]]
        place = 1 + (word - 2) * (action.habit_mask + 1) + (moves[at + word] & action.habit_mask) if word > 1 else 0
        return mover * self.per_seat + action.first_habit + place

    def end_of(self, moves: list[int], at: int) -> int:
        return 2 + self.rules.actions[moves[at + 1]].arity

    def liking(self, mover: int, moves: list[int], at: int) -> float:
        total = 0.0
        for word in range(1, self.end_of(moves, at)):
            total += self.habits[self.habit_of(mover, moves, at, word)].liking
        return total

    def pick(self, mover: int, count: int, whim: int) -> int:
        """One of the listed moves. A whim favours a few habits at random, and gets far where a random walk cannot."""
        rules, listed, weights = self.rules, self.rules.listed, self.weights
        total, swayed = 0.0, 0.0
        for index in range(count):
            at, weight, sway = index * rules.width, 1.0, 1.0
            for word in range(1, self.end_of(listed, at)):
                habit = self.habit_of(mover, listed, at, word)
                weight *= 1.0 + self.habits[habit].extra
                if whim:
                    sway *= 1 << 2 * ((habit + 1) * whim >> 40 & 3)
            total += weight
            swayed += weight * sway
            weights[2 * index], weights[2 * index + 1] = weight, swayed
        point, chosen = rules.fraction() * swayed, 0
        while chosen < count - 1 and weights[2 * chosen + 1] <= point:
            chosen += 1
        for index in range(count):
            at, surplus = index * rules.width, (1.0 if index == chosen else 0.0) - weights[2 * index] / total
            for word in range(1, self.end_of(listed, at)):
                self.touch(self.habit_of(mover, listed, at, word), surplus)
        rules.work += WEIGHED_WORK * count
        return chosen

    def touch(self, index: int, surplus: float) -> None:
        habit = self.habits[index]
        habit.surplus += surplus
        if not habit.touched:
            habit.touched, self.touched[self.touched_count] = 1, index
            self.touched_count += 1

    def learn(self, gains: list[float]) -> None:
        """By seat, how much better than usual the playout went. The steps are AdaGrad's."""
        for number in range(self.touched_count):
            habit = self.habits[self.touched[number]]
            step = habit.surplus * gains[self.touched[number] // self.per_seat]
            habit.squares += step * step
            habit.liking = min(max(habit.liking + RATE * step / sqrt(habit.squares + CAUTION), -STRONGEST), STRONGEST)
            habit.extra, habit.surplus, habit.touched = exp(habit.liking) - 1.0, 0.0, 0
        self.rules.work += LEARNED_WORK * self.touched_count
        self.touched_count = 0
