"""Gives a bot the learnt value of its game, where that has been shown to help."""

from gamedef.bots.lessons import Progress, lesson
from gamedef.bots.search.judging.searcher import sides_of
from gamedef.bots.search.simulator import Simulator
from gamedef.bots.search.valuing.learning import learn
from gamedef.bots.search.valuing.network import Cut, ValueLesson, network_of
from gamedef.runtime.game import LoadedGame

SUBJECT = "value"


def cut_for(game: LoadedGame, simulator: Simulator) -> Cut | None:
    """Learns the game if it must. None if playouts are to go to the end."""
    if not simulator.native or sides_of(simulator.model):  # alpha-beta learns those games
        return None

    def learn_afresh(progress: Progress) -> bytes:
        found = learn(Simulator(game, simulator.native), progress)
        return found.to_bytes() if found else b""

    if not (data := lesson(game, SUBJECT, learn_afresh)):
        return None
    return network_of(simulator.model).cut(simulator, ValueLesson.from_bytes(data))
