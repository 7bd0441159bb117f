"""Finds what the numbers that outlast a deal are worth, such as a count that costs points once it is high enough.

The same deals are played with and without a little more of one number, so that their luck cancels.
"""

from collections.abc import Callable, Iterator
from math import sqrt
from statistics import fmean, stdev

from gamedef.bots.search.model import SearchModel
from gamedef.dsl.types import Scalar

AMOUNT, PAIRS = 5, 60
MAX_NUMBERS = 16
MIN_STANDARD_ERRORS = 4  # from 0, for a worth to be believed

# Given a number's place in the state, its greatest value, what to add to it and a seed, each seat's later gain.
Probe = Callable[[int, int, int, int], list[float] | None]
Worths = dict[int, list[float]]  # by a number's place in the state: what one more is worth to each seat


def _numbers(model: SearchModel) -> Iterator[tuple[int, int]]:
    """The place and the greatest value of each of the author's numbers, those with the widest range first."""
    declared = [(variable.type, variable) for variable in model.program.variables if variable.role == "state"]
    numbers = [(type, variable) for type, variable in declared if isinstance(type, Scalar) and not type.words]
    for type, variable in sorted(numbers, key=lambda pair: -pair[0].size):
        for entry in range(0 if type.optional else variable.entries):
            yield model.layout.offsets[variable] // 8 + entry, type.high


def worths_of(model: SearchModel, probe: Probe, may_go_on: Callable[[], bool]) -> Worths:
    plain = {seed: gains for seed in range(PAIRS) if may_go_on() and (gains := probe(0, 0, 0, seed))}
    worths = {}
    for at, most in list(_numbers(model))[:MAX_NUMBERS]:
        changed = {seed: gains for seed in plain if may_go_on() and (gains := probe(at, most, AMOUNT, seed))}
        if 2 * len(changed) < PAIRS:
            continue
        seats = range(len(model.program.players))
        found = [_sure_mean([changed[seed][seat] - plain[seed][seat] for seed in changed]) / AMOUNT for seat in seats]
        if any(found):
            worths[at] = found
    return worths


def _sure_mean(gaps: list[float]) -> float:
    mean = fmean(gaps)
    return mean if abs(mean) > MIN_STANDARD_ERRORS * stdev(gaps) / sqrt(len(gaps)) + 1e-9 else 0.0
