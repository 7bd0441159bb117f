"""Counts what happens in a batch of games. Only `native_loop` loads llvmlite."""
