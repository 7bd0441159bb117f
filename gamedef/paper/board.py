"""Scales a board to a playable size, and divides it among sheets."""

from dataclasses import dataclass, replace
from itertools import product
from math import ceil

from gamedef.errors import GamedefError
from gamedef.paper.sizes import Paper
from gamedef.render.colors import lighter
from gamedef.render.model import Board
from gamedef.render.svg.board import board_drawing, board_spots
from gamedef.render.svg.geometry import CELL
from gamedef.render.svg.markup import Drawing

MIN_CELL, MAX_CELL = 22, 40
BORDER = 6  # around a part, for its marks and labels
MAX_SHEETS = 100
REACH = 1.1 * CELL  # from a cell's centre to the far side of the coordinates beside it
SIDES = {"top": (0, -1), "right": (1, 0), "bottom": (0, 1), "left": (-1, 0)}


@dataclass(frozen=True)
class Part:
    number: int
    x: float  # of its top left corner, on the whole board
    y: float
    joins: dict[str, int]  # by side, the number of the part that lies there


@dataclass(frozen=True)
class Tiling:
    drawing: Drawing
    cell: float  # a cell's width
    width: float  # of each part
    height: float
    turned: bool  # the parts lie sideways on their sheets
    parts: list[Part]

    @property
    def scale(self) -> float:
        return self.cell / CELL


def pale(board: Board) -> Board:
    """To save ink."""
    cells = tuple(
        replace(
            cell,
            last=False,
            shades=tuple(replace(each, color=each.color and lighter(each.color, 0.3)) for each in cell.shades),
        )
        for cell in board.cells
    )
    return replace(board, color=lighter(board.color, 0.6), frame=lighter(board.frame, 0.8), cells=cells)


def tiling(board: Board, paper: Paper) -> Tiling:
    """Equal parts, on the fewest sheets that give cells of `MIN_CELL`. The board then grows to fill those sheets."""
    drawing = board_drawing(board)
    room = paper.width - 2 * BORDER, paper.height - 2 * BORDER
    choices = []
    for turned, (width, height) in enumerate((room, room[::-1])):
        columns, rows = ceil(drawing.width * MIN_CELL / CELL / width), ceil(drawing.height * MIN_CELL / CELL / height)
        cell = min(MAX_CELL, int(CELL * min(columns * width / drawing.width, rows * height / drawing.height)))
        choices.append((columns * rows, -cell, bool(turned), columns, rows))
    sheets, cell, turned, columns, rows = min(choices)
    if sheets > MAX_SHEETS:
        raise GamedefError(
            f"cannot print the board: with cells of {MIN_CELL} mm it needs {sheets:,} sheets, "
            f"and the limit is {MAX_SHEETS}"
        )
    across, down, scale = drawing.width / columns, drawing.height / rows, -cell / CELL
    used = {
        (int((y + below) // down), int((x + beside) // across))
        for (x, y), beside, below in product(board_spots(board), (-REACH, 0, REACH), (-REACH, 0, REACH))
    }
    places = (place for place in product(range(rows), range(columns)) if place in used)
    numbers = {place: number for number, place in enumerate(places, 1)}
    parts = []
    for (row, column), number in numbers.items():
        joins = {side: numbers[at] for side, (x, y) in SIDES.items() if (at := (row + y, column + x)) in numbers}
        parts.append(Part(number, column * across * scale, row * down * scale, joins))
    return Tiling(drawing, -cell, across * scale, down * scale, turned, parts)
