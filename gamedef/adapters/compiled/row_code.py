"""Generates the code that steps a batch. Its functions return 0, a `Status`, a number of legal moves above
`capacity`, or one of the results below.

    int64 rows(Job *, Lane *, int64 first, int64 stop)
        Does what `Rows.finish_row` does, for each row in turn. At a failure it stops, with the row as it was before the
        move, and its number in the lane.

    int64 step(Job *, int64 step)
        Checks all the actions, and then steps all the rows. Threads that `serve` share both.

    int64 serve(Job *, int64 lane)
        Takes part in each step that comes soon, and returns once none has come for a few milliseconds.

A thread takes chunks of rows from its own lane, so that they stay in its core's cache, and then from the other lanes.
So a step never waits for a thread that has not begun.
"""

import ctypes
import sys
from ctypes import c_int64, c_void_p

from gamedef.adapters.compiled.numbers import emit_move, emit_number
from gamedef.adapters.compiled.viewer import NativeViewer, begin
from gamedef.adapters.rows import MAX_WASTE, Progress
from gamedef.native import abi
from gamedef.native.codegen import bits
from gamedef.native.codegen.builder import TRUE, ZERO, Builder, Module, Val, number
from gamedef.native.codegen.cpython import constant_pointer
from gamedef.native.splitmix import emit_draw

ILLEGAL, STOPPED, NO_CHOICE = -100, -101, -102  # after STOPPED, `rows` tells why
BLOCK = 64  # bytes of a mask. A long mask has a bit for each block that must be cleared
SHORT_MASK = 16 * BLOCK
SPINS, YIELDS = 200, 4_000  # a waiting thread looks this often between offers of its core, and makes this many
ARRAYS = ("observations", "masks", "to_move", "returns", "terminated", "truncated", "actions", "past", "progress")
_CHECKING, _STEPPING = range(2)


class Job(ctypes.Structure):
    """The arrays are those of `Rows`, and `states`, `logs` and `dirty` have a part for each row."""

    _fields_ = [
        *((name, c_void_p) for name in (*ARRAYS, "states", "logs", "dirty", "start", "lanes")),
        *((name, c_int64) for name in ("size", "kept_steps", "max_moves", "start_log_bytes", "log_capacity")),
        *((name, c_int64) for name in ("capacity", "lane_count", "chunk_rows", "chunks")),
        ("gap", c_int64 * 16),  # what follows changes at each step
        *((name, c_int64) for name in ("step", "task", "failure", "done")),
    ]


class Lane(ctypes.Structure):
    """What one thread has. Its chunks go from `first` to before `stop`, and those before `next` are taken."""

    _fields_ = [
        *((name, c_void_p) for name in ("workspace", "spare", "flat", "moves")),
        *((name, c_int64) for name in ("first", "stop", "next", "row")),
        ("gap", c_int64 * 24),
    ]


