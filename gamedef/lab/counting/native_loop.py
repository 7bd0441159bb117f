"""Generates a loop around the compiled `list` and `play`, which plays random games and fills in a `BatchCounts`."""

import ctypes
from collections.abc import Callable, Sequence
from ctypes import c_int64, c_uint64, c_void_p

from gamedef.dsl import ir
from gamedef.lab.counting.counts import CUT_OFF, MAX_GAME_MOVES, MAX_TURN_MOVES, BatchCounts, CountColumn
from gamedef.lab.counting.instrument import InstrumentedProgram
from gamedef.lab.counting.native_made import MadeCounter
from gamedef.lab.counting.native_measures import compile_measures
from gamedef.native import Trap, abi
from gamedef.native.codegen import bits
from gamedef.native.codegen.builder import NULL, ZERO, Builder, Module, Val, number
from gamedef.native.engine import NativeEngine
from gamedef.native.jit import Compiled, compile_module
from gamedef.native.layout import Layout, size_in_bytes
from gamedef.native.splitmix import GAMMA, emit_draw, emit_numbered

# The generated function's parameters. `latest` has, for each action, the `game_id` of its latest use. `starts` has a
# state for each of the `lineups`, and `measures` may be null.
_COUNTS = ["rows", "weights", "action_moves", "action_games", "phase_games", "cells_named", "cells_held", "made"]
_POINTERS = ["list", "play", "measures", "starts", "state", "workspace", "moves", "latest", "marks", *_COUNTS]
_NUMBERS = ["seed", "capacity", "first", "games", "max_turns", "lineups", "row_bytes"]
_RECENT_BITS = 11  # of a row's hash


class NativeLoop:
    """It may raise `Unavailable`. Safe to share between threads."""

    def __init__(self, instrumented: InstrumentedProgram, engine: NativeEngine) -> None:
        self._engine = engine
        self._capacity = 256  # of the buffer of legal moves; it grows when it must
        self._functions = engine.address("list"), engine.address("play")
        self._code = compile_module(_LoopGenerator(instrumented, engine.layout).text())
        self._run = self._code.function("study", *[c_void_p] * len(_POINTERS), c_uint64, *[c_int64] * len(_NUMBERS[1:]))
        self._measures: tuple[Compiled, int] | None = None

    def play(
        self, starts: Sequence[bytes], seed: int, numbers: range, max_turns: int, new_counts: Callable[[], BatchCounts]
    ) -> tuple[BatchCounts, int]:
        """Plays the games with those numbers. Also returns how many were done: fewer than all if the next one traps.

        Games take the handles in `starts` in rotation. Those must have the same log.
        """
        engine, workspace = self._engine, self._engine.workspace()
        while True:
            counts, capacity, measures = new_counts(), self._capacity, None
            if counts.measure_columns:
                code, scratch_bytes = self._measures or compile_measures(engine.layout, counts.measure_columns)
                self._measures, measures = (code, scratch_bytes), code.address("measures")
                workspace.reserve(scratch_bytes)
            result = self._run(
                *(*self._functions, measures),
                b"".join(start[: engine.layout.size] for start in starts),
                workspace.load(starts[0]),
                ctypes.byref(workspace),
                abi.int64_array(capacity * engine.layout.move_int64s),
                abi.int64_array(len(counts.action_moves)),
                abi.int64_array(MadeCounter.MARKS * len(counts.made)),
                *(getattr(counts, name).ctypes.data for name in _COUNTS),
                *(seed, capacity, numbers.start, len(numbers), max_turns, len(starts), counts.rows.strides[0]),
            )
            if result > 0:
                self._capacity = 2 * result
                continue
            try:
                if workspace.check(result):
                    return counts, len(numbers)
            except Trap:
                return counts, int((counts.rows[:, CountColumn.STEP] != 0).sum())  # step 0 is never a `Finish`


