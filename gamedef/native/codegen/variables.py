"""Emits reads and writes of variables, and the saving and restoring of the state around a trial move."""

from collections.abc import Sequence

from gamedef.dsl import ir
from gamedef.native.codegen import bits, memory
from gamedef.native.codegen.builder import ZERO, Val, number
from gamedef.native.codegen.collections import change_in_place
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.codegen.frame import FunctionFrame, StatePart
from gamedef.native.layout import encode, size_in_bytes
from gamedef.native.optimiser import build
from gamedef.native.optimiser.caching import is_incremental
from gamedef.native.optimiser.operators import Op, Region
from gamedef.native.optimiser.terms import Location, Term, scalar


def entry(e: Emitter, variable: ir.Variable, indexes: Sequence[Term]) -> tuple[Val, Val]:
    """The position of an entry among all of the variable's, and its address."""
    b, at = e.b, None
    for bounds, index in zip(variable.per, indexes, strict=True):
        offset, _ = bits.index_in(b, bounds, e.value(index), index.type)
        at = b.op("add", b.op("mul", at, bounds.size), offset) if at else offset
    return at or ZERO, b.at(e.frame.address(variable), at or 0, size_in_bytes(variable.type))


def emit_read(e: Emitter, term: Term) -> Val:
    return memory.load(e.b, term.type, entry(e, term.variable, term.args)[1])


def emit_entries_between(e: Emitter, term: Term) -> Val:
    b, variable, count = e.b, term.variable, term.type.element.size
    (low, high), leading = e.values(term.args[:2]), term.args[2:]
    _, first = entry(e, variable, [*leading, *(scalar(type.low) for type in variable.per[len(leading) :])])
    width, found = b.op("sub", high, low), number(0, bits.mask_type(term.type))
    for start in range(0, count, 16):
        lanes = min(16, count - start)
        entries = b.load(f"<{lanes} x i64>", b.at(first, start, 8))
        if term.args[0] is term.args[1]:
            inside = b.compare("eq", entries, b.splat(low, lanes))
        else:
            inside = b.compare("ule", b.op("sub", entries, b.splat(low, lanes)), b.splat(width, lanes))
        mask = b.resize(b.cast("bitcast", inside, f"i{lanes}"), found.type)
        found = b.op("or", found, bits.shift(b, mask, start))
    return b.select(b.compare("sle", low, high), found, 0)


def _overwrite(e: Emitter, old: Term, address: Val, value: Term) -> None:
    """Stores a value at the address of `old`. If it is `old` with one item more or less, no copy is made."""
    if value.op in (Op.INSERT, Op.REMOVE) and value.args[0] is old and memory.llvm_type(value.args[1].type) != "ptr":
        change_in_place(e.frame, value, address, e.value(value.args[1]))
    else:
        memory.store(e.b, old.type, e.value(value), address)


def emit_assign(e: Emitter, term: Term) -> None:
    _overwrite(e, term.local, e.locals[term.local], term.args[0])
    e.wrote(term.local)


def emit_store(e: Emitter, term: Term) -> None:
    b, (value, *indexes), variable = e.b, term.args, term.variable
    at, address = entry(e, variable, indexes)
    _overwrite(e, build.read(variable, *indexes), address, value)
    incremental = [cached for cached in e.cached if is_incremental(cached) and cached.variable is variable]
    for cached in incremental:
        (low, high), stored, members = e.values(cached.args), b.load("i64", address), e.cached[cached][0]
        bit = bits.bit(b, bits.mask_type(cached.type), at)
        inside = b.op("and", b.compare("sle", low, stored), b.compare("sle", stored, high))
        b.store(b.op("or", bits.without(b, b.load(bit.type, members), bit), b.select(inside, bit, 0)), members)
    e.wrote(variable, still_valid=incremental)


def emit_reset(e: Emitter, term: Term) -> None:
    b, variable = e.b, term.variable
    content = encode(variable.type, variable.start) * variable.entries
    if any(content):
        b.copy(e.frame.address(variable), b.module.data(content), len(content))
    else:
        b.zero(e.frame.address(variable), len(content))
    e.wrote(variable)


def save(frame: FunctionFrame, changing: frozenset[Location]) -> dict[StatePart, Val]:
    """Copies the parts of the state that are about to change. Gives the address of each copy."""
    parts: list[StatePart] = [variable for variable in frame.program.variables if variable in changing]
    parts += [Region.BOARD, Region.PILES] if Region.BOARD in changing else []
    saved = {part: frame.allocate(frame.size(part)) for part in parts if frame.size(part)}
    for part, copy in saved.items():
        frame.b.copy(copy, frame.address(part), frame.size(part))
    return saved


def restore(e: Emitter, saved: dict[StatePart, Val]) -> None:
    for part, copy in saved.items():
        e.b.copy(e.frame.address(part), copy, e.frame.size(part))
    e.wrote(*saved)


def emit_trial(e: Emitter, term: Term) -> Val:
    effect, condition = term.args
    saved = save(e.frame, effect.writes)
    with e.scope():
        e.emit(effect)
        holds = e.test(condition)
        restore(e, saved)
    return holds
