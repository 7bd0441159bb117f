"""Rules for loops over collections: filter a whole set at once, replace the loop with set operations, or unroll it."""

from functools import partial, reduce
from typing import Any

from gamedef.dsl.limits import BAG_COUNT
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf, members
from gamedef.native.optimiser import build, setwise, tables
from gamedef.native.optimiser.effort import effort
from gamedef.native.optimiser.operators import Op, Region
from gamedef.native.optimiser.terms import (
    Term,
    const,
    fresh,
    intern,
    make,
    max_items,
    possible_bits,
    scalar,
    substitute,
    walk,
)

# A loop over a set that is not constant may be unrolled into a guarded round for each possible member.
MAX_GUARDED_ROUNDS, MAX_GUARDED_SIZE = 8, 80


def neutral(op: Op, type: Any) -> Term:
    """The value of a round that does not affect the loop's result, such as one that a filter skips."""
    if op in (Op.ANY, Op.SUM):
        return scalar(0)
    return build.nothing() if type is None else build.empty(type)


def _split_filter(term: Term) -> tuple[tuple[Term, ...], Term]:
    """A loop's body as the conditions under which a round matters, and what it then does."""
    body = term.args[1]
    if term.op is Op.ANY or term.op is Op.SUM and body.type.low >= 0 and body.type.high <= 1:
        return build.conjuncts(body), scalar(1)
    if body.op is Op.CHOOSE and body.args[2] is neutral(term.op, term.type):
        return build.conjuncts(body.args[0]), body.args[1]
    if body.op is Op.CHOOSE and body.args[1] is neutral(term.op, term.type):
        return build.conjuncts(build.negate(body.args[0])), body.args[2]
    return (), body


def as_filter(local: Term, members: Term) -> tuple[Term, tuple[Term, ...]] | None:
    """For a set that a loop builds by filtering: the unfiltered set, and the conditions on its member `local`."""
    if members.op in (Op.INTER, Op.MINUS) and (inner := as_filter(local, members.args[0])):
        return make(members.op, members.type, inner[0], members.args[1]), inner[1]
    if members.op is Op.UNION_ALL and members.args[0].type == members.type:
        conditions, rest = _split_filter(members)
        if rest is build.single(members.type, members.local):
            return members.args[0], build.conjuncts(substitute(build.all_of(*conditions), {members.local: local}))
    return None


def simplify_loop(term: Term) -> Term | None:
    op, (source, body), local = term.op, term.args, term.local
    skipped = neutral(op, term.type)
    if not max_items(source) or body is skipped:
        return build.seq(source, skipped)
    if not isinstance(source.type, SetOf):
        return _over_a_set(term) or _unrolled(term) or _with_tight_type(term)
    if source.op is Op.SINGLE and source.type.element.covers(source.args[0].type):
        return build.let(local, source.args[0], body)
    if source.type.element != local.type:
        member = fresh(source.type.element)
        return build.loop(op, term.type, member, source, substitute(body, {local: member}))
    if op is Op.ANY and (unfiltered := as_filter(local, source)):
        return build.loop(op, term.type, local, unfiltered[0], build.all_of(*unfiltered[1], body))
    conditions, rest = _split_filter(term)
    stable = tuple(condition for condition in conditions if _is_stable(condition, local, rest))
    fewer, remaining = setwise.filtered(local, source, stable, eager=False)
    if len(remaining) < len(stable):
        stays_a_loop = remaining or not (rest.constant or rest is local or rest.op in (Op.SINGLE, Op.EXIT))
        if stays_a_loop and source.constant and not fewer.constant and (unrolled := _unrolled(term)):
            return unrolled
        kept = build.all_of(*(test for test in conditions if test in remaining or test not in stable))
        return build.loop(op, term.type, local, fewer, build.choose(kept, rest, skipped))
    loop_free = _without_loop(term)
    if loop_free and (not source.constant or loop_free.size <= 12):
        return loop_free
    smallest = min(filter(None, (_unrolled(term), loop_free)), key=lambda option: option.size, default=None)
    return smallest or _with_tight_type(term)


