"""Rules for loops: filter whole sets at once, do without the loop where that can be done, and unroll short ones."""

from typing import Any

from gamedef.dsl.limits import BAG_COUNT
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf, members
from gamedef.native.optimiser import forms, setwise, tables
from gamedef.native.optimiser.terms import (
    BOARD,
    LOOPS,
    Term,
    const,
    effort,
    fresh,
    make,
    most_items,
    raw,
    rule,
    scalar,
    substitute,
    support,
    walk,
)

MOST_GUARDED, LARGEST_GUARDED = 8, 80


def neutral(op: str, type: Any) -> Term:
    """The value of a round that a filter skips."""
    if op in ("any", "sum"):
        return scalar(0)
    return forms.nothing() if type is None else forms.empty(type)


def _filter_and_rest(term: Term) -> tuple[tuple[Term, ...], Term]:
    body = term.args[1]
    if term.op == "any" or term.op == "sum" and body.type.low >= 0 and body.type.high <= 1:
        return forms.conjuncts(body), scalar(1)
    if body.op == "choose" and body.args[2] is neutral(term.op, term.type):
        return forms.conjuncts(body.args[0]), body.args[1]
    if body.op == "choose" and body.args[1] is neutral(term.op, term.type):
        return forms.conjuncts(forms.negate(body.args[0])), body.args[2]
    return (), body


def as_filter(variable: Term, members: Term) -> tuple[Term, tuple[Term, ...]] | None:
    """A set that a loop gathers, as a larger set and the conditions on a member, which can then be asked one by one."""
    if members.op in ("inter", "minus") and (inner := as_filter(variable, members.args[0])):
        return make(members.op, members.type, inner[0], members.args[1]), inner[1]
    if members.op == "gather" and members.args[0].type == members.type:
        conditions, rest = _filter_and_rest(members)
        if rest is forms.single(members.type, members.data):
            return members.args[0], forms.conjuncts(substitute(forms.every(*conditions), {members.data: variable}))
    return None


@rule(*LOOPS)
def _loop(term: Term) -> Term | None:
    (source, body), variable = term.args, term.data
    skipped = neutral(term.op, term.type)
    if not most_items(source) or body is skipped:
        return forms.seq(source, skipped)
    if not isinstance(source.type, SetOf):
        return _over_a_set(term) or _unrolled(term) or _typed(term)
    if source.op == "single" and source.type.element.covers(source.args[0].type):
        return forms.let(variable, source.args[0], body)
    if source.type.element != variable.type:
        member = fresh("var", source.type.element)
        return forms.loop(term.op, term.type, member, source, substitute(body, {variable: member}))
    if term.op == "any" and (unfiltered := as_filter(variable, source)):
        return forms.loop("any", term.type, variable, unfiltered[0], forms.every(*unfiltered[1], body))
    conditions, rest = _filter_and_rest(term)
    steady = tuple(condition for condition in conditions if _is_steady(condition, variable, rest))
    fewer, left = setwise.narrowed(variable, source, steady, eager=False)
    if len(left) < len(steady):
        stays_a_loop = left or not (rest.constant or rest is variable or rest.op in ("single", "exit"))
        if stays_a_loop and source.constant and not fewer.constant and (unrolled := _unrolled(term)):
            return unrolled
        kept = forms.every(*(condition for condition in conditions if condition in left or condition not in steady))
        return forms.loop(term.op, term.type, variable, fewer, forms.choose(kept, rest, skipped))
    at_once = _at_once(term)
    if at_once and (not source.constant or at_once.size <= 12):
        return at_once
    return min(filter(None, (_unrolled(term), at_once)), key=lambda way: way.size, default=None) or _typed(term)


def _is_steady(condition: Term, variable: Term, body: Term) -> bool:
    """Whether no round changes the condition for another: each may only add its own value to a set, or take it out."""
    changed = condition.uses & body.writes
    if not changed:
        return True
    statements = body.args if body.op == "seq" else (body,)
    if not all(_changes_own_member(statement, variable) for statement in statements):
        return False
    asked = {forms.contains(members, variable) for members in changed}
    return all(term in asked or changed.isdisjoint(term.args) for term in walk(condition))


def _changes_own_member(statement: Term, variable: Term) -> bool:
    if statement.op != "assign" or (value := statement.args[0]).op not in ("union", "minus"):
        return False
    return value.args == (statement.data, forms.single(value.type, variable))


def _typed(term: Term) -> Term:
    source, body = term.args
    type = term.type
    if term.op == "sum":
        most = most_items(source)
        low, high = min(0, most * body.type.low), max(0, most * body.type.high)
        type = Scalar(None, max(low, -forms.WIDEST), min(high, forms.WIDEST))
    elif term.op in ("least", "greatest"):
        type = body.type.or_none()
    return raw(term.op, type, source, body, data=term.data)


