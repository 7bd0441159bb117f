"""Emits the operators on sets that take more than one instruction."""

from gamedef.dsl.types import SetOf
from gamedef.native.codegen import bits, limbs, memory
from gamedef.native.codegen.builder import Builder, Val, number
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.layout import NONE
from gamedef.native.optimiser import tables
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.sets import has_at_most_one, max_slide_steps
from gamedef.native.optimiser.terms import Term, memoised, possible_bits
from gamedef.native.optimiser.values import Shifts, full_mask, shifted

MAX_INLINE_SHIFTS = 24  # with more, it is quicker to look up each member's targets


def emit_span(e: Emitter, term: Term) -> Val:
    b, element, type = e.b, term.type.element, bits.mask_type(term.type)
    first, last = (b.op("sub", value, element.low) for value in e.values(term.args))
    first = b.external("i64", "llvm.smax.i64", first, number(0))
    last = b.external("i64", "llvm.smin.i64", last, number(element.size - 1))
    mask = bits.without(b, b.op("or", bits.below(b, type, last), bits.bit(b, type, last)), bits.below(b, type, first))
    return b.select(b.compare("sle", first, last), mask, 0)


def emit_lowest(e: Emitter, term: Term) -> Val:
    b, element = e.b, term.args[0].type.element
    never_empty = b.op("or", e.value(term.args[0]), 1 << max(0, element.size - 1))
    return b.op("add", bits.lowest(b, never_empty), element.low)


def emit_only(e: Emitter, term: Term) -> Val:
    return e.b.select(e.b.compare("ne", e.value(term.args[0]), 0), emit_lowest(e, term), NONE)


def emit_highest(e: Emitter, term: Term) -> Val:
    return e.b.op("add", bits.highest(e.b, e.value(term.args[0])), term.args[0].type.element.low)


def emit_shift(e: Emitter, term: Term) -> Val:
    return _step(e.b, term.type, e.value(term.args[0]), term.shifts, possible_bits(term.args[0]))


def emit_move(e: Emitter, term: Term) -> Val:
    b, (members, distance), bounds = e.b, e.values(term.args), term.args[1].type
    if members.is_wide:
        return b.op("and", limbs.moved(b, members, distance, bounds.low, bounds.high), full_mask(term.type))
    up, down = b.resize(distance, members.type), b.resize(b.op("sub", number(0), distance), members.type)
    found = number(0, members.type)
    for how, by in (("shl", up), ("lshr", down)):
        found = b.select(b.compare("ult", by, members.bits), b.op(how, members, by), found)
    return b.op("and", found, full_mask(term.type))


@memoised
def _by_byte(shifts: Shifts, start: int) -> list[int]:
    """What a step reaches from each value of the byte that starts at that bit."""
    reached = [0]
    for at in range(start, start + 8):
        targets = shifted(1 << at, shifts)
        reached += [earlier | targets for earlier in reached]
    return reached


def _step(b: Builder, type: SetOf, members: Val, shifts: Shifts, possible: int) -> Val:
    mask_type = bits.mask_type(type)
    starts = range(0, possible.bit_length(), 8)
    if members.bits == 64 and mask_type == "i64" and len(shifts) > 2 * len(starts) + 2:  # a table for each byte
        found = number(0)
        for start in starts:
            byte = b.op("and", b.op("lshr", members, start), 255)
            found = b.op("or", memory.table_entry(b, type, _by_byte(shifts, start), byte), found)
        return found
    if len(shifts) <= MAX_INLINE_SHIFTS:
        return bits.shifted(b, members, shifts, possible, mask_type)
    reached = b.variable(number(0, mask_type))
    targets = [shifted(1 << at, shifts) for at in range(max(1, possible.bit_length()))]
    with bits.each_bit(b, members) as at:
        b.store(b.op("or", b.load(mask_type, reached), memory.table_entry(b, type, targets, at)), reached)
    return b.load(mask_type, reached)


