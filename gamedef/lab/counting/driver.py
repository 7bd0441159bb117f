"""A native loop around `list` and `play` that plays random games and fills a sheet."""

import ctypes
from ctypes import c_int64, c_uint64, c_void_p

from gamedef.dsl import ir
from gamedef.lab.counting.sheet import CUT_OFF, GAMMA, LONGEST_GAME, LONGEST_TURN, ROUNDS, Column, Sheet
from gamedef.lab.counting.watch import Watch
from gamedef.native import Trap, abi
from gamedef.native.codegen import bits
from gamedef.native.codegen.builder import ZERO, Builder, Module, Val, number
from gamedef.native.engine import NativeEngine
from gamedef.native.jit import compile_module
from gamedef.native.layout import Layout, size_in_bytes

_POINTERS = "list play start state workspace moves latest rows played played_in ran_in named held".split()  # noqa: SIM905
_NUMBERS = ["capacity", "key", "first", "games", "max_turns"]


class Driver:
    """May raise `Unavailable`. Safe to share between threads."""

    def __init__(self, watch: Watch, engine: NativeEngine) -> None:
        self._watch, self._engine, self._capacity = watch, engine, 256
        self._functions = engine.address("list"), engine.address("play")
        self._code = compile_module(_Writer(watch, engine.layout).text())
        self._run = self._code.function("study", *[c_void_p] * len(_POINTERS), c_int64, c_uint64, *[c_int64] * 3)

    def fill(self, key: int, numbers: range, max_turns: int) -> tuple[Sheet, int]:
        """Plays the games of those numbers. Also gives how many were done: fewer than all if the next has a fault."""
        engine, start = self._engine, self._engine.start()
        workspace = engine.workspace()
        while True:
            sheet, capacity = Sheet(self._watch, len(numbers)), self._capacity
            counts = sheet.rows, sheet.played, sheet.played_in, sheet.ran_in, sheet.named, sheet.held
            result = self._run(
                *self._functions,
                start,
                workspace.load(start),
                ctypes.byref(workspace),
                abi.words(capacity * engine.layout.move_words),
                abi.words(len(sheet.played)),
                *(array.ctypes.data for array in counts),
                *(capacity, key, numbers.start, len(numbers), max_turns),
            )
            if result > 0:
                self._capacity = 2 * result
                continue
            try:
                if workspace.settle(result):
                    return sheet, len(numbers)
            except Trap:
                return sheet, int((sheet.rows[:, Column.STEP] != 0).sum())  # step 0 is never a `Finish`


