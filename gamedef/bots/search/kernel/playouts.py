"""Plays from a leaf to the end of the game, and keeps statistics of the results.

Playouts are the compiled game's own uniform ones as long as those mostly have a winner. Otherwise they are guided: the
search plays them itself, with a `Policy`. Where a `Value` has been learnt, they stop at the end of a turn or of a
deal, and it judges the rest.
"""

from math import sqrt

from gamedef.bots.search.kernel.policy import Policy
from gamedef.bots.search.kernel.rules import MOVES, RANDOM, RETURNS, TRACED, UNFINISHED, SearchRules, clamp
from gamedef.bots.search.kernel.subset import Struct
from gamedef.bots.search.kernel.value import Value
from gamedef.native.abi import CHANCE, OVER

TRACE_CAPACITY = 2_048  # how many moves of one simulation RAVE takes into account
RAVE_BUCKETS = 1 << 13  # RAVE tells moves apart by a hash, which has this many values
MIN_MOVE_LIMIT = 400
TRIAL_PLAYOUTS = 32  # at least this many playouts are uniform
MAX_TIE_SHARE = 0.3  # with more ties than this, playouts become guided
MAX_TIE_STREAK = 8  # after this many ties in a row, every other guided playout has noise
AVERAGE_WINDOW = 500.0  # results in a moving average
DISCOUNT_MOVES = 200.0  # a win after this many moves counts half
TRACED_WORK = 8
TO_THE_END, TO_THE_DEAL, TO_THE_TURN = range(3)  # how far playouts go
DEAL_MOVES = 16  # this many moves of chance in a row count as a new deal
MAX_TURN_MOVES = 16


class SeatStats(Struct):
    result: float  # of the latest simulation
    mean: float
    variance: float
    spread: float  # the scale of this player's results, never 0


