"""Runs a long loop to its end, skipping the rounds that only count. Running 10 million of them would take seconds.

It watches some rounds for a *period*: a run of rounds that always adds the same to each value. It then runs one period
on a copy, with each such value replaced by a `Counting`, which works out for how many periods every comparison comes
out the same. Those take the same path, so they can be skipped, with exactly the values and the work that they would
have left.
"""

import operator
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from itertools import compress, count
from math import gcd, lcm
from typing import Any

from gamedef.dsl import limits

Frame = dict[Any, Any]
Code = Callable[[Frame], Any]

RUN = "run"  # the frame's key for its `WorkBudget`, which the interpreter extends with the state
UNWATCHED_WORK = 2_000  # a loop is long once it has done this much
WINDOWS = (16, 16, 128, 1_024, 4_096, 16_384)  # how much work is watched at a time
GOOD_GAIN = 400  # a window is used again for as long as it skips this many times the work that it watches
TRIAL_WORK = 100_000  # the most in one period
SHORT_CIRCLE = 64  # rounds; going round such a circle leaves the budget to the constants that are folded later


class WorkBudget:
    """How many more loop iterations and calls may run."""

    __slots__ = ("work", "is_trial")

    def __init__(self, work: int = limits.WORK) -> None:
        self.work = work
        self.is_trial = False  # whether values may be `Counting`

    def save(self) -> list[Any]:
        """All that a loop could change outside its frame. The interpreter returns the game's state."""
        return []

    def restore(self, saved: list[Any]) -> None:
        """The reverse of `save`. It leaves the state of any copy alone."""


@dataclass
class Horizon:
    periods: int = 1 << 62  # how many take the same path as the first
    stretch: int = 1  # a period this many times as long would bring every remainder back to where it was


def _comparison(test: Callable[[int, int], bool]) -> Callable[["Counting", Any], bool]:
    return lambda self, other: test(self.excess(other), 0)


