"""The layout and colours of a board, as far as the SVG and terminal drawings share them."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from math import cos, sin, tau
from typing import NamedTuple

from gamedef.dsl.board import Mark
from gamedef.render.colors import darker, lighter, mix
from gamedef.render.model import Board, Cell, CellPath

Point = tuple[float, float]


def base_color(board: Board, cell: Cell) -> str:
    """A cell's colour before any shading."""
    if not cell.marks:
        return darker(board.color, 0.2)
    mark = cell.marks[0]
    if board.style == "checkered" and board.grid == "hex":
        tone = (mark.x + 3 * (mark.x % 2)) // 2 % 3
        return (darker(board.color, 0.25), board.color, lighter(board.color, 0.45))[tone]
    if board.style == "stacks" and (len(cell.marks) > 1 or cell.shades):
        return darker(board.color, 0.36)
    if board.style in ("checkered", "stacks"):
        return lighter(board.color, 0.45) if (mark.column + mark.row) % 2 else darker(board.color, 0.25)
    if board.grid == "polar":
        return lighter(board.color, 0.3) if mark.row % 2 else board.color
    return board.color


def cell_color(board: Board, cell: Cell) -> str:
    color = base_color(board, cell)
    for shade in cell.shades:
        color = mix(color, shade.color, 0.85) if shade.color else color
    return color


def runs(marks: Iterable[Mark]) -> list[list[Mark]]:
    """Marks in reading order, grouped where they follow each other in a row."""
    ordered = enumerate(sorted(marks, key=lambda mark: (-mark.row, mark.column)))
    groups = groupby(ordered, key=lambda pair: (pair[1].row, pair[1].column - pair[0]))
    return [[mark for _, mark in group] for _, group in groups]


def row_ends(board: Board) -> dict[int, tuple[Mark, Mark]]:
    """The first and last mark of each row, from the bottom up."""
    ordered = sorted(board.marks, key=lambda mark: (mark.row, mark.x))
    rows = (list(group) for _, group in groupby(ordered, key=lambda mark: mark.row))
    return {row[0].row: (row[0], row[-1]) for row in rows}


def side_marks(board: Board, side: str) -> list[Mark]:
    """The marks along the `top`, `bottom`, `left` or `right` of a board."""
    if side in ("left", "right"):
        return [first if side == "left" else last for first, last in row_ends(board).values()]
    row = (max if side == "top" else min)(mark.row for mark in board.marks)
    return [mark for mark in board.marks if mark.row == row]


def row_shifts(board: Board) -> dict[int, int]:
    """For each row from the bottom up, the `x` that its column 0 would have."""
    return {row: first.x - 2 * first.column for row, (first, _) in row_ends(board).items()}


def has_zigzag_columns(board: Board) -> bool:
    """Whether this is a hex board whose columns are not straight, so that a letter at the edge cannot name one."""
    return board.grid == "hex" and len({shift - row for row, shift in row_shifts(board).items()}) != 1


def mostly_named(board: Board) -> bool:
    """Whether most cells have names of their own, so that coordinates would mislead."""
    return 2 * sum(cell.named for cell in board.cells) > len(board.cells)


def bearing(turn: float) -> Point:
    """The unit vector at an angle, which is measured in whole turns clockwise from the top. y points down."""
    return sin(turn * tau), -cos(turn * tau)


def ring_arrows(board: Board, path: CellPath) -> tuple[int, int, list[float]] | None:
    """For a path along one ring: the ring, 1 if it runs clockwise or else -1, and each arrow's spoke, such as 1.5."""
    marks = [mark for cell in path.cells for mark in board.cells[cell].marks[:1]]
    if board.grid != "polar" or len(marks) < max(2, len(path.cells)) or len({mark.row for mark in marks}) > 1:
        return None
    spokes = max(mark.column for mark in board.marks)
    direction = 1 if (marks[1].column - marks[0].column) % spokes <= spokes / 2 else -1
    starts = marks if len(marks) == spokes else marks[:-1]  # a full circle has an arrow back to its start
    return marks[0].row, direction, [mark.column + direction / 2 for mark in starts]


class Tray(NamedTuple):
    """A cell in the style `stacks`, with the columns and rows that it spans."""

    cell: Cell
    left: int
    right: int
    bottom: int
    top: int
    from_top: bool  # its pieces pile downwards from the top
    pointed: bool  # drawn as a triangle rather than a box


def trays(board: Board) -> Iterator[Tray]:
    rows = [mark.row for mark in board.marks]
    middle = (min(rows) + max(rows)) / 2
    for cell in board.cells:
        left, right = (end(mark.column for mark in cell.marks) for end in (min, max))
        bottom, top = (end(mark.row for mark in cell.marks) for end in (min, max))
        spans = [(left, right, bottom, top)]
        if (right - left + 1) * (top - bottom + 1) != len(cell.marks):  # not a rectangle, so each mark gets a tray
            spans = [(mark.column, mark.column, mark.row, mark.row) for mark in cell.marks]
        for left, right, bottom, top in spans:
            yield Tray(cell, left, right, bottom, top, top > middle, len(cell.marks) == 1 and not cell.shades)


def stack_numbers(count: int, capacity: int) -> list[int]:
    """The number to write on each drawn piece of a stack, 0 for none. If not all fit, the last one shows the count."""
    return [0] * count if count <= capacity else [0] * (capacity - 1) + [count]
