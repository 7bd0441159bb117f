"""A child process that answers requests over a pipe. It ignores Ctrl-C, and never outlives its parent.

`concurrent.futures` cannot kill a busy worker, nor send a job to the worker that has already compiled its game.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from types import ModuleType
from typing import Any
from weakref import WeakSet

MAX_WINDOWS_HANDLES = 63  # in one wait, before Python 3.14
GROUP_POLL_SECONDS = 0.005

_parent_ends = WeakSet[Connection]()  # of all workers' pipes; a forked child inherits them, and must close them


class WorkerProcess:
    """Answers each request on `connection` with `handler(request)`. `method` is a multiprocessing start method."""

    def __init__(self, handler: Callable[[Any], object], method: str, daemon: bool | None = None) -> None:
        context: Any = multiprocessing.get_context(method)
        self.connection, self._child_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(self._child_end, handler), daemon=daemon)
        self._method = method
        _parent_ends.add(self.connection)

    def start(self) -> None:
        if self._method != "fork":  # a new Python would import a `yaml.py` that came with a stranger's definition
            os.environ["PYTHONSAFEPATH"] = "1"
        if self._method == "spawn" and os.name == "posix":
            resource_tracker.ensure_running()  # it unblocks Ctrl-C as it starts, so it cannot start inside the block
        with interrupts_deferred(), self._child_end, _main_hidden() if self._method == "spawn" else nullcontext():
            self.process.start()

    def stop(self) -> None:
        """Kills the process if it was started, waits for its end, and closes the pipe."""
        if self.process.pid:
            self.process.kill()
            self.process.join()
        self.connection.close()


def wait_for_answers(connections: list[Connection]) -> list[Any]:
    """Blocks until some of the connections can be read, and returns those. There may be any number."""
    if len(connections) <= MAX_WINDOWS_HANDLES or sys.platform != "win32":
        return wait(connections)
    groups = [connections[at : at + MAX_WINDOWS_HANDLES] for at in range(0, len(connections), MAX_WINDOWS_HANDLES)]
    while not (ready := [connection for group in groups for connection in wait(group, 0)]):
        wait(groups[0], GROUP_POLL_SECONDS)
    return ready


@cache
def thread_safe_start_method(*preload: str) -> str:
    """For a parent with threads, which cannot fork. Where there is a fork server, it imports `preload` only once."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return "spawn"
    multiprocessing.set_forkserver_preload(list(preload))
    return "forkserver"


@contextmanager
def interrupts_deferred() -> Iterator[None]:
    """Delays Ctrl-C until the block ends. A child that is started in the block does not get it at all."""
    if threading.current_thread() is not threading.main_thread() or not hasattr(signal, "pthread_sigmask"):
        yield
        return
    # A spawned child inherits the mask. The handler catches a signal that is delivered to some library's thread.
    caught: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, frame: caught.append(number))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        if caught:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def _main_hidden() -> Iterator[None]:
    """A spawned child would run the user's script again, and no worker needs anything of it."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _serve(connection: Connection, handler: Callable[[Any], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then stops its workers
    for end in _parent_ends:
        end.close()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            connection.send(handler(connection.recv()))


def _exit_with_parent() -> None:
    """Works in the middle of a long request too, and even if the parent was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
