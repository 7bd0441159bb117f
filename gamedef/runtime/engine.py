"""Chooses between the interpreter and native code, and falls back on the interpreter where native code fails."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from importlib.util import find_spec
from time import thread_time
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, TypeVarTuple

from gamedef.dsl.program import Position, Program, RawMove
from gamedef.interpreter.engine import Interpreter
from gamedef.native import Trap, Unavailable

if TYPE_CHECKING:
    from gamedef.native.engine import NativeEngine

ENGINES = ("auto", "interpreter", "native")
# About what compiling costs. `auto` interprets for this long first, so that a short script never waits for it.
SECONDS_BEFORE_COMPILING = 0.25
_NO_LLVMLITE = "llvmlite is not installed. It comes with gamedef only on systems for which it is prebuilt"
_WARNED = "_GAMEDEF_WARNED"  # in the environment: a reason that this process, or the one that started it, has given

Handle = Any  # a position in an engine's own immutable form
# A native handle, its step, the seat of `me`, and its listing: the legal moves as bytes, for `legal` or a `reader`.
Listed = tuple[bytes, int, int, bytes]
T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Engine(Protocol):
    """What the interpreter and native code both offer. Any method may raise `Fault`. Threads may share an engine."""

    def start(self) -> Handle:
        """Runs from the program's start until it waits for a move, or the game ends."""

    def moves(self, handle: Handle) -> dict[RawMove, int]:
        """The legal moves in the language's order, each with its weight. Empty only once the game is over."""

    def play(self, handle: Handle, move: RawMove) -> Handle:
        """Plays a move that is known to be legal, and runs on as `start` does."""

    def step_and_seat(self, handle: Handle) -> tuple[int, int]:
        """The index of the step at which the program waits, and the seat of `me` there (`active` at a `Finish`)."""

    def position(self, handle: Handle) -> Position: ...

    def adopt(self, position: Position) -> Handle:
        """The reverse of `position`."""


@cache
def _warn_once(reason: str) -> None:
    if reason != os.environ.get(_WARNED):
        message = "gamedef: using the slower interpreter, as native code cannot run: %s"
        logging.getLogger("gamedef").warning(message, reason)


def warn_for_workers() -> None:
    """Says now if llvmlite is absent, so that the workers that this process starts do not each say so."""
    if not find_spec("llvmlite"):
        _warn_once(_NO_LLVMLITE)
        os.environ[_WARNED] = _NO_LLVMLITE


def _decline(handle: Handle, listing: bytes | None, move: RawMove | None) -> None:
    """Stands in for `advance` while there is no native code."""


class TieredEngine:
    """An `Engine` with the handles of both. Where native code traps, the interpreter repeats the call."""

    def __init__(self, program: Program, choice: str) -> None:
        self.program = program
        self.choice = choice
        self.interpreter = Interpreter(program)
        self.seconds_before_compiling = SECONDS_BEFORE_COMPILING if choice == "auto" else 0.0
        self._native_allowed = choice != "interpreter"
        self._start: Handle = None
        # Plays a move of a listing, and lists again. None means that the separate calls must do it, or say why not.
        self.advance: Callable[[Handle, bytes | None, RawMove | None], Listed | None] = _decline

    def try_native(self, task: Callable[["NativeEngine", *Arguments], T], *arguments: *Arguments) -> T | None:
        """Runs a task on native code. None means that the caller must use the interpreter, now and from now on."""
        if not self._native_allowed:
            return None
        try:
            return task(self._native, *arguments)
        except Unavailable as reason:
            self._native_allowed, self.advance = False, _decline
            _warn_once(str(reason))
            return None

    @property
    def is_native(self) -> bool:
        """Whether native code is wanted, and has not failed so far."""
        return self.try_native(lambda native: native) is not None

    def share_code(self, other: "TieredEngine") -> None:
        """Uses what is compiled for a program that differs only in its start."""
        if native := other.try_native(lambda native: native):
            self._native = native

    def start(self) -> Handle:
        handle = self._start or self.interpreter.start()
        self._start = handle = self.adopt(handle) if isinstance(handle, Position) else handle
        return handle

    def listed(self, handle: Handle) -> Listed | None:
        """As `advance`, with no move."""
        if isinstance(handle, Position):
            return None
        if self.advance is _decline:
            self.advance = self.try_native(lambda native: native.advance) or _decline
        return self.advance(handle, None, None)

    def legal(self, listing: bytes) -> dict[RawMove, int]:
        """`moves`, for a listing."""
        return self._native.legal(listing)

    def reader(self, convert: Callable[[RawMove], T]) -> Callable[[bytes], list[T]]:
        """A function that gives `convert(move)` for each move of a listing, and remembers most answers."""
        return self._native.reader(convert)

    def moves(self, handle: Handle) -> dict[RawMove, int]:
        return self._call(handle, lambda engine, own: engine.moves(own))

    def play(self, handle: Handle, move: RawMove) -> Handle:
        if isinstance(handle, Position):  # a state from before compiling may be played from again and again
            handle = self.adopt(handle)
        handle = self._call(handle, lambda engine, own: engine.play(own, move))
        return self.adopt(handle) if isinstance(handle, Position) else handle

    def step_and_seat(self, handle: Handle) -> tuple[int, int]:
        return self._owner(handle).step_and_seat(handle)

    def outcome(self, handle: Handle) -> tuple[int, ...]:
        """Whether the game is drawn, the set of winners, and then the returns by seat."""
        if not isinstance(handle, Position):
            return self._native.outcome(handle)
        program, values, first = self.program, handle.values, self.program.returns.offset
        returns = values[first : first + len(program.players)]
        return values[program.drawn.offset], values[program.winners.offset], *returns

    def position(self, handle: Handle) -> Position:
        return self._owner(handle).position(handle)

    def adopt(self, position: Position) -> Handle:
        """A native handle, if it is time to compile and native code can hold the position."""
        if self.seconds_before_compiling <= 0:
            with suppress(Trap):
                return self.try_native(lambda native: native.adopt(position)) or position
        return position

    @cached_property
    def _native(self) -> "NativeEngine":
        if not find_spec("llvmlite"):
            raise Unavailable(_NO_LLVMLITE)
        try:
            from gamedef.native.engine import NativeEngine

            return NativeEngine(self.program)
        except (ImportError, OSError) as error:
            raise Unavailable(str(error)) from error

    def _owner(self, handle: Handle) -> Engine:
        return self.interpreter if isinstance(handle, Position) else self._native

    def _call(self, handle: Handle, method: Callable[[Engine, Handle], T]) -> T:
        if isinstance(handle, Position):
            if self.seconds_before_compiling <= 0:
                return method(self.interpreter, handle)
            began = thread_time()
            result = method(self.interpreter, handle)
            self.seconds_before_compiling -= thread_time() - began
            return result
        try:
            if (found := self.try_native(method, handle)) is not None:
                return found
        except Trap:
            pass  # the interpreter meets the same fault, and writes its message
        return method(self.interpreter, self.position(handle))
