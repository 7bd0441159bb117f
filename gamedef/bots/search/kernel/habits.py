"""Learns which ways of changing a sample pay in this game, and spends most of the work on those.

A change is made of several decisions, each among a few ways. All the ways that it took share its gain and its cost.
"""

from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import Struct

# The decisions of a repair, then those of a Metropolis step.
AIM, WARY, SAME_SEAT, SPREAD, HOLDERS, ONE_ACTION, EXCHANGE, SHAKE, STEP, STEP_WARY, DECISIONS = range(11)
MIXING, WRONG_MOVE, WRONG_VALUES, WRONG_OTHERWISE, CASES = range(5)  # each has its own habits
WAYS = 8  # at most, for each decision
GAIN, WORK, TRIES, ODDS, TALLIES = range(5)
TABLE_SIZE = CASES * DECISIONS * WAYS * TALLIES
EVEN_SHARE = 0.25  # of the work goes to all ways alike, since a rare change may be the only one that helps
FIRST_WORK, FIRST_TRIES = 100_000.0, 10.0  # each way starts as if it had gained 1 with these
MAX_COST_RATIO = 16  # so that the time does not all go to a way that finds nothing to change, and is hardly charged
MEMORY_WORK = 20_000_000.0  # a way's tallies are halved when they cover more than this


class Habits(Struct):
    rules: SearchRules
    table: list[float]  # the tallies of each way of each decision
    taken: list[int]  # by decision: 1 more than the way that the current change took, or 0
    case: int
    began: int  # the total of work when that change began

    def begin(self, case: int) -> None:
        self.case, self.began = case, self.rules.work
        for decision in range(DECISIONS):
            self.taken[decision] = 0

    def decide(self, decision: int, ways: int) -> int:
        """A way, from 0. It stays the same for the rest of the change."""
        table, first = self.table, (self.case * DECISIONS + decision) * WAYS * TALLIES
        if not self.taken[decision]:
            if table[first + ODDS] == 0 or not self.rules.random_below(8):
                self.update_odds(first, ways)
            point, way = self.rules.random_fraction() * table[first + (ways - 1) * TALLIES + ODDS], 0
            while way < ways - 1 and table[first + way * TALLIES + ODDS] < point:
                way += 1
            self.taken[decision] = way + 1
            self.rules.work += 30
        return self.taken[decision] - 1

    def end(self, gain: int) -> None:
        table = self.table
        for decision in range(DECISIONS):
            if self.taken[decision]:
                at = ((self.case * DECISIONS + decision) * WAYS + self.taken[decision] - 1) * TALLIES
                keep = 0.5 if table[at + WORK] > MEMORY_WORK else 1.0
                table[at + GAIN] = keep * table[at + GAIN] + gain
                table[at + WORK] = keep * table[at + WORK] + (self.rules.work - self.began)
                table[at + TRIES] = keep * table[at + TRIES] + 1

    def update_odds(self, first: int, ways: int) -> None:
        """The odds are running totals."""
        table, merits, dearest, odds = self.table, 0.0, 0.0, 0.0
        for way in range(ways):
            merits += self.merit(first + way * TALLIES)
            dearest = max(dearest, self.cost(first + way * TALLIES))
        for way in range(ways):
            at = first + way * TALLIES
            share = EVEN_SHARE / ways + (1 - EVEN_SHARE) * self.merit(at) / merits
            odds += share / max(self.cost(at), dearest / MAX_COST_RATIO)
            table[at + ODDS] = odds

    def cost(self, at: int) -> float:
        return (self.table[at + WORK] + FIRST_WORK) / (self.table[at + TRIES] + FIRST_TRIES)

    def merit(self, at: int) -> float:
        rate = (self.table[at + GAIN] + 1) / (self.table[at + WORK] + FIRST_WORK)
        return rate * rate
