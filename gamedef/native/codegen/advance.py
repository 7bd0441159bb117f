"""Emits the built-in functions with which Python steps through a game. `native/stepper.py` binds them to one.

A *row* is a move as `list` writes it, with zeros for unused parameters, so that equal moves are equal bytes. A
*listing* is a `bytes` of the rows of all legal moves.

    advance(handle, listing, move) -> (handle, step, seat of `me`, listing) or None
        Plays a raw move that is in the handle's listing, and lists what follows. If the move is None, it only lists.
        It gives None if the move is not listed, the game traps, there is no room, or another call is using the desk.
        Bound to: the address of a `Desk`, and `make_room(result)`, for when the log or the rows do not fit. That gives
        None if it cannot.

    legal(listing) -> dict
        Gives each raw move with its weight.
        Bound to: the bytes in a row, and a tuple with the length of each action's raw moves.

    read(listing) -> list
        Gives an object for each row, from a table in which each slot has a pair of a row and its object.
        Bound to: the bytes in a row, the table, and `fill(slot, row)`, which makes a pair that the table lacks.
"""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_int64, c_void_p

from gamedef.native import abi
from gamedef.native.codegen.builder import FALSE, NULL, ZERO, Builder, Module, Val, number
from gamedef.native.codegen.cpython import BuiltinWriter, call_python

SLOT_BITS = 15  # the table has 2 to this power slots
_MULTIPLIER = 0x1E3779B97F4A7C15  # of the hash of a row


class Desk(ctypes.Structure):
    """All that `advance` knows of a game, and the memory in which it works."""

    _fields_ = [
        ("busy", c_int64),
        ("list", c_void_p),
        ("play", c_void_p),
        ("me_offsets", c_void_p),  # by step, in a state
        ("state_bytes", c_int64),
        ("turn_bytes", c_int64),  # of the log
        ("row_bytes", c_int64),
        ("workspace", c_void_p),
        ("state", c_void_p),
        ("move", c_void_p),  # with room for a row
        ("rows", c_void_p),
        ("capacity", c_int64),  # in rows
        ("written", c_int64),  # how many rows are not all zeros
    ]


def stepper_text() -> str:
    module = Module()
    _AdvanceWriter(module, "advance").write()
    _write_legal(BuiltinWriter(module, "legal"))
    _write_read(BuiltinWriter(module, "read"))
    _write_poll(Builder(module, "i64 @poll() nounwind"))
    return module.text()


