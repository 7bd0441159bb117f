"""Generates the part of the native loop that fills in `BatchCounts.made`."""

import struct
from collections.abc import Callable

from gamedef.lab.counting.counts import POINT, MadeColumn
from gamedef.lab.counting.instrument import InstrumentedProgram
from gamedef.lab.counting.move_keys import BY_ITEM, BY_NAME, BY_VALUE
from gamedef.native.codegen import bits
from gamedef.native.codegen.builder import TRUE, ZERO, Builder, Val, number

# A key's marks: the latest decision that had it as an item, and the seats that have made it in this game. The last
# column lists the keys that have any such seats.
_DECISION, _SEATS, _LISTED = range(3)


class MadeCounter:
    MARKS = 3

    def __init__(self, b: Builder, instrumented: InstrumentedProgram, stride: int, made: Val, marks: Val) -> None:
        self.b, self._instrumented, self._stride, self._made, self._marks = b, instrumented, stride, made, marks
        self._keys = [keys for keys in instrumented.move_keys.actions if keys.keys]
        rows = (struct.pack("<2q", keys.how, keys.offset) for keys in instrumented.move_keys.actions)
        self._table = b.module.data(b"".join(rows))
        self._decisions, self._listed = b.slot("i64", ZERO), b.slot("i64", ZERO)

    def count_choice(self, moves: Val, count: Val, chosen: Val, seat: Val) -> None:
        b, previous = self.b, self.b.variable(number(-1))

        def legal(key: Val) -> None:
            """Moves with the same first value are listed together."""
            b.increase(self._count(key, MadeColumn.LEGAL), b.resize(b.compare("ne", key, b.load("i64", previous))))
            b.store(key, previous)

        def made(key: Val) -> None:
            b.increase(self._count(key, MadeColumn.CHOSEN), 1)
            with b.when(b.compare("eq", b.load("i64", self._mark(key, _SEATS)), 0)):
                b.store(key, self._mark(b.op("sub", b.increase(self._listed, 1), 1), _LISTED))
            b.update(self._mark(key, _SEATS), "or", b.op("shl", number(1), seat))

        decision = b.increase(self._decisions, 1)
        with b.counting(count) as index:
            self._each_key(b.at(b.at(moves, index, self._stride), 8), decision, legal)
        self._each_key(chosen, b.increase(self._decisions, 1), made)

    def count_end(self, finished: Val, winners: Val, drawn: Val) -> None:
        b = self.b
        is_won = b.op("and", b.compare("ne", winners, 0), b.compare("eq", drawn, 0))
        sharers = b.select(is_won, winners, self._instrumented.sharers_without_winner)
        ways = b.external("i64", "llvm.umax.i64", b.external("i64", "llvm.ctpop.i64", sharers), number(1))
        share = b.op("udiv", number(POINT), ways)
        with b.counting(b.load("i64", self._listed)) as index:
            key = b.load("i64", self._mark(index, _LISTED))
            seats = b.load("i64", self._mark(key, _SEATS))
            b.store(ZERO, self._mark(key, _SEATS))
            with b.when(finished):
                b.increase(self._count(key, MadeColumn.GAMES), 1)
                b.increase(self._count(key, MadeColumn.MAKERS), b.external("i64", "llvm.ctpop.i64", seats))
                with bits.each_bit(b, b.op("and", seats, sharers)) as seat:
                    b.increase(b.at(self._count(key, MadeColumn.POINTS), seat, 8), share)
        b.store(ZERO, self._listed)

    def _each_key(self, move: Val, decision: Val, visit: Callable[[Val], None]) -> None:
        """As `MoveKeys.of`. It skips an item that it has met in this `decision`."""
        b, kinds = self.b, {keys.how for keys in self._keys}
        if len(self._keys) == 1:
            how, offset = number(self._keys[0].how), number(self._keys[0].offset)
        else:
            row = b.at(self._table, b.load("i64", move), 16)
            how, offset = b.load("i64", row), b.load("i64", b.at(row, 8))
        first = b.load("i64", b.at(move, 8)) if kinds - {BY_NAME} else ZERO
        by_item = b.compare("eq", how, BY_ITEM) if BY_ITEM in kinds else None
        if by_item:
            with b.when(by_item), b.counting(first) as at:
                key = b.op("add", offset, b.load("i64", b.at(b.at(move, 16), at, 8)))
                with b.when(b.compare("ne", b.load("i64", self._mark(key, _DECISION)), decision)):
                    b.store(decision, self._mark(key, _DECISION))
                    visit(key)
        with b.when(b.invert(by_item) if by_item else TRUE):
            visit(b.op("add", offset, b.select(b.compare("eq", how, BY_VALUE), first, 0)))

    def _count(self, key: Val, column: MadeColumn) -> Val:
        width = MadeColumn.POINTS + len(self._instrumented.program.players)
        return self.b.at(self.b.at(self._made, key, 8 * width), int(column), 8)

    def _mark(self, key: Val, column: int) -> Val:
        return self.b.at(self.b.at(self._marks, key, 8 * self.MARKS), column, 8)
