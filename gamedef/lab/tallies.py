"""Sums and histograms of figures over games. They take a fixed amount of memory, and may be added in any order."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamedef.dsl.types import INT, Scalar
from gamedef.lab.estimates import Mean

Array = NDArray[Any]
MAX_BINS = 256


@dataclass(frozen=True)
class Tallies:
    """For several figures. A game gives each a total of some count of values, such as its winners' scores."""

    sums: Array  # by figure, over the games with a value: of 1, total, count, total², total × count and count²
    lowest: Array  # by figure: the least of the games' own means
    highest: Array

    def __add__(self, other: "Tallies") -> "Tallies":
        extremes = np.fmin(self.lowest, other.lowest), np.fmax(self.highest, other.highest)
        return Tallies(self.sums + other.sums, *extremes)

    def total(self, figure: int) -> int:
        return int(self.sums[figure, 1])

    def squares(self, figure: int) -> int:
        return int(self.sums[figure, 3])

    def mean(self, figure: int, type: Scalar = INT) -> Mean | None:
        """Of all the values, which have that type. Those of one game are not independent: hence the delta method."""
        games, total, count, squares, products, count_squares = self.sums[figure]
        if not games:
            return None
        residue = count**2 * squares - 2 * total * count * products + total**2 * count_squares
        variance = games**2 * residue / (count**4 * max(1, games - 1))
        least, most = type.low if type.low > INT.low else -math.inf, type.high if type.high < INT.high else math.inf
        seen = float(self.lowest[figure]), float(self.highest[figure])
        return Mean(total / count, variance, games, seen, least, most)


def tallied(totals: Array, counts: Array, weights: Array) -> Tallies:
    """They have a row for each figure, and a column for each weight's games. A total must be 0 where its count is."""
    with np.errstate(invalid="ignore"):
        means = totals / counts
    totals, counts = exact(totals, weights), exact(counts, weights)
    terms = counts != 0, totals, counts, totals * totals, totals * counts, counts * counts
    sums = np.array([term @ weights for term in terms], object).T
    return Tallies(sums, np.fmin.reduce(means, axis=1), np.fmax.reduce(means, axis=1))


def exact(table: Array, weights: Array) -> Array:
    """As Python's integers, if the weighted sum of the squares of a row could overflow NumPy's."""
    greatest = max(int(table.max(initial=0)), -int(table.min(initial=0)))
    return table.astype(object) if greatest**2 * int(weights.sum()) >= 1 << 63 else table


def counted_values(values: Array, weights: Array) -> Counter[int]:
    distinct, places = np.unique(values, return_inverse=True)
    return Counter(dict(zip(distinct.tolist(), map(int, np.bincount(places, weights)), strict=True)))


@dataclass(frozen=True)
class Histogram:
    """Its bins are as narrow as `MAX_BINS` allows, so they depend on the values alone."""

    width: int  # a power of two
    counts: Counter[int]  # by the least value of each bin

    def __add__(self, other: "Histogram") -> "Histogram":
        both = self.counts + other.counts
        width = _width(min(both, default=0), max(both, default=0), max(self.width, other.width))
        counts = Counter[int]()
        for value, count in both.items():
            counts[value - value % width] += count
        return Histogram(width, counts)


def histogram(values: Array, weights: Array) -> Histogram:
    if not values.size:
        return Histogram(1, Counter())
    low = int(values.min())
    width = _width(low, int(values.max()), 1)
    counts = np.bincount((values >> width.bit_length() - 1) - low // width, weights).astype(np.int64).tolist()
    return Histogram(width, Counter({at * width: count for at, count in enumerate(counts, low // width) if count}))


def _width(low: int, high: int, width: int) -> int:
    while high // width - low // width >= MAX_BINS:
        width *= 2
    return width
