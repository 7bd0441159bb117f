"""Constants that the file gives as data: a variable's `start`, and the values of tables and of cards."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.coercion import adapt_all, common_type, convert
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.type_errors import Operation
from gamedef.dsl.checking.type_rules import holds_sets, innermost, is_nothing
from gamedef.dsl.checking.value_lists import ListItem, check_value_count, repeated
from gamedef.dsl.diagnostics import Mistake, each
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.reading.nodes import Node, items
from gamedef.dsl.types import NONE, ListOf, Scalar, SetOf, Type, Value


def _with_copies(node: Node) -> ListItem | None:
    """`copper x7` as an item and its copies. In `a + x7`, what comes before `x7` is no expression, so it is none."""
    with suppress(Mistake):
        return None if "#" in getattr(node, "text", "") else repeated(node)
    return None


def written_items(node: Node) -> list[ListItem]:
    """The items of a YAML list, or any other value as one item, each with its copies."""
    return each(partial(_written_item, item) for item in items(node))


def _written_item(node: Node) -> ListItem:
    return _with_copies(node) or (parse_expression(node), 1)


def data_constant(scope: Scope, node: Node) -> ir.Const:
    """A constant, or a list in which `copper x7` repeats an item."""
    if not any(map(_with_copies, items(node))):
        return scope.constant(node)
    context, written = scope.context, written_items(node)
    type = scope.constant(syntax.ListOf(node.span, tuple(tree for tree, _ in written))).type
    assert isinstance(type, ListOf)
    values: list[Value] = []
    for tree, copies in written:
        group = _as_items(context, scope.constant(tree), type)
        check_value_count(len(values) + len(group) * copies, node.span)
        values += group * copies
    context.fold.count_values(len(values), node.span)
    return ir.Const(ListOf(type.element, len(values)), tuple(values), span=node.span)


def _as_items(context: Context, value: ir.Const, type: ListOf) -> list[Value]:
    """What a value adds to a list of that type: itself, or its items."""
    if isinstance(value.type, Scalar) or isinstance(value.type, SetOf) and holds_sets(type):
        return [context.fold.require(convert(context, value, type.element)).value]
    return list(context.fold.require(convert(context, value, ListOf(type.element, limits.VALUES))).value)


def of_one_type(context: Context, constants: Sequence[ir.Const]) -> tuple[Type, list[Value]]:
    """The type that covers all the constants, and each one's value in that type."""
    values = adapt_all(context, constants, Operation.MIX)
    if not values:
        return NONE, []
    if any(isinstance(v.type, ListOf) for v in values) and not any(isinstance(v.type, SetOf) for v in values):
        values = [_as_list(context, value) for value in values]
    type = common_type(context, values, Operation.MIX)
    return type, [context.fold.require(convert(context, value, type)).value for value in values]


def _as_list(context: Context, value: ir.Expression) -> ir.Expression:
    """Among lists, a single value is a list of one."""
    if not isinstance(value.type, Scalar):
        return value
    return convert(context, value, ListOf(innermost(value.type).required(), 0 if is_nothing(value.type) else 1))
