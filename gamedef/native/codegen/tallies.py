"""Emits TALLY: one row of a table is added to all of a piece's counts on shared cells, or to all of an array."""

import operator
import struct

from gamedef.dsl import ir
from gamedef.dsl.types import bits as members
from gamedef.native.codegen import bits, board, memory, piles, variables
from gamedef.native.codegen.builder import TRUE, Builder, Val, integer_type, number, vector
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.optimiser.caching import is_incremental
from gamedef.native.optimiser.operators import Region
from gamedef.native.optimiser.terms import BOOL, Term
from gamedef.native.optimiser.values import Tally, full_mask, normalised


def emit_tally(e: Emitter, term: Term) -> None:
    b, (in_table, _, loop) = e.b, term.args
    instead, done = b.label(), b.label()
    b.jump_unless(e.test(in_table), instead, likely=True)
    with e.scope():
        _add_row(e, term, instead)
    b.jump(done)
    b.begin(instead)
    with e.scope(loop.writes):
        e.emit(loop)
    b.enter(done)


def _add_row(e: Emitter, term: Term, instead: str) -> None:
    b, tally, row = e.b, term.tally, e.value(term.args[1])
    if not all(tally.known):
        b.jump_unless(b.compare("ne", memory.table_entry(b, BOOL, list(tally.known), row), 0), instead, likely=True)
    if isinstance(tally.target, ir.Variable):
        _add_to_array(e, term, tally.target, row, instead)
    else:
        _add_to_piles(e, tally, tally.target, row, instead)
        e.wrote(Region.BOARD)
    for local, values in tally.finals:
        b.store(memory.table_entry(b, local.type, list(values), row), e.locals[local])
        e.wrote(local)


def _add_to_array(e: Emitter, term: Term, array: ir.Variable, row: Val, instead: str) -> None:
    b, tally, address = e.b, term.tally, e.frame.address(array)
    stored = b.load(integer_type(64 * array.entries), address)
    lanes = stored.bits // 64
    old = Val(f"<{lanes} x i64>", stored.text)
    if tally.stores_first:
        value, *indexes = term.args[2].args[0].args
        is_entry = b.compare("eq", vector(range(lanes)), b.splat(variables.entry(e, array, indexes)[0], lanes))
        old = b.select(is_entry, b.splat(e.value(value), lanes), old)
    gains, losses = (_row(b, rows, row, lanes, old.type) for rows in (tally.gains, tally.losses))
    low, high = (vector([bound] * lanes) for bound in (tally.bounds.low, tally.bounds.high))
    too_few, too_many = b.compare("ugt", losses, b.op("sub", old, low)), b.compare("ugt", gains, b.op("sub", high, old))
    _jump_if_any(b, b.op("or", too_few, too_many), lanes, instead)
    new = b.op("add", b.op("sub", old, losses), gains)
    b.store(Val(stored.type, new.text), address)
    e.wrote(array)
    for cached, (slot, valid) in e.cached.items():
        if is_incremental(cached) and cached.variable is array:
            low, high = (b.splat(bound, lanes) for bound in e.values(cached.args))
            inside = b.op("and", b.compare("sle", low, new), b.compare("sle", new, high))
            b.store(b.op("and", b.resize(b.cast("bitcast", inside, f"i{lanes}")), full_mask(cached.type)), slot)
            b.store(TRUE, valid)


def _add_to_piles(e: Emitter, tally: Tally, piece: int, row: Val, instead: str) -> None:
    b, frame, count = e.b, e.frame, len(tally.gains[0])
    lanes, address = piles.row_lanes(count), b.at(frame.address(Region.PILES), piece, piles.stride(frame))
    old = b.load(f"<{lanes} x i16>", address)
    outside = b.compare("ugt", old, vector([tally.bounds.high - max(map(max, tally.gains))] * lanes, "i16"))
    if tally.emptied is None:
        outside = b.op("or", outside, b.compare("ugt", _row(b, tally.losses, row, lanes, old.type), old))
    _jump_if_any(b, outside, lanes, instead)
    # The next move waits for the new counts, so they take one instruction.
    changes = (map(operator.sub, *pair) for pair in zip(tally.gains, tally.losses, strict=True))
    table = b.module.data(b"".join(struct.pack(f"<{count}h", *each).ljust(2 * lanes, b"\0") for each in changes))
    b.store(new := b.op("add", old, b.load(old.type, b.at(table, row, 2 * lanes))), address)
    if tally.emptied is None:
        held = b.compare("ne", new, Val(new.type, "zeroinitializer"))
        _set_shared_cells(e, piece, b.resize(b.cast("bitcast", held, f"i{lanes}")), (1 << count) - 1)
    else:
        _update_shared_cells(e, piece, tally.gains, tally.emptied, row)


def _jump_if_any(b: Builder, tests: Val, lanes: int, label: str) -> None:
    b.jump_unless(b.compare("eq", b.cast("bitcast", tests, f"i{lanes}"), 0), label, likely=True)


def _row(b: Builder, rows: tuple[bytes, ...], at: Val, lanes: int, type: str) -> Val:
    if not any(map(any, rows)):
        return Val(type, "zeroinitializer")
    table = b.module.data(b"".join(row.ljust(lanes, b"\0") for row in rows))
    return b.cast("zext", b.load(f"<{lanes} x i8>", b.at(table, at, lanes)), type)


def _update_shared_cells(e: Emitter, piece: int, gains: tuple[bytes, ...], emptied: tuple[int, ...], row: Val) -> None:
    """Changes a piece's bitboard by tables alone, so that the next draw need not wait for the new counts."""
    b, type, address = e.b, e.frame.layout.cells, board.bitboard_address(e.frame, piece)
    cells = list(members(e.frame.program.board.shared))
    filled = [sum(1 << cell for cell, gain in zip(cells, each, strict=True) if gain) for each in gains]
    b.update(address, "or", memory.table_entry(b, type, filled, row))
    b.update(address, "and", memory.table_entry(b, type, [full_mask(type) & ~each for each in emptied], row))


def _set_shared_cells(e: Emitter, piece: int, held: Val, possible: int) -> None:
    """Sets the shared cells of a piece's bitboard, given a bit for each pile that has the piece."""
    b, frame, shared = e.b, e.frame, e.frame.program.board.shared
    type, address = bits.mask_type(frame.layout.cells), board.bitboard_address(frame, piece)
    shifts = normalised(tuple((1 << at, cell - at) for at, cell in enumerate(members(shared))), possible, shared)
    cells = bits.shifted(b, held, shifts, possible, type)
    if shared != full_mask(frame.layout.cells):
        cells = b.op("or", cells, bits.without(b, b.load(type, address), number(shared, type)))
    b.store(cells, address)
