"""Moves a player's samples on through the game, in a window that covers only its latest hidden moves.

What falls out of the window is kept as each sample's past. If no sample can be repaired, the window widens again.
"""

import zlib
from random import Random
from typing import NamedTuple

from gamedef.bots.search.evidence import EvidenceWriter
from gamedef.bots.search.kernel.guesses import Guesses
from gamedef.bots.search.kernel.habits import DECISIONS, TABLE_SIZE, Habits
from gamedef.bots.search.kernel.matches import Matches
from gamedef.bots.search.kernel.mismatch import MAX_VALUES, Value, Values
from gamedef.bots.search.kernel.mixer import Mixer
from gamedef.bots.search.kernel.repair import Repairer
from gamedef.bots.search.kernel.replay import Outcome, Replay
from gamedef.bots.search.kernel.sampler import Sampler
from gamedef.bots.search.kernel.window import FIGURES, TOTALS, Window
from gamedef.bots.search.model import to_bytes, to_int64s
from gamedef.bots.search.simulator import Simulator
from gamedef.dsl.program import RawMove

FIRST_REACH, MAX_REACH = 160, 1_280  # hidden moves
MIN_STRIDE, MAX_CHECKPOINTS, MAX_CHECKPOINT_INT64S = 4, 48, 1 << 13
MAX_INT64S = 1 << 21  # for a stage's samples
MIN_RESCUE_WORK = 15_000_000  # the work for repairs is halved at each stage in which no sample fits, down to this
NARROW_SHARE = 32  # a window that can still widen gets this fraction of that work
WIDE_SAMPLES = 4  # how many samples are tried in a widened window
DRAW_ROUNDS = 6  # of mixing, for a sample that is drawn alone
FEW_SLOTS = 16  # in a game with no more, that mixes them all, whether or not they bear on the present


class Stretch(NamedTuple):
    """A part of one sample's past."""

    first: int  # how many moves come before it
    packed: bytes  # its first checkpoint, then its guesses


class Stage(NamedTuple):
    """The samples after some number of moves."""

    window: Window
    rows: list[int]
    pasts: list[tuple[Stretch, ...]]  # by sample, oldest first
    fits: bool
    reach: int  # how many hidden moves the window keeps when it moves on
    rescue_work: int  # for the next stage
    first_checked: int  # see `Replay`
    habits: list[float]
    live: int  # the earliest slot that seems to bear on the present


