"""The `mcts` bot: it plays a solved game's strategy, or else works out which states it may be in, and searches."""

from random import Random
from typing import TYPE_CHECKING
from weakref import WeakSet

from gamedef.bots.budget import DEFAULT_BUDGET, SearchBudget
from gamedef.bots.lessons import Lessons
from gamedef.bots.random_bot import RandomBot
from gamedef.bots.regret.player import STRATEGY, StrategyPlayer, strategy_of
from gamedef.bots.search.beliefs import ExactBelief, SampledBelief
from gamedef.bots.search.judging.judge import JUDGEMENT, Judge, judge_for
from gamedef.bots.search.runner import SearchResult, search, search_class
from gamedef.bots.search.simulator import Simulator
from gamedef.bots.search.training import Cut, train
from gamedef.bots.search.valuing.cuts import VALUE, cut_for
from gamedef.game import Game
from gamedef.runtime.game import LoadedGame
from gamedef.runtime.moves import Move
from gamedef.runtime.visibility import RedactedState, SeenMove

if TYPE_CHECKING:
    from gamedef.native.engine import NativeEngine

NO_WORLD = "found no way to explain what it has seen, and plays at random"
NO_MOVE = "found no move by searching, and plays at random"

_prepared: WeakSet[LoadedGame] = WeakSet()  # the server asks before each move


class MctsBot(RandomBot):
    """It plays at random only if its search finds no move."""

    def __init__(self, game: Game, player: str, rng: Random, budget: SearchBudget = DEFAULT_BUDGET) -> None:
        super().__init__(game, player, rng)
        self.budget = budget
        self.latest = SearchResult()  # of its latest search
        self._belief: ExactBelief | SampledBelief | None = None
        self._judge: Judge | None = None
        self._cut: Cut | None = None
        self._belief_seed = rng.getrandbits(62)
        self._observed: dict[int, RedactedState] = {}  # the states since that search, by the number of moves played
        self._strategy = StrategyPlayer(self.game, self.seat)
        self.observes = self.game.visibility.hides_arguments  # otherwise earlier states tell it nothing new

    def observe(self, state: RedactedState, played: int) -> None:
        if not played:
            self._observed = {}
        self._observed[played] = state
        self._strategy.observe(state, played)

    def choose(self, state: RedactedState, history: list[SeenMove]) -> Move:
        if len(state.legal) == 1:
            return self.game.move(state.legal[0])
        try_native = self.game.engine.try_native
        if self.budget.learns and (move := try_native(self._strategy.choose, state, history, self.rng)):
            return self.game.move(move)
        self.latest = try_native(self._search, state, history) or self._search(None, state, history)
        if (best := self.latest.move) and best in state.legal:
            return self.game.move(best)
        self.remark = self.remark or NO_MOVE
        return super().choose(state, history)

    def _search(self, native: "NativeEngine | None", state: RedactedState, history: list[SeenMove]) -> SearchResult:
        """Searches on that engine, or with None, in Python on the interpreter."""
        if not self._belief or self._belief.simulator.native is not native:
            simulator = Simulator(self.game, native)
            if self.game.visibility.hides_arguments:
                self._belief = SampledBelief(simulator, self.seat, self.budget.effort, self._belief_seed)
            else:
                self._belief = ExactBelief(simulator)
            self._judge, self._cut = _aids(self.game, simulator) if self.budget.learns else (None, None)
        belief, simulator, seed = self._belief, self._belief.simulator, self.rng.getrandbits(62)
        observed, self._observed = self._observed, {}
        simulator.host.compile(search_class(simulator).run, *belief.kernel_methods)
        train(simulator)  # like compiling, this is done once, and does not count against the budget
        deadline = self.budget.clock() + self.budget.seconds
        if not belief.make_worlds(state, history, observed, seed + 1):
            self.remark = NO_WORLD
            return SearchResult()
        if judge := self._judge:
            return simulator.attempt(lambda: judge.search(len(history), self.budget, deadline), seed)
        choices, cut = len(state.legal), self._cut
        return simulator.attempt(lambda: search(simulator, self.seat, choices, self.budget, deadline, cut), seed)


def _aids(game: LoadedGame, simulator: Simulator) -> tuple[Judge | None, Cut | None]:
    """What the search has learnt of the game. It learns nothing of one that is solved."""
    if not simulator.native or strategy_of(simulator.native, game):
        return None, None
    return judge_for(game, simulator), cut_for(game, simulator)


def learn(game: LoadedGame) -> None:
    """Learns what the bot would otherwise learn at its first move."""
    if game not in _prepared:
        game.engine.try_native(lambda native: _aids(game, Simulator(game, native)))
        _prepared.add(game)


def for_other_rules(lessons: Lessons) -> Lessons:
    """What still serves if some moves are taken away: all but a solved strategy. Nothing more is to be learnt."""
    return {JUDGEMENT: b"", VALUE: b"", **lessons, STRATEGY: b""}