def dirty_limbs(actions: int) -> int:
    return -(-actions // (64 * BLOCK)) if actions > SHORT_MASK else 0


def batch_code(viewer: NativeViewer, observation_bytes: int) -> str:
    module = Module()
    _RowWriter(module, viewer, observation_bytes).write()
    _write_check(module, viewer.numbering.size)
    _write_work(module)
    _write_step(module)
    _write_serve(module)
    return module.text()


def _field(b: Builder, struct: Val, name: str) -> Val:
    return b.at(struct, getattr(Lane if struct.text != "%job" else Job, name).offset)


def _read(b: Builder, struct: Val, name: str) -> Val:
    is_pointer = dict((Lane if struct.text != "%job" else Job)._fields_)[name] is c_void_p  # type: ignore[arg-type]
    return b.load("ptr" if is_pointer else "i64", _field(b, struct, name))


class _RowWriter:
    def __init__(self, module: Module, viewer: NativeViewer, observation_bytes: int) -> None:
        self.b, (self.job, self.lane, self.first, self.stop) = begin(
            module, "i64 @rows", job="ptr", lane="ptr", first="i64", stop="i64"
        )
        self.viewer, self.layout, self.observation_bytes = viewer, viewer.native.layout, observation_bytes
        self.seats, self.turn_bytes = len(self.layout.program.players), 8 * len(self.layout.program.logs)
        self.of = {
            name: _read(self.b, self.job, name)
            for name, _, *_ in Job._fields_
            if name not in ("gap", "task", "failure", "done")
        }
        self.of |= {name: _read(self.b, self.lane, name) for name in ("workspace", "spare", "flat", "moves")}

    def write(self) -> None:
        b, of = self.b, self.of
        past = b.at(of["past"], b.op("mul", b.op("urem", of["step"], of["kept_steps"]), of["size"]), 4)
        self.result, self.failed = b.slot("i64"), b.label()
        b.store(of["log_capacity"], b.at(of["workspace"], abi.offset_of("log_capacity")))
        current = b.slot("i64")
        with b.counting(self.stop, self.first) as self.row:
            b.store(self.row, current)
            self.state = b.at(of["states"], self.row, self.layout.size)
            self.progress = {
                each: b.at(b.at(of["progress"], self.row, 8 * len(Progress)), int(each), 8) for each in Progress
            }
            self.log = b.at(of["logs"], b.op("mul", self.row, of["log_capacity"]), self.turn_bytes)
            if self.turn_bytes:
                b.store(self.log, b.at(of["workspace"], abi.offset_of("log")))
            with b.when(self._is_behind(Progress.FINISHED)):
                with b.when(self._is_behind(Progress.PLAYED)):
                    action = b.load("i64", b.at(of["actions"], self.row, 8))
                    b.store(b.resize(action, "i32"), b.at(past, self.row, 4))
                    self._play_action(action)
                count, mover = self._run_to_choice()
                self._write_mask(count)
                b.store(mover, b.at(of["to_move"], self.row, 8))
                output = b.at(of["observations"], self.row, self.observation_bytes)
                observe = constant_pointer(self.viewer.code.address("observe")).text
                b.call("void", observe, self.state, of["spare"], of["workspace"], mover, of["flat"], output)
                b.store(of["step"], self.progress[Progress.FINISHED])
        b.do("ret i64 0")
        b.begin(self.failed)
        b.store(row := b.load("i64", current), _field(b, self.lane, "row"))
        b.copy(b.at(of["states"], row, self.layout.size), of["spare"], self.layout.size)
        b.do(f"ret {b.load('i64', self.result)}")
        b.finish()

    def _is_behind(self, which: Progress) -> Val:
        return self.b.compare("slt", self.b.load("i64", self.progress[which]), self.of["step"])

    def _fail_if(self, test: Val, result: Val) -> None:
        self.b.store(result, self.result)
        self.b.jump_unless(self.b.invert(test), self.failed, likely=True)

    def _call(self, name: str, *arguments: Val) -> Val:
        b, address = self.b, constant_pointer(self.viewer.native.address(name))
        result = b.call("i64", address.text, self.state, self.of["workspace"], *arguments)
        self._fail_if(b.compare("slt", result, 0), result)
        return result

    def _play_action(self, action: Val) -> None:
        b, of = self.b, self.of
        emit_move(b, self.viewer.numbering, action, move := b.slot(f"[{self.layout.move_int64s} x i64]"))
        b.copy(of["spare"], self.state, self.layout.size)
        self._call("play", move)
        b.increase(self.progress[Progress.MOVES], 1)
        b.store(of["step"], self.progress[Progress.PLAYED])
        b.zero(b.at(of["returns"], self.row, 4 * self.seats), 4 * self.seats)
        for flags in ("terminated", "truncated"):
            b.store(number(0, "i8"), b.at(of[flags], self.row))

    def _run_to_choice(self) -> tuple[Val, Val]:
        """Plays chance's moves, and begins new games. Gives the number of legal moves, and the seat that chooses."""
        b, of, progress, stride = self.b, self.of, self.progress, 8 * self.layout.move_int64s
        waste, count = b.variable(ZERO), b.slot("i64")
        with b.forever() as found:
            b.copy(of["spare"], self.state, self.layout.size)
            is_over = b.compare("eq", b.load("i64", b.at(self.state, abi.MOVER)), abi.OVER)
            again = b.label()
            with b.when(
                b.op("or", is_over, b.compare("sge", b.load("i64", progress[Progress.MOVES]), of["max_moves"]))
            ):
                spent = b.op("add", b.load("i64", progress[Progress.MOVES]), 1)
                wasted = b.increase(waste, b.select(self._is_behind(Progress.BEGAN), ZERO, spent))
                self._fail_if(b.compare("sgt", wasted, MAX_WASTE), number(NO_CHOICE))
                self._begin_again(is_over)
                b.leave(again)
            b.store(listed := self._call("list", of["moves"], of["capacity"]), count)
            self._fail_if(b.compare("sgt", listed, of["capacity"]), listed)
            b.jump_unless(b.compare("eq", b.load("i64", b.at(self.state, abi.MOVER)), abi.CHANCE), found)
            counter = b.variable(b.load("i64", progress[Progress.RANDOM]))
            drawn = emit_draw(b, counter, of["moves"], stride, listed, TRUE)
            self._call("play", b.at(b.at(of["moves"], drawn, stride), 8))
            b.store(b.load("i64", counter), progress[Progress.RANDOM])
            b.increase(progress[Progress.MOVES], 1)
            b.enter(again)
        return b.load("i64", count), b.load("i64", b.at(self.state, abi.MOVER))

    def _begin_again(self, is_over: Val) -> None:
        b, of, progress = self.b, self.of, self.progress
        with b.when(self._is_behind(Progress.BEGAN)):
            b.store(b.resize(is_over, "i8"), b.at(of["terminated"], self.row))
            b.store(b.resize(b.invert(is_over), "i8"), b.at(of["truncated"], self.row))
            for seat in range(self.seats):
                value = b.select(is_over, b.load("i64", b.at(self.state, self.layout.returns + 8 * seat)), 0)
                as_bits = b.cast("bitcast", b.cast("sitofp", value, "float"), "i32")
                b.store(as_bits, b.at(b.at(of["returns"], self.row, 4 * self.seats), seat, 4))
        b.copy(self.state, of["start"], self.layout.size)
        if self.turn_bytes:
            b.copy(self.log, b.at(of["start"], self.layout.size), of["start_log_bytes"])
        b.store(ZERO, progress[Progress.MOVES])
        b.store(of["step"], progress[Progress.BEGAN])
        b.store(b.load("i64", progress[Progress.RANDOM]), progress[Progress.FIRST_RANDOM])

    def _write_mask(self, count: Val) -> None:
        b, numbering = self.b, self.viewer.numbering
        mask, limbs = b.at(self.of["masks"], self.row, numbering.size), dirty_limbs(numbering.size)
        dirty = b.at(self.of["dirty"], self.row, 8 * limbs)
        if limbs:
            with b.counting(limbs) as limb:
                with bits.each_bit(b, b.load("i64", b.at(dirty, limb, 8))) as place:
                    first = b.op("mul", b.op("add", b.op("mul", limb, 64), place), BLOCK)
                    b.zero(b.at(mask, b.external("i64", "llvm.umin.i64", first, number(numbering.size - BLOCK))), BLOCK)
                b.store(ZERO, b.at(dirty, limb, 8))
        else:
            b.zero(mask, numbering.size)
        with b.counting(count) as index:
            action = emit_number(b, numbering, b.at(b.at(self.of["moves"], index, 8 * self.layout.move_int64s), 8))
            b.store(number(1, "i8"), b.at(mask, action))
            if limbs:
                block = b.op("udiv", action, BLOCK)
                b.update(b.at(dirty, b.op("lshr", block, 6), 8), "or", bits.bit(b, "i64", b.op("and", block, 63)))


def _write_check(module: Module, numbers: int) -> None:
    b, (job, first, stop) = begin(module, "internal i64 @check", job="ptr", first="i64", stop="i64")
    actions, masks = _read(b, job, "actions"), _read(b, job, "masks")
    with b.counting(stop, first) as row:
        action = b.load("i64", b.at(actions, row, 8))
        b.return_if(b.compare("uge", action, numbers), number(ILLEGAL))
        b.return_if(b.compare("eq", b.load("i8", b.at(b.at(masks, row, numbers), action)), 0), number(ILLEGAL))
    b.do("ret i64 0")
    b.finish()


# Threads


def _load_shared(b: Builder, address: Val) -> Val:
    return b.emit("i64", f"load atomic i64, {address} acquire, align 8")


def _store_shared(b: Builder, value: Val, address: Val) -> None:
    b.do(f"store atomic {value}, {address} release, align 8")


def _add_shared(b: Builder, address: Val, amount: Val) -> Val:
    """Gives the earlier value."""
    return b.emit("i64", f"atomicrmw add {address}, {amount} acq_rel")


def _lane(b: Builder, job: Val, index: Val) -> Val:
    return b.at(_read(b, job, "lanes"), index, ctypes.sizeof(Lane))


def _has_work(b: Builder, lane: Val) -> Val:
    return b.compare("slt", _load_shared(b, _field(b, lane, "next")), _read(b, lane, "stop"))


def _offer_core(b: Builder, looks: Val) -> None:
    """Now and then, so that more threads than cores do little harm."""
    if sys.platform == "win32":
        function = ctypes.windll.kernel32.SwitchToThread
    else:
        function = ctypes.CDLL(None).sched_yield
    with b.when(b.compare("eq", b.op("urem", b.increase(looks, 1), SPINS), 0)):
        b.call("i32", constant_pointer(ctypes.cast(function, c_void_p).value or 0).text)


def _write_work(module: Module) -> None:
    """A thread reads the task only once it has a chunk, since until then the task may still change."""
    b, (job, own) = begin(module, "internal void @work", job="ptr", own="i64")
    lanes, done, failure = _read(b, job, "lane_count"), b.variable(ZERO), _field(b, job, "failure")
    with b.counting(lanes) as offset:
        lane = _lane(b, job, b.op("urem", b.op("add", own, offset), lanes))
        with b.forever() as empty:
            b.jump_unless(_has_work(b, lane), empty)
            chunk = _add_shared(b, _field(b, lane, "next"), number(1))
            b.jump_unless(b.compare("slt", chunk, _read(b, lane, "stop")), empty)
            b.increase(done, 1)
            first = b.op("mul", chunk, _read(b, job, "chunk_rows"))
            stop = b.external(
                "i64", "llvm.smin.i64", b.op("add", first, _read(b, job, "chunk_rows")), _read(b, job, "size")
            )
            result = b.variable(_load_shared(b, failure))
            with b.when(b.compare("eq", b.load("i64", result), 0)):
                is_check = b.compare("eq", _read(b, job, "task"), _CHECKING)
                with b.when(is_check):
                    b.store(b.call("i64", "@check", job, first, stop), result)
                with b.when(b.invert(is_check)):
                    status = b.call("i64", "@rows", job, _lane(b, job, own), first, stop)
                    b.store(b.select(b.compare("ne", status, 0), number(STOPPED), 0), result)
                with b.when(b.compare("ne", b.load("i64", result), 0)):
                    _store_shared(b, b.load("i64", result), failure)
    _add_shared(b, _field(b, job, "done"), b.load("i64", done))
    b.do("ret void")
    b.finish()


def _write_step(module: Module) -> None:
    b, (job, step) = begin(module, "i64 @step", job="ptr", step="i64")
    b.store(step, _field(b, job, "step"))
    for task in (_CHECKING, _STEPPING):
        b.store(number(task), _field(b, job, "task"))
        for name in ("failure", "done"):
            _store_shared(b, ZERO, _field(b, job, name))
        with b.counting(_read(b, job, "lane_count")) as index:
            lane = _lane(b, job, index)
            _store_shared(b, _read(b, lane, "first"), _field(b, lane, "next"))
        b.call("void", "@work", job, ZERO)
        looks = b.variable(ZERO)
        with b.forever() as finished:
            b.jump_unless(b.compare("slt", _load_shared(b, _field(b, job, "done")), _read(b, job, "chunks")), finished)
            _offer_core(b, looks)
        failure = _load_shared(b, _field(b, job, "failure"))
        b.return_if(b.compare("ne", failure, 0), failure)
    b.do("ret i64 0")
    b.finish()


def _write_serve(module: Module) -> None:
    b, (job, own) = begin(module, "i64 @serve", job="ptr", own="i64")
    looks, lane = b.variable(ZERO), _lane(b, job, own)
    with b.forever() as idle:
        with b.when(_has_work(b, lane)):
            b.call("void", "@work", job, own)
            b.store(ZERO, looks)
        _offer_core(b, looks)
        b.jump_unless(b.compare("slt", b.load("i64", looks), SPINS * YIELDS), idle)
    b.do("ret i64 0")
    b.finish()
