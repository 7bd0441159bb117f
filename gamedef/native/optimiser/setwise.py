"""Computes something for every value of a local at once, with operations on whole sets in place of a loop.

Each function gives None where it finds no way. The terms given to them must neither fault nor write.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import groupby, pairwise, product
from math import prod

from gamedef.dsl.types import Scalar, SetOf, Value, bits
from gamedef.native.optimiser import arrays, build, offsets, tables
from gamedef.native.optimiser.effort import effort, spend
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.sets import piece_in
from gamedef.native.optimiser.terms import BOOL, Term, const, make, memoised, possible_bits, scalar, substitute
from gamedef.native.optimiser.values import Shifts, inverse

MAX_SHIFTS = 20
MAX_CASES = 20_000  # of a table over a local and other scalars
MAX_UNROLLED = 16
MAX_COUNTED = 12
MAX_CONDITION_SIZE = 1_500


def filtered(local: Term, source: Term, conditions: Iterable[Term], eager: bool = True) -> tuple[Term, list[Term]]:
    """The set filtered by those conditions on its member `local` that can be applied at once, and the conditions left.

    Unless `eager`, a condition on a small set is left if applying it would take more code, since unrolling does better.
    """
    remaining = []
    for condition in conditions:
        members = None
        if not condition.faults and not condition.writes and condition.size <= MAX_CONDITION_SIZE:
            members = where(local, condition)
            if eager:
                members = members or _one_by_one(local, possible_bits(source), condition)
            elif members and possible_bits(source).bit_count() <= MAX_UNROLLED and members.size > condition.size + 4:
                members = None
        if members is None:
            remaining.append(condition)
        else:
            source = build.inter(source, members)
    return source, remaining


def _one_by_one(local: Term, candidates: int, condition: Term) -> Term | None:
    """As `where`, by a copy of a short condition for each of a few candidates."""
    type, count = SetOf(local.type), candidates.bit_count()
    if not condition.pure or count > MAX_UNROLLED or condition.size > 12 or not effort().unroll:
        return None
    tests = ((at, substitute(condition, {local: scalar(at + type.element.low)})) for at in bits(candidates))
    return build.union(build.empty(type), *(build.only_if(test, const(type, 1 << at)) for at, test in tests))


@memoised
def where(local: Term, condition: Term) -> Term | None:
    """The set of the local's values for which the condition holds."""
    type, op, args = SetOf(local.type), condition.op, condition.args
    if local not in condition.uses:
        return build.only_if(condition, build.full(type))
    if tables.is_function_of(local, condition):
        return const(type, sum(1 << at for at, holds in enumerate(tables.values_by(local, condition)) if holds))
    found = None
    if op in (Op.NOT, Op.AND, Op.OR, Op.CHOOSE):
        found = _combined(op, [where(local, arg) for arg in args])
    elif op is Op.LET and local not in args[0].uses and condition.local.op is Op.VAR:
        body = where(local, args[1])
        found = body and build.let(condition.local, args[0], body)
    elif op is Op.NONEMPTY and isinstance(args[0].type, SetOf):
        found = preimage(local, args[0], build.full(args[0].type))
    elif op is Op.CONTAINS and isinstance(args[0].type, SetOf):
        members, value = args[0], build.single(args[0].type, args[1])
        if local not in members.uses:
            found = preimage(local, value, members)
        elif local not in value.uses:
            found = preimage(local, members, value)
    elif op is Op.CONTAINS and args[1] is local and local not in args[0].uses:  # in a bag or a list
        if tables.is_small(args[0].type.element):
            found = build.recast(type, build.convert(SetOf(args[0].type.element.required()), args[0]))
    elif op is Op.EQUAL and local in args and local not in (other := args[args[0] is local]).uses:
        found = build.single(type, other)
    elif op is Op.EQUAL and all(isinstance(arg.type, Scalar) and BOOL.covers(arg.type) for arg in args):
        left, right = (where(local, arg) for arg in args)
        found = _combined(Op.CHOOSE, [left, right, _combined(Op.NOT, [right])])
    elif op is Op.ANY and local not in args[0].uses and (body := where(local, args[1])):
        found = build.loop(Op.UNION_ALL, type, condition.local, args[0], body)
    if not found and (as_member := arrays.as_membership(local, condition)):
        found = where(local, as_member)
    return found or _tabulated(local, condition) or _by_count(local, condition) or offsets.where(local, condition)


