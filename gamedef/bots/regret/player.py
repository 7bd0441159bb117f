"""Plays a game's learnt strategy for one seat, from what a bot is told."""

from random import Random
from typing import TYPE_CHECKING

from gamedef.bots.lessons import lesson
from gamedef.bots.regret.keys import key_of, with_move
from gamedef.bots.regret.learning import learn
from gamedef.bots.regret.strategy import weights_of
from gamedef.bots.regret.walk import MAX_DEPTH
from gamedef.bots.search.kernel.rules import SearchRules, StepInfo, mix
from gamedef.bots.search.simulator import Simulator
from gamedef.dsl.program import Decide, RawMove
from gamedef.runtime.chance import draw_move, from_generator
from gamedef.runtime.game import LoadedGame
from gamedef.runtime.visibility import RedactedState, SeenMove

if TYPE_CHECKING:
    from gamedef.native.engine import NativeEngine

STRATEGY = "regret"  # the lesson's subject


def strategy_of(native: "NativeEngine", game: LoadedGame) -> bytes:
    """The game's lesson, which is learnt if need be. It is empty if the search must play."""
    if not (game.visibility.hides_arguments or game.visibility.has_picks):
        return b""
    return lesson(game, STRATEGY, lambda progress: learn(new_simulator(game, native), progress))


def new_simulator(game: LoadedGame, native: "NativeEngine") -> Simulator:
    """Its views number only the steps that wait for a move, so that the steps that the lab adds change no key."""
    simulator, steps = Simulator(game, native), game.program.steps
    own = simulator.host.array(StepInfo, len(steps))
    simulator.host.copy_structs(own, simulator.rules.steps, len(steps))
    numbers = {at: number for number, at in enumerate(at for at, step in enumerate(steps) if isinstance(step, Decide))}
    for at in numbers:
        own[at].apparent_step = numbers[own[at].apparent_step]
    simulator.rules.steps = own
    return simulator


class StrategyPlayer:
    def __init__(self, game: LoadedGame, seat: int) -> None:
        self._game, self._seat = game, seat
        self._simulator: Simulator | None = None
        self._views = 0  # see `key_of`
        self._observed: list[RedactedState] = []  # the states that it does not yet cover

    def observe(self, state: RedactedState, played: int) -> None:
        """If moves can be hidden, it must be given every state, in order."""
        if not played:
            self._views, self._observed = 0, []
        if played < MAX_DEPTH:  # a longer game has no strategy
            self._observed.append(state)

    def choose(
        self, native: "NativeEngine", state: RedactedState, history: list[SeenMove], rng: Random
    ) -> RawMove | None:
        """None if the game has no strategy."""
        weights = self.weights(native, state, history)
        return draw_move(dict(zip(state.legal, weights, strict=True)), from_generator(rng)) if weights else None

    def weights(self, native: "NativeEngine", state: RedactedState, history: list[SeenMove]) -> tuple[int, ...]:
        """Of each legal move."""
        if not (strategy := strategy_of(native, self._game)):
            return ()
        simulator = self._simulator = self._simulator or new_simulator(self._game, native)
        while self._observed:
            earlier = self._observed.pop(0)
            self._views = _with_legal(mix(self._views, self._view_hash(simulator, earlier)), earlier)
        seen = self._seat
        for move in history:
            seen = with_move(seen, simulator.model.encode_seen(move), 0, len(move.action.fields) if move.action else 0)
        views = self._views if self._game.visibility.hides_arguments else _with_legal(0, state)
        return weights_of(strategy, key_of(seen, views))

    def _view_hash(self, simulator: Simulator, state: RedactedState) -> int:
        rules, sight = simulator.rules, simulator.model.encode_sight(state)
        rules.state[: rules.size] = simulator.model.encode_state(state.position)
        rules.sight[: len(sight)] = sight
        return simulator.host.call(SearchRules.view_hash, rules, self._seat)


def _with_legal(hash: int, state: RedactedState) -> int:
    for move in state.legal:
        hash = with_move(hash, [1, *move], 0, len(move) - 1)
    return hash
