"""Answers a question for every value of a variable at once, with operations on whole sets.

Each function gives None where it finds no way. Terms given to them neither fault nor write.
"""

from collections.abc import Iterable
from itertools import product
from math import prod

from gamedef.dsl.types import Scalar, SetOf, Value, bits
from gamedef.native.optimiser import arrays, forms, tables
from gamedef.native.optimiser.sets import backwards, piece_test
from gamedef.native.optimiser.terms import (
    BOOL,
    Moves,
    Term,
    const,
    effort,
    make,
    remembered,
    scalar,
    spend,
    substitute,
    support,
)

MOST_SHIFTS = 20
MOST_CASES = 20_000  # of a table over a variable and other scalars
MOST_UNROLLED = 16
LARGEST_CONDITION = 1_500


def narrowed(variable: Term, source: Term, conditions: Iterable[Term], eager: bool = True) -> tuple[Term, list[Term]]:
    """The members of a set that meet as many of the conditions as can be applied at once, and the other conditions.

    Unless it is `eager`, a condition on a variable with few values is left if it would grow: unrolling does better.
    """
    left = []
    for condition in conditions:
        members = None
        if not condition.faults and not condition.writes and condition.size <= LARGEST_CONDITION:
            members = where(variable, condition)
            if eager:
                members = members or _one_by_one(variable, support(source), condition)
            elif members and support(source).bit_count() <= MOST_UNROLLED and members.size > condition.size + 4:
                members = None
        if members is None:
            left.append(condition)
        else:
            source = forms.inter(source, members)
    return source, left


def _one_by_one(variable: Term, candidates: int, condition: Term) -> Term | None:
    type, count = SetOf(variable.type), candidates.bit_count()
    if not condition.pure or count > MOST_UNROLLED or condition.size > 12 or not effort().unroll:
        return None
    tests = ((at, substitute(condition, {variable: scalar(at + type.element.low)})) for at in bits(candidates))
    return forms.union(forms.empty(type), *(_provided(test, const(type, 1 << at)) for at, test in tests))


def _provided(condition: Term, members: Term) -> Term:
    return forms.choose(condition, members, forms.empty(members.type))


@remembered
def where(variable: Term, condition: Term) -> Term | None:
    """The set of the variable's values for which the condition holds."""
    type, op, args = SetOf(variable.type), condition.op, condition.args
    if variable not in condition.uses:
        return _provided(condition, forms.full(type))
    if tables.is_small(variable.type) and tables.basis(condition) is variable:
        return const(type, sum(1 << at for at, holds in enumerate(tables.values_by(variable, condition)) if holds))
    found = None
    if op in ("not", "and", "or", "choose"):
        parts = [part for arg in args if (part := where(variable, arg))]
        if len(parts) == len(args):
            found = _combined(op, parts)
    elif op == "let" and variable not in args[0].uses and condition.data.op == "var":
        body = where(variable, args[1])
        found = body and forms.let(condition.data, args[0], body)
    elif op == "nonempty" and isinstance(args[0].type, SetOf):
        found = meeting(variable, args[0], forms.full(args[0].type))
    elif op == "contains" and isinstance(args[0].type, SetOf):
        members, value = args[0], forms.single(args[0].type, args[1])
        if variable not in members.uses:
            found = meeting(variable, value, members)
        elif variable not in value.uses:
            found = meeting(variable, members, value)
    elif op == "contains" and args[1] is variable and variable not in args[0].uses:
        if tables.is_small(args[0].type.element):
            found = forms.recast(type, forms.convert(SetOf(args[0].type.element.required()), args[0]))
    elif op == "==" and variable in args and variable not in (other := args[args[0] is variable]).uses:
        found = forms.single(type, other)
    if not found and (as_member := arrays.as_membership(variable, condition)):
        found = where(variable, as_member)
    return found or _tabulated(variable, condition)


def _combined(op: str, parts: list[Term]) -> Term:
    if op == "not":
        return forms.minus(forms.full(parts[0].type), parts[0])
    if op == "choose":
        return forms.union(forms.inter(parts[0], parts[1]), forms.minus(parts[2], parts[0]))
    result = parts[0]
    for part in parts[1:]:
        result = forms.inter(result, part) if op == "and" else forms.union(result, part)
    return result


