"""Finds worlds that fit what one player has seen, by replaying the game with guesses for what they did not see.

It is a particle filter. A sample has a guess for each hidden move. As the game goes on, samples are weighted by the
probability of the chance moves that were seen, those that no longer fit are repaired, and all are mixed.
"""

from math import exp

from gamedef.bots.search.kernel.mixer import Mixer
from gamedef.bots.search.kernel.repair import Repairer
from gamedef.bots.search.kernel.replay import Replay
from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import Struct, copy
from gamedef.bots.search.kernel.window import Window

SCATTER = 131  # a prime above the number of samples. Neighbours are often alike, so repairs go round in this step
FIRST_RESCUE_WORK = 1_000_000
STAGE_STEPS, WORLD_STEPS = 8, 4  # the most Metropolis steps for each slot


class Sampler(Struct):
    entry_points = ("advance", "make_worlds")

    rules: SearchRules
    replay: Replay
    repairer: Repairer
    mixer: Mixer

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
        for sample in range(self.sources):
            replay.extend(self.source, sample * self.source_window.size, self.source_window)
            fitting += self.store_candidate(sample)
        limit = rules.work + effort // 2
        for turn in range(self.sources):
            sample = turn * SCATTER % self.sources
            if self.weights[sample] > 0 and 2 * fitting < self.sources and rules.work < limit:
                fitting += self.repair(sample, min(limit, rules.work + effort // 8))
        sample, patience, limit = 0, FIRST_RESCUE_WORK, rules.work + rescue
        while not fitting and rules.work < limit and patience < 4 * rescue and not replay.stopped():
            fitting += self.repair(sample, min(limit, rules.work + patience))
            sample, patience = (sample + SCATTER) % self.sources, patience + patience // 2
        if fitting:
            self.resample()
        self.mixer.begin()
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
        self.mixer.begin()
        for turn in range(self.samples):
            replay.load(self.target, turn * SCATTER % self.samples * window.size)
            for made in range(each):
                self.mixer.mix(WORLD_STEPS, effort // (each * self.samples) * (turn * each + made + 1))
                pending = replay.kept[window.checkpoint_at(window.last) + rules.picks_at]
                if not replay.rewind(window.length - pending) or not rules.add_world():
                    return rules.world_count
        return rules.world_count

    def repair(self, sample: int, limit: int) -> bool:
        self.replay.load(self.candidates, sample * self.replay.window.size)
        self.repairer.repair(limit)
        return self.store_candidate(sample)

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
