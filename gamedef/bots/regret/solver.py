"""Finds an equilibrium of a `Tree` by predictive counterfactual regret (PCFR+). It is in the kernel's subset of Python.

Every player is taken to slip now and then, and to move at random. So each situation has a chance of coming up, and
gets a strategy that makes sense there, even if only a blunder leads to it.
"""

from gamedef.bots.regret.tree import HUGE, Situation, Tree
from gamedef.bots.search.kernel.subset import Struct

SLIP = 1e-3  # the probability of a slip, in each situation
MIN_SHARE = 0.002  # of the likeliest move's probability. Anything less is left over from earlier rounds


class Tally(Struct):
    """What the solver keeps for a choice."""

    allowed: int
    regret: float
    share: float  # its probability in the current strategy
    total: float  # of the stage's strategies, weighted


class Solver(Struct):
    """It works in stages of several rounds. The result is the average strategy of the last stage."""

    entry_points = ("rule_out", "run", "end_stage")

    tree: Tree
    tallies: list[Tally]  # by choice, as are the next three
    reach: list[float]  # the probability that the player makes it, and all their choices before it
    values: list[float]  # its return, weighted by the probability that chance and the others lead to it
    average: list[float]  # its probability in the result
    swings: list[float]  # by situation: how much its regrets have moved in this stage
    rounds: int  # of this stage
    gap: float  # the most that a player gains by leaving the result, as a share of the range of their returns

    def rule_out(self) -> int:
        """Forbids a move that can do no better than another is sure to, and a slow way to a sure win."""
        tree = self.tree
        for number in range(tree.situation_count):
            situation = tree.situations[tree.situation_count - 1 - number]
            parent, sure, length = tree.choices[situation.parent], -HUGE, 0
            for at in range(situation.first, situation.first + situation.count):
                choice = tree.choices[at]
                if choice.worst > sure or choice.worst == sure and choice.length < length:
                    sure, length = choice.worst, choice.length
            for at in range(situation.first, situation.first + situation.count):
                choice = tree.choices[at]
                is_slow = sure == tree.highest[situation.seat] and choice.length > length
                self.tallies[at].allowed = not is_slow and (choice.worst == sure or choice.best > sure)
                self.tallies[at].share = self.tallies[at].allowed
                parent.best = max(parent.best, choice.best)
            parent.worst, parent.length = min(parent.worst, sure), max(parent.length, length)
        for seat in range(tree.players):
            self.reach[seat] = 1.0
            self.follow(seat, 0.0)
        return 0

    def run(self, rounds: int) -> int:
        tree = self.tree
        for _ in range(rounds):
            self.rounds += 1
            for seat in range(tree.players):
                self.value_endings(seat)
                for number in range(tree.situation_count):
                    if tree.situations[tree.situation_count - 1 - number].seat == seat:
                        self.regret(tree.situation_count - 1 - number)
                self.follow(seat, float(self.rounds))
        return 0

    def value_endings(self, seat: int) -> None:
        """Sets `values` to what each of the seat's choices gets from the endings at which it is the latest."""
        tree, values, reach = self.tree, self.values, self.reach
        players, last_choices, returns = tree.players, tree.last_choices, tree.returns
        for at in range(tree.choice_count):
            values[at] = 0.0
        for ending in range(tree.ending_count):
            at = ending * players
            value = returns[at + seat]
            for other in range(seat):
                value *= reach[last_choices[at + other]]
            for other in range(seat + 1, players):
                value *= reach[last_choices[at + other]]
            values[last_choices[at + seat]] += value

    def regret(self, number: int) -> None:
        """Updates a situation's regrets and shares, and passes its value to its parent."""
        situation, expected = self.tree.situations[number], 0.0
        for at in range(situation.first, situation.first + situation.count):
            expected += self.tallies[at].share * self.values[at]
        self.values[situation.parent] += expected
        for at in range(situation.first, situation.first + situation.count):
            tally, gain = self.tallies[at], self.values[at] - expected
            if tally.allowed:
                tally.regret = max(0.0, tally.regret + gain)
                tally.share = max(0.0, tally.regret + gain)  # it predicts the same gain again
                self.swings[number] += max(gain, -gain)

    def follow(self, seat: int, weight: float) -> None:
        """Scales the seat's shares to probabilities, works out `reach`, and adds them to the totals."""
        for number in range(self.tree.situation_count):
            situation = self.tree.situations[number]
            if situation.seat == seat:
                self.scale(situation)
                before, slip = self.reach[situation.parent], SLIP / situation.count
                for at in range(situation.first, situation.first + situation.count):
                    tally = self.tallies[at]
                    tally.total += weight * before * tally.share
                    self.reach[at] = before * (tally.share * (1.0 - SLIP) + slip)

    def scale(self, situation: Situation) -> None:
        total, allowed = 0.0, 0
        for at in range(situation.first, situation.first + situation.count):
            total, allowed = total + self.tallies[at].share, allowed + self.tallies[at].allowed
        for at in range(situation.first, situation.first + situation.count):
            tally = self.tallies[at]
            tally.share = tally.share / total if total > 0.0 else tally.allowed / allowed

    def end_stage(self) -> int:
        """Sets `average` and `gap`, and prepares the next stage."""
        tree = self.tree
        for number in range(tree.situation_count):
            self.take_average(tree.situations[number])
            self.forget(number)
        self.gap, self.rounds = 0.0, 0
        for seat in range(tree.players):
            gain = self.expected(seat, True) - self.expected(seat, False)
            self.gap = max(self.gap, gain / max(1, tree.highest[seat] - tree.lowest[seat]))
        for seat in range(tree.players):
            self.follow(seat, 0.0)
        return 0

    def take_average(self, situation: Situation) -> None:
        """Sets `average`, and `reach` to go with it."""
        most, total = 0.0, 0.0
        for at in range(situation.first, situation.first + situation.count):
            most = max(most, self.tallies[at].total)
        for at in range(situation.first, situation.first + situation.count):
            tally = self.tallies[at]
            weight = tally.total / most if most > 0.0 else tally.share  # after many slips, `reach` rounds to 0
            self.average[at] = weight if weight >= MIN_SHARE or most == 0.0 else 0.0
            total, tally.total = total + self.average[at], 0.0
        for at in range(situation.first, situation.first + situation.count):
            self.average[at] /= total
            self.reach[at] = self.reach[situation.parent] * self.average[at]

    def forget(self, number: int) -> None:
        """Shrinks the regrets of a situation that has become rare, or the little that it adds could not move them."""
        situation, total = self.tree.situations[number], 0.0
        for at in range(situation.first, situation.first + situation.count):
            total += self.tallies[at].regret
        if total > self.swings[number]:
            for at in range(situation.first, situation.first + situation.count):
                self.tallies[at].regret *= self.swings[number] / total
        self.swings[number] = 0.0

    def expected(self, seat: int, replies: bool) -> float:
        """The seat's return if all play `average`, or if it alone plays a best reply."""
        tree = self.tree
        self.value_endings(seat)
        for number in range(tree.situation_count):
            situation = tree.situations[tree.situation_count - 1 - number]
            if situation.seat == seat:
                best, mean = self.values[situation.first], 0.0
                for at in range(situation.first, situation.first + situation.count):
                    best, mean = max(best, self.values[at]), mean + self.average[at] * self.values[at]
                self.values[situation.parent] += best if replies else mean
        return self.values[seat]