def _tabulated(variable: Term, condition: Term) -> Term | None:
    """For a fixed function of the variable, or of the piece on a cell that it gives, and of a few small scalars."""
    if condition.op in ("<", "==") and isinstance(condition.args[0].type, Scalar):
        condition = make(condition.op, BOOL, *(_clamped(variable, arg, condition) for arg in condition.args))
    keys: dict[Term, None] = {}
    others: dict[Term, None] = {}
    pending = [condition]
    while pending:
        term = pending.pop()
        if variable in term.uses and term.op in tables.MEANINGS:
            pending += term.args
        elif not term.constant:
            (keys if variable in term.uses else others)[term] = None
    if len(keys) != 1 or not others or not all(tables.is_small(term.type) for term in (*keys, *others)):
        return None
    (key,) = keys
    domains = [tables.domain(term.type) for term in (*others, key)]
    cases, stride = prod(map(len, domains)), len(domains[-1])
    if not 0 < cases <= MOST_CASES or key is not variable and key.op != "piece_at":
        return None
    columns = dict(zip((*others, key), zip(*product(*domains), strict=True), strict=True))
    holds = tables.evaluate(condition, dict(columns), cases)
    rows = [holds[start : start + stride] for start in range(0, cases, stride)]
    type, at = SetOf(key.type.required()), tables.position(list(others))
    if len(tables.domain(at.type)) != len(rows):
        return None
    members = tables.table(type, at, [sum(1 << bit for bit in range(key.type.size) if row[bit]) for row in rows])
    if key is variable:
        return members
    cells, if_empty = key.data[1], tables.table(BOOL, at, [row[-1] for row in rows])
    unwanted = piece_test(cells, forms.minus(forms.full(type), members), key)
    return where(variable, forms.choose(if_empty, forms.negate(unwanted), piece_test(cells, members, key)))


def _clamped(variable: Term, side: Term, comparison: Term) -> Term:
    """One side of a comparison, held to just beyond the bounds of the other if that makes it small."""
    other = comparison.args[comparison.args[0] is side].type
    if variable in side.uses or side.type.optional or side.type.size <= other.size + 2:
        return side
    return forms.calculate("min", forms.calculate("max", side, other.low - 1), other.high + 1)


@remembered
def _fixed_sets(variable: Term, members: Term) -> list[Value] | None:
    """The set for each value of the variable, if it depends on nothing else."""
    fixed = tables.is_small(variable.type) and tables.basis(members) is variable
    return list(tables.values_by(variable, members)) if fixed else None


def shifts(sets: list[int], most: int = MOST_SHIFTS) -> Moves | None:
    """The moves that take each place to the set at that place, if they are few."""
    masks: dict[int, int] = {}
    for at, targets in enumerate(sets):
        spend(1 + targets.bit_count())
        for target in bits(targets):
            masks[target - at] = masks.get(target - at, 0) | 1 << at
        if len(masks) > most:
            return None
    return tuple((mask, distance) for distance, mask in sorted(masks.items()))


@remembered
def meeting(variable: Term, members: Term, wanted: Term) -> Term | None:
    """The set of the variable's values for which `members` has any of `wanted`, which does not depend on it."""
    type, op, args = SetOf(variable.type), members.op, members.args
    if variable not in members.uses:
        return _provided(forms.nonempty(forms.inter(members, wanted)), forms.full(type))
    if op == "single" and args[0] is variable:
        return forms.recast(type, wanted)
    if (sets := _fixed_sets(variable, members)) is not None:
        if tables.basis(wanted) is not wanted or wanted.constant:
            return _tabulated_meeting(type, sets, wanted)
        moves = shifts(sets)
        return None if moves is None else forms.spread(type, wanted, backwards(moves))
    if op == "union":
        left, right = (meeting(variable, arg, wanted) for arg in args)
        return forms.union(left, right) if left and right else None
    if op == "choose":
        parts = [where(variable, args[0]), *(meeting(variable, arg, wanted) for arg in args[1:])]
        found = [part for part in parts if part]
        return _combined(op, found) if len(found) == 3 else None
    if op == "spread":
        return meeting(variable, args[0], forms.spread(args[0].type, wanted, backwards(members.data)))
    if op == "inter" and variable not in args[0].uses:
        return meeting(variable, args[1], forms.inter(wanted, args[0]))
    if op not in ("inter", "minus", "slide", "flood") or variable in args[1].uses:
        return None
    if op in ("inter", "minus"):
        return meeting(variable, args[0], make(op, wanted.type, wanted, args[1]))
    back = backwards(members.data)
    if op == "flood":
        return meeting(variable, args[0], make("flood", wanted.type, wanted, args[1], data=back))
    ends = forms.inter(wanted, args[1])
    passed = forms.union(ends, make("slide", wanted.type, ends, args[1], data=back))
    return meeting(variable, args[0], forms.spread(wanted.type, passed, back))


