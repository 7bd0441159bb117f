"""Emits TALLY: one row of a table is added to all of a piece's counts on shared cells, or to all of an array."""

from gamedef.dsl import ir
from gamedef.dsl.types import bits as members
from gamedef.native.codegen import bits, board, memory, piles
from gamedef.native.codegen.builder import Builder, Val, integer_type, number, vector
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.optimiser.operators import Region
from gamedef.native.optimiser.terms import BOOL, Term
from gamedef.native.optimiser.values import full_mask, normalised


def emit_tally(e: Emitter, term: Term) -> None:
    b, (in_table, _, loop) = e.b, term.args
    instead, done = b.label(), b.label()
    b.jump_unless(e.test(in_table), instead, likely=True)
    with e.scope():
        _add_row(e, term, instead)
        e.wrote(*loop.writes)
    b.jump(done)
    b.begin(instead)
    with e.scope(loop.writes):
        e.emit(loop)
    b.enter(done)


def _add_row(e: Emitter, term: Term, instead: str) -> None:
    b, frame, tally, row = e.b, e.frame, term.tally, e.value(term.args[1])
    target, count = tally.target, len(tally.gains[0])
    if not all(tally.known):
        b.jump_unless(b.compare("ne", memory.table_entry(b, BOOL, list(tally.known), row), 0), instead, likely=True)
    if isinstance(target, ir.Variable):
        stored = b.load(integer_type(64 * count), address := frame.address(target))
        lane, lanes = "i64", stored.bits // 64
    else:
        lane, lanes, address = (
            "i16",
            piles.row_lanes(count),
            b.at(frame.address(Region.PILES), target, piles.stride(frame)),
        )
        stored = b.load(f"<{lanes} x i16>", address)
    old = Val(f"<{lanes} x {lane}>", stored.text)
    gains, losses = (_row(b, rows, row, lanes, old.type) for rows in (tally.gains, tally.losses))
    low, high = (vector([bound] * lanes, lane) for bound in (tally.bounds.low, tally.bounds.high))
    outside = b.compare("ugt", gains, b.op("sub", high, old))
    if tally.emptied is None:
        outside = b.op("or", outside, b.compare("ugt", losses, b.op("sub", old, low)))
    b.jump_unless(b.compare("eq", b.cast("bitcast", outside, f"i{lanes}"), 0), instead, likely=True)
    new = b.op("add", b.op("sub", old, losses), gains)
    b.store(Val(stored.type, new.text), address)
    if isinstance(target, int) and tally.emptied is not None:
        _update_shared_cells(e, target, tally.gains, tally.emptied, row)
    elif isinstance(target, int):
        held = b.compare("ne", new, Val(new.type, "zeroinitializer"))
        _set_shared_cells(e, target, b.resize(b.cast("bitcast", held, f"i{lanes}")), (1 << count) - 1)
    for local, values in tally.finals:
        b.store(memory.table_entry(b, local.type, list(values), row), e.locals[local])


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
