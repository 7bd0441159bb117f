"""Compiles a checked program to machine code with llvmlite. Importing this package does not load llvmlite."""

from collections.abc import Sequence


class Unavailable(Exception):
    """Native code cannot run this program here, and the interpreter has to. The message says why."""


class Trap(Exception):
    """Native code met a fault in the definition. Repeat the call in the interpreter to get the error message.

    For a batch of playouts or a perft, `moves` leads from the starting position to the fault, which happens either in
    playing the last of them or in listing the moves after it.
    """

    def __init__(self, moves: Sequence[tuple[int, ...]] = ()) -> None:
        super().__init__(list(moves))
        self.moves = list(moves)
