"""Learns a `Value` by TD(λ), from games in which every player makes the move that it likes best.

The states of the latest games are kept as examples, and the weights learn from random batches of them.
"""

from math import sqrt

from gamedef.bots.search.kernel.rules import AT_STEP, SearchRules, clamp
from gamedef.bots.search.kernel.subset import Struct, Vector, copy
from gamedef.bots.search.kernel.value import Value
from gamedef.native.abi import CHANCE, OVER

MAX_GAME_MOVES, MAX_GAME_CHOICES, MAX_GAME_WORK = 8_000, 1_500, 50_000_000
BATCH = 64
LAMBDA = 0.6
REUSE = 2  # how often an example is learnt from, on average
MIN_VARIANCE = 0.25  # keeps the steps of a rare feature small
OUTPUT_RATE = 0.3  # as a share of the others' rate
MEMORY = 0.01  # the weight of the latest batch in the moving averages
MAX_ERROR = 2.0
FEATURE_WORK, EXAMPLE_WORK, ROW_WORK = 12, 150, 30


class Example(Struct):
    mover: int
    count: int  # of its features
    explored: int  # whether the move was a random one


class RowStats(Struct):
    """Of one row of weights. They scale its steps, as if its input had a mean of 0 and a variance of 1."""

    mean: float
    square: float
    batch_total: float
    batch_square: float
    gradient_square: float


