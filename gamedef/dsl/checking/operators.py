"""Checks the operators, and finds the bounds of their results by interval arithmetic."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.builders import evaluate_once, full_set
from gamedef.dsl.checking.coercion import adapt_all, as_number, as_ordered, as_set, common_type, convert, unify
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.symbols import SymbolTable
from gamedef.dsl.checking.type_errors import Operation, incompatible, mismatch, quoted
from gamedef.dsl.checking.type_rules import EMPTY_SET, holds_sets, innermost, is_nothing, is_number, join, member_type
from gamedef.dsl.diagnostics import mistake
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, NONE, NOTHING, TRUTH, BagOf, ListOf, Scalar, SetOf, describe, number

Expression = ir.Expression
CheckOperator = Callable[[Context, str, Expression, Expression, Span], Expression]
INFINITY = 2**40  # stands for a missing bound: it stays beyond 32 bits after any arithmetic but `%`, `min` and `max`
MAX_NESTED_CHAIN = 6  # a longer chain of operators is split into assignments, so that no later stage recurses along it


def interval(operator: str, left: Scalar, right: Scalar) -> Scalar:
    """The bounds of the result, from those of the operands."""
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
        ends = [(n if m > 0 else -n) if abs(n) == INFINITY else n // m for n in (a, b) for m in divisors]
    else:  # `%`
        ends = [min(c + 1, 0), min(max(d - 1, 0), b) if a >= 0 else max(d - 1, 0)]
    low, high = min(ends, default=0), max(ends, default=0)
    return number(min(low, limits.INT_MAX), max(high, limits.INT_MIN))


def _ends(type: Scalar) -> tuple[int, int]:
    return -INFINITY if type.low == limits.INT_MIN else type.low, INFINITY if type.high == limits.INT_MAX else type.high


def arithmetic(context: Context, operator: str, left: Expression, right: Expression, span: Span) -> Expression:
    left, right = as_number(context, left), as_number(context, right)
    type = interval(operator, innermost(left.type), innermost(right.type))
    return context.fold(ir.Arithmetic(type, operator, left, right, span=span))


def min_or_max(context: Context, operator: str, left: Expression, right: Expression, span: Span) -> Expression:
    left, right = (as_ordered(context, value) for value in adapt_all(context, [left, right], Operation.COMPARE))
    a, b = innermost(left.type), innermost(right.type)
    type = Scalar(a.words, min(a.low, b.low), max(a.high, b.high)) if a.words else interval(operator, a, b)
    return context.fold(ir.Arithmetic(type, operator, left, right, span=span))


def chain(context: Context, operands: list[Expression], operators: Sequence[str], check: CheckOperator) -> Expression:
    """Applies the operators from left to right."""
    result, steps = operands[0], []
    for done, (operator, operand) in enumerate(zip(operators, operands[1:], strict=True), 1):
        span = operands[0].span.to(operand.span)
        result = replace(check(context, operator, result, operand, span), span=span)
        if done % MAX_NESTED_CHAIN == 0 and done < len(operators) and not isinstance(result, ir.Const):
            steps.append(ir.Assign(ir.Local("so far", result.type), result))
            result = ir.Get(result.type, steps[-1].local, span=span)
    return ir.Let(result.type, tuple(steps), result) if steps else result


def binary(context: Context, operator: str, left: Expression, right: Expression, span: Span) -> Expression:
    """`+ - * // % | &`. The left side decides whether `+` and `-` work on numbers, a bag, a list or sets."""
    if operator in ("|", "&"):
        if left.type == BOOL and right.type == BOOL:
            word = "or" if operator == "|" else "and"
            help = f"write `{word}` in place of `{operator}`"
            raise mistake("E302", f"`{operator}` is for sets, not truth values", span, help)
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
        symbols = context.symbols
        if is_number(right.type) or left.type.words is TRUTH:
            raise mismatch(left, INT, _arithmetic_help(symbols, left.type))
        if operator == "+":
            message = f"cannot add {describe(right.type)} to {describe(left.type)}"
            help = "write `a | b` for a set of both, or `[a, b]` for a list"
            if symbols.is_cell(left.type) and innermost(right.type).words is symbols.direction_type.words:
                help = f"write `step({left.span.text}, {right.span.text})`"
            raise mistake("E302", message, span, help)
    return set_operation(context, "|" if operator == "+" else "-", left, right, span)


def _arithmetic_help(symbols: SymbolTable, type: Scalar) -> str:
    if type == NONE or type.words is TRUTH:
        return ""
    if symbols.is_cell(type):
        return "use `step(cell, direction)`, or its `.row` and `.column`"
    if type.words is symbols.player_type.words:
        return "use `after(player)` or `before(player)`"
    return "words have no arithmetic; a table can give each a number"


def set_operation(context: Context, operator: str, left: Expression, right: Expression, span: Span) -> Expression:
    left, right = adapt_all(context, [left, right], Operation.COMBINE)
    left = as_set(context, left)
    assert isinstance(left.type, SetOf)
    if operator != "|" and is_number(right.type) and not is_nothing(left.type):
        # Only members of the left side can matter, so the number needs no bounds of its own.
        right = evaluate_once(right, partial(_set_if_in_bounds, context, left.type))
    left, right = unify(context, [left, as_set(context, right)], Operation.COMBINE)
    return context.fold(ir.Combine(left.type, operator, left, right, span=span))


def _set_if_in_bounds(context: Context, type: SetOf, value: Expression) -> Expression:
    """The set of that one value, or the empty set if the type cannot hold it."""
    if type.element.or_none().covers(innermost(value.type)):
        return convert(context, value, type)
    fits = ir.Contains(BOOL, full_set(type.element), value)
    return context.fold(ir.Choose(type, fits, convert(context, value, type), ir.Const(type, 0)))


def _bag_operation(context: Context, operator: str, left: Expression, right: Expression, span: Span) -> Expression:
    left, right = adapt_all(context, [left, right], Operation.COMBINE)
    type = left.type
    assert isinstance(type, BagOf)
    grows = operator == "+" and not isinstance(right.type, Scalar) and innermost(right.type).bounded
    if grows or type.element.words:  # a bag made of some neutral pieces, say, is still a bag of pieces
        wider = join(type.element, innermost(right.type))
        assert isinstance(wider, Scalar)
        type = BagOf(member_type(wider, span))
    purpose = "go into this bag" if operator == "+" else "be taken out of this bag"
    right = convert(context, right, type.element.or_none() if isinstance(right.type, Scalar) else type, purpose)
    return context.fold(ir.Combine(type, operator, convert(context, left, type), right, span=span))


def list_operation(context: Context, operator: str, left: Expression, right: Expression, span: Span) -> Expression:
    left, right = adapt_all(context, [left, right], Operation.COMBINE)
    if isinstance(right.type, SetOf | BagOf):
        if holds_sets(left.type) and isinstance(right.type, SetOf):
            right = ir.Make(ListOf(right.type, 1), (right,), span=right.span)
        else:
            element = innermost(right.type)
            size = element.size if isinstance(right.type, SetOf) else limits.VALUES
            right = convert(context, right, ListOf(element, size))
    added = right.type if isinstance(right.type, ListOf) else ListOf(innermost(right.type), 1)
    type = join(left.type, added)
    if not isinstance(type, ListOf):
        raise incompatible(context.symbols, left, right, Operation.COMBINE)
    assert isinstance(left.type, ListOf)
    grown = replace(type, longest=min(left.type.longest + added.longest, limits.VALUES))
    if is_nothing(left.type):
        left = convert(context, left, replace(type, longest=left.type.longest))
    if is_nothing(right.type):
        right = convert(context, right, replace(type, longest=added.longest) if added is right.type else type.element)
    return context.fold(ir.Combine(grown if operator == "+" else left.type, operator, left, right, span=span))


def compare(context: Context, operator: str, left: Expression, right: Expression, span: Span) -> Expression:
    left, right = adapt_all(context, [left, right], Operation.COMPARE)
    if operator not in ("==", "!="):
        if isinstance(left.type, SetOf) and isinstance(right.type, SetOf):
            help = "`not a - b` tells whether `b` has all of `a`, and `count(…)` measures a set"
            raise mistake("E300", "sets have no order", span, help)
        left, right = as_ordered(context, left), as_ordered(context, right)
    else:
        collections = not isinstance(left.type, Scalar) and not isinstance(right.type, Scalar)
        if type(left.type) is not type(right.type) and not (collections and EMPTY_SET in (left.type, right.type)):
            help = "write `set(…)` around both sides" if collections else "test for a member with `in`"
            if NONE in (left.type, right.type):
                help = "an empty collection is false, so test it with `not …`"
            raise mistake("E301", Operation.COMPARE.message(left.type, right.type), span, help)
        left, right = unify(context, [left, right], Operation.COMPARE)
    return context.fold(ir.Compare(BOOL, operator, left, right, span=span))


def contains(context: Context, value: Expression, collection: Expression, span: Span) -> Expression:
    if not isinstance(value.type, Scalar):
        help = "`a & b` tells whether two sets meet, and `not a - b` if `b` has all `a`"
        raise mismatch(value, "a single value", help)
    if holds_sets(collection.type):
        raise mismatch(collection, "a collection of single values", "join a list of sets into one with `union(…)`")
    value, collection = adapt_all(context, [value, collection], Operation.SEARCH)
    if is_nothing(value.type) or is_nothing(collection.type):
        return ir.Const(BOOL, False)
    if isinstance(collection, ir.Range):
        return context.fold(evaluate_once(value, partial(_in_range, context, bounds=collection)))
    if isinstance(collection.type, Scalar):
        equal = evaluate_once(value, lambda one: _unless_none(one, ir.Compare(BOOL, "==", one, collection)))
        return context.fold(equal)
    if isinstance(collection.type, ListOf) and isinstance(collection, ir.Const | ir.Lookup):
        collection = as_set(context, collection) if innermost(collection.type).size <= limits.VALUES else collection
    return context.fold(ir.Contains(BOOL, collection, value, span=span))


def _unless_none(value: Expression, *tests: Expression) -> Expression:
    """Whether the value is not `none` and all the tests hold."""
    if innermost(value.type).optional:
        tests = (ir.Compare(BOOL, "!=", value, ir.Const(value.type, None)), *tests)
    return tests[0] if len(tests) == 1 else ir.Logic(BOOL, "and", tests)


def _in_range(context: Context, value: Expression, bounds: ir.Range) -> Expression:
    known = convert(context, value, INT)
    return _unless_none(value, ir.Compare(BOOL, "<=", bounds.first, known), ir.Compare(BOOL, "<=", known, bounds.last))


def value_range(context: Context, first: Expression, last: Expression, span: Span) -> Expression:
    """`first..last`."""
    first, last = (as_ordered(context, end) for end in adapt_all(context, [first, last], Operation.RANGE))
    if is_number(first.type):
        low, high = innermost(first.type).low, innermost(last.type).high
        element = number(low, max(high, low - 1))
        return context.fold(ir.Range(ListOf(element, element.size), first, last, span=span))
    for end in (first, last):
        if not isinstance(end, ir.Const):
            help = "pick them out instead, as in `set(c for c in cells if c.row <= n)`"
            raise mistake("E320", f"the ends of this range must be constant, and {quoted(end)} is not", end.span, help)
    assert isinstance(first, ir.Const) and isinstance(last, ir.Const)
    type = common_type(context, [first, last], Operation.COMBINE)
    assert isinstance(type, Scalar)
    symbols = context.symbols
    listed = _cells_between(symbols, first, last) if symbols.is_cell(type) else range(first.value, last.value + 1)
    return ir.Const(ListOf(type, len(listed)), tuple(listed))


def _cells_between(symbols: SymbolTable, first: ir.Const, last: ir.Const) -> list[int]:
    """The rectangle of cells with these corners, row by row from `first` to `last`."""
    board = symbols.board()
    for end in (first, last):
        if not board.marks[end.value]:
            help = "list it beside the range: `[a1..a4, hub]`"
            raise mistake("E302", f"{quoted(end)} has no row and column, so it cannot end a range", end.span, help)
    start, stop = board.marks[first.value][0], board.marks[last.value][0]
    rows, columns = _inclusive(start.row, stop.row), _inclusive(start.column, stop.column)
    places = ((column, row) for row in rows for column in columns)
    return list(dict.fromkeys(board.at[place] for place in places if place in board.at))


def _inclusive(first: int, last: int) -> range:
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)
