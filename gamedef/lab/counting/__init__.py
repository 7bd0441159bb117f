"""Plays random games and counts what happens in them. Only `driver` loads llvmlite."""
