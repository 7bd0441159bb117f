"""Works out, from what a player has seen, the states that a search may start from."""

from itertools import takewhile
from random import Random
from typing import Any, NamedTuple

from gamedef.bots.search.misfits import Clue, Misfit
from gamedef.bots.search.rules import AT_MOVER, AT_STEP, Rules
from gamedef.bots.search.sampler import ANY, Moment, Odds, Replay, Sampler
from gamedef.bots.simulator import Simulator
from gamedef.runtime.moves import HIDDEN

View = dict[str, Any]

FEWEST_SAMPLES = 4
MOST_WORLDS = 4_096
MOST_WORDS = 1 << 21  # of worlds, and again of pictures
LEAST_RESCUE = 15_000_000  # work, when no sample has fitted for a long time
MOST_STAGE_EFFORT = 15_000_000


class Certainty:
    """Where only pending picks are ever hidden, there is one world, which follows the game move by move."""

    methods = (Rules.follow,)

    def __init__(self, simulator: Simulator) -> None:
        self._simulator = simulator
        self._followed: list[str] | None = None

    def prepare(self, view: View, history: list[str], seed: int) -> bool:
        """Sets the simulator's worlds. False if there is none."""
        simulator, rules, blueprint = self._simulator, self._simulator.rules, self._simulator.blueprint
        followed, self._followed = self._followed, None
        if followed is None or history[: len(followed)] != followed:
            followed, rules.world_count = [], 1
            rules.worlds[: len(blueprint.start)] = blueprint.start
        new = list(takewhile(lambda words: HIDDEN not in words, history[len(followed) :]))
        moves = simulator.numbers([number for words in new for number in blueprint.move(words)])

        def follow() -> int:
            rules.world_count = 1
            return simulator.call(Rules.follow, rules, moves, len(new))

        if not simulator.attempt(follow):
            return False
        followed += new
        self._followed = followed
        pending = len(followed) < len(history)
        return bool(rules.stops[rules.worlds[AT_STEP]].together) if pending else rules.worlds[AT_MOVER] >= 0


class _Stage(NamedTuple):
    """The samples after some of the moves."""

    length: int
    slots: int
    guesses: list[int]
    fits: bool
    rescue: int