@memoised
def _ray(origin: Term, shifts: Shifts) -> Term | None:
    """A LOOKUP of the cells that a slide from at most one cell would reach on an empty board."""
    if not has_at_most_one(origin) or not tables.is_small((key := origin.args[0]).type) or not key.type.size:
        return None
    rays = {0: 0}
    cells = [1 << at for at in range(origin.type.element.size)]
    for cell in reversed(cells) if shifts[0][1] > 0 else cells:
        following = shifted(cell, shifts)
        if following.bit_count() > 1:  # the path forks, as it does outward from a hub
            return None
        rays[cell] = following | rays.get(following, 0)  # on a ring of one cell, a step stays there
    start = origin.evaluator()
    return tables.lookup(origin.type, key, [rays[start(value)] for value in tables.domain(key.type)])


def _until_blocked(b: Builder, ray: Val, free: Val, upward: bool) -> Val:
    """Cuts a ray at its first cell that is not free, which is the lowest or the highest of those."""
    blocked = bits.without(b, ray, free)
    if upward and ray.is_wide:
        end = bits.lowest(b, b.op("or", blocked, 1 << ray.bits - 1))
        return b.op("and", b.op("and", ray, free), b.op("or", bits.below(b, ray.type, end), bits.bit(b, ray.type, end)))
    if upward:
        unblocked = b.op("and", ray, free)
        first_blocked = b.op("and", blocked, b.op("sub", number(0, blocked.type), blocked))
        return b.op("and", unblocked, b.op("sub", first_blocked, 1))
    return bits.without(b, b.op("and", ray, free), bits.below(b, ray.type, bits.highest(b, blocked)))


def emit_slide(e: Emitter, term: Term) -> Val:
    b, (origin, through), shifts = e.b, term.args, term.shifts
    if len({distance > 0 for _, distance in shifts}) == 1 and (ray := _ray(origin, shifts)):
        return _until_blocked(b, e.value(ray), e.value(through), upward=shifts[0][1] > 0)
    start, free = e.values(term.args)
    if len(shifts) != 1:
        return _fill(b, term, b.op("and", _step(b, term.type, start, shifts, possible_bits(origin)), free), free)
    # A Kogge-Stone fill: each round doubles the distance covered.
    ((mask, distance),), max_steps = shifts, max_slide_steps(term)
    passable = b.op("and", free, shifted(mask, shifts))
    reached, leap = b.op("and", bits.shift(b, start, distance), passable), 1
    while leap < max_steps:
        reached = b.op("or", reached, b.op("and", passable, bits.shift(b, reached, leap * distance)))
        passable, leap = b.op("and", passable, bits.shift(b, passable, leap * distance)), 2 * leap
    return reached


def emit_flood(e: Emitter, term: Term) -> Val:
    b, (seed, within) = e.b, e.values(term.args)
    start = b.op("and", seed, within)
    if not e.reuses_floods or term.args[0].op in (Op.SINGLE, Op.LOOKUP):
        return _fill(b, term, start, within)
    # Starts from its previous result too, if all of that is still in `within` and the previous seeds are still seeds.
    old_start, old_result = (b.slot(seed.type, number(0, seed.type)) for _ in range(2))
    before = b.load(seed.type, old_result)
    lost = b.op("or", bits.without(b, before, within), bits.without(b, b.load(seed.type, old_start), start))
    result = _fill(b, term, b.op("or", start, b.select(b.compare("eq", lost, 0), before, 0)), within)
    b.store(start, old_start)
    b.store(result, old_result)
    return result


def _fill(b: Builder, term: Term, start: Val, within: Val) -> Val:
    """A breadth-first search by the term's shifts."""
    reached, front = b.variable(start), b.variable(start)
    with b.forever() as after:
        so_far = b.load(start.type, reached)
        neighbours = _step(b, term.type, b.load(start.type, front), term.shifts, full_mask(term.type))
        new = bits.without(b, b.op("and", neighbours, within), so_far)
        b.jump_unless(b.compare("ne", new, 0), after)
        b.store(new, front)
        b.store(b.op("or", so_far, new), reached)
    return b.load(start.type, reached)
