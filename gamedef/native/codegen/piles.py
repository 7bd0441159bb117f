"""Finds the counts of the pieces on shared cells, which lie in one of two orders.

A state has a bag for each pile. A function that uses TALLY keeps its own copy in *rows*: for each piece, its counts in
all the piles, padded to fill a vector.
"""

from gamedef.native.codegen import collections
from gamedef.native.codegen.builder import TRUE, Val, number, vector
from gamedef.native.codegen.frame import FunctionFrame
from gamedef.native.layout import size_in_bytes
from gamedef.native.optimiser.operators import Region


def row_lanes(counts: int) -> int:
    return max(8, 1 << (counts - 1).bit_length())


def address(frame: FunctionFrame, pile: Val) -> Val:
    """Of the first piece's count."""
    return frame.b.at(
        frame.address(Region.PILES), pile, 2 if frame.unit.row_bytes else size_in_bytes(frame.layout.pile)
    )


def stride(frame: FunctionFrame) -> int:
    """The bytes from one piece's count to the next piece's."""
    return frame.unit.row_bytes or 2


def as_bag(frame: FunctionFrame, pile: Val, wanted: Val = TRUE) -> Val:
    """The pile at that address, or if piles are in rows a copy of it, which is empty unless `wanted`."""
    if not frame.unit.row_bytes:
        return pile
    b, pieces = frame.b, len(frame.program.pieces)
    if pieces <= 8:  # as one value, so that LLVM can drop the copy
        counts = vector([0] * 8, "i16")
        for at in range(pieces):
            count = b.select(wanted, b.load("i16", b.at(pile, at, stride(frame))), 0)
            counts = b.emit(counts.type, f"insertelement {counts}, {count}, i64 {at}")
        return b.variable(counts)
    bag = collections.new(frame, frame.layout.pile)
    with b.counting(pieces) as piece:
        b.store(b.select(wanted, b.load("i16", b.at(pile, piece, stride(frame))), 0), b.at(bag, piece, 2))
    return bag


def clear(frame: FunctionFrame, pile: Val) -> None:
    if not frame.unit.row_bytes:
        frame.b.zero(pile, size_in_bytes(frame.layout.pile))
        return
    for piece in frame.b.indexes(len(frame.program.pieces), max_unrolled=8):
        frame.b.store(number(0, "i16"), frame.b.at(pile, piece, stride(frame)))


def in_rows(frame: FunctionFrame, state: Val) -> Val:
    """A copy of a state's piles, in rows."""
    b, layout, rows = frame.b, frame.layout, frame.allocate(frame.size(Region.PILES))
    b.zero(rows, frame.size(Region.PILES))
    with b.counting(len(frame.program.board.pile_of)) as pile, b.counting(len(frame.program.pieces)) as piece:
        count = b.load("i16", b.at(b.at(b.at(state, layout.piles), pile, size_in_bytes(layout.pile)), piece, 2))
        b.store(count, b.at(b.at(rows, pile, 2), piece, stride(frame)))
    return rows
