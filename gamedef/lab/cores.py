"""Plays on this computer's cores.

`concurrent.futures` can neither stop a worker nor keep one on the rules that it has compiled.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from typing import Any

from gamedef.lab.dealer import Dealer, Experience, WorkersLost
from gamedef.lab.series import Batch
from gamedef.lab.worker import play_batch_quietly

FORK_SECONDS, SPAWN_SECONDS = 0.1, 1.5  # work that is shorter is not worth starting processes for
MOST_TRIES = 3


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Cores:
    """With `fresh`, no worker is forked: a user's bot may have loaded a library with threads or lots of its own."""

    def __init__(self, jobs: int | None = None, fresh: bool = False) -> None:
        self._jobs, self._fresh = jobs or core_count(), fresh
        self._own = Experience()
        self._helpers: list[_Helper] = []
        self._deaths: Counter[Batch] = Counter()

    def play(self, dealer: Dealer) -> None:
        alone = len(dealer.works) == 1
        while (self._jobs == 1 or alone and not self._needs_help(dealer)) and (batch := dealer.deal(self._own)):
            dealer.take(batch, play_batch_quietly(batch))
        while busy := self._keep_busy(dealer):
            for connection in wait(list(busy)):
                self._collect(busy[connection], dealer)
        if alone:
            self.close()  # the next ones inherit what this process compiles meanwhile

    def close(self) -> None:
        with _interrupts_held():
            while self._helpers:
                self._helpers.pop().stop()

    @property
    def _forks(self) -> bool:
        """A fork starts at once and keeps the compiled code, but is safe only on Linux and with no other thread."""
        return sys.platform == "linux" and threading.active_count() == 1 and not self._fresh

    def _needs_help(self, dealer: Dealer) -> bool:
        return any(
            work.is_worth(FORK_SECONDS if self._forks else SPAWN_SECONDS + (work.warm_up or 0)) for work in dealer.open
        )

    def _keep_busy(self, dealer: Dealer) -> dict[Any, "_Helper"]:
        for helper in self._helpers:
            if not helper.batch and (batch := dealer.deal(helper.experience, self._jobs)):
                helper.send(batch)
        while len(self._helpers) < self._jobs:
            experience = self._own.copy() if self._forks else Experience()
            batch = dealer.deal(experience, self._jobs) or (None if self._helpers else dealer.deal(None, self._jobs))
            if not batch:
                break
            self._hire(experience, batch)
        return {helper.connection: helper for helper in self._helpers if helper.batch}

    def _hire(self, experience: Experience, batch: Batch) -> None:
        experience.series.add(batch.series)
        if not self._forks and os.name == "posix":
            resource_tracker.ensure_running()  # starting it later would let Ctrl-C through
        with _interrupts_held():
            self._helpers.append(_Helper(experience, self._forks, [helper.connection for helper in self._helpers]))
        self._helpers[-1].send(batch)

    def _collect(self, helper: "_Helper", dealer: Dealer) -> None:
        batch, helper.batch = helper.batch, None
        assert batch
        try:
            answer = helper.connection.recv()
        except (EOFError, OSError):
            helper.stop()
            self._helpers.remove(helper)
            self._deaths[batch] += 1
            if self._deaths[batch] == MOST_TRIES:
                raise WorkersLost(
                    f"{MOST_TRIES} workers in a row died in the batch from game {batch.numbers.start + 1:,}: "
                    "a bot may have ended its process, or memory may have run out"
                ) from None
            self._hire(Experience({batch.series}), batch)
            return
        if isinstance(answer, Exception):
            raise answer
        dealer.take(batch, answer)


class _Helper:
    def __init__(self, experience: Experience, forks: bool, others: list[Connection]) -> None:
        self.experience = experience
        self.batch: Batch | None = None
        context: Any = multiprocessing.get_context("fork" if forks else "spawn")
        self.connection, far_end = context.Pipe()
        inherited = [self.connection, *others] if forks else []
        self._process = context.Process(target=_serve, args=(far_end, inherited))
        self._process.start()
        far_end.close()

    def send(self, batch: Batch) -> None:
        self.batch = batch
        with suppress(OSError):  # that it is dead shows when its answer is read
            self.connection.send(batch)

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.connection.close()


def _serve(connection: Connection, inherited: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for end in inherited:
        end.close()
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            batch = connection.recv()
            try:
                connection.send(play_batch_quietly(batch))
            except Exception as error:
                connection.send(error)


def _die_with_parent() -> None:
    """Even in the middle of a long game, and however the parent went."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Puts Ctrl-C off, here and in a process started from here until it ignores it."""
    if threading.current_thread() is not threading.main_thread() or not hasattr(signal, "pthread_sigmask"):
        yield
        return
    # The mask reaches a spawned process. The handler covers a signal that a library's own thread takes.
    held: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, frame: held.append(number))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        if held:
            signal.raise_signal(signal.SIGINT)
