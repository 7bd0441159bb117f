"""Plays from a leaf to the end, and learns from every simulation which moves go with good results.

Playouts are the game's own uniform ones while those mostly find a winner. Where they do not, the search makes its own,
which favour the moves that have done well (move-average sampling).
"""

from math import sqrt

from gamedef.native.abi import CHANCE, OVER
from gamedef.native.search.rules import MOVES, RANDOM, RETURNS, TRACED, UNFINISHED, Rules, mix
from gamedef.native.search.subset import Record

TRACE_ROOM = 2_048  # moves of one simulation that are learned from
SHORTEST_LIMIT = 400  # moves
TRIAL = 12  # uniform playouts before the first judgement of them
BLANK_SHARE = 0.3
STRAY = 0.2  # how often a guided move is uniform instead
MEMORY = 1000.0  # results in a moving average
KIN = 8.0  # how many results of its own a move needs to outweigh those of moves that share its parameters
DOUBT = 0.5
HASTE = 0.4  # the most that a win loses by coming late
HALF_LATE = 200.0  # moves
TRACED_WORK, WEIGHED_WORK = 8, 4


class Note(Record):
    """What is known of one player's move, or of one value of a parameter, wherever it was played."""

    seen: int  # the latest simulation that had it
    count: float
    gain: float  # over that player's usual result
    promise: float  # the gain, with its kin's where the count is low
    trust: float


class Seat(Record):
    result: float  # of the latest simulation
    mean: float
    variance: float
    spread: float  # the scale of this player's results, never 0


class Playouts(Record):
    rules: Rules
    seats: list[Seat]
    notes: list[Note]
    note_mask: int
    trace: list[int]  # the simulation's moves as listed, with the mover in place of the weight
    length: int
    has_payoff: int
    limit: int  # moves

    count: int  # of simulations
    low: float  # the least and greatest return so far
    high: float
    ended: int
    longest: int  # of the playouts that ended
    uniform: int
    blank: int  # uniform playouts that told nobody from anybody
    guided: int

    def slot(self, mover: int, moves: list[int], at: int) -> int:
        return self.rules.move_hash(mover, moves, at) & self.note_mask

    def record(self, mover: int, moves: list[int], at: int) -> None:
        if self.length < TRACE_ROOM:
            start = self.length * self.rules.width
            self.trace[start] = mover
            for word in range(1, self.rules.width):
                self.trace[start + word] = moves[at + word]
        self.length += 1

    def play_out(self) -> None:
        """From the state, to each seat's `result`."""
        rules, began = self.rules, self.length
        if self.guided:
            ended = self.play_guided()
        else:
            ended = self.play_uniform()
            self.uniform += 1
            self.blank += not ended or self.is_blank()
            self.guided = self.uniform >= TRIAL and self.blank > BLANK_SHARE * self.uniform
        if ended:
            self.longest = max(self.longest, self.length - began)
        else:
            self.limit = min(self.limit, max(max(self.limit // 2, 2 * self.longest), SHORTEST_LIMIT))
            self.score_unfinished()
        rules.work += TRACED_WORK * (self.length - began)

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
        whim = rules.draw()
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
        """One of the listed moves. A whim lasts a whole playout, and so gets far where a random walk would not."""
        rules = self.rules
        if mover == CHANCE:
            return rules.by_weight(rules.listed, 0, count)
        if count == 1 or not self.guided or rules.fraction() < STRAY:
            return rules.below(count)
        best, most, doubt = 0, -1e300, DOUBT * self.seats[mover].spread / (1 << 15)
        for index in range(count):
            slot = self.slot(mover, rules.listed, index * rules.width)
            note = self.notes[slot]
            luck = ((slot + 1) * (whim | 1) >> 30 & 0xFFFF) - (1 << 15)
            merit = note.promise + doubt * (1.0 - note.trust) * luck
            if merit > most:
                best, most = index, merit
        rules.work += WEIGHED_WORK * count
        return best

    def is_blank(self) -> bool:
        """Whether all have the same result, as in a draw, or in a game that is played alone or as one team."""
        alike = 0
        for seat in range(self.rules.players):
            alike += self.seats[seat].result == self.seats[0].result
        return alike == self.rules.players

    def score(self, returns: list[int], at: int) -> None:
        worth = 1.0 if self.has_payoff else 1.0 - HASTE * self.length / (self.length + HALF_LATE)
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
        """Call once a simulation has its results, before `learn`."""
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

    def learn(self, start: int, end: int) -> None:
        """From those moves of the trace."""
        rules, trace = self.rules, self.trace
        for number in range(start, min(end, TRACE_ROOM)):
            at = number * rules.width
            mover = trace[at]
            if mover == CHANCE:
                continue
            note = self.notes[self.slot(mover, trace, at)]
            note.seen = self.count
            if self.guided:
                self.appraise(note, mover, at)

    def appraise(self, note: Note, mover: int, at: int) -> None:
        trace, seat = self.trace, self.seats[mover]
        gain, kin, arity = seat.result - seat.mean, 0.0, self.rules.actions[trace[at + 1]].arity
        average(note, gain)
        if arity > 1:
            for word in range(arity):
                shared = self.notes[mix(mix(mover + (word << 8), trace[at + 1]), trace[at + 2 + word]) & self.note_mask]
                average(shared, gain)
                kin += shared.gain / arity
        note.promise = (note.gain * note.count + kin * KIN) / (note.count + KIN)
        note.trust = 1.0 - 1.0 / sqrt(1.0 + note.count)


def average(note: Note, gain: float) -> None:
    note.count = min(note.count + 1.0, MEMORY)
    note.gain += (gain - note.gain) / note.count
