"""Implicit conversions. Each becomes an explicit node, so that no back end has to convert by itself."""

from collections.abc import Sequence
from dataclasses import replace

from gamedef.dsl import ir
from gamedef.dsl.checking.builders import loop_over
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.type_errors import Operation, conversion_help, incompatible, mismatch, not_single
from gamedef.dsl.checking.type_rules import EMPTY_SET, holds_sets, innermost, is_nothing, join, member_type, values_in
from gamedef.dsl.operations import converter
from gamedef.dsl.program import Fault
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, NOTHING, BagOf, ListOf, Scalar, SetOf, Type, Words, blank, pack, word_type


def look_up(context: Context, table: ir.LookupTable, *keys: ir.Expression, span: Span) -> ir.Expression:
    """A look-up in a table. Its type excludes `none` if the keys are sure to have an entry."""
    type = table.type
    if isinstance(type, Scalar) and table.default is None:
        pairs = zip(table.keys, keys, strict=True)
        in_bounds = all(isinstance(key.type, Scalar) and wanted.covers(key.type) for wanted, key in pairs)
        complete = len(keys) == 1 and len(table.entries) == table.keys[0].size and None not in table.entries.values()
        type = type.required() if in_bounds and complete else type.or_none()
    return context.fold(ir.Lookup(type, table, keys, span=span))


def adapt(context: Context, value: ir.Expression, words: Words | None) -> ir.Expression | None:
    """The value as one of `words` (numbers if None), or None if it cannot be read so.

    A literal number may stand for the word that is spelt alike, and a neutral piece for its kind.
    """
    symbols, found = context.symbols, innermost(value.type)
    if found.words is words or found.words is NOTHING.words:
        return value
    if words is None or holds_sets(value.type):
        return None
    if isinstance(value, ir.Choose):
        then, otherwise = adapt(context, value.then, words), adapt(context, value.otherwise, words)
        if then and otherwise:
            return ir.Choose(join(then.type, otherwise.type) or then.type, value.condition, then, otherwise)
    target = word_type(words)
    if found.words is None and isinstance(value, ir.Const):
        listed = values_in(value)
        if any(str(item) not in words.index for item in listed):
            return None
        indexes = [words.index[str(item)] for item in listed]
        if isinstance(value.type, Scalar):
            return ir.Const(target, indexes[0], span=value.span)
        type = replace(value.type, element=target)
        return ir.Const(type, pack(type, indexes), span=value.span)
    neutral = found.words is symbols.piece_type.words and found.size and symbols.pieces[found.low].owner is None
    if not neutral or words is not symbols.kind_type.words:
        return None
    kinds = symbols.attributes[found.words]["kind"]
    if isinstance(value.type, Scalar):
        return look_up(context, kinds, value, span=value.span)
    binding, item = loop_over(value)
    kind = look_up(context, kinds, item, span=value.span)
    return context.fold(ir.Reduce(SetOf(target), "set", (binding,), kind, span=value.span))


def adapt_all(context: Context, values: Sequence[ir.Expression], operation: Operation) -> list[ir.Expression]:
    """Adapts all the values to the same words, or raises an error."""
    candidates = list(dict.fromkeys(innermost(value.type).words for value in values if not is_nothing(value.type)))
    if len(candidates) == 1 and any(value.type == NOTHING for value in values):
        known = next(innermost(value.type) for value in values if not is_nothing(value.type))
        return [convert(context, value, known) if value.type == NOTHING else value for value in values]
    if len(candidates) < 2:
        return list(values)
    for words in candidates:
        adapted = [adapt(context, value, words) for value in values]
        if all(adapted):
            return [value for value in adapted if value]
    words = next(words for words in candidates if words)
    first = next(value for value in values if innermost(value.type).words is words)
    odd = next(value for value in values if not adapt(context, value, words))
    left, right = sorted((first, odd), key=values.index)
    raise incompatible(context.symbols, left, right, operation)


def unify(context: Context, values: Sequence[ir.Expression], operation: Operation) -> list[ir.Expression]:
    """Converts all the values to their common type. A scalar that fits it keeps its own narrower type."""
    values = adapt_all(context, values, operation)
    type = common_type(context, values, operation)
    return [convert(context, value, type) for value in values]


