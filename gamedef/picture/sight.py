"""The one way by which a picture reads a state: on behalf of a viewer."""

import time
from enum import Enum
from typing import TYPE_CHECKING

from gamedef import views
from gamedef.dsl import ir
from gamedef.dsl.program import Fault
from gamedef.dsl.types import Value
from gamedef.interpreter.secrecy import Secret, sees

if TYPE_CHECKING:
    from gamedef.state import Played, State

# Each call has the interpreter's budget, but a display may ask for thousands of calls.
MOST_SECONDS = 3.0


class Unknown(Enum):
    SECRET = "secret"
    FAULT = "fault"


class Sight:
    def __init__(self, state: "State", viewer: str | None, reveal: bool) -> None:
        self.state = state
        self.program = state._game._program
        self.position = state._position
        self.viewer = state._game._seat(viewer)
        self.reveal = reveal
        self._deadline = time.thread_time() + MOST_SECONDS

    def value(self, function: ir.Function, *arguments: Value, me: int | None = None) -> Value:
        """The value of one of a display's functions, or an `Unknown`."""
        if time.thread_time() > self._deadline:
            return Unknown.FAULT
        interpreter = self.state._game._interpreter
        arguments = (self.state._me if me is None else me, self.viewer, *arguments)
        try:
            if self.reveal:
                return interpreter.call(self.position, function, *arguments)
            return interpreter.call_for(self.viewer, self.position, function, *arguments)
        except Secret:
            return Unknown.SECRET
        except Fault:
            return Unknown.FAULT

    def sees(self, variable: ir.Variable, entry: int) -> bool:
        return self.reveal or sees(self.viewer, variable, entry)

    def latest(self, most: int) -> list[tuple["Played", bool]]:
        """The latest moves, newest first, each with whether the viewer has seen all its words."""
        chain: list[Played] = []
        played = self.state._latest
        while played and len(chain) < most:
            chain.append(played)
            played = played.earlier
        seen = reversed(views.masked(self.state, chain[::-1], self.viewer))
        return [(played, self.reveal or words == str(played.move)) for played, words in zip(chain, seen, strict=True)]