class _AdvanceWriter(BuiltinWriter):
    def write(self) -> None:
        b = self.b
        self.desk = b.cast("inttoptr", self.integer(self.bound(0)), "ptr")
        self.declined, self.failed, self.result = b.label(), b.label(), b.slot("i64")
        # A signal handler or another thread may call while this one polls, or makes room.
        was_busy = b.emit("i64", f"atomicrmw xchg {self.field('busy')}, i64 1 acquire")
        with b.when(b.compare("ne", was_busy, 0), rarely=True):
            b.do(f"ret {self.retain(self.NONE)}")
            b.begin(b.label())
        self.workspace, self.state = self.pointer("workspace"), self.pointer("state")
        move, again = b.variable(NULL), b.label()
        with b.when(b.compare("ne", self.argument(2), self.NONE)):
            b.store(self.listed_move(self.argument(1), self.argument(2)), move)

        b.enter(again)
        self.load_handle(self.argument(0))
        with b.when(b.compare("ne", b.load("ptr", move), NULL)):
            status = b.call("i64", self.pointer("play").text, self.state, self.workspace, b.load("ptr", move))
            self.require(b.compare("sge", status, 0), status)
        count = self.list_moves()
        step = b.load("i64", b.at(self.state, abi.STEP))
        me = b.load("i64", b.at(self.state, b.load("i64", b.at(self.pointer("me_offsets"), step, 8))))
        listing = self.new_bytes(self.pointer("rows"), b.op("mul", count, self.size("row_bytes")))
        self.leave(self.new_tuple([self.new_handle(), self.new_integer(step), self.new_integer(me), listing]))

        b.begin(self.failed)
        result = b.load("i64", self.result)
        b.jump_unless(b.compare("ne", result, int(abi.Status.INTERRUPTED)), self.raised)
        made = self.call(self.bound(1), self.new_integer(result))
        b.jump_unless(b.compare("ne", made, NULL), self.raised)
        self.release(made)
        b.branch(b.compare("eq", made, self.NONE), self.declined, again)
        b.begin(self.declined)
        self.leave(self.retain(self.NONE))
        b.begin(self.raised)
        self.leave(NULL)
        b.finish()

    def field(self, name: str) -> Val:
        return self.b.at(self.desk, getattr(Desk, name).offset)

    def pointer(self, name: str) -> Val:
        return self.b.load("ptr", self.field(name))

    def size(self, name: str) -> Val:
        return self.b.load("i64", self.field(name))

    def log(self) -> Val:
        return self.b.load("ptr", self.b.at(self.workspace, abi.offset_of("log")))

    def require(self, test: Val, result: Val) -> None:
        self.b.store(result, self.result)
        self.b.jump_unless(test, self.failed, likely=True)

    def leave(self, result: Val) -> None:
        self.b.do(f"store atomic i64 0, {self.field('busy')} release, align 8")
        self.b.do(f"ret {result}")

    def listed_move(self, listing: Val, move: Val) -> Val:
        """The address of a move in a listing, as `play` takes it."""
        b, wanted, row_bytes = self.b, self.pointer("move"), self.size("row_bytes")
        numbers = call_python(b, "i64", "PyTuple_Size", move)
        move_bytes = b.op("mul", numbers, 8)
        b.jump_unless(b.compare("ult", move_bytes, row_bytes), self.declined)
        with b.counting(numbers) as at:
            b.store(self.integer(self.item(move, at)), b.at(wanted, at, 8))
        rows, length, offset = self.contents(listing), self.length(listing), b.variable(number(8))
        with b.forever() as found:
            b.jump_unless(b.compare("slt", b.load("i64", offset), length), self.declined)
            listed = b.at(rows, b.load("i64", offset))
            with _unless_equal(b, listed, wanted, numbers, found):
                b.increase(offset, row_bytes)
        return listed

    def load_handle(self, handle: Val) -> None:
        b, data, state_bytes = self.b, self.contents(handle), self.size("state_bytes")
        b.copy(self.state, data, state_bytes)
        turns = b.load("i64", b.at(data, abi.LOGGED))
        with b.when(b.compare("ne", turns, 0)):
            room = b.load("i64", b.at(self.workspace, abi.offset_of("log_capacity")))
            self.require(b.compare("sle", turns, room), number(abi.Status.LOG_FULL))
            b.copy(self.log(), b.at(data, state_bytes), b.op("mul", turns, self.size("turn_bytes")))

    def list_moves(self) -> Val:
        b, rows, capacity = self.b, self.pointer("rows"), self.size("capacity")
        stale_bytes = b.op("mul", self.size("written"), self.size("row_bytes"))
        b.external("void", "llvm.memset.p0.i64", rows, number(0, "i8"), stale_bytes, FALSE)
        count = b.call("i64", self.pointer("list").text, self.state, self.workspace, rows, capacity)
        fits = b.compare("ule", count, capacity)  # which a `Status` does not
        b.store(b.select(fits, count, capacity), self.field("written"))
        self.require(fits, count)
        return count

    def new_handle(self) -> Val:
        b, state_bytes = self.b, self.size("state_bytes")
        log_bytes = b.op("mul", b.load("i64", b.at(self.state, abi.LOGGED)), self.size("turn_bytes"))
        handle = self.new_bytes(NULL, b.op("add", state_bytes, log_bytes))
        data = self.contents(handle)
        b.copy(data, self.state, state_bytes)
        b.copy(b.at(data, state_bytes), self.log(), log_bytes)
        return handle