class _Writer:
    """Writes `study`, which gives 0, a `Status`, or the number of moves that `capacity` is too small for."""

    def __init__(self, watch: Watch, layout: Layout) -> None:
        self.watch, self.program, self.layout = watch, watch.program, layout
        self.given = {name: Val("ptr", f"%{name}") for name in _POINTERS}
        self.given |= {name: Val("i64", f"%{name}") for name in _NUMBERS}
        self.module = Module()
        self.b = Builder(self.module, f"i64 @study({', '.join(map(str, self.given.values()))}) nounwind")
        self.state, self.stride = self.given["state"], 8 * layout.move_words

    def text(self) -> str:
        b, given = self.b, self.given
        with b.counting(given["games"]) as game:
            row = b.at(given["rows"], game, 8 * (Column.RETURNS + len(self.program.players)))
            self.row = {column: b.at(row, int(column), 8) for column in Column}
            self.stamp = b.op("add", game, 1)
            start = b.op("add", given["key"], b.op("mul", b.op("add", given["first"], game), GAMMA))
            self.counter = b.variable(self._scrambled(start))
            b.copy(self.state, given["start"], self.layout.size)
            self._play_game()
            self._note_end()
        b.do("ret i64 0")
        b.finish()
        return self.module.text()

    def _play_game(self) -> None:
        b, given = self.b, self.given
        turn_before, turn_began = b.variable(ZERO), b.variable(ZERO)
        with b.forever() as over:
            turn, moves = self._read(self.program.turns), b.load("i64", self.row[Column.MOVES])
            mover = b.load("i64", b.at(self.state, abi.MOVER))
            is_new = b.compare("ne", turn, b.load("i64", turn_before))
            b.store(b.select(is_new, moves, b.load("i64", turn_began)), turn_began)
            b.store(turn, turn_before)
            b.unless(b.compare("ne", mover, abi.OVER), over)
            # Listing comes before cutting off, so that being stuck is a fault here as it is for a `State`.
            count = self._call("list", given["moves"], given["capacity"])
            b.unless(b.compare("sle", turn, given["max_turns"]), over)
            b.unless(b.compare("slt", b.op("sub", moves, b.load("i64", turn_began)), LONGEST_TURN), over)
            b.unless(b.compare("slt", moves, LONGEST_GAME), over)
            self._return_if(b.compare("sgt", count, given["capacity"]), count)
            by_chance = b.compare("eq", mover, abi.CHANCE)
            move = b.at(b.at(given["moves"], self._draw(by_chance, count), self.stride), 8)
            self._note_action(move)
            with b.when(b.invert(by_chance)):
                self._note_choice(move, count, turn)
            self._call("play", move)

    def _draw(self, by_chance: Val, count: Val) -> Val:
        b = self.b

        def weight(index: Val) -> Val:
            return b.load("i64", b.at(self.given["moves"], index, self.stride))

        total = b.variable(b.select(by_chance, ZERO, count))
        with b.when(by_chance), b.counting(count) as index:
            b.increase(total, weight(index))
        lot = self._scrambled(b.increase(self.counter, GAMMA))
        product = b.op("mul", b.resize(lot, "i128"), b.resize(b.load("i64", total), "i128"))
        point = b.resize(b.op("lshr", product, 64))
        drawn, left = b.variable(b.select(by_chance, ZERO, point)), b.variable(point)
        with b.when(by_chance), b.forever() as found:
            rest = b.increase(left, b.op("sub", ZERO, weight(b.load("i64", drawn))))
            b.unless(b.compare("sge", rest, 0), found)
            b.increase(drawn, 1)
        return b.load("i64", drawn)

    def _note_action(self, move: Val) -> None:
        b, action = self.b, self.b.load("i64", move)
        b.increase(self.row[Column.MOVES], 1)
        self._count("played", action)
        latest = b.at(self.given["latest"], action, 8)
        self._count("played_in", action, b.compare("ne", b.load("i64", latest), self.stamp))
        b.store(self.stamp, latest)

    def _note_choice(self, move: Val, count: Val, turn: Val) -> None:
        b, widest = self.b, self.row[Column.WIDEST]
        with b.when(b.compare("ne", turn, 0)):
            b.increase(self.row[Column.DECISIONS], 1)
            b.increase(self.row[Column.CHOICES], count)
            b.store(b.external("i64", "llvm.smax.i64", b.load("i64", widest), count), widest)
        for action, places in enumerate(self.watch.cell_parameters):
            if places:
                with b.when(b.compare("eq", b.load("i64", move), action)):
                    for place in places:
                        self._count("named", b.load("i64", b.at(move, place, 8)))

    def _note_end(self) -> None:
        b, program, layout, most = self.b, self.program, self.layout, self.given["max_turns"]
        turn = self._read(program.turns)
        in_time = b.compare("sle", turn, most)
        is_over = b.compare("eq", b.load("i64", b.at(self.state, abi.MOVER)), abi.OVER)
        step = b.select(b.op("and", is_over, in_time), b.load("i64", b.at(self.state, abi.STEP)), CUT_OFF)
        b.store(step, self.row[Column.STEP])
        b.store(b.select(in_time, turn, most), self.row[Column.TURNS])
        b.store(self._read(self.watch.began), self.row[Column.BEGAN])
        b.store(self._read(program.winners), self.row[Column.WINNERS])
        b.store(self._read(program.drawn), self.row[Column.DRAWN])
        b.copy(self.row[Column.RETURNS], b.at(self.state, layout.returns), 8 * len(program.players))
        with b.counting(len(self.watch.phases)) as phase:
            first_ran = b.load("i64", b.at(b.at(self.state, layout.offsets[self.watch.first_ran]), phase, 8))
            self._count("ran_in", phase, b.compare("sle", first_ran, most))
        size = size_in_bytes(layout.cells)
        with b.counting(size // 8) as word:
            occupied, first = b.variable(ZERO), b.at(b.at(self.state, layout.holding), word, 8)
            with b.counting(len(program.pieces)) as piece:
                b.store(b.op("or", b.load("i64", occupied), b.load("i64", b.at(first, piece, size))), occupied)
            with bits.each_bit(b, b.load("i64", occupied)) as place:
                self._count("held", b.op("add", b.op("mul", word, 64), place))

    def _read(self, variable: ir.Variable) -> Val:
        return self.b.load("i64", self.b.at(self.state, self.layout.offsets[variable]))

    def _count(self, counts: str, index: Val, only_if: Val | None = None) -> None:
        self.b.increase(self.b.at(self.given[counts], index, 8), self.b.resize(only_if) if only_if else number(1))

    def _call(self, function: str, *arguments: Val) -> Val:
        result = self.b.call("i64", f"%{function}", self.state, self.given["workspace"], *arguments)
        self._return_if(self.b.compare("slt", result, 0), result)
        return result

    def _return_if(self, test: Val, result: Val) -> None:
        with self.b.when(test, rarely=True):
            self.b.do(f"ret {result}")
            self.b.begin(self.b.label())

    def _scrambled(self, word: Val) -> Val:
        for shift, factor in ROUNDS:
            word = self.b.op("mul", self.b.op("xor", word, self.b.op("lshr", word, shift)), factor)
        return word
