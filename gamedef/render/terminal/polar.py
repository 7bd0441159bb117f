"""A polar board, as rings."""

from itertools import pairwise
from math import copysign, hypot, tau

from gamedef.dsl.board import Mark, letters
from gamedef.render.colors import darker
from gamedef.render.ground import bearing, ring_of
from gamedef.render.model import Cell, Path
from gamedef.render.terminal.canvas import Canvas, arrow
from gamedef.render.terminal.faces import Faces
from gamedef.render.terminal.pen import BARE, FAINT, Ink, one_line, width_of

STRETCH = 2.2  # characters are about twice as tall as they are wide
RING_WIDTH = 2  # in lines


def polar(faces: Faces, width: int) -> Canvas | None:
    """None if rings would not fit, and the board has to be unrolled."""
    for face in faces.widths():
        for innermost in range(3, int(width / STRETCH / 2)):
            rings = _Rings(faces, face + 2, innermost)
            if 2 * STRETCH * rings.radius(0) > width:
                break
            if rings.has_room():
                faces.cramped.clear()
                if (canvas := rings.draw(with_names=True)).width <= width:
                    return canvas
                if (canvas := _Rings(faces, face + 2, innermost).draw(with_names=False)).width <= width:
                    return canvas
                break
    return None


class _Rings:
    def __init__(self, faces: Faces, room: int, innermost: int) -> None:
        self.faces = faces
        self.board = faces.board
        self.room = room
        self.innermost = innermost
        self.spokes = max(mark.column for mark in self.board.marks)
        self.rings = max(mark.row for mark in self.board.marks)
        self.canvas = Canvas()

    def radius(self, ring: float) -> float:
        return self.innermost + (self.rings - ring) * RING_WIDTH

    def point(self, spoke: float, ring: float) -> tuple[float, float]:
        right, down = bearing((spoke - 1) / self.spokes)
        return down * self.radius(ring), right * self.radius(ring) * STRETCH

    def place(self, spoke: float, ring: float) -> tuple[int, int]:
        y, x = self.point(spoke, ring)
        return round(y), round(x)

    def rooms(self, cell: Cell) -> list[tuple[int, int]]:
        middles = [self.place(mark.column, mark.row) for mark in cell.marks] or [(0, 0)]
        return [(y, x - (self.room - 1) // 2) for y, x in middles]

    def has_room(self) -> bool:
        taken = [(y, left + x) for cell in self.board.cells for y, left in self.rooms(cell) for x in range(self.room)]
        return len(set(taken)) == len(taken)

    def draw(self, with_names: bool) -> Canvas:
        if self.faces.pen.fills:
            self._bands()
        else:
            self._circles()
        for path in self.board.arrows:
            self._arrows(path)
        for cell in self.board.cells:
            for y, left in self.rooms(cell):
                self._cell(cell, y, left)
                self.faces.bracket(self.canvas, cell, y, left, self.room)
        self._labels(with_names)
        return self.canvas

    def _cell(self, cell: Cell, y: int, left: int) -> None:
        """A hollow, which a piece fills with its colour."""
        faces, face = self.faces, self.faces.face(cell, self.room - 2, " ")
        if not faces.pen.fills:
            self.canvas.write(y, left, Ink(f"({' ' * (self.room - 2)})", FAINT))
            self.canvas.centre(y, left, self.room, *face)
            return
        ground = faces.ground(cell) if cell.shades or cell.last or cell.marked else darker(self.board.color, 0.5)
        faces.paint(self.canvas, cell, y, left, self.room, face, ground, solid=True)

    def _bands(self) -> None:
        """In half blocks, which makes them twice as round."""
        marks = {mark.row: mark for mark in self.board.marks}
        grounds = {ring: self.faces.ground(Cell("", (mark,))) for ring, mark in marks.items()}
        rim, hub = self.radius(0.5), self.faces.ground(Cell("", ()))

        def ground(y: float, x: int) -> str:
            inside = rim - hypot(y, x / STRETCH)
            return grounds.get(int(inside // RING_WIDTH) + 1, hub) if inside > 0 else BARE

        for y in range(-int(rim), int(rim) + 1):
            for x in range(-int(rim * STRETCH), int(rim * STRETCH) + 1):
                upper, lower = ground(y - 0.25, x), ground(y + 0.25, x)
                if upper != lower:
                    self.canvas.write(y, x, Ink("▄", lower, upper) if upper == BARE else Ink("▀", upper, lower))
                elif upper != BARE:
                    self.canvas.fill(y, x, 1, upper)

    def _on_ring(self, y: int, x: int, ring: int, ink: Ink) -> None:
        self.canvas.write(y, x, ink._replace(ground=self.faces.ground(Cell("", (Mark(1, ring, 0),)))))

    def _circles(self) -> None:
        for ring in range(1, self.rings + 1):
            steps = self.spokes * max(2, round(self.radius(ring) * tau * 1.1 / self.spokes))
            for step in range(steps):
                self.canvas.write(*self.place(1 + step * self.spokes / steps, ring), Ink("·", FAINT))

    def _arrows(self, path: Path) -> None:
        if found := ring_of(self.board, path):
            ring, way = found
            spokes = [self.board.cells[at].marks[0].column for at in path.cells]
            for spoke in spokes if len(spokes) == self.spokes else spokes[:-1]:
                right, down = bearing((spoke + way / 2 - 1) / self.spokes + way / 4)
                if min(abs(right), abs(down)) > 0.3:  # slanting arrows show a turn better than straight ones
                    right, down = copysign(1, right), copysign(1, down)
                sign = Ink(arrow(right, down), bold=path.last)
                self._on_ring(*self.place(spoke + way / 2, ring), ring, sign)
            return
        for (y, x), (to_y, to_x) in pairwise(self.rooms(self.board.cells[at])[0] for at in path.cells):
            sign = Ink(arrow((to_x - x) / STRETCH, to_y - y), FAINT)
            self.canvas.write((y + to_y) // 2, (x + to_x + self.room - 1) // 2, sign)

    def _labels(self, with_names: bool) -> None:
        entries = ((self.board.cells[path.cells[0]], path) for path in self.board.gates)
        gates = {mark.column: path for cell, path in entries for mark in cell.marks[:1] if mark.row == 1}
        for spoke in range(1, self.spokes + 1):
            right, down = bearing((spoke - 1) / self.spokes)
            upright = abs(down) > 0.95
            y, x = self.place(spoke, (0 if self.faces.pen.fills else 0.5) if upright else 0.2 if abs(down) < 0.1 else 0)
            inks, name = [Ink(letters(spoke), FAINT)], Ink("")
            if path := gates.get(spoke):
                inks = [Ink(arrow(-right, -down), bold=True), Ink(" "), *inks]
                name = Ink((f"[{one_line(path.name)}]" if path.last else one_line(path.name)) * with_names, bold=True)
            # At the sides, a name goes above its arrow, and leaves room beside the board.
            lines = [[], [*inks, Ink(" "), name]] if upright else [[name], inks]
            for above, line in zip((1, 0), lines, strict=True):
                if x < 0:
                    self.canvas.write(y - above, x - width_of(line) + 1, *reversed(line))
                else:
                    self.canvas.write(y - above, x, *line)
        for ring in range(1, self.rings + 1):
            y, x = self.place(1, ring)
            self._on_ring(y, x - (self.room - 1) // 2 - len(str(ring)), ring, Ink(str(ring), FAINT))
