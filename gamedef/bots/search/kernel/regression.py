"""Fits an `Evaluation`'s weights to the positions of whole games, by temporal differences.

A weight is a sum of *parameters*, which like features share, so that a few hundred games are enough. Each parameter is
scaled to be about 1 beforehand. The fit is ridge regression, by conjugate gradients. It needs no library, whose threads
could change the order of a sum, and so the moves that a seed gives.
"""

from math import exp

from gamedef.bots.search.kernel.rules import SearchRules, clamp
from gamedef.bots.search.kernel.subset import Struct, copy

TRACE = 0.8  # how much of a position's target comes from the next one's target, and not from its value
TRUST = 1.0  # the weight of a position against the prior. Those of one game say much the same
STAGE_SHARE = 0.7  # the scale of a parameter that counts by the stage
MIN_SLOPE = 0.15  # keeps a step short where the value is nearly certain


class Sample(Struct):
    start: int  # of its features
    end: int
    stage: float
    ends_game: int
    lead: float  # the result, if it does
    slope: float  # of its value, by the weighted sum
    error: float


class Link(Struct):
    feature: int
    parameter: int
    scale: float


class Parameter(Struct):
    value: float
    residual: float
    direction: float
    product: float  # what `gather` gives


class Regression(Struct):
    rules: SearchRules
    samples: list[Sample]
    count: int
    indexes: list[int]
    amounts: list[float]
    used: int  # of those two
    capacity: int  # of them, less room for one more sample
    sample_capacity: int
    links: list[Link]
    link_count: int
    parameters: list[Parameter]  # in pairs, as weights are
    parameter_count: int
    weights: list[float]
    sums: list[float]  # by weight
    weight_count: int
    lead_scale: float  # a result is the lead divided by this
    is_linear: int  # whether a value is the weighted sum itself, as for payoffs, or its tanh

    def has_room(self) -> bool:
        return self.used < self.capacity and self.count < self.sample_capacity

    def add(self, indexes: list[int], amounts: list[float], count: int, stage: float) -> None:
        sample = self.samples[self.count]
        sample.start, sample.end, sample.stage, sample.ends_game = self.used, self.used + count, stage, 0
        copy(self.indexes, self.used, indexes, 0, count)
        copy(self.amounts, self.used, amounts, 0, count)
        self.used += count
        self.count += 1
        self.rules.work += 5 * count

    def end_game(self, lead: float) -> None:
        if self.count and not self.samples[self.count - 1].ends_game:
            self.samples[self.count - 1].ends_game, self.samples[self.count - 1].lead = 1, lead

    def fit(self, rounds: int) -> None:
        """Takes one step of Newton's method, towards targets from the present weights."""
        while self.count and not self.samples[self.count - 1].ends_game:  # the latest game was left unfinished
            self.count -= 1
            self.used = self.samples[self.count].start
        self.set_errors()
        for at in range(self.count):
            self.add_to_sums(self.samples[at], self.samples[at].error)
        self.gather()
        size = 0.0
        for at in range(self.parameter_count):
            parameter = self.parameters[at]
            parameter.residual = parameter.product - parameter.value
            parameter.direction = parameter.residual
            size += parameter.residual * parameter.residual
        for _ in range(rounds):
            if size > 1e-9:
                size = self.descend(size)
        self.spread(False)

    def set_errors(self) -> None:
        self.spread(False)
        target, value = 0.0, 0.0
        for back in range(self.count):
            sample = self.samples[self.count - 1 - back]
            later, value = value, self.weighted_sum(sample)
            if not self.is_linear:
                value = 1 - 2 / (1 + exp(2 * clamp(value, -20.0, 20.0)))
            target = sample.lead / self.lead_scale if sample.ends_game else TRACE * target + (1 - TRACE) * later
            sample.slope, sample.error = 1.0 if self.is_linear else max(1 - value * value, MIN_SLOPE), target - value

    def descend(self, size: float) -> float:
        """One round of conjugate gradients. Takes and returns the squared size of the residual."""
        self.spread(True)
        for at in range(self.count):
            sample = self.samples[at]
            self.add_to_sums(sample, sample.slope * self.weighted_sum(sample))
        self.gather()
        curvature, left = 0.0, 0.0
        for at in range(self.parameter_count):
            parameter = self.parameters[at]
            parameter.product += parameter.direction
            curvature += parameter.direction * parameter.product
        for at in range(self.parameter_count):
            parameter = self.parameters[at]
            parameter.value += size / curvature * parameter.direction
            parameter.residual -= size / curvature * parameter.product
            left += parameter.residual * parameter.residual
        for at in range(self.parameter_count):
            parameter = self.parameters[at]
            parameter.direction = parameter.residual + left / size * parameter.direction
        self.rules.work += 3 * self.used + 6 * self.link_count
        return left

    def weighted_sum(self, sample: Sample) -> float:
        always, staged = 0.0, 0.0
        for at in range(sample.start, sample.end):
            always += self.amounts[at] * self.weights[2 * self.indexes[at]]
            staged += self.amounts[at] * self.weights[2 * self.indexes[at] + 1]
        return always + sample.stage * staged

    def add_to_sums(self, sample: Sample, error: float) -> None:
        sums, stage = self.sums, sample.stage
        for at in range(sample.start, sample.end):
            amount, weight = error * self.amounts[at], 2 * self.indexes[at]
            sums[weight] += amount
            sums[weight + 1] += amount * stage

    def spread(self, directions: bool) -> None:
        """Sets the weights from the parameters' values, or from their directions. Clears the sums."""
        for at in range(self.weight_count):
            self.weights[at], self.sums[at] = 0.0, 0.0
        for at in range(self.link_count):
            link = self.links[at]
            always, staged = self.parameters[2 * link.parameter], self.parameters[2 * link.parameter + 1]
            self.weights[2 * link.feature] += link.scale * (always.direction if directions else always.value)
            scale = STAGE_SHARE * link.scale
            self.weights[2 * link.feature + 1] += scale * (staged.direction if directions else staged.value)

    def gather(self) -> None:
        """Carries the sums back to the parameters."""
        for at in range(self.parameter_count):
            self.parameters[at].product = 0.0
        for at in range(self.link_count):
            link = self.links[at]
            scale = TRUST * link.scale
            self.parameters[2 * link.parameter].product += scale * self.sums[2 * link.feature]
            self.parameters[2 * link.parameter + 1].product += STAGE_SHARE * scale * self.sums[2 * link.feature + 1]