class Belief:
    """Keeps samples of the hidden moves from one choice to the next.

    They advance in stages, one for each choice that the player was seen to have, and each with lots of its own. So a
    bot that joins in mid-game and is shown the same views comes to the same samples.
    """

    methods = (Rules.sight, Sampler.advance)
    _stage: _Stage
    _latest_view: int

    def __init__(self, simulator: Simulator, seat: int, effort: int, seed: int) -> None:
        self._simulator, self._seat, self._effort, self._seed = simulator, seat, effort, seed
        program = simulator.blueprint.program
        # The latest moves may be pending picks, whose words are yet to change.
        self._lag = len(program.players) - 1 if simulator.blueprint.has_picks else 0
        self._sampler = sampler = simulator.host.new(Sampler)
        sampler.rules, sampler.viewer = simulator.rules, seat
        sampler.start = simulator.numbers(simulator.blueprint.start)
        sampler.kinds = simulator.numbers(simulator.blueprint.kinds)
        sampler.samples = max(FEWEST_SAMPLES, min(simulator.host.most_samples, int((effort / 10_000) ** 0.5)))
        sampler.weights = simulator.host.array(float, sampler.samples)
        sampler.spare = simulator.host.array(int, simulator.rules.width)
        self._unread: dict[int, View] = {}
        self._view: View = {}
        self._restart()

    def observe(self, view: View, played: int) -> None:
        if not played:
            self._unread = {}
            self._restart()
        self._unread[played] = view

    def prepare(self, view: View, history: list[str], seed: int) -> bool:
        """Sets the simulator's worlds. False if it finds none."""
        simulator, rules, sampler = self._simulator, self._simulator.rules, self._sampler
        again = len(history) == self._latest_view and view != self._view
        if again or len(history) < self._latest_view or history[: len(self._settled)] != self._settled:
            self._restart()
        self._unread[len(history)] = self._view = view
        self._tell(history)
        for played, seen in sorted(self._unread.items()):
            if played <= len(history):
                self._show(seen, played)
                if len(seen["moves"]) > 1 and played - self._lag > self._stage.length:
                    self._stage = self._advance(played - self._lag)
        self._unread = {}
        stage = self._stage if self._stage.length == len(history) else self._advance(len(history))
        if not stage.fits:
            return False
        worlds = min(MOST_WORLDS, max(sampler.samples, self._effort // 20_000)) if stage.slots else sampler.samples
        each = rules.size + rules.logs * (len(history) + 16)
        simulator.room_for_worlds(worlds, max(rules.size, min(MOST_WORDS, worlds * each)))
        self._ready(stage.length, stage.slots)
        sampler.target = stage.guesses
        return simulator.attempt(lambda: simulator.call(Sampler.emit, sampler, worlds, self._effort // 6), seed) > 0

    def _restart(self) -> None:
        sampler, host = self._sampler, self._simulator.host
        self._stage = _Stage(0, 0, host.array(int, 0), True, host.rescue)
        self._settled: list[str] = []  # the moves told whose words will not change
        self._slots_before = [0]  # by move
        self._room = self._picture_room = self._picture_words = 0
        self._latest_view = -1
        sampler.told = sampler.slot_moves = sampler.pictures = host.array(int, 0)
        sampler.moments = host.array(Moment, 0)

    def _tell(self, history: list[str]) -> None:
        sampler, width, first = self._sampler, self._simulator.rules.width, len(self._settled)
        if len(history) >= self._room:
            self._grow(2 * len(history) + 32)
        del self._slots_before[first + 1 :]
        for number in range(first, len(history)):
            move, slot = self._simulator.blueprint.move(history[number]), self._slots_before[-1]
            sampler.told[number * width : (number + 1) * width] = move
            sampler.moments[number].slot, sampler.slot_moves[slot] = slot if ANY in move else -1, number
            self._slots_before.append(slot + (ANY in move))
        self._settled += history[first : max(0, len(history) - self._lag)]

    def _grow(self, room: int) -> None:
        simulator, sampler, width = self._simulator, self._sampler, self._simulator.rules.width
        moments = simulator.host.array(Moment, room)
        for number in range(self._room):
            moments[number] = sampler.moments[number]
        sampler.told = simulator.numbers(sampler.told[: self._room * width], room * width)
        sampler.slot_moves = simulator.numbers(sampler.slot_moves[: self._room], room)
        sampler.moments, self._room = moments, room
        sampler.current, sampler.trial = simulator.host.new(Replay), simulator.host.new(Replay)
        for replay in (sampler.current, sampler.trial):
            replay.guesses, replay.rival = simulator.host.array(int, room * width), simulator.host.array(int, width)
            replay.odds, replay.misfit = simulator.host.array(Odds, room), simulator.host.new(Misfit)
            replay.misfit.missing, replay.misfit.surplus = simulator.host.new(Clue), simulator.host.new(Clue)

    def _show(self, view: View, played: int) -> None:
        if played <= self._latest_view:
            return
        simulator, rules, sampler = self._simulator, self._simulator.rules, self._sampler
        moment, picture = sampler.moments[played], simulator.blueprint.picture(view, self._seat)
        rules.state[: rules.size] = picture
        moment.sight, moment.picture = simulator.host.call(Rules.sight, rules, self._seat), -1
        if menu := [number for words in view["moves"] for number in simulator.blueprint.move(words)]:
            simulator.room_to_list(len(view["moves"]))
            rules.listed[: len(menu)] = menu
            moment.menu = simulator.host.call(Rules.menu, rules, len(view["moves"]))
        start, end = self._picture_words, self._picture_words + rules.size
        if end <= MOST_WORDS:
            if end > self._picture_room:
                sampler.pictures, self._picture_room = simulator.numbers(sampler.pictures[:start], 4 * end), 4 * end
            sampler.pictures[start:end] = picture
            moment.picture, self._picture_words = start, end
        self._latest_view = played

    def _ready(self, length: int, slots: int) -> None:
        sampler = self._sampler
        sampler.length, sampler.slots, sampler.earlier_length = length, slots, self._stage.length

    def _advance(self, length: int) -> _Stage:
        simulator, sampler, before = self._simulator, self._sampler, self._stage
        self._ready(length, self._slots_before[length])
        sampler.source, sampler.source_slots = before.guesses, before.slots
        words = sampler.samples * sampler.slots * simulator.rules.width
        sampler.pool, sampler.target = simulator.host.array(int, words), simulator.host.array(int, words)
        effort, seed = min(self._effort // 2, MOST_STAGE_EFFORT), Random(self._seed + length).getrandbits(62)
        fits = simulator.attempt(lambda: simulator.call(Sampler.advance, sampler, effort, before.rescue), seed)
        rescue = simulator.host.rescue if fits else max(LEAST_RESCUE, before.rescue // 2)
        return _Stage(length, sampler.slots, sampler.target, bool(fits), rescue)
