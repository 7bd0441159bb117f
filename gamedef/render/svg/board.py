"""Draws a whole board: its frame, its coordinates, its goals and its cells."""

from collections.abc import Iterator, Mapping
from math import dist, isfinite, tau

from gamedef.dsl.board import Mark, letters
from gamedef.render.board_layout import Point, base_color, mostly_named, row_ends, side_marks
from gamedef.render.colors import darker, faint, lighter, mix, text_color
from gamedef.render.model import Board, Cell, Piece
from gamedef.render.svg import paths
from gamedef.render.svg.cells import CellPainter, Heat
from gamedef.render.svg.geometry import CELL, BoardGeometry, Edge, bounds, hull, rounded_box
from gamedef.render.svg.icons import glyph
from gamedef.render.svg.markup import Drawing, circle, placed, polyline, stroke, tag, text, upright
from gamedef.render.svg.stacks import stacks

FRAME_WIDTH = 28.0
GOAL_WIDTH = 15.0
HEAT_SCALE = ("#fff7ec", "#fdbb84", "#e34a33", "#67000d")  # light to dark, so it also reads in greyscale
_OUTWARD = {"top": (0, -1), "bottom": (0, 1), "left": (-1, 0), "right": (1, 0)}


def board_drawing(board: Board, heat: Mapping[str, float] | None = None) -> Drawing:
    return _BoardPainter(board).drawing(_heat(heat or {}))


def board_spots(board: Board) -> list[Point]:
    """Points of `board_drawing` that are at most a cell apart on every cell, link, ring and gate."""
    return _BoardPainter(board).spots()


def _heat(values: Mapping[str, float]) -> dict[str, Heat]:
    """The heat map of some cells' values. The scale starts at 0, or at the least value if that is lower."""
    finite = {name: value for name, value in values.items() if isfinite(value)}
    low, high = min([0, *finite.values()]), max([0, *finite.values()])
    heat = {}
    for name, value in finite.items():
        share = (value - low) / (high - low or 1) * (len(HEAT_SCALE) - 1)
        step = min(int(share), len(HEAT_SCALE) - 2)
        number = f"{value:.0f}" if abs(value) >= 10 else f"{round(value, 3):.2g}"
        heat[name] = mix(HEAT_SCALE[step], HEAT_SCALE[step + 1], share - step), number
    return heat


