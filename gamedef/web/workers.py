"""Processes that run jobs, so that a slow one holds up nothing else and can be stopped."""

import asyncio
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from http import HTTPStatus
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, ParamSpec, TypeVar

from gamedef.errors import GamedefError
from gamedef.web.limits import Refusal

PATIENCE_SECONDS = 0.5  # after which a job is slow, and others no longer wait for its worker
RETIRE_SECONDS = 600
KEYS_REMEMBERED = 1_000

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


class Pool:
    """Starts `ready` workers as soon as there is work for them, and up to `most` while jobs are slow."""

    def __init__(self, ready: int, most: int, seconds: float) -> None:
        self._ready = ready
        self._most = most
        self._seconds = seconds
        self._workers: list[_Worker] = []
        self._idle: list[_Worker] = []
        self._queue: dict[asyncio.Future[_Worker], str] = {}  # in order of arrival, each with its key
        self._homes: dict[str, _Worker] = {}  # by key, who had its last job
        self._threads = ThreadPoolExecutor(most)
        self._closed = False

    async def run(
        self, key: str, job: Callable[Arguments, Answer], *arguments: Arguments.args, **named: Arguments.kwargs
    ) -> Answer:
        """Jobs with one key go to the same worker if it is free, since it remembers their game."""
        worker = await self._take(key)
        self._homes.pop(key, None)
        self._homes[key] = worker
        if len(self._homes) > KEYS_REMEMBERED:
            del self._homes[next(iter(self._homes))]
        if self._closed:
            raise _stopping()
        call = asyncio.wrap_future(self._threads.submit(worker.call, (job, arguments, named), self._seconds))
        call.add_done_callback(lambda _: self._give_back(worker))
        answer: Answer | Refusal = await asyncio.shield(call)
        if isinstance(answer, Refusal):
            raise _stopping() if self._closed else answer
        return answer

    def close(self) -> None:
        self._closed = True
        for worker in self._workers:
            worker.retire()
        self._threads.shutdown(wait=False)
        while self._queue:
            self._queue.popitem()[0].set_result(self._workers[0])

    async def _take(self, key: str) -> "_Worker":
        if self._closed:
            raise _stopping()
        if self._idle:
            worker = self._homes[key] if self._homes.get(key) in self._idle else self._idle[-1]
            self._idle.remove(worker)
            worker.since = time.monotonic()
            return worker
        if len(self._workers) >= self._ready:
            turn: asyncio.Future[_Worker] = asyncio.get_running_loop().create_future()
            self._queue[turn] = key
            while len(self._workers) >= self._most or not all(worker.is_slow for worker in self._workers):
                await asyncio.wait([turn], timeout=PATIENCE_SECONDS)
                if turn.done():
                    return turn.result()
            del self._queue[turn]
        self._workers.append(_Worker())
        return self._workers[-1]

    def _give_back(self, worker: "_Worker") -> None:
        worker.since = time.monotonic()
        if self._queue:
            homes = ((turn, self._homes.get(key, worker)) for turn, key in self._queue.items())
            turn = next((turn for turn, home in homes if home is worker or home.is_slow), next(iter(self._queue)))
            del self._queue[turn]
            turn.set_result(worker)
            return
        self._idle.append(worker)
        while len(self._workers) > self._ready and worker.since - self._idle[0].since > RETIRE_SECONDS:
            self._workers.remove(self._idle[0])
            self._idle.pop(0).retire()


class _Worker:
    def __init__(self) -> None:
        self.since = time.monotonic()  # when it last took a job or finished one
        self._running: tuple[BaseProcess, Connection] | None = None
        self._retired = False

    @property
    def is_slow(self) -> bool:
        return time.monotonic() - self.since > PATIENCE_SECONDS

    def call(self, request: object, seconds: float) -> Any:
        """Blocks. Gives the job's answer, or a `Refusal`."""
        try:
            pipe = self._pipe()
            pipe.send(request)
            if not self._retired and pipe.poll(seconds):
                return pipe.recv()
            refusal = Refusal(HTTPStatus.GATEWAY_TIMEOUT, f"The game took more than {seconds:g} s, and was stopped.")
        except (EOFError, OSError):
            refusal = Refusal(HTTPStatus.INTERNAL_SERVER_ERROR, "The process that ran the game has ended.")
        self._kill()
        self._running = None
        return refusal

    def retire(self) -> None:
        self._retired = True
        self._kill()

    def _kill(self) -> None:
        if running := self._running:
            running[0].kill()

    def _pipe(self) -> Connection:
        if not self._running or not self._running[0].is_alive():
            ours, theirs = _context().Pipe()
            process = _context().Process(target=_work, args=(theirs,), daemon=True)
            process.start()
            theirs.close()
            self._running = process, ours
        return self._running[1]


def _stopping() -> Refusal:
    return Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "The server is stopping.")


@cache
def _context() -> Any:
    os.environ["PYTHONSAFEPATH"] = "1"  # or a `yaml.py` that came with a stranger's definition would be imported
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([f"{__package__}.{name}" for name in ("workers", "scene", "previews")])
    return context


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then stops its workers
    threading.Thread(target=_end_with_server, daemon=True).start()
    try:
        while True:
            job, arguments, named = pipe.recv()
            pipe.send(_attempt(job, arguments, named))
    except (EOFError, OSError):
        pass


def _attempt(job: Callable[..., object], arguments: Any, named: Any) -> object:
    try:
        return job(*arguments, **named)
    except Refusal as refusal:
        return refusal
    except GamedefError as error:
        return Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, str(error))
    except Exception:  # its text might hold a secret, so it goes only to the server's terminal
        traceback.print_exc()
        return Refusal(HTTPStatus.INTERNAL_SERVER_ERROR, "gamedef itself went wrong: see the server's terminal.")


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
