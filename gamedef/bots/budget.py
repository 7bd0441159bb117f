"""How much a search may do: the meaning of `mcts`, `mcts:2000`, `mcts:1s` and the levels."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

WORK_PER_SECOND = 700_000_000  # roughly. Work is a repeatable measure of time: see `search.kernel.rules`
WORK_PER_SIMULATION = 5_000  # a rough guess, to turn a number of simulations into work
SLICE_WORK = 10_000_000  # the search returns to Python this often, to check the clock and signals
MIN_LEARNING_SIMULATIONS = 200
UNLIMITED = 1 << 62
_WITH_AMOUNT = re.compile(r"mcts:(?:([0-9]{1,12})|([0-9]{1,6}(?:\.[0-9]{0,9})?|\.[0-9]{1,9})(s|ms))")


@dataclass(frozen=True)
class SearchBudget:
    """The search ends at the first limit that it meets. It is repeatable unless that is the limit in seconds."""

    simulations: int = UNLIMITED
    work: int = UNLIMITED
    seconds: float = float("inf")
    clock: Callable[[], float] = perf_counter

    @property
    def effort(self) -> int:
        """Roughly how much work the tightest limit allows."""
        return int(min(self.work, self.simulations * WORK_PER_SIMULATION, self.seconds * WORK_PER_SECOND))

    @property
    def learns(self) -> bool:
        """Whether the bot first learns the game. That would outweigh whole games of a smaller budget."""
        return self.effort >= MIN_LEARNING_SIMULATIONS * WORK_PER_SIMULATION


DEFAULT_BUDGET = SearchBudget(work=WORK_PER_SECOND)
NAMED_BUDGETS = {
    "easy": SearchBudget(simulations=12),
    "medium": SearchBudget(simulations=150),
    "hard": DEFAULT_BUDGET,
    "mcts": DEFAULT_BUDGET,
}


def parse_budget(who: str) -> SearchBudget | None:
    """The budget of an `mcts` bot. None if `who` names another bot, or has no valid amount."""
    if who in NAMED_BUDGETS:
        return NAMED_BUDGETS[who]
    found = _WITH_AMOUNT.fullmatch(who)
    if not found or not float(found[1] or found[2]):
        return None
    if found[1]:
        return SearchBudget(simulations=int(found[1]))
    return SearchBudget(seconds=float(found[2]) / (1000 if found[3] == "ms" else 1))