class Samples:
    def __init__(self, simulator: Simulator, writer: EvidenceWriter, count: int) -> None:
        self._simulator, self._writer, self._count = simulator, writer, count
        host, rules = simulator.host, simulator.rules
        self._sampler = sampler = host.new(Sampler)
        replay, guesses, habits = host.new(Replay), host.new(Guesses), host.new(Habits)
        habits.rules, habits.taken = rules, host.array(int, DECISIONS)
        sampler.rules, sampler.repairer, sampler.mixer = rules, host.new(Repairer), host.new(Mixer)
        sampler.replay, sampler.weights, sampler.parents = replay, host.array(float, count), host.array(int, count)
        sampler.repairer.word = host.new(Value)
        for part in (sampler.repairer, sampler.mixer):
            part.rules, part.replay, part.guesses, part.habits = rules, replay, guesses, habits
        replay.rules, replay.evidence, replay.guesses, replay.matches = (
            rules,
            writer.evidence,
            guesses,
            host.new(Matches),
        )
        guesses.rules, guesses.evidence = rules, writer.evidence
        replay.outcome, replay.trial = host.new(Outcome), host.new(Outcome)
        for outcome in (replay.outcome, replay.trial):
            outcome.missing, outcome.surplus = host.new(Values), host.new(Values)
            for values in (outcome.missing, outcome.surplus):
                values.items = host.array(Value, MAX_VALUES)
            outcome.alternative = host.array(int, rules.width)

    def start(self) -> Stage:
        simulator, start, size = self._simulator, self._simulator.model.start, self._simulator.rules.size
        window = self._window(0, 0, len(start) - size)
        rows = simulator.int64s([0, *start[:size], *[0] * TOTALS, *start[size:]] * self._count)
        habits = simulator.host.array(float, TABLE_SIZE)
        return Stage(window, rows, [()] * self._count, False, FIRST_REACH, simulator.host.rescue_work, 0, habits, 0)

    def advance(self, source: Stage, length: int, effort: int, seed: int) -> Stage:
        """The samples after `length` moves. They depend only on the arguments and the evidence."""
        if not source.fits and source.window.length:
            # One view that it cannot explain must not cost it the rest of the game.
            source = source._replace(first_checked=min(source.window.length + 1, length))
        first = self._next_first(source)
        if first > source.window.first:
            source = source._replace(reach=max(FIRST_REACH, source.reach * 3 // 4))
        stage = self._run(source, first, length, effort, seed)
        while not stage.fits and first:
            source = self._widened(source, 4 * (stage.window.slots - stage.window.first_slot), first)
            first = source.window.first
            stage = self._run(source, first, length, effort, seed)._replace(reach=min(2 * source.reach, MAX_REACH))
        return stage

    def make_worlds(self, stage: Stage, worlds: int, effort: int, seed: int) -> bool:
        simulator, sampler = self._simulator, self._sampler
        self._use(stage.window, stage)
        sampler.target, sampler.samples = stage.rows, len(stage.pasts)
        return simulator.attempt(lambda: simulator.call(Sampler.make_worlds, sampler, worlds, effort), seed) > 0

    def draw_guesses(self, stage: Stage, effort: int, seed: int) -> list[RawMove]:
        """Picks one sample of a stage that fits, varies it, and gives its guess for each hidden move of the game."""
        simulator, window = self._simulator, stage.window
        sample = Random(seed).randrange(len(stage.pasts))
        row = simulator.int64s(stage.rows[sample * window.size : (sample + 1) * window.size])
        simulator.allocate_worlds(DRAW_ROUNDS, DRAW_ROUNDS * (simulator.rules.size + window.size - window.log_at))
        live = stage.live if window.slots > FEW_SLOTS else 0
        self.make_worlds(stage._replace(rows=row, pasts=[()], live=live), DRAW_ROUNDS, effort, seed)
        parts = [to_int64s(zlib.decompress(each.packed))[window.checkpoint_size :] for each in stage.pasts[sample]]
        parts.append(self._sampler.replay.kept[window.guesses_at : window.log_at])
        return [
            simulator.model.decode_move(part, at) for part in parts for at in range(0, len(part), window.guess_size)
        ]

    def _run(self, source: Stage, first: int, length: int, effort: int, seed: int) -> Stage:
        simulator, sampler, host, old = self._simulator, self._sampler, self._simulator.host, source.window
        rescue, log_room = source.rescue_work // (NARROW_SHARE if first else 1), old.size - old.log_at
        sampler.source, sampler.source_window, sampler.sources = source.rows, old, len(source.pasts)
        sampler.replay.previous_length = old.length
        while True:
            self._use(window := self._window(first, length, log_room), source)
            sampler.samples = max(1, min(self._count, MAX_INT64S // window.size))
            sampler.candidates = host.array(int, sampler.sources * window.size)
            sampler.target = host.array(int, sampler.samples * window.size)
            fits = simulator.attempt(lambda: simulator.call(Sampler.advance, sampler, effort, rescue), seed)
            if not sampler.replay.log_full:
                break
            log_room = 2 * log_room + 64
        parents = sampler.parents[: sampler.samples]
        pasts = {parent: self._past(source, parent, first) for parent in set(parents)}
        return source._replace(
            window=window,
            rows=sampler.target,
            pasts=[pasts[parent] for parent in parents],
            fits=bool(fits),
            rescue_work=host.rescue_work if fits else max(MIN_RESCUE_WORK, source.rescue_work // 2),
            habits=sampler.mixer.habits.table,
            live=sampler.mixer.found if sampler.mixer.found < window.slots else source.live,
        )

    def _use(self, window: Window, stage: Stage) -> None:
        replay, host = self._sampler.replay, self._simulator.host
        replay.window = replay.guesses.window = window
        replay.kept, replay.guesses.row = host.array(int, window.size), host.array(int, window.size)
        replay.log_full, replay.first_checked = 0, stage.first_checked
        self._sampler.habits, self._sampler.live = stage.habits, stage.live
        self._sampler.mixer.habits.table = host.array(float, TABLE_SIZE)

    def _window(self, first: int, length: int, log_room: int) -> Window:
        rules, window = self._simulator.rules, self._simulator.host.new(Window)
        window.first, window.first_slot = first, self._writer.slots_before(first)
        window.length, window.slots = length, self._writer.slots_before(length)
        most, window.stride = max(2, min(MAX_CHECKPOINTS, MAX_CHECKPOINT_INT64S // rules.size)), MIN_STRIDE
        while window.stride * most < length - first:
            window.stride *= 2  # so that the checkpoints are among those of the stage before
        window.last = -((first - length) // window.stride)
        window.checkpoint_size, window.guess_size = rules.size + TOTALS, rules.width + FIGURES
        window.guesses_at = Window.checkpoint_at(window, window.last + 1)
        window.log_at = Window.guess_at(window, window.slots)
        window.size = window.log_at + log_room
        return window

    def _next_first(self, stage: Stage) -> int:
        """Where the next window begins. It moves seldom, and to a checkpoint."""
        window = stage.window
        if not stage.fits or window.slots - window.first_slot < stage.reach * 3 // 2:
            return window.first
        oldest = self._writer.evidence.slot_moves[window.slots - stage.reach]
        return oldest - (oldest - window.first) % window.stride

    def _past(self, stage: Stage, sample: int, first: int) -> tuple[Stretch, ...]:
        """A sample's past, for a window that begins after `first` moves."""
        window, at = stage.window, sample * stage.window.size
        if first == window.first:
            return stage.pasts[sample]
        checkpoint = stage.rows[at + 1 : at + 1 + window.checkpoint_size]
        guesses = stage.rows[at + window.guesses_at : at + Window.guess_at(window, self._writer.slots_before(first))]
        return *stage.pasts[sample], Stretch(window.first, zlib.compress(to_bytes(checkpoint + guesses), 1))

    def _widened(self, stage: Stage, slots: int, first: int) -> Stage:
        """Some of the samples, unchecked, in a window that begins before `first`, and about that many slots back."""
        old, count = stage.window, len(stage.pasts)
        starts = [stretch.first for stretch in stage.pasts[0]] + [old.first]
        far = (at for at, start in enumerate(starts) if self._writer.slots_before(start) <= old.slots - slots)
        left = max((at for at in far if starts[at] < first), default=0)  # how many stretches stay in the past
        window, rows, pasts = self._window(starts[left], old.length, old.size - old.log_at), [], []
        for sample in range(0, count, -(-count // WIDE_SAMPLES)):
            row = stage.rows[sample * old.size : (sample + 1) * old.size]
            parts = [to_int64s(zlib.decompress(stretch.packed)) for stretch in stage.pasts[sample][left:]]
            parts.append(row[1 : 1 + old.checkpoint_size] + row[old.guesses_at :])
            rows += [3 * window.first, *parts[0][: old.checkpoint_size], *[0] * (window.last * old.checkpoint_size)]
            for part in parts:
                rows += part[old.checkpoint_size :]
            pasts.append(stage.pasts[sample][:left])
        return stage._replace(window=window, rows=self._simulator.int64s(rows), pasts=pasts, fits=False)
