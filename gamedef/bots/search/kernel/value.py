"""A learnt value: a network with one hidden layer, which judges a state just after a player's move.

All seats share its weights, as the features are turned to the side of the player who moved. If the game has a score,
the network learns only what is still to come, which is added to each seat's lead.
"""

from math import sqrt

from gamedef.bots.search.kernel.features import Features
from gamedef.bots.search.kernel.rules import AT_MOVER, AT_STEP, SearchRules, clamp
from gamedef.bots.search.kernel.subset import CFunction, Struct, Vector, copy
from gamedef.native.abi import OVER

NO_SCORE, SCORE, PAYOFF = range(3)  # what `read_score` gives
WIN_BONUS = 0.5  # what a win is worth beside a usual lead, which is 1
FAULTY_VALUE = -1e9
MAX_VALUE = 1_000.0
FIELD_WORK, FEATURE_WORK, OUTPUT_WORK = 2, 5, 15


class Value(Struct):
    rules: SearchRules
    features: Features
    inputs: int  # the features, then one for the lead, then one for each step that waits for a move
    lead_input: int
    step_inputs: list[int]  # by step
    turned: list[int]  # by seat, then input: the row of its weights
    weights: list[Vector]  # a row for each input, the bias, the hidden layer's floor, then a row for each seat's output
    hidden: list[
        Vector
    ]  # the hidden layer's sums for `saved`, without the lead and the step; then for the latest state
    read_score: CFunction  # see `hosts.scores`
    scoring: int
    has_payoff: int
    scale: float  # a usual lead at the end of a game
    sides: list[int]  # by seat: the same for players who win together
    carried: list[int]  # where the state holds the numbers that outlast a deal, and are worth something
    carried_count: int
    worths: list[float]  # by such a number, then by seat, in units of `scale`

    scores: list[int]  # by seat
    leads: list[float]  # by seat, in units of `scale`
    values: list[float]  # by seat, after `judge`
    by_move: list[float]  # the mover's values, after `best_move`
    saved: list[int]  # the state before the move that is being tried
    remembered: list[int]
    remembered_mover: int

    def best_move(self, count: int) -> int:
        """Tries each listed move, and returns the index of the best, or -1 if all meet a fault."""
        rules, best = self.rules, -1
        mover = rules.mover()
        copy(self.saved, 0, rules.state, 0, rules.size)
        self.hidden[0] = self.weights[self.inputs]
        self.add_features(mover, self.features.read(rules.state), 0)
        for index in range(count):
            self.by_move[index] = FAULTY_VALUE
            if not rules.halt and rules.play(rules.listed, index * rules.width):
                self.judge_change(mover, 1)
                self.by_move[index] = self.values[mover]
                if best < 0 or self.by_move[index] > self.by_move[best]:
                    best = index
            copy(rules.state, 0, self.saved, 0, rules.size)
        rules.work += count * (rules.size // 4)
        return best

    def remember(self, mover: int) -> None:
        copy(self.remembered, 0, self.rules.state, 0, self.rules.size)
        self.remembered_mover = mover
        self.rules.work += self.rules.size // 4

    def judge_remembered(self) -> None:
        self.hidden[1] = self.weights[self.inputs]
        self.add_features(self.remembered_mover, self.features.read(self.remembered), 1)
        self.judge(self.remembered, self.remembered_mover, self.rules.players)
        for number in range(0 if self.remembered[AT_MOVER] == OVER else self.carried_count):
            amount = float(self.remembered[self.carried[number]])
            for seat in range(self.rules.players):
                self.values[seat] += amount * self.worths[number * self.rules.players + seat]

    def judge_change(self, mover: int, seats: int) -> None:
        """Judges the current state, which one of the moves that `best_move` tried has made."""
        self.hidden[1] = self.hidden[0]
        self.add_features(mover, self.features.read_changes(self.saved, self.rules.state), 1)
        self.judge(self.rules.state, mover, seats)

    def add_features(self, mover: int, count: int, to: int) -> None:
        indexes, amounts, weights, turned = self.features.indexes, self.features.amounts, self.weights, self.turned
        hidden, first = self.hidden[to], mover * self.inputs
        for at in range(count):
            hidden += weights[turned[first + indexes[at]]] * amounts[at]
        self.hidden[to] = hidden
        self.rules.work += FIELD_WORK * self.features.field_count + FEATURE_WORK * count

    def judge(self, state: list[int], mover: int, seats: int) -> None:
        """Sets `values` for that many seats from the mover on, given the features' sums in `hidden[1]`."""
        rules, weights = self.rules, self.weights
        self.read_leads(state)
        if state[AT_MOVER] == OVER:
            self.judge_result(state)
            return
        hidden = (
            self.hidden[1] + weights[self.step_inputs[state[AT_STEP]]] + weights[self.lead_input] * self.leads[mover]
        )
        hidden = hidden.at_least(weights[self.inputs + 1])
        for later in range(seats):
            seat = mover + later if mover + later < rules.players else mover + later - rules.players
            self.values[seat] = self.leads[seat] + (hidden * weights[self.inputs + 2 + later]).total()
        rules.work += OUTPUT_WORK * (1 + seats)

    def judge_result(self, state: list[int]) -> None:
        for seat in range(self.rules.players):
            result = float(state[self.rules.returns_at + seat])
            self.values[seat] = self.leads[seat] + WIN_BONUS * result if self.scoring == SCORE else result / self.scale

    def read_leads(self, state: list[int]) -> None:
        """A payoff is its own lead. A score counts as far as it is ahead of the best other side's."""
        rules, scores = self.rules, self.scores
        if self.scoring == NO_SCORE:
            return
        failed = rules.charge(self.read_score(state, rules.workspace, scores), 1) < 0
        for seat in range(rules.players):
            rival, found = 0.0, False
            for other in range(rules.players if self.scoring == SCORE else 0):
                if self.sides[other] != self.sides[seat] and (not found or scores[other] > rival):
                    rival, found = float(scores[other]), True
            self.leads[seat] = 0.0 if failed else clamp((scores[seat] - rival) / self.scale, -MAX_VALUE, MAX_VALUE)

    def as_return(self, value: float) -> float:
        """A value in the units of the game's returns. Without a payoff, it is short of a certain win or loss."""
        return value * self.scale if self.has_payoff else value / sqrt(1.0 + value * value)
