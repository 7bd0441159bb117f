"""Draws boards whose cells lie in rows (square, hex and graph), as tiles or on lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rich.cells import cell_len

from gamedef.dsl.board import Mark, letters
from gamedef.render.board_layout import has_zigzag_columns, mostly_named, row_ends, row_shifts, runs, side_marks
from gamedef.render.colors import darker, text_color
from gamedef.render.model import Cell, Piece
from gamedef.render.terminal.canvas import Canvas, arrow
from gamedef.render.terminal.cells import CellFormatter, Strip
from gamedef.render.terminal.styles import DIM, Fragment

MAX_SPACED_ROWS = 11  # a taller square board is drawn without a line for links between its rows
MAX_CAPTION_WIDTH = 10
# The box-drawing character for each combination of directions (north, south, west, east) in which lines leave.
_JOINTS = dict(zip(("se", "sw", "ne", "nw", "nse", "nsw", "swe", "nwe", "nswe"), "┌┐└┘├┤┬┴┼", strict=True))


@dataclass(frozen=True)
class Spacing:
    text_width: int  # of what is written in a cell
    step_x: int  # from one cell to the next
    step_y: int = 1
    ruled: bool = False  # lines are drawn between the cells

    @property
    def cell_width(self) -> int:
        return max(self.text_width + 2, self.step_x - self.ruled if self.step_y == 1 or self.ruled else 0)


def grid(formatter: CellFormatter, width: int) -> Canvas:
    """The most spacious drawing that fits in `width`, or else the most compact."""
    for spacing in _spacings(formatter):
        formatter.overflow.clear()
        canvas = _Grid(formatter, spacing).draw()
        if canvas.width <= width:
            break
    return canvas


def _spacings(formatter: CellFormatter) -> Iterator[Spacing]:
    """From the most spacious to the most compact: with room for names, for links or rules, and for neither."""
    board, widths = formatter.board, formatter.text_widths()
    rows, columns = (len({getattr(mark, axis) for mark in board.marks}) for axis in ("row", "column"))
    is_hex, widest = board.grid == "hex", widths[0]

    def even(step_x: int) -> int:
        return step_x + step_x % 2 if is_hex else step_x  # hex rows are shifted by half a step

    if mostly_named(board):
        longest = min(MAX_CAPTION_WIDTH, max(cell_len(cell.name) for cell in board.cells))
        for width in range(max(longest - 1, widest), widest - 1, -1):
            yield Spacing(width, even(width + (6 if board.links else 2)), 3 if board.links else 2)
    if board.links and (rows <= MAX_SPACED_ROWS or board.grid != "square"):
        if board.grid == "graph":
            yield Spacing(widest, (widest + 6) // 2 * 2, 2)
        yield Spacing(widest, (widest + 6) // 4 * 4 if is_hex else (widest + 4) // 2 * 2, 2)
    elif board.grid == "square" and board.style != "checkered" and rows <= 4 and len(board.marks) == rows * columns:
        yield Spacing(widest, widest + 3 + (widest + 1) % 2, 2, ruled=True)
    for width in widths:
        yield Spacing(width, even(width + 2))
    for width in widths:
        yield Spacing(width, even(width + 1))


class _Grid:
    def __init__(self, formatter: CellFormatter, spacing: Spacing) -> None:
        self.formatter = formatter
        self.styler = formatter.styler
        self.board = formatter.board
        self.spacing = spacing
        self.canvas = Canvas()
        self.ends = row_ends(self.board)
        self.zigzag = has_zigzag_columns(self.board)
        self.captions = mostly_named(self.board) and spacing.step_y > 1 and not spacing.ruled  # names below cells
        self.signs: dict[str, str] = {}  # by name, the arrow or joint that a cell shows when it is empty

    def draw(self) -> Canvas:
        if self.board.links or self.spacing.ruled:
            self._backdrop()
        self._links()
        for path in self.board.arrows:
            for origin, target in pairwise(self.board.cells[cell] for cell in path.cells):
                self.signs[origin.name] = arrow(*self._direction(origin, target))
        strips = [(cell, strip) for cell in self.board.cells for strip in self._cell(cell)]
        for cell, strip in strips:
            self.formatter.draw_brackets(self.canvas, cell, *strip)
        self._margins()
        return self.canvas

    def place(self, mark: Mark) -> tuple[int, int]:
        """The y of a mark, and the x of its left edge."""
        half_cells = mark.x if self.board.grid == "hex" else 2 * mark.column
        return -mark.row * self.spacing.step_y, half_cells * self.spacing.step_x // 2

    def centre(self, mark: Mark) -> tuple[int, int]:
        y, left = self.place(mark)
        return y, left + (self.spacing.cell_width - 1) // 2

    def _direction(self, origin: Cell, target: Cell) -> tuple[float, float]:
        if not (origin.marks and target.marks):
            return 0, 1
        (y, x), (to_y, to_x) = self.place(origin.marks[0]), self.place(target.marks[0])
        return (to_x - x) / self.spacing.step_x, (to_y - y) / self.spacing.step_y

    def _cell(self, cell: Cell) -> Iterator[Strip]:
        """Draws a cell, and yields where its brackets go. They are drawn last, since they may overlap a neighbour."""
        formatter, spacing, rows = self.formatter, self.spacing, runs(cell.marks)
        if not rows:  # the hub of a polar board that is drawn as rows
            formatter.overflow[cell.name] = cell
        # A tall cell has its name on one line and its contents on the next.
        tall = len(rows) > 1 and all(a[0].row == b[0].row + 1 and abs(a[0].x - b[0].x) < 2 for a, b in pairwise(rows))
        contents_row = int(tall and not self.captions)
        name_inside = cell.named and not self.captions
        colored = cell.shades or cell.last or cell.marked or formatter.crowded
        for index, run in enumerate(rows):
            (y, left), width = self.place(run[0]), spacing.cell_width + (len(run) - 1) * spacing.step_x
            inside = width - 2 if len(run) > 1 or spacing.step_x >= spacing.cell_width else spacing.text_width
            if name_inside and index != contents_row or index > contents_row:
                text = [] if tall and index else formatter.text_with_name(cell, inside + 1, with_contents=False)
            elif name_inside and not tall:
                text = formatter.text_with_name(cell, inside + (not formatter.brackets(cell)), with_contents=True)
            else:
                text = formatter.text(cell, inside, self._empty(cell))
            fill = self._background(cell)
            if self.board.links and len(cell.marks) == 1 and not colored:
                self.canvas.centre(y, left, width, *text)  # unfilled, so that the links run right up to it
            elif spacing.step_x < spacing.cell_width:
                formatter.draw(self.canvas, cell, (y, left + 1, width - 1), [*text, Fragment(" ")], fill)
            else:
                formatter.draw(self.canvas, cell, (y, left, width), text, fill)
            if self.captions and index == 0:
                if not self.board.links:
                    self.canvas.fill(y + 1, left, width, fill)
                name = formatter.caption(cell, max(width, spacing.step_x) - 1)
                self.canvas.centre(y + 1, left, width, Fragment(name, DIM))
            if spacing.ruled and any((mark.row + 1, mark.column) == (run[0].row, run[0].column) for mark in cell.marks):
                self.canvas.fill(y + 1, left, width, fill)  # no rule between two rows of the same cell
            if index == contents_row:
                yield y, left, width

    def _empty(self, cell: Cell) -> str:
        mark = cell.marks[0]
        if self.board.style == "checkered" and self.board.grid == "square":
            return self.signs.get(cell.name, " " if self.styler.can_fill or (mark.row + mark.column) % 2 else "·")
        return self.signs.get(cell.name, " " if self.spacing.ruled else "+" if self.board.grid == "graph" else "·")

    def _background(self, cell: Cell) -> str:
        """There is no room for outlines, so neighbours alternate in tone. On a hex board, whole columns do."""
        background, mark = self.formatter.background(cell), cell.marks[0]
        if self.board.links or self.spacing.ruled or self.board.style == "checkered":
            return background
        return darker(background, 0.07 * ((mark.column + mark.row * (self.board.grid != "hex")) % 2))

    def _backdrop(self) -> None:
        """Fills the whole board with its colour, and draws the rules between its cells if it has them."""
        ys, xs = zip(*map(self.place, self.board.marks), strict=True)
        ruled, step_x = self.spacing.ruled, self.spacing.step_x
        top, bottom = min(ys) - ruled, max(ys) + (ruled or self.captions)
        left, right = min(xs) - ruled, max(xs) + self.spacing.cell_width - 1 + ruled
        for y in range(top, bottom + 1):
            self.canvas.fill(y, left, right - left + 1, self.formatter.board_background)
            for x in range(left, right + 1) if ruled else ():
                vertical, horizontal = (x - left) % step_x == 0, (y - top) % 2 == 0
                exits = "n" * (y > top) + "s" * (y < bottom) + "w" * (x > left) + "e" * (x < right)
                line = _JOINTS[exits] if vertical and horizontal else "│" if vertical else "─" if horizontal else " "
                self.canvas.write(y, x, Fragment(line, DIM))

    def _links(self) -> None:
        exits: dict[str, set[str]] = {}
        for ends in self.board.links:
            one, other = (self.board.cells[cell] for cell in ends)
            pairs = [(self.centre(a), self.centre(b)) for a in one.marks for b in other.marks]
            (y, x), (to_y, to_x) = min(pairs, key=lambda p: 2 * abs(p[0][0] - p[1][0]) + abs(p[0][1] - p[1][1]))
            self._line(y, x, to_y, to_x)
            compass = ("we" if to_x < x else "ew") if y == to_y else ("ns" if to_y < y else "sn") if x == to_x else ""
            for cell, direction in zip((one, other), compass, strict=False):
                exits.setdefault(cell.name, set()).add(direction)
        if self.board.grid == "square":
            self.signs = {name: _JOINTS.get("".join(sorted(to, key="nswe".index)), "·") for name, to in exits.items()}

    def _line(self, y: int, x: int, to_y: int, to_x: int) -> None:
        down, right = to_y - y, to_x - x
        if not down:
            self.canvas.write(y, min(x, to_x), Fragment("─" * (abs(right) + 1), DIM))
        elif not right or abs(right) <= 3 * abs(down) and right % down == 0:
            stroke = "│" if not right else "╲" if down * right > 0 else "╱"
            for step in range(1, abs(down)):
                place = y + step * down // abs(down), x + step * right // abs(down)
                crossed = {self.canvas.at(*place).text, stroke} == {"╲", "╱"}
                self.canvas.write(*place, Fragment("╳" if crossed else stroke, DIM))
        else:
            steps = max(4 * abs(down), 2 * abs(right))
            for step in range(steps):
                self.canvas.dot(y + down * step / steps, x + right * step / steps)

    def _margins(self) -> None:
        """Draws gates, goals and coordinates, in that order outwards. `margin` is the next free distance on a side."""
        margin = dict.fromkeys(("top", "bottom", "left", "right"), 1 + self.spacing.ruled)
        margin["bottom"] += self.captions
        self._gates(margin)
        for side, piece in self.board.goals:
            self._goal(side, piece, margin)
        if not self.captions:
            self._coordinates(margin)

    def _goal(self, side: str, piece: Piece, margin: dict[str, int]) -> None:
        sign, color, can_fill = self.styler.sign(piece), piece.color, self.styler.can_fill
        horizontal = side in ("top", "bottom")
        label = Fragment(sign, text_color(color), color) if can_fill else Fragment(sign, color)
        for y, left, width in self._along(side, margin[side], cell_len(sign) + 1):
            length = width + (self.spacing.ruled and horizontal)
            if can_fill and piece.tone:  # a black or white band could vanish against the terminal's background
                line = "━" if horizontal else "┃"
                self.canvas.write(y, left, Fragment(line * length, color, self.formatter.board_background))
            else:
                line = " " if can_fill else "═" if horizontal else "║"
                self.canvas.write(y, left, Fragment(line * length, color, color))
                self.canvas.centre(y, left + (side == "right"), width, label)
        margin[side] += 1 if horizontal else cell_len(sign) + 1

    def _gates(self, margin: dict[str, int]) -> None:
        used = set()
        for path in self.board.gates:
            cells = [self.board.cells[cell] for cell in path.cells[:2]]
            right, down = self._direction(cells[0], cells[-1])
            side = ("left" if right > 0 else "right") if abs(right) > abs(down) else "bottom" if down < 0 else "top"
            sign = Fragment(arrow(right, down) if right or down else "↓", bold=True)
            for y, left, width in self._along(side, margin[side], 2, cells[0].marks[:1]):
                if all(self.canvas.at(y, x).text == " " for x in range(left, left + width)):
                    self.canvas.centre(y, left, width, sign)
                    used.add(side)
        for side in used:
            margin[side] += 1 if side in ("top", "bottom") else 2

    def _along(self, side: str, out: int, thickness: int, marks: Sequence[Mark] = ()) -> Iterator[Strip]:
        """A strip beside each of `marks`, or beside each mark on that side, `out` characters away from it."""
        width, ends = self.spacing.cell_width, list(map(self.place, marks or side_marks(self.board, side)))
        for y, left in ends:
            if side in ("top", "bottom"):
                yield y - out if side == "top" else y + out, left, width
                continue
            if not marks and self.board.grid != "hex":
                left = (min if side == "left" else max)(x for _, x in ends)
            yield y, left - out - thickness + 1 if side == "left" else left + width + out - 1, thickness

    def _coordinates(self, margin: dict[str, int]) -> None:
        """Where columns zigzag, each row is labelled with the full names of its first and last cells."""
        named = {mark for cell in self.board.cells if cell.named for mark in cell.marks}
        for side in ("left", "right") if self.zigzag else ("left",):
            for (y, left, _), ends in zip(self._along(side, margin[side], 1), self.ends.values(), strict=True):
                mark = ends[0] if side == "left" else ends[1]
                label = f"{letters(mark.column)}{mark.row}" if self.zigzag and mark not in named else str(mark.row)
                self.canvas.write(y, left - len(label) if side == "left" else left + 1, Fragment(label, DIM))
        shifts = row_shifts(self.board)
        if self.zigzag and max(shifts.values()) - min(shifts.values()) > 1:
            return
        for side in ("bottom", "top") if self.board.grid == "hex" or len(self.ends) > 10 else ("bottom",):
            row = (max if side == "top" else min)(self.ends)
            for column in {mark.column for mark in self.board.marks}:
                y, x = self.centre(Mark(column, row, shifts[row] + 2 * column))
                if self.zigzag:  # between the two places of a zigzag column
                    x += (min(shifts.values()) + max(shifts.values()) - 2 * shifts[row]) * self.spacing.step_x // 4
                name, outward = letters(column), -1 if side == "top" else 1
                lines = [name] if len(name) < self.spacing.step_x else list(name)[::outward]
                for index, line in enumerate(lines):
                    self.canvas.write(y + outward * (margin[side] + index), x, Fragment(line, DIM))
