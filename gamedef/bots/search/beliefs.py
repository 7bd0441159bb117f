"""Works out, from what a player has seen, the worlds that a search starts from: the states that the game may be in."""

from itertools import takewhile
from random import Random
from typing import NamedTuple

from gamedef.bots.search.kernel.mismatch import SampledValue
from gamedef.bots.search.kernel.rules import AT_MOVER, AT_STEP, SearchRules
from gamedef.bots.search.kernel.sampler import Evidence, GuessLogProbs, Sampler, SampleReplay
from gamedef.bots.search.simulator import Simulator
from gamedef.runtime.moves import MaskedMove
from gamedef.runtime.visibility import RedactedState, SeenMove

Observed = dict[int, RedactedState]  # earlier states, by the number of moves played

MIN_SAMPLES = 4
MAX_WORLDS = 4_096
MAX_INT64S = 1 << 21  # for the worlds, and as many again for the redacted states
MIN_RESCUE_WORK = 15_000_000  # the work for repairs is halved at each stage in which no sample fits, down to this
MAX_STAGE_WORK = 15_000_000


class ExactBelief:
    """For games that hide no moves but pending picks. There is one world, which follows the game move by move."""

    kernel_methods = (SearchRules.follow,)  # to compile before the clock starts

    def __init__(self, simulator: Simulator) -> None:
        self.simulator = simulator
        self._history: list[SeenMove] | None = None
        self._followed = 0  # how many of its moves led to the world

    def make_worlds(self, state: RedactedState, history: list[SeenMove], observed: Observed, seed: int) -> bool:
        """Sets the simulator's worlds. Returns False if none fits."""
        simulator, rules, model = self.simulator, self.simulator.rules, self.simulator.model
        known, self._history = self._history, None
        if history is not known:
            self._followed = 0
            rules.worlds[: len(model.start)] = model.start
        new = list(takewhile(lambda move: not isinstance(move, MaskedMove), history[self._followed :]))
        moves = simulator.int64s([number for move in new for number in model.encode_seen(move)])
        if not simulator.attempt(lambda: simulator.call(SearchRules.follow, rules, moves, len(new))):
            return False
        self._history, self._followed = history, self._followed + len(new)
        pending = self._followed < len(history)
        return bool(rules.steps[rules.worlds[AT_STEP]].together) if pending else rules.worlds[AT_MOVER] >= 0


class _Stage(NamedTuple):
    """The samples at the end of a stage."""

    length: int  # moves
    slots: int  # hidden moves
    guesses: list[int]
    fits: bool
    rescue_work: int  # for the next stage


