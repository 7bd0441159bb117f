"""Emits reads and writes of the board: a bitboard (a set of cells) for each piece, and a pile for each shared cell."""

from collections.abc import Iterator
from contextlib import contextmanager

from gamedef.dsl.types import SetOf
from gamedef.native.codegen import bits, collections, memory, piles
from gamedef.native.codegen.builder import TRUE, ZERO, Val, number
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.codegen.frame import FunctionFrame
from gamedef.native.layout import NONE, size_in_bytes
from gamedef.native.optimiser import build
from gamedef.native.optimiser.operators import Op, Region
from gamedef.native.optimiser.terms import Term, intern, possible_bits
from gamedef.native.optimiser.values import full_mask

MAX_UNROLLED_REGISTERS = 32  # in all the bitboards that one loop visits
FEW_PIECES = 4  # so few bitboards are chosen among without indexing, so that they can stay in registers


def bitboard_address(frame: FunctionFrame, piece: Val | int) -> Val:
    return frame.b.at(frame.address(Region.BOARD), piece, size_in_bytes(frame.layout.cells))


def _each_piece(frame: FunctionFrame, wanted: int = -1) -> Iterator[tuple[Val, Val]]:
    """Gives a piece and its bitboard's address: once for each wanted piece, or once in a run-time loop over all."""
    count = len(frame.program.pieces)
    pieces = [piece for piece in range(count) if wanted >> piece & 1]
    if len(pieces) * bits.registers(frame.layout.cells) <= MAX_UNROLLED_REGISTERS or len(pieces) < 2:
        yield from ((number(piece), bitboard_address(frame, piece)) for piece in pieces)
    else:
        with frame.b.counting(count) as piece:
            yield piece, bitboard_address(frame, piece)


def _cell_set(frame: FunctionFrame, cell: Term) -> Term:
    """The set of one cell, as a SINGLE that no rule has rewritten, unless it is constant."""
    return build.single(frame.layout.cells, cell) if cell.constant else intern(Op.SINGLE, frame.layout.cells, cell)


def _pile_at(frame: FunctionFrame, cell: Val) -> Val:
    board = frame.program.board
    if board.shared & board.shared + 1:  # the shared cells are not the first ones, so their piles have other numbers
        numbers = [board.pile_of.get(at, 0) for at in range(len(board.names))]
        cell = memory.table_entry(frame.b, frame.layout.cells.element, numbers, cell)
    return piles.address(frame, cell)


@contextmanager
def _each_pile(e: Emitter, where: Term) -> Iterator[Val]:
    """Loops over the piles of the shared cells in a set."""
    b, all_shared, type = e.b, e.frame.program.board.shared, e.frame.layout.cells
    shared = b.op("and", e.value(where), all_shared)
    if where.op is Op.SINGLE:
        cell, inside = bits.index_in(b, type.element, e.value(where.args[0]), where.args[0].type)
        with b.when(inside if all_shared == full_mask(type) else b.compare("ne", shared, 0)):
            yield _pile_at(e.frame, cell)
    else:
        with bits.each_bit(b, shared) as cell:
            yield _pile_at(e.frame, cell)


def cells_holding(e: Emitter, pieces: Term) -> Val:
    b, mask_type = e.b, bits.mask_type(e.frame.layout.cells)
    wanted, found = e.value(pieces), b.variable(number(0, mask_type))
    for piece, bitboard in _each_piece(e.frame, possible_bits(pieces)):
        cells = b.load(mask_type, bitboard)
        surely_wanted = pieces.constant and piece.text.isdigit()
        b.update(found, "or", cells if surely_wanted else b.select(bits.has(b, wanted, piece), cells, 0))
    return b.load(mask_type, found)


def emit_piece_at(e: Emitter, term: Term) -> Val:
    b, cell = e.b, e.value(_cell_set(e.frame, term.args[0]))
    found, distinct = b.variable(number(NONE)), b.variable(ZERO)
    for piece, bitboard in _each_piece(e.frame):
        is_there = b.compare("ne", b.op("and", b.load(cell.type, bitboard), cell), 0)
        b.store(b.select(is_there, piece, b.load("i64", found)), found)
        if term.board.shared:
            b.increase(distinct, b.resize(is_there))
    if term.board.shared:
        e.frame.require(b.compare("ule", b.load("i64", distinct), 1))
    return b.load("i64", found)


