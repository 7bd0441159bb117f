"""What each operator does to values, and the faults that it can raise."""

import operator
from collections.abc import Callable, Iterable
from functools import partial, reduce

from gamedef.dsl import ir, limits
from gamedef.dsl.board import Board
from gamedef.dsl.program import Fault
from gamedef.dsl.source import Span
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf, Type, Value, bits, blank, format_value, members, pack

Unary = Callable[[Value], Value]
Binary = Callable[[Value, Value], Value]

ARITHMETIC: dict[str, Binary] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "min": min,
    "max": max,
}
SET_OPERATORS: dict[str, Binary] = {"|": operator.or_, "&": operator.and_, "-": lambda left, right: left & ~right}
OUT_OF_RANGE_HELP = "widen the range, or rule this out with a `when` or an `if`"


def overflow(value: int, span: Span) -> Fault:
    help = f"whole numbers run from {limits.INT_MIN:,} to {limits.INT_MAX:,}"
    return Fault("E602", f"the result, {value:,}, does not fit in 32 bits", span, help)


def too_many(span: Span) -> Fault:
    return Fault("E606", f"a bag cannot hold more than {limits.BAG_COUNT:,} of one value", span)


def too_long(type: ListOf, span: Span) -> Fault:
    message = f"the list would grow past its longest length, {type.longest:,}"
    return Fault("E606", message, span, "raise its `max`, or take items out first")


def no_entry(node: ir.Lookup, key: tuple[Value, ...]) -> Fault:
    shown = [format_value(part.type, value) for part, value in zip(node.keys, key, strict=True)]
    if node.table.refusal:
        return Fault(node.table.refusal_code, node.table.refusal.format(*shown), node.span, node.table.refusal_help)
    name = node.table.name if len(shown) == 1 else shown[0]
    message = f"`{name}` has no entry for `{shown[-1]}`"
    return Fault("E604", message, node.span, "add the entry, or test with `in` first")


def arithmetic(node: ir.Arithmetic) -> Binary:
    function = ARITHMETIC[node.operator]
    assert isinstance(node.type, Scalar)
    if node.type.bounded and node.operator not in ("//", "%"):
        return function

    def checked(left: int, right: int) -> Value:
        try:
            result = function(left, right)
        except ZeroDivisionError:
            raise Fault("E603", "division by zero", node.span, "test the divisor first") from None
        if -0x80000000 <= result <= 0x7FFFFFFF:
            return result
        raise overflow(result, node.span)

    return checked


def converter(node: ir.Convert) -> Unary:
    source, target = node.value.type, node.type

    def check(found: Type, wanted: Scalar, value: Value) -> Value:
        if wanted.holds(value):
            return value
        message = f"`{format_value(found, value)}` cannot {node.purpose or 'be used here'}"
        if value is None:
            raise Fault("E605", message, node.span, "test for `none` first")
        if wanted.words:
            raise Fault("E601", f"{message}: it is not in this game", node.span, "test with `in players` first")
        raise Fault("E601", f"{message}: it is outside {wanted.low}..{wanted.high}", node.span, OUT_OF_RANGE_HELP)

    if isinstance(target, Scalar):
        return partial(check, source, target)
    assert not isinstance(source, Scalar)
    element = target.element
    if isinstance(element, Scalar) and not isinstance(target, ListOf):
        element = element.or_none()

    def convert(value: Value) -> Value:
        items = members(source, value)
        if isinstance(source, BagOf) and isinstance(target, SetOf):
            items = (item for item, count in enumerate(value, source.element.low) if count)
        if isinstance(element, Scalar):
            items = (check(source.element, element, item) for item in items)
        result = pack(target, items)
        if isinstance(target, ListOf) and len(result) > target.longest:
            raise too_long(target, node.span)
        return result

    return convert