def _over_a_set(term: Term) -> Term | None:
    """A loop over a bag or a list as one over the set of its values, where order and repeats can be done without."""
    (source, body), variable = term.args, term.data
    element = source.type.element
    if not tables.is_small(element) or element.optional:
        return None
    ascending = source.op == "range" or source.constant and list(source.data) == sorted(set(source.data))
    if isinstance(source.type, ListOf) and ascending:
        return forms.loop(term.op, term.type, variable, forms.convert(SetOf(element), source), body)
    is_bag = isinstance(source.type, BagOf)
    if term.op in ("any", "gather", "least", "greatest") and (is_bag or not body.faults):
        return forms.loop(term.op, term.type, variable, forms.convert(SetOf(element), source), body)
    if term.op == "sum" and is_bag and max(-body.type.low, body.type.high) <= 1 << 31:
        bag = fresh("var", source.type)
        weighted = forms.calculate("*", body, make("tally", Scalar(None, 0, BAG_COUNT), bag, variable))
        return forms.let(
            bag, source, forms.loop("sum", term.type, variable, forms.convert(SetOf(element), bag), weighted)
        )
    return None


def _at_once(term: Term) -> Term | None:
    (source, body), variable, op = term.args, term.data, term.op
    if body.faults and op != "for" or body.size > setwise.LARGEST_CONDITION:
        return None
    if op == "any" and variable not in body.uses:
        return forms.every(forms.nonempty(source), body)
    if op == "sum" and body.constant:
        return forms.calculate("*", forms.size(source), body)
    if op == "gather":
        return setwise.image(variable, source, body) if source.pure or body.op == "single" else None
    if op in ("least", "greatest") and tables.is_small(variable.type) and tables.basis(body) is variable:
        values = list(tables.values_by(variable, body))
        if None not in values and values in (sorted(values), sorted(values, reverse=True)):
            end = "lowest" if (values == sorted(values)) == (op == "least") else "highest"
            return _with_one(end, variable, source, body, scalar(None))
    if op == "for" and body.op == "exit":
        return _with_one("lowest", variable, source, body, forms.nothing())
    if op == "for":
        return _changed_at_once(variable, source, body)
    return None


def _with_one(end: str, variable: Term, source: Term, body: Term, otherwise: Term) -> Term:
    held = fresh("var", source.type)
    used = forms.let(variable, make(end, variable.type, held), body)
    return forms.let(held, source, forms.choose(forms.nonempty(held), used, otherwise))


def _changed_at_once(variable: Term, source: Term, body: Term) -> Term | None:
    """A loop that only puts one piece on cells, clears them, or adds to a set."""
    if body.faults or not source.pure:
        return None
    if body.op == "seq" and all(_changes_own_member(statement, variable) for statement in body.args):
        held = fresh("var", source.type)
        return forms.let(
            held, source, forms.seq(*(forms.loop("for", None, variable, held, part) for part in body.args))
        )
    if body.op in ("put", "clear") and not any(BOARD in arg.uses for arg in body.args):
        *piece, cells = body.args
        if not any(variable in arg.uses for arg in piece) and (changed := setwise.image(variable, source, cells)):
            return make(body.op, None, *piece, changed, data=body.data)
    if body.op == "assign" and body.args[0].op in ("union", "minus"):
        value = body.args[0]
        kept, other = value.args
        if kept is body.data and kept not in other.uses:
            changed = forms.loop("gather", other.type, variable, source, other)
            return forms.assign(kept, make(value.op, value.type, kept, changed))
    return None


def _guarded(term: Term) -> Term | None:
    """A round for each member that the set may have, if those need no branches, or fold to much less than the loop."""
    (source, body), variable, op = term.args, term.data, term.op
    possible = const(source.type, support(source))
    one_round = substitute(body, {variable: make("lowest", variable.type, possible)})
    is_flat = body.pure and body.size <= LARGEST_GUARDED
    if op in ("least", "greatest") or not (is_flat or 3 * one_round.size <= body.size):
        return None
    guarded = forms.choose(forms.contains(source, variable), body, neutral(op, term.type))
    return _unrolled(raw(op, term.type, possible, guarded, data=variable))


def _unrolled(term: Term) -> Term | None:
    (source, body), variable, op = term.args, term.data, term.op
    count = most_items(source)
    if count > (setwise.MOST_UNROLLED if effort().unroll else 1) or op in ("least", "greatest") and body.type.optional:
        return None
    if source.constant:
        items = [const(source.type.element, item) for item in members(source.type, source.data)]
    elif source.op == "make" and isinstance(source.type, ListOf) and source.pure and not source.uses & body.touches:
        items = list(source.args)
    elif isinstance(source.type, SetOf) and source.pure and not source.uses & body.touches and count <= MOST_GUARDED:
        return _guarded(term)
    else:
        return None
    rounds = [substitute(body, {variable: items[0]})]
    if count > 1 and rounds[0].size * count > effort().unroll:
        return None
    rounds += [substitute(body, {variable: item}) for item in items[1:]]
    if op in ("for", "ways"):
        return forms.seq(*rounds)
    if op == "any":
        return forms.either(*rounds)
    if op == "gather":
        return forms.union(*rounds)
    result = rounds[0]
    for value in rounds[1:]:
        result = forms.calculate({"sum": "+", "least": "min", "greatest": "max"}[op], result, value)
    return result
