"""Emits UNION and OR. Operands of the same shape, usually the same steps in several directions, share vector lanes."""

from collections.abc import Sequence
from functools import partial, reduce

from gamedef.dsl.types import SetOf
from gamedef.native.codegen import builder
from gamedef.native.codegen.builder import Builder, Val
from gamedef.native.codegen.control import emit_logic
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.optimiser import build
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.sets import max_slide_steps
from gamedef.native.optimiser.terms import Term, walk
from gamedef.native.optimiser.values import full_mask, shifted

LANES = 4
MIN_LANE_COST = 8  # with fewer instructions in a lane, moving into and out of a vector costs more than it saves
MIN_TOTAL_COST = 36  # unless there are so many in all the lanes
_BITWISE = {Op.UNION: "or", Op.INTER: "and", Op.MINUS: "and"}
Pack = tuple[Term, ...]  # a term for each lane


def emit_union(e: Emitter, term: Term) -> Val:
    packs, others = _packs(e, _flattened(term)) if e.frame.unit.cpu.has_avx2 and _fits_lane(term) else ([], [])
    union, done = partial(e.b.op, "or"), dict[Pack, Val]()
    if not packs:
        return union(*e.values(term.args))
    vector = reduce(union, [_vector(e, pack, done) for pack in packs])
    result = e.b.external("i64", f"llvm.vector.reduce.or.v{LANES}i64", vector)
    return reduce(union, e.values(others), result)


def emit_or(e: Emitter, term: Term) -> Val:
    """Whether any of several sets is nonempty is asked of their union, if they all go in vectors."""
    if e.frame.unit.cpu.has_avx2 and all(arg.op is Op.NONEMPTY and _fits_lane(arg.args[0]) for arg in term.args):
        sets = [arg.args[0] for arg in term.args]
        if len({members.type for members in sets}) == 1 and not _packs(e, sets)[1]:
            return e.b.compare("ne", e.value(build.union(*sets)), 0)
    return emit_logic(e, term)


def _fits_lane(term: Term) -> bool:
    return isinstance(term.type, SetOf) and term.type.element.size <= 64


def _flattened(term: Term) -> list[Term]:
    return [operand for arg in term.args for operand in _flattened(arg)] if term.op is Op.UNION else [term]


def _unmasked(term: Term) -> tuple[Term, int]:
    """The term and its constant mask. The mask is no part of a shape, since only some lanes may need one."""
    if term.op is Op.INTER and term.args[1].constant:
        return term.args[0], term.args[1].value
    return term, full_mask(term.type)


def _lane_operands(term: Term) -> tuple[Term, ...]:
    """The sets from which a lane computes this one. There are none if it has to be computed outside the vector."""
    operands: tuple[Term, ...] = ()
    if term.op in _BITWISE or term.op in (Op.SHIFT, Op.SLIDE) and len(term.shifts) == 1:
        operands = term.args
    elif term.op is Op.CHOOSE and term.args[0].op is Op.NONEMPTY:
        operands = (term.args[0].args[0], *term.args[1:])
    return operands if all(map(_fits_lane, operands)) else ()


def _shifts_up(term: Term) -> bool:
    return next((part.shifts[0][1] > 0 for part in walk(term) if part.op in (Op.SHIFT, Op.SLIDE)), False)


def _packs(e: Emitter, sets: Sequence[Term]) -> tuple[list[Pack], list[Term]]:
    """Packs of the sets that have the same shape, and the sets that are left over."""
    shapes: dict[Term, int] = {}
    numbers: dict[object, int] = {}

    def shape(term: Term) -> int:
        if term not in shapes:
            core = _unmasked(term)[0]
            operands = _lane_operands(core)
            key = (core.op, *map(shape, operands)) if operands else Op.CONST if core.constant else core
            shapes[term] = numbers.setdefault(key, len(numbers))
        return shapes[term]

    by_shape: dict[int, list[Term]] = {}
    packs, others = [], []
    for term in dict.fromkeys(sets):
        if term.pure and term not in e.available and term not in e.cached:
            by_shape.setdefault(shape(term), []).append(term)
        else:
            others.append(term)
    for alike in by_shape.values():
        common = set(walk(alike[-1]))
        cost = sum(part.own_cost for part in walk(alike[0]) if part not in common)
        if len(alike) < 3 or cost < MIN_LANE_COST and cost * len(alike) < MIN_TOTAL_COST:
            others += alike
            continue
        alike.sort(key=_shifts_up)  # lanes that all shift the same way need one instruction for it, not two
        packs += [tuple((alike[start : start + LANES] * LANES)[:LANES]) for start in range(0, len(alike), LANES)]
    return packs, others


def _shift(b: Builder, vector: Val, distances: Sequence[int]) -> Val:
    for how, sign in (("shl", 1), ("lshr", -1)):
        if any(sign * distance > 0 for distance in distances):
            vector = b.op(how, vector, builder.vector([min(63, max(0, sign * by)) for by in distances]))
    return vector


def _vector(e: Emitter, pack: Pack, done: dict[Pack, Val]) -> Val:
    if pack not in done:
        done[pack] = _emit_pack(e, pack, done)
    return done[pack]


def _emit_pack(e: Emitter, pack: Pack, done: dict[Pack, Val]) -> Val:
    b, op = e.b, pack[0].op
    if all(term.constant for term in pack):
        return builder.vector([term.value for term in pack])
    if len(set(pack)) == 1:
        return b.splat(e.value(pack[0]), LANES)
    cores, masks = zip(*map(_unmasked, pack), strict=True)
    if cores != pack:
        return b.op("and", _vector(e, cores, done), builder.vector(masks))
    operands = [_vector(e, column, done) for column in zip(*map(_lane_operands, pack), strict=True)]
    if op is Op.CHOOSE:
        return b.select(b.compare("ne", operands[0], builder.vector([0] * LANES)), *operands[1:])
    if op in _BITWISE:
        left, right = operands
        return b.op(_BITWISE[op], left, b.op("xor", right, builder.vector([-1] * LANES)) if op is Op.MINUS else right)
    distances = [term.shifts[0][1] for term in pack]
    reached = _shift(b, operands[0], distances)
    targets = builder.vector([shifted(term.shifts[0][0], term.shifts) for term in pack])
    if op is Op.SHIFT:
        return b.op("and", reached, targets)
    # As in `sets.emit_slide`. A lane that has gone as far as it can is shifted by 0.
    passable, leap = b.op("and", operands[1], targets), 1
    reached, max_steps = b.op("and", reached, passable), [max_slide_steps(term) for term in pack]
    while leap < max(max_steps):
        leaps = [leap * distance * (leap < steps) for distance, steps in zip(distances, max_steps, strict=True)]
        reached = b.op("or", reached, b.op("and", passable, _shift(b, reached, leaps)))
        passable, leap = b.op("and", passable, _shift(b, passable, leaps)), 2 * leap
    return reached
