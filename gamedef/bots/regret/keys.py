"""The key of a situation: a hash of all that the player to move has been told.

The walk of the tree works it out from states, and a bot from what it is told, both with these functions.
"""

from gamedef.bots.search.kernel.rules import mix


def with_move(hash: int, moves: list[int], at: int, arity: int) -> int:
    """Adds a move's row, which has ANY for whatever is hidden."""
    for field in range(1, 2 + arity):
        hash = mix(hash, moves[at + field])
    return hash


def key_of(history: int, views: int) -> int:
    """`views` covers the legal moves. If moves can be hidden, it also covers each view so far, with its legal moves."""
    return mix(mix(0, history), views)
