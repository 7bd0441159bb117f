"""Replaces a `while` loop that steps one local along a line of values, while a condition holds there, with a SLIDE.

The local's final value is an ONLY of a set. The last three rules keep working on that set where they can.
"""

from gamedef.dsl.types import SetOf
from gamedef.native.optimiser import build, setwise, tables
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import Term, fresh, make, scalar, substitute
from gamedef.native.optimiser.values import Shifts


def while_to_slide(term: Term) -> Term | None:
    condition, body = term.args
    statements, changed = build.statements(body), condition.uses & body.writes
    if len(changed) != 1 or not condition.pure or any(statement.op is not Op.ASSIGN for statement in statements):
        return None
    steps = [statement for statement in statements if statement.local in changed]
    if len(steps) != 1 or len(statements) != len(body.writes) or not tables.is_small(steps[0].local.type):
        return None
    step, cursor = steps[0], steps[0].local
    type, here = SetOf(cursor.type.required()), fresh(cursor.type.required())
    shifts = _one_way_shifts(here, substitute(step.args[0], {cursor: here}))
    passable = setwise.where(here, substitute(condition, {cursor: here}))
    stops_at_none = not cursor.type.optional or substitute(condition, {cursor: scalar(None)}) is scalar(0)
    if shifts is None or passable is None or not stops_at_none:
        return None
    start = build.inter(build.single(type, cursor), passable)
    before_step = build.union(start, build.slide(start, passable, shifts))  # the cursor's values in all the rounds
    after_step = build.shift(type, before_step, shifts)
    updates = []
    for statement in statements:
        if statement is not step:
            visited = before_step if statements.index(statement) < statements.index(step) else after_step
            if (total := _accumulated(statement, cursor, visited, build.size(before_step))) is None:
                return None
            updates.append(build.assign(statement.local, total))
    end = build.minus(build.union(build.single(type, cursor), after_step), passable)
    final = build.convert(cursor.type, make(Op.ONLY, cursor.type.or_none(), end))
    return build.seq(*updates, build.assign(cursor, final))


def _one_way_shifts(here: Term, following: Term) -> Shifts | None:
    """The step as shifts, if it always goes up or always goes down, so that the loop must end."""
    if following.faults or tables.table_key(following) is not here:
        return None
    targets = [0 if value is None else 1 << value - here.type.low for value in tables.values_by(here, following)]
    shifts = setwise.as_shifts(targets)
    return shifts if shifts and (shifts[0][1] > 0 or shifts[-1][1] < 0) else None


def _accumulated(statement: Term, cursor: Term, visited: Term, rounds: Term) -> Term | None:
    """A local's value after the loop, if each round adds a constant to it, or adds the cursor to it as a set."""
    (value,), total = statement.args, statement.local
    if value.op is Op.UNION and value.args == (total, build.single(value.type, cursor)):
        return build.union(total, build.recast(value.type, visited))
    counted = value.args[0] if value.op is Op.NARROW else value
    if counted.op is Op.ADD and counted.args[0] is total and counted.args[1].constant:
        return build.convert(value.type, build.add(total, build.mul(rounds, counted.args[1])))
    return None


def simplify_only_in_set(term: Term) -> Term | None:
    members, value = term.args
    if value.op is Op.ONLY and isinstance(members.type, SetOf):
        return build.nonempty(build.inter(value.args[0], build.recast(value.args[0].type, members)))
    return None


def simplify_set_of_only(term: Term) -> Term | None:
    return build.recast(term.type, term.args[0].args[0]) if term.args[0].op is Op.ONLY else None


def simplify_only_is_none(term: Term) -> Term | None:
    left, right = term.args
    return build.negate(build.nonempty(left.args[0])) if left.op is Op.ONLY and right is scalar(None) else None
