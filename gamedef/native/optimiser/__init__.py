"""Turns the checked program into terms, and simplifies them. It knows nothing of LLVM."""

from gamedef.native.optimiser import control, loops, scalars, sets, walks

__all__ = ["control", "loops", "scalars", "sets", "walks"]  # imported for the rules that they register
