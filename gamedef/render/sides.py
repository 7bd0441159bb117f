"""Works out who sits at the far side of the board, and so would see it upside down."""

from weakref import WeakKeyDictionary

from gamedef.dsl.load import Definition
from gamedef.dsl.program import Fault
from gamedef.dsl.types import bits
from gamedef.runtime.game import LoadedGame

_cache: WeakKeyDictionary[Definition, frozenset[int]] = WeakKeyDictionary()


def far_seats(game: LoadedGame) -> frozenset[int]:
    """Those who head for the bottom, or else start mostly in the top half, or else are named `north`."""
    if game.definition not in _cache:
        heights, goals = _start_heights(game), game.definition.display.goals

        def is_far(seat: int, name: str) -> bool:
            if sides := {side for side, player in goals.items() if player == name}:
                return sides == {"bottom"}
            return heights[seat] > 0 > min(heights) if heights[seat] else name == "north"

        _cache[game.definition] = frozenset(seat for seat, name in enumerate(game.players) if is_far(seat, name))
    return _cache[game.definition]


def _start_heights(game: LoadedGame) -> list[float]:
    """For each seat, the sum of how far its pieces start above the middle of the board."""
    board, heights = game.program.board, [0.0] * len(game.players)
    if board.grid == "polar":  # its rows are rings
        return heights
    try:
        start = game.interpreter.start()
    except Fault:  # a rule example may do without the set-up
        return heights
    rows = [mark.row for marks in board.marks for mark in marks]
    middle = (min(rows) + max(rows)) / 2
    for index, piece in enumerate(game.program.pieces):
        for cell in bits(start.holding[index]):
            if piece.owner is not None and (marks := board.marks[cell]):
                count = start.piles[board.pile_of[cell]][index] if cell in board.pile_of else 1
                heights[piece.owner] += count * (sum(mark.row for mark in marks) / len(marks) - middle)
    return heights