class _BoardPainter:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.geometry = BoardGeometry(board)
        self.cell_painter = CellPainter(self.geometry)
        self.goal_width = GOAL_WIDTH * bool(board.goals)
        tiled = not self.geometry.round_cells and board.style != "stacks"
        self.rectangular_frame = board.grid == "graph" or board.grid == "square" and not tiled
        self.corners = [corner for mark in board.marks for corner in self.geometry.corners(mark)]
        self.margin = self.goal_width + (FRAME_WIDTH * 0.7 if self.cell_painter.coordinates_in_cells else FRAME_WIDTH)

    def drawing(self, heat: dict[str, Heat]) -> Drawing:
        board, geometry, polar = self.board, self.geometry, self.board.grid == "polar"
        links = "".join(polyline(geometry.shortest_edge(board.cells[a], board.cells[b])) for a, b in board.links)
        if board.style == "stacks":
            cells = list(stacks(geometry, heat))
        else:
            cells = [self.cell_painter.cell(cell, heat.get(cell.name)) for cell in board.cells]
        coordinates = self._polar_coordinates if polar else self._coordinates
        parts = [
            *(self._frame_and_rings() if polar else self._frame_and_surface()),
            *(paths.lane(geometry, path) for path in board.gates),
            stroke(links, darker(board.color, 0.72), 3.5 if board.grid == "graph" else 1.6) if links else "",
            *(part for side, piece in board.goals for part in self._goal(side, piece)),
            *cells,
            self.cell_painter.marks(),
            *(() if mostly_named(board) or board.style == "stacks" else coordinates()),
            *(paths.arrows(geometry, path) for path in board.arrows),
            *(paths.gate(geometry, path) for path in board.gates),
        ]
        left, top, right, bottom = self._bounds()
        classes = f"board {board.grid}" + " far" * board.from_far_side
        return Drawing(placed((-left, -top), tag("g", *parts, class_=classes)), right - left, bottom - top)

    def _bounds(self) -> tuple[float, float, float, float]:
        rim, polar = self.geometry.radius(0.5), self.board.grid == "polar"
        left, top, right, bottom = bounds([(-rim, -rim), (rim, rim)] if polar else self.corners, self.margin + 2)
        for x, y in (paths.gate_place(self.geometry, path)[0] for path in self.board.gates):
            left, top, right, bottom = min(left, x - 38), min(top, y - 38), max(right, x + 38), max(bottom, y + 38)
        return left, top, right, bottom

    def spots(self) -> list[Point]:
        board, geometry = self.board, self.geometry
        spots = [point for cell in board.cells for point in geometry.points(cell)]
        spots += [paths.gate_place(geometry, path)[0] for path in board.gates]
        lines = [geometry.shortest_edge(board.cells[a], board.cells[b]) for a, b in board.links]
        if board.style == "stacks":
            lines += [((x, y - geometry.step_y / 2), (x, y + geometry.step_y / 2)) for x, y in spots]
        for (x, y), (to_x, to_y) in lines:
            steps = int(dist((x, y), (to_x, to_y)) / CELL) + 1
            spots += [(x + (to_x - x) * at / steps, y + (to_y - y) * at / steps) for at in range(steps + 1)]
        for ring in range(1, geometry.rings + 1) if board.grid == "polar" else ():
            steps = int(tau * geometry.radius(ring) / CELL) + 1
            spots += [geometry.on_ring(geometry.spokes * at / steps, ring) for at in range(steps)]
        left, top, _, _ = self._bounds()
        return [(x - left, y - top) for x, y in spots]

    def _frame_and_surface(self) -> Iterator[str]:
        if self.rectangular_frame:
            yield tag("path", d=rounded_box(*bounds(self.corners, self.margin), 16), fill=self.board.frame)
            yield tag("path", d=rounded_box(*bounds(self.corners, 3), 6), fill=self.board.color)
        else:
            outline = self.geometry.outline(self.board.marks)
            around = polyline(hull(self.corners)) + "Z" if self.board.grid == "hex" else outline
            yield tag("path", d=around, fill=self.board.frame, stroke=self.board.frame, stroke_width=2 * self.margin)
            yield tag("path", d=outline, fill=self.board.color, stroke=darker(self.board.frame, 0.35), stroke_width=4)

    def _frame_and_rings(self) -> Iterator[str]:
        geometry = self.geometry
        yield tag("path", d=circle(0, 0, geometry.radius(0.5) + self.margin), fill=self.board.frame)
        for ring in range(1, geometry.rings + 2):  # the last is the hub
            marks = (Mark(1, ring, 0),) if ring <= geometry.rings else ()
            color = base_color(self.board, Cell("", marks))
            disc = circle(0, 0, geometry.radius(ring - 0.5))
            yield tag("path", d=disc, fill=color, stroke=darker(self.board.color, 0.5), stroke_width=2.5)
            yield stroke(circle(0, 0, geometry.radius(ring - 0.5) - 2.5), lighter(color, 0.45), 1.5)

    def _goal(self, side: str, piece: Piece) -> Iterator[str]:
        """A band in the player's colour along one side of the board, with their shape on it."""
        (right, down), color, marks = _OUTWARD[side], piece.color, set(side_marks(self.board, side))
        if self.board.grid == "polar":
            rim = self.geometry.radius(0.5) + GOAL_WIDTH / 2
            x, y = right * rim, down * rim
            edges = [((x - down * 30, y - right * 30), (x + down * 30, y + right * 30))]
        else:
            border = self.geometry.border(self.board.marks).items()
            edges = [edge for edge, mark in border if mark in marks and self._faces_side(edge, side)]
        bands = []
        for start, end in edges:
            shift = 0 if self.board.grid == "polar" else GOAL_WIDTH / 2 / dist(start, end)
            out_x, out_y = (end[1] - start[1]) * shift, (start[0] - end[0]) * shift
            bands.append([(x + out_x, y + out_y) for x, y in (start, end)])
        yield stroke("".join(map(polyline, bands)), color, GOAL_WIDTH)
        for (x, y), (to_x, to_y) in () if piece.tone else bands:
            middle = (x + to_x) / 2, (y + to_y) / 2
            yield upright(middle, glyph(middle, piece.owner_shape, 9, text_color(color), color))

    def _faces_side(self, edge: Edge, side: str) -> bool:
        (x, y), (to_x, to_y) = edge
        right, down = _OUTWARD[side]
        outward = (to_y - y) * right + (x - to_x) * down
        if self.board.grid == "hex" and right:  # the highest and lowest slanting edges count as the top and bottom
            ys = [corner[1] for corner in self.corners]
            return outward > 0 and not {y, to_y} & {min(ys), max(ys)}
        return outward > 0

    def _coordinate(self, at: Point, name: str) -> str:
        return text(at, name, 14, faint(self.board.frame, 0.2))

    def _coordinates(self) -> Iterator[str]:
        if self.cell_painter.coordinates_in_cells:
            return
        geometry, is_hex = self.geometry, self.board.grid == "hex"
        left, top, right, bottom = bounds(self.corners)
        distance = self.goal_width + FRAME_WIDTH / 2 + 1
        by_column: dict[int, list[Mark]] = {}
        for mark in sorted(self.board.marks, key=lambda mark: mark.row):
            by_column.setdefault(mark.column, []).append(mark)
        for column, marks in by_column.items():
            for mark, direction, edge in ((marks[0], 1, bottom), (marks[-1], -1, top)):
                x, y = geometry.point(mark)
                beside_cell = y + direction * (CELL * (0.53 if is_hex else 0.5) + distance)
                y = edge + direction * distance if self.rectangular_frame else beside_cell
                yield self._coordinate((x - direction * 18 if is_hex else x, y), letters(column))
        for row, ends in row_ends(self.board).items():
            for mark, direction, edge in zip(ends, (-1, 1), (left, right), strict=True):
                x, y = geometry.point(mark)
                x = edge if self.rectangular_frame else x + direction * CELL / 2
                yield self._coordinate((x + direction * distance, y), str(row))

    def _polar_coordinates(self) -> Iterator[str]:
        geometry = self.geometry
        gated = {mark.column for path in self.board.gates for mark in self.board.cells[path.cells[0]].marks[:1]}
        ring = 0.5 - (self.goal_width + FRAME_WIDTH / 2) / CELL
        for spoke in range(1, geometry.spokes + 1):
            shift = 42 / geometry.radius(ring) * geometry.spokes / tau if spoke in gated else 0  # clear of the gate
            yield self._coordinate(geometry.on_ring(spoke + shift, ring), letters(spoke))
        for row in range(1, geometry.rings + 1):
            x, y = geometry.on_ring(1, row)
            yield text((x - 32, y - 14), str(row), 10, faint(self.board.color, 0.4))
