"""Runs a checked program in plain Python. It is the meaning of the language: clear before fast."""
