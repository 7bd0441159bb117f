"""A game's compiled observations and masks. In the terms of `native.abi`, the functions are:

void observe(const State *, State *spare, Workspace *, int64 viewer, float *flat, float *output)
    See `ObservationWriter`.

int64 view(const State *handle, int64 viewer, int64 with_moves, Buffers *)
    Writes an observation and a mask, and returns what `list` does, or without moves 0.
"""

import ctypes
import struct
from ctypes import c_char_p, c_int64
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamedef.adapters.compiled.numbers import emit_number
from gamedef.adapters.compiled.observing import ObservationWriter
from gamedef.adapters.observations import Encoder
from gamedef.native import Unavailable, abi
from gamedef.native.audiences import compile_audiences
from gamedef.native.codegen.builder import NULL, Builder, Module, Val, number
from gamedef.native.codegen.cpython import constant_pointer
from gamedef.native.engine import NativeEngine
from gamedef.native.jit import compile_module
from gamedef.native.optimiser.effort import TooLarge
from gamedef.runtime.numbering import MoveNumbering

MAX_INSTRUCTIONS = 60_000


def begin(module: Module, header: str, **types: str) -> tuple[Builder, list[Val]]:
    """A new function, and its parameters."""
    parameters = [Val(type, f"%{name}") for name, type in types.items()]
    return Builder(module, f"{header}({', '.join(map(str, parameters))}) nounwind"), parameters


class _Buffers:
    """What `view` works in, for one thread.

    Its C form is the capacity for moves, and the addresses of a workspace, a state, `flat`, moves, and the two results.
    """

    def __init__(self, viewer: "NativeViewer", capacity: int) -> None:
        self.capacity, self.workspace, layout = capacity, viewer.workspace(), viewer.native.layout
        self.observation, self.mask = np.zeros(viewer.shape, np.float32), np.zeros(viewer.numbering.size, np.int8)
        sizes = layout.size // 8, viewer.flat_bytes // 8, capacity * layout.move_int64s
        self._arrays = [*(np.zeros(size, np.int64) for size in sizes), self.observation, self.mask]
        addresses = ctypes.addressof(self.workspace), *(array.ctypes.data for array in self._arrays)
        self.c_form = struct.pack(f"<{1 + len(addresses)}Q", capacity, *addresses)


class NativeViewer:
    """It may raise `Unavailable`. Safe to share between threads."""

    def __init__(self, native: NativeEngine, encoder: Encoder, numbering: MoveNumbering) -> None:
        self.native, self.numbering, self.shape = native, numbering, encoder.shape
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
        self._view = self.code.function("view", c_char_p, c_int64, c_int64, c_char_p)
        self._idle: list[_Buffers] = []

    def workspace(self) -> abi.Workspace:
        """It never polls for signals, since no call runs for long."""
        workspace = self.native.workspace()
        workspace.reserve(self._scratch_bytes)
        workspace.poll = None
        return workspace

    def view(self, handle: bytes, seat: int, with_moves: bool) -> dict[str, NDArray[Any]]:
        """PettingZoo's observation. The state's moves must have been listed without a fault."""
        try:
            buffers = self._idle.pop()
        except IndexError:
            buffers = _Buffers(self, 256)
        while (count := self._view(handle, seat, with_moves, buffers.c_form)) > buffers.capacity:
            buffers = _Buffers(self, 2 * count)
        if count < 0:
            buffers.workspace.check(count)
        seen: dict[str, NDArray[Any]] = {"observation": buffers.observation.copy(), "action_mask": buffers.mask.copy()}
        self._idle.append(buffers)
        return seen

    def _write_observe(self, module: Module, encoder: Encoder) -> None:
        b, (state, spare, workspace, viewer, flat, output) = begin(
            module, "void @observe", state="ptr", spare="ptr", workspace="ptr", viewer="i64", flat="ptr", output="ptr"
        )
        audience = constant_pointer(self._audiences.address("audience")) if self._audiences else NULL
        ObservationWriter(b, encoder, self.native.layout, audience, workspace).write(state, spare, viewer, flat, output)
        b.do("ret void")
        b.finish()

    def _write_view(self, module: Module) -> None:
        b, (handle, viewer, with_moves, buffers) = begin(
            module, "i64 @view", handle="ptr", viewer="i64", with_moves="i64", buffers="ptr"
        )
        workspace, state, flat, moves, output, mask = (b.load("ptr", b.at(buffers, at, 8)) for at in range(1, 7))
        layout, capacity, result = self.native.layout, b.load("i64", buffers), b.variable(number(0))
        b.store(b.at(handle, layout.size), b.at(workspace, abi.offset_of("log")))  # listing only reads it
        b.copy(state, handle, layout.size)
        b.call("void", "@observe", handle, state, workspace, viewer, flat, output)
        b.zero(mask, self.numbering.size)
        with b.when(b.compare("ne", with_moves, 0)):
            b.copy(state, handle, layout.size)
            count = b.call("i64", constant_pointer(self.native.address("list")).text, state, workspace, moves, capacity)
            b.store(count, result)
            with b.counting(b.external("i64", "llvm.smin.i64", count, capacity)) as index:
                move = b.at(b.at(moves, index, 8 * layout.move_int64s), 8)
                b.store(number(1, "i8"), b.at(mask, emit_number(b, self.numbering, move)))
        b.do(f"ret {b.load('i64', result)}")
        b.finish()
