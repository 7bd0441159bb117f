"""Decides what is written in each cell of a board, whatever its grid."""

from dataclasses import replace
from itertools import cycle

from rich.cells import cell_len

from gamedef.render.board_layout import cell_color, mostly_named, runs
from gamedef.render.colors import LAST_MOVE, MARKED, legible, mix, text_color
from gamedef.render.model import Board, Cell, Label, Piece, Shade
from gamedef.render.terminal.canvas import Canvas
from gamedef.render.terminal.styles import DIM, Fragment, Styler, toned_down, truncated, width_of

SHADE_SIGNS = "░/=%!^\\&"  # for shades without a glyph, where backgrounds cannot be filled
MAX_TEXT_WIDTH = 7
LAST_BRACKETS, MARKED_BRACKETS, PIECE_BRACKETS = "[]", "<>", "()"

Strip = tuple[int, int, int]  # a part of one line: its y, its left end and its width


class CellFormatter:
    def __init__(self, board: Board, styler: Styler) -> None:
        self.board = board
        self.styler = styler
        labelled = sum(any(isinstance(label, Label) for label in cell.labels) for cell in board.cells)
        self.crowded = 2 * labelled > len(board.cells)  # then pieces need a fill or brackets to stand out
        self.board_background = board.color if self.crowded else toned_down(board.color)
        unsigned = dict.fromkeys(shade for cell in board.cells for shade in cell.shades if not shade.glyph)
        self._signs = {} if styler.can_fill else dict(zip(unsigned, cycle(SHADE_SIGNS), strict=False))
        self.overflow: dict[str, Cell] = {}  # the cells whose name or contents did not fit, to list below the board

    def background(self, cell: Cell) -> str:
        color = cell_color(self.board, cell)
        color = color if self.crowded else toned_down(color)
        if cell.marked:
            return mix(color, MARKED, 0.6)
        return mix(color, LAST_MOVE, 0.45) if cell.last else color

    def sign(self, shade: Shade) -> str:
        return self.styler.glyph(shade.glyph) or self._signs.get(shade, "")

    def contents(self, cell: Cell) -> list[Fragment]:
        """All that a cell could show, most important first: its pieces, its labels, and the sign of its top shade."""
        background, styler, parts = self.background(cell), self.styler, []
        for piece, count in cell.pieces:
            part = styler.piece(piece, background, str(count) if count > 1 else "")
            if self.crowded and styler.can_fill:
                part = Fragment(part.text, text_color(piece.color), piece.color, bold=True)
            parts.append(Fragment(str(count), bold=True) if cell.shared and piece.is_seed else part)
        for each in reversed(cell.labels):
            parts.append(styler.piece(each, background) if isinstance(each, Piece) else styler.label(each, background))
        for shade in [shade for shade in cell.shades if self.sign(shade)][-1:]:
            color = legible(shade.color, background) if styler.can_fill else shade.color
            parts.append(Fragment(self.sign(shade), color))
        return parts

    def text_widths(self) -> range:
        """The widths to try for a cell's text, widest first. They allow for later pieces, so a board keeps its size."""
        single = [cell for cell in self.board.cells if len(cell.marks) <= 1]
        widest = max((width_of(self.contents(cell)) for cell in single), default=1)
        least = 3 if any(cell.shared for cell in single) else 2 if self.crowded else 1
        narrow = (cell for cell in self.board.cells if cell.named and {len(run) for run in runs(cell.marks)} == {1})
        names = [cell_len(cell.name) for cell in narrow if self.board.grid != "polar" and not mostly_named(self.board)]
        wanted = max(widest, least, *(name for name in names if name <= MAX_TEXT_WIDTH))
        return range(min(wanted, MAX_TEXT_WIDTH), 0, -1)

    def text(self, cell: Cell, width: int, empty: str = "·") -> list[Fragment]:
        """As much of a cell's contents as fits. If its pieces do not, the cell goes into `overflow`."""
        parts, pieces = self.contents(cell), len(cell.pieces)
        if self.crowded and pieces and not cell.shared:
            parts = parts[:2] if width > width_of(parts[:1]) else parts[:1]  # its piece, and at most one more part
        while len(parts) > max(pieces, 1) and width_of(parts) > width:
            parts.pop()
        if width_of(parts) > width:
            self.overflow[cell.name] = cell
            return [Fragment("…")]
        return parts or [Fragment(empty, DIM)]

    def text_with_name(self, cell: Cell, width: int, with_contents: bool) -> list[Fragment]:
        """A named cell's name, and its contents if both fit. If not, the cell goes into `overflow`."""
        name, parts = Fragment(cell.name), self.contents(cell) if with_contents else []
        occupied = with_contents and (cell.pieces or cell.labels)
        spaced = [fragment for part in parts for fragment in (Fragment(" "), part)]
        if width_of([name, *spaced]) <= width:
            return [name, *spaced]
        if cell_len(cell.name) <= width and not occupied:
            return [name]
        self.overflow[cell.name] = cell
        if occupied and width_of(parts[: max(1, len(cell.pieces))]) <= width:
            return self.text(cell, width)
        return [name] if cell_len(cell.name) <= width else [Fragment(truncated(cell.name, width - 1) + "…")]

    def caption(self, cell: Cell, width: int) -> str:
        """A cell's name. If it has to be cut short, the cell goes into `overflow`."""
        if cell_len(cell.name) > width:
            self.overflow[cell.name] = cell
        return truncated(cell.name, width)

    def brackets(self, cell: Cell) -> str:
        if cell.marked or cell.last:
            return MARKED_BRACKETS if cell.marked else LAST_BRACKETS
        return PIECE_BRACKETS if self.crowded and cell.pieces and not cell.shared and not self.styler.can_fill else ""

    def draw(self, canvas: Canvas, cell: Cell, at: Strip, text: list[Fragment], fill: str, solid: bool = False) -> None:
        """Writes a cell's text on the background `fill`. If `solid`, a piece always gives the cell its own colour."""
        colorful = any(piece.owner_shape and not piece.tone for piece, _ in cell.pieces)
        if (solid or self.crowded or colorful) and self.styler.can_fill and cell.pieces and not cell.shared:
            piece = cell.pieces[0][0]
            fill = piece.color
            # The piece's sign loses its colour to the background, so it needs the form that works without colour.
            signs = {self.styler.sign(piece): replace(self.styler, can_fill=False).sign(piece)}
            text = [Fragment(signs.get(part.text, part.text), text_color(fill), bold=part.bold) for part in text]
        canvas.fill(*at, fill)
        canvas.centre(*at, *text)

    def draw_brackets(self, canvas: Canvas, cell: Cell, y: int, left: int, width: int) -> None:
        for x, bracket in zip((left, left + width - 1), self.brackets(cell), strict=False):
            if bracket not in PIECE_BRACKETS or canvas.at(y, x).text == " ":
                # A piece may have given the cell its own colour, so a mark's brackets bring theirs.
                colors = (text_color(MARKED), MARKED) if cell.marked and self.styler.can_fill else ("", "")
                canvas.write(y, x, Fragment(bracket, *colors, bold=True))
