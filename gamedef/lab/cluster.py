"""Plays batches on a Dask cluster, whose scheduler gives a dead worker's batches to another."""

import logging
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from gamedef.dsl.diagnostics import printable
from gamedef.errors import GamedefError, UsageError
from gamedef.lab.batches import BatchQueue, WorkersLost
from gamedef.lab.runner import play_batch
from gamedef.lab.series import Batch

CONNECT_SECONDS = 10
POLL_SECONDS = 2  # between checks of how many workers there are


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
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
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
            advice = "every worker needs this release of gamedef, and the module of any bot of your own"
            raise WorkersLost(f"the cluster could not play a batch ({printable(repr(error))}): {advice}") from None

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=2)

    def _play(self, queue: BatchQueue) -> None:
        running: dict[Any, Batch] = {}
        had_workers = True
        while running or queue.pending:
            threads = sum(self._client.nthreads().values())
            if had_workers and not threads:
                self._notify("waiting for a worker to join the cluster")
            had_workers = threads > 0
            # Only a few batches are submitted at once, so that memory does not grow with the study.
            while len(running) < 2 * max(1, threads) and (batch := queue.next_batch(max(1, threads))):
                running[self._client.submit(play_batch, batch, pure=False)] = batch
            with suppress(TimeoutError):
                self._dask.wait(list(running), POLL_SECONDS, "FIRST_COMPLETED")
            for future in [future for future in running if future.done()]:
                queue.add_result(running.pop(future), future.result())
