"""The `random` bot."""

from gamedef.play.briefing import BuiltInBot
from gamedef.runtime.chance import draw_move, from_generator
from gamedef.runtime.moves import Move
from gamedef.runtime.visibility import RedactedState, SeenMove


class RandomBot(BuiltInBot):
    def choose(self, state: RedactedState, history: list[SeenMove]) -> Move:
        return self.game.move(draw_move(dict.fromkeys(state.legal, 1), from_generator(self.rng), weighted=False))
