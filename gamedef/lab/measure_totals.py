"""One of a definition's measures, summed over games."""

from dataclasses import dataclass

import numpy as np

from gamedef.dsl.measures import Measure
from gamedef.lab.estimates import Mean
from gamedef.lab.tallies import Array, Histogram, Tallies, histogram, tallied
from gamedef.native.layout import NONE

GROUPS = ("", "winners", "losers")  # of players. A measure that is taken once a game has only the first


@dataclass(frozen=True)
class MeasureTotals:
    groups: tuple[Tallies, ...]  # the figures of each are all cases together and then, with `with`, each case
    histograms: tuple[Histogram, ...]  # by group, of all cases together
    seats: tuple[Tallies, ...]  # none, or one with a figure for each seat

    def __add__(self, other: "MeasureTotals") -> "MeasureTotals":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return MeasureTotals(*(tuple(left + right for left, right in zip(*pair, strict=True)) for pair in pairs))

    def means(self, measure: Measure, case: int | None = None) -> dict[str, Mean | None]:
        """By group: of the case with that index, or of all together."""
        figure = 0 if case is None else 1 + case
        return {group: each.mean(figure, measure.type) for group, each in zip(GROUPS, self.groups, strict=False)}


def measure_totals(
    measure: Measure, columns: Array, finished: Array, won: Array, lost: Array, weights: Array
) -> MeasureTotals:
    """`columns` are by call and game, and `won` and `lost` by seat and game."""
    values = columns.reshape(len(measure.cases), len(won) if measure.per_player else 1, len(finished))
    present = (values != NONE) & finished
    groups, histograms, weight_of_each = [], [], np.broadcast_to(weights, values.shape)
    for taken in (present, present & won, present & lost) if measure.per_player else (present,):
        totals, counts = (values * taken).sum(axis=1), taken.sum(axis=1)
        if "" not in measure.cases:
            totals, counts = (np.vstack([each.sum(axis=0), each]) for each in (totals, counts))
        groups.append(tallied(totals, counts, weights))
        histograms.append(histogram(values[taken], weight_of_each[taken]))
    seats = (tallied((values * present).sum(axis=0), present.sum(axis=0), weights),) if measure.per_player else ()
    return MeasureTotals(tuple(groups), tuple(histograms), seats)