class _LoopGenerator:
    """Writes the LLVM IR of `study`, which returns 0, a `Status`, or a number of legal moves above `capacity`."""

    def __init__(self, instrumented: InstrumentedProgram, layout: Layout) -> None:
        self.instrumented, self.program, self.layout = instrumented, instrumented.program, layout
        self.args = {name: Val("ptr", f"%{name}") for name in _POINTERS}
        self.args |= {name: Val("i64", f"%{name}") for name in _NUMBERS}
        self.module = Module()
        self.b = Builder(self.module, f"i64 @study({', '.join(map(str, self.args.values()))}) nounwind")
        self.state, self.stride = self.args["state"], 8 * layout.move_int64s
        self.made = MadeCounter(self.b, instrumented, self.stride, self.args["made"], self.args["marks"])

    def text(self) -> str:
        b, args = self.b, self.args
        b.zero(recent := b.slot(f"[{1 << _RECENT_BITS} x i64]"), 8 << _RECENT_BITS)
        with b.counting(args["games"]) as game:
            row = b.at(args["rows"], b.op("mul", game, args["row_bytes"]))
            self.row = {column: b.at(row, int(column), 8) for column in CountColumn}
            self.game_id = b.op("add", game, 1)  # from 1, as `latest` starts at 0
            game_number = b.op("add", args["first"], game)
            self.counter = b.variable(emit_numbered(b, args["seed"], game_number))
            b.store(lineup := b.op("urem", game_number, args["lineups"]), self.row[CountColumn.LINEUP])
            b.copy(self.state, b.at(args["starts"], lineup, self.layout.size), self.layout.size)
            self._play_game()
            self._count_end()
            self._merge_row(game, row, recent)
        b.do("ret i64 0")
        b.finish()
        return self.module.text()

    def _play_game(self) -> None:
        b, args = self.b, self.args
        previous_turn, turn_start = b.variable(ZERO), b.variable(ZERO)
        with b.forever() as over:
            turn, moves = self._read(self.program.turns), b.load("i64", self.row[CountColumn.MOVES])
            mover = b.load("i64", b.at(self.state, abi.MOVER))
            is_new = b.compare("ne", turn, b.load("i64", previous_turn))
            b.store(b.select(is_new, moves, b.load("i64", turn_start)), turn_start)
            b.store(turn, previous_turn)
            b.jump_unless(b.compare("ne", mover, abi.OVER), over)
            # Listing comes before cutting off, so that being stuck is a fault here as it is for a `State`.
            count = self._call("list", args["moves"], args["capacity"])
            b.jump_unless(b.compare("sle", turn, args["max_turns"]), over)
            b.jump_unless(b.compare("slt", b.op("sub", moves, b.load("i64", turn_start)), MAX_TURN_MOVES), over)
            b.jump_unless(b.compare("slt", moves, MAX_GAME_MOVES), over)
            b.return_if(b.compare("sgt", count, args["capacity"]), count)
            by_chance = b.compare("eq", mover, abi.CHANCE)
            drawn = emit_draw(b, self.counter, args["moves"], self.stride, count, by_chance)
            move = b.at(b.at(args["moves"], drawn, self.stride), 8)
            self._count_action(move)
            with b.when(b.invert(by_chance)):
                self._count_choice(move, count, turn)
                self.made.count_choice(args["moves"], count, move, mover)
            self._call("play", move)

    def _count_action(self, move: Val) -> None:
        b, action = self.b, self.b.load("i64", move)
        b.increase(self.row[CountColumn.MOVES], 1)
        self._count("action_moves", action)
        latest = b.at(self.args["latest"], action, 8)
        self._count("action_games", action, b.compare("ne", b.load("i64", latest), self.game_id))
        b.store(self.game_id, latest)

    def _count_choice(self, move: Val, count: Val, turn: Val) -> None:
        b, max_choices = self.b, self.row[CountColumn.MAX_CHOICES]
        with b.when(b.compare("ne", turn, 0)):
            b.increase(self.row[CountColumn.DECISIONS], 1)
            b.increase(self.row[CountColumn.CHOICES], count)
            b.store(b.external("i64", "llvm.smax.i64", b.load("i64", max_choices), count), max_choices)
        for action in self.program.actions:
            places = [at for at, parameter in enumerate(action.parameters, 1) if self.instrumented.is_cell(parameter)]
            if places:
                with b.when(b.compare("eq", b.load("i64", move), action.index)):
                    for place in places:
                        self._count("cells_named", b.load("i64", b.at(move, place, 8)))

    def _count_end(self) -> None:
        b, program, layout, max_turns = self.b, self.program, self.layout, self.args["max_turns"]
        turn = self._read(program.turns)
        in_time = b.compare("sle", turn, max_turns)
        is_over = b.compare("eq", b.load("i64", b.at(self.state, abi.MOVER)), abi.OVER)
        finished = b.op("and", is_over, in_time)
        # This comes first, since a row that has its STEP is of a game that did not trap.
        with b.when(b.op("and", finished, b.compare("ne", self.args["measures"], NULL))):
            self._call("measures", b.at(self.row[CountColumn.RETURNS], len(program.players), 8))
        self.made.count_end(finished, self._read(program.winners), self._read(program.drawn))
        b.store(b.select(finished, b.load("i64", b.at(self.state, abi.STEP)), CUT_OFF), self.row[CountColumn.STEP])
        b.store(b.select(in_time, turn, max_turns), self.row[CountColumn.TURNS])
        b.store(self._read(self.instrumented.first_seat), self.row[CountColumn.FIRST_SEAT])
        b.store(self._read(program.winners), self.row[CountColumn.WINNERS])
        b.store(self._read(program.drawn), self.row[CountColumn.DRAWN])
        b.copy(self.row[CountColumn.RETURNS], b.at(self.state, layout.returns), 8 * len(program.players))
        with b.counting(len(self.instrumented.phases)) as phase:
            first_ran = b.load("i64", b.at(b.at(self.state, layout.offsets[self.instrumented.first_ran]), phase, 8))
            self._count("phase_games", phase, b.compare("sle", first_ran, max_turns))
        size = size_in_bytes(layout.cells)
        with b.counting(size // 8) as limb:
            occupied, first = b.variable(ZERO), b.at(b.at(self.state, layout.holding), limb, 8)
            with b.counting(len(program.pieces)) as piece:
                b.store(b.op("or", b.load("i64", occupied), b.load("i64", b.at(first, piece, size))), occupied)
            with bits.each_bit(b, b.load("i64", occupied)) as place:
                self._count("cells_held", b.op("add", b.op("mul", limb, 64), place))

    def _merge_row(self, game: Val, row: Val, recent: Val) -> None:
        """Gives the row's weight to the latest with its hash, if they are equal. `recent` has those rows' games."""
        b, args, hash = self.b, self.args, self.b.variable(ZERO)
        with b.counting(b.op("lshr", args["row_bytes"], 3)) as column:
            value, weight = b.load("i64", b.at(row, column, 8)), b.op("mul", b.op("add", column, 1), GAMMA)
            b.increase(
                hash,
                b.op("mul", b.op("xor", value, b.op("lshr", value, 40)), b.op("xor", weight, b.op("lshr", weight, 29))),
            )
        slot = b.at(recent, b.op("lshr", b.load("i64", hash), 64 - _RECENT_BITS), 8)
        earlier = b.load("i64", slot)
        other = b.at(args["rows"], b.op("mul", earlier, args["row_bytes"]))
        is_equal = b.compare("eq", b.external("i32", "memcmp", row, other, args["row_bytes"]), 0)
        b.store(kept := b.select(is_equal, earlier, game), slot)
        b.increase(b.at(args["weights"], game, 8), -1)
        b.increase(b.at(args["weights"], kept, 8), 1)

    def _read(self, variable: ir.Variable) -> Val:
        return self.b.load("i64", self.b.at(self.state, self.layout.offsets[variable]))

    def _count(self, counts: str, index: Val, only_if: Val | None = None) -> None:
        self.b.increase(self.b.at(self.args[counts], index, 8), self.b.resize(only_if) if only_if else number(1))

    def _call(self, function: str, *arguments: Val) -> Val:
        result = self.b.call("i64", f"%{function}", self.state, self.args["workspace"], *arguments)
        self.b.return_if(self.b.compare("slt", result, 0), result)
        return result