def _combined(op: Op, operands: Sequence[Term | None]) -> Term | None:
    """Applies a logical or set operator to sets, member by member. Gives None if any operand is None."""
    sets = [operand for operand in operands if operand]
    if len(sets) < len(operands):
        return None
    if op is Op.NOT:
        return build.minus(build.full(sets[0].type), sets[0])
    if op is Op.CHOOSE:
        return build.union(build.inter(sets[0], sets[1]), build.minus(sets[2], sets[0]))
    return reduce(build.minus if op is Op.MINUS else build.inter if op in (Op.AND, Op.INTER) else build.union, sets)


def _by_count(local: Term, condition: Term) -> Term | None:
    """As `where`, for a condition on a small count, such as of a cell's neighbours in a set."""
    count, type = tables.table_key(condition), SetOf(local.type)
    if count.op not in (Op.SIZE, Op.ADD) or not (parts := _counted(local, count)) or len(parts) > MAX_COUNTED:
        return None
    holds = dict(zip(tables.domain(count.type), tables.values_by(count, condition), strict=True))
    at_least = [build.full(type)] + [build.empty(type)] * (len(parts) + 1)  # by count
    for part in parts:
        at_least[1:] = [build.union(more, build.inter(fewer, part)) for fewer, more in pairwise(at_least)]
    found = build.empty(type)
    for wanted, run in groupby(range(len(parts) + 1), key=holds.get):
        if wanted:
            counts = list(run)
            found = build.union(found, build.minus(at_least[counts[0]], at_least[counts[-1] + 1]))
    return found


def _counted(local: Term, count: Term) -> list[Term] | None:
    """Sets of the local's values, such that the count is how many of the sets have the value."""
    if count.op is Op.SIZE and isinstance(count.args[0].type, SetOf):
        distances = by_distance(local, count.args[0])
        return None if distances is None else list(distances.values())
    if count.op is Op.ADD:
        left, right = (_counted(local, arg) for arg in count.args)
        return left + right if left and right else None
    members = where(local, count) if BOOL.covers(count.type) else None
    return [members] if members else None


def _tabulated(local: Term, condition: Term) -> Term | None:
    """As `where`, by a table of sets that is indexed by the few other small scalars on which the condition depends.

    The condition may depend on the local directly, or through one PIECE_AT.
    """
    if condition.op in (Op.LESS, Op.EQUAL) and isinstance(condition.args[0].type, Scalar):
        condition = make(condition.op, BOOL, *(_clamped(local, arg, condition) for arg in condition.args))
    keys: dict[Term, None] = {}
    others: dict[Term, None] = {}
    pending = [condition]
    while pending:
        term = pending.pop()
        if local in term.uses and term.op.info.fold:
            pending += term.args
        elif not term.constant:
            (keys if local in term.uses else others)[term] = None
    if len(keys) != 1 or not others or not all(tables.is_small(term.type) for term in (*keys, *others)):
        return None
    (key,) = keys
    domains = [tables.domain(term.type) for term in (*others, key)]
    cases, stride = prod(map(len, domains)), len(domains[-1])
    if not 0 < cases <= MAX_CASES or key is not local and key.op is not Op.PIECE_AT:
        return None
    columns = dict(zip((*others, key), zip(*product(*domains), strict=True), strict=True))
    holds = tables.evaluate(condition, dict(columns), cases)
    rows = [holds[start : start + stride] for start in range(0, cases, stride)]
    type, at = SetOf(key.type.required()), tables.combined_key(list(others))
    if len(tables.domain(at.type)) != len(rows):
        return None
    members = tables.lookup(type, at, [sum(1 << bit for bit in range(key.type.size) if row[bit]) for row in rows])
    if key is local:
        return members
    holds_if_empty = tables.lookup(BOOL, at, [row[-1] for row in rows])
    unwanted = piece_in(build.minus(build.full(type), members), key)
    return where(local, build.choose(holds_if_empty, build.negate(unwanted), piece_in(members, key)))