class Learner(Struct):
    entry_points = ("learn",)

    rules: SearchRules
    value: Value
    start: list[int]
    gradients: list[Vector]  # by row of weights
    stats: list[RowStats]
    rate: float
    exploration: float  # the share of moves that are random

    examples: list[Example]  # a ring
    mask: int  # its size, less 1
    width: int  # the most features that an example keeps
    rows: list[int]  # by example: its features' rows
    amounts: list[float]
    leads: list[float]  # by example, then seat from its mover on
    targets: list[float]  # as `leads`. Until the game ends, the values of the best move
    returns: list[float]  # by seat
    example_count: int
    trained: int  # how many examples the batches have had
    batches: int

    def learn(self, work: int) -> int:
        """Plays and learns until the total `work` is reached."""
        rules = self.rules
        while rules.work < work and not rules.halt and rules.load(self.start, 0):
            first = self.example_count
            if self.play_game():
                self.set_targets(first)
            else:
                self.example_count = first
            while self.trained + BATCH <= REUSE * self.example_count:
                self.train_batch()
        return 0

    def play_game(self) -> bool:
        """Adds its examples, and leaves its last values in `value.values`. Returns False at a fault."""
        rules, value, first = self.rules, self.value, self.example_count
        end = rules.work + MAX_GAME_WORK
        for _ in range(MAX_GAME_MOVES):
            mover = rules.mover()
            if mover == OVER:
                value.judge(rules.state, 0, rules.players)
                return True
            count = rules.list_legal()
            if count <= 0:
                return False
            if mover == CHANCE:
                if not rules.play(rules.listed, rules.draw_by_weight(rules.listed, 0, count) * rules.width):
                    return False
            elif not self.choose(mover, count):
                return False
            if self.example_count - first == MAX_GAME_CHOICES or rules.work > end:
                break
        return True

    def choose(self, mover: int, count: int) -> bool:
        """Plays a move, and adds an example. A simultaneous pick is random, or it would answer the others' picks."""
        rules, value, players = self.rules, self.value, self.rules.players
        together = rules.steps[rules.state[AT_STEP]].together
        best = value.best_move(0 if together else count)  # `judge_change` needs this, even if it tries no move
        best = rules.random_below(count) if together else best
        if best < 0 or not rules.play(rules.listed, best * rules.width):
            return False
        value.judge_change(mover, players)
        slot = self.example_count & self.mask
        example = self.examples[slot]
        for later in range(players):
            self.targets[slot * players + later] = value.values[(mover + later) % players]
        example.mover, example.explored = mover, 0
        if not together and rules.mover() != OVER and rules.random_fraction() < self.exploration:
            other = rules.random_below(count)
            example.explored = value.by_move[other] < value.by_move[best]
            copy(rules.state, 0, value.saved, 0, rules.size)
            if not rules.play(rules.listed, other * rules.width):
                return False
            value.read_leads(rules.state)
        self.keep_features(slot, mover)
        self.example_count += 1
        return True

    def keep_features(self, slot: int, mover: int) -> None:
        rules, value, features, start = self.rules, self.value, self.value.features, slot * self.width
        count = min(features.read(rules.state), self.width - 2)
        for at in range(count):
            self.rows[start + at] = value.turned[mover * value.inputs + features.indexes[at]]
        copy(self.amounts, start, features.amounts, 0, count)
        self.rows[start + count], self.amounts[start + count] = value.step_inputs[rules.state[AT_STEP]], 1.0
        self.rows[start + count + 1], self.amounts[start + count + 1] = value.lead_input, value.leads[mover]
        self.examples[slot].count = count + 2
        for later in range(rules.players):
            self.leads[slot * rules.players + later] = value.leads[(mover + later) % rules.players]
        rules.work += EXAMPLE_WORK + 4 * count

    def set_targets(self, first: int) -> None:
        """Works back from the end. What follows a random move says nothing of the states before it."""
        players, returns, number = self.rules.players, self.returns, self.example_count
        copy(returns, 0, self.value.values, 0, players)
        while number > first:
            number -= 1
            example, at = self.examples[number & self.mask], (number & self.mask) * players
            for later in range(players):
                seat, best = (example.mover + later) % players, self.targets[at + later]
                self.targets[at + later] = returns[seat]
                returns[seat] = best if example.explored else best + LAMBDA * (returns[seat] - best)

    def train_batch(self) -> None:
        for _ in range(BATCH):
            self.add_gradient(self.rules.random_below(min(self.example_count, self.mask + 1)))
        self.trained += BATCH
        self.batches += 1
        weights, gradients, inputs = self.value.weights, self.gradients, self.value.inputs
        memory, bias, rate = max(MEMORY, 1.0 / self.batches), weights[inputs], self.rate
        for row in range(inputs):
            stats = self.stats[row]
            stats.mean += memory * (stats.batch_total / BATCH - stats.mean)
            stats.square += memory * (stats.batch_square / BATCH - stats.square)
            if stats.batch_square:
                spread = sqrt(max(stats.square - stats.mean * stats.mean, 0.0) + MIN_VARIANCE)
                gradient = gradients[row] - gradients[inputs] * stats.mean
                step = gradient * self.step_size(row, (gradient * gradient).total(), rate / spread)
                weights[row] += step
                bias -= step * stats.mean
                gradients[row] *= 0.0
                stats.batch_total, stats.batch_square = 0.0, 0.0
                self.rules.work += ROW_WORK
        weights[inputs] = bias
        for row in range(inputs, inputs + 2 + self.rules.players):
            gradient = gradients[row]
            share = OUTPUT_RATE if row > inputs else 1.0
            weights[row] += gradient * self.step_size(row, (gradient * gradient).total(), rate * share)
            gradients[row] *= 0.0
        self.rules.work += 4 * inputs

    def step_size(self, row: int, square: float, rate: float) -> float:
        """RMSProp, for a whole row at once."""
        stats = self.stats[row]
        stats.gradient_square += max(MEMORY, 1.0 / self.batches) * (square - stats.gradient_square)
        return rate / sqrt(max(stats.gradient_square, 0.25 * square) + 1e-12)

    def add_gradient(self, slot: int) -> None:
        weights, gradients, rows, amounts = self.value.weights, self.gradients, self.rows, self.amounts
        inputs, players, start, stats = self.value.inputs, self.rules.players, slot * self.width, self.stats
        end, hidden, floor = start + self.examples[slot].count, weights[inputs], weights[inputs + 1]
        for at in range(start, end):
            hidden += weights[rows[at]] * amounts[at]
        active, gradient = hidden.at_least(floor), floor * 0.0
        for later in range(players):
            output = weights[inputs + 2 + later]
            error = (
                self.targets[slot * players + later] - self.leads[slot * players + later] - (active * output).total()
            )
            error = clamp(error, -MAX_ERROR, MAX_ERROR)
            gradients[inputs + 2 + later] += active * error
            gradient += output * error
        gradient = gradient.where_above(hidden, floor)
        gradients[inputs] += gradient
        for at in range(start, end):
            row, amount = rows[at], amounts[at]
            gradients[row] += gradient * amount
            stats[row].batch_total += amount
            stats[row].batch_square += amount * amount
        self.rules.work += EXAMPLE_WORK + FEATURE_WORK * (end - start)
