"""Questions about types, and the rules for joining them."""

from dataclasses import replace

from gamedef.dsl import ir, limits
from gamedef.dsl.diagnostics import mistake
from gamedef.dsl.source import Span
from gamedef.dsl.types import NOTHING, BagOf, ListOf, Scalar, SetOf, Type, Value, members

EMPTY_SET = SetOf(NOTHING)


def innermost(type: Type) -> Scalar:
    while not isinstance(type, Scalar):
        type = type.element
    return type


def is_nothing(type: Type) -> bool:
    """Whether it is the type of `none`, of `{}` or `[]`, or of an item of those."""
    return innermost(type).words is NOTHING.words


def is_number(type: Type) -> bool:
    return isinstance(type, Scalar) and type.words is None


def holds_sets(type: Type) -> bool:
    return isinstance(type, ListOf) and isinstance(type.element, SetOf)


def values_in(constant: ir.Const) -> list[Value]:
    """A collection's items, or a single value as a list of one."""
    return [constant.value] if isinstance(constant.type, Scalar) else list(members(constant.type, constant.value))


def join_scalars(first: Scalar, second: Scalar) -> Scalar | None:
    optional = first.optional or second.optional
    if first.words is NOTHING.words or first.words is second.words and not first.size:
        return replace(second, optional=optional)
    if second.words is NOTHING.words or first.words is second.words and not second.size:
        return replace(first, optional=optional)
    if first.words is not second.words:
        return None
    return Scalar(first.words, min(first.low, second.low), max(first.high, second.high), optional)


def join(first: Type, second: Type) -> Type | None:
    """The type that covers both, if there is one."""
    if first == second:
        return first
    element = join_scalars(innermost(first), innermost(second))
    if element is None:
        return None
    if isinstance(first, Scalar) and isinstance(second, Scalar):
        return element
    if isinstance(first, ListOf) and isinstance(second, ListOf):
        longest = max(first.longest, second.longest)
        if not holds_sets(first) and not holds_sets(second):
            return ListOf(element, longest)
        alike = first.element == second.element or NOTHING in (first.element, second.element)
        return ListOf(first.element if holds_sets(first) else second.element, longest) if alike else None
    for empty, other in ((first, second), (second, first)):
        if empty == EMPTY_SET and not isinstance(other, Scalar):
            return other
    if holds_sets(first) or holds_sets(second):
        return None
    if isinstance(first, SetOf) or isinstance(second, SetOf):
        return SetOf(element.required())
    return BagOf(element.required()) if isinstance(first, BagOf) or isinstance(second, BagOf) else None


def member_type(type: Scalar, span: Span) -> Scalar:
    """The element type of a set or bag of these values, which must have bounds."""
    if not type.bounded:
        help = "give the variable a range, such as `0..20`, or clamp it with `max(0, min(…, 20))`"
        raise mistake("E310", "the members of a set or bag need bounds, and these numbers have none", span, help)
    if type.size > limits.VALUES:
        if type.high and type.high % limits.BAG_COUNT == 0:  # bounded only by the limit on a bag's counts
            return Scalar(None, type.low, type.low + limits.VALUES - 1)
        message = f"{type.low}..{type.high} is {type.size:,} values, and a type may have {limits.VALUES:,}"
        raise mistake("E500", message, span, "every number between the ends counts: use smaller ones, and multiply")
    return type.required()
