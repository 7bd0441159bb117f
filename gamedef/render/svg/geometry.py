"""Where a board's cells lie, and their outlines."""

from collections.abc import Iterable
from math import dist, pi, sin, sqrt

from gamedef.dsl.board import Mark
from gamedef.render.board_layout import Point, bearing, mostly_named
from gamedef.render.model import Board, Cell
from gamedef.render.svg.markup import circle, number, polyline

CELL = 60.0  # the width of a cell
STACK_HEIGHT = 5 * CELL * 0.9
Edge = tuple[Point, Point]


class BoardGeometry:
    def __init__(self, board: Board) -> None:
        self.board = board
        marks = board.marks
        self.spokes = max(mark.column for mark in marks)
        self.rings = max(mark.row for mark in marks)
        self.inner_radius = max(1.8 * CELL, 0.6 * CELL / sin(pi / max(self.spokes, 2)))
        self.round_cells = board.grid in ("polar", "graph") or board.style in ("lines", "pits")
        self.step_x = CELL * (1.7 if mostly_named(board) else 1.2) if board.grid == "graph" else CELL
        self.step_y = self.step_x * sqrt(3) / 2 if board.grid == "hex" else self.step_x
        if board.style == "stacks":
            self.step_y = STACK_HEIGHT + 0.7 * CELL

    def radius(self, ring: float) -> float:
        return self.inner_radius + (self.rings - ring) * CELL

    def on_ring(self, spoke: float, ring: float) -> Point:
        x, y = bearing((spoke - 1) / self.spokes)
        return x * self.radius(ring), y * self.radius(ring)

    def point(self, mark: Mark) -> Point:
        if self.board.grid == "polar":
            return self.on_ring(mark.column, mark.row)
        return (mark.x / 2 if self.board.grid == "hex" else mark.column) * self.step_x, -mark.row * self.step_y

    def points(self, cell: Cell) -> list[Point]:
        return [self.point(mark) for mark in cell.marks] or [(0, 0)]

    def shortest_edge(self, one: Cell, other: Cell) -> Edge:
        return min(((a, b) for a in self.points(one) for b in self.points(other)), key=lambda pair: dist(*pair))

    def corners(self, mark: Mark) -> list[Point]:
        """A tile's corners, clockwise. They are computed from whole numbers, so that neighbours share them exactly."""
        if self.board.grid == "hex":
            around = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))
            return [((mark.x + x) * self.step_x / 2, (y - 3 * mark.row) * self.step_y / 3) for x, y in around]
        square = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        return [((2 * mark.column + x) * self.step_x / 2, (y - 2 * mark.row) * self.step_y / 2) for x, y in square]

    def border(self, marks: Iterable[Mark]) -> dict[Edge, Mark]:
        """The outer edges of a group of tiles, each with the tile that it belongs to."""
        edges: dict[Edge, Mark] = {}
        for mark in marks:
            corners = self.corners(mark)
            for start, end in zip(corners, [*corners[1:], corners[0]], strict=True):
                if edges.pop((end, start), None) is None:
                    edges[start, end] = mark
        return edges

    def outline(self, marks: Iterable[Mark]) -> str:
        edges_from: dict[Point, list[Point]] = {}
        for start, end in self.border(marks):
            edges_from.setdefault(start, []).append(end)
        loops = []
        for point in edges_from:
            loop = []
            while edges_from[point]:
                loop.append(point)
                point = edges_from[point].pop()
            loops.append(polyline(loop) + "Z" if loop else "")
        return "".join(loops)

    def shape(self, cell: Cell) -> str:
        """The SVG path of a cell's area, which is filled and can be clicked."""
        if not self.round_cells:
            return self.outline(cell.marks)
        radius, points = CELL * (0.44 if cell.marks else 0.6), self.points(cell)
        if self.board.grid != "polar" and len(points) > 1:
            left, top, right, bottom = bounds(points)
            if round((right - left) / self.step_x + 1) * round((bottom - top) / self.step_y + 1) == len(points):
                return rounded_box(left - radius, top - radius, right + radius, bottom + radius, radius)
        return "".join(circle(x, y, radius) for x, y in points)


def bounds(points: Iterable[Point], margin: float = 0) -> tuple[float, float, float, float]:
    xs, ys = zip(*points, strict=True)
    return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin


def hull(points: Iterable[Point]) -> list[Point]:
    """The convex hull, by Andrew's monotone chain."""
    ordered, corners = sorted(set(points)), list[Point]()
    for sweep in (ordered, ordered[::-1]):
        chain: list[Point] = []
        for x, y in sweep:
            while len(chain) > 1:
                (first_x, first_y), (last_x, last_y) = chain[-2:]
                if (last_x - first_x) * (y - first_y) > (last_y - first_y) * (x - first_x):
                    break
                chain.pop()
            chain.append((x, y))
        corners += chain[:-1]
    return corners


def rounded_box(left: float, top: float, right: float, bottom: float, corner: float) -> str:
    def arc(x: float, y: float) -> str:
        return f"A{number(corner)} {number(corner)} 0 0 1 {number(x)} {number(y)}"

    return (
        f"M{number(left)} {number(top + corner)}{arc(left + corner, top)}"
        f"H{number(right - corner)}{arc(right, top + corner)}"
        f"V{number(bottom - corner)}{arc(right - corner, bottom)}H{number(left + corner)}{arc(left, bottom - corner)}Z"
    )
