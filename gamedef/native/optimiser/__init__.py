"""Turns the checked program into terms, and simplifies them. It knows nothing of LLVM."""

from gamedef.native.optimiser import control, loops, scalars, sets

__all__ = ["control", "loops", "scalars", "sets"]  # imported for the rules that they register
