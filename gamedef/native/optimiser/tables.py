"""Works terms out before play: constants, and tables for whatever depends only on a small scalar."""

import operator
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any

from gamedef.dsl import ir
from gamedef.dsl.operations import combiner, converter, membership, tally
from gamedef.dsl.program import Fault
from gamedef.dsl.types import BagOf, Scalar, SetOf, Value, pack, size_of
from gamedef.native.layout import size_in_bytes
from gamedef.native.optimiser import forms
from gamedef.native.optimiser.terms import (
    BOOL,
    FAULT,
    NO_VALUE,
    Table,
    Term,
    const,
    everything,
    make,
    moved,
    raw,
    rule,
    scalar,
    spend,
)

SMALL = 1_100  # values of a scalar that is worth a table: every cell of the largest board, and a few more
LARGEST_OF_COLLECTIONS = 1 << 15  # bytes in a table of bags or lists


def _slot(domain: Scalar, key: int | None) -> int:
    return domain.size if key is None or not domain.low <= key <= domain.high else key - domain.low


def _single(element: Scalar, value: int | None) -> int:
    return 0 if value is None or not element.low <= value <= element.high else 1 << value - element.low


def _span(element: Scalar, first: int, last: int) -> int:
    first, last = max(first, element.low), min(last, element.high)
    return (1 << last - first + 1) - 1 << first - element.low if first <= last else 0


def _lowest(element: Scalar, mask: int) -> int:
    return element.low + (mask & -mask).bit_length() - 1 if mask else element.high


def _tally(type: Any, items: Value, value: int | None) -> Value:
    return tally(type.element.low, items, value) if isinstance(type, BagOf) else items.count(value)


def _slide(term: Term, origin: int, through: int) -> int:
    reached, front = 0, moved(origin, term.data) & through
    while front:
        reached |= front
        front = moved(front, term.data) & through & ~reached
    return reached


def _settle(stop: int, *values: Value) -> Value:
    return next((value for value in values if value is FAULT or value == stop), 1 - stop)


def _checked(term: Term) -> Callable[..., Value]:
    """The interpreter's own meaning of an operator on collections."""
    operands = [ir.Const(arg.type, None) for arg in term.args]
    meaning: Callable[..., Value]
    if term.op == "convert":
        meaning = converter(ir.Convert(term.type, operands[0]))
    else:
        meaning = combiner(ir.Combine(term.type, "+" if term.op == "add" else "-", *operands))

    def attempt(*values: Value) -> Value:
        try:
            return meaning(*values)
        except Fault:
            return FAULT

    return attempt


def _plainly(function: Callable[..., Value]) -> Callable[[Term], Callable[..., Value]]:
    return lambda term: function


