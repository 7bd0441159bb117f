"""Plays by alpha-beta, in the games where learning has shown that to be better than the tree search."""

from time import thread_time

from gamedef.bots.budget import WORK_PER_SECOND, SearchBudget
from gamedef.bots.lessons import lesson
from gamedef.bots.search.judging.learning import learn
from gamedef.bots.search.judging.searcher import Judgement, Searcher, sides_of
from gamedef.bots.search.kernel.alpha_beta import AlphaBeta
from gamedef.bots.search.runner import MAX_SLOWDOWN, SearchResult
from gamedef.bots.search.simulator import Simulator
from gamedef.runtime.game import LoadedGame

JUDGEMENT = "judgement"
OPENING_MOVES, OPENING_NOISE, NOISE = 8, 60, 4  # noise makes each seed's game its own


def judge_for(game: LoadedGame, simulator: Simulator) -> "Judge | None":
    """Learns the game if it must. None if the tree search is to play."""
    if not simulator.native or not (sides := sides_of(simulator.model)):
        return None
    learnt = lesson(game, JUDGEMENT, lambda progress: learn(Simulator(game, simulator.native), sides, progress))
    return Judge(Searcher(simulator, sides), Judgement.from_bytes(learnt)) if learnt else None


class Judge:
    def __init__(self, searcher: Searcher, judgement: Judgement) -> None:
        self.searcher, self.judgement = searcher, judgement
        searcher.adopt(judgement)
        searcher.simulator.host.compile(AlphaBeta.run)

    def search(self, played: int, budget: SearchBudget, deadline: float) -> SearchResult:
        """Searches the simulator's world. A number of simulations stands for the work that they would have cost."""
        work = min(budget.work, budget.simulations * self.judgement.simulation_work)
        work = int(min(work, MAX_SLOWDOWN * budget.seconds * WORK_PER_SECOND))  # the clock ends it before that
        cutoff = thread_time() + MAX_SLOWDOWN * budget.work / WORK_PER_SECOND

        def time_left() -> float:
            return 0 if thread_time() > cutoff else (deadline - budget.clock()) * WORK_PER_SECOND / 2

        move = self.searcher.best_move(work, OPENING_NOISE if played < OPENING_MOVES else NOISE, time_left)
        return SearchResult(move)
