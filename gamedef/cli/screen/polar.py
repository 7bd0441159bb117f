"""A polar board, as rings."""

from itertools import pairwise
from math import hypot, tau

from gamedef.cli.screen.canvas import Canvas, arrow
from gamedef.cli.screen.faces import Faces
from gamedef.cli.screen.pen import FAINT, Ink, one_line, width_of
from gamedef.picture.colors import darker
from gamedef.picture.ground import bearing, letters, ring_of
from gamedef.picture.model import Cell, Path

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
                ground = self.faces.ground(cell)
                ground = ground if cell.shades or cell.last or cell.marked else darker(ground, 0.12)
                face = self.faces.face(cell, self.room - 2, "·" if self.faces.pen.fills else " ")
                self.faces.paint(self.canvas, cell, y, left, self.room, face, ground)
                if not self.faces.pen.fills:
                    self.canvas.write(y, left, Ink("(", FAINT))
                    self.canvas.write(y, left + self.room - 1, Ink(")", FAINT))
                self.faces.bracket(self.canvas, cell, y, left, self.room)
        self._labels(with_names)
        return self.canvas

    def _bands(self) -> None:
        grounds = {mark.row: self.faces.ground(Cell("", (mark,))) for mark in self.board.marks}
        rim = self.radius(0.5)
        for y in range(-int(rim), int(rim) + 1):
            for x in range(-int(rim * STRETCH), int(rim * STRETCH) + 1):
                distance = hypot(y, x / STRETCH)
                if distance < rim - 0.2:
                    ring = int((rim - distance) // RING_WIDTH) + 1
                    self.canvas.fill(y, x, 1, grounds.get(ring) or self.faces.ground(Cell("", ())))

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
                # Halfway between two spokes of eight, it would lie between two arrows too: prefer the straight one.
                right, down = (right * 1.01, down) if abs(right) > abs(down) else (right, down * 1.01)
                sign = Ink(arrow(right, down), "" if path.last else FAINT, bold=path.last)
                self.canvas.write(*self.place(spoke + way / 2, ring), sign)
            return
        for (y, x), (to_y, to_x) in pairwise(self.rooms(self.board.cells[at])[0] for at in path.cells):
            sign = Ink(arrow((to_x - x) / STRETCH, to_y - y), FAINT)
            self.canvas.write((y + to_y) // 2, (x + to_x + self.room - 1) // 2, sign)

    def _labels(self, with_names: bool) -> None:
        entries = ((self.board.cells[path.cells[0]], path) for path in self.board.gates)
        gates = {mark.column: path for cell, path in entries for mark in cell.marks[:1] if mark.row == 1}
        for spoke in range(1, self.spokes + 1):
            y, x = self.place(spoke, 0.5 if self.point(spoke, 1)[0] ** 2 > 0.9 * self.radius(1) ** 2 else 0.1)
            inks = [Ink(letters(spoke), FAINT)]
            if path := gates.get(spoke):
                right, down = bearing((spoke - 1) / self.spokes)
                name = one_line(path.name) * with_names
                sign = Ink(arrow(-right, -down), bold=True)
                inks = [
                    sign,
                    Ink(" "),
                    *inks,
                    Ink(" "),
                    Ink(f"[{name}]" if path.last and name else name, bold=path.last),
                ]
            if x < 0:
                self.canvas.write(y, x - width_of(inks) + 1, *reversed(inks))
            else:
                self.canvas.write(y, x, *inks)
        for ring in range(1, self.rings + 1):
            y, x = self.place(1, ring)
            self.canvas.write(y, x - (self.room - 1) // 2 - len(str(ring)), Ink(str(ring), FAINT))
