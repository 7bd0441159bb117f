"""Cuts series into batches for whichever worker is free, and adds up what comes back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from gamedef.errors import GamedefError
from gamedef.lab.series import Batch, Rules, Series
from gamedef.lab.tally import Tally
from gamedef.lab.worker import Answer, Failure

BATCH_SECONDS = 0.2  # about what Ctrl-C or a dead worker loses
LARGEST_BATCH = 4_096  # games: this bounds the memory


class WorkersLost(GamedefError):
    """The study cannot go on, though nothing is wrong with the games so far."""


@dataclass
class Experience:
    """What one worker has compiled."""

    series: set[Series] = field(default_factory=set)
    rules: set[Rules] = field(default_factory=set)

    def copy(self) -> "Experience":
        return Experience(set(self.series), set(self.rules))


@dataclass
class Work:
    series: Series
    tally: Tally | None = None
    failure: Failure | None = None  # that of the lowest number so far
    dealt: int = 0
    size: int = 1  # of the next batch
    warm_up: float | None = None  # the seconds that the first batch took, which are mostly compiling
    pace: float | None = None  # seconds a game, since then

    @property
    def left(self) -> int:
        return self.series.games - self.dealt

    def is_worth(self, start: float) -> bool:
        """Whether another worker would help, if it needs so many seconds to start."""
        if self.pace is None:
            return not self.series.is_random
        return self.left > start / self.pace


class Dealer:
    def __init__(self, series: Sequence[Series], progress: Callable[[int, int], None]) -> None:
        self.works = {one: Work(one) for one in series}
        self._progress = progress
        self._show()

    @property
    def open(self) -> list[Work]:
        """After a failure only the series before it go on, so the first failure is found whatever the timing."""
        found = []
        for work in self.works.values():
            if work.failure:
                break
            found += [work] if work.left else []
        return found

    def deal(self, experience: Experience | None = None, share: int = 1) -> Batch | None:
        """None if nothing is left that is worth this worker's compiling. `share` workers are taking batches."""
        work = next(iter(self._suited(experience) if experience else self.open), None)
        if not work:
            return None
        size = min(work.size, -(-work.left // share))
        work.dealt += size
        if experience:
            experience.series.add(work.series)
            experience.rules.add(work.series.rules)
        return Batch(work.series, range(work.dealt - size, work.dealt))

    def take(self, batch: Batch, answer: Answer) -> None:
        work, result, games = self.works[batch.series], answer.result, len(batch.numbers)
        if not isinstance(result, Tally):
            work.failure = min(result, work.failure or result)
            return
        work.tally = work.tally + result if work.tally else result
        if batch.numbers.start == 0:
            work.warm_up = answer.seconds
        else:
            work.pace = max(answer.seconds, 1e-6) / games
            work.size = max(1, min(int(BATCH_SECONDS / work.pace), 8 * games, LARGEST_BATCH))
            if games < work.size and games < 64:
                work.pace = None  # a batch this small and quick mostly timed its own overhead
        self._show()

    def _suited(self, experience: Experience) -> list[Work]:
        works = self.open
        untouched = [work for work in works if not work.dealt]
        return [
            *(work for work in works if work.series in experience.series),
            *(work for work in untouched if work.series.rules in experience.rules),
            *untouched,
            *(work for work in works if work.is_worth(work.warm_up or 0)),
        ]

    def _show(self) -> None:
        works = self.works.values()
        self._progress(sum(work.tally.games for work in works if work.tally), sum(work.series.games for work in works))
