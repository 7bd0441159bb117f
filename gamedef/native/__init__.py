"""Compiles a checked program to machine code with llvmlite. Importing this package does not load llvmlite."""

from collections.abc import Sequence


class Unavailable(Exception):
    """Native code cannot run this program here, and the interpreter has to. The message says why."""


class Trap(Exception):
    """The definition met a fault, which the interpreter words when it repeats the call.

    From a batch, `moves` leads from the batch's position to the fault: it lies in playing the last of them, or in
    listing the moves after it.
    """

    def __init__(self, moves: Sequence[tuple[int, ...]] = ()) -> None:
        super().__init__(list(moves))
        self.moves = list(moves)