class SampledBelief:
    """For games with hidden moves. It keeps samples of those moves from one choice to the next.

    The samples advance in stages, one for each state in which the player had a choice, and each stage has its own seed.
    So a bot that joins in mid-game, and observes the same states, arrives at the same samples.
    """

    kernel_methods = (SearchRules.view_hash, Sampler.advance)
    _stage: _Stage
    _latest_seen: int  # how many moves led to the latest state that the sampler was given

    def __init__(self, simulator: Simulator, seat: int, effort: int, seed: int) -> None:
        self.simulator, self._seat, self._effort, self._seed = simulator, seat, effort, seed
        host, model = simulator.host, simulator.model
        # This many of the latest moves may be pending picks, which will look different once they are shown.
        self._lag = len(model.program.players) - 1 if model.visibility.has_picks else 0
        self._sampler = sampler = host.new(Sampler)
        sampler.rules, sampler.viewer = simulator.rules, seat
        sampler.start = simulator.int64s(model.start)
        sampler.samples = max(MIN_SAMPLES, min(host.max_samples, int((effort / 10_000) ** 0.5)))
        sampler.weights, sampler.displaced = host.array(float, sampler.samples), host.array(int, simulator.rules.width)
        self._state: RedactedState | None = None  # of the latest call
        self._restart()

    def make_worlds(self, state: RedactedState, history: list[SeenMove], observed: Observed, seed: int) -> bool:
        """Sets the simulator's worlds. Returns False if it finds none that fits."""
        simulator, rules, sampler, length = self.simulator, self.simulator.rules, self._sampler, len(history)
        continues = length > self._latest_seen or length == self._latest_seen and state == self._state
        if 0 in observed or not continues or history[: len(self._settled)] != self._settled:
            self._restart()
        self._state = state
        self._add_moves(history)
        for played, seen in sorted((observed | {length: state}).items()):
            if played <= length:
                self._add_state(seen, played)
                if len(seen.legal) > 1 and played - self._lag > self._stage.length:
                    self._stage = self._advance(played - self._lag)
        stage = self._stage if self._stage.length == length else self._advance(length)
        if not stage.fits:
            return False
        worlds = min(MAX_WORLDS, max(sampler.samples, self._effort // 20_000)) if stage.slots else sampler.samples
        world_size = rules.size + rules.logs * (length + 16)
        simulator.allocate_worlds(worlds, max(rules.size, min(MAX_INT64S, worlds * world_size)))
        sampler.length, sampler.slots, sampler.previous_length = stage.length, stage.slots, self._stage.length
        sampler.target, effort = stage.guesses, self._effort // 6
        return simulator.attempt(lambda: simulator.call(Sampler.make_worlds, sampler, worlds, effort), seed) > 0

    def _restart(self) -> None:
        sampler, host = self._sampler, self.simulator.host
        self._stage = _Stage(0, 0, host.array(int, 0), True, host.rescue_work)
        self._settled: list[SeenMove] = []  # the start of the history, which can no longer change
        self._slots_before = [0]  # by move: how many earlier moves are hidden
        self._capacity = self._redacted_end = 0
        self._latest_seen = -1
        sampler.history = sampler.sights = sampler.slot_moves = sampler.redacted = host.array(int, 0)
        sampler.evidence = host.array(Evidence, 0)

    def _add_moves(self, history: list[SeenMove]) -> None:
        sampler, width, first = self._sampler, self.simulator.rules.width, len(self._settled)
        if len(history) >= self._capacity:
            self._grow(2 * len(history) + 32)
        del self._slots_before[first + 1 :]
        for number, move in enumerate(history[first:], first):
            hidden, slot = isinstance(move, MaskedMove), self._slots_before[-1]
            sampler.history[number * width : (number + 1) * width] = self.simulator.model.encode_seen(move)
            sampler.evidence[number].slot, sampler.slot_moves[slot] = slot if hidden else -1, number
            self._slots_before.append(slot + hidden)
        self._settled += history[first : max(0, len(history) - self._lag)]

    def _grow(self, capacity: int) -> None:
        """Enlarges the sampler's arrays, to hold that many moves."""
        simulator, host, sampler, width = self.simulator, self.simulator.host, self._sampler, self.simulator.rules.width
        evidence = host.array(Evidence, capacity)
        host.copy_structs(evidence, sampler.evidence, self._capacity)
        sampler.history = simulator.int64s(sampler.history[: self._capacity * width], capacity * width)
        sampler.slot_moves = simulator.int64s(sampler.slot_moves[: self._capacity], capacity)
        sight = simulator.rules.sight_size
        sampler.sights = simulator.int64s(sampler.sights[: self._capacity * sight], capacity * sight)
        sampler.evidence, self._capacity = evidence, capacity
        sampler.current, sampler.trial = host.new(SampleReplay), host.new(SampleReplay)
        for replay in (sampler.current, sampler.trial):
            replay.guesses, replay.alternative = host.array(int, capacity * width), host.array(int, width)
            replay.log_probs = host.array(GuessLogProbs, capacity)
            replay.missing, replay.surplus = host.new(SampledValue), host.new(SampledValue)

    def _add_state(self, state: RedactedState, played: int) -> None:
        """Gives the sampler the state that the player saw after that many moves, as evidence."""
        if played <= self._latest_seen:
            return
        simulator, rules, sampler = self.simulator, self.simulator.rules, self._sampler
        evidence, redacted = sampler.evidence[played], simulator.model.encode_state(state.position)
        rules.state[: rules.size], sight = redacted, simulator.model.encode_sight(state)
        rules.sight[: len(sight)] = sampler.sights[played * len(sight) : (played + 1) * len(sight)] = sight
        evidence.view_hash, evidence.redacted_at = simulator.host.call(SearchRules.view_hash, rules, self._seat), -1
        if listed := [number for move in state.legal for number in simulator.model.encode_move(move)]:
            simulator.reserve_moves(len(state.legal))
            rules.listed[: len(listed)] = listed
            evidence.moves_hash = simulator.host.call(SearchRules.moves_hash, rules, len(state.legal))
        start, end = self._redacted_end, self._redacted_end + rules.size
        if end <= MAX_INT64S:
            if end > len(sampler.redacted):
                sampler.redacted = simulator.int64s(sampler.redacted[:start], 4 * end)
            sampler.redacted[start:end] = redacted
            evidence.redacted_at, self._redacted_end = start, end
        self._latest_seen = played

    def _advance(self, length: int) -> _Stage:
        """The samples after `length` moves, made from those of the current stage."""
        simulator, sampler, before = self.simulator, self._sampler, self._stage
        sampler.length, sampler.slots, sampler.previous_length = length, self._slots_before[length], before.length
        sampler.source, sampler.source_slots = before.guesses, before.slots
        size = sampler.samples * sampler.slots * simulator.rules.width
        sampler.candidates, sampler.target = simulator.host.array(int, size), simulator.host.array(int, size)
        effort, seed = min(self._effort // 2, MAX_STAGE_WORK), Random(self._seed + length).getrandbits(62)
        fits = simulator.attempt(lambda: simulator.call(Sampler.advance, sampler, effort, before.rescue_work), seed)
        rescue_work = simulator.host.rescue_work if fits else max(MIN_RESCUE_WORK, before.rescue_work // 2)
        return _Stage(length, sampler.slots, sampler.target, bool(fits), rescue_work)
