"""The shape of a board. Cells are numbered in the language's order, with no gaps; a set of cells is a bit mask."""

from dataclasses import dataclass
from functools import cached_property

from gamedef.dsl.types import bits


def letters(column: int) -> str:
    """`a` for 1, `z` for 26, `aa` for 27."""
    before, last = divmod(column - 1, 26)
    return (letters(before) if before else "") + chr(ord("a") + last)


@dataclass(frozen=True)
class Mark:
    """A grid position at which a cell is drawn. A named cell may have several, and a polar board's hub has none."""

    column: int  # from 1, holes included; the spoke on `polar`
    row: int  # from 1 at the bottom; the ring from the outside on `polar`
    x: int  # in half cells from the left; on `hex` it depends on the row as well as the column


@dataclass(frozen=True, eq=False)
class Board:
    grid: str  # square, hex, polar or graph; "" for a game with no board
    names: tuple[str, ...]
    marks: tuple[tuple[Mark, ...], ...]  # by cell, in reading order
    named: int  # the set of cells made by a legend's `name` or by `hub`
    directions: tuple[str, ...]
    steps: tuple[tuple[int | None, ...], ...]  # by direction, then cell: the next cell that way, if any
    links: tuple[int, ...]  # by cell: the set of its neighbours
    shared: int  # the set of cells that can hold several pieces at once
    regions: dict[str, int]
    attributes: dict[str, dict[int, str | int | bool]]  # `number` and the author's own, by cell

    @cached_property
    def shifts(self) -> tuple[tuple[tuple[int, int], ...], ...]:
        """For stepping a whole set at once. By direction: pairs of a mask, and how many bits its cells shift by."""
        result = []
        for targets in self.steps:
            masks: dict[int, int] = {}
            for cell, target in enumerate(targets):
                if target is not None:
                    masks[target - cell] = masks.get(target - cell, 0) | 1 << cell
            result.append(tuple((mask, distance) for distance, mask in masks.items()))
        return tuple(result)

    @cached_property
    def at(self) -> dict[tuple[int, int], int]:
        """The cell at each column and row."""
        return {(mark.column, mark.row): cell for cell, marks in enumerate(self.marks) for mark in marks}

    @property
    def extent(self) -> str:
        columns, rows = (max((place[axis] for place in self.at), default=1) for axis in (0, 1))
        gaps = ", less its holes and named cells" if self.named or len(self.at) < columns * rows else ""
        return f"the board runs from `a1` to `{letters(columns)}{rows}`{gaps}"

    @cached_property
    def pile_of(self) -> dict[int, int]:
        """Each shared cell's index in `Position.piles`."""
        return {cell: at for at, cell in enumerate(bits(self.shared))}


NO_BOARD = Board("", (), (), 0, (), (), (), 0, {}, {})
