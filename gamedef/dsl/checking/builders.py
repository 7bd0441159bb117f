"""Shorthands for building nodes of the checked program."""

from collections.abc import Callable

from gamedef.dsl import ir
from gamedef.dsl.source import Span
from gamedef.dsl.types import Scalar, SetOf, Type, number

IMPLICIT_ITEM = "an item"  # the loop variable in `sum(xs)` and the like; the space keeps it apart from authors' names


def int_const(value: int) -> ir.Const:
    return ir.Const(number(value, value), value)


def full_set(type: Scalar) -> ir.Const:
    return ir.Const(SetOf(type), (1 << type.size) - 1)


def read(variable: ir.Variable, *indexes: ir.Expression) -> ir.Read:
    return ir.Read(variable.type, variable, indexes)


def store(variable: ir.Variable, value: ir.Expression, *indexes: ir.Expression) -> ir.Store:
    return ir.Store(variable, indexes, value)


def reference(local: ir.Local) -> ir.Expression:
    """A read of a local. One whose type has a single value becomes that constant."""
    type = local.type
    if isinstance(type, Scalar) and type.size == 1 and not type.optional and not local.reassigned:
        return ir.Const(type, type.low)
    return ir.Get(type, local)


def evaluate_once(value: ir.Expression, use: Callable[[ir.Expression], ir.Expression]) -> ir.Expression:
    """Keeps a value in a local, for an expression that reads it several times."""
    if isinstance(value, ir.Const | ir.Get):
        return use(value)
    local = ir.Local("value", value.type)
    body = use(ir.Get(value.type, local, span=value.span))
    return ir.Let(body.type, (ir.Assign(local, value),), body, span=value.span)


def loop_over(source: ir.Expression, name: str = IMPLICIT_ITEM) -> tuple[ir.Binding, ir.Get]:
    """A binding of a new local to each item of a collection, and a read of that local."""
    assert not isinstance(source.type, Scalar)
    local = ir.Local(name, source.type.element)
    return ir.Binding(local, source, (), span=source.span), ir.Get(local.type, local, span=source.span)


def membership_check(allowed: frozenset[int], type: Scalar, purpose: str) -> ir.LookupTable:
    """A table that maps each allowed value to itself, and faults on any other."""
    refusal = f"`{{0}}` cannot {purpose}: it is not one of its values"
    return ir.LookupTable("listed", (type,), type, {(item,): item for item in allowed}, refusal=refusal)


def function_of(name: str, parameters: list[ir.Local], body: ir.Block, type: Type | None, span: Span) -> ir.Function:
    nodes = list(ir.walk(*body))
    reads = any(isinstance(n, ir.StateRead) or isinstance(n, ir.Call) and n.function.reads_state for n in nodes)
    writes = any(map(ir.writes, nodes))
    return ir.Function(name, tuple(parameters), body, type, reads or writes, writes, span=span)