class Playouts(Struct):
    entry_points = ("train",)

    rules: SearchRules
    policy: Policy
    value: Value  # unless playouts go to the end
    reach: int
    seats: list[SeatStats]
    advantages: list[float]  # by seat: how much better than usual the latest result was
    last_played: list[int]  # by `rave_bucket`: the number of the latest simulation that had such a move
    length: int  # of the current simulation, in moves
    chance_moves: int  # since a player last moved
    has_payoff: int
    limit: int  # a playout is cut off after this many moves

    count: int  # of simulations
    low: float  # the least and greatest result so far
    high: float
    has_range: int  # whether any game has ended, so that `low` and `high` are set
    longest: int  # the most moves of a playout that ended
    uniform_count: int  # of uniform playouts
    tie_count: int  # of those that were ties
    tie_streak: int
    guided: int  # whether playouts follow the policy

    def rave_bucket(self, mover: int, moves: list[int], at: int) -> int:
        return self.rules.move_hash(mover, moves, at) & RAVE_BUCKETS - 1

    def record(self, mover: int, moves: list[int], at: int) -> None:
        if self.length < TRACE_CAPACITY:
            trace, start = self.rules.trace, self.length * self.rules.width
            trace[start] = mover
            for field in range(1, self.rules.width):
                trace[start + field] = moves[at + field]
        self.length += 1

    def mark_played(self, start: int, end: int) -> None:
        """Notes for RAVE that the moves of the trace from `start` to `end` were played in this simulation."""
        trace, width = self.rules.trace, self.rules.width
        for number in range(start, min(end, TRACE_CAPACITY)):
            if trace[number * width] != CHANCE:
                self.last_played[self.rave_bucket(trace[number * width], trace, number * width)] = self.count

    def train(self, start: list[int], work: int) -> int:
        """Trains the policy on whole games until the total `work` is reached. Returns 0 if no policy is needed."""
        rules = self.rules
        while rules.work < work and not rules.halt and rules.load(start, 0):
            if self.uniform_count >= 2 * TRIAL_PLAYOUTS and not self.guided:
                return 0
            self.length = 0
            self.play_out()
            self.update_stats()
        return 1

    def play_out(self) -> None:
        """Plays on from the current state, and sets each seat's `result`."""
        began = self.length
        if self.reach == TO_THE_TURN:
            self.play_turn()
            return
        ended = self.play_guided() if self.guided else self.play_uniform()
        if ended:
            self.longest = max(self.longest, self.length - began)
        else:
            self.limit = min(self.limit, max(max(self.limit // 2, 2 * self.longest), MIN_MOVE_LIMIT))
            self.score_unfinished()
        tied = self.is_tie()
        self.tie_streak = 0 if not tied or ended and self.low < self.high and self.has_payoff else self.tie_streak + 1
        if not self.guided:
            self.uniform_count += 1
            self.tie_count += tied
            self.guided = self.uniform_count >= TRIAL_PLAYOUTS and self.tie_count > MAX_TIE_SHARE * self.uniform_count
        self.rules.work += TRACED_WORK * (self.length - began)

    def play_uniform(self) -> bool:
        rules = self.rules
        workspace = rules.workspace
        workspace[RANDOM], workspace[UNFINISHED], workspace[MOVES] = rules.random_bits(), 0, 0
        workspace[TRACED] = self.length
        result = rules.run_playouts(rules.state, workspace, 1, self.limit)
        rules.charge(result, 1 + workspace[TRACED] - self.length)
        self.length = workspace[TRACED]
        if result < 0 or workspace[UNFINISHED]:
            return False
        self.score(workspace, RETURNS)
        return True

    def play_guided(self) -> bool:
        rules = self.rules
        noise = rules.random_bits() | 1 if self.tie_streak >= MAX_TIE_STREAK and self.tie_streak & 1 else 0
        for _ in range(self.limit):
            mover = rules.mover()
            if mover == OVER:
                self.score(rules.state, rules.returns_at)
                return True
            if self.is_new_deal():
                self.score_by_value()
                return True
            count = rules.list_legal()
            if count <= 0:
                break
            at = self.draw_move(mover, count, noise) * rules.width
            self.record(mover, rules.listed, at)
            if not rules.play(rules.listed, at):
                break
            self.note_move(mover)
        return False

    def play_turn(self) -> None:
        """Plays the moves that the value likes best, until another player is to choose. They may read every secret."""
        rules, player, choices = self.rules, CHANCE, 0
        for _ in range(self.limit):
            mover = rules.mover()
            if mover == OVER:
                self.score(rules.state, rules.returns_at)
                return
            if choices and (mover != player or choices == MAX_TURN_MOVES) and mover != CHANCE:
                self.score_by_value()
                return
            count = rules.list_legal()
            if count <= 0:
                break
            index = self.draw_move(mover, count, 0) if mover == CHANCE else self.value.best_move(count)
            if index < 0 or not rules.play(rules.listed, index * rules.width):
                break
            self.note_move(mover)
            if mover != CHANCE:
                player, choices = mover, choices + 1
        self.score_unfinished()

    def note_move(self, mover: int) -> None:
        """Call it after each move of a simulation. The value judges only a state that a player's move has just made."""
        self.chance_moves = self.chance_moves + 1 if mover == CHANCE else 0
        if self.reach and mover != CHANCE:
            self.value.remember(mover)

    def is_new_deal(self) -> bool:
        return self.reach == TO_THE_DEAL and self.chance_moves >= DEAL_MOVES

    def score_by_value(self) -> None:
        self.value.judge_remembered()
        for seat in range(self.rules.players):
            self.seats[seat].result = self.value.as_return(self.value.values[seat])

    def draw_move(self, mover: int, count: int, noise: int) -> int:
        """Draws the index of one of the `count` legal moves."""
        if mover == CHANCE:
            return self.rules.draw_by_weight(self.rules.listed, 0, count)
        if self.guided and count > 1:
            return self.policy.draw_move(mover, count, noise)
        return self.rules.random_below(count)

    def is_tie(self) -> bool:
        """Whether all have the same result, as in a draw, or in a game that is played alone or as one team."""
        alike = 0
        for seat in range(self.rules.players):
            alike += self.seats[seat].result == self.seats[0].result
        return alike == self.rules.players

    def score(self, returns: list[int], at: int) -> None:
        discount = 1.0 if self.has_payoff else DISCOUNT_MOVES / (DISCOUNT_MOVES + self.length)
        for seat in range(self.rules.players):
            self.set_result(seat, discount * returns[at + seat])

    def set_result(self, seat: int, result: float) -> None:
        self.seats[seat].result = result
        self.low = min(self.low, result) if self.has_range else result
        self.high = max(self.high, result) if self.has_range else result
        self.has_range = 1

    def score_unfinished(self) -> None:
        """Scores a game that was cut off, or met a fault, as a draw: 0, or the nearest to 0 in the payoffs' range."""
        for seat in range(self.rules.players):
            self.seats[seat].result = clamp(0.0, self.low, self.high) if self.has_payoff else 0.0

    def update_stats(self) -> None:
        """Adds a simulation's results to the moving averages, and lets the policy learn from them."""
        self.count += 1
        rate = 1.0 / min(float(self.count), AVERAGE_WINDOW)
        for index in range(self.rules.players):
            seat = self.seats[index]
            gap = seat.result - seat.mean
            seat.mean += rate * gap
            seat.variance += rate * (gap * (seat.result - seat.mean) - seat.variance)
            seat.spread = max(sqrt(max(seat.variance, 0.0)), 0.1 * (self.high - self.low))
            if seat.spread <= 0:
                seat.spread = 1.0
            self.advantages[index] = (seat.result - seat.mean) / seat.spread
        self.policy.learn(self.advantages)