# For each operator that reads nothing, a maker of the function that works it out.
MEANINGS: dict[str, Callable[[Term], Callable[..., Value]]] = {
    "not": _plainly(lambda value: 1 - value),
    "and": _plainly(lambda *values: _settle(0, *values)),
    "or": _plainly(lambda *values: _settle(1, *values)),
    "choose": _plainly(lambda test, then, otherwise: FAULT if test is FAULT else then if test else otherwise),
    "==": _plainly(lambda left, right: int(left == right)),
    "<": _plainly(lambda left, right: int(left < right)),
    "+": _plainly(operator.add),
    "-": _plainly(operator.sub),
    "*": _plainly(operator.mul),
    "//": _plainly(lambda left, right: left // right if right else FAULT),
    "%": _plainly(lambda left, right: left % right if right else FAULT),
    "min": _plainly(min),
    "max": _plainly(max),
    "union": _plainly(operator.or_),
    "inter": _plainly(operator.and_),
    "minus": _plainly(lambda left, right: left & ~right),
    "guard": _plainly(lambda holds, value: value if holds else FAULT),
    "fit": lambda term: lambda value: value if term.type.holds(value) else FAULT,
    "lookup": lambda term: term.data.at,
    "slot": lambda term: lambda key: _slot(term.data, key),
    "rank": lambda term: lambda key: term.data.index(key) if key in term.data else None,
    "single": lambda term: lambda value: _single(term.type.element, value),
    "span": lambda term: lambda first, last: _span(term.type.element, first, last),
    "spread": lambda term: lambda mask: moved(mask, term.data) & everything(term.type),
    "slide": lambda term: lambda origin, through: _slide(term, origin, through),
    "flood": lambda term: lambda seed, within: seed & within | _slide(term, seed & within, within),
    "lowest": lambda term: lambda mask: _lowest(term.args[0].type.element, mask),
    "only": lambda term: lambda mask: _lowest(term.args[0].type.element, mask) if mask else None,
    "highest": lambda term: lambda mask: term.args[0].type.element.low + (mask | 1).bit_length() - 1,
    "nonempty": lambda term: lambda value: int(size_of(term.args[0].type, value) > 0),
    "size": lambda term: lambda value: size_of(term.args[0].type, value),
    "contains": lambda term: membership(term.args[0].type),
    "add": _checked,
    "remove": _checked,
    "convert": _checked,
    "make": lambda term: lambda *items: pack(term.type, items),
    "distinct": _plainly(lambda items: tuple(item for item in dict.fromkeys(items) if item is not None)),
    "tally": lambda term: lambda items, value: _tally(term.args[0].type, items, value),
    "present": lambda term: lambda bag: sum(1 << at for at, count in enumerate(bag) if count),
    "members": lambda term: lambda items: pack(term.type, items),
    "item": lambda term: lambda items, at: items[at] if 0 <= at < len(items) else forms.empty(term.type).data,
}
_LAZY = ("and", "or", "choose")


def is_small(type: Any) -> bool:
    return isinstance(type, Scalar) and type.size <= SMALL


def domain(type: Scalar) -> list[int | None]:
    return [*type.values, None] if type.optional else [*type.values]


def evaluate(term: Term, columns: dict[Term, Sequence[Value]], length: int) -> Sequence[Value]:
    """The term's value in each of many cases, given those of its leaves. Results are added to `columns`."""
    if term.constant:
        return [term.data] * length
    if term not in columns:
        spend(length * min(term.own_cost, 100) // 2)
        meaning = MEANINGS[term.op](term)
        args = [repeat(arg.data, length) if arg.constant else evaluate(arg, columns, length) for arg in term.args]
        if term.op in _LAZY or not any(arg.faults for arg in term.args):
            columns[term] = list(map(meaning, *args))
        else:
            columns[term] = [FAULT if FAULT in case else meaning(*case) for case in zip(*args, strict=True)]
    return columns[term]


def basis(term: Term) -> Term:
    """The one small scalar of which the term is a fixed function, or else the term itself."""
    if term.basis is None:
        term.basis = term
        if term.op in MEANINGS and term.type is not None:
            bases = {basis(arg) for arg in term.args if not arg.constant}
            if len(bases) == 1 and is_small((only := bases.pop()).type):
                entry = 1 if isinstance(term.type, Scalar | SetOf) else size_in_bytes(term.type)
                term.basis = only if entry * only.type.size <= LARGEST_OF_COLLECTIONS else term
    return term.basis


def values_by(key: Term, term: Term) -> Sequence[Value]:
    """A term's value for each of `domain(key.type)`, where the key is its basis."""
    keys = domain(key.type)
    return evaluate(term, {key: keys}, len(keys))


def table(type: Any, key: Term, values: Sequence[Value]) -> Term:
    """The look-up of a value for each of `domain(key.type)`."""
    if isinstance(type, Scalar):
        values = [int(value) if isinstance(value, bool) else value for value in values]
    count = key.type.size
    return make("lookup", type, key, data=Table(key.type.low, tuple(values[:count]), values[-1] if values else FAULT))


def position(keys: Sequence[Term]) -> Term:
    """The place of the keys' values among all combinations of their domains, the last varying fastest."""
    if len(keys) == 1:
        return keys[0]
    at = scalar(0)
    for key in keys:
        at = forms.calculate("+", forms.calculate("*", at, len(domain(key.type))), slot(key, key.type.required()))
    return at


def slot(key: Term, among: Scalar) -> Term:
    """A key's place in a range, or the range's size for any other key."""
    if among.covers(key.type):
        return forms.calculate("-", key, among.low)
    return make("slot", Scalar(None, 0, among.size), key, data=among)


@rule(*MEANINGS)
def _work_out(term: Term) -> Term | None:
    if term.type is None:
        return None
    if all(arg.constant for arg in term.args):
        value = MEANINGS[term.op](term)(*(arg.data for arg in term.args))
        return None if value is FAULT else const(term.type, value)
    if term.op in _LAZY and term.args[0].constant:  # a table would work out its key, which may fault and be skipped
        return None
    key = basis(term)
    if key is term or not key.type.size or term.op == "lookup" and term.args[0] is key:
        return None
    if term.op in ("lookup", "slide", "flood", "item", "tally") or any(
        arg is not key and not arg.constant for arg in term.args
    ):
        is_light = term.op in ("+", "-", "not", "single") and term.size <= key.size + 2
        if not is_light or term.args[0].op == "lookup":
            return table(term.type, key, values_by(key, term))
    return None


@rule("lookup")
def _tighten_lookup(term: Term) -> Term | None:
    (key,), found = term.args, term.data
    if not isinstance(key.type, Scalar) or not key.type.size or key.type.size > max(SMALL, len(found.values)):
        return None
    keys = domain(key.type)
    spend(len(keys))
    values = [found.at(value) for value in keys]
    exact = Table(key.type.low, tuple(values[: key.type.size]), values[-1])
    distinct = set(values)
    if len(distinct) == 1 and FAULT not in distinct:
        return forms.seq(key, const(term.type, values[0]))
    type = term.type
    if key.type == BOOL and FAULT not in distinct and (distinct != {0, 1} or not isinstance(type, Scalar)):
        return raw("choose", _type_of(type, distinct), key, const(type, values[1]), const(type, values[0]))
    if isinstance(type, Scalar):
        type = _type_of(type, distinct)
        if values == keys:
            return key
        if key.type == BOOL and values == [1, 0]:
            return forms.negate(key)
        if distinct == {0, 1} and key.op != "piece_at" and 1 in (values.count(0), values.count(1)):
            odd = int(values.count(1) == 1)
            test = raw("==", BOOL, key, scalar(keys[values.index(odd)])) if key.type != BOOL else key
            return test if odd else raw("not", BOOL, test)
        if distinct == {0, 1} and is_small(key.type):
            members = SetOf(key.type.required())
            flipped = key.type.optional and values[-1] == 1
            mask = sum(1 << at for at, value in enumerate(exact.values) if value != flipped)
            test = forms.contains(const(members, mask), key)
            return forms.negate(test) if flipped else test
        if not key.type.optional and not type.optional and FAULT not in distinct:
            offsets = {value - at for at, value in enumerate(values, key.type.low)}
            if len(offsets) == 1:
                return raw("+", type, key, scalar(offsets.pop()))
    if isinstance(type, SetOf) and values == [_single(type.element, value) for value in keys]:
        return raw("single", type, key)
    return raw("lookup", type, key, data=exact)


def _type_of(declared: Any, values: set[Value]) -> Any:
    if not isinstance(declared, Scalar):
        return declared
    return forms.join(NO_VALUE if value is None else Scalar(None, value, value) for value in values - {FAULT})
