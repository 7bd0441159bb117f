"""Estimates with their intervals, and the tests of a difference between two. SciPy is imported when it is needed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

CONFIDENCE = 0.95
MIN_GAMES_FOR_TEST = 20  # with fewer, a mean is too far from normally distributed
MIN_LEAN = 0.1  # of Student's half-width. Less changes the coverage by under a point
MAX_UNSEEN = 1_000  # a bound that lies further from the only value seen is taken for a mere precaution
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)

Interval = tuple[float, float]


@dataclass(frozen=True)
class Share:
    """A proportion: `count` out of `games`. A game may count as a fraction, which makes the interval conservative."""

    count: float
    games: int

    @property
    def value(self) -> float:
        return self.count / self.games

    @property
    def interval(self) -> Interval:
        """Wilson's score interval, as Brown, Cai and DasGupta (2001) mend it for counts near 0 or all."""
        return _lower_bound(self.count, self.games), 1 - _lower_bound(self.games - self.count, self.games)


def _lower_bound(count: float, games: int) -> float:
    from scipy.special import gammaincinv

    if count <= 0:
        return 0.0
    wilson = (count + _Z**2 / 2 - _Z * math.sqrt(count * (1 - count / games) + _Z**2 / 4)) / (games + _Z**2)
    is_rare = count <= (2 if games <= 50 else 3)
    return min(wilson, float(gammaincinv(count, 1 - CONFIDENCE)) / games) if is_rare else wilson


@dataclass(frozen=True)
class Mean:
    value: float
    variance: float  # of one game
    games: int
    seen: Interval | None = None  # the least and the greatest of the games' values
    minimum: float = -math.inf  # that is possible
    maximum: float = math.inf
    candidates: int = 1  # if it is the largest of several means, how many; Bonferroni's bound allows for that
    bounds: Interval | None = None  # an interval to use in place of Student's

    @property
    def interval(self) -> Interval | None:
        """By default Student's t interval, widened for rare values. It is None for a single game."""
        if self.bounds or self.games < 2:
            return self.bounds
        below, above = (self.value - self.seen[0], self.seen[1] - self.value) if self.seen else (0, 0)
        down, up = (
            self._reach(below, above, self.value - self.minimum),
            self._reach(above, below, self.maximum - self.value),
        )
        return max(self.minimum, self.value - down), min(self.maximum, self.value + up)

    def _reach(self, ahead: float, behind: float, room: float) -> float:
        """How far the interval goes to one side. Values were seen that far ahead and behind, and `room` is possible."""
        from scipy.special import stdtrit

        tail = tail_of(self.candidates)
        t = float(stdtrit(self.games - 1, 1 - tail))
        student = t * math.sqrt(self.variance / self.games)
        # The variance grows with the mean on the side of a long tail, as in Wilson's interval.
        lean = _Z * t * max(0, ahead - behind) / (2 * self.games)
        lean = lean if lean > MIN_LEAN * student else 0
        # A value a step beyond those seen may be too rare to have come up.
        unseen = room if self.variance == 0 and room <= MAX_UNSEEN else ahead + 1
        return max(lean + math.hypot(student, lean), (1 - math.pow(tail, 1 / self.games)) * unseen if self.seen else 0)


Estimate = Share | Mean


def tail_of(candidates: int) -> float:
    """The chance that each end of an interval may miss, for the largest of that many estimates."""
    return (1 - CONFIDENCE) / max(2, candidates)


def least_lead(ahead: int, behind: int, both: int, games: int, tail: float) -> float:
    """A lower bound for the difference of two shares of the same games, of which `both` count for each.

    It is Newcombe's (1998) method for pairs, on Clopper and Pearson's bounds. So it is exact if each game has just one.
    """
    from scipy.special import betaincinv

    down, up = (
        count / games - float(betaincinv(count, games - count + 1, tail)) if count else 0.0
        for count in (ahead, games - behind)
    )
    spread = math.sqrt(ahead * (games - ahead) * behind * (games - behind))
    correlation = min(0, both * games - ahead * behind) / spread if spread else -1
    return (ahead - behind) / games - math.sqrt(down**2 + up**2 - 2 * correlation * down * up)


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
