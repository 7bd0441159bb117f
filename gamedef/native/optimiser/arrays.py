"""Turns a comparison of one entry of an array (a variable with `per`) into membership of the set of entries that pass.

The set is an ENTRIES_BETWEEN, which vector instructions compute for all the entries at once.
"""

from math import prod

from gamedef.dsl.types import Scalar, SetOf, bits
from gamedef.native.optimiser import build
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import Term, make, scalar

MIN_ENTRIES, MAX_ENTRIES = 9, 512  # that are worth comparing as vectors
SMALL_ARRAY = range(MIN_ENTRIES, 26)


def as_membership(local: Term, condition: Term) -> Term | None:
    """For a comparison of an entry whose index depends on the local with a value that does not."""
    op, sides = condition.op, condition.args
    if op is Op.READ:
        op, sides = Op.EQUAL, (condition, scalar(1))
    reads = [side for side in sides if local in side.uses]
    if op not in (Op.EQUAL, Op.LESS, Op.CONTAINS) or len(reads) != 1 or reads[0].op is not Op.READ:
        return None
    (read,), other = reads, sides[sides[0] is reads[0]]
    if not isinstance(read.type, Scalar):
        return None
    if op is Op.CONTAINS:
        members = bits(other.value, other.type.element.low) if other.constant and isinstance(other.type, SetOf) else ()
        ranges = [(scalar(value), scalar(value)) for value in members]
    elif op is Op.EQUAL:
        ranges = [(other, other)]
    elif read is sides[0]:
        ranges = [(scalar(read.type.low), build.sub(other, 1))]
    else:
        ranges = [(build.add(other, 1), scalar(read.type.high))]
    return _in_ranges(read, next(at for at, index in enumerate(read.args) if local in index.uses), ranges)


def compare_small_array(term: Term) -> Term | None:
    """A small array of two or three values is quicker to test as sets in registers than as entries in memory."""
    read, other = term.args
    if read.op is not Op.READ or not isinstance(read.type, Scalar):
        return None
    is_small = read.type.size <= 3 and read.variable.entries in SMALL_ARRAY
    return _in_ranges(read, 0, [(other, other)]) if is_small and all(a.constant for a in (other, *read.args)) else None


def _in_ranges(read: Term, leading: int, ranges: list[tuple[Term, Term]]) -> Term | None:
    """Whether the entry is in one of the ranges. The set covers the entries with the same first `leading` indexes."""
    per, fixed = read.variable.per[leading:], read.args[:leading]
    type, position = SetOf(Scalar(None, 0, prod(index.size for index in per) - 1)), scalar(0)
    if type.element.size < MIN_ENTRIES or not 0 < len(ranges) * type.element.size <= MAX_ENTRIES:
        return None
    for bounds, index in zip(per, read.args[leading:], strict=True):
        position = build.add(build.mul(position, bounds.size), build.sub(index, bounds.low))
    matches = (make(Op.ENTRIES_BETWEEN, type, low, high, *fixed, payload=read.variable) for low, high in ranges)
    return build.contains(build.union(*matches), position)