def _write_legal(w: BuiltinWriter) -> None:
    b, row_bytes, lengths = w.b, w.integer(w.bound(0)), w.bound(1)
    with _made_from_rows(w, lambda count: w.checked("PyDict_New"), row_bytes) as (legal, _, row):
        length = w.integer(w.item(lengths, b.load("i64", b.at(row, 8))))
        move, weight = w.checked("PyTuple_New", length), w.new_integer(b.load("i64", row))
        with b.counting(length) as at:
            call_python(b, "i32", "PyTuple_SetItem", move, at, w.new_integer(b.load("i64", b.at(b.at(row, 8), at, 8))))
        status = call_python(b, "i32", "PyDict_SetItem", legal, move, weight)
        w.release(move)
        w.release(weight)
        b.jump_unless(b.compare("eq", status, 0), w.raised)


def _write_read(w: BuiltinWriter) -> None:
    b, row_bytes, table = w.b, w.integer(w.bound(0)), w.bound(1)
    numbers, pair = b.op("lshr", row_bytes, 3), b.slot("ptr")
    with _made_from_rows(w, lambda count: w.checked("PyList_New", count), row_bytes) as (objects, index, row):
        hash, known = b.variable(ZERO), b.label()
        with b.counting(numbers) as at:
            mixed = b.op("mul", b.op("add", b.load("i64", hash), b.load("i64", b.at(row, at, 8))), _MULTIPLIER)
            b.store(b.op("xor", mixed, b.op("lshr", mixed, 32)), hash)  # or a grid of moves would crowd a few slots
        slot = b.op("lshr", b.load("i64", hash), 64 - SLOT_BITS)
        held = w.checked("PySequence_GetItem", table, slot)  # not borrowed, as another thread may replace it
        b.store(held, pair)
        with _unless_equal(b, row, w.contents(w.item(held, ZERO)), numbers, known):
            w.release(held)
            filled = w.call(w.bound(2), w.new_integer(slot), w.new_bytes(row, row_bytes))
            b.jump_unless(b.compare("ne", filled, NULL), w.raised)
            b.store(filled, pair)
        b.enter(known)
        value = w.retain(w.item(b.load("ptr", pair), number(1)))
        call_python(b, "i32", "PyList_SetItem", objects, index, value)
        w.release(b.load("ptr", pair))


@contextmanager
def _made_from_rows(w: BuiltinWriter, new: Callable[[Val], Val], row_bytes: Val) -> Iterator[tuple[Val, Val, Val]]:
    """Writes a function that fills in `new(count)` from a listing. Gives that, and each row's index and address."""
    b, owned = w.b, w.b.variable(NULL)
    rows, count = w.contents(w.argument(0)), b.op("udiv", w.length(w.argument(0)), row_bytes)
    b.store(made := new(count), owned)
    with b.counting(count) as index:
        yield made, index, b.at(rows, b.op("mul", index, row_bytes))
    b.do(f"ret {made}")
    b.begin(w.raised)
    w.release(b.load("ptr", owned))
    b.do(f"ret {NULL}")
    b.finish()


def _write_poll(b: Builder) -> None:
    """For `Workspace.poll`. During a long move, other threads and signal handlers get their turn."""
    call_python(b, "void", "PyEval_RestoreThread", call_python(b, "ptr", "PyEval_SaveThread"))
    b.do(f"ret {b.resize(call_python(b, 'i32', 'PyErr_CheckSignals'))}")
    b.finish()


@contextmanager
def _unless_equal(b: Builder, one: Val, other: Val, numbers: Val, equal: str) -> Iterator[None]:
    """Compares two arrays of int64, and jumps to the label if they are equal."""
    differs = b.label()
    with b.counting(numbers) as at:
        b.jump_unless(b.compare("eq", b.load("i64", b.at(one, at, 8)), b.load("i64", b.at(other, at, 8))), differs)
    b.jump(equal)
    b.begin(differs)
    yield
