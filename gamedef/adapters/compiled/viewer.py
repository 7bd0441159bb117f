"""A game's compiled observations and masks. In the terms of `native.abi`, the functions are:

void observe(const State *, State *spare, Workspace *, int64 viewer, float *flat, float *output)
    See `ObservationWriter`.

int64 view(State *, Workspace *, int64 viewer, float *output, int8 *mask, int64 *memory, int64 capacity)
    Also sets the mask's legal actions, unless it is null. `memory` has room for a state, `flat`, and that many
    moves. It returns what `list` does.
"""

import ctypes
import threading
from ctypes import c_char, c_int64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamedef.adapters.compiled.numbers import emit_number
from gamedef.adapters.compiled.observing import ObservationWriter
from gamedef.adapters.observations import Encoder
from gamedef.native import Unavailable, abi
from gamedef.native.audiences import compile_audiences
from gamedef.native.codegen.builder import NULL, Builder, Module, Val, number
from gamedef.native.engine import NativeEngine
from gamedef.native.jit import compile_module
from gamedef.native.optimiser.effort import TooLarge
from gamedef.runtime.numbering import MoveNumbering

MAX_INSTRUCTIONS = 60_000


def function_at(address: int) -> Val:
    return Val("ptr", f"inttoptr (i64 {address} to ptr)")


def begin(module: Module, header: str, **types: str) -> tuple[Builder, list[Val]]:
    """A new function, and its parameters."""
    parameters = [Val(type, f"%{name}") for name, type in types.items()]
    return Builder(module, f"{header}({', '.join(map(str, parameters))}) nounwind"), parameters


class NativeViewer:
    """It may raise `Unavailable`. Safe to share between threads."""

    def __init__(self, native: NativeEngine, encoder: Encoder, numbering: MoveNumbering) -> None:
        self.native, self.numbering, self._shape = native, numbering, encoder.shape
        self.flat_bytes = 8 * ((len(encoder.blank) + encoder.shape[-1]) // 2 + 1)
        self._audiences, self._scratch_bytes = None, 0
        if expressions := [(variable, 0) for variable in encoder.revealed]:
            self._audiences, self._scratch_bytes = compile_audiences(native.layout, expressions)
        module = Module(MAX_INSTRUCTIONS)
        try:
            self._write_observe(module, encoder)
            self._write_view(module)
        except TooLarge:
            raise Unavailable("the observations are too large to compile in good time") from None
        self.code = compile_module(module.text(), level=1)
        self._view = self.code.function("view", c_void_p, c_void_p, c_int64, c_void_p, c_void_p, c_void_p, c_int64)
        self._idle = threading.local()

    def workspace(self) -> abi.Workspace:
        """It never polls for signals, since no call runs for long."""
        workspace = self.native.workspace()
        workspace.reserve(self._scratch_bytes)
        workspace.poll = None
        return workspace

    def view(self, handle: bytes, seat: int, with_moves: bool) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
        """An observation and a mask."""
        observation, mask = np.empty(self._shape, np.float32), np.zeros(self.numbering.size, np.int8)
        output, legal = _pointer(observation), _pointer(mask) if with_moves else None
        workspace, memory, capacity = self._idle.__dict__.pop("tools", None) or self._tools(256)
        while True:
            count = self._view(workspace.load(handle), ctypes.byref(workspace), seat, output, legal, memory, capacity)
            if count > capacity:
                workspace, memory, capacity = self._tools(2 * count)
            elif workspace.check(count):
                self._idle.tools = workspace, memory, capacity
                return observation, mask

    def _tools(self, capacity: int) -> tuple[abi.Workspace, Any, int]:
        layout = self.native.layout
        memory = abi.int64_array((layout.size + self.flat_bytes) // 8 + capacity * layout.move_int64s)
        return self.workspace(), memory, capacity

    def _write_observe(self, module: Module, encoder: Encoder) -> None:
        b, (state, spare, workspace, viewer, flat, output) = begin(
            module, "void @observe", state="ptr", spare="ptr", workspace="ptr", viewer="i64", flat="ptr", output="ptr"
        )
        audience = function_at(self._audiences.address("audience")) if self._audiences else NULL
        ObservationWriter(b, encoder, self.native.layout, audience, workspace).write(state, spare, viewer, flat, output)
        b.do("ret void")
        b.finish()

    def _write_view(self, module: Module) -> None:
        types = dict(state="ptr", workspace="ptr", viewer="i64", output="ptr", mask="ptr", memory="ptr", capacity="i64")  # noqa: C408
        b, (state, workspace, viewer, output, mask, spare, capacity) = begin(module, "i64 @view", **types)
        layout, result = self.native.layout, b.variable(number(0))
        flat, moves = b.at(spare, layout.size), b.at(spare, layout.size + self.flat_bytes)
        b.copy(spare, state, layout.size)
        b.call("void", "@observe", state, spare, workspace, viewer, flat, output)
        with b.when(b.compare("ne", mask, NULL)):
            count = b.call("i64", function_at(self.native.address("list")).text, state, workspace, moves, capacity)
            b.store(count, result)
            with b.counting(b.external("i64", "llvm.smin.i64", count, capacity)) as index:
                move = b.at(b.at(moves, index, 8 * layout.move_int64s), 8)
                b.store(number(1, "i8"), b.at(mask, emit_number(b, self.numbering, move)))
        b.do(f"ret {b.load('i64', result)}")
        b.finish()


def _pointer(array: NDArray[Any]) -> Any:
    """Several times quicker than `array.ctypes`."""
    return ctypes.byref(c_char.from_buffer(array.data))
