"""What the public layer asks of an engine."""

from typing import Any, Protocol

from gamedef.dsl.program import Position

Handle = Any  # an engine's own immutable form of a position at rest
RawMove = tuple[int, ...]  # the action's index, then each parameter's value


class Engine(Protocol):
    """Every method may raise `Fault`. Engines are safe to share between threads."""

    def start(self) -> Handle:
        """Run from the program's start to the first rest."""

    def moves(self, handle: Handle) -> dict[RawMove, int]:
        """The legal moves in the language's order, each with its weight. Empty only at a `Finish`."""

    def play(self, handle: Handle, move: RawMove) -> Handle:
        """Play a move that is known to be legal, and run to the next rest."""

    def rest(self, handle: Handle) -> tuple[int, int]:
        """The index of the step at which it rests, and the seat of `me` there (`active` at a `Finish`)."""

    def position(self, handle: Handle) -> Position: ...

    def adopt(self, position: Position) -> Handle: ...