def _clamped(local: Term, side: Term, comparison: Term) -> Term:
    """One side of a comparison, clamped to just beyond the other side's bounds, so that it needs a smaller table."""
    other = comparison.args[comparison.args[0] is side].type
    if local in side.uses or side.type.optional or side.type.size <= other.size + 2:
        return side
    return build.arithmetic(Op.MIN, build.arithmetic(Op.MAX, side, other.low - 1), other.high + 1)


@memoised
def _sets_by_value(local: Term, members: Term) -> list[Value] | None:
    """The set for each value of the local, if it depends on nothing else."""
    return list(tables.values_by(local, members)) if tables.is_function_of(local, members) else None


def as_shifts(sets: list[int]) -> Shifts | None:
    """The shifts that take each bit `i` to `sets[i]`, if they are few."""
    masks: dict[int, int] = {}
    for at, targets in enumerate(sets):
        spend(1 + targets.bit_count())
        for target in bits(targets):
            masks[target - at] = masks.get(target - at, 0) | 1 << at
        if len(masks) > MAX_SHIFTS:
            return None
    return tuple((mask, distance) for distance, mask in sorted(masks.items()))


@memoised
def preimage(local: Term, members: Term, wanted: Term) -> Term | None:
    """The set of the local's values for which `members` overlaps `wanted`, which must not depend on the local."""
    type, op, args = SetOf(local.type), members.op, members.args
    if local not in members.uses:
        return build.only_if(build.nonempty(build.inter(members, wanted)), build.full(type))
    if op is Op.SINGLE and args[0] is local:
        return build.recast(type, wanted)
    if (sets := _sets_by_value(local, members)) is not None:
        if tables.table_key(wanted) is not wanted or wanted.constant:
            return _tabulated_preimage(type, sets, wanted)
        shifts = as_shifts(sets)
        return None if shifts is None else build.shift(type, wanted, inverse(shifts))
    if op is Op.SINGLE and args[0].op is Op.CHOOSE and local not in args[0].args[0].uses:
        then, otherwise = (preimage(local, build.single(members.type, arg), wanted) for arg in args[0].args[1:])
        return then and otherwise and build.choose(args[0].args[0], then, otherwise)
    if op in (Op.SINGLE, Op.LOOKUP):
        return offsets.preimage(local, members, wanted)
    if op is Op.UNION_ALL and local not in args[0].uses and members.local not in wanted.uses:
        body = preimage(local, args[1], wanted)
        return body and build.loop(op, type, members.local, args[0], body)
    if op is Op.LET and local not in args[0].uses and members.local.op is Op.VAR and members.local not in wanted.uses:
        body = preimage(local, args[1], wanted)
        return body and build.let(members.local, args[0], body)
    if op is Op.UNION:
        return _combined(op, [preimage(local, arg, wanted) for arg in args])
    if op is Op.CHOOSE:
        return _combined(op, [where(local, args[0]), *(preimage(local, arg, wanted) for arg in args[1:])])
    if op is Op.SHIFT:
        return preimage(local, args[0], build.shift(args[0].type, wanted, inverse(members.shifts)))
    if op is Op.INTER and local not in args[0].uses:
        return preimage(local, args[1], build.inter(wanted, args[0]))
    if op not in (Op.INTER, Op.MINUS, Op.SLIDE, Op.FLOOD) or local in args[1].uses:
        return None
    if op in (Op.INTER, Op.MINUS):
        return preimage(local, args[0], make(op, wanted.type, wanted, args[1]))
    back = inverse(members.shifts)
    if op is Op.FLOOD:
        return preimage(local, args[0], make(op, wanted.type, wanted, args[1], payload=back))
    ends = build.inter(wanted, args[1])
    passed = build.union(ends, build.slide(ends, args[1], back))
    return preimage(local, args[0], build.shift(wanted.type, passed, back))


