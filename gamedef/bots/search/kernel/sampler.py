"""Finds worlds that fit what one player has seen, by replaying the game with guesses for what they did not see.

It is a particle filter. A sample has a guess for each hidden move. As the game goes on, samples are weighted by the
probability of the chance moves that were seen, those that no longer fit are repaired, and all are mixed.
"""

from math import exp

from gamedef.bots.search.kernel.habits import TABLE_SIZE
from gamedef.bots.search.kernel.mixer import Mixer
from gamedef.bots.search.kernel.repair import Repairer
from gamedef.bots.search.kernel.replay import Replay
from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import Struct, copy
from gamedef.bots.search.kernel.window import Window

SCATTER = 131  # a prime above the number of samples. Neighbours are often alike, so repairs go round in this step
FIRST_RESCUE_WORK, RESCUE_REPLAYS = 2_000_000, 50  # the first candidate gets at least both, when none fits
STAGE_STEPS, WORLD_STEPS = 8, 4  # the most Metropolis steps for each slot


class Sampler(Struct):
    entry_points = ("advance", "make_worlds")

    rules: SearchRules
    replay: Replay
    repairer: Repairer
    mixer: Mixer

    habits: list[float]  # as they were before this call
    live: int  # likewise: see `Mixer.found`
    source: list[int]  # the previous stage's samples
    source_window: Window
    sources: int
    candidates: list[int]  # those in this stage's window, before resampling
    weights: list[float]  # log probabilities, so a positive one marks a candidate that does not fit
    target: list[int]  # this stage's samples
    samples: int
    parents: list[int]  # by sample: its index in `source`

    def advance(self, effort: int, rescue: int) -> int:
        """Fills `target` from `source` in about `effort` work. Returns 0 if no sample fits even after `rescue`."""
        rules, replay, size, fitting = self.rules, self.replay, self.replay.window.size, 0
        copy(self.mixer.habits.table, 0, self.habits, 0, TABLE_SIZE)
        for sample in range(self.sources):
            replay.extend(self.source, sample * self.source_window.size, self.source_window)
            fitting += self.store_candidate(sample)
        patience, limit = max(FIRST_RESCUE_WORK, RESCUE_REPLAYS * rules.work // self.sources), rules.work + effort // 2
        for turn in range(self.sources):
            sample = turn * SCATTER % self.sources
            if self.weights[sample] > 0 and 2 * fitting < self.sources and rules.work < limit:
                fitting += self.repair(sample, min(limit, rules.work + effort // 8), False)
        if not fitting:
            fitting = self.rescue(rescue, min(patience, rescue))
        if fitting:
            self.resample()
        self.mixer.begin(self.live)
        began = rules.work
        for sample in range(self.samples):
            if fitting:
                replay.load(self.candidates, self.parents[sample] * size)
                self.mixer.mix(STAGE_STEPS, began + effort // 2 * (sample + 1) // self.samples)
                replay.store(self.target, sample * size)
            else:
                self.parents[sample] = sample % self.sources
                copy(self.target, sample * size, self.candidates, self.parents[sample] * size, size)
        return 1 if fitting else 0

    def make_worlds(self, worlds: int, effort: int) -> int:
        """Makes up to that many worlds from `target`. They leave out pending picks, which the search makes itself."""
        rules, replay, window, each = self.rules, self.replay, self.replay.window, max(worlds // self.samples, 1)
        rules.world_count = 0
        copy(self.mixer.habits.table, 0, self.habits, 0, TABLE_SIZE)
        self.mixer.begin(self.live)
        for turn in range(self.samples):
            replay.load(self.target, turn * SCATTER % self.samples * window.size)
            for made in range(each):
                self.mixer.mix(WORLD_STEPS, effort // (each * self.samples) * (turn * each + made + 1))
                pending = replay.kept[window.checkpoint_at(window.last) + rules.picks_at]
                if not replay.rewind(window.length - pending) or not rules.add_world():
                    return rules.world_count
        return rules.world_count

    def rescue(self, work: int, patience: int) -> bool:
        """Tries the candidates in turn, each for longer than the last, until one fits."""
        rules, turn, limit = self.rules, 0, self.rules.work + work
        while rules.work < limit and patience <= work and not self.replay.stopped():
            if self.repair(turn * SCATTER % self.sources, min(limit, rules.work + patience), turn % 3 == 2):
                return True
            turn, patience = turn + 1, patience + patience // 8 + 1
        return False

    def repair(self, sample: int, limit: int, starts_over: bool) -> bool:
        replay, at = self.replay, sample * self.replay.window.size
        replay.load(self.candidates, at)
        if starts_over:
            self.repairer.start_over()
        self.repairer.repair(limit)
        return replay.outcome.progress >= self.candidates[at] and self.store_candidate(sample)

    def store_candidate(self, sample: int) -> bool:
        replay = self.replay
        fits = replay.window.fits(replay.guesses.row[0])
        replay.store(self.candidates, sample * replay.window.size)
        self.weights[sample] = min(replay.new_log_prob(), 0.0) if fits else 1.0
        return fits

    def resample(self) -> None:
        weights, heaviest, total = self.weights, -1e300, 0.0
        for sample in range(self.sources):
            if weights[sample] <= 0:
                heaviest = max(heaviest, weights[sample])
        for sample in range(self.sources):
            total += exp(weights[sample] - heaviest) if weights[sample] <= 0 else 0.0
            weights[sample] = total
        offset, chosen = self.rules.random_fraction(), 0
        for sample in range(self.samples):
            while weights[chosen] < total and weights[chosen] <= total * (sample + offset) / self.samples:
                chosen += 1
            self.parents[sample] = chosen