@dataclass(eq=False, slots=True)
class Counting:
    """The number `first + step * k` in period k. Any use that would not keep it in that form raises `TypeError`."""

    first: int
    step: int  # never 0
    horizon: Horizon

    def _with(self, first: int, step: int) -> Any:
        return Counting(first, step, self.horizon) if step else first

    def excess(self, other: Any) -> int:
        """`self - other` in the first period. It draws the horizon in to where that would change its sign."""
        if type(other) is Counting:
            first, step = self.first - other.first, self.step - other.step
        else:
            first, step = self.first - other, self.step
        if step and first * step <= 0 and (periods := -(first // step) or 1) < self.horizon.periods:
            self.horizon.periods = periods
        return first

    def __add__(self, other: Any) -> Any:
        if isinstance(other, Counting):
            return self._with(self.first + other.first, self.step + other.step)
        return Counting(self.first + other, self.step, self.horizon)

    def __mul__(self, other: Any) -> Any:
        return self._with(self.first * operator.index(other), self.step * other)

    def __sub__(self, other: Any) -> Any:
        return self + other * -1

    def __rsub__(self, other: Any) -> Any:
        return self * -1 + other

    def __floordiv__(self, other: Any) -> Any:
        quotient = self.first // operator.index(other)
        if self.step % other == 0:
            return self._with(quotient, self.step // other)
        self.horizon.stretch = lcm(self.horizon.stretch, other // gcd(other, self.step))
        self.excess(quotient * other)  # the quotient holds between these two multiples
        self.excess((quotient + 1) * other)
        return quotient

    def __mod__(self, other: Any) -> Any:
        return self - self // other * other

    def __bool__(self) -> bool:
        return self.excess(0) != 0

    def __eq__(self, other: object) -> bool:
        return other is not None and self.excess(other) == 0

    __radd__, __rmul__ = __add__, __mul__
    __lt__, __le__, __gt__, __ge__ = map(_comparison, (operator.lt, operator.le, operator.gt, operator.ge))


def finish_loop(frame: Frame, one_round: Code, endless: Exception | None = None) -> Any:
    """Runs rounds until one returns a signal, and returns that. A round keeps all that it changes in the frame.

    Raises `endless`, if there is one, as soon as the loop is sure to use up the budget.
    """
    budget: WorkBudget = frame[RUN]
    for window in () if budget.is_trial else WINDOWS:
        # Watching is slow, and more so with a large state, so plain rounds come between.
        until = budget.work - window * (2 + len(_save(frame)) // 8)
        while budget.work > until:
            if signal := one_round(frame):
                return signal
        while True:
            began = budget.work
            signal, changes = _watch(frame, one_round, window)
            if signal:
                return signal
            watched = max(began - budget.work, window)
            if _skip(frame, one_round, changes, endless) < GOOD_GAIN * watched:
                break
    while not (signal := one_round(frame)):
        pass
    return signal


def _save(frame: Frame) -> list[Any]:
    return [*frame[RUN].save(), *frame.values()]


def _restore(frame: Frame, budget: WorkBudget, saved: list[Any]) -> None:
    budget.restore(saved[: -len(frame)])
    frame.update(zip(list(frame), saved[-len(frame) :], strict=True))
    frame[RUN] = budget


Change = tuple[tuple[int, int], ...]  # what one round added to each number that it changed, by its place in `_save`


def _watch(frame: Frame, one_round: Code, window: int) -> tuple[Any, list[Change]]:
    """Runs some rounds. Returns the signal that ended the loop, if any, and what each round changed."""
    budget, before = frame[RUN], _save(frame)
    until = budget.work - window
    changes: list[Change] = []
    while len(changes) < 4 or budget.work > until and len(changes) < window:
        if signal := one_round(frame):
            return signal, changes
        after = _save(frame)
        change = [
            (at, after[at] - before[at]) if type(after[at]) is type(before[at]) is int else (~at, hash(after[at]))
            for at in compress(count(), map(operator.ne, before, after))
        ]  # any other value gets a negative place, and serves only to find the period
        changes.append(tuple(change))
        before = after
    return None, changes


def _skip(frame: Frame, one_round: Code, changes: list[Change], endless: Exception | None) -> int:
    """Skips as many periods as are sure to go like the latest. Returns the work that they stand for."""
    letters: dict[Change, str] = {}
    text = "".join([letters.setdefault(change, chr(len(letters))) for change in reversed(changes)])
    rounds = text.find(text[: len(text) // 2], 1)
    if rounds < 0:
        return 0
    budget, saved = frame[RUN], _save(frame)
    steps: dict[int, int] = {}
    for at, step in (pair for change in changes[-rounds:] for pair in change):
        if at >= 0 and type(saved[at]) is int:
            steps[at] = steps.get(at, 0) + step
    horizon, work = _try_period(frame, one_round, rounds, steps)
    if horizon.stretch > 1 and rounds * horizon.stretch <= len(changes):
        stretched = {at: step * horizon.stretch for at, step in steps.items()}
        longer, more = _try_period(frame, one_round, rounds * horizon.stretch, stretched)
        if longer.periods * more > horizon.periods * work:
            horizon, work, steps = longer, more, stretched
    if not work or budget.work < 0:
        return 0
    if endless and (horizon.periods - 1) * work > budget.work:
        if rounds > SHORT_CIRCLE or any(steps.values()):
            budget.work = -1
        raise endless
    periods = min(horizon.periods, budget.work // work)
    for at, step in steps.items():
        saved[at] += periods * step
    _restore(frame, budget, saved)
    budget.work -= periods * work
    return periods * work


def _try_period(frame: Frame, one_round: Code, rounds: int, steps: dict[int, int]) -> tuple[Horizon, int]:
    """For how many periods of that many rounds each value is sure to grow by its step, and the work in each."""
    horizon, trial, budget, before = Horizon(), dict(frame), copy(frame[RUN]), _save(frame)
    budget.is_trial = True
    budget.work = allowed = min(budget.work, TRIAL_WORK)
    for at, step in steps.items():
        before[at] = Counting(before[at], step, horizon) if step else before[at]
    _restore(trial, budget, before)
    expected = [value + value.step if isinstance(value, Counting) else value for value in _save(trial)]
    try:
        # Comparing the values draws the horizon in too, if they are equal in this period only.
        if not any(one_round(trial) for _ in range(rounds)) and _save(trial) == expected:
            return horizon, allowed - budget.work
    except Exception:  # a use that `Counting` does not allow, or a fault, which the real rounds will meet
        pass
    return Horizon(0), 0