def _is_stable(condition: Term, local: Term, body: Term) -> bool:
    """Whether no round changes the condition for another. A round may add its own value to a set, or remove it."""
    changed = condition.uses & body.writes
    if not changed:
        return True
    statements = build.statements(body)
    if not all(_changes_own_member(statement, local) for statement in statements):
        return False
    own_tests = {build.contains(statement.local, local) for statement in statements if statement.local in changed}
    return all(term in own_tests or changed.isdisjoint(term.args) for term in walk(condition))


def _changes_own_member(statement: Term, local: Term) -> bool:
    if statement.op is not Op.ASSIGN or (value := statement.args[0]).op not in (Op.UNION, Op.MINUS):
        return False
    return value.args == (statement.local, build.single(value.type, local))


def _with_tight_type(term: Term) -> Term:
    (source, body), type = term.args, term.type
    if term.op is Op.SUM:
        rounds = max_items(source)
        low, high = min(0, rounds * body.type.low), max(0, rounds * body.type.high)
        type = Scalar(None, max(low, build.WIDE_INT.low), min(high, build.WIDE_INT.high))
    elif term.op in (Op.LEAST, Op.GREATEST):
        type = body.type.or_none()
    return intern(term.op, type, source, body, payload=term.local)


def _over_a_set(term: Term) -> Term | None:
    """A loop over a bag or a list as one over the set of its values, where order and repeats do not matter."""
    op, (source, body), local = term.op, term.args, term.local
    element = source.type.element
    if not tables.is_small(element) or element.optional:
        return None
    is_bag = isinstance(source.type, BagOf)
    ascending = source.op is Op.RANGE or source.constant and list(source.value) == sorted(set(source.value))
    ignores_repeats = op in (Op.ANY, Op.UNION_ALL, Op.LEAST, Op.GREATEST)
    if ascending and not is_bag or ignores_repeats and (is_bag or not body.faults):
        return build.loop(op, term.type, local, build.convert(SetOf(element), source), body)
    if op is Op.SUM and is_bag and max(-body.type.low, body.type.high) <= 1 << 31:
        bag = fresh(source.type)
        if split := _with_one_value_apart(term, bag):
            return build.let(bag, source, split)
        weighted = build.mul(body, make(Op.BAG_COUNT, Scalar(None, 0, BAG_COUNT), bag, local))
        # For a few values, it is quicker to add up the zeros too than to skip them.
        is_short = body.pure and element.size <= MAX_GUARDED_ROUNDS and body.size <= MAX_GUARDED_SIZE
        values = build.full(SetOf(element)) if is_short else build.convert(SetOf(element), bag)
        return build.let(bag, source, build.loop(op, term.type, local, values, weighted))
    return None


def _with_one_value_apart(total: Term, bag: Term) -> Term | None:
    """For a count of a bag's items that equal some value, or else pass a test. That value's count is read directly."""
    local, body = total.local, total.args[1]
    options = body.args if body.op is Op.OR else (body,)
    for option in options if body.pure else ():
        if option.op is Op.EQUAL and local in option.args:
            value = option.args[option.args[0] is local]
            if not value.constant and local not in value.uses:
                others = build.any_of(*(other for other in options if other is not option))
                if not (counted := setwise.where(local, others)):
                    return None
                count = make(Op.BAG_COUNT, Scalar(None, 0, BAG_COUNT), bag, value)
                extra = build.choose(build.contains(counted, value), scalar(0), count)
                return build.add(build.loop(Op.SUM, total.type, local, bag, others), extra)
    return None


def _without_loop(term: Term) -> Term | None:
    """A loop over a set as operations on the whole set."""
    op, (source, body), local = term.op, term.args, term.local
    if body.faults and op is not Op.FOR or body.size > setwise.MAX_CONDITION_SIZE:
        return None
    if op is Op.ANY and local not in body.uses:
        return build.all_of(build.nonempty(source), body)
    if op is Op.SUM and body.constant:
        return build.mul(build.size(source), body)
    if op is Op.UNION_ALL:
        return setwise.image(local, source, body) if source.pure or body.op is Op.SINGLE else None
    if op in (Op.LEAST, Op.GREATEST) and tables.is_function_of(local, body):
        values = list(tables.values_by(local, body))
        if None not in values and values in (sorted(values), sorted(values, reverse=True)):
            end = Op.LOWEST if (values == sorted(values)) == (op is Op.LEAST) else Op.HIGHEST
            return _one_round(end, local, source, body, scalar(None))
    if op is Op.FOR and body.op is Op.EXIT:
        return _one_round(Op.LOWEST, local, source, body, build.nothing())
    return _bulk_update(local, source, body) if op is Op.FOR else None