def emit_pile(e: Emitter, term: Term) -> Val:
    b, frame, where, shared = e.b, e.frame, _cell_set(e.frame, term.args[0]), e.frame.program.board.shared
    if shared == full_mask(frame.layout.cells) and frame.layout.cells.element.covers(term.args[0].type):
        return piles.as_bag(frame, _pile_at(frame, e.value(term.args[0])))
    if shared == full_mask(frame.layout.cells) and frame.unit.row_bytes:
        at, inside = bits.index_in(b, frame.layout.cells.element, e.value(term.args[0]), term.args[0].type)
        return piles.as_bag(frame, _pile_at(frame, at), inside)
    cell, found = e.value(where), b.slot("ptr")
    with b.when(b.compare("eq", b.op("and", cell, shared), 0)):
        bag = collections.new(frame, term.type)
        for piece, bitboard in _each_piece(frame):
            is_there = b.compare("ne", b.op("and", b.load(cell.type, bitboard), cell), 0)
            b.store(b.resize(is_there, "i16"), b.at(bag, piece, 2))
        b.store(bag, found)
    if shared:
        with _each_pile(e, where) as pile:
            b.store(piles.as_bag(frame, pile), found)
    return b.load("ptr", found)


def _cells_of_piece(e: Emitter, piece: Term) -> Val:
    b, layout = e.b, e.frame.layout
    if len(layout.program.pieces) <= FEW_PIECES:
        return cells_holding(e, build.single(SetOf(layout.pile.element), piece))
    at, inside = bits.index_in(b, layout.pile.element, e.value(piece), piece.type)
    return b.select(inside, memory.load(b, layout.cells, bitboard_address(e.frame, at)), 0)


def _update_bitboard(e: Emitter, piece: Term, how: str, cells: Val) -> None:
    """Applies `or` or `xor` to a piece's bitboard, unless the piece is `none`."""
    b, frame, value = e.b, e.frame, e.value(piece)
    if len(frame.program.pieces) <= FEW_PIECES and not piece.constant:
        for other, bitboard in _each_piece(frame):
            b.update(bitboard, how, b.select(b.compare("eq", value, other), cells, 0))
    elif frame.program.pieces:
        at, inside = bits.index_in(b, frame.layout.pile.element, value, piece.type)
        b.update(bitboard_address(frame, at), how, cells if inside is TRUE else b.select(inside, cells, 0))


def emit_put(e: Emitter, term: Term) -> None:
    b, frame, (piece, where), shared = e.b, e.frame, term.args, term.board.shared
    value, cells = e.values(term.args)
    kept = b.op("or", b.invert(cells), shared)
    for _, bitboard in _each_piece(frame):
        b.update(bitboard, "and", kept)
    _update_bitboard(e, piece, "or", cells)
    if shared & possible_bits(where) and frame.program.pieces:
        with _each_pile(e, where) as pile:
            collections.add_to_count(frame, frame.layout.pile, pile, value, piece.type, number(1), piles.stride(frame))
    e.wrote(Region.BOARD)


def emit_take(e: Emitter, term: Term) -> None:
    b, frame, piece, where = e.b, e.frame, term.args[0], _cell_set(e.frame, term.args[1])
    value, cell = e.values((piece, where))
    frame.require(b.compare("ne", b.op("and", _cells_of_piece(e, piece), cell), 0))
    emptied = b.variable(cell)
    if frame.program.board.shared and frame.program.pieces:
        with _each_pile(e, where) as pile:
            left = collections.add_to_count(
                frame, frame.layout.pile, pile, value, piece.type, number(-1), piles.stride(frame)
            )
            b.store(b.select(b.compare("eq", left, 0), cell, 0), emptied)
    _update_bitboard(e, piece, "xor", b.load(cell.type, emptied))
    e.wrote(Region.BOARD)


def emit_clear(e: Emitter, term: Term) -> None:
    b, frame, (where,) = e.b, e.frame, term.args
    kept = b.invert(e.value(where))
    for _, bitboard in _each_piece(frame):
        b.update(bitboard, "and", kept)
    if frame.program.board.shared & possible_bits(where):
        with _each_pile(e, where) as pile:
            piles.clear(frame, pile)
    e.wrote(Region.BOARD)
