"""Draws a polar board as rings."""

from itertools import pairwise
from math import copysign, hypot, tau

from gamedef.dsl.board import Mark, letters
from gamedef.render.board_layout import bearing, ring_arrows
from gamedef.render.colors import darker
from gamedef.render.model import Cell, CellPath
from gamedef.render.terminal.canvas import Canvas, arrow
from gamedef.render.terminal.cells import CellFormatter
from gamedef.render.terminal.styles import DEFAULT_BACKGROUND, DIM, Fragment, one_line, width_of

STRETCH = 2.2  # characters are about twice as tall as they are wide
RING_WIDTH = 2  # in lines


def polar(formatter: CellFormatter, width: int) -> Canvas | None:
    """None if the rings do not fit in `width`."""
    for text_width in formatter.text_widths():
        for inner_radius in range(3, int(width / STRETCH / 2)):
            rings = _Rings(formatter, text_width + 2, inner_radius)
            if 2 * STRETCH * rings.radius(0) > width:
                break
            if rings.cells_fit():
                formatter.overflow.clear()
                for with_names in (True, False):
                    if (canvas := rings.draw(with_names)).width <= width:
                        return canvas
                break
    return None


class _Rings:
    def __init__(self, formatter: CellFormatter, cell_width: int, inner_radius: int) -> None:
        self.formatter = formatter
        self.board = formatter.board
        self.cell_width = cell_width
        self.inner_radius = inner_radius
        self.spokes = max(mark.column for mark in self.board.marks)
        self.rings = max(mark.row for mark in self.board.marks)

    def radius(self, ring: float) -> float:
        return self.inner_radius + (self.rings - ring) * RING_WIDTH

    def place(self, spoke: float, ring: float) -> tuple[int, int]:
        right, down = bearing((spoke - 1) / self.spokes)
        return round(down * self.radius(ring)), round(right * self.radius(ring) * STRETCH)

    def cell_starts(self, cell: Cell) -> list[tuple[int, int]]:
        centres = [self.place(mark.column, mark.row) for mark in cell.marks] or [(0, 0)]
        return [(y, x - (self.cell_width - 1) // 2) for y, x in centres]

    def cells_fit(self) -> bool:
        starts = [start for cell in self.board.cells for start in self.cell_starts(cell)]
        taken = [(y, left + x) for y, left in starts for x in range(self.cell_width)]
        return len(set(taken)) == len(taken)

    def draw(self, with_names: bool) -> Canvas:
        self.canvas = Canvas()
        if self.formatter.styler.can_fill:
            self._filled_rings()
        else:
            self._dotted_rings()
        for path in self.board.arrows:
            self._arrows(path)
        for cell in self.board.cells:
            for y, left in self.cell_starts(cell):
                self._cell(cell, y, left)
                self.formatter.draw_brackets(self.canvas, cell, y, left, self.cell_width)
        self._coordinates_and_gates(with_names)
        return self.canvas

    def _cell(self, cell: Cell, y: int, left: int) -> None:
        """An empty cell is a dark hollow. A piece fills it with its own colour."""
        formatter, text = self.formatter, self.formatter.text(cell, self.cell_width - 2, " ")
        if not formatter.styler.can_fill:
            self.canvas.write(y, left, Fragment(f"({' ' * (self.cell_width - 2)})", DIM))
            self.canvas.centre(y, left, self.cell_width, *text)
            return
        colored = cell.shades or cell.last or cell.marked
        fill = formatter.background(cell) if colored else darker(self.board.color, 0.5)
        formatter.draw(self.canvas, cell, (y, left, self.cell_width), text, fill, solid=True)

    def _filled_rings(self) -> None:
        """Uses half blocks, which doubles the vertical resolution."""
        marks = {mark.row: mark for mark in self.board.marks}
        backgrounds = {ring: self.formatter.background(Cell("", (mark,))) for ring, mark in marks.items()}
        rim, hub = self.radius(0.5), self.formatter.background(Cell("", ()))

        def background(y: float, x: int) -> str:
            inside = rim - hypot(y, x / STRETCH)
            return backgrounds.get(int(inside // RING_WIDTH) + 1, hub) if inside > 0 else DEFAULT_BACKGROUND

        for y in range(-int(rim), int(rim) + 1):
            for x in range(-int(rim * STRETCH), int(rim * STRETCH) + 1):
                upper, lower = background(y - 0.25, x), background(y + 0.25, x)
                if upper != lower:
                    half = Fragment("▄", lower, upper) if upper == DEFAULT_BACKGROUND else Fragment("▀", upper, lower)
                    self.canvas.write(y, x, half)
                elif upper != DEFAULT_BACKGROUND:
                    self.canvas.fill(y, x, 1, upper)

    def _write_on_ring(self, y: int, x: int, ring: int, fragment: Fragment) -> None:
        self.canvas.write(y, x, fragment._replace(background=self.formatter.background(Cell("", (Mark(1, ring, 0),)))))

    def _dotted_rings(self) -> None:
        for ring in range(1, self.rings + 1):
            steps = self.spokes * max(2, round(self.radius(ring) * tau * 1.1 / self.spokes))
            for step in range(steps):
                self.canvas.write(*self.place(1 + step * self.spokes / steps, ring), Fragment("·", DIM))

    def _arrows(self, path: CellPath) -> None:
        if along_ring := ring_arrows(self.board, path):
            ring, direction, spokes = along_ring
            for spoke in spokes:
                right, down = bearing((spoke - 1) / self.spokes + direction / 4)
                if min(abs(right), abs(down)) > 0.3:  # slanting arrows show a turn better than straight ones
                    right, down = copysign(1, right), copysign(1, down)
                sign = Fragment(arrow(right, down), bold=path.last)
                self._write_on_ring(*self.place(spoke, ring), ring, sign)
            return
        for (y, x), (to_y, to_x) in pairwise(self.cell_starts(self.board.cells[cell])[0] for cell in path.cells):
            sign = Fragment(arrow((to_x - x) / STRETCH, to_y - y), DIM)
            self.canvas.write((y + to_y) // 2, (x + to_x + self.cell_width - 1) // 2, sign)

    def _coordinates_and_gates(self, with_names: bool) -> None:
        entries = ((self.board.cells[path.cells[0]], path) for path in self.board.gates)
        gates = {mark.column: path for cell, path in entries for mark in cell.marks[:1] if mark.row == 1}
        for spoke in range(1, self.spokes + 1):
            right, down = bearing((spoke - 1) / self.spokes)
            upright = abs(down) > 0.95
            ring = (0 if self.formatter.styler.can_fill else 0.5) if upright else 0.2 if abs(down) < 0.1 else 0
            y, x = self.place(spoke, ring)
            fragments, name = [Fragment(letters(spoke), DIM)], Fragment("")
            if path := gates.get(spoke):
                fragments = [Fragment(arrow(-right, -down), bold=True), Fragment(" "), *fragments]
                text = f"[{one_line(path.name)}]" if path.last else one_line(path.name)
                name = Fragment(text if with_names else "", bold=True)
            # At the sides, a gate's name goes above its arrow, which keeps the drawing narrow.
            lines = [[], [*fragments, Fragment(" "), name]] if upright else [[name], fragments]
            for above, line in zip((1, 0), lines, strict=True):
                if x < 0:
                    self.canvas.write(y - above, x - width_of(line) + 1, *reversed(line))
                else:
                    self.canvas.write(y - above, x, *line)
        for ring in range(1, self.rings + 1):
            y, x = self.place(1, ring)
            self._write_on_ring(y, x - (self.cell_width - 1) // 2 - len(str(ring)), ring, Fragment(str(ring), DIM))
