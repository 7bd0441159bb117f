"""Gives a bot the learnt value of its game, where that has been shown to help."""

from functools import partial
from typing import TYPE_CHECKING

from gamedef.bots.lessons import Progress, lesson
from gamedef.bots.search.judging.searcher import sides_of
from gamedef.bots.search.simulator import Simulator
from gamedef.bots.search.training import Cut, train
from gamedef.bots.search.valuing.learning import learn
from gamedef.bots.search.valuing.network import ValueLesson, network_of
from gamedef.runtime.game import LoadedGame, rebuild

if TYPE_CHECKING:
    from gamedef.native.engine import NativeEngine

VALUE = "value"


def cut_for(game: LoadedGame, simulator: Simulator) -> Cut | None:
    """Learns the game if it must. None if playouts are to go to the end."""
    if not simulator.native or sides_of(simulator.model):  # alpha-beta learns those games
        return None
    data = lesson(game, VALUE, partial(_learn, game))
    return network_of(simulator.model).cut(simulator, ValueLesson.from_bytes(data)) if data else None


def _learn(game: LoadedGame, progress: Progress) -> bytes:
    """The lab's extra variables would change the count of work, and so the lesson, so it learns without them."""
    if not set(game.program.variables) <= set(game.definition.checker.context.state.variables):
        files, players, options = game.identity
        game = rebuild(files, players, dict(options), "native")

    def on(native: "NativeEngine") -> ValueLesson | None:
        train(Simulator(game, native))
        return learn(Simulator(game, native), progress)

    found = game.engine.try_native(on)
    return found.to_bytes() if found else b""
