"""The bot that searches."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from random import Random

from gamedef.bots.beliefs import Belief, Certainty, View
from gamedef.bots.blueprint import Unreadable, blueprint_of
from gamedef.bots.bot import Bot, RandomBot
from gamedef.bots.budget import DEFAULT, Budget
from gamedef.bots.search.host import NativeHost
from gamedef.bots.searching import Finding, search, search_kind
from gamedef.bots.simulator import Simulator
from gamedef.bots.training import practise
from gamedef.game import Game, unwrap_game
from gamedef.state import Move

NO_WORLD = "found no way to explain what it has seen, and plays at random"


class MctsBot(Bot):
    def __init__(self, game: Game, player: str, rng: Random, budget: Budget = DEFAULT) -> None:
        super().__init__(game, player, rng)
        self.budget = budget
        self._loaded = unwrap_game(game)
        self.latest = Finding(None, 0, 0)  # of its latest search
        self._seat = game.players.index(player)
        self._belief_seed = rng.getrandbits(62)

    @property
    def observe(self) -> Callable[[View, int], None] | None:
        """Earlier views take time to make, and tell nothing unless moves are hidden."""
        return self._observe if blueprint_of(self._loaded).hides_moves else None

    def choose(self, view: View, history: Sequence[str], moves: Sequence[Move]) -> Move:
        if len(moves) == 1:
            return moves[0]
        search = partial(self._search, view, list(history), len(moves))
        found = None
        if isinstance(self._simulator.host, NativeHost):
            found = self._loaded.engine.try_native(lambda native: search())
            if found is None:
                del self._simulator
                vars(self).pop("_belief", None)
        self.latest = found or search()
        words = self.latest.move and self._loaded.move(self.latest.move).words
        best = next((move for move in moves if str(move) == words), None)
        return best or RandomBot(self.game, self.player, self.rng).choose(view, history, moves)

    def _search(self, view: View, history: list[str], choices: int) -> Finding:
        simulator, belief, seed = self._simulator, self._belief, self.rng.getrandbits(62)
        simulator.host.prepare(search_kind(simulator).run, *belief.methods)
        practise(simulator)  # like compiling, it is done once and is not thinking time
        deadline = self.budget.clock() + self.budget.seconds
        try:
            found = belief.prepare(view, history, seed + 1)
        except Unreadable:
            found = False
            del self._belief
        if not found:
            self.remark = NO_WORLD
            return Finding(None, 0, 0)
        return simulator.attempt(lambda: search(simulator, self._seat, choices, self.budget, deadline), seed)

    def _observe(self, view: View, played: int) -> None:
        assert isinstance(self._belief, Belief)
        self._belief.observe(view, played)

    @cached_property
    def _simulator(self) -> Simulator:
        return Simulator(self._loaded)

    @cached_property
    def _belief(self) -> Belief | Certainty:
        if self._simulator.blueprint.hides_moves:
            return Belief(self._simulator, self._seat, self.budget.effort, self._belief_seed)
        return Certainty(self._simulator)
