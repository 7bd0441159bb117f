"""Estimates with their intervals, and the tests of a difference between two. SciPy is imported when it is needed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

CONFIDENCE = 0.95
MIN_GAMES_FOR_TEST = 20  # with fewer, a mean is too far from normally distributed


@dataclass(frozen=True)
class Share:
    """A proportion: `count` out of `games`. A game may count as a fraction, which makes the interval conservative."""

    count: float
    games: int

    @property
    def value(self) -> float:
        return self.count / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's score interval, which is sound near 0 and 1 too."""
        z, games = NormalDist().inv_cdf((1 + CONFIDENCE) / 2), self.games
        middle = (self.count + z * z / 2) / (games + z * z)
        half = z * math.sqrt(self.count * (1 - self.value) + z * z / 4) / (games + z * z)
        return 0.0 if self.count == 0 else middle - half, 1.0 if self.count == games else middle + half


@dataclass(frozen=True)
class Mean:
    value: float
    variance: float  # of one game
    games: int
    candidates: int = 1  # if it is the largest of several means, how many; Bonferroni's bound allows for that
    minimum: float = -math.inf  # the interval is clipped to these
    maximum: float = math.inf
    bounds: tuple[float, float] | None = None  # an interval to use in place of Student's

    @property
    def interval(self) -> tuple[float, float] | None:
        """By default Student's t interval, which is None for a single game."""
        from scipy.special import stdtrit

        if self.bounds or self.games < 2:
            return self.bounds
        tail = (1 - CONFIDENCE) / max(2, self.candidates)
        half = float(stdtrit(self.games - 1, 1 - tail)) * math.sqrt(self.variance / self.games)
        return max(self.minimum, self.value - half), min(self.maximum, self.value + half)


Estimate = Share | Mean


def variance(games: int, total: int, squares: int) -> float:
    """The sample variance, from exact integer sums, so that the subtraction loses no precision."""
    return (games * squares - total * total) / (games * (games - 1)) if games > 1 else 0.0


def p_value(first: Estimate, second: Estimate) -> float:
    """Two-sided, for independent games: Fisher's exact test of shares, and Welch's test of means."""
    from scipy import stats

    if isinstance(first, Share) and isinstance(second, Share):
        table = [[int(share.count), share.games - int(share.count)] for share in (first, second)]
        return float(stats.fisher_exact(table).pvalue)
    assert isinstance(first, Mean) and isinstance(second, Mean)
    if min(first.games, second.games) < MIN_GAMES_FOR_TEST:
        return 1.0
    if first.variance == second.variance == 0:
        return float(first.value == second.value)
    sides = [figure for mean in (first, second) for figure in (mean.value, math.sqrt(mean.variance), mean.games)]
    welch = float(stats.ttest_ind_from_stats(*sides, equal_var=False).pvalue)
    return min(1.0, welch * max(first.candidates, second.candidates))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment, after which the chance of any false finding is at most the level that is tested at."""
    adjusted, floor = [1.0] * len(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[at] = floor = max(floor, min(1.0, p_values[at] * (len(p_values) - rank)))
    return adjusted
