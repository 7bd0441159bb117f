"""Plays batches on this computer: in this process if they are few, and otherwise in worker processes."""

import os
import sys
import threading
from collections import Counter
from contextlib import redirect_stdout, suppress
from typing import Any

from gamedef.lab.batches import BatchQueue, WorkersLost
from gamedef.lab.runner import BatchResult, play_batch
from gamedef.lab.series import Batch, Series
from gamedef.workers.process import WorkerProcess, interrupts_deferred, wait_for_answers

FORK_SECONDS, SPAWN_SECONDS = 0.1, 1.5  # work that is shorter is not worth starting processes for
MAX_DEATHS = 3  # of workers in one batch, after which the study gives up


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class LocalExecutor:
    """With `fresh`, no worker is forked: a user's bot may have loaded a library with threads or random state."""

    def __init__(self, jobs: int | None = None, fresh: bool = False) -> None:
        self._jobs, self._fresh = jobs or _core_count(), fresh
        self._compiled: set[Series] = set()  # in this process
        self._workers: list[_BatchWorker] = []
        self._deaths: Counter[Batch] = Counter()

    def play(self, queue: BatchQueue) -> None:
        while self._plays_here(queue) and (batch := queue.next_batch(1, self._compiled)):
            queue.add_result(batch, _play_quietly(batch))
        while busy := self._assign_batches(queue):
            for connection in wait_for_answers(list(busy)):
                self._collect(busy[connection], queue)
        if len(queue.runs) == 1:
            self.close()  # so that the skill match forks new workers, which inherit what this process compiles for it

    def close(self) -> None:
        with interrupts_deferred():
            while self._workers:
                self._workers.pop().stop()

    @property
    def _can_fork(self) -> bool:
        """A fork starts at once and keeps the compiled code, but is safe only on Linux and with no other thread."""
        return sys.platform == "linux" and threading.active_count() == 1 and not self._fresh

    def _plays_here(self, queue: BatchQueue) -> bool:
        """Whether the next batch is for this process. Several series go to workers, to be compiled side by side."""
        if self._jobs == 1:
            return True
        return len(queue.runs) == 1 and not any(
            run.is_worth_a_worker(FORK_SECONDS if self._can_fork else SPAWN_SECONDS + run.warm_up_seconds)
            for run in queue.pending
        )

    def _assign_batches(self, queue: BatchQueue) -> dict[Any, "_BatchWorker"]:
        """Gives batches to idle workers and to new ones. Returns the busy workers, by connection."""
        for worker in self._workers:
            if not worker.batch and (batch := queue.next_batch(self._jobs, worker.compiled)):
                worker.assign(batch)
        while len(self._workers) < self._jobs:
            compiled = set(self._compiled if self._can_fork else ())
            batch = queue.next_batch(self._jobs, compiled)
            if not batch and not self._workers:  # somebody must play what is left, worth compiling for or not
                batch = queue.next_batch(self._jobs)
            if not batch:
                break
            self._start_worker(compiled, batch)
        return {worker.connection: worker for worker in self._workers if worker.batch}

    def _start_worker(self, compiled: set[Series], batch: Batch) -> None:
        worker = _BatchWorker("fork" if self._can_fork else "spawn", compiled | {batch.series})
        self._workers.append(worker)  # first, so that `close` stops it if Ctrl-C comes as it starts
        worker.start()
        worker.assign(batch)

    def _collect(self, worker: "_BatchWorker", queue: BatchQueue) -> None:
        """Reads a worker's result. If it has died, a new worker gets its batch."""
        batch, worker.batch = worker.batch, None
        assert batch
        try:
            result = worker.connection.recv()
        except (EOFError, OSError):
            worker.stop()
            self._workers.remove(worker)
            self._deaths[batch] += 1
            if self._deaths[batch] == MAX_DEATHS:
                raise WorkersLost(
                    f"{MAX_DEATHS} workers in a row died in the batch from game {batch.numbers.start + 1:,}: "
                    "a bot may have ended its process, or memory may have run out"
                ) from None
            self._start_worker(set(), batch)
            return
        if isinstance(result, Exception):
            raise result
        queue.add_result(batch, result)


class _BatchWorker(WorkerProcess):
    def __init__(self, method: str, compiled: set[Series]) -> None:
        super().__init__(_result_or_error, method)
        self.compiled = compiled
        self.batch: Batch | None = None

    def assign(self, batch: Batch) -> None:
        self.batch = batch
        with suppress(OSError):  # if it is dead, reading its result will show that
            self.connection.send(batch)


def _play_quietly(batch: Batch) -> BatchResult:
    """Keeps what a user's bot prints out of the command's output."""
    with redirect_stdout(sys.stderr):
        return play_batch(batch)


def _result_or_error(batch: Batch) -> BatchResult | Exception:
    try:
        return _play_quietly(batch)
    except Exception as error:
        return error
