"""What is written in each cell of a board, whatever its grid."""

from dataclasses import replace
from itertools import cycle

from rich.cells import cell_len

from gamedef.render.colors import LAST, MARKED, ink_on, legible, mix
from gamedef.render.ground import color_of, mostly_named, runs
from gamedef.render.model import Board, Cell, Piece, Shade, Word
from gamedef.render.terminal.canvas import Canvas
from gamedef.render.terminal.pen import FAINT, Ink, Pen, toned_down, width_of

SHADE_SIGNS = "░/=%!^\\&"
WIDEST_FACE = 7
LAST_BRACKETS, MARKED_BRACKETS, PIECE_BRACKETS = "[]", "<>", "()"


class Faces:
    def __init__(self, board: Board, pen: Pen) -> None:
        self.board = board
        self.pen = pen
        # Among labels, a piece needs more than its sign to stand out.
        self.busy = sum(any(isinstance(label, Word) for label in cell.labels) for cell in board.cells) * 2 > len(
            board.cells
        )
        unsigned = dict.fromkeys(shade for cell in board.cells for shade in cell.shades if not shade.glyph)
        self._signs = {} if pen.fills else dict(zip(unsigned, cycle(SHADE_SIGNS), strict=False))
        self.cramped: dict[str, Cell] = {}  # those whose contents did not fit, to be listed below the board

    def ground(self, cell: Cell) -> str:
        color = color_of(self.board, cell)
        color = color if self.busy else toned_down(color)
        if cell.marked:
            return mix(color, MARKED, 0.6)
        return mix(color, LAST, 0.45) if cell.last else color

    def ground_between(self) -> str:
        return self.board.color if self.busy else toned_down(self.board.color)

    def sign(self, shade: Shade) -> str:
        return self.pen.glyph(shade.glyph) or self._signs.get(shade, "")

    def parts(self, cell: Cell) -> list[Ink]:
        """The most telling first."""
        ground, pen = self.ground(cell), self.pen
        parts = self.pieces(cell)
        for label in reversed(cell.labels):
            parts.append(pen.piece(label, ground) if isinstance(label, Piece) else pen.word(label, ground))
        signed = [shade for shade in cell.shades if self.sign(shade)]
        parts += [
            Ink(self.sign(shade), legible(shade.color, ground) if pen.fills else shade.color) for shade in signed[-1:]
        ]
        return parts

    def pieces(self, cell: Cell) -> list[Ink]:
        ground, inks = self.ground(cell), []
        for piece, count in cell.pieces:
            ink = self.pen.piece(piece, ground, str(count) if count > 1 else "")
            if self.busy and self.pen.fills:
                ink = Ink(ink.text, ink_on(piece.color), piece.color, bold=True)
            # Seeds and the like go by their number alone.
            inks.append(Ink(str(count), bold=True) if cell.shared and piece.glyph == "dot" and not piece.owner else ink)
        return inks

    def widths(self) -> list[int]:
        """The widths to try, the roomiest first. They allow for pieces to come, so that a board keeps its size."""
        single = [cell for cell in self.board.cells if len(cell.marks) <= 1]
        widest = max((width_of(self.parts(cell)) for cell in single), default=1)
        least = 3 if any(cell.shared for cell in single) else 2 if self.busy else 1
        narrow = (cell for cell in self.board.cells if cell.named and {len(run) for run in runs(cell.marks)} == {1})
        names = [cell_len(cell.name) for cell in narrow if self.board.grid != "polar" and not mostly_named(self.board)]
        return list(
            range(min(max(widest, least, *(name for name in names if name <= WIDEST_FACE)), WIDEST_FACE), 0, -1)
        )

    def face(self, cell: Cell, width: int, empty: str = "·") -> list[Ink]:
        parts, pieces = self.parts(cell), len(cell.pieces)
        if self.busy and pieces and not cell.shared:
            parts = parts[:1] + parts[pieces:][: width > width_of(parts[:1])]
        while len(parts) > max(pieces, 1) and width_of(parts) > width:
            parts.pop()
        if width_of(parts) > width:
            self.cramped[cell.name] = cell
            return [Ink("…")]
        return parts or [Ink(empty, FAINT)]

    def brackets(self, cell: Cell) -> str:
        if cell.marked or cell.last:
            return MARKED_BRACKETS if cell.marked else LAST_BRACKETS
        return PIECE_BRACKETS if self.busy and cell.pieces and not cell.shared and not self.pen.fills else ""

    def paint(
        self,
        canvas: Canvas,
        cell: Cell,
        y: int,
        left: int,
        room: int,
        face: list[Ink],
        ground: str,
        solid: bool = False,
    ) -> None:
        """A cell `room` wide, of which the first and last places are for brackets. If `solid`, a piece fills it."""
        colorful = any(piece.owner and not piece.tone for piece, _ in cell.pieces)
        if (solid or self.busy or colorful) and self.pen.fills and cell.pieces and not cell.shared:
            ground = cell.pieces[0][0].color
            sign = replace(self.pen, fills=False).sign(cell.pieces[0][0])  # its shape tells, now that its colour is ink
            face = [
                Ink(sign if ink.text == self.pen.sign(cell.pieces[0][0]) else ink.text, ink_on(ground), bold=ink.bold)
                for ink in face
            ]
        canvas.fill(y, left, room, ground)
        canvas.centre(y, left, room, *face)

    def bracket(self, canvas: Canvas, cell: Cell, y: int, left: int, room: int) -> None:
        for x, bracket in zip((left, left + room - 1), self.brackets(cell), strict=False):
            if bracket not in PIECE_BRACKETS or canvas.at(y, x).text == " ":
                canvas.write(y, x, Ink(bracket, bold=True))

    def captioned(self, cell: Cell, width: int, with_contents: bool) -> list[Ink]:
        """A named cell's name, and its contents if both fit. Whatever is left out is listed below the board."""
        name, parts = Ink(cell.name), self.parts(cell) if with_contents else []
        spaced = [ink for part in parts for ink in (Ink(" "), part)]
        if width_of([name, *spaced]) <= width:
            return [name, *spaced]
        if cell_len(cell.name) <= width and not (parts and (cell.pieces or cell.labels)):
            return [name]
        self.cramped[cell.name] = cell
        if parts and (cell.pieces or cell.labels) and width_of(parts[: max(1, len(cell.pieces))]) <= width:
            return self.face(cell, width)
        return [name] if cell_len(cell.name) <= width else [Ink(shortened(cell.name, width - 1) + "…")]


def shortened(text: str, width: int) -> str:
    while cell_len(text) > width:
        text = text[:-1]
    return text
