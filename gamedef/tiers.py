"""The engine that a game uses: the interpreter, native code, or first one and then the other."""

import logging
from collections.abc import Callable
from functools import cache, cached_property
from time import thread_time
from typing import TYPE_CHECKING, TypeVar

from gamedef.dsl.program import Position, Program
from gamedef.engine import Engine, Handle, RawMove
from gamedef.interpreter.engine import Interpreter
from gamedef.native import Trap, Unavailable

if TYPE_CHECKING:
    from gamedef.native.engine import NativeEngine

ENGINES = ("auto", "interpreter", "native")
# About what compiling costs. `auto` interprets for this long first, so that a short script never waits for it.
SECONDS_BEFORE_COMPILING = 0.25

Answer = TypeVar("Answer")


@cache
def _say_once(reason: str) -> None:
    logging.getLogger("gamedef").warning("gamedef: using the slower interpreter, as native code cannot run: %s", reason)


class Tiers:
    """An engine whose handles are either engine's. Whatever native code gives up on, the interpreter does again."""

    def __init__(self, program: Program, choice: str) -> None:
        self.program = program
        self.interpreter = Interpreter(program)
        self._wanted = choice != "interpreter"
        self._wait = SECONDS_BEFORE_COMPILING if choice == "auto" else 0.0

    @property
    def native(self) -> "NativeEngine | None":
        """None if it is not wanted or cannot run. Its lazy parts may still raise `Unavailable`: see `give_up`."""
        return self._native if self._wanted else None

    @cached_property
    def _native(self) -> "NativeEngine | None":
        try:
            from gamedef.native.engine import NativeEngine

            return NativeEngine(self.program)
        except (Unavailable, ImportError, OSError) as reason:
            self.give_up(reason)
            return None

    def postpone_compiling(self, seconds: float) -> None:
        self._wait = seconds

    def give_up(self, reason: Exception) -> None:
        self._wanted = False
        _say_once(str(reason))

    def start(self) -> Handle:
        return self._promoted(self.interpreter.start())

    def moves(self, handle: Handle) -> dict[RawMove, int]:
        return self._ask(handle, lambda engine, own: engine.moves(own))

    def play(self, handle: Handle, move: RawMove) -> Handle:
        handle = self._promoted(handle)  # a state from before the compiling may be played from again and again
        return self._promoted(self._ask(handle, lambda engine, own: engine.play(own, move)))

    def rest(self, handle: Handle) -> tuple[int, int]:
        return self._maker(handle).rest(handle)

    def position(self, handle: Handle) -> Position:
        return self._maker(handle).position(handle)

    def adopt(self, position: Position) -> Handle:
        return self._promoted(position)

    def _maker(self, handle: Handle) -> Engine:
        engine = self.interpreter if isinstance(handle, Position) else self._native
        assert engine
        return engine

    def _promoted(self, handle: Handle) -> Handle:
        if self._wait <= 0 and isinstance(handle, Position) and (native := self.native):
            try:
                return native.adopt(handle)
            except Trap:
                pass
            except Unavailable as reason:
                self.give_up(reason)
        return handle

    def _ask(self, handle: Handle, question: Callable[[Engine, Handle], Answer]) -> Answer:
        if self._wait > 0 and isinstance(handle, Position):
            began = thread_time()
            answer = question(self.interpreter, handle)
            self._wait -= thread_time() - began
            return answer
        if self._wanted:
            try:
                return question(self._maker(handle), handle)
            except Trap:
                pass
            except Unavailable as reason:
                self.give_up(reason)
        return question(self.interpreter, self.position(handle))
