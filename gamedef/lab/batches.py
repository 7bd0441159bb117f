"""Cuts series into batches for whichever worker is free, and adds up their results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from gamedef.errors import GamedefError
from gamedef.lab.runner import BatchResult, FailedGame
from gamedef.lab.series import Batch, Series
from gamedef.lab.tallies import Array
from gamedef.lab.totals import SeriesTotals

BATCH_SECONDS = 0.2  # what a batch should take, and so about the most that Ctrl-C or a dead worker loses
MAX_BATCH_GAMES, MAX_BATCH_MEASURES = 16_384, 1 << 18  # these bound the memory

RowKeeper = Callable[[Batch, Array], None]


class WorkersLost(GamedefError):
    """The study cannot go on, though nothing is wrong with the games so far."""


@dataclass
class SeriesRun:
    """A series, and how far it has been played."""

    series: Series
    measured: int = 0  # how many values the measures take in one game
    keep_rows: RowKeeper | None = None
    totals: SeriesTotals | None = None
    failure: FailedGame | None = None  # the one with the lowest number so far
    assigned: int = 0  # games that have been handed to workers
    batch_size: int = 1
    warm_up_seconds: float = 0  # what the first batch took, which is mostly compiling
    seconds_per_game: float | None = None  # in the latest batch after the first

    @property
    def unassigned(self) -> int:
        return self.series.games - self.assigned

    def is_worth_a_worker(self, start_seconds: float) -> bool:
        """Whether another worker would help, if it takes that long to start."""
        if self.seconds_per_game is None:
            return not self.series.is_random
        return self.unassigned > start_seconds / self.seconds_per_game


class BatchQueue:
    """`progress` is called with the number of games that are done, and the number in all."""

    def __init__(self, runs: Sequence[SeriesRun], progress: Callable[[int, int], None]) -> None:
        self.runs = {run.series: run for run in runs}
        self._progress = progress
        self._report_progress()

    @property
    def pending(self) -> list[SeriesRun]:
        """After a failure only the series before it go on, so the first failure is found whatever the timing."""
        return [run for run in takewhile(lambda run: not run.failure, self.runs.values()) if run.unassigned]

    def next_batch(self, workers: int, compiled: set[Series] | None = None) -> Batch | None:
        """At most one worker's share of what is left of a series.

        `compiled` holds the series that the worker has played, and gains this one. If it is given, the worker gets only
        a series that is worth compiling for.
        """
        runs = self.pending if compiled is None else self._suited_to(compiled)
        if not runs:
            return None
        run = runs[0]
        size = min(run.batch_size, -(-run.unassigned // workers))
        run.assigned += size
        if compiled is not None:
            compiled.add(run.series)
        return Batch(run.series, range(run.assigned - size, run.assigned))

    def add_result(self, batch: Batch, result: BatchResult) -> None:
        run, outcome, games = self.runs[batch.series], result.outcome, len(batch.numbers)
        if isinstance(outcome, FailedGame):
            run.failure = min(outcome, run.failure or outcome)
            return
        run.totals = run.totals + outcome if run.totals else outcome
        if run.keep_rows and result.rows is not None:
            run.keep_rows(batch, result.rows)
        if batch.numbers.start == 0:
            run.warm_up_seconds = result.seconds
        else:
            run.seconds_per_game = max(result.seconds, 1e-6) / games
            most = min(8 * games, MAX_BATCH_GAMES, MAX_BATCH_MEASURES // max(1, run.measured))
            run.batch_size = max(1, min(int(BATCH_SECONDS / run.seconds_per_game), most))
            if games < run.batch_size and games < 64:
                run.seconds_per_game = None  # a batch this small and quick mostly timed its own overhead
        self._report_progress()

    def _suited_to(self, compiled: set[Series]) -> list[SeriesRun]:
        """The pending series, with those first that waste the least compiling."""
        runs, identities = self.pending, {series.identity for series in compiled}
        unstarted = [run for run in runs if not run.assigned]
        return [
            *(run for run in runs if run.series in compiled),
            *(run for run in unstarted if run.series.identity in identities),
            *unstarted,
            *(run for run in runs if run.is_worth_a_worker(run.warm_up_seconds)),
        ]

    def _report_progress(self) -> None:
        runs = self.runs.values()
        self._progress(sum(run.totals.games for run in runs if run.totals), sum(run.series.games for run in runs))
