"""Learns an evaluation by self-play, and keeps it only if alpha-beta then clearly beats the tree search."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from gamedef.bots.budget import SLICE_WORK, SearchBudget
from gamedef.bots.lessons import Progress
from gamedef.bots.search.judging.priors import links
from gamedef.bots.search.judging.searcher import Judgement, Searcher
from gamedef.bots.search.kernel.alpha_beta import AlphaBeta
from gamedef.bots.search.kernel.playouts import MAX_TIE_SHARE
from gamedef.bots.search.kernel.regression import Link, Parameter, Regression, Sample
from gamedef.bots.search.kernel.rules import AT_MOVER, SearchRules
from gamedef.bots.search.kernel.self_play import MAX_MOVES, SelfPlay
from gamedef.bots.search.runner import SearchResult, search
from gamedef.bots.search.simulator import Simulator
from gamedef.bots.search.training import train
from gamedef.dsl.program import RawMove
from gamedef.native.abi import OVER

Answer = TypeVar("Answer")

MAX_FEATURES = 10_000
MAX_SAMPLES, MAX_ENTRIES = 50_000, 1_000_000  # positions to learn from, and their features in all
GLANCE_WORK, RANDOM_WORK, PLAY_WORK, MATCH_WORK = 40_000_000, 300_000_000, 2_200_000_000, 1_700_000_000
ALL_WORK = 4_600_000_000  # at most, with the fitting
MIN_GAMES = 6  # random ones that end
ROUNDS, FITS, FIT_ROUNDS = 8, 2, 14  # of play, of Newton's method after each, and of conjugate gradients in each
TRIAL_ROUNDS, TRIAL_GAMES = 2, 4
# In the match, the tree search has this much work a move, or more if its playouts need it to tell moves apart.
MOVE_WORK, MIN_SIMULATIONS, SIMULATIONS_PER_CHOICE = 2_000_000, 4, 10
HANDICAP = 2  # alpha-beta has this many times less, since the tree search may gain more from a real budget
OVERHEAD_WORK = 200_000  # for Python's part in a move
# A sequential test of whether alpha-beta wins four games in five, or only half.
WIN_POINTS, LOSS_POINTS, ACCEPT, REJECT = 1, -2, 6, -5
MATCH_NOISE, OPENING_MOVES = 20, 2


def learn(simulator: Simulator, sides: list[int], progress: Progress) -> bytes:
    """A `Judgement`, or nothing if the tree search should play. It takes a new simulator."""
    learner = Learner(simulator, sides, progress)
    if not learner.is_promising():
        return b""
    games = learner.learn_from_random_games()
    learner.practise(games, TRIAL_ROUNDS)
    if learner.is_outclassed():
        return b""
    learner.practise(games, ROUNDS - TRIAL_ROUNDS)
    return learner.judgement.to_bytes() if not games.not_opposed and learner.wins_match() else b""


class Learner:
    def __init__(self, simulator: Simulator, sides: list[int], progress: Progress) -> None:
        self.simulator, self.progress = simulator, progress
        self.searcher = Searcher(simulator, sides)
        self.judgement = Judgement()
        self.spent = 0  # work, before the current task
        self.length = self.moves = 0  # of a random game, and of all that fit in `RANDOM_WORK`
        self.simulations = 0  # a move, for the tree search in the match

    def is_promising(self) -> bool:
        """Whether a few random games show opposed sides, and a match that could be played and would be worth it."""
        simulator, program = self.simulator, self.simulator.model.program
        if len(self.searcher.table.keys) > MAX_FEATURES or simulator.model.start[AT_MOVER] == OVER:
            return False
        games = self._task(self._glance)
        if games.ended < MIN_GAMES or games.not_opposed:
            return False
        self.length, self.moves = games.moves // games.games, games.moves * RANDOM_WORK // simulator.rules.work
        choices = games.choices // games.moves + 1
        train(simulator)
        self._restart()
        cost = GLANCE_WORK
        for _ in range(2):  # the first search tells how long the second may be
            simulations = max(GLANCE_WORK // cost, MIN_SIMULATIONS)
            if self._task(partial(self._tree_search, choices, simulations)).simulations < simulations:
                return False  # the tree search solves the game
            cost = simulator.rules.work // simulations + 1
        scale = max(games.lead_sizes / games.ended, 1.0) if program.has_payoff else 0.0
        self.judgement = Judgement(cost, games.fewest, games.most, games.most <= games.first_pieces, scale)
        informed = games.ties <= MAX_TIE_SHARE * games.games
        self.simulations = max(MOVE_WORK // cost, SIMULATIONS_PER_CHOICE * choices if informed else MIN_SIMULATIONS)
        return not informed or self.length * self.simulations * cost <= MATCH_WORK

    def _glance(self) -> SelfPlay:
        games = self._new_games(1, 1)
        games.spacing = 1 << 30
        while self.simulator.rules.work < (GLANCE_WORK if games.ended >= MIN_GAMES else RANDOM_WORK):
            self._play(games, SLICE_WORK)
        return games

    def learn_from_random_games(self) -> SelfPlay:
        """Returns what `practise` goes on with."""
        games = self._new_games(MAX_SAMPLES, MAX_ENTRIES)
        regression, features = games.regression, self.searcher.evaluation.features
        room = min(MAX_SAMPLES, MAX_ENTRIES // (self.judgement.most + features.field_count + 2)) + 1
        games.spacing = max(2, self.length // 40, self.moves // room + 1)
        self._task(partial(self._round, games, RANDOM_WORK))
        regression.count = regression.used = 0
        games.spacing, games.opening, games.move_work = 1, self.length // 2, PLAY_WORK // room
        return games

    def practise(self, games: SelfPlay, rounds: int) -> None:
        """Learns from games between shallow searches."""
        for _ in range(rounds):
            self._task(partial(self._round, games, PLAY_WORK // ROUNDS), self.spent)

    def _round(self, games: SelfPlay, work: int) -> None:
        games.length = 0
        self._play(games, work)
        for _ in range(FITS):
            self.simulator.call(SelfPlay.fit, games, FIT_ROUNDS)
            self._report(self.simulator.rules.work)
        weights = games.regression.weights[: games.regression.weight_count]
        self.judgement = self.judgement._replace(weights=tuple(weights))
        self.searcher.adopt(self.judgement)

    def _new_games(self, samples: int, entries: int) -> SelfPlay:
        simulator, host, searcher = self.simulator, self.simulator.host, self.searcher
        features = searcher.evaluation.first_extra + 2
        regression, rows = host.new(Regression), links(searcher.table, searcher.sides)
        regression.links, regression.link_count = host.array(Link, len(rows)), len(rows)
        for link, row in zip(regression.links, rows, strict=False):
            link.feature, link.parameter, link.scale = row
        regression.samples, regression.sample_capacity = host.array(Sample, samples), samples
        regression.indexes = host.array(int, entries + features)
        regression.amounts, regression.capacity = host.array(float, entries + features), entries
        regression.parameter_count = 2 * (1 + max(parameter for _, parameter, _ in rows))
        regression.parameters = host.array(Parameter, regression.parameter_count)
        regression.weights, regression.weight_count = searcher.evaluation.weights, 2 * features
        regression.sums = host.array(float, 2 * features)
        regression.lead_scale = self.judgement.payoff_scale or 2.0  # a win is 1, and a loss -1
        regression.is_linear = simulator.model.program.has_payoff
        searcher.adopt(self.judgement._replace(weights=(0.0,) * 2 * features))
        games = host.new(SelfPlay)
        games.rules = regression.rules = simulator.rules
        games.search, games.regression, games.start = (
            searcher.search,
            regression,
            simulator.int64s(simulator.model.start),
        )
        return games

    def _play(self, games: SelfPlay, work: int) -> None:
        rules = self.simulator.rules
        self.searcher.forget(SLICE_WORK)
        end = rules.work + work
        while rules.work < end and self.simulator.call(SelfPlay.play, games, min(end, rules.work + SLICE_WORK)):
            self._report(rules.work)

    def is_outclassed(self) -> bool:
        """Whether alpha-beta loses its first few games against a lesser tree search, so that learning may stop."""
        simulations, limit = self.simulations // 3 + 1, self.spent + MATCH_WORK // 3
        return all(self.match_game(number, simulations, limit) < 0 for number in range(TRIAL_GAMES))

    def wins_match(self) -> bool:
        points, number, limit = 0, 0, min(self.spent + MATCH_WORK, ALL_WORK)
        while REJECT < points < ACCEPT and self.spent < limit:
            lead = self.match_game(number, self.simulations, limit)
            points += WIN_POINTS if lead > 0 else LOSS_POINTS if lead < 0 else 0
            number += 1
        return points >= ACCEPT

    def match_game(self, number: int, simulations: int, limit: int) -> int:
        """By how much alpha-beta wins. It plays each opening from both sides. An unfinished game is a draw."""
        simulator, rules = self.simulator, self.simulator.rules
        opening, side = divmod(number, 2)
        self._restart()
        for played in range(MAX_MOVES):
            self.spent += OVERHEAD_WORK
            if rules.worlds[AT_MOVER] == OVER:
                rival = self.searcher.evaluation.rival
                lead = rules.worlds[rules.returns_at] - rules.worlds[rules.returns_at + rival]
                return -lead if side else lead
            move = self._task(partial(self._match_move, side, played, simulations), opening * MAX_MOVES + played)
            if not move or self.spent > limit:
                break
            row = simulator.int64s(simulator.model.encode_move(move))
            if not simulator.attempt(partial(simulator.call, SearchRules.follow, rules, row, 1)):
                break
        return 0

    def _match_move(self, side: int, played: int, simulations: int) -> RawMove | None:
        simulator, searcher = self.simulator, self.searcher
        searcher.forget(0)
        choices = simulator.call(AlphaBeta.start, searcher.search, 0)
        if choices <= 1 or played < OPENING_MOVES:
            return searcher.first_move() if choices else None
        if searcher.sides[simulator.rules.worlds[AT_MOVER]] == side:
            return searcher.best_move(simulations * self.judgement.simulation_work // HANDICAP, MATCH_NOISE)
        return self._tree_search(choices, simulations).move

    def _tree_search(self, choices: int, simulations: int) -> SearchResult:
        seat = self.simulator.rules.worlds[AT_MOVER]
        return search(self.simulator, seat, choices, SearchBudget(simulations=simulations), float("inf"))

    def _restart(self) -> None:
        start = self.simulator.model.start
        self.simulator.rules.worlds[: len(start)] = start

    def _task(self, task: Callable[[], Answer], seed: int = 0) -> Answer:
        answer = self.simulator.attempt(task, seed)
        self.spent += self.simulator.rules.work
        self._report(0)
        return answer

    def _report(self, work: int) -> None:
        self.progress(min((self.spent + work) / ALL_WORK, 1.0))
