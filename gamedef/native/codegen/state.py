"""Emits what reads and writes the state: variables, the board and the log."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from gamedef.dsl import hashing, ir
from gamedef.dsl.types import BagOf, ListOf, SetOf
from gamedef.native.abi import Status
from gamedef.native.codegen import bits
from gamedef.native.codegen.builder import TRUE, ZERO, Val, number
from gamedef.native.codegen.collections import Collections
from gamedef.native.codegen.unit import PILES
from gamedef.native.layout import NONE, encode, size_in_bytes
from gamedef.native.optimiser import forms
from gamedef.native.optimiser.reuse import is_followed
from gamedef.native.optimiser.terms import BOARD, LOG, Term, everything, raw, scalar, support

MOST_UNROLLED_WORDS = 32  # of the board
SIEVE_WORDS = 256
FEW_PIECES = 4  # are picked among without indexing, so that the board can stay in registers


class State(Collections):
    sieve: Val | None = None

    # Variables

    def _entry_number(self, variable: ir.Variable, indexes: Sequence[Term]) -> Val | None:
        b, at = self.b, None
        for type, index in zip(variable.per, indexes, strict=True):
            place, _ = bits.place_in(b, type, self.value(index), index.type)
            at = b.op("add", b.op("mul", at, type.size), place) if at else place
        return at

    def entry_place(self, variable: ir.Variable, indexes: Sequence[Term]) -> Val:
        at = self._entry_number(variable, indexes)
        return self.b.at(self.address(variable), at or 0, size_in_bytes(variable.type))

    def _read(self, term: Term) -> Val:
        return self.fetch(term.type, self.entry_place(term.data, term.args))

    def _between(self, term: Term) -> Val:
        b, variable, count = self.b, term.data, term.type.element.size
        (least, most), leading = self.values(term.args[:2]), term.args[2:]
        first = self.entry_place(variable, [*leading, *(scalar(type.low) for type in variable.per[len(leading) :])])
        width, found = b.op("sub", most, least), number(0, bits.register(term.type))
        for start in range(0, count, 16):
            lanes = min(16, count - start)
            entries = b.load(f"<{lanes} x i64>", b.at(first, start, 8))
            if term.args[0] is term.args[1]:
                inside = b.compare("eq", entries, b.splat(least, lanes))
            else:
                inside = b.compare("ule", b.op("sub", entries, b.splat(least, lanes)), b.splat(width, lanes))
            found = b.op(
                "or", found, bits.shift(b, b.resize(b.cast("bitcast", inside, f"i{lanes}"), found.type), start)
            )
        return b.select(b.compare("sle", least, most), found, 0)

    def _store(self, term: Term) -> None:
        b, (value, *indexes), variable, type = self.b, term.args, term.data, forms.shape(term.data.type)
        at = self._entry_number(variable, indexes)
        place = b.at(self.address(variable), at or 0, size_in_bytes(type))
        self.overwrite(type, place, value, raw("read", type, *indexes, data=variable))
        followers = [kept for kept in self.kept if is_followed(kept) and kept.data is variable]
        for follower in followers:
            (least, most), stored, members = self.values(follower.args), b.load("i64", place), self.kept[follower][0]
            bit = bits.bit(b, bits.register(follower.type), at or ZERO)
            inside = b.op("and", b.compare("sle", least, stored), b.compare("sle", stored, most))
            b.store(b.op("or", bits.without(b, b.load(bit.type, members), bit), b.select(inside, bit, 0)), members)
        self.wrote(variable, still_good=followers)

    def _reset(self, term: Term) -> None:
        variable = term.data
        content = encode(variable.type, variable.start) * variable.entries
        if any(content):
            self.b.copy(self.address(variable), self.unit.module.data(content), len(content))
        else:
            self.b.zero(self.address(variable), len(content))
        self.wrote(variable)

    def save(self, changing: frozenset[Any]) -> list[tuple[Any, Val]]:
        parts: list[Any] = [variable for variable in self.program.variables if variable in changing]
        parts += [BOARD, PILES] if BOARD in changing else []
        saved = [(part, self.storage(self.unit.region(part)[1])) for part in parts if self.unit.region(part)[1]]
        for part, place in saved:
            self.b.copy(place, self.address(part), self.unit.region(part)[1])
        return saved

    def restore(self, saved: list[tuple[Any, Val]]) -> None:
        for part, place in saved:
            self.b.copy(self.address(part), place, self.unit.region(part)[1])
        self.wrote(*(part for part, _ in saved))

    def _trial(self, term: Term) -> Val:
        effect, condition = term.args
        saved = self.save(effect.writes)
        with self.scope():
            self.run(effect)
            holds = self.test(condition)
            self.restore(saved)
        return holds

    # The board

    @property
    def _register(self) -> str:
        return bits.register(self.layout.cells)

    def _plane(self, piece: Val | int) -> Val:
        return self.b.at(self.address(BOARD), piece, size_in_bytes(self.layout.cells))

    def _each_piece(self, among: int = -1) -> Iterator[tuple[Val, Val]]:
        """For the code in a `for` over this: a piece, and the place of its cells. It may give more than `among`."""
        count = len(self.program.pieces)
        pieces = [piece for piece in range(count) if among >> piece & 1]
        if len(pieces) * size_in_bytes(self.layout.cells) <= 8 * MOST_UNROLLED_WORDS or len(pieces) < 2:
            yield from ((number(piece), self._plane(piece)) for piece in pieces)
        else:
            with self.b.counting(count) as piece:
                yield piece, self._plane(piece)

    def _update(self, place: Val, how: str, cells: Val) -> None:
        self.b.store(self.b.op(how, self.b.load(cells.type, place), cells), place)

    def _holding(self, term: Term) -> Val:
        b, (pieces,) = self.b, term.args
        wanted, found = self.value(pieces), b.variable(number(0, self._register))
        for piece, place in self._each_piece(support(pieces)):
            cells = b.load(self._register, place)
            sure = pieces.constant and piece.text.isdigit()
            self._update(found, "or", cells if sure else b.select(bits.has(b, wanted, piece), cells, 0))
        return b.load(self._register, found)

    def _cell(self, cell: Term) -> Term:
        return raw("single", self.layout.cells, cell) if not cell.constant else forms.single(self.layout.cells, cell)

    def _piece_at(self, term: Term) -> Val:
        b, cell = self.b, self.value(self._cell(term.args[0]))
        found, sorts = b.variable(number(NONE)), b.variable(ZERO)
        for piece, place in self._each_piece():
            held = b.compare("ne", b.op("and", b.load(cell.type, place), cell), 0)
            b.store(b.select(held, piece, b.load("i64", found)), found)
            if term.data[0]:
                b.increase(sorts, b.resize(held))
        if term.data[0]:
            self.require(b.compare("ule", b.load("i64", sorts), 1))
        return b.load("i64", found)

    @contextmanager
    def _each_pile(self, where: Term) -> Iterator[Val]:
        """Goes through the shared cells of a set."""
        b, board = self.b, self.program.board
        shared = b.op("and", self.value(where), board.shared)
        if where.op == "single":
            cell, inside = bits.place_in(b, self.layout.cells.element, self.value(where.args[0]), where.args[0].type)
            with b.when(inside if board.shared == everything(self.layout.cells) else b.compare("ne", shared, 0)):
                yield self._pile_at(cell)
        else:
            with bits.each_bit(b, shared) as cell:
                yield self._pile_at(cell)

    def _pile_at(self, cell: Val) -> Val:
        board = self.program.board
        if board.shared & board.shared + 1:
            cell = self.entry(
                self.layout.cells.element, [board.pile_of.get(at, 0) for at in range(len(board.names))], cell
            )
        return self.b.at(self.address(PILES), cell, size_in_bytes(self.layout.pile))

    def _pile(self, term: Term) -> Val:
        b, where, shared = self.b, self._cell(term.args[0]), self.program.board.shared
        if shared == everything(self.layout.cells) and self.layout.cells.element.covers(term.args[0].type):
            return self._pile_at(self.value(term.args[0]))
        cell, found = self.value(where), b.slot("ptr")
        with b.when(b.compare("eq", b.op("and", cell, shared), 0)):
            bag = self.new(term.type)
            for piece, place in self._each_piece():
                held = b.compare("ne", b.op("and", b.load(cell.type, place), cell), 0)
                b.store(b.resize(held, "i16"), b.at(bag, piece, 2))
            b.store(bag, found)
        if shared:
            with self._each_pile(where) as pile:
                b.store(pile, found)
        return b.load("ptr", found)

    def _cells_of(self, piece: Term) -> Val:
        b = self.b
        if len(self.program.pieces) <= FEW_PIECES:
            return self.value(raw("holding", self.layout.cells, forms.single(SetOf(self.layout.pile.element), piece)))
        at, inside = bits.place_in(b, self.layout.pile.element, self.value(piece), piece.type)
        return b.select(inside, b.load(self._register, self._plane(at)), 0)

    def _change_plane(self, piece: Term, how: str, cells: Val) -> None:
        """Adds or flips cells of a piece, unless it is `none`."""
        b, value = self.b, self.value(piece)
        if len(self.program.pieces) <= FEW_PIECES and not piece.constant:
            for other, place in self._each_piece():
                self._update(place, how, b.select(b.compare("eq", value, other), cells, 0))
        elif self.program.pieces:
            at, inside = bits.place_in(b, self.layout.pile.element, value, piece.type)
            self._update(self._plane(at), how, cells if inside is TRUE else b.select(inside, cells, 0))

    def _put(self, term: Term) -> None:
        b, (piece, where), shared = self.b, term.args, term.data
        value, cells = self.values(term.args)
        kept = b.op("or", b.invert(cells), shared)
        for _, place in self._each_piece():
            self._update(place, "and", kept)
        self._change_plane(piece, "or", cells)
        if shared & support(where) and self.program.pieces:
            with self._each_pile(where) as pile:
                self.recount(self.layout.pile, pile, value, piece.type, number(1))
        self.wrote(BOARD)

    def _take(self, term: Term) -> None:
        b, (piece, where) = self.b, term.args
        value, cell = self.values((piece, self._cell(where)))
        self.require(b.compare("ne", b.op("and", self._cells_of(piece), cell), 0))
        emptied = b.variable(cell)
        if self.program.board.shared and self.program.pieces:
            with self._each_pile(self._cell(where)) as pile:
                left = self.recount(self.layout.pile, pile, value, piece.type, number(-1))
                b.store(b.select(b.compare("eq", left, 0), cell, 0), emptied)
        self._change_plane(piece, "xor", b.load(cell.type, emptied))
        self.wrote(BOARD)

    def _clear(self, term: Term) -> None:
        cells = self.value(term.args[0])
        kept = self.b.invert(cells)
        for _, place in self._each_piece():
            self._update(place, "and", kept)
        if self.program.board.shared & support(term.args[0]):
            with self._each_pile(term.args[0]) as pile:
                self.b.zero(pile, size_in_bytes(self.layout.pile))
        self.wrote(BOARD)

    # The log

    def _fingerprint(self, log: int, player: ir.Variable) -> Val:
        """As `hashing.position_hash`."""
        b, layout = self.b, self.layout
        state = b.variable(number(hashing.SEED))

        def mix(word: Val) -> None:
            product = b.op("mul", b.resize(b.op("xor", b.load("i64", state), word), "i128"), hashing.MULTIPLIER)
            b.store(
                b.op("add", b.op("xor", b.resize(product), b.resize(b.op("lshr", product, 64))), hashing.SEED), state
            )

        def mix_all(type: str, place: Val, count: Val | int) -> None:
            if isinstance(count, int) and count <= 16:
                for at in range(count):
                    mix(b.resize(b.load(type, b.at(place, at, int(type[1:]) // 8))))
            else:
                with b.counting(count) as index:
                    mix(b.resize(b.load(type, b.at(place, index, int(type[1:]) // 8))))

        def mix_values(type: Any, place: Val, count: int) -> None:
            if not isinstance(type, BagOf | ListOf):
                mix_all("i64", place, count * _words(type))
            elif count:
                with b.counting(count) as at:
                    value = b.at(place, at, size_in_bytes(type))
                    if isinstance(type, BagOf):
                        mix_all("i16", value, type.element.size)
                    else:
                        mix_all("i64", value, b.op("add", b.op("mul", b.load("i64", value), _words(type.element)), 1))

        mix(b.load("i64", self.address(player)))
        mix_values(layout.cells, self.address(BOARD), len(self.program.pieces))
        mix_values(layout.pile, self.address(PILES), len(self.program.board.pile_of))
        for variable in self.program.logs[log]:
            mix_values(variable.type, self.address(variable), variable.entries)
        return b.load("i64", state)

    def _log_place(self, log: int, turn: Val) -> Val:
        b = self.b
        return b.at(b.at(b.load("ptr", self.field("log")), log, 8), turn, 8 * len(self.program.logs))

    def _repeats(self, term: Term) -> Val:
        b, log = self.b, term.data[0]
        wanted, found = self._fingerprint(log, self.program.next), b.variable(ZERO)
        turns = b.load("i64", self.address(LOG))
        if self.sieve:
            place, bit = self._sieve_bit(self.sieve, wanted)
            turns = b.select(b.compare("ne", b.op("and", b.load("i64", place), bit), 0), turns, 0)
        with b.counting(turns) as turn:
            b.increase(found, b.resize(b.compare("eq", b.load("i64", self._log_place(log, turn)), wanted)))
        return b.load("i64", found)

    def _sieve_bit(self, sieve: Val, fingerprint: Val) -> tuple[Val, Val]:
        b = self.b
        word = b.op("and", b.op("lshr", fingerprint, 6), SIEVE_WORDS - 1)
        return b.at(sieve, word, 8), bits.bit(b, "i64", b.op("and", fingerprint, 63))

    def _sift(self, fingerprint: Val) -> None:
        if self.sieve:
            place, bit = self._sieve_bit(self.sieve, fingerprint)
            self._update(place, "or", bit)

    def begin_sieve(self) -> None:
        """From here on, `repeats` searches the log only if a bit says that it may find something."""
        if self.program.logs:
            b, self.sieve = self.b, self.storage(8 * SIEVE_WORDS)
            b.zero(self.sieve, 8 * SIEVE_WORDS)
            with b.counting(b.op("mul", b.load("i64", self.address(LOG)), len(self.program.logs))) as at:
                self._sift(b.load("i64", b.at(b.load("ptr", self.field("log")), at, 8)))

    def log_turn(self) -> None:
        if self.program.logs:
            b = self.b
            turn = b.load("i64", self.address(LOG))
            self.stop_if(b.compare("sge", turn, b.load("i64", self.field("log_capacity"))), Status.LOG_FULL)
            b.increase(self.fuel, b.op("sub", ZERO, b.op("lshr", turn, 1)))  # a long log takes long to search
            self.burn(200)
            for log in range(len(self.program.logs)):
                fingerprint = self._fingerprint(log, self.program.active)
                b.store(fingerprint, self._log_place(log, turn))
                self._sift(fingerprint)
            b.increase(self.address(LOG), 1)
            self.wrote(LOG)


def _words(type: Any) -> int:
    """How many words the hash takes of a scalar or a set. A set that can have no members has none."""
    return size_in_bytes(type) // 8 if not isinstance(type, SetOf) or type.element.size else 0
