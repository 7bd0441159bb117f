"""Learns a game's `Value` by self-play, and finds by trials how far the search's playouts should then go."""

import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt
from random import Random
from statistics import fmean
from typing import NamedTuple

from gamedef.bots.budget import SLICE_WORK
from gamedef.bots.lessons import Progress
from gamedef.bots.search.hosts.host import Method
from gamedef.bots.search.kernel.coach import Coach
from gamedef.bots.search.kernel.learner import Example, Learner, RowStats
from gamedef.bots.search.kernel.playouts import TO_THE_DEAL, TO_THE_END, TO_THE_TURN
from gamedef.bots.search.kernel.subset import LANES, Struct, Vector
from gamedef.bots.search.kernel.trial import AT_RANDOM, BY_PLAYOUTS, BY_VALUE, EVERY_SEAT, Trial
from gamedef.bots.search.kernel.value import SCORE
from gamedef.bots.search.simulator import Simulator
from gamedef.bots.search.training import new_playouts, trained_playouts
from gamedef.bots.search.valuing.carry_over import worths_of
from gamedef.bots.search.valuing.network import ValueLesson, bytes_of, network_of

SURVEY_WORK, SURVEY_GAMES = 100_000_000, 100
PROBE_SHARE = 0.125  # of the work, for what outlasts a deal
MIN_SURVEY_GAMES = 10  # that end. With fewer, self-play would be too slow to learn from
MIN_CHOICES = 12  # in a game. The search itself sees to the end of a shorter one
MIN_LATER_DEALS = 0.25  # in a random game, on average, for the game to count as a series of deals
MAX_STATE_INT64S, MAX_INPUTS = 2_000, 6_000
EXAMPLES, MAX_EXAMPLE_FEATURES = 1 << 14, 1 << 22  # the most that are kept, in all
MIN_EXAMPLES = 1 << 11  # more than one game adds
RATE, EXPLORATION, POLICY_RATE = 0.015, 0.1, 0.004  # at first. All fall as the learning goes on
LINEAR_LANES = 4  # of the hidden layer, which have no floor
USELESS_SHARE = 0.9  # random games tell nothing if so many of them have the same result
TEAM_TRUST = 0.5  # self-play sees every secret, so it promises too much to players who all win or lose together


class Stage(NamedTuple):
    learning_work: int
    trial_work: int
    trial_games: int
    bar: float  # the learning is given up unless playouts do worse than this: see `_Learning.standing_of_playouts`


STAGES = (Stage(1_000_000_000, 300_000_000, 16, 0.7), Stage(3_600_000_000, 900_000_000, 36, 0.3))


class _Game(NamedTuple):
    seat: int
    returns: list[int]
    values: list[float]
    choices: int


def learn(simulator: Simulator, progress: Progress, stages: Sequence[Stage] = STAGES) -> ValueLesson | None:
    """None if playouts should go to the end. Give it a new simulator, of a game that `train` has seen."""
    if simulator.rules.size > MAX_STATE_INT64S or network_of(simulator.model).inputs > MAX_INPUTS:
        return None
    return _Learning(simulator, progress, stages).run()