def _one_round(end: Op, local: Term, source: Term, body: Term, if_empty: Term) -> Term:
    """The body for only the LOWEST or the HIGHEST member."""
    members = fresh(source.type)
    result = build.let(local, make(end, local.type, members), body)
    return build.let(members, source, build.choose(build.nonempty(members), result, if_empty))


def _bulk_update(local: Term, source: Term, body: Term) -> Term | None:
    """One statement in place of a loop that only puts one piece on cells, clears cells, or changes sets."""
    if body.faults or not source.pure:
        return None
    if body.op is Op.SEQ and all(_changes_own_member(statement, local) for statement in body.args):
        members = fresh(source.type)
        loops = [build.loop(Op.FOR, None, local, members, statement) for statement in body.args]
        return build.let(members, source, build.seq(*loops))
    if body.op in (Op.PUT, Op.CLEAR) and not any(Region.BOARD in arg.uses for arg in body.args):
        *piece, cells = body.args
        if not any(local in arg.uses for arg in piece) and (changed := setwise.image(local, source, cells)):
            return make(body.op, None, *piece, changed, payload=body.payload)
    if body.op is Op.ASSIGN and (value := body.args[0]).op in (Op.UNION, Op.MINUS):
        old, other = value.args
        if old is body.local and old not in other.uses:
            changed = build.loop(Op.UNION_ALL, other.type, local, source, other)
            return build.assign(old, make(value.op, value.type, old, changed))
    return None


def _unrolled_with_guards(term: Term) -> Term | None:
    """A round for each member that the set may have, if the rounds need no branches or fold to much less code."""
    op, (source, body), local = term.op, term.args, term.local
    possible = const(source.type, possible_bits(source))
    one_round = substitute(body, {local: make(Op.LOWEST, local.type, possible)})
    is_branch_free = body.pure and body.size <= MAX_GUARDED_SIZE
    if op in (Op.LEAST, Op.GREATEST) or not (is_branch_free or 3 * one_round.size <= body.size):
        return None
    guarded = build.choose(build.contains(source, local), body, neutral(op, term.type))
    return _unrolled(intern(op, term.type, possible, guarded, payload=local))


def _unrolled(term: Term) -> Term | None:
    op, (source, body), local = term.op, term.args, term.local
    count, max_count = max_items(source), setwise.MAX_UNROLLED if effort().unroll else 1
    if count > max_count or op in (Op.LEAST, Op.GREATEST) and body.type.optional:
        return None
    is_unchanged = source.pure and source.uses.isdisjoint(body.touches)
    if source.constant:
        items = [const(source.type.element, item) for item in members(source.type, source.value)]
    elif source.op is Op.MAKE and isinstance(source.type, ListOf) and is_unchanged:
        items = list(source.args)
    elif isinstance(source.type, SetOf) and is_unchanged and count <= MAX_GUARDED_ROUNDS:
        return _unrolled_with_guards(term)
    else:
        return None
    rounds = [substitute(body, {local: items[0]})]
    if count > 1 and rounds[0].size * count > effort().unroll:
        return None
    rounds += [substitute(body, {local: item}) for item in items[1:]]
    if op in (Op.FOR, Op.FOR_PARAMETER):
        return build.seq(*rounds)
    if op is Op.ANY:
        return build.any_of(*rounds)
    if op is Op.UNION_ALL:
        return build.union(*rounds)
    return reduce(partial(build.arithmetic, {Op.SUM: Op.ADD, Op.LEAST: Op.MIN, Op.GREATEST: Op.MAX}[op]), rounds)
