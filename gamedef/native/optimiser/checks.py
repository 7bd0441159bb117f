"""Takes the checks out of a condition, where they do not depend on the values that it filters.

What is left cannot fault, so it can be applied to a whole set at once.
"""

from collections.abc import Collection

from gamedef.dsl.types import Scalar
from gamedef.native.optimiser import build, tables
from gamedef.native.optimiser.effort import spend
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import BOOL, Location, Term, scalar, substitute
from gamedef.native.optimiser.values import FAULT


def separated(condition: Term, varying: Collection[Term]) -> tuple[Term, ...]:
    """Conditions that together mean the same: one for where all its checks pass, and itself for anywhere else."""
    if not condition.faults or condition.touches or condition.uses.isdisjoint(varying):
        return (condition,)
    if not (found := unchecked(condition, condition.uses.difference(varying))):
        return (condition,)
    all_pass, safe = found
    return build.any_of(build.negate(all_pass), safe), build.any_of(all_pass, condition)


def unchecked(condition: Term, fixed: frozenset[Location]) -> tuple[Term, Term] | None:
    """Whether all its checks pass, and the condition as it is if so. None unless the checks read only `fixed`."""
    passes, replacements = [], {}
    seen, pending = {condition}, [condition]
    while pending:
        term = pending.pop()
        spend(1)
        if term.uses and term.uses <= fixed and (found := _without_check(term)):
            passes.append(found[0])
            replacements[term] = found[1]
        else:
            pending += [arg for arg in dict.fromkeys(term.args) if arg.faults and arg not in seen]
            seen.update(term.args)
    if not replacements or (safe := substitute(condition, replacements)).faults:
        return None
    return build.all_of(*passes), safe


def _without_check(term: Term) -> tuple[Term, Term] | None:
    """Whether the term has a value, and a term that has that value if so, and never faults."""
    key = tables.table_key(term)
    if key is not term and key.pure:
        values = tables.values_by(key, term)
        if not (valid := [value for value in values if value is not FAULT]):
            return None
        patched = [valid[0] if value is FAULT else value for value in values]
        passes = tables.lookup(BOOL, key, [value is not FAULT for value in values])
        return passes, tables.lookup(term.type, key, patched)
    if term.op is Op.NARROW and (value := term.args[0]).pure and not value.type.optional:
        bounds: Scalar = term.type
        clamped = build.arithmetic(Op.MIN, build.arithmetic(Op.MAX, value, bounds.low), bounds.high)
        outside = build.any_of(build.less(value, scalar(bounds.low)), build.less(scalar(bounds.high), value))
        return (build.negate(outside), clamped) if bounds.size else None
    return None
