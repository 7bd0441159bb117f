"""Estimates with their intervals, and the tests of a difference between two. SciPy is imported when it is needed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

CONFIDENCE = 0.95
FEWEST_FOR_A_TEST = 20  # games, before a mean is close enough to normal


@dataclass(frozen=True)
class Share:
    """So many of so many games. A game may count in part, which only makes the interval safer."""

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
    picked_from: int = 1  # it is the largest of so many, which Bonferroni's bound allows for
    least: float = -math.inf
    most: float = math.inf

    @property
    def interval(self) -> tuple[float, float] | None:
        """Student's."""
        from scipy.special import stdtrit

        if self.games < 2:
            return None
        tail = (1 - CONFIDENCE) / max(2, self.picked_from)
        half = float(stdtrit(self.games - 1, 1 - tail)) * math.sqrt(self.variance / self.games)
        return max(self.least, self.value - half), min(self.most, self.value + half)


Estimate = Share | Mean


def variance(games: int, total: int, squares: int) -> float:
    """From exact sums, so that nothing cancels."""
    return (games * squares - total * total) / (games * (games - 1)) if games > 1 else 0.0


def p_value(first: Estimate, second: Estimate) -> float:
    """Two-sided, for independent games: Fisher's exact test of shares, and Welch's test of means."""
    from scipy import stats

    if isinstance(first, Share) and isinstance(second, Share):
        table = [[int(share.count), share.games - int(share.count)] for share in (first, second)]
        return float(stats.fisher_exact(table).pvalue)
    assert isinstance(first, Mean) and isinstance(second, Mean)
    if min(first.games, second.games) < FEWEST_FOR_A_TEST:
        return 1.0
    if first.variance == second.variance == 0:
        return float(first.value == second.value)
    sides = [figure for mean in (first, second) for figure in (mean.value, math.sqrt(mean.variance), mean.games)]
    welch = float(stats.ttest_ind_from_stats(*sides, equal_var=False).pvalue)
    return min(1.0, welch * max(first.picked_from, second.picked_from))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment: the chance that any true "no difference" falls below a level is at most that level."""
    adjusted, floor = [1.0] * len(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[at] = floor = max(floor, min(1.0, p_values[at] * (len(p_values) - rank)))
    return adjusted
