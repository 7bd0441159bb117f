"""How other native code calls a compiled game.

`NativeEngine.address(name)` compiles a function and gives its address, which is valid while the engine lives. All use
the C calling convention, and every number is an int64.

    int64 list(State *, Workspace *, int64 *moves, int64 capacity)
        Returns the number of legal moves, which is 0 only when the game is over. The first `capacity` are written in
        the language's order, each as `layout.move_int64s` numbers: its weight, the action's index, then the parameters
        (unused ones are left as they were). The state changes while moves are tried, and is restored before returning.
        Like `play`, it reads the state's log.

    int64 play(State *, Workspace *, const int64 *move)
        Plays a legal move in place, runs until the game next waits for a move or ends, and returns 0. `move` points at
        the action's index, just after the weight that `list` wrote. A null `move` starts the game, given the state
        `layout.encode(program.start)`.

    int64 playouts(const State *, Workspace *, int64 count, int64 max_moves)
        Plays `count` uniformly random games from the state, each of at most `max_moves` moves, and returns 0. It adds
        to the workspace's totals, and advances `Workspace.random`, the generator's state, which may start as any
        number. `Workspace.returns` holds the last game's returns by seat: zeros if it was cut off.

    int64 traced(const State *, Workspace *, int64 count, int64 max_moves)
        Plays the same games as `playouts`, and appends each move to `Workspace.trace` as `list` would write it, but
        with its MOVER in place of its weight. `traced` counts the moves; those past `trace_capacity` are not written.

A result below zero is a `Status`, after which the contents of a state given to `list` or `play` are undefined.

A state is `layout.size` bytes, aligned to 8, with no pointers, so it may be copied freely. A handle is a state followed
by its log. At these byte offsets a state holds:

    STEP            the index in `program.steps` at which it is stopped
    MOVER           the seat that chooses, or CHANCE, or OVER
    LOGGED          how many turns of the log belong to this state
    layout.returns  a return for each seat, once the game is over

The log that `repeats` reads lies in the workspace, and is only ever appended to from a state's LOGGED on. So a search
calls `Workspace.load(handle)` once, and may then play on from fresh copies of that state any number of times. Playing
on from one state overwrites the log of every later one, so those must not be used again. A game without `repeats` has
no log.

A workspace serves one thread. Make it with `NativeEngine.workspace()` after asking for the addresses, pass it by
`ctypes.byref`, and pass every result to `Workspace.check`. On the main thread, long calls run Python's signal handlers
every few hundredths of a second, and end with INTERRUPTED if one raises.
"""

import ctypes
import threading
from collections.abc import Iterator
from ctypes import c_int64, c_uint64, c_void_p
from enum import IntEnum
from typing import Any

from gamedef.dsl import limits
from gamedef.native import Trap, Unavailable

STEP, MOVER, LOGGED, HEADER_BYTES = 0, 8, 16, 24
CHANCE, OVER = -1, -2

MAX_LOG_BYTES = 1 << 28
Poll = ctypes.CFUNCTYPE(c_int64)


class Status(IntEnum):
    FAULT = -1  # the definition is at fault; repeat the moves in the interpreter to get the error message
    LOG_FULL = -2  # `Workspace.check` makes room; then repeat the call
    INTERRUPTED = -3
    WEIGHT_OVERFLOW = -4  # a move's weight is too large to add up in an int64
    STACK_FULL = -5  # only from perft


def int64_array(count: int) -> "ctypes.Array[c_int64]":
    return (c_int64 * count)()


class Workspace(ctypes.Structure):
    """Everything that a call changes besides the state."""

    _fields_ = [
        ("random", c_uint64),
        ("returns", c_int64 * limits.PLAYERS),
        # Totals of `playouts`.
        ("playouts", c_int64),
        ("moves", c_int64),
        ("draws", c_int64),
        ("nobody", c_int64),
        ("unfinished", c_int64),
        ("wins", c_int64 * limits.PLAYERS),
        ("game_random", c_uint64),  # the value of `random` when the latest game began
        # The rest is the engine's own.
        ("log", c_void_p),
        ("log_capacity", c_int64),  # in turns
        ("scratch", c_void_p),
        ("work", c_int64),  # the loop rounds and calls that this move may still run
        ("fuel", c_int64),  # roughly, the instructions to run before the next check for signals
        ("polled", c_int64),  # the time of the latest poll, by C's `clock`
        ("poll", c_void_p),  # a `Poll` that runs Python's signal handlers, or null off the main thread
        ("trace", c_void_p),  # where a traced playout writes its moves, or perft keeps its stack
        ("trace_capacity", c_int64),
        ("traced", c_int64),
    ]

    log_capacity: int

    def __init__(self, state_bytes: int, logs: int) -> None:
        super().__init__()
        self._state_bytes, self._turn_bytes = state_bytes, 8 * logs
        self._log = self._scratch = int64_array(0)
        self.listed = int64_array(0)  # a buffer for the moves that `list` writes
        self._raised: list[BaseException] = []
        if threading.current_thread() is threading.main_thread():
            self._install_poll()

    def reserve(self, scratch_bytes: int) -> None:
        if scratch_bytes > ctypes.sizeof(self._scratch):
            self._scratch = int64_array(scratch_bytes // 8 + 1)
            self.scratch = ctypes.addressof(self._scratch)

    def load(self, handle: bytes) -> Any:
        """Copies a handle's log into the workspace, and returns a copy of its state to work on."""
        if self._turn_bytes:
            log = handle[self._state_bytes :]
            while len(log) >= ctypes.sizeof(self._log):
                self._grow_log()
            ctypes.memmove(self._log, log, len(log))
        return (c_int64 * (self._state_bytes // 8)).from_buffer_copy(handle)

    def handle(self, state: Any) -> bytes:
        if not self._turn_bytes:
            return bytes(state)
        return bytes(state) + ctypes.string_at(self._log, state[LOGGED // 8] * self._turn_bytes)

    def check(self, result: int) -> bool:
        """Returns True if a call succeeded, or False if it should be repeated. Raises for any other failure."""
        if result >= 0:
            return True
        if result == Status.LOG_FULL:
            self._grow_log()
            return False
        if result == Status.INTERRUPTED:
            self._install_poll()
            raise self._raised.pop()
        if result == Status.WEIGHT_OVERFLOW:
            raise Unavailable("the odds of a move do not fit in 64 bits")
        raise Trap

    def _grow_log(self) -> None:
        turns = max(1024, 2 * self.log_capacity)
        if turns * self._turn_bytes > MAX_LOG_BYTES:
            raise Unavailable("a game has too many turns to keep for `repeats`")
        grown = int64_array(turns * self._turn_bytes // 8)
        ctypes.memmove(grown, self._log, ctypes.sizeof(self._log))
        self._log, self.log, self.log_capacity = grown, ctypes.addressof(grown), turns

    def _install_poll(self) -> None:
        listener = _run_signal_handlers(self._raised)
        next(listener)
        self._poll = Poll(listener.__next__)
        self.poll = ctypes.cast(self._poll, c_void_p).value


def offset_of(field: str) -> int:
    """The offset of a field of the workspace, in bytes."""
    return int(getattr(Workspace, field).offset)


def _run_signal_handlers(raised: list[BaseException]) -> Iterator[int]:
    """Resuming this lets Python run its signal handlers. It yields 1 if one raised. It is a generator so that it
    resumes inside its `try`: a function could be interrupted before that, and ctypes would drop the exception."""
    try:
        while True:
            yield 0
    except GeneratorExit:
        raise
    except BaseException as error:
        raised.append(error)
    yield 1
