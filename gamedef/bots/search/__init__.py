"""Tree search and the sampling of hidden worlds, for any compiled game.

The algorithms are written once, in the subset of Python that `subset` describes. `translator` turns them into machine
code once per process, and where that cannot run, Python runs the same source.
"""
