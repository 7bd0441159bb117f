"""Measures games. A `study` plays them, `figures` and `findings` do the statistics, and other modules show those."""
