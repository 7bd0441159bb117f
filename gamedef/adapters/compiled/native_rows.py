"""Steps a batch's rows in native code: its memory, its threads, and the failures that more room can mend."""

import ctypes
import threading
import weakref
from ctypes import c_int64, c_void_p
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from gamedef.adapters.common import require_memory
from gamedef.adapters.compiled.row_code import ARRAYS, ILLEGAL, STOPPED, Job, Lane, batch_code, dirty_limbs
from gamedef.adapters.compiled.viewer import NativeViewer
from gamedef.adapters.rows import Outcome, Rows, aligned
from gamedef.dsl.program import Position
from gamedef.native import abi
from gamedef.native.jit import Compiled, compile_module

CHUNKS_A_THREAD = 8
FIRST_LOG_TURNS = 256
_OUTCOMES = {0: Outcome.DONE, ILLEGAL: Outcome.ILLEGAL, STOPPED: Outcome.UNFINISHED}
_code: WeakKeyDictionary[NativeViewer, Compiled] = WeakKeyDictionary()


class NativeRows:
    def __init__(self, rows: Rows, viewer: NativeViewer, threads: int) -> None:
        self._rows, self._viewer, self._layout = rows, viewer, viewer.native.layout
        if viewer not in _code:
            _code[viewer] = compile_module(batch_code(viewer, rows.observations[0].nbytes), level=2)
        self._step = _code[viewer].function("step", c_void_p, c_int64)
        self._step_rows = _code[viewer].function("rows", c_void_p, c_void_p, c_int64, c_int64)
        self._serve = _code[viewer].function("serve", c_void_p, c_int64)

        self._job = job = Job(size=rows.size, kept_steps=len(rows.past), max_moves=rows.max_moves)
        self._address, self._memory = ctypes.addressof(job), dict[Any, Any]()  # whatever the job points at
        for name in ARRAYS:
            self._give(job, name, getattr(rows, name))
        start = self._give(job, "start", np.frombuffer(viewer.native.start(), np.uint8).copy())
        self._states = self._give(job, "states", aligned((rows.size, self._layout.size), np.uint8))
        self._states[:] = start[: self._layout.size]
        self._give(job, "dirty", aligned((rows.size, dirty_limbs(viewer.numbering.size)), np.int64))
        job.start_log_bytes = len(start) - self._layout.size
        logs = len(self._layout.program.logs)
        first_log = start[self._layout.size :].view(np.int64).reshape(-1 if logs else 0, logs)
        self._logs = np.broadcast_to(first_log, (rows.size, *first_log.shape))
        self._reserve_logs(max(FIRST_LOG_TURNS, len(first_log)))

        job.chunk_rows = rows.size if threads == 1 else -(-rows.size // (threads * CHUNKS_A_THREAD))
        job.chunks = -(-rows.size // job.chunk_rows)
        job.lane_count = min(threads, job.chunks)
        self._lanes = (Lane * job.lane_count).from_buffer(
            self._give(job, "lanes", aligned((job.lane_count, ctypes.sizeof(Lane)), np.uint8))
        )
        for at, lane in enumerate(self._lanes):
            lane.first, lane.stop = (job.chunks * each // job.lane_count for each in (at, at + 1))
            lane.next = lane.stop
            workspace = self._memory[at] = viewer.workspace()
            lane.workspace = ctypes.addressof(workspace)
            self._give(lane, "spare", aligned((self._layout.size,), np.uint8))
            self._give(lane, "flat", aligned((viewer.flat_bytes,), np.uint8))
        self._reserve_moves(256)
        self._helpers = _Helpers(self._serve, job, (self._memory, viewer, _code[viewer]))
        weakref.finalize(self, self._helpers.stop)

    def step(self) -> Outcome:
        if self._helpers.asleep:
            self._helpers.wake()
        return _OUTCOMES[self._step(self._address, self._rows.step)]

    def finish(self) -> int | None:
        """Steps the rows that are left, in order. Returns the first that needs the interpreter, if any."""
        job, lane, first = self._job, self._lanes[0], 0
        job.step = self._rows.step
        while result := self._step_rows(self._address, ctypes.addressof(lane), first, job.size):
            first = lane.row
            if result > 0:
                self._reserve_moves(2 * result)
            elif result == abi.Status.LOG_FULL:
                self._reserve_logs(2 * job.log_capacity)
            else:
                return int(first)
        return None

    def position(self, row: int) -> Position:
        return self._layout.decode(self._states[row].tobytes() + self._logs[row].tobytes())

    def _give(self, struct: ctypes.Structure, name: str, array: Any) -> Any:
        self._memory[ctypes.addressof(struct), name] = array
        setattr(struct, name, array.ctypes.data)
        return array

    def _reserve_moves(self, capacity: int) -> None:
        for lane in self._lanes:
            self._give(lane, "moves", aligned((capacity, self._layout.move_int64s), np.int64))
        self._job.capacity = capacity

    def _reserve_logs(self, turns: int) -> None:
        rows, kept, logs = self._logs.shape
        require_memory(8 * rows * turns * logs, f"keeping {turns:,} turns of {rows:,} games for `repeats`")
        grown = aligned((rows, turns, logs), np.int64)
        grown[:, :kept] = self._logs
        self._logs, self._job.log_capacity = self._give(self._job, "logs", grown), turns


class _Helpers:
    """A thread for each lane but the first. It waits for the next step in native code, and after a while it sleeps."""

    def __init__(self, serve: Any, job: Job, used: object) -> None:
        self.asleep: list[threading.Lock] = []
        self._serve, self._job, self._used, self._stopped = serve, job, used, False
        for lane in range(1, job.lane_count):
            threading.Thread(target=self._run, args=(lane,), name="gamedef batch", daemon=True).start()

    def wake(self) -> None:
        while self.asleep:
            self.asleep.pop().release()

    def stop(self) -> None:
        self._stopped = True
        self.wake()

    def _run(self, lane: int) -> None:
        (alarm := threading.Lock()).acquire()
        while True:
            self.asleep.append(alarm)
            if self._stopped or alarm.acquire() and self._stopped:
                return
            self._serve(ctypes.addressof(self._job), lane)
