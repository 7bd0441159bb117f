"""Short ways to build the common terms."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf, Type, blank
from gamedef.native.optimiser.terms import BOOL, NO_VALUE, Moves, Term, const, everything, make, raw, scalar

WIDEST = 1 << 62
WHOLE = Scalar(None, -WIDEST, WIDEST)


def shape(type: Type | None) -> Any:
    """A checked type without its words."""
    if type is None:
        return None
    if isinstance(type, Scalar):
        return Scalar(None, type.low, type.high, type.optional)
    if isinstance(type, ListOf):
        return ListOf(shape(type.element), type.longest)
    return SetOf(shape(type.element)) if isinstance(type, SetOf) else BagOf(shape(type.element))


def join(types: Iterable[Scalar]) -> Scalar:
    types = list(types)
    optional, filled = any(type.optional for type in types), [type for type in types if type.size]
    if not filled:
        return NO_VALUE if optional else NO_VALUE.required()
    return Scalar(None, min(type.low for type in filled), max(type.high for type in filled), optional)


def nothing() -> Term:
    return raw("seq", None)


def empty(type: Any) -> Term:
    return const(type, blank(type))


def full(type: SetOf) -> Term:
    return const(type, everything(type))


def seq(*parts: Term) -> Term:
    return make("seq", parts[-1].type, *parts) if parts else nothing()


def let(variable: Term, value: Term, body: Term) -> Term:
    return make("let", body.type, value, body, data=variable)


def assign(variable: Term, value: Term) -> Term:
    return make("assign", None, value, data=variable)


def choose(condition: Term, then: Term, otherwise: Term) -> Term:
    return make("choose", then.type, condition, then, otherwise)


def only_if(condition: Term, statement: Term) -> Term:
    return choose(condition, statement, nothing())


def loop(op: str, type: Any, variable: Term, source: Term, body: Term) -> Term:
    return make(op, type, source, body, data=variable)


def guard(condition: Term, value: Term) -> Term:
    return make("guard", value.type, condition, value)


def negate(value: Term) -> Term:
    return make("not", BOOL, value)


def every(*conditions: Term) -> Term:
    return make("and", BOOL, *conditions)


def either(*conditions: Term) -> Term:
    return make("or", BOOL, *conditions)


def conjuncts(condition: Term) -> tuple[Term, ...]:
    if condition.op == "and":
        return condition.args
    return () if condition is scalar(1) else (condition,)


def equal(left: Term, right: Term) -> Term:
    return make("==", BOOL, left, right)


def less(left: Term, right: Term) -> Term:
    return make("<", BOOL, left, right)


def is_some(value: Term) -> Term:
    return negate(equal(value, scalar(None)))


def calculate(op: str, left: Term, right: Term | int) -> Term:
    return make(op, WHOLE, left, scalar(right) if isinstance(right, int) else right)


def union(first: Term, *others: Term) -> Term:
    return reduce(lambda left, right: make("union", left.type, left, right), others, first)


def inter(left: Term, right: Term) -> Term:
    return make("inter", left.type, left, right)


def minus(left: Term, right: Term) -> Term:
    return make("minus", left.type, left, right)


def single(type: SetOf, value: Term) -> Term:
    return make("single", type, value)


def spread(type: SetOf, source: Term, moves: Moves) -> Term:
    return make("spread", type, source, data=moves)


def recast(type: SetOf, source: Term) -> Term:
    """A set with other bounds, without the members that are outside them."""
    return spread(type, source, ((everything(source.type), source.type.element.low - type.element.low),))


def nonempty(collection: Term) -> Term:
    return make("nonempty", BOOL, collection)


def size(collection: Term) -> Term:
    return make("size", WHOLE, collection)


def contains(collection: Term, value: Term) -> Term:
    return make("contains", BOOL, collection, value)


def convert(type: Any, value: Term) -> Term:
    return make("fit" if isinstance(type, Scalar) else "convert", type, value)


def together(*terms: Term) -> Term:
    """Terms that are worked out at one time, as one root for analysis. It is never run."""
    return raw("seq", None, *terms)