def combiner(node: ir.Combine) -> Binary:
    if isinstance(node.type, SetOf):
        return SET_OPERATORS[node.operator]
    if isinstance(node.type, BagOf):
        return partial(_change_bag, node, node.type, isinstance(node.right.type, Scalar))
    assert isinstance(node.type, ListOf)
    return partial(_change_list, node, node.type, not isinstance(node.right.type, ListOf))  # an item may be a set


def _change_bag(node: ir.Combine, type: BagOf, single: bool, bag: Value, other: Value) -> Value:
    if single and other is None:
        return bag
    counts, sign = list(bag), 1 if node.operator == "+" else -1
    for at, change in [(other - type.element.low, 1)] if single else enumerate(other):
        counts[at] += sign * change
        if counts[at] < 0:
            message = f"`{format_value(type.element, at + type.element.low)}` cannot be taken out: it is not in the bag"
            raise Fault("E607", message, node.span, "test with `in` first")
        if counts[at] > limits.BAG_COUNT:
            raise too_many(node.span)
    return tuple(counts)


def _change_list(node: ir.Combine, type: ListOf, single: bool, items: Value, other: Value) -> Value:
    others = (other,) if single else other
    if node.operator == "+":
        if len(items) + len(others) > type.longest:
            raise too_long(type, node.span)
        return items + others
    left = list(items)
    for item in others:
        if item in left:
            left.remove(item)
    return tuple(left)


def bag_count(low: int, bag: Value, value: Value) -> Value:
    return bag[value - low] if value is not None and 0 <= value - low < len(bag) else 0


def membership(type: Type) -> Binary:
    if isinstance(type, ListOf):
        return lambda items, value: value is not None and value in items
    assert not isinstance(type, Scalar)
    low = type.element.low
    if isinstance(type, BagOf):
        return lambda bag, value: bag_count(low, bag, value) > 0
    return lambda mask, value: value is not None and value >= low and mask >> value - low & 1 == 1


def union(masks: Iterable[int]) -> int:
    return reduce(operator.or_, masks, 0)


def best(type: SetOf, scored: Iterable[tuple[int, Value]]) -> Value:
    pairs = list(scored)
    greatest = max((score for score, _ in pairs), default=None)
    return pack(type, (value for score, value in pairs if score == greatest))


def reducer(node: ir.Reduce) -> Callable[[Iterable[Value]], Value]:
    type, absent = node.type, blank(node.type)

    def total(numbers: Iterable[int]) -> int:
        result = sum(numbers)  # only the total has to fit, so that the order of the items does not matter
        if not limits.INT_MIN <= result <= limits.INT_MAX:
            raise overflow(result, node.span)
        return result

    def collect(items: Iterable[Value]) -> Value:
        assert not isinstance(type, Scalar)
        result = pack(type, items)
        if isinstance(type, BagOf) and max(result, default=0) > limits.BAG_COUNT:
            raise too_many(node.span)
        if isinstance(type, ListOf) and len(result) > type.longest:
            raise too_long(type, node.span)
        return result

    reducers: dict[str, Callable[[Iterable[Value]], Value]] = {
        "any": any,
        "all": all,
        "count": lambda items: sum(1 for _ in items),
        "sum": total,
        "min": partial(min, default=None),
        "max": partial(max, default=None),
        "first": lambda items: next(iter(items), absent),
        "set": collect,
        "bag": collect,
        "list": collect,
        "union": union,
    }
    return reducers[node.operator]


def stepper(board: Board, node: ir.Step) -> Binary:
    steps, shifts = board.steps, board.shifts
    one_cell, one_direction = isinstance(node.origin.type, Scalar), isinstance(node.direction.type, Scalar)
    if one_cell and one_direction:
        return lambda cell, direction: None if cell is None or direction is None else steps[direction][cell]

    def step(origin: Value, directions: Value) -> int:
        if origin is None or directions is None:
            return 0
        cells, reached = 1 << origin if one_cell else origin, 0
        for direction in (directions,) if one_direction else bits(directions):
            for mask, distance in shifts[direction]:
                reached |= (cells & mask) << distance if distance > 0 else (cells & mask) >> -distance
        return reached

    return step
