"""Evaluation at compile time: folds constants, and turns a function of one small scalar into a lookup table."""

from collections.abc import Sequence
from itertools import product, repeat
from math import prod
from typing import Any

from gamedef.dsl.types import Scalar, SetOf, Value
from gamedef.native.layout import size_in_bytes
from gamedef.native.optimiser import build
from gamedef.native.optimiser.effort import spend
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import BOOL, NO_VALUE, Term, const, intern, make, scalar
from gamedef.native.optimiser.values import FAULT, DenseTable, singleton

MAX_KEYS = 1_100  # a scalar with no more values is "small": every cell of the largest board, and a few more
MAX_TABLE_BYTES = 1 << 15  # of a table of bags or lists


def is_small(type: Any) -> bool:
    return isinstance(type, Scalar) and type.size <= MAX_KEYS


def domain(type: Scalar) -> list[int | None]:
    return [*type.values, None] if type.optional else [*type.values]


def evaluate(term: Term, columns: dict[Term, Sequence[Value]], length: int) -> Sequence[Value]:
    """The term's value in each of `length` cases, given its leaves' values. Results are cached in `columns`."""
    if term.constant:
        return [term.value] * length
    if term not in columns:
        spend(length * min(term.own_cost, 100) // 2)
        function = term.evaluator()
        args = [repeat(arg.value, length) if arg.constant else evaluate(arg, columns, length) for arg in term.args]
        if term.op.info.lazy or not any(arg.faults for arg in term.args):
            columns[term] = list(map(function, *args))
        else:
            columns[term] = [FAULT if FAULT in case else function(*case) for case in zip(*args, strict=True)]
    return columns[term]


def table_key(term: Term) -> Term:
    """The small scalar subterm that alone determines the term's value, if there is one, or else the term itself."""
    if term.cached_key is None:
        term.cached_key = term
        if term.op.info.fold and term.type is not None:
            keys = {table_key(arg) for arg in term.args if not arg.constant}
            if len(keys) == 1 and is_small((key := keys.pop()).type):
                entry_bytes = 1 if isinstance(term.type, Scalar | SetOf) else size_in_bytes(term.type)
                term.cached_key = key if entry_bytes * key.type.size <= MAX_TABLE_BYTES else term
    return term.cached_key


def is_function_of(key: Term, term: Term) -> bool:
    return is_small(key.type) and table_key(term) is key


def values_by(key: Term, term: Term) -> Sequence[Value]:
    """The term's value for each value in `domain(key.type)`. The key must be its `table_key`."""
    keys = domain(key.type)
    return evaluate(term, {key: keys}, len(keys))


def lookup(type: Any, key: Term, values: Sequence[Value]) -> Term:
    """A LOOKUP in `values`, which has one for each value in `domain(key.type)`."""
    if isinstance(type, Scalar):
        values = [int(value) if isinstance(value, bool) else value for value in values]
    table = DenseTable(key.type.low, tuple(values[: key.type.size]), values[-1] if values else FAULT)
    return make(Op.LOOKUP, type, key, payload=table)


def combined_key(keys: Sequence[Term]) -> Term:
    """One key that numbers all the combinations of several, with the last varying fastest."""
    if len(keys) == 1:
        return keys[0]
    at = scalar(0)
    for key in keys:
        at = build.add(build.mul(at, len(domain(key.type))), index(key, key.type.required()))
    return at


def index(key: Term, bounds: Scalar) -> Term:
    """A key's position in a range, or the range's size for any other key."""
    if bounds.covers(key.type):
        return build.sub(key, bounds.low)
    return make(Op.INDEX, Scalar(None, 0, bounds.size), key, payload=bounds)


def as_one_lookup(term: Term) -> Term:
    """A function of a few small scalars as one LOOKUP, which has exact bounds. Any other term stays as it is."""
    keys: dict[Term, None] = {}
    seen, pending = {term}, [term]
    while pending:
        part = pending.pop()
        spend(1)
        if part.op.info.fold:
            pending += [arg for arg in dict.fromkeys(part.args) if arg not in seen]
            seen.update(part.args)
        elif not part.constant:
            keys[part] = None
    if len(keys) < 2 or not all(is_small(key.type) and key.pure for key in keys):
        return term
    domains = [domain(key.type) for key in keys]
    if not 0 < (cases := prod(map(len, domains))) <= MAX_KEYS:
        return term
    at, columns = combined_key(list(keys)), zip(*product(*domains), strict=True)
    if domain(at.type) != list(range(cases)):
        return term
    return lookup(term.type, at, evaluate(term, dict(zip(keys, columns, strict=True)), cases))


def fold(term: Term) -> Term | None:
    """Gives a constant if all the operands are constant, and a LOOKUP if that is cheaper than computing the term."""
    op, args = term.op, term.args
    if term.type is None:
        return None
    if all(arg.constant for arg in args):
        value = term.evaluator()(*(arg.value for arg in args))
        return None if value is FAULT else const(term.type, value)
    if op.info.lazy and args[0].constant:  # a lookup would evaluate its key, which may fault and should be skipped
        return None
    key = table_key(term)
    if key is term or not key.type.size or op is Op.LOOKUP and args[0] is key:
        return None
    is_compound = any(arg is not key and not arg.constant for arg in args)
    if is_compound or op in (Op.LOOKUP, Op.SLIDE, Op.FLOOD, Op.ITEM, Op.BAG_COUNT):
        is_cheap = op in (Op.ADD, Op.SUB, Op.NOT, Op.SINGLE) and term.size <= key.size + 2
        if not is_cheap or args[0].op is Op.LOOKUP:
            return lookup(term.type, key, values_by(key, term))
    return None


def simplify_lookup(term: Term) -> Term | None:
    """Trims the table to its key's type, and replaces a table that a cheap operation can compute."""
    (key,), table = term.args, term.table
    if not isinstance(key.type, Scalar) or not key.type.size or key.type.size > max(MAX_KEYS, len(table.values)):
        return None
    keys = domain(key.type)
    spend(len(keys))
    values = [table.at(value) for value in keys]
    distinct = set(values)
    if len(distinct) == 1 and FAULT not in distinct:
        return build.seq(key, const(term.type, values[0]))
    type = term.type
    if isinstance(type, Scalar):
        type = build.join(NO_VALUE if value is None else Scalar(None, value, value) for value in distinct - {FAULT})
    if key.type == BOOL and FAULT not in distinct and (distinct != {0, 1} or not isinstance(type, Scalar)):
        return intern(Op.CHOOSE, type, key, const(type, values[1]), const(type, values[0]))
    if isinstance(type, Scalar) and (computed := _computed(type, key, values)):
        return computed
    if isinstance(type, SetOf) and values == [singleton(type, value) for value in keys]:
        return intern(Op.SINGLE, type, key)
    return intern(Op.LOOKUP, type, key, payload=DenseTable(key.type.low, tuple(values[: key.type.size]), values[-1]))


def _computed(type: Scalar, key: Term, values: list[Value]) -> Term | None:
    """A table of scalars as the key itself, a comparison, a test of a set or an addition, if it is one of those."""
    keys, distinct = domain(key.type), set(values)
    if values == keys:
        return key
    if key.type == BOOL and values == [1, 0]:
        return build.negate(key)
    if distinct == {0, 1} and key.op is not Op.PIECE_AT and 1 in (values.count(0), values.count(1)):
        rare = int(values.count(1) == 1)  # the result that only one key has
        test = intern(Op.EQUAL, BOOL, key, scalar(keys[values.index(rare)]))
        return test if rare else intern(Op.NOT, BOOL, test)
    if distinct == {0, 1} and is_small(key.type):
        inverted = key.type.optional and values[-1] == 1  # no set contains `none`
        mask = sum(1 << at for at, value in enumerate(values[: key.type.size]) if value != inverted)
        test = build.contains(const(SetOf(key.type.required()), mask), key)
        return build.negate(test) if inverted else test
    if not key.type.optional and not type.optional and FAULT not in distinct:
        offsets = {value - at for at, value in enumerate(values, key.type.low)}
        if len(offsets) == 1:
            return intern(Op.ADD, type, key, scalar(offsets.pop()))
    return None
