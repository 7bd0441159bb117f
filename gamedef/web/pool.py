"""Runs the server's jobs in worker processes, so that a slow job holds up no other and can be killed."""

import asyncio
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http import HTTPStatus
from typing import Any, TypeVar, TypeVarTuple

from gamedef.errors import GamedefError
from gamedef.web.limits import Refusal
from gamedef.workers.process import WorkerProcess, thread_safe_start_method

SLOW_SECONDS = 0.5  # a job that has run for longer is slow, and other jobs stop waiting for its worker
MAX_IDLE_SECONDS = 600  # after which a worker beyond the pool's usual size is stopped
MAX_REMEMBERED_KEYS = 1_000
PRELOADED_MODULES = (
    __name__,
    *(f"gamedef.web.{name}" for name in ("edits", "opening", "previews", "scene", "undoing")),
)

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")


class WorkerPool:
    """Starts up to `size` workers on demand, and up to `max_size` while all are slow. A job may take `seconds`."""

    def __init__(self, size: int, max_size: int, seconds: float) -> None:
        self._size = size
        self._max_size = max_size
        self._seconds = seconds
        self._workers: list[_PoolWorker] = []
        self._idle: list[_PoolWorker] = []
        self._waiting: dict[asyncio.Future[_PoolWorker], str] = {}  # jobs in order of arrival, each with its key
        self._last_worker: dict[str, _PoolWorker] = {}  # by key, the least recently used first
        self._threads = ThreadPoolExecutor(max_size)
        self._closed = False

    async def run(self, key: str, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Jobs with the same key go to the same worker if it is free, since it has their game in its cache."""
        worker = await self._acquire(key)
        self._last_worker.pop(key, None)
        self._last_worker[key] = worker
        if len(self._last_worker) > MAX_REMEMBERED_KEYS:
            del self._last_worker[next(iter(self._last_worker))]
        if self._closed:
            raise _stopping()
        call = asyncio.wrap_future(self._threads.submit(worker.call, partial(job, *arguments), self._seconds))
        call.add_done_callback(lambda _: self._release(worker))
        result: T | Refusal = await asyncio.shield(call)
        if isinstance(result, Refusal):
            raise _stopping() if self._closed else result
        return result

    def close(self) -> None:
        self._closed = True
        for worker in self._workers:
            worker.retire()
        self._threads.shutdown(wait=False)
        while self._waiting:  # wake each with any worker: it then finds the pool closed
            self._waiting.popitem()[0].set_result(self._workers[0])

    async def _acquire(self, key: str) -> "_PoolWorker":
        if self._closed:
            raise _stopping()
        if self._idle:
            worker = self._last_worker[key] if self._last_worker.get(key) in self._idle else self._idle[-1]
            self._idle.remove(worker)
            worker.since = time.monotonic()
            return worker
        if len(self._workers) >= self._size:
            waiter: asyncio.Future[_PoolWorker] = asyncio.get_running_loop().create_future()
            self._waiting[waiter] = key
            while len(self._workers) >= self._max_size or not all(worker.is_slow for worker in self._workers):
                await asyncio.wait([waiter], timeout=SLOW_SECONDS)
                if waiter.done():
                    return waiter.result()
            del self._waiting[waiter]
        self._workers.append(_PoolWorker())
        return self._workers[-1]

    def _release(self, worker: "_PoolWorker") -> None:
        """Hands a worker to a waiting job. If it can, it skips jobs whose usual worker should soon be free."""
        worker.since = time.monotonic()
        if self._waiting:
            preferred = ((waiter, self._last_worker.get(key, worker)) for waiter, key in self._waiting.items())
            suited = (waiter for waiter, own in preferred if own is worker or own.is_slow)
            waiter = next(suited, next(iter(self._waiting)))
            del self._waiting[waiter]
            waiter.set_result(worker)
            return
        self._idle.append(worker)
        while len(self._workers) > self._size and worker.since - self._idle[0].since > MAX_IDLE_SECONDS:
            self._workers.remove(self._idle[0])
            self._idle.pop(0).retire()


class _PoolWorker:
    """A place in the pool. It starts a process for its first job, and a new one if that dies or is killed."""

    def __init__(self) -> None:
        self.since = time.monotonic()  # when it last took a job or finished one
        self._child: WorkerProcess | None = None
        self._retired = False

    @property
    def is_slow(self) -> bool:
        return time.monotonic() - self.since > SLOW_SECONDS

    def call(self, job: Callable[[], object], seconds: float) -> Any:
        """Blocks. Returns the job's result, or a `Refusal`."""
        try:
            if not (self._child and self._child.process.is_alive()):
                child = WorkerProcess(_run_job, thread_safe_start_method(*PRELOADED_MODULES), daemon=True)
                child.start()
                self._child = child
            self._child.connection.send(job)
            if not self._retired and self._child.connection.poll(seconds):
                return self._child.connection.recv()
            refusal = Refusal(HTTPStatus.GATEWAY_TIMEOUT, f"The game took more than {seconds:g} s, and was stopped.")
        except (EOFError, OSError):
            refusal = Refusal(HTTPStatus.INTERNAL_SERVER_ERROR, "The process that ran the game has ended.")
        self._kill()
        self._child = None
        return refusal

    def retire(self) -> None:
        self._retired = True
        self._kill()

    def _kill(self) -> None:
        if child := self._child:
            child.process.kill()  # the thread that waits in `call` then gets `EOFError`


def _stopping() -> Refusal:
    return Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "The server is stopping.")


def _run_job(job: Callable[[], object]) -> object:
    try:
        return job()
    except Refusal as refusal:
        return refusal
    except GamedefError as error:
        return Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, str(error))
    except Exception:  # its text might hold a secret, so it goes only to the server's terminal
        traceback.print_exc()
        return Refusal(HTTPStatus.INTERNAL_SERVER_ERROR, "gamedef itself went wrong: see the server's terminal.")
