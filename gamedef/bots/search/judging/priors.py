"""Says which features are alike, and how much each likeness may be expected to matter."""

from collections.abc import Hashable, Iterator
from math import hypot
from typing import Any

from gamedef.bots.search.features import FeatureTable
from gamedef.bots.search.kernel.features import COUNTS, MEMBERS, NUMBER, SIZE
from gamedef.dsl import ir
from gamedef.dsl.board import Board
from gamedef.dsl.types import Scalar

Share = tuple[Hashable, float]  # a parameter's name, and its scale in a feature's weight
LARGE, MEDIUM, SMALL, TINY = 0.3, 0.08, 0.025, 0.012


def places(board: Board) -> list[tuple[float, float]]:
    """By cell: how far it is across and up from the middle of the board. Cells off a flat grid count as the middle."""
    marks = [marks[0] if marks and board.grid in ("square", "hex") else None for marks in board.marks]
    xs, ys = [mark.x for mark in marks if mark] or [0], [mark.row for mark in marks if mark] or [0]
    x, y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    return [((mark.x - x) / 2, mark.row - y) if mark else (0.0, 0.0) for mark in marks]


def links(table: FeatureTable, sides: list[int]) -> list[tuple[int, int, float]]:
    """A `Link` for each share of a parameter in a feature, the two numbers of moves included."""
    priors = _Priors(table, sides)
    shares = [list(priors.shares(feature)) for feature in range(len(table.keys))]
    shares += [[("moves", sign * MEDIUM), (("moves", sign), SMALL)] for sign in (1, -1)]
    numbers: dict[Hashable, int] = {}
    return [
        (feature, numbers.setdefault(name, len(numbers)), scale)
        for feature, each in enumerate(shares)
        for name, scale in each
    ]


class _Priors:
    def __init__(self, table: FeatureTable, sides: list[int]) -> None:
        self.table, self.program, self.sides = table, table.program, sides
        self.turned = table.turned(sides.index(1))
        self.places = places(self.program.board)
        self.reach = max((hypot(*place) for place in self.places), default=0.0) or 1.0

    def shares(self, feature: int) -> Iterator[Share]:
        key: tuple[Any, ...] = self.table.keys[feature]
        owner, form = key[0], key[-2]
        if owner == "board":
            yield from self._piece(key[1][1], key[-1][1] if form == MEMBERS else None)
        elif owner == "pile":
            yield feature, MEDIUM
            yield from self._piece(key[-1][1], None)
        else:
            scale = self._scale(owner, form)
            mirror = self.turned[feature]
            yield feature, scale if mirror == feature or owner is self.program.active else scale / 3
            if mirror != feature:
                yield ("either", min(feature, mirror)), 3 * scale if feature < mirror else -3 * scale

    def _scale(self, variable: ir.Variable, form: int) -> float:
        if variable is self.program.active:
            return LARGE
        if form == NUMBER and isinstance(variable.type, Scalar) and variable.type.bounded and not variable.per:
            return min(MEDIUM, LARGE / max(1, variable.type.size))
        return MEDIUM if form in (NUMBER, SIZE, COUNTS) else SMALL

    def _piece(self, number: int, cell: int | None) -> Iterator[Share]:
        """For a piece on a cell, or for the number of such pieces."""
        piece = self.program.pieces[number]
        sign = -1 if piece.owner is not None and self.sides[piece.owner] else 1
        kind = piece.kind, piece.owner is None
        if cell is None:
            yield ("pieces", piece.owner is None), sign * LARGE
            yield ("count", kind), sign * LARGE / 2
            yield ("count", number), TINY
            return
        x, y = self.places[cell]
        yield ("middle", kind), sign * MEDIUM * (0.6 - hypot(x, y) / self.reach)
        # The sides may face each other, or play the same way up.
        yield ("ahead", kind), MEDIUM * y / self.reach
        yield ("row", kind, sign * y), sign * SMALL
        yield ("cell", kind, cell), sign * (TINY if self.program.board.grid in ("square", "hex") else MEDIUM)
        yield ("facing", kind, abs(x), sign * y), sign * TINY
        yield ("folded", kind, *sorted((abs(x), abs(y)))), sign * SMALL
        yield ("own", number, cell), TINY / 2
