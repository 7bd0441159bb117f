"""Plays from a leaf to the end, and keeps the scale of the results.

Playouts are the game's own uniform ones while those mostly find a winner. Where they do not, the search makes its own,
guided by a `Policy`.
"""

from math import sqrt

from gamedef.bots.search.policy import Policy
from gamedef.bots.search.rules import MOVES, RANDOM, RETURNS, TRACED, UNFINISHED, Rules
from gamedef.bots.search.subset import Record
from gamedef.native.abi import CHANCE, OVER

TRACE_ROOM = 2_048  # moves of one simulation that count as played later
SHORTEST_LIMIT = 400  # moves
TRIAL = 32  # uniform playouts before the first judgement of them
BLANK_SHARE = 0.3
DROUGHT = 8  # blank playouts in a row, after which they follow whims
MEMORY = 500.0  # results in a moving average
HALF_LATE = 200.0  # moves after which a win counts half
TRACED_WORK = 8


class Seat(Record):
    result: float  # of the latest simulation
    mean: float
    variance: float
    spread: float  # the scale of this player's results, never 0


class Playouts(Record):
    rules: Rules
    policy: Policy
    seats: list[Seat]
    gains: list[float]
    played: list[int]  # by `slot`: the latest simulation that had such a move
    played_mask: int
    trace: list[int]  # the simulation's moves as listed, with the mover in place of the weight
    length: int
    has_payoff: int
    limit: int  # moves

    count: int  # of simulations
    low: float  # the least and greatest result so far
    high: float
    ended: int
    longest: int  # of the playouts that ended
    uniform: int
    blank: int  # playouts that told nobody from anybody
    drought: int
    guided: int

    def slot(self, mover: int, moves: list[int], at: int) -> int:
        return self.rules.move_hash(mover, moves, at) & self.played_mask

    def record(self, mover: int, moves: list[int], at: int) -> None:
        if self.length < TRACE_ROOM:
            start = self.length * self.rules.width
            self.trace[start] = mover
            for word in range(1, self.rules.width):
                self.trace[start + word] = moves[at + word]
        self.length += 1

    def mark_played(self, start: int, end: int) -> None:
        """Those moves of the trace."""
        trace, width = self.trace, self.rules.width
        for number in range(start, min(end, TRACE_ROOM)):
            if trace[number * width] != CHANCE:
                self.played[self.slot(trace[number * width], trace, number * width)] = self.count

    def practise(self, start: list[int], work: int) -> int:
        """Plays whole games until that total of work, to train the policy. Gives 0 if the game needs none."""
        rules = self.rules
        while rules.work < work and not rules.halt and rules.load(start, 0):
            if self.uniform >= 2 * TRIAL and not self.guided:
                return 0
            self.length = 0
            self.play_out()
            self.sum_up()
        return 1

    def play_out(self) -> None:
        """From the state, to each seat's `result`."""
        began = self.length
        ended = self.play_guided() if self.guided else self.play_uniform()
        if ended:
            self.longest = max(self.longest, self.length - began)
        else:
            self.limit = min(self.limit, max(max(self.limit // 2, 2 * self.longest), SHORTEST_LIMIT))
            self.score_unfinished()
        blank = self.is_blank()
        self.drought = 0 if not blank or ended and self.low < self.high and self.has_payoff else self.drought + 1
        if not self.guided:
            self.uniform += 1
            self.blank += blank
            self.guided = self.uniform >= TRIAL and self.blank > BLANK_SHARE * self.uniform
        self.rules.work += TRACED_WORK * (self.length - began)

    def play_uniform(self) -> bool:
        rules = self.rules
        workspace = rules.workspace
        workspace[RANDOM], workspace[UNFINISHED], workspace[MOVES] = rules.draw(), 0, 0
        workspace[TRACED] = self.length
        result = rules.run_playouts(rules.state, workspace, 1, self.limit)
        rules.account(result, 1 + workspace[TRACED] - self.length)
        self.length = workspace[TRACED]
        if result < 0 or workspace[UNFINISHED]:
            return False
        self.score(workspace, RETURNS)
        return True

    def play_guided(self) -> bool:
        rules = self.rules
        whim = rules.draw() | 1 if self.drought >= DROUGHT and self.drought & 1 else 0
        for _ in range(self.limit):
            mover = rules.mover()
            if mover == OVER:
                self.score(rules.state, rules.returns_at)
                return True
            count = rules.list_legal()
            if count <= 0:
                break
            at = self.pick(mover, count, whim) * rules.width
            self.record(mover, rules.listed, at)
            if not rules.play(rules.listed, at):
                break
        return False

    def pick(self, mover: int, count: int, whim: int) -> int:
        """One of the listed moves."""
        if mover == CHANCE:
            return self.rules.by_weight(self.rules.listed, 0, count)
        return self.policy.pick(mover, count, whim) if self.guided and count > 1 else self.rules.below(count)

    def is_blank(self) -> bool:
        """Whether all have the same result, as in a draw, or in a game that is played alone or as one team."""
        alike = 0
        for seat in range(self.rules.players):
            alike += self.seats[seat].result == self.seats[0].result
        return alike == self.rules.players

    def score(self, returns: list[int], at: int) -> None:
        worth = 1.0 if self.has_payoff else HALF_LATE / (HALF_LATE + self.length)
        for seat in range(self.rules.players):
            self.set_result(seat, worth * returns[at + seat])

    def set_result(self, seat: int, result: float) -> None:
        self.seats[seat].result = result
        self.low = min(self.low, result) if self.ended else result
        self.high = max(self.high, result) if self.ended else result
        self.ended = 1

    def score_unfinished(self) -> None:
        """As a draw, or as near to one as the game's payoffs go."""
        for seat in range(self.rules.players):
            self.seats[seat].result = min(max(0.0, self.low), self.high) if self.has_payoff else 0.0

    def sum_up(self) -> None:
        """Call once a simulation has its results."""
        self.count += 1
        rate = 1.0 / min(float(self.count), MEMORY)
        for index in range(self.rules.players):
            seat = self.seats[index]
            gap = seat.result - seat.mean
            seat.mean += rate * gap
            seat.variance += rate * (gap * (seat.result - seat.mean) - seat.variance)
            seat.spread = max(sqrt(max(seat.variance, 0.0)), 0.1 * (self.high - self.low))
            if seat.spread <= 0:
                seat.spread = 1.0
            self.gains[index] = (seat.result - seat.mean) / seat.spread
        self.policy.learn(self.gains)
