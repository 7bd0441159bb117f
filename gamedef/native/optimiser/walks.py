"""A `while` loop that steps one local along a line of values, as long as a condition holds there, is a slide."""

from gamedef.dsl.types import SetOf
from gamedef.native.optimiser import forms, setwise, tables
from gamedef.native.optimiser.terms import Moves, Term, fresh, make, rule, scalar, substitute


@rule("while")
def _walk(term: Term) -> Term | None:
    condition, body = term.args
    statements = body.args if body.op == "seq" else (body,)
    walkers = condition.uses & body.writes
    if len(walkers) != 1 or not condition.pure or any(statement.op != "assign" for statement in statements):
        return None
    (walker,) = walkers
    steps = [statement for statement in statements if statement.data is walker]
    if len(steps) != 1 or len(statements) != len(body.writes) or not tables.is_small(walker.type):
        return None
    type, here = SetOf(walker.type.required()), fresh("var", walker.type.required())
    moves = _line(here, substitute(steps[0].args[0], {walker: here}))
    passable = setwise.where(here, substitute(condition, {walker: here}))
    stops_at_none = not walker.type.optional or substitute(condition, {walker: scalar(None)}) is scalar(0)
    if moves is None or passable is None or not stops_at_none:
        return None
    start = forms.inter(forms.single(type, walker), passable)
    passed = forms.union(start, make("slide", type, start, passable, data=moves))
    arrived = forms.spread(type, passed, moves)
    updates = []
    for statement in statements:
        if statement is not steps[0]:
            visited = passed if statements.index(statement) < statements.index(steps[0]) else arrived
            if (total := _accumulated(statement, walker, visited, forms.size(passed))) is None:
                return None
            updates.append(forms.assign(statement.data, total))
    end = forms.minus(forms.union(forms.single(type, walker), arrived), passable)
    return forms.seq(
        *updates, forms.assign(walker, forms.convert(walker.type, make("only", walker.type.or_none(), end)))
    )


def _line(here: Term, onward: Term) -> Moves | None:
    """The step as shifts, if it always goes the same way and so cannot go round for ever."""
    if onward.faults or tables.basis(onward) is not here:
        return None
    places = [0 if value is None else 1 << value - here.type.low for value in tables.values_by(here, onward)]
    moves = setwise.shifts(places)
    return moves if moves and (moves[0][1] > 0 or moves[-1][1] < 0) else None


def _accumulated(statement: Term, walker: Term, visited: Term, rounds: Term) -> Term | None:
    """A local's value after the loop, where each round counts, or gathers the value that the walk is at."""
    (value,), total = statement.args, statement.data
    if value.op == "union" and value.args == (total, forms.single(value.type, walker)):
        return forms.union(total, forms.recast(value.type, visited))
    counted = value.args[0] if value.op == "fit" else value
    if counted.op == "+" and counted.args[0] is total and counted.args[1].constant:
        return forms.convert(value.type, forms.calculate("+", total, forms.calculate("*", rounds, counted.args[1])))
    return None


@rule("contains")
def _contains_only(term: Term) -> Term | None:
    members, value = term.args
    if value.op == "only" and isinstance(members.type, SetOf):
        return forms.nonempty(forms.inter(value.args[0], forms.recast(value.args[0].type, members)))
    return None


@rule("single")
def _single_only(term: Term) -> Term | None:
    return forms.recast(term.type, term.args[0].args[0]) if term.args[0].op == "only" else None


@rule("==")
def _only_is_none(term: Term) -> Term | None:
    left, right = term.args
    return forms.negate(forms.nonempty(left.args[0])) if left.op == "only" and right is scalar(None) else None
