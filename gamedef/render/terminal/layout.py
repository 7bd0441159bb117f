"""Lays out a whole picture: the board, its legend and the panels."""

from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text

from gamedef.render.model import Board, Picture
from gamedef.render.terminal.blocks import GAP, Block, beside, block_width, segments, stacked
from gamedef.render.terminal.cells import CellFormatter
from gamedef.render.terminal.grid import grid
from gamedef.render.terminal.legend import legend, overflow_list
from gamedef.render.terminal.panels import Panels
from gamedef.render.terminal.polar import polar
from gamedef.render.terminal.stacks import stacks
from gamedef.render.terminal.styles import NEUTRAL_BACKGROUND, Styler, toned_down

MIN_WIDTH = 20
MAX_AREA = 10_000
MAX_LINKS = 5_000


def draw(picture: Picture, width: int = 80) -> RenderableType:
    """A renderable for rich. It adapts to the width, colours and encoding of the console that prints it."""
    return _PictureRenderable(picture, width)


@dataclass
class _PictureRenderable:
    picture: Picture
    width: int

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        board = self.picture.board
        can_fill = console.color_system in ("256", "truecolor") and not console.no_color
        styler = Styler(can_fill, options.ascii_only, toned_down(board.color) if board else NEUTRAL_BACKGROUND)
        width = max(1, min(self.width, options.max_width))
        yield from segments(self._lines(styler, max(width, MIN_WIDTH)), console, width, styler)

    def _lines(self, styler: Styler, width: int) -> Block:
        picture, panels = self.picture, Panels(self.picture, styler)
        if picture.board is None or not picture.board.marks:
            return stacked([panels.shared(width), panels.players(width)])
        formatter = CellFormatter(picture.board, styler)
        if _is_too_large(picture.board):
            formatter.overflow = {cell.name: cell for cell in picture.board.cells if cell.pieces}
            return stacked([overflow_list(formatter, width), panels.players(width), panels.shared(width)])
        # A polar or stacked board that does not fit is drawn as a grid.
        preferred = polar if picture.board.grid == "polar" else stacks if picture.board.style == "stacks" else grid
        board = (preferred(formatter, width) or grid(formatter, width)).lines(styler, width)
        notes = overflow_list(formatter, width) + legend(picture, formatter, width)
        spare = width - block_width(board) - GAP
        players, shared = panels.players(width), panels.shared(width)
        if spare >= block_width(players):
            side = stacked([players, panels.shared(spare)])
            if block_width(side) <= spare and len(side) <= max(len(board), len(players) + len(shared)) + 2:
                return stacked([beside([board, [Text(), *side] if len(side) < len(board) else side]), notes])
        return stacked([board, notes, _beside_if_they_fit(players, shared, width)])


def _is_too_large(board: Board) -> bool:
    """A map may be nearly all holes. The pieces on such a board are listed instead, since drawing could take hours."""
    marks = board.marks
    area = max(max(mark.column, abs(mark.x) // 2) for mark in marks) * max(mark.row for mark in marks)
    return area > MAX_AREA or len(board.links) > MAX_LINKS


def _beside_if_they_fit(left: Block, right: Block, width: int) -> Block:
    fits = block_width(left) + 2 * GAP + block_width(right) <= width
    return beside([left, right], 2 * GAP) if fits else stacked([left, right])
