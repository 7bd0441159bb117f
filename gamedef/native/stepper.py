"""Steps through a compiled game from Python, at one call for each move. `codegen/advance.py` describes the calls.

A call by ctypes costs more than most moves, and so does making an object for each legal move. So one built-in function
plays and lists, and the listing stays as bytes until something reads it.
"""

import ctypes
import struct
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from gamedef.dsl.program import RawMove
from gamedef.native import Trap, Unavailable
from gamedef.native.abi import Workspace, int64_array
from gamedef.native.codegen.advance import SLOT_BITS, Desk, stepper_text
from gamedef.native.codegen.cpython import builtin_maker
from gamedef.native.jit import Compiled, compile_module
from gamedef.native.layout import Layout

T = TypeVar("T")
MAX_LISTED = 8_192  # with more legal moves, searching a listing would be slow, and its rows would crowd `read`'s table


class _Code(NamedTuple):
    bind_advance: Callable[..., Any]
    bind_legal: Callable[..., Any]
    bind_read: Callable[..., Any]
    poll: int


@cache
def _code() -> _Code:
    """It knows no game, so it is compiled once for them all."""
    code = compile_module(stepper_text(), level=0)  # a sixth of the time of level 1, and nearly as quick to run
    advance, legal, read = (builtin_maker(code, name) for name in ("advance", "legal", "read"))
    return _Code(advance, legal, read, code.address("poll"))


class _Memory:
    """A desk, and all that it points at."""

    def __init__(self, layout: Layout, game: Compiled, me_offsets: Sequence[int], workspace: Workspace) -> None:
        self._game, self._workspace, self._width = game, workspace, layout.move_int64s
        self._me_offsets = (ctypes.c_int64 * len(me_offsets))(*me_offsets)
        self._state, self._move, self._rows = int64_array(layout.size // 8), int64_array(self._width), int64_array(0)
        workspace.poll = _code().poll
        self.desk = Desk(
            list=game.address("list"),
            play=game.address("play"),
            me_offsets=ctypes.addressof(self._me_offsets),
            state_bytes=layout.size,
            turn_bytes=8 * len(layout.program.logs),
            row_bytes=8 * self._width,
            workspace=ctypes.addressof(workspace),
            state=ctypes.addressof(self._state),
            move=ctypes.addressof(self._move),
            rows=ctypes.addressof(self._rows),
        )

    def make_room(self, result: int) -> bool | None:
        """After a call that gave a `Status`, or more moves than fit. None if repeating it would not help."""
        if result > MAX_LISTED:
            return None
        try:
            if self._workspace.check(result):
                desk, capacity = self.desk, min(2 * result, MAX_LISTED)
                rows = int64_array(capacity * self._width)
                # One statement, so that Ctrl-C cannot leave the desk pointing at freed memory.
                desk.rows, desk.capacity, desk.written, self._rows = ctypes.addressof(rows), capacity, 0, rows
        except (Trap, Unavailable):
            return None
        return True


def bind_advance(layout: Layout, game: Compiled, me_offsets: Sequence[int], workspace: Workspace) -> Any:
    """`advance` for a game's compiled `list` and `play`. It takes over the workspace. Threads may share it."""
    memory = _Memory(layout, game, me_offsets, workspace)
    return _code().bind_advance(ctypes.addressof(memory.desk), memory.make_room)


def bind_legal(layout: Layout) -> Callable[[bytes], dict[RawMove, int]]:
    """A function that gives each move of a listing with its weight."""
    lengths = tuple(1 + len(action.fields) for action in layout.program.actions)
    legal: Callable[[bytes], dict[RawMove, int]] = _code().bind_legal(8 * layout.move_int64s, lengths)
    return legal


def bind_read(layout: Layout, convert: Callable[[RawMove], T]) -> Callable[[bytes], list[T]]:
    """A function that gives `convert(move)` for each move of a listing, and remembers most answers."""
    row_format = struct.Struct(f"<{layout.move_int64s}q")
    ends = [2 + len(action.fields) for action in layout.program.actions]
    table: list[tuple[bytes, T | None]] = [(b"\xff" * row_format.size, None)] * (1 << SLOT_BITS)  # no move's row

    def fill(slot: int, row: bytes) -> tuple[bytes, T]:
        numbers = row_format.unpack(row)
        table[slot] = pair = row, convert(numbers[1 : ends[numbers[1]]])
        return pair

    read: Callable[[bytes], list[T]] = _code().bind_read(row_format.size, table, fill)
    return read
