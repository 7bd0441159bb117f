"""Finds where a term moves a local by coordinates whose offsets are known only at run time.

`cell(c.column + dx, c.row + dy)` is the cell a certain distance above `c`, for all the `c` that stay on the board. So a
condition on it is one MOVE of a whole set. Nothing here knows about boards: it checks the term's table for that form.
"""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from gamedef.dsl.types import Scalar, SetOf, Value
from gamedef.native.optimiser import build, tables
from gamedef.native.optimiser.effort import spend
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import Term, const, make, memoised, scalar

MAX_OFFSETS = 80  # values of one offset
MAX_POINTS = 6_000
Point = tuple[int, ...]


class Axis(NamedTuple):
    """A coordinate: a function of the local, plus an offset that does not depend on the local."""

    bases: Sequence[int]  # by the local's value
    offset: Term

    @property
    def values(self) -> list[int]:
        return sorted({base + offset for base in set(self.bases) for offset in self.offset.type.values})


def where(local: Term, condition: Term) -> Term | None:
    """As `setwise.where`, for a condition that holds inside a rectangle of coordinates, or outside one."""
    if not (found := _grid(local, condition)):
        return None
    axes, results = found
    if inside := _inside(local, axes, [point for point, holds in results.items() if holds]):
        return inside
    outside = _inside(local, axes, [point for point, holds in results.items() if not holds])
    return outside and build.minus(build.full(outside.type), outside)


def preimage(local: Term, members: Term, wanted: Term) -> Term | None:
    """As `setwise.preimage`, for a set of at most one member."""
    if members.type != SetOf(local.type) or not (found := _moved(local, members)):
        return None
    origins, distance = found
    return build.inter(make(Op.MOVE, wanted.type, wanted, build.sub(scalar(0), distance)), origins)


@memoised
def _moved(local: Term, members: Term) -> tuple[Term, Term] | None:
    """The local's values for which the set has a member, and how far above the local that is."""
    if not (found := _grid(local, members)) or any(mask & mask - 1 for mask in found[1].values()):
        return None
    axes, targets = found[0], {point: mask.bit_length() - 1 for point, mask in found[1].items() if mask}
    if not targets or not (origins := _inside(local, axes, list(targets))):
        return None
    corner = min(targets)
    neighbours = [(*corner[:at], corner[at] + 1, *corner[at + 1 :]) for at in range(len(axes))]
    slopes = [
        0 if axis.offset.constant else targets.get(point, targets[corner]) - targets[corner]
        for axis, point in zip(axes, neighbours, strict=True)
    ]

    def split(point: Point) -> tuple[Point, int]:
        """The coordinates that never move, and what the others add to the target."""
        fixed = tuple(value for axis, value in zip(axes, point, strict=True) if axis.offset.constant)
        return fixed, sum(slope * value for slope, value in zip(slopes, point, strict=True))

    rests: dict[Point, int] = {}
    spend(3 * (len(targets) + local.type.size))
    for point, target in targets.items():
        fixed, part = split(point)
        if rests.setdefault(fixed, target - part) != target - part:
            return None
    starts = enumerate(map(split, zip(*(axis.bases for axis in axes), strict=True)))
    gaps = {rests[fixed] + part - at for at, (fixed, part) in starts if fixed in rests}
    if len(gaps) != 1:
        return None
    distance = scalar(gaps.pop())
    for axis, slope in zip(axes, slopes, strict=True):
        distance = build.add(distance, build.mul(axis.offset, slope))
    return origins, distance


def _inside(local: Term, axes: list[Axis], points: list[Point]) -> Term | None:
    """The local's values whose coordinates are one of the points, if those are all the combinations of theirs."""
    type, sides = SetOf(local.type), [set(values) for values in zip(*points, strict=True)]
    if not points or prod(map(len, sides)) != len(points):
        return None
    found = build.full(type)
    for axis, side in zip(axes, sides, strict=True):
        by_base: dict[int, int] = {}
        for at, base in enumerate(axis.bases):
            by_base[base] = by_base.get(base, 0) | 1 << at
        masks = [sum(mask for base, mask in by_base.items() if base + by in side) for by in axis.offset.type.values]
        spend(len(axis.bases) + len(masks) * len(by_base) // 8)
        found = build.inter(
            found, const(type, masks[0]) if axis.offset.constant else tables.lookup(type, axis.offset, masks)
        )
    return found


def _grid(local: Term, term: Term) -> tuple[list[Axis], dict[Point, Value]] | None:
    """The coordinates of which the term is a function, and its value at each point."""
    axes: dict[Term, Axis] = {}
    pending = [term]
    while pending:
        part = pending.pop()
        spend(1)
        if part.constant or part in axes:
            continue
        if axis := _axis(local, part):
            axes[part] = axis
        elif local in part.uses and part.op.info.fold and len(axes) + len(pending) < 8:
            pending += part.args
        else:
            return None
    sides = [axis.values for axis in axes.values()]
    if term in axes or prod(map(len, sides)) > MAX_POINTS:
        return None
    points = list(product(*sides))
    results = tables.evaluate(term, dict(zip(axes, zip(*points, strict=True), strict=True)), len(points))
    return list(axes.values()), dict(zip(points, results, strict=True))


def _axis(local: Term, term: Term) -> Axis | None:
    if not isinstance(term.type, Scalar) or term.type.optional or local not in term.uses:
        return None
    if tables.is_function_of(local, term):
        return Axis(tables.values_by(local, term), scalar(0))
    if term.op not in (Op.ADD, Op.SUB):
        return None
    inner, other = term.args[::-1] if term.op is Op.ADD and local in term.args[1].uses else term.args
    if local in other.uses or not (axis := _axis(local, inner)):
        return None
    offset = tables.as_one_lookup(build.arithmetic(term.op, axis.offset, other))
    if offset.constant:
        return Axis([base + offset.value for base in axis.bases], scalar(0))
    return Axis(axis.bases, offset) if offset.type.size <= MAX_OFFSETS else None
