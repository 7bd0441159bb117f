"""The one way by which a picture reads a state: on behalf of a viewer."""

import time
from enum import Enum

from gamedef.dsl import ir
from gamedef.dsl.program import Fault
from gamedef.dsl.types import Value
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Played, oldest_first
from gamedef.runtime.visibility import Secret

# Each call has the interpreter's budget, but a display may ask for thousands of calls.
MOST_SECONDS = 3.0


class Unknown(Enum):
    SECRET = "secret"
    FAULT = "fault"


class Sight:
    def __init__(self, state: GameState, viewer: str | None, reveal: bool) -> None:
        self.state = state
        self.program = state.game.program
        self.position = state.position
        self.viewer = state.game.viewer(viewer)
        self.viewpoint = state.viewpoint(state.game.viewer(viewer, reveal))
        self._deadline = time.thread_time() + MOST_SECONDS

    def value(self, function: ir.Function, *arguments: Value, me: int | None = None) -> Value:
        """The value of one of a display's functions, or an `Unknown`."""
        if time.thread_time() > self._deadline:
            return Unknown.FAULT
        arguments = (self.state.me if me is None else me, self.viewer, *arguments)
        try:
            return self.viewpoint.call(function, *arguments)
        except Secret:
            return Unknown.SECRET
        except Fault:
            return Unknown.FAULT

    def sees(self, variable: ir.Variable, entry: int) -> bool:
        return self.viewpoint.sees(variable, entry)

    def latest(self, most: int) -> list[tuple[Played, bool]]:
        """The latest moves, newest first, each with whether the viewer has seen all its words."""
        moves = oldest_first(self.state.latest, most)
        seen = self.viewpoint.seen_moves(moves)
        return [(played, words == played.move.words) for played, words in zip(moves, seen, strict=True)][::-1]