def common_type(context: Context, values: Sequence[ir.Expression], operation: Operation) -> Type:
    sets_first = sorted(values, key=lambda value: not isinstance(value.type, SetOf) or value.type == EMPTY_SET)
    type = sets_first[0].type
    for value in sets_first[1:]:
        joined = join(type, value.type)
        if joined is None:
            left, right = sorted((sets_first[0], value), key=values.index)
            raise incompatible(context.symbols, left, right, operation)
        type = joined
    if isinstance(type, SetOf | BagOf):
        return replace(type, element=member_type(type.element, values[0].span.to(values[-1].span)))
    return type


def convert(context: Context, value: ir.Expression, type: Type, purpose: str = "") -> ir.Expression:
    """The value as that type, checked in play if it might not fit. `purpose` is as in `ir.Convert`."""
    if value.type == type:
        return value
    adapted = adapt(context, value, innermost(type).words)
    if adapted is None or isinstance(type, Scalar) and not isinstance(value.type, Scalar):
        raise mismatch(value, type, conversion_help(context.symbols, value, type))
    value = adapted
    if isinstance(value.type, Scalar):
        return _from_scalar(context, value, value.type, type, purpose)
    if is_nothing(value.type) and not innermost(value.type).optional:
        return ir.Const(type, blank(type), span=value.span)
    if holds_sets(value.type) or holds_sets(type):
        if not (isinstance(type, ListOf) and type.element == value.type.element):
            raise mismatch(value, type, "join a list of sets into one with `union(…)`")
    elif value.type == type:
        return value
    node = ir.Convert(type, value, purpose, span=value.span)
    if isinstance(value, ir.Lookup):
        table = context.cached_table((value.table, type), lambda: _converted_table(node))
        if table:
            return ir.Lookup(type, table, value.keys, span=value.span)
    return context.fold(node)


def _from_scalar(context: Context, value: ir.Expression, found: Scalar, type: Type, purpose: str) -> ir.Expression:
    if found == NOTHING and isinstance(type, Scalar):  # an item of `{}`, in a loop that never runs
        return ir.Const(type, type.low if type.size else None, span=value.span)
    if is_nothing(found):
        if isinstance(type, Scalar) and not type.optional:
            raise mismatch(value, type)
        return ir.Const(type, blank(type), span=value.span)
    if isinstance(type, Scalar):
        if type.covers(found):
            return value
        low, high = max(type.low, found.low), min(type.high, found.high)
        narrowed = replace(type, optional=type.optional and found.optional)
        if type.words is None and low <= high and type.low <= found.low and found.high <= type.high:
            narrowed = replace(narrowed, low=low, high=high)
        return context.fold(ir.Convert(narrowed, value, purpose, span=value.span))
    element = type.element if isinstance(type, ListOf) else type.element.or_none()
    return context.fold(ir.Make(type, (convert(context, value, element, purpose),), span=value.span))


def _converted_table(node: ir.Convert) -> ir.LookupTable | None:
    """A table with the conversion done once for every entry, unless one of them would fault."""
    assert isinstance(node.value, ir.Lookup)
    table, convert_value = node.value.table, converter(node)
    try:
        entries = {key: convert_value(value) for key, value in table.entries.items()}
        default = table.default if table.default is ir.Missing.FAULT else convert_value(table.default)
    except Fault:
        return None
    return replace(table, type=node.type, entries=entries, default=default)


def as_set(context: Context, value: ir.Expression) -> ir.Expression:
    if isinstance(value.type, SetOf):
        return value
    return convert(context, value, SetOf(member_type(innermost(value.type), value.span)))


def as_number(context: Context, value: ir.Expression, purpose: str = "be used as a number") -> ir.Expression:
    return convert(context, value, INT, purpose)


def as_ordered(context: Context, value: ir.Expression) -> ir.Expression:
    if not isinstance(value.type, Scalar) or is_nothing(value.type):
        raise not_single(value)
    return convert(context, value, value.type.required(), "be put in order")


def as_condition(context: Context, value: ir.Expression) -> ir.Expression:
    return value if value.type == BOOL else context.fold(ir.Truth(BOOL, value, span=value.span))
