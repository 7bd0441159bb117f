"""Shorthand for building common terms. What these return is simplified, so it may have another operator."""

from collections.abc import Iterable
from functools import partial, reduce
from typing import Any

from gamedef.dsl import ir
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf, Type, blank
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import BOOL, NO_VALUE, Term, const, intern, make, scalar
from gamedef.native.optimiser.values import Shifts, full_mask

WIDE_INT = Scalar(None, -(1 << 62), 1 << 62)  # the type of a calculation, until a rule tightens its bounds


def term_type(type: Type | None) -> Any:
    """A checked type without its words."""
    if type is None:
        return None
    if isinstance(type, Scalar):
        return Scalar(None, type.low, type.high, type.optional)
    if isinstance(type, ListOf):
        return ListOf(term_type(type.element), type.longest)
    return SetOf(term_type(type.element)) if isinstance(type, SetOf) else BagOf(term_type(type.element))


def join(types: Iterable[Scalar]) -> Scalar:
    """The narrowest type that covers them all."""
    types = list(types)
    optional, filled = any(type.optional for type in types), [type for type in types if type.size]
    if not filled:
        return NO_VALUE if optional else NO_VALUE.required()
    return Scalar(None, min(type.low for type in filled), max(type.high for type in filled), optional)


def nothing() -> Term:
    """The statement that does nothing."""
    return intern(Op.SEQ, None)


def empty(type: Any) -> Term:
    return const(type, blank(type))


def full(type: SetOf) -> Term:
    return const(type, full_mask(type))


def seq(*parts: Term) -> Term:
    return make(Op.SEQ, parts[-1].type, *parts) if parts else nothing()


def statements(term: Term) -> tuple[Term, ...]:
    """The inverse of `seq`."""
    return term.args if term.op is Op.SEQ else (term,)


def let(local: Term, value: Term, body: Term) -> Term:
    return make(Op.LET, body.type, value, body, payload=local)


def assign(local: Term, value: Term) -> Term:
    return make(Op.ASSIGN, None, value, payload=local)


def choose(condition: Term, then: Term, otherwise: Term) -> Term:
    return make(Op.CHOOSE, then.type, condition, then, otherwise)


def only_if(condition: Term, then: Term) -> Term:
    """A statement that runs only if the condition holds, or a set that is empty unless it does."""
    return choose(condition, then, nothing() if then.type is None else empty(then.type))


def loop(op: Op, type: Any, local: Term, source: Term, body: Term) -> Term:
    return make(op, type, source, body, payload=local)


def guard(condition: Term, value: Term) -> Term:
    return make(Op.GUARD, value.type, condition, value)


def negate(value: Term) -> Term:
    return make(Op.NOT, BOOL, value)


def all_of(*conditions: Term) -> Term:
    return make(Op.AND, BOOL, *conditions)


def any_of(*conditions: Term) -> Term:
    return make(Op.OR, BOOL, *conditions)


def conjuncts(condition: Term) -> tuple[Term, ...]:
    """The inverse of `all_of`."""
    if condition.op is Op.AND:
        return condition.args
    return () if condition is scalar(1) else (condition,)


def equal(left: Term, right: Term) -> Term:
    return make(Op.EQUAL, BOOL, left, right)


def less(left: Term, right: Term) -> Term:
    return make(Op.LESS, BOOL, left, right)


def differs(value: Term, constant: int | None) -> Term:
    return negate(equal(value, scalar(constant)))


def arithmetic(op: Op, left: Term, right: Term | int) -> Term:
    return make(op, WIDE_INT, left, scalar(right) if isinstance(right, int) else right)


add, sub, mul = partial(arithmetic, Op.ADD), partial(arithmetic, Op.SUB), partial(arithmetic, Op.MUL)


def union(first: Term, *others: Term) -> Term:
    return reduce(lambda left, right: make(Op.UNION, left.type, left, right), others, first)


def inter(left: Term, right: Term) -> Term:
    return make(Op.INTER, left.type, left, right)


def minus(left: Term, right: Term) -> Term:
    return make(Op.MINUS, left.type, left, right)


def single(type: SetOf, value: Term) -> Term:
    return make(Op.SINGLE, type, value)


def set_of(type: SetOf, items: Iterable[Term]) -> Term:
    return union(empty(type), *(single(type, item) for item in items))


def as_set(type: SetOf, value: Term) -> Term:
    return single(type, value) if isinstance(value.type, Scalar) else convert(type, value)


def shift(type: SetOf, source: Term, shifts: Shifts) -> Term:
    return make(Op.SHIFT, type, source, payload=shifts)


def slide(origin: Term, through: Term, shifts: Shifts) -> Term:
    return make(Op.SLIDE, origin.type, origin, through, payload=shifts)


def recast(type: SetOf, source: Term) -> Term:
    """The same set in a type with other bounds, without the members that are outside them."""
    return shift(type, source, ((full_mask(source.type), source.type.element.low - type.element.low),))


def nonempty(collection: Term) -> Term:
    return make(Op.NONEMPTY, BOOL, collection)


def size(collection: Term) -> Term:
    return make(Op.SIZE, WIDE_INT, collection)


def contains(collection: Term, value: Term) -> Term:
    return make(Op.CONTAINS, BOOL, collection, value)


def convert(type: Any, value: Term) -> Term:
    return make(Op.NARROW if isinstance(type, Scalar) else Op.CONVERT, type, value)


def read(variable: ir.Variable, *indexes: Term) -> Term:
    return make(Op.READ, term_type(variable.type), *indexes, payload=variable)