def _tabulated_preimage(type: SetOf, sets: list[int], wanted: Term) -> Term | None:
    def overlapping(mask: int) -> int:
        spend(len(sets) // 8)
        return sum(1 << at for at, members in enumerate(sets) if members & mask)

    if wanted.constant:
        return const(type, overlapping(wanted.value))
    key = tables.table_key(wanted)
    if len(sets) * key.type.size > 10 * MAX_CASES:
        return None
    return tables.lookup(type, key, [overlapping(mask) for mask in tables.values_by(key, wanted)])


@memoised
def image(local: Term, source: Term, members: Term) -> Term | None:
    """The union of `members` over the local's values in the set `source`."""
    op, args = members.op, members.args
    if local not in members.uses:
        return build.only_if(build.nonempty(source), members)
    if op is Op.SINGLE and args[0] is local:
        return build.recast(members.type, source)
    if (sets := _sets_by_value(local, members)) is not None:
        shifts = as_shifts([targets if possible_bits(source) >> at & 1 else 0 for at, targets in enumerate(sets)])
        return None if shifts is None else build.shift(members.type, source, shifts)
    if op is Op.UNION:
        return _combined(op, [image(local, source, arg) for arg in args])
    if op is Op.CHOOSE and (chosen := where(local, args[0])):
        then = image(local, build.inter(source, chosen), args[1])
        return _combined(Op.UNION, [then, image(local, build.minus(source, chosen), args[2])])
    if op is Op.INTER and local not in args[0].uses:
        args = args[::-1]
    if op in (Op.INTER, Op.MINUS, Op.SHIFT, Op.SLIDE, Op.FLOOD) and not any(local in arg.uses for arg in args[1:]):
        inner = image(local, source, args[0])
        return inner and make(op, members.type, inner, *args[1:], payload=members.payload)
    return None


@memoised
def by_distance(local: Term, members: Term) -> dict[int, Term] | None:
    """For each distance `d`, the set of the local's values `v` for which `members` has the bit `d` above `v`'s.

    With `from` as the local and its targets as `members`, this is move generation on bitboards: a set per direction.
    """
    type, op, args = SetOf(local.type), members.op, members.args
    if (sets := _sets_by_value(local, members)) is not None:
        shifts = as_shifts(sets)
        return None if shifts is None else {distance: const(type, mask) for mask, distance in shifts}
    if local not in members.uses:
        return {} if not possible_bits(members) else None
    if op in (Op.UNION, Op.CHOOSE):
        left, right = (by_distance(local, arg) for arg in args[-2:])
        condition = [where(local, args[0])] if op is Op.CHOOSE else []
        if left is None or right is None or not all(condition):
            return None
        empty = build.empty(type)
        merged = {at: _combined(op, [*condition, left.get(at, empty), right.get(at, empty)]) for at in left | right}
        return {at: origins for at, origins in merged.items() if origins}
    if op is Op.SHIFT and (inner := by_distance(local, args[0])) is not None:
        found: dict[int, Term] = {}
        for (near, origins), (mask, far) in product(inner.items(), members.shifts):
            movable = build.inter(origins, _shifted_back(type, const(args[0].type, mask), near))
            found[near + far] = build.union(found.get(near + far, build.empty(type)), movable)
        return found
    if op in (Op.INTER, Op.MINUS):
        for one, other in (args, args[::-1]) if op is Op.INTER else (args,):
            if (inner := by_distance(local, one)) is not None:
                parts = {distance: _at_distance(local, other, distance) for distance in inner}
                if all(parts.values()):
                    return {at: make(op, type, inner[at], part) for at, part in parts.items() if part}
    return None


def _shifted_back(type: SetOf, members: Term, distance: int) -> Term:
    return build.shift(type, members, ((possible_bits(members), -distance),))


@memoised
def _at_distance(local: Term, members: Term, distance: int) -> Term | None:
    """As `by_distance`, for one given distance."""
    op, args = members.op, members.args
    if local not in members.uses:
        return _shifted_back(SetOf(local.type), members, distance)
    if op in (Op.UNION, Op.INTER, Op.MINUS):
        return _combined(op, [_at_distance(local, arg, distance) for arg in args])
    if op is Op.CHOOSE:
        return _combined(op, [where(local, args[0]), *(_at_distance(local, arg, distance) for arg in args[1:])])
    offset = distance + members.type.element.low - local.type.low
    return where(local, build.contains(members, build.add(local, offset)))
