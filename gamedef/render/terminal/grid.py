"""Boards whose cells lie in rows: square, hex and graph, as tiles or on lines."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from rich.cells import cell_len

from gamedef.dsl.board import Mark, letters
from gamedef.render.colors import darker, ink_on
from gamedef.render.ground import is_rhombus, mostly_named, row_ends, row_shifts, runs
from gamedef.render.model import Cell
from gamedef.render.terminal.canvas import Canvas, arrow
from gamedef.render.terminal.faces import Faces, shortened
from gamedef.render.terminal.pen import FAINT, Ink

MOST_SPACED_ROWS = 11
WIDEST_CAPTION = 10
# By which of north, south, west and east a line leaves.
_JOINTS = dict(zip(("se", "sw", "ne", "nw", "nse", "nsw", "swe", "nwe", "nswe"), "┌┐└┘├┤┬┴┼", strict=True))


@dataclass(frozen=True)
class Spacing:
    face: int  # the width of what is written in a cell
    across: int  # from one cell to the next
    down: int = 1
    ruled: bool = False

    @property
    def room(self) -> int:
        return max(self.face + 2, self.across - self.ruled if self.down == 1 or self.ruled else 0)


def grid(faces: Faces, width: int) -> Canvas:
    """The roomiest drawing that fits, or else the tightest."""
    for spacing in _spacings(faces):
        faces.cramped.clear()
        canvas = _Grid(faces, spacing).draw()
        if canvas.width <= width:
            break
    return canvas


def _spacings(faces: Faces) -> Iterator[Spacing]:
    board, widths = faces.board, faces.widths()
    rows, columns = (len({getattr(mark, axis) for mark in board.marks}) for axis in ("row", "column"))
    hex, roomy = board.grid == "hex", widths[0]

    def even(across: int) -> int:
        return across + across % 2 * hex

    if mostly_named(board):
        longest = min(WIDEST_CAPTION, max(cell_len(cell.name) for cell in board.cells))
        for face in range(max(longest - 1, roomy), roomy - 1, -1):
            yield Spacing(face, even(face + (6 if board.links else 2)), 3 if board.links else 2)
    if board.links and (rows <= MOST_SPACED_ROWS or board.grid != "square"):
        if board.grid == "graph":
            yield Spacing(roomy, (roomy + 6) // 2 * 2, 2)
        yield Spacing(roomy, (roomy + 6) // 4 * 4 if hex else (roomy + 4) // 2 * 2, 2)
    elif board.grid == "square" and board.style != "checkered" and rows <= 4 and len(board.marks) == rows * columns:
        yield Spacing(roomy, roomy + 3 + (roomy + 1) % 2, 2, ruled=True)
    for face in widths:
        yield Spacing(face, even(face + 2))
    for face in widths:
        yield Spacing(face, even(face + 1))


class _Grid:
    def __init__(self, faces: Faces, spacing: Spacing) -> None:
        self.faces = faces
        self.board = faces.board
        self.spacing = spacing
        self.canvas = Canvas()
        self.ends = row_ends(self.board)
        self.captions = mostly_named(self.board) and spacing.down > 1 and not spacing.ruled
        self.signs: dict[str, str] = {}  # for cells with nothing on them

    def draw(self) -> Canvas:
        if self.board.links or self.spacing.ruled:
            self._backdrop()
        self._links()
        for path in self.board.arrows:
            for origin, target in pairwise(self.board.cells[at] for at in path.cells):
                self.signs[origin.name] = arrow(*self._heading(origin, target))
        placed = [place for cell in self.board.cells for place in self._cell(cell)]
        for cell, y, left, room in placed:
            self.faces.bracket(self.canvas, cell, y, left, room)
        self._margins()
        return self.canvas

    def place(self, mark: Mark) -> tuple[int, int]:
        """The line of a mark, and the left of its room."""
        half_cells = mark.x if self.board.grid == "hex" else 2 * mark.column
        return -mark.row * self.spacing.down, half_cells * self.spacing.across // 2

    def middle(self, mark: Mark) -> tuple[int, int]:
        y, left = self.place(mark)
        return y, left + (self.spacing.room - 1) // 2

    def _heading(self, origin: Cell, target: Cell) -> tuple[float, float]:
        if not (origin.marks and target.marks):
            return 0, 1
        (y, x), (to_y, to_x) = self.place(origin.marks[0]), self.place(target.marks[0])
        return (to_x - x) / self.spacing.across, (to_y - y) / self.spacing.down

    def _cell(self, cell: Cell) -> Iterator[tuple[Cell, int, int, int]]:
        faces, spacing, stretches = self.faces, self.spacing, runs(cell.marks)
        if not stretches:  # the hub of a polar board that is unrolled
            faces.cramped[cell.name] = cell
        # A tall cell has its name on one line and its contents on the next.
        tall = len(stretches) > 1 and all(
            a[0].row == b[0].row + 1 and abs(a[0].x - b[0].x) < 2 for a, b in pairwise(stretches)
        )
        holder = int(tall and not self.captions)
        for at, run in enumerate(stretches):
            (y, left), room = self.place(run[0]), spacing.room + (len(run) - 1) * spacing.across
            inside = room - 2 if len(run) > 1 or spacing.across >= spacing.room else spacing.face
            if cell.named and not self.captions and at != holder or at > holder:
                face = [] if tall and at else faces.captioned(cell, inside + 1, with_contents=False)
            elif cell.named and not self.captions and not tall:
                face = faces.captioned(cell, inside if faces.brackets(cell) else inside + 1, with_contents=True)
            else:
                face = faces.face(cell, inside, self._empty(cell))
            if (
                self.board.links
                and len(cell.marks) == 1
                and not (cell.shades or cell.last or cell.marked or faces.busy)
            ):
                self.canvas.centre(y, left, room, *face)  # the lines run right up to it
            elif spacing.across < spacing.room:
                faces.paint(self.canvas, cell, y, left + 1, room - 1, [*face, Ink(" ")], self._tone(cell))
            else:
                faces.paint(self.canvas, cell, y, left, room, face, self._tone(cell))
            if self.captions and at == 0:
                self._caption(cell, y + 1, left, room)
            if spacing.ruled and any(
                mark.row == run[0].row - 1 and mark.column == run[0].column for mark in cell.marks
            ):
                self.canvas.fill(y + 1, left, room, self._tone(cell))
            if at == holder:
                yield cell, y, left, room

    def _caption(self, cell: Cell, y: int, left: int, room: int) -> None:
        name = shortened(cell.name, max(room, self.spacing.across) - 1)
        if name != cell.name:
            self.faces.cramped[cell.name] = cell
        if not self.board.links:
            self.canvas.fill(y, left, room, self._tone(cell))
        self.canvas.centre(y, left, room, Ink(name, FAINT))

    def _empty(self, cell: Cell) -> str:
        mark = cell.marks[0]
        if self.board.style == "checkered" and self.board.grid == "square":
            return self.signs.get(cell.name, " " if self.faces.pen.fills or (mark.row + mark.column) % 2 else "·")
        return self.signs.get(cell.name, " " if self.spacing.ruled else "+" if self.board.grid == "graph" else "·")

    def _tone(self, cell: Cell) -> str:
        """With no room for outlines, neighbours differ in tone: by column on hex, where those are hard to follow."""
        ground, mark = self.faces.ground(cell), cell.marks[0]
        if self.board.links or self.spacing.ruled or self.board.style == "checkered":
            return ground
        return darker(ground, 0.07 * ((mark.column + mark.row * (self.board.grid != "hex")) % 2))

    def _backdrop(self) -> None:
        ys, xs = zip(*map(self.place, self.board.marks), strict=True)
        ruled, across = self.spacing.ruled, self.spacing.across
        top, bottom = min(ys) - ruled, max(ys) + (ruled or self.captions)
        left, right = min(xs) - ruled, max(xs) + self.spacing.room - 1 + ruled
        for y in range(top, bottom + 1):
            self.canvas.fill(y, left, right - left + 1, self.faces.ground_between())
            for x in range(left, right + 1) if ruled else ():
                upright, level = (x - left) % across == 0, (y - top) % 2 == 0
                ways = "n" * (y > top) + "s" * (y < bottom) + "w" * (x > left) + "e" * (x < right)
                line = _JOINTS[ways] if upright and level else "│" if upright else "─" if level else " "
                self.canvas.write(y, x, Ink(line, FAINT))

    def _links(self) -> None:
        ways: dict[str, set[str]] = {}
        for ends in self.board.links:
            one, other = (self.board.cells[at] for at in ends)
            pairs = [(self.middle(a), self.middle(b)) for a in one.marks for b in other.marks]
            (y, x), (to_y, to_x) = min(pairs, key=lambda p: 2 * abs(p[0][0] - p[1][0]) + abs(p[0][1] - p[1][1]))
            self._line(y, x, to_y, to_x)
            compass = ("we" if to_x < x else "ew") if y == to_y else ("ns" if to_y < y else "sn") if x == to_x else ""
            for cell, way in zip((one, other), compass, strict=False):
                ways.setdefault(cell.name, set()).add(way)
        if self.board.grid == "square":
            self.signs = {name: _JOINTS.get("".join(sorted(way, key="nswe".index)), "·") for name, way in ways.items()}

    def _line(self, y: int, x: int, to_y: int, to_x: int) -> None:
        down, right = to_y - y, to_x - x
        if not down:
            self.canvas.write(y, min(x, to_x), Ink("─" * (abs(right) + 1), FAINT))
        elif not right or abs(right) <= 3 * abs(down) and right % down == 0:
            stroke = "│" if not right else "╲" if down * right > 0 else "╱"
            for step in range(1, abs(down)):
                place = y + step * down // abs(down), x + step * right // abs(down)
                crossed = {self.canvas.at(*place).text, stroke} == {"╲", "╱"}
                self.canvas.write(*place, Ink("╳" if crossed else stroke, FAINT))
        else:
            steps = max(4 * abs(down), 2 * abs(right))
            for step in range(steps):
                self.canvas.dot(y + down * step / steps, x + right * step / steps)

    def _margins(self) -> None:
        """Gates, goals and coordinates, in that order outwards."""
        out = dict.fromkeys(("top", "bottom", "left", "right"), 1 + self.spacing.ruled)
        out["bottom"] += self.captions
        self._gates(out)
        for side, seat in self.board.goals:
            sign, color = self.faces.pen.sign(seat.piece), seat.piece.color
            band = Ink(sign, ink_on(color), color) if self.faces.pen.fills else Ink(sign, color)
            for y, left, room in self._along(side, out[side], cell_len(sign) + 1):
                edge = " " if self.faces.pen.fills else "═" if side in ("top", "bottom") else "║"
                span = room + (self.spacing.ruled and side in ("top", "bottom"))
                if self.faces.pen.fills and seat.piece.tone:  # black or white alone may be the terminal's own ground
                    self.canvas.write(
                        y,
                        left,
                        Ink(("━" if side in ("top", "bottom") else "┃") * span, color, self.faces.ground_between()),
                    )
                    continue
                self.canvas.write(y, left, Ink(edge * span, color, color))
                self.canvas.centre(y, left + (side == "right"), room, band)
            out[side] += 1 if side in ("top", "bottom") else cell_len(sign) + 1
        if not self.captions:
            self._coordinates(out)

    def _gates(self, out: dict[str, int]) -> None:
        used = set()
        for path in self.board.gates:
            cells = [self.board.cells[at] for at in path.cells[:2]]
            right, down = self._heading(cells[0], cells[-1])
            side = ("left" if right > 0 else "right") if abs(right) > abs(down) else "bottom" if down < 0 else "top"
            for y, left, room in self._along(side, out[side], 2, cells[0].marks[:1]):
                if all(self.canvas.at(y, x).text == " " for x in range(left, left + room)):
                    self.canvas.centre(y, left, room, Ink(arrow(right, down) if right or down else "↓", bold=True))
                    used.add(side)
        for side in used:
            out[side] += 1 if side in ("top", "bottom") else 2

    def _along(
        self, side: str, out: int, thickness: int, marks: tuple[Mark, ...] | None = None
    ) -> Iterator[tuple[int, int, int]]:
        """A line, a left and a width beside each mark on one side of the board, `out` places away."""
        room = self.spacing.room
        if side in ("top", "bottom"):
            row = (max if side == "top" else min)(self.ends)
            for y, left in map(self.place, marks or [mark for mark in self.board.marks if mark.row == row]):
                yield y - out if side == "top" else y + out, left, room
            return
        ends = [self.place(mark) for mark in marks or [pair[side == "right"] for pair in self.ends.values()]]
        for y, left in ends:
            if not marks and not (self.board.grid == "hex" and (is_rhombus(self.board) or self._named_ends)):
                left = (min if side == "left" else max)(x for _, x in ends)
            yield y, left - out - thickness + 1 if side == "left" else left + room + out - 1, thickness

    @property
    def _named_ends(self) -> bool:
        """Where a hex board's columns wander, each row is labelled with the names of its first and last cell."""
        return self.board.grid == "hex" and not is_rhombus(self.board)

    def _coordinates(self, out: dict[str, int]) -> None:
        named = {mark for cell in self.board.cells if cell.named for mark in cell.marks}
        for side in ("left", "right")[: 1 + self._named_ends]:
            for (y, left, _), ends in zip(self._along(side, out[side], 1), self.ends.values(), strict=True):
                mark = ends[side == "right"]
                label = letters(mark.column) * (self._named_ends and mark not in named) + str(mark.row)
                self.canvas.write(y, left - len(label) if side == "left" else left + 1, Ink(label, FAINT))
        shifts, hex = row_shifts(self.board), self.board.grid == "hex"
        if self._named_ends and max(shifts.values()) - min(shifts.values()) > 1:
            return
        for side in ("bottom", "top")[: 1 + (hex or len(self.ends) > 10)]:
            row = (max if side == "top" else min)(self.ends)
            for column in {mark.column for mark in self.board.marks}:
                y, x = self.middle(Mark(column, row, shifts[row] + 2 * column))
                if self._named_ends:  # between the two places of a zigzag column
                    x += (min(shifts.values()) + max(shifts.values()) - 2 * shifts[row]) * self.spacing.across // 4
                name, outward = letters(column), -1 if side == "top" else 1
                lines = [name] if len(name) < self.spacing.across else list(name)[::outward]
                for at, line in enumerate(lines):
                    self.canvas.write(y + outward * (out[side] + at), x, Ink(line, FAINT))
