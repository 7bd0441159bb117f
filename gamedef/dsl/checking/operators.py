"""The types of the operators, with interval arithmetic for numbers."""

from dataclasses import replace
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.coercion import (
    EMPTY,
    agree,
    as_number,
    as_set,
    bounds,
    clash,
    common,
    convert,
    holds_sets,
    innermost,
    is_nothing,
    is_number,
    join,
    member_type,
    mismatch,
    ordered,
    quoted,
    shared,
    unify,
)
from gamedef.dsl.checking.context import Context
from gamedef.dsl.diagnostics import mistake
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, NONE, NOTHING, TRUTH, BagOf, ListOf, Scalar, SetOf, describe, number

Expression = ir.Expression
COMBINE = "combine {0} with {1}"
COMPARE = "compare {0} with {1}"
FAR = 2**40  # stands for a missing bound, so that it is still missing after any arithmetic but `%`, `min` and `max`


def interval(operator: str, left: Scalar, right: Scalar) -> Scalar:
    if operator in ("min", "max"):
        pick = min if operator == "min" else max
        return Scalar(left.words, pick(left.low, right.low), pick(left.high, right.high))
    (a, b), (c, d) = _ends(left), _ends(right)
    if operator == "+":
        ends = [a + c, b + d]
    elif operator == "-":
        ends = [a - d, b - c]
    elif operator == "*":
        ends = [a * c, a * d, b * c, b * d]
    elif operator == "//":
        divisors = [n for n in (c, d, -1, 1) if n and c <= n <= d]
        ends = [n if abs(n) == FAR and m > 0 else -n if abs(n) == FAR else n // m for n in (a, b) for m in divisors]
    else:
        ends = [min(c + 1, 0), min(max(d - 1, 0), b) if a >= 0 else max(d - 1, 0)]
    low, high = min(ends, default=0), max(ends, default=0)
    return number(min(low, limits.INT_MAX), max(high, limits.INT_MIN))


def _ends(type: Scalar) -> tuple[int, int]:
    return -FAR if type.low == limits.INT_MIN else type.low, FAR if type.high == limits.INT_MAX else type.high


def arithmetic(context: Context, operator: str, left: Expression, right: Expression, span: Span) -> Expression:
    left, right = as_number(context, left), as_number(context, right)
    type = interval(operator, bounds(left), bounds(right))
    return context.folder(ir.Arithmetic(type, operator, left, right, span=span))


def extreme(context: Context, operator: str, left: Expression, right: Expression, span: Span) -> Expression:
    left, right = (ordered(context, value) for value in agree(context, [left, right], COMPARE))
    type = interval(operator, bounds(left), bounds(right))
    if type.words:
        type = Scalar(type.words, min(bounds(left).low, bounds(right).low), max(bounds(left).high, bounds(right).high))
    return context.folder(ir.Arithmetic(type, operator, left, right, span=span))


def binary(context: Context, operator: str, left: Expression, right: Expression, span: Span) -> Expression:
    if operator in ("|", "&"):
        if left.type == BOOL and right.type == BOOL:
            word = "or" if operator == "|" else "and"
            raise mistake("E302", f"`{operator}` is for sets, not truth values", span, f"write `{word}`")
        return set_operation(context, operator, left, right, span)
    if operator not in ("+", "-") or is_number(left.type) and (operator == "-" or not isinstance(right.type, SetOf)):
        return arithmetic(context, operator, left, right, span)
    if left.type == NOTHING and (is_number(right.type) or right.type == NOTHING):  # an item of `{}`
        return arithmetic(context, operator, left, right, span)
    if isinstance(left.type, BagOf):
        return _bag_operation(context, operator, left, right, span)
    if isinstance(left.type, ListOf):
        return list_operation(context, operator, left, right, span)
    if isinstance(left.type, Scalar) and not isinstance(right.type, SetOf):
        if is_number(right.type) or left.type.words is TRUTH:
            raise mismatch(left, "a number", "" if left.type.words is TRUTH else _no_arithmetic(context, left.type))
        if operator == "+":
            message = f"cannot add {describe(right.type)} to {describe(left.type)}"
            help = "write `a | b` for a set of both, or `[a, b]` for a list"
            if context.is_cell(left.type) and innermost(right.type).words is context.direction_type.words:
                help = f"write `step({left.span.text}, {right.span.text})`"
            raise mistake("E302", message, span, help)
    return set_operation(context, "|" if operator == "+" else "-", left, right, span)


def _no_arithmetic(context: Context, type: Scalar) -> str:
    if type == NONE:
        return ""
    if context.is_cell(type):
        return "use `step(cell, direction)`, or its `.row` and `.column`"
    if type.words is context.player_type.words:
        return "use `after(player)` or `before(player)`"
    return "words have no arithmetic; a table can give each a number"


def set_operation(context: Context, operator: str, left: Expression, right: Expression, span: Span) -> Expression:
    left, right = agree(context, [left, right], COMBINE)
    left = as_set(context, left)
    assert isinstance(left.type, SetOf)
    if operator != "|" and is_number(right.type) and not is_nothing(left.type):
        # Only members of the left side can matter, so the number needs no bounds of its own.
        kept = left
        right = shared(right, lambda one: _if_member(context, kept, one))
    left, right = unify(context, [left, as_set(context, right)], COMBINE)
    return context.folder(ir.Combine(left.type, operator, left, right, span=span))


def _if_member(context: Context, like: Expression, value: Expression) -> Expression:
    assert isinstance(like.type, SetOf)
    element = like.type.element
    if element.or_none().covers(bounds(value)):
        return convert(context, value, like.type)
    fits = ir.Contains(BOOL, ir.Const(like.type, (1 << element.size) - 1), value)
    return context.folder(ir.Choose(like.type, fits, convert(context, value, like.type), ir.Const(like.type, 0)))


def _bag_operation(context: Context, operator: str, left: Expression, right: Expression, span: Span) -> Expression:
    left, right = agree(context, [left, right], COMBINE)
    type = left.type
    assert isinstance(type, BagOf)
    grows = operator == "+" and not isinstance(right.type, Scalar) and innermost(right.type).bounded
    if grows or type.element.words:  # a bag made of some neutral pieces, say, is still a bag of pieces
        wider = join(type.element, innermost(right.type))
        assert isinstance(wider, Scalar)
        type = BagOf(member_type(wider, span))
    purpose = "go into this bag" if operator == "+" else "be taken out of this bag"
    right = convert(context, right, type.element.or_none() if isinstance(right.type, Scalar) else type, purpose)
    return context.folder(ir.Combine(type, operator, convert(context, left, type), right, span=span))


def list_operation(context: Context, operator: str, left: Expression, right: Expression, span: Span) -> Expression:
    left, right = agree(context, [left, right], COMBINE)
    if isinstance(right.type, SetOf | BagOf):
        if holds_sets(left.type) and isinstance(right.type, SetOf):
            right = ir.Make(ListOf(right.type, 1), (right,), span=right.span)
        else:
            element = innermost(right.type)
            size = element.size if isinstance(right.type, SetOf) else limits.VALUES
            right = convert(context, right, ListOf(element, size))
    added = right.type if isinstance(right.type, ListOf) else ListOf(bounds(right), 1)
    type = join(left.type, added)
    if not isinstance(type, ListOf):
        raise clash(context, left, right, COMBINE)
    assert isinstance(left.type, ListOf)
    grown = replace(type, longest=min(left.type.longest + added.longest, limits.VALUES))
    if is_nothing(left.type):
        left = convert(context, left, replace(type, longest=left.type.longest))
    if is_nothing(right.type):
        right = convert(context, right, replace(type, longest=added.longest) if added is right.type else type.element)
    return context.folder(ir.Combine(grown if operator == "+" else left.type, operator, left, right, span=span))


def compare(context: Context, operator: str, left: Expression, right: Expression, span: Span) -> Expression:
    left, right = agree(context, [left, right], COMPARE)
    if operator not in ("==", "!="):
        if isinstance(left.type, SetOf) and isinstance(right.type, SetOf):
            help = "`not a - b` tells whether `b` has all of `a`, and `count(…)` measures a set"
            raise mistake("E300", "sets have no order", span, help)
        left, right = ordered(context, left), ordered(context, right)
    else:
        collections = not isinstance(left.type, Scalar) and not isinstance(right.type, Scalar)
        if type(left.type) is not type(right.type) and not (collections and EMPTY in (left.type, right.type)):
            message = "cannot " + COMPARE.format(describe(left.type), describe(right.type))
            help = "write `set(…)` around both sides" if collections else "test for a member with `in`"
            if NONE in (left.type, right.type):
                help = "an empty collection is false, so test it with `not …`"
            raise mistake("E301", message, span, help)
        left, right = unify(context, [left, right], COMPARE)
    return context.folder(ir.Compare(BOOL, operator, left, right, span=span))


def contains(context: Context, value: Expression, collection: Expression, span: Span) -> Expression:
    if not isinstance(value.type, Scalar):
        raise mismatch(
            value, "a single value", "`a & b` tells whether two sets meet, and `not a - b` if `b` has all `a`"
        )
    if holds_sets(collection.type):
        raise mismatch(collection, "a collection of single values", "join a list of sets into one with `union(…)`")
    value, collection = agree(context, [value, collection], "look for {0} in {1}")
    if is_nothing(value.type) or is_nothing(collection.type):
        return ir.Const(BOOL, False)
    if isinstance(collection, ir.Range):
        return context.folder(shared(value, partial(_between, context, among=collection)))
    if isinstance(collection.type, Scalar):
        return context.folder(shared(value, lambda one: _and_some(one, ir.Compare(BOOL, "==", one, collection))))
    if isinstance(collection.type, ListOf) and isinstance(collection, ir.Const | ir.Lookup):
        element = innermost(collection.type)
        collection = as_set(context, collection) if element.size <= limits.VALUES else collection
    return context.folder(ir.Contains(BOOL, collection, value, span=span))


def _and_some(value: Expression, *tests: Expression) -> Expression:
    """The tests, which are only tried if the value is not `none`."""
    if bounds(value).optional:
        tests = (ir.Compare(BOOL, "!=", value, ir.Const(value.type, None)), *tests)
    return tests[0] if len(tests) == 1 else ir.Logic(BOOL, "and", tests)


def _between(context: Context, value: Expression, among: ir.Range) -> Expression:
    known = convert(context, value, INT)
    return _and_some(value, ir.Compare(BOOL, "<=", among.first, known), ir.Compare(BOOL, "<=", known, among.last))


def span_of_values(context: Context, first: Expression, last: Expression, span: Span) -> Expression:
    """`first..last`."""
    first, last = (ordered(context, end) for end in agree(context, [first, last], "make a range from {0} to {1}"))
    if is_number(first.type):
        element = number(bounds(first).low, max(bounds(last).high, bounds(first).low - 1))
        return context.folder(ir.Range(ListOf(element, element.size), first, last, span=span))
    for end in (first, last):
        if not isinstance(end, ir.Const):
            help = "pick them out instead, as in `set(c for c in cells if c.row <= n)`"
            raise mistake("E320", f"the ends of this range must be constant, and {quoted(end)} is not", end.span, help)
    assert isinstance(first, ir.Const) and isinstance(last, ir.Const)
    type = common(context, [first, last], COMBINE)
    assert isinstance(type, Scalar)
    listed = _block(context, first, last) if context.is_cell(type) else range(first.value, last.value + 1)
    return ir.Const(ListOf(type, len(listed)), tuple(listed))


def _block(context: Context, first: ir.Const, last: ir.Const) -> list[int]:
    board = context.shape()
    for end in (first, last):
        if not board.marks[end.value]:
            help = "list it beside the range: `[a1..a4, hub]`"
            raise mistake("E302", f"{quoted(end)} has no row and column, so it cannot end a range", end.span, help)
    start, stop = board.marks[first.value][0], board.marks[last.value][0]
    places = ((column, row) for row in _run(start.row, stop.row) for column in _run(start.column, stop.column))
    return list(dict.fromkeys(board.at[place] for place in places if place in board.at))


def _run(first: int, last: int) -> range:
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)
