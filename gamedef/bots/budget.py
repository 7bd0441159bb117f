"""How much a search may do: the meaning of `mcts`, `mcts:2000` and `mcts:1s`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

WORK_A_SECOND = 700_000_000  # roughly
WORK_A_SIMULATION = 5_000  # a guess, for sharing out a budget
SLICE = 10_000_000  # work between two looks at signals and the clock
UNLIMITED = 1 << 62
_AMOUNT = re.compile(r"([0-9]{1,12})|([0-9]{1,6}(?:\.[0-9]{0,9})?|\.[0-9]{1,9})(s|ms)")


@dataclass(frozen=True)
class Budget:
    """The search ends at the first limit that it meets. Only one of time makes it unrepeatable."""

    simulations: int = UNLIMITED
    work: int = UNLIMITED
    seconds: float = float("inf")
    clock: Callable[[], float] = perf_counter

    @property
    def effort(self) -> int:
        """About how much work it comes to."""
        return int(min(self.work, self.simulations * WORK_A_SIMULATION, self.seconds * WORK_A_SECOND))


DEFAULT = Budget(work=WORK_A_SECOND)


def parse_budget(amount: str) -> Budget | None:
    """Of what follows the colon."""
    found = _AMOUNT.fullmatch(amount)
    if not found or not float(found[1] or found[2]):
        return None
    if found[1]:
        return Budget(simulations=int(found[1]))
    return Budget(seconds=float(found[2]) / (1000 if found[3] == "ms" else 1))
