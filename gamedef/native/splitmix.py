"""SplitMix64, in Python and as generated code, so that a seed gives the same games on both engines.

It is a counter that goes up by GAMMA, and is mixed by rounds of a shift and a multiplication.
"""

import numpy as np
from numpy.typing import NDArray

from gamedef.native.codegen.builder import ZERO, Builder, Val

GAMMA = 0x9E3779B97F4A7C15
ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))
_MASK = (1 << 64) - 1


class SplitMix64:
    def __init__(self, counter: int) -> None:
        self.counter = counter & _MASK

    @staticmethod
    def numbered(seed: int, number: int) -> "SplitMix64":
        """One of the independent generators of a seed."""
        return SplitMix64(_mix(seed + number * GAMMA))

    @staticmethod
    def counters(seed: int, count: int) -> NDArray[np.uint64]:
        """Those of the first so many `numbered` generators."""
        values = np.arange(count, dtype=np.uint64) * np.uint64(GAMMA) + np.uint64(seed)
        for shift, factor in ROUNDS:
            values = (values ^ values >> np.uint64(shift)) * np.uint64(factor)
        return values

    def below(self, limit: int) -> int:
        self.counter = self.counter + GAMMA & _MASK
        return _mix(self.counter) * limit >> 64


def _mix(value: int) -> int:
    value &= _MASK
    for shift, factor in ROUNDS:
        value = (value ^ value >> shift) * factor & _MASK
    return value


def emit_numbered(b: Builder, seed: Val, number: Val) -> Val:
    """The counter of `SplitMix64.numbered`."""
    return _emit_mix(b, b.op("add", seed, b.op("mul", number, GAMMA)))


def emit_draw(b: Builder, counter: Val, moves: Val, stride: int, count: Val, weighted: Val) -> Val:
    """The index of one of the moves that `list` wrote, as `chance.draw_move` picks it. `counter` is an address."""

    def weight(index: Val) -> Val:
        return b.load("i64", b.at(moves, index, stride))

    total = b.variable(b.select(weighted, ZERO, count))
    with b.when(weighted), b.counting(count) as index:
        b.increase(total, weight(index))
    random = _emit_mix(b, b.increase(counter, GAMMA))
    product = b.op("mul", b.resize(random, "i128"), b.resize(b.load("i64", total), "i128"))
    point = b.resize(b.op("lshr", product, 64))
    drawn, left = b.variable(b.select(weighted, ZERO, point)), b.variable(point)
    with b.when(weighted), b.forever() as found:
        rest = b.increase(left, b.op("sub", ZERO, weight(b.load("i64", drawn))))
        b.jump_unless(b.compare("sge", rest, 0), found)
        b.increase(drawn, 1)
    return b.load("i64", drawn)


def _emit_mix(b: Builder, value: Val) -> Val:
    for shift, factor in ROUNDS:
        value = b.op("mul", b.op("xor", value, b.op("lshr", value, shift)), factor)
    return value
