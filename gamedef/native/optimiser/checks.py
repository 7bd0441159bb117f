"""Takes the checks out of a condition, where they do not depend on the values that it filters.

What is left cannot fault, so it can be applied to a whole set at once.
"""

from collections.abc import Collection
from typing import NamedTuple

from gamedef.native.optimiser import build, tables
from gamedef.native.optimiser.effort import effort, spend
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import BOOL, Term, intern, make, memoised, scalar
from gamedef.native.optimiser.values import FAULT

MAX_SIZE = 1_500


class Unchecked(NamedTuple):
    """Neither of these can fault."""

    passes: Term  # if this holds, the term does not fault
    value: Term  # and then it has this value


def separated(conditions: Collection[Term], varying: Collection[Term]) -> tuple[Term, ...]:
    """Conditions that mean the same. One with checks becomes two: for where those pass, and for anywhere else."""
    parts: list[Term] = []
    for condition in conditions:
        is_worthwhile = condition.faults and condition.size <= MAX_SIZE and not condition.uses.isdisjoint(varying)
        if is_worthwhile and effort().unroll and (found := unchecked(condition, frozenset(varying))):
            table = tables.as_one_lookup(found.passes)
            passes = table if table.constant else found.passes
            parts += [build.any_of(build.negate(passes), part) for part in build.conjuncts(found.value)]
            parts.append(build.any_of(passes, condition))
        else:
            parts.append(condition)
    return tuple(part for part in parts if part is not scalar(1))


@memoised
def unchecked(term: Term, varying: frozenset[Term]) -> Unchecked | None:
    """None unless `passes` can do without the varying locals."""
    spend(5)
    if term.touches:
        return None
    if not term.faults:
        return Unchecked(scalar(1), term)
    is_fixed, key = term.uses.isdisjoint(varying), tables.table_key(term)
    if is_fixed and key is not term and key.pure:
        return _patched(term, key)
    binds_varying = term.op.info.binds and not term.args[0].uses.isdisjoint(varying)
    inner = varying | {term.local} if binds_varying else varying
    parts = [part for arg in term.args if (part := unchecked(arg, inner))]
    if len(parts) < len(term.args):
        return None
    values = [part.value for part in parts]
    if term.own_faults and is_fixed and term.op in (Op.NARROW, Op.LOOKUP):
        return _without_own_check(term, parts[0])
    if term.own_faults or not (term.op.info.fold or term.op.info.binds or term.op in (Op.READ, Op.RANGE, Op.PIECE_AT)):
        return None
    if term.op.info.binds and term.local.op is not Op.VAR:
        return None
    found = Unchecked(_all_pass(term, parts, varying), make(term.op, term.type, *values, payload=term.payload))
    return None if found.passes.faults or found.value.faults else found


def _all_pass(term: Term, parts: list[Unchecked], varying: frozenset[Term]) -> Term:
    """Leaves out the checks of an operand that is skipped, where that does not depend on the varying locals."""
    first, *rest = parts
    is_known = first.value.uses.isdisjoint(varying)
    if term.op is Op.CHOOSE and is_known:
        return build.all_of(first.passes, build.choose(first.value, rest[0].passes, rest[1].passes))
    if term.op is Op.LET and is_known:
        return build.all_of(first.passes, build.let(term.local, first.value, rest[0].passes))
    if term.op.info.is_loop and is_known:
        fails = build.loop(Op.ANY, BOOL, term.local, first.value, build.negate(rest[0].passes))
        return build.all_of(first.passes, build.negate(fails))
    passes = scalar(1)
    for part in reversed(parts):
        if term.op in (Op.AND, Op.OR) and part.value.uses.isdisjoint(varying):
            passes = build.any_of(part.value if term.op is Op.OR else build.negate(part.value), passes)
        passes = build.all_of(part.passes, passes)
    return passes


def _patched(term: Term, key: Term) -> Unchecked | None:
    values = tables.values_by(key, term)
    if not key.type.size or not (valid := [value for value in values if value is not FAULT]):
        return None
    passes = tables.lookup(BOOL, key, [value is not FAULT for value in values])
    return Unchecked(passes, tables.lookup(term.type, key, [valid[0] if value is FAULT else value for value in values]))


def _without_own_check(term: Term, operand: Unchecked) -> Unchecked | None:
    value, bounds = operand.value, term.type
    if tables.is_small(value.type):
        found = _patched(intern(term.op, term.type, value, payload=term.payload), value)
        return found and Unchecked(build.all_of(operand.passes, found.passes), found.value)
    if term.op is not Op.NARROW or value.type.optional or not bounds.size:
        return None
    outside = build.any_of(build.less(value, scalar(bounds.low)), build.less(scalar(bounds.high), value))
    clamped = build.arithmetic(Op.MIN, build.arithmetic(Op.MAX, value, bounds.low), bounds.high)
    return Unchecked(build.all_of(operand.passes, build.negate(outside)), clamped)
