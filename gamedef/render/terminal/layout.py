"""Puts the board, its legend and the panels together."""

from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.segment import Segment
from rich.text import Text

from gamedef.render.model import Board, Picture
from gamedef.render.terminal.faces import Faces
from gamedef.render.terminal.grid import grid
from gamedef.render.terminal.legend import legend, overflow
from gamedef.render.terminal.panels import GAP, Block, Panels, beside, block_width, stacked
from gamedef.render.terminal.pen import NEUTRAL_GROUND, Ink, Pen, to_ascii, toned_down
from gamedef.render.terminal.polar import polar
from gamedef.render.terminal.stacks import stacks

NARROWEST = 20
MOST_PLACES = 10_000
MOST_LINKS = 5_000


def draw(picture: Picture, width: int = 80) -> RenderableType:
    """It suits itself to the colours and the encoding of the console that prints it, and is no wider than that."""
    return _Screen(picture, width)


def player_text(picture: Picture, name: str) -> Text:
    """A player's sign and name, in their colour."""
    piece, pen = next(seat.piece for seat in picture.seats if seat.name == name), Pen()
    return pen.text(Ink(f"{pen.sign(piece)} {name}", piece.color, bold=True))


@dataclass
class _Screen:
    picture: Picture
    width: int

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        board = self.picture.board
        fills = console.color_system in ("256", "truecolor") and not console.no_color
        pen = Pen(fills, options.ascii_only, toned_down(board.color) if board else NEUTRAL_GROUND)
        width = max(1, min(self.width, options.max_width))
        for line in self._lines(pen, max(width, NARROWEST)):
            if not pen.fills:
                line.rstrip()
            for part in line.wrap(console, width, overflow="fold") if line.cell_len > width else (line,):
                for text, style, _ in part.render(console):
                    yield Segment(to_ascii(text) if pen.ascii else text, style)
                yield Segment.line()

    def _lines(self, pen: Pen, width: int) -> Block:
        picture, panels = self.picture, Panels(self.picture, pen)
        if picture.board is None or not picture.board.marks:
            return stacked([panels.shared(width), panels.players(width)])
        faces = Faces(picture.board, pen)
        if _is_too_sprawling(picture.board):
            faces.cramped = {cell.name: cell for cell in picture.board.cells if cell.pieces}
            return stacked([overflow(faces, width), panels.players(width), panels.shared(width)])
        special = polar if picture.board.grid == "polar" else stacks if picture.board.style == "stacks" else None
        board = (special and special(faces, width) or grid(faces, width)).lines(pen, width)
        notes = overflow(faces, width) + legend(picture, faces, width)
        room = width - block_width(board) - GAP
        players, shared = panels.players(width), panels.shared(width)
        if room >= block_width(players):
            side = stacked([players, panels.shared(room)])
            if block_width(side) <= room and len(side) <= max(len(board), len(players) + len(shared)) + 2:
                return stacked([beside([board, [Text()] * (len(side) < len(board)) + side]), notes])
        return stacked([board, notes, _beside_if_they_fit(players, shared, width)])


def _is_too_sprawling(board: Board) -> bool:
    """A map may be nearly all holes. Such a board is listed, since drawing it could take hours."""
    marks = board.marks
    places = max(max(mark.column, abs(mark.x) // 2) for mark in marks) * max(mark.row for mark in marks)
    return places > MOST_PLACES or len(board.links) > MOST_LINKS


def _beside_if_they_fit(left: Block, right: Block, width: int) -> Block:
    fits = block_width(left) + 2 * GAP + block_width(right) <= width
    return beside([left, right], 2 * GAP) if fits else stacked([left, right])