def _tabulated_meeting(type: SetOf, sets: list[int], wanted: Term) -> Term | None:
    def meeting_one(mask: int) -> int:
        spend(len(sets) // 8)
        return sum(1 << at for at, members in enumerate(sets) if members & mask)

    if wanted.constant:
        return const(type, meeting_one(wanted.data))
    key = tables.basis(wanted)
    if len(sets) * key.type.size > 10 * MOST_CASES:
        return None
    return tables.table(type, key, [meeting_one(mask) for mask in tables.values_by(key, wanted)])


@remembered
def image(variable: Term, source: Term, members: Term) -> Term | None:
    """The union of `members` over the variable's values in a set."""
    op, args = members.op, members.args
    if variable not in members.uses:
        return _provided(forms.nonempty(source), members)
    if op == "single" and args[0] is variable:
        return forms.recast(members.type, source)
    if (sets := _fixed_sets(variable, members)) is not None:
        moves = shifts([targets if support(source) >> at & 1 else 0 for at, targets in enumerate(sets)])
        return None if moves is None else forms.spread(members.type, source, moves)
    if op == "union":
        left, right = (image(variable, source, arg) for arg in args)
        return forms.union(left, right) if left and right else None
    if op == "choose" and (chosen := where(variable, args[0])):
        left = image(variable, forms.inter(source, chosen), args[1])
        right = image(variable, forms.minus(source, chosen), args[2])
        return forms.union(left, right) if left and right else None
    if op == "inter" and variable not in args[0].uses:
        args = args[::-1]
    if op in ("inter", "minus", "spread", "slide", "flood") and not any(variable in arg.uses for arg in args[1:]):
        inner = image(variable, source, args[0])
        return inner and make(op, members.type, inner, *args[1:], data=members.data)
    return None


@remembered
def by_distance(variable: Term, members: Term) -> dict[int, Term] | None:
    """For each distance, the set of the variable's values from which a member of `members` lies that many bits on."""
    type, op, args = SetOf(variable.type), members.op, members.args
    if (sets := _fixed_sets(variable, members)) is not None:
        moves = shifts(sets)
        return None if moves is None else {distance: const(type, mask) for mask, distance in moves}
    if variable not in members.uses:
        return {} if not support(members) else None
    if op in ("union", "choose"):
        left, right = (by_distance(variable, arg) for arg in args[-2:])
        chosen = where(variable, args[0]) if op == "choose" else forms.full(type)
        if left is None or right is None or chosen is None:
            return None
        sides = {
            distance: [side.get(distance, forms.empty(type)) for side in (left, right)] for distance in left | right
        }
        head = [chosen] if op == "choose" else []
        return {distance: _combined(op, [*head, *both]) for distance, both in sides.items()}
    if op == "spread" and (inner := by_distance(variable, args[0])) is not None:
        found: dict[int, Term] = {}
        for (near, origins), (mask, far) in product(inner.items(), members.data):
            able = forms.inter(origins, _back(type, const(args[0].type, mask), near))
            found[near + far] = forms.union(found.get(near + far, forms.empty(type)), able)
        return found
    if op in ("inter", "minus"):
        for near, other in (args, args[::-1]) if op == "inter" else (args,):
            if (inner := by_distance(variable, near)) is not None:
                parts = {distance: _having(variable, other, distance) for distance in inner}
                if all(parts.values()):
                    return {at: make(op, type, inner[at], part) for at, part in parts.items() if part}
    return None


def _back(type: SetOf, members: Term, distance: int) -> Term:
    return forms.spread(type, members, ((support(members), -distance),))


@remembered
def _having(variable: Term, members: Term, distance: int) -> Term | None:
    """The set of the variable's values for which `members` has the bit that lies that far on."""
    if variable not in members.uses:
        return _back(SetOf(variable.type), members, distance)
    if members.op in ("union", "inter", "minus"):
        left, right = (_having(variable, arg, distance) for arg in members.args)
        return make(members.op, left.type, left, right) if left and right else None
    if members.op == "choose":
        parts = [where(variable, members.args[0]), *(_having(variable, arg, distance) for arg in members.args[1:])]
        found = [part for part in parts if part]
        return _combined("choose", found) if len(found) == 3 else None
    offset = distance + members.type.element.low - variable.type.low
    return where(variable, forms.contains(members, forms.calculate("+", variable, offset)))