class _Learning:
    def __init__(self, simulator: Simulator, progress: Progress, stages: Sequence[Stage]) -> None:
        self.stages = stages
        self.all_work = SURVEY_WORK + sum(stage.learning_work + stage.trial_work * 4 // 3 for stage in stages)
        self.simulator, self.progress, self.network = simulator, progress, network_of(simulator.model)
        self.value = self.network.value(simulator, ValueLesson(TO_THE_END, weights=self.first_weights()))
        self.trial = trial = simulator.host.new(Trial)
        trial.rules, trial.value, trial.playouts = simulator.rules, self.value, new_playouts(simulator)
        trial.start = simulator.int64s(simulator.model.start)
        self.work = self.learnt = self.calls = 0
        self.is_one_team = self.playouts_are_useless = False

    def run(self) -> ValueLesson | None:
        model, value, trial = self.simulator.model, self.value, self.trial
        games = list(self.games(AT_RANDOM, AT_RANDOM, SURVEY_GAMES, SURVEY_WORK))
        if len(games) < MIN_SURVEY_GAMES or fmean(game.choices for game in games) < MIN_CHOICES:
            return None
        if value.scoring == SCORE or model.program.has_payoff:
            value.scale = max(1.0, sqrt(fmean(each * each for game in games for each in game.values)))
        self.is_one_team = all(len(set(game.returns)) == 1 for game in games)
        # Playouts judge a hand of secret cards better than the value does, but the luck of later deals would drown what
        # they find, and make a trial of whole games unfair to them.
        is_dealt = model.hides_moves and value.scoring and trial.deals >= len(games)
        if is_dealt and trial.later_deals >= MIN_LATER_DEALS * len(games):
            return self.learn_policy(is_series=True)
        is_dealt = is_dealt and not trial.later_draws  # replaying a deal takes out no luck that comes after it
        is_blind_team = self.is_one_team and model.hides_moves and len(model.program.players) > 1
        # A trial shows its players every secret, which flatters a team's playouts even if random games tell nothing.
        commonest = max(Counter(game.returns[0] for game in games).values())
        self.playouts_are_useless = is_blind_team and commonest >= USELESS_SHARE * len(games)
        if self.learns_well():
            if is_blind_team:
                self.lower_trust()
            return ValueLesson(
                TO_THE_TURN, value.scale, bytes(bytes_of(value.weights)[: self.network.rows * LANES * 4])
            )
        return self.learn_policy() if is_dealt else None

    def learn_policy(self, is_series: bool = False) -> ValueLesson:
        """Trains the playout policy on first deals, with the work that is left."""
        simulator, blank = self.simulator, ValueLesson(TO_THE_DEAL, self.value.scale)
        playouts = self.trial.playouts = new_playouts(simulator, self.network.cut(simulator, blank))
        coach, rules, work = simulator.host.new(Coach), simulator.rules, max(self.all_work - self.work, 1)
        coach.rules, coach.playouts, coach.start, coach.saved = rules, playouts, self.trial.start, self.value.saved
        coach.means = simulator.host.array(float, rules.players)
        end = self.all_work * (1 - PROBE_SHARE * is_series)
        while self.work < end:
            coach.rate = POLICY_RATE * (end - self.work) / work
            self.call(Coach.train, coach, SLICE_WORK)
        count = playouts.policy.per_seat
        weights = (playouts.policy.features[at].log_weight for at in range(count))
        learnt = blank._replace(weights=struct.pack(f"<{count}f", *weights))

        def probe(at: int, most: int, amount: int, seed: int) -> list[float] | None:
            played = self.call(Coach.probe, coach, at, most, amount, seed << 32)
            return coach.means[: rules.players] if played else None

        worths = worths_of(simulator.model, probe, lambda: self.work < self.all_work) if is_series else {}
        return learnt._replace(carried=tuple(number for at, each in worths.items() for number in (at, *each)))

    def learns_well(self) -> bool:
        learner, self.trial.playouts = self.new_learner(), trained_playouts(self.simulator)
        for stage in self.stages if learner.mask + 1 >= MIN_EXAMPLES else ():
            end = self.learnt + stage.learning_work
            while self.learnt < end:
                left = 1 - self.learnt / sum(each.learning_work for each in self.stages)
                learner.rate, learner.exploration = RATE * (left + 0.02), EXPLORATION * (left + 0.2)
                self.call(Learner.learn, learner, SLICE_WORK)
                self.learnt += self.simulator.rules.work
            if self.standing_of_playouts(stage) > stage.bar:
                break
            if stage is self.stages[-1]:
                return True
        return False

    def standing_of_playouts(self, stage: Stage) -> float:
        """How a side does that chooses by playouts: 0 if like a random one, and 1 if like those that use the value."""
        best, worst = (list(self.games(way, BY_VALUE, 200, stage.trial_work // 6)) for way in (BY_VALUE, AT_RANDOM))
        if not best or not worst:
            return 1.0
        high = fmean(each for game in best for each in game.returns)
        if self.playouts_are_useless:
            return 0.0 if high > fmean(game.returns[0] for game in worst) else 1.0
        sides = 1 if self.is_one_team else len(set(self.value.sides[: self.simulator.rules.players]))
        choices = max(1.0, fmean(game.choices for game in best) / sides)
        self.trial.choice_work = int(stage.trial_work / stage.trial_games / choices)
        tried = list(self.games(BY_PLAYOUTS, BY_VALUE, 200, stage.trial_work))
        low, found = (fmean([game.returns[game.seat] for game in games] or [high]) for games in (worst, tried))
        return (found - low) / (high - low) if high > low else 1.0

    def games(self, own_way: int, other_way: int, count: int, work: int) -> Iterator[_Game]:
        """Those that end, of as many as the work allows. The side that has its own way moves on after each."""
        rules, end = self.simulator.rules, self.work + work
        for number in range(count):
            seat, self.trial.work_limit = number % rules.players, end - self.work
            if self.work < end and self.call(
                Trial.play, self.trial, EVERY_SEAT if self.is_one_team else seat, own_way, other_way
            ):
                returns = rules.state[rules.returns_at : rules.returns_at + rules.players]
                yield _Game(seat, returns, self.value.values[: rules.players], self.trial.choices)

    def call(self, method: Method, owner: Struct, *arguments: object) -> int:
        simulator = self.simulator

        def task() -> int:
            self.value.by_move = simulator.host.scratch("by_move", float, simulator.rules.list_capacity)
            self.trial.playouts.policy.weights = simulator.host.scratch(
                "weights", float, 2 * simulator.rules.list_capacity
            )
            return simulator.call(method, owner, *arguments)

        self.calls += 1
        answer = simulator.attempt(task, self.calls << 32)
        self.work += simulator.rules.work
        self.progress(min(self.work / self.all_work, 0.99))
        return answer

    def first_weights(self) -> bytes:
        rng, network = Random(0), self.network

        def small(rows: int) -> list[float]:
            return [rng.uniform(-0.1, 0.1) for _ in range(rows * LANES)]

        floor = [-1e30] * LINEAR_LANES + [0.0] * (LANES - LINEAR_LANES)
        last = small(1) + floor + small(self.simulator.rules.players)
        return bytes(network.inputs * LANES * 4) + struct.pack(f"<{len(last)}f", *last)

    def lower_trust(self) -> None:
        lanes = bytes_of(self.value.weights).cast("f")
        for at in range((self.network.inputs + 2) * LANES, self.network.rows * LANES):
            lanes[at] *= TEAM_TRUST

    def new_learner(self) -> Learner:
        host, players, rows = self.simulator.host, self.simulator.rules.players, self.network.rows
        learner = host.new(Learner)
        learner.rules, learner.value, learner.start = self.simulator.rules, self.value, self.trial.start
        learner.gradients, learner.stats = host.array(Vector, rows), host.array(RowStats, rows)
        learner.width = width = self.trial.most_features * 3 // 2 + 16
        count = min(EXAMPLES, 1 << (MAX_EXAMPLE_FEATURES // width).bit_length() - 1)
        learner.examples, learner.mask = host.array(Example, count), count - 1
        learner.rows, learner.amounts = host.array(int, count * width), host.array(float, count * width)
        learner.leads, learner.targets = host.array(float, count * players), host.array(float, count * players)
        learner.returns = host.array(float, players)
        return learner
