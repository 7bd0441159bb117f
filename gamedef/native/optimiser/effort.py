"""The limits on the optimiser's work. Work is counted, not timed, so a definition always compiles to the same code."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


class TooLarge(Exception):
    """At this effort, compiling would take too long."""


@dataclass(frozen=True)
class Effort:
    inline: int  # the most terms in a function that is inlined
    unroll: int  # the most terms that unrolling one loop may make; 0 also turns off other rules that copy code
    max_work: int  # a unit of work is about a microsecond


_efforts: list[Effort] = []
_work_left: list[int] = []


@contextmanager
def limited_to(effort: Effort) -> Iterator[None]:
    _efforts.append(effort)
    _work_left.append(effort.max_work)
    try:
        yield
    finally:
        del _efforts[-1], _work_left[-1]


def effort() -> Effort:
    return _efforts[-1]


def has_spare_work() -> bool:
    """Whether a rewrite that the code can do without may still be tried."""
    return 2 * _work_left[-1] > effort().max_work


def spend(work: int) -> None:
    _work_left[-1] -= work
    if _work_left[-1] < 0:
        raise TooLarge
