"""Plays batches on a Dask cluster, whose scheduler gives a dead worker's batches to another."""

import asyncio
import logging
import pickle
import time
from collections.abc import Callable, Collection
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import uuid4

from gamedef.dsl.diagnostics import printable
from gamedef.errors import GamedefError, UsageError
from gamedef.lab.batches import BatchQueue, WorkersLost
from gamedef.lab.runner import BatchResult
from gamedef.lab.series import Batch
from gamedef.runtime.fingerprint import FINGERPRINT

CONNECT_SECONDS = 10
POLL_SECONDS = 2  # between checks of how many workers there are

# What a worker runs. Every batch carries the check, since a worker may join or restart at any time. It is text, and the
# batch is bytes, so that a worker with any Python and any gamedef, or none, can read it and give its name.
_TASK = """
import importlib.util, pickle, distributed

def play():
    if not importlib.util.find_spec("gamedef"):
        return "has no gamedef: install the same code as on this computer, and restart it"
    try:
        from gamedef.runtime.fingerprint import FINGERPRINT
    except Exception:
        FINGERPRINT = None
    if FINGERPRINT != expected:
        return "has a gamedef whose code differs from this computer's: install the same code, and restart it"
    try:
        from gamedef.lab.runner import play_batch
        return pickle.dumps(play_batch(pickle.loads(batch)))
    except Exception as error:
        return f"could not play a batch ({error!r}): it needs gamedef's dependencies, and any bot of your own"

worker = distributed.get_worker()
answer = str(worker.name), worker.address, play()
"""


class ClusterExecutor:
    def __init__(self, address: str, notify: Callable[[str], None]) -> None:
        try:
            import distributed
        except ImportError:
            raise UsageError('`--scheduler` needs Dask: in a clone of gamedef, run `pip install ".[dask]"`') from None
        self._dask: Any = distributed
        self._address, self._notify = printable(address), notify
        for name in ("distributed", "distributed.client"):  # they log tracebacks of errors that are reported here
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            self._check_scheduler(address)
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except GamedefError:
            raise
        except (OSError, ValueError, RuntimeError) as error:
            raise UsageError(f"cannot reach a Dask scheduler at `{self._address}`: {printable(str(error))}") from None

    def play(self, queue: BatchQueue) -> None:
        try:
            with self._client.as_current():
                self._play(queue)
        except GamedefError:
            raise
        except self._dask.KilledWorker:
            raise WorkersLost("one batch of games has killed several workers: see their logs") from None
        except (OSError, CancelledError, self._dask.client.ClosedClientError):
            raise WorkersLost(f"the Dask scheduler at `{self._address}` has gone") from None
        except Exception as error:
            raise WorkersLost(f"the cluster could not play a batch ({printable(repr(error))})") from None

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=2)

    def _check_scheduler(self, address: str) -> None:
        """Asks without a `Client`, which fails on a scheduler of another version, and then never closes."""

        async def versions() -> Any:
            security = self._dask.Security().get_connection_args("client")
            async with self._dask.rpc(address, timeout=CONNECT_SECONDS, connection_args=security) as scheduler:
                if (await scheduler.identity())["type"] in ("Worker", "Nanny"):
                    raise ValueError("that is a worker's address")
                return await scheduler.versions()

        with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already has an event loop
            found = thread.submit(asyncio.run, asyncio.wait_for(versions(), 3 * CONNECT_SECONDS)).result()
        if mismatch := self._dask_mismatch(found):
            raise UsageError(f"the scheduler at `{self._address}` {mismatch}")

    def _check_workers(self, addresses: Collection[str]) -> None:
        """A worker with another version of Dask may die of its first batch, and so could not answer in `_TASK`."""
        if addresses:
            ask = partial(self._client.scheduler.broadcast, msg={"op": "versions"}, on_error="ignore")
            for address, versions in self._client.sync(ask, workers=list(addresses)).items():
                if mismatch := self._dask_mismatch(versions):
                    raise WorkersLost(f"the worker at `{printable(address)}` {mismatch}")

    def _dask_mismatch(self, versions: Any) -> str | None:
        theirs, ours = (
            versions["packages"]["distributed"],
            self._dask.versions.get_versions()["packages"]["distributed"],
        )
        if theirs == ours:
            return None
        return f"has Dask {printable(str(theirs))}, and this computer has {ours}: install the same version on both"

    def _play(self, queue: BatchQueue) -> None:
        running: dict[Any, Batch] = {}
        had_workers = True
        known: set[str] = set()
        while running or queue.pending:
            workers = self._client.nthreads()
            self._check_workers(workers.keys() - known)
            known, threads = set(workers), sum(workers.values())
            if had_workers and not threads:
                self._notify("waiting for a worker to join the cluster")
            had_workers = threads > 0
            # Only a few batches are submitted at once, so that memory does not grow with the study.
            while len(running) < 2 * threads and (batch := queue.next_batch(threads)):
                running[self._client.submit(_task(batch), key=f"gamedef-{uuid4().hex}")] = batch
            if not running:
                time.sleep(POLL_SECONDS)
                continue
            with suppress(TimeoutError):
                self._dask.wait(list(running), POLL_SECONDS, "FIRST_COMPLETED")
            for future in [future for future in running if future.done()]:
                queue.add_result(running.pop(future), _result(*future.result()))


def _task(batch: Batch) -> Callable[[], Any]:
    names = {"task": _TASK, "expected": FINGERPRINT, "batch": pickle.dumps(batch)}
    return partial(eval, "exec(task) or answer", names)


def _result(name: str, address: str, answer: bytes | str) -> BatchResult:
    if isinstance(answer, str):
        worker = f"at `{address}`" if name == address else f"`{name}` at `{address}`"
        raise WorkersLost(printable(f"the worker {worker} {answer}"))
    result: BatchResult = pickle.loads(answer)
    return result
