"""The engine that runs a program as machine code. Each part is compiled when it is first needed."""

import ctypes
import hashlib
import struct
import threading
from collections.abc import Callable
from ctypes import c_int64, c_void_p
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from gamedef.dsl.program import Decide, Position, Program, RawMove
from gamedef.native import Trap, Unavailable
from gamedef.native.abi import Status, Workspace, int64_array
from gamedef.native.codegen import perft
from gamedef.native.compiler import ATTEMPTS, Attempt, compile_part
from gamedef.native.jit import Compiled, Cpu, host
from gamedef.native.layout import Layout
from gamedef.native.stepper import bind_advance, bind_legal, bind_read

MAX_PERFT_STACK_BYTES = 1 << 30
INT64_MAX = (1 << 63) - 1
_read_int64 = struct.Struct("<q").unpack_from
T = TypeVar("T")


class Totals(NamedTuple):
    playouts: int
    moves: int
    wins: tuple[int, ...]  # by seat; a shared win counts for each winner
    draws: int
    nobody: int
    unfinished: int


class NativeEngine:
    """Raises `Trap` where the interpreter raises `Fault`. Any method may raise `Unavailable`."""

    def __init__(self, program: Program, cpu: Cpu | None = None, attempts: tuple[Attempt, ...] = ATTEMPTS) -> None:
        self.program, self.layout = program, Layout(program)
        self._cpu, self._attempts = cpu or host(), attempts
        self._parts: dict[str, Compiled | Unavailable] = {}
        self._scratch_bytes = 0
        self._compiling = threading.RLock()
        self._idle = threading.local()
        self._lengths = [1 + len(action.fields) for action in program.actions]  # of a raw move, by action
        self._me_offsets = [  # by step
            self.layout.offsets[step.me.variable if isinstance(step, Decide) else program.active]
            for step in program.steps
        ]
        self._drawn, self._winners = self.layout.offsets[program.drawn], self.layout.offsets[program.winners]
        self._read_returns = struct.Struct(f"<{len(program.players)}q").unpack_from

    def start(self, position: Position | None = None) -> bytes:
        return self._play_on(self.layout.encode(position or self.program.start), None)

    def moves(self, handle: bytes) -> dict[RawMove, int]:
        width, lengths, function = self.layout.move_int64s, self._lengths, self._list
        workspace = self._borrow()
        while True:
            listed = workspace.listed
            count = function(workspace.load(handle), ctypes.byref(workspace), listed, len(listed) // width)
            if workspace.check(count) and count * width <= len(listed):
                break
            workspace.listed = int64_array(count * width)
        flat = listed[: count * width]
        self._idle.workspace = workspace
        return {tuple(flat[at + 1 : at + 1 + lengths[flat[at + 1]]]): flat[at] for at in range(0, len(flat), width)}

    def play(self, handle: bytes, move: RawMove) -> bytes:
        return self._play_on(handle, struct.pack(f"<{self._lengths[move[0]]}q", *move))

    def step_and_seat(self, handle: bytes) -> tuple[int, int]:
        (step,) = _read_int64(handle)
        return step, _read_int64(handle, self._me_offsets[step])[0]

    def outcome(self, handle: bytes) -> tuple[int, ...]:
        (drawn,), (winners,) = _read_int64(handle, self._drawn), _read_int64(handle, self._winners)
        return drawn, winners, *self._read_returns(handle, self.layout.returns)

    @cached_property
    def advance(self) -> Any:
        """`play`, `step_and_seat` and `moves` in one quick call, which `codegen/advance.py` describes."""
        return bind_advance(self.layout, self._part("stepping"), self._me_offsets, self.workspace())

    @cached_property
    def legal(self) -> Callable[[bytes], dict[RawMove, int]]:
        """`moves`, for a listing from `advance`."""
        return bind_legal(self.layout)

    def reader(self, convert: Callable[[RawMove], T]) -> Callable[[bytes], list[T]]:
        """A function that gives `convert(move)` for each move of a listing from `advance`."""
        return bind_read(self.layout, convert)

    def position(self, handle: bytes) -> Position:
        return self.layout.decode(handle)

    def adopt(self, position: Position) -> bytes:
        return self.layout.encode(position)

    def playouts(self, handle: bytes, seed: int, count: int, max_moves: int) -> Totals:
        """Plays uniformly random games. The same seed gives the same games."""
        function, max_moves = self._playouts, max(0, min(max_moves, INT64_MAX))
        workspace = self.workspace()
        workspace.random = int.from_bytes(hashlib.blake2b(str(seed).encode(), digest_size=8).digest(), "little")
        state = workspace.load(handle)
        try:
            while not workspace.check(
                function(state, ctypes.byref(workspace), min(count, INT64_MAX) - workspace.playouts, max_moves)
            ):
                workspace.random = workspace.game_random
        except Trap:
            raise Trap(self.playout_moves(handle, workspace.game_random, max_moves)) from None
        wins = tuple(workspace.wins[: len(self.program.players)])
        return Totals(
            workspace.playouts, workspace.moves, wins, workspace.draws, workspace.nobody, workspace.unfinished
        )

    def playout_moves(self, handle: bytes, random: int, max_moves: int) -> list[RawMove]:
        """The moves of the playout that began with that `Workspace.random`, up to its end or its fault."""
        function = self._part("traced").function("playouts", c_void_p, c_void_p, c_int64, c_int64)
        workspace, width, trace = self.workspace(), self.layout.move_int64s, int64_array(0)
        state = workspace.load(handle)
        while True:
            workspace.random, workspace.traced = random, 0
            workspace.trace, workspace.trace_capacity = ctypes.addressof(trace), len(trace) // width
            result = function(state, ctypes.byref(workspace), 1, max_moves)
            if result == Status.FAULT or workspace.check(result):
                if workspace.traced <= workspace.trace_capacity:
                    return [self._move_at(trace, at * width) for at in range(workspace.traced)]
                trace = int64_array(workspace.traced * width)

    def perft(self, handle: bytes, depth: int) -> list[int]:
        """How many sequences of moves there are of each length from 1 to `depth`."""
        if depth < 1:
            return []
        functions = self.address("list"), self.address("play")
        function = self._part("perft").function("perft", c_void_p, c_void_p, c_int64, c_void_p, c_void_p)
        workspace, size = self.workspace(), max(1 << 16, 4 * self.layout.size)
        while size <= MAX_PERFT_STACK_BYTES:
            counts, stack = int64_array(depth), int64_array(size // 8)
            ctypes.memmove(ctypes.byref(stack, perft.STATE), workspace.load(handle), self.layout.size)
            workspace.trace, workspace.trace_capacity, workspace.traced = ctypes.addressof(stack), size, 0
            result = function(ctypes.byref(workspace), counts, depth, *functions)
            if result == Status.FAULT:
                raise Trap(self._path(stack, workspace.traced))
            if result == Status.STACK_FULL:
                size *= 4
            elif workspace.check(result):
                return list(counts)
        raise Unavailable("the tree is too deep and wide for perft's stack")

    def address(self, name: str) -> int:
        """The address of `list`, `play`, `playouts` or `traced`, which `abi` describes."""
        part, symbol = ("stepping", name) if name in ("list", "play") else (name, "playouts")
        return self._part(part).address(symbol)

    def workspace(self) -> Workspace:
        """A new workspace for this thread, with enough scratch memory for the functions compiled so far."""
        workspace = Workspace(self.layout.size, len(self.program.logs))
        workspace.reserve(self._scratch_bytes)
        return workspace

    def _part(self, name: str) -> Compiled:
        with self._compiling:
            if name not in self._parts:
                try:
                    self._parts[name], scratch_bytes = compile_part(self.layout, name, self._cpu, self._attempts)
                    self._scratch_bytes = max(self._scratch_bytes, scratch_bytes)
                except Unavailable as reason:
                    self._parts[name] = reason
        found = self._parts[name]
        if isinstance(found, Unavailable):
            raise found
        return found

    @cached_property
    def _list(self) -> Any:
        return self._part("stepping").function("list", c_void_p, c_void_p, c_void_p, c_int64)

    @cached_property
    def _play(self) -> Any:
        return self._part("stepping").function("play", c_void_p, c_void_p, c_void_p)

    @cached_property
    def _playouts(self) -> Any:
        return self._part("playouts").function("playouts", c_void_p, c_void_p, c_int64, c_int64)

    def _borrow(self) -> Workspace:
        """Takes this thread's idle workspace, so that a signal handler that plays a move cannot use it meanwhile."""
        workspace: Workspace | None = self._idle.__dict__.pop("workspace", None)
        return self.workspace() if workspace is None else workspace

    def _play_on(self, handle: bytes, move: bytes | None) -> bytes:
        function = self._play
        workspace = self._borrow()
        while True:
            state = workspace.load(handle)
            if workspace.check(function(state, ctypes.byref(workspace), move)):
                handle = workspace.handle(state)
                self._idle.workspace = workspace
                return handle

    def _move_at(self, numbers: Any, at: int) -> RawMove:
        """The move at that index of an array that `list` or `traced` wrote."""
        return tuple(numbers[at + 1 : at + 1 + self._lengths[numbers[at + 1]]])

    def _path(self, stack: Any, offset: int) -> list[RawMove]:
        """The moves that lead to the frame at that offset in perft's stack."""
        path = []
        while offset:
            offset = stack[(offset + perft.PARENT) // 8]
            moves, latest = (offset + perft.STATE + self.layout.size) // 8, stack[(offset + perft.PLAYED) // 8] - 1
            path.append(self._move_at(stack, moves + latest * self.layout.move_int64s))
        return path[::-1]
