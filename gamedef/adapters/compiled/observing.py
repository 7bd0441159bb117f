"""Emits `Encoder.observe`. Floats are handled as their bits.

Gathering every number of the planes would take longer than a move. So the planes that are the same on all squares are
copied to each, then the pieces are put on their squares, and only what is left is gathered from the flat vector.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gamedef.adapters.observations import Encoder, Observed, is_word, item_type, item_width
from gamedef.dsl.program import Decide
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf, Type
from gamedef.native import abi
from gamedef.native.codegen import bits
from gamedef.native.codegen.builder import FALSE, NULL, ZERO, Builder, Val, number
from gamedef.native.layout import NONE, Layout, size_in_bytes

ONE = number(0x3F80_0000, "i32")
MAX_UNROLLED = 16
FEW_PIECES, FEW_PLANES, FEW_SQUARES = 3, 16, 128  # for `_squares_by_table`


class ObservationWriter:
    """`audience` is the function of `native.audiences`, for `Encoder.revealed`."""

    def __init__(self, b: Builder, encoder: Encoder, layout: Layout, audience: Val, workspace: Val) -> None:
        self.b, self.encoder, self.layout, self.audience, self.workspace = b, encoder, layout, audience, workspace
        self.program, self.cells = layout.program, len(layout.program.board.names)

    def write(self, state: Val, spare: Val, viewer: Val, flat: Val, output: Val) -> None:
        """`spare` is a copy of the state, which a `seen_by` that faults may spoil. The viewer is a seat.

        `flat` has room for the flat vector, and then for the numbers of one square.
        """
        b, encoder, every_cell = self.b, self.encoder, (1 << self.cells) - 1
        self.state, self.flat = state, output if encoder.index is None else flat
        plain = {} if encoder.index is None else self._plain_squares(encoder.index)
        plain_cells = sum(1 << cell for cell in plain)
        first = encoder.board_size if plain and plain_cells == every_cell else 0
        size = 4 * (len(encoder.blank) - first - (encoder.index is None))
        self._copy(b.at(self.flat, first, 4), b.module.data(encoder.blank[first:].tobytes()), size)
        for piece, cell in self._pieces(every_cell & ~plain_cells & ~self.program.board.shared):
            b.store(ONE, b.at(b.at(self.flat, piece, 4 * self.cells), cell, 4))
        self._piles()
        self._turn(viewer)
        for observed in encoder.observed:
            self._variable(observed, spare, viewer)
        if encoder.index is not None:
            self._planes(encoder.index.reshape(-1, encoder.shape[-1]), plain, output)

    # The flat vector

    def _pieces(self, cells: int) -> Iterator[tuple[Val | int, Val]]:
        """Loops over each piece, and each of those cells that holds it."""
        b, size = self.b, size_in_bytes(self.layout.cells)
        masks = b.module.data(cells.to_bytes(size, "little"))
        for piece in b.indexes(len(self.program.pieces) if cells else 0, max_unrolled=4):
            held = b.at(b.at(self.state, self.layout.holding), piece, size)
            for limb in b.indexes(size // 8, max_unrolled=2):
                found = b.op("and", b.load("i64", b.at(held, limb, 8)), b.load("i64", b.at(masks, limb, 8)))
                with bits.each_bit(b, found) as place:
                    yield piece, b.op("add", place, b.op("mul", _val(limb), 64))

    def _piles(self) -> None:
        b, shared = self.b, self.program.board.pile_of
        for pile in b.indexes(len(shared), MAX_UNROLLED):
            counts = b.at(b.at(self.state, self.layout.piles), pile, size_in_bytes(self.layout.pile))
            first = b.at(self.flat, self._item(np.array(list(shared)), pile), 4)
            for piece in b.indexes(len(self.program.pieces), max_unrolled=2):
                self._put(b.resize(b.load("i16", b.at(counts, piece, 2))), b.at(first, piece, 4 * self.cells))

    def _turn(self, viewer: Val) -> None:
        b, encoder, steps = self.b, self.encoder, self.program.steps
        b.store(ONE, b.at(b.at(self.flat, encoder.viewer_at, 4), viewer, 4))
        step = b.load("i64", b.at(self.state, abi.STEP))
        phase = self._item(np.array([encoder.phases.get(at, 0) for at in range(len(steps))]), step)
        with b.when(b.compare("ne", b.load("i64", b.at(self.state, abi.MOVER)), abi.OVER)):
            offsets = [self.layout.offsets[each.me.variable] if isinstance(each, Decide) else 0 for each in steps]
            me = b.load("i64", b.at(self.state, self._item(np.array(offsets), step)))
            b.store(ONE, b.at(self.flat, phase, 4))
            b.store(ONE, b.at(b.at(self.flat, encoder.me_at, 4), me, 4))

    def _variable(self, observed: Observed, spare: Val, viewer: Val) -> None:
        b, variable, type = self.b, observed.variable, observed.type
        for entry in b.indexes(variable.entries, max_unrolled=2):
            value = b.at(b.at(self.state, self.layout.offsets[variable]), entry, size_in_bytes(type))
            if observed.sizes is not None:
                self._put(self._size(type, value), b.at(b.at(self.flat, observed.sizes, 4), entry, 4))
            if observed.first is None:
                continue
            if observed.audiences is None:
                expression = number(self.encoder.revealed.index(variable))
                seats = b.call("i64", self.audience.text, spare, self.workspace, expression, _val(entry), NULL)
                seats = b.select(b.compare("sge", seats, 0), seats, 0)
            else:
                seats = self._item(np.array(observed.audiences), entry)
            with b.when(bits.has(b, seats, viewer)):
                self._value(type, value, b.at(b.at(self.flat, observed.first, 4), entry, 4 * observed.width))
                if observed.flags is not None:
                    b.store(ONE, b.at(b.at(self.flat, observed.flags, 4), entry, 4))

    def _value(self, type: Type, address: Val, at: Val) -> None:
        """As `Encoder._write`."""
        b = self.b
        if isinstance(type, Scalar):
            value = b.load("i64", address)
            with b.when(b.compare("ne", value, NONE)):
                if is_word(type):
                    b.store(ONE, b.at(at, b.op("sub", value, type.low), 4))
                else:
                    self._put(value, at)
                    if type.optional:
                        b.store(ONE, b.at(at, 4))
        elif isinstance(type, SetOf):
            for limb in b.indexes(size_in_bytes(type) // 8, max_unrolled=1):
                with bits.each_bit(b, b.load("i64", b.at(address, limb, 8))) as place:
                    b.store(ONE, b.at(b.at(at, limb, 4 * 64), place, 4))
        elif isinstance(type, BagOf):
            for item in b.indexes(type.element.size, MAX_UNROLLED):
                self._put(b.resize(b.load("i16", b.at(address, item, 2))), b.at(at, item, 4))
        else:
            element = item_type(type)
            with b.counting(b.load("i64", address)) as index:
                self._value(element, b.at(b.at(address, 8), index, 8), b.at(at, index, 4 * item_width(element)))

    def _size(self, type: Type, address: Val) -> Val:
        b, total = self.b, self.b.variable(ZERO)
        if isinstance(type, ListOf):
            return b.load("i64", address)
        for at in b.indexes(type.element.size if isinstance(type, BagOf) else size_in_bytes(type) // 8, MAX_UNROLLED):
            if isinstance(type, BagOf):
                b.increase(total, b.resize(b.load("i16", b.at(address, at, 2))))
            else:
                b.increase(total, bits.count(b, b.load("i64", b.at(address, at, 8))))
        return b.load("i64", total)

    # Planes

    def _plain_squares(self, index: NDArray[np.intp]) -> dict[int, int]:
        """The square of each cell that has just one, and is not shared."""
        by_square = index[..., 0].ravel().tolist() if self.program.pieces else []  # the first piece's plane
        counts, shared = Counter(by_square), self.program.board.shared
        plain = (pair for pair in enumerate(by_square) if pair[1] < self.cells and counts[pair[1]] == 1)
        return {cell: square for square, cell in plain if not shared >> cell & 1}

    def _planes(self, index: NDArray[np.intp], plain: dict[int, int], output: Val) -> None:
        """`index` is by square and plane."""
        b, encoder, (squares, planes) = self.b, self.encoder, index.shape
        zero, one, index = len(encoder.blank) - 1, encoder.board_size, index.copy()
        index[(one <= index) & (index < one + self.cells)] = one  # `cells` is 1 on every cell
        piece_planes = np.arange(len(self.program.pieces))
        index[np.ix_(np.array(list(plain.values()), np.intp), piece_planes)] = zero
        common = np.where((index == index[0]).all(axis=0), index[0], np.where((index == one).any(axis=0), one, zero))

        square_values = b.slot(f"[{planes} x i32]") if planes <= 256 else b.at(self.flat, len(encoder.blank), 4)
        self._gather(square_values, np.arange(planes), common)
        if len(self.program.pieces) <= FEW_PIECES and planes <= FEW_PLANES and squares <= FEW_SQUARES:
            self._squares_by_table(square_values, index.shape, plain, output)
        else:
            for square in b.indexes(squares, MAX_UNROLLED):
                self._copy(b.at(output, square, 4 * planes), square_values, 4 * planes)
            places = np.array([plain.get(cell, 0) * planes for cell in range(self.cells)])
            for piece, cell in self._pieces(sum(1 << cell for cell in plain)):
                b.store(ONE, b.at(b.at(output, self._item(places, cell), 4), piece, 4))
        others = np.flatnonzero(index != common)
        self._gather(output, others, index.ravel()[others])

    def _squares_by_table(self, empty: Val, shape: tuple[int, ...], plain: dict[int, int], output: Val) -> None:
        """Makes a square's numbers for each piece, and copies the right ones to each square, with no branch."""
        b, (squares, planes), pieces = self.b, shape, range(len(self.program.pieces))
        vector, stride = f"<{planes} x i32>", 4 << (planes - 1).bit_length()
        table, values = b.slot(f"[{stride * (1 + len(pieces))} x i8]", align=64), Val(vector, "poison")
        for plane in range(planes):  # one wide load of the narrow stores would stall
            values = b.emit(vector, f"insertelement {values}, {b.load('i32', b.at(empty, plane, 4))}, i64 {plane}")
        b.store(values, table)
        for piece in pieces:
            b.store(b.emit(vector, f"insertelement {values}, {ONE}, i64 {piece}"), b.at(table, 1 + piece, stride))
        size, cell_of = size_in_bytes(self.layout.cells), {square: cell for cell, square in plain.items()}
        limbs = cache(
            lambda piece, limb: b.load("i64", b.at(self.state, self.layout.holding + piece * size + 8 * limb))
        )
        for square in range(squares):
            row = ZERO
            for piece in pieces if square in cell_of else ():
                limb, place = divmod(cell_of[square], 64)
                row = b.op("add", b.op("mul", b.op("and", b.op("lshr", limbs(piece, limb), place), 1), 1 + piece), row)
            b.do(f"store {b.load(vector, b.at(table, row, stride))}, {b.at(output, square, 4 * planes)}, align 4")

    def _gather(self, target: Val, places: NDArray[np.intp], sources: NDArray[np.intp]) -> None:
        b = self.b
        for at in b.indexes(len(places), 2 * MAX_UNROLLED):
            value = b.load("i32", b.at(self.flat, self._item(sources, at), 4))
            b.store(value, b.at(target, self._item(places, at), 4))

    # Pieces of code

    def _item(self, table: NDArray[np.intp], at: Val | int) -> Val:
        """An entry of a constant table. One with even steps needs no memory."""
        b = self.b
        if isinstance(at, int):
            return number(table[at])
        if len(steps := set(np.diff(table).tolist())) <= 1:
            return b.op("add", b.op("mul", at, max(steps, default=0)), int(table[0]))
        return b.cast("sext", b.load("i32", b.at(b.module.data(table.astype("<i4").tobytes()), at, 4)), "i64")

    def _put(self, value: Val, at: Val) -> None:
        self.b.store(self.b.cast("bitcast", self.b.cast("sitofp", value, "float"), "i32"), at)

    def _copy(self, target: Val, source: Val, size: int) -> None:
        self.b.external("void", "llvm.memcpy.p0.p0.i64", target, source, number(size), FALSE)


def _val(value: Val | int) -> Val:
    return number(value) if isinstance(value, int) else value
