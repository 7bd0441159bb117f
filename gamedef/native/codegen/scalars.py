"""Emits constants, division, checks and table lookups."""

from gamedef.dsl.types import ListOf, Scalar
from gamedef.native.codegen import bits, memory
from gamedef.native.codegen.builder import TRUE, Val, number
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.layout import NONE, encode
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import BOOL, Term
from gamedef.native.optimiser.values import FAULT


def emit_const(e: Emitter, term: Term) -> Val:
    if (type := memory.llvm_type(term.type)) != "ptr":
        return number(NONE if term.value is None else term.value, type)
    exact = ListOf(term.type.element, len(term.value)) if isinstance(term.type, ListOf) else term.type
    return e.b.module.data(encode(exact, term.value))


def emit_division(e: Emitter, term: Term) -> Val:
    b, (left, right), is_quotient = e.b, e.values(term.args), term.op is Op.DIV
    if not term.args[1].constant or not term.args[1].value:  # its GUARD may have been dropped, and 0 would crash
        right = b.select(b.compare("eq", right, 0), number(1), right)
    if all(arg.type.low >= 0 for arg in term.args):
        return b.op("udiv" if is_quotient else "urem", left, right)
    remainder = b.op("srem", left, right)
    rounded_up = b.op("and", b.compare("ne", remainder, 0), b.compare("slt", b.op("xor", remainder, right), 0))
    if is_quotient:
        return b.op("sub", b.op("sdiv", left, right), b.resize(rounded_up))
    return b.op("add", remainder, b.select(rounded_up, right, 0))


def emit_narrow(e: Emitter, term: Term) -> Val:
    value = e.value(term.args[0])
    e.frame.require_fit(value, term.args[0].type, term.type)
    return value


def emit_guard(e: Emitter, term: Term) -> Val:
    e.frame.require(e.test(term.args[0]))
    return e.emit(term.args[1])


def emit_index(e: Emitter, term: Term) -> Val:
    index, inside = bits.index_in(e.b, term.bounds, e.value(term.args[0]), term.args[0].type)
    return e.b.select(inside, index, term.bounds.size)


def emit_rank(e: Emitter, term: Term) -> Val:
    b, key, found = e.b, e.value(term.args[0]), e.b.variable(number(NONE))
    keys = b.module.data(b"".join(encode(term.type, value) for value in term.keys))
    with b.counting(len(term.keys)) as at, b.when(b.compare("eq", b.load("i64", b.at(keys, at, 8)), key)):
        b.store(at, found)
    return b.load("i64", found)


def emit_lookup(e: Emitter, term: Term) -> Val:
    b, (key,), table, values = e.b, term.args, term.table, list(term.table.values)
    index, inside = bits.index_in(b, Scalar(None, table.low, table.low + len(values) - 1), e.value(key), key.type)
    if inside is not TRUE:
        index, values = b.select(inside, index, len(values)), [*values, table.default]
    valid = [at for at, value in enumerate(values) if value is not FAULT]
    is_one_run = bool(valid) and valid[-1] - valid[0] == len(valid) - 1
    if FAULT in values and is_one_run:
        e.frame.require(b.compare("ult", b.op("sub", index, valid[0]), len(valid)))
    elif FAULT in values:
        e.frame.require(b.compare("ne", memory.table_entry(b, BOOL, [v is not FAULT for v in values], index), 0))
    is_number = isinstance(term.type, Scalar) and None not in values
    if is_number and len(offsets := {values[at] - at for at in valid}) == 1:  # such as a counter with a check
        return b.op("add", index, offsets.pop())
    return memory.table_entry(b, term.type, values, index)
