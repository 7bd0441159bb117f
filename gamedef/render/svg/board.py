"""A whole board: its frame, its coordinates, its goals and its cells."""

from collections.abc import Iterator, Mapping
from math import dist, isfinite, tau

from gamedef.dsl.board import Mark, letters
from gamedef.render.colors import darker, ink_on, lighter, mix
from gamedef.render.ground import Point, bare_color, mostly_named, row_ends
from gamedef.render.model import Board, Cell, Seat
from gamedef.render.svg import paths
from gamedef.render.svg.cells import CellPainter
from gamedef.render.svg.geometry import CELL, Edge, Geometry, bounds, hull, rounded_box
from gamedef.render.svg.icons import circle, glyph
from gamedef.render.svg.markup import Drawing, placed, polyline, stroke, tag, text
from gamedef.render.svg.stacks import stacks

FRAME = 28.0
BAND = 15.0
HEAT = ("#fff7ec", "#fdbb84", "#e34a33", "#67000d")  # ever darker, so that it reads in grey too
_OUTWARD = {"top": (0, -1), "bottom": (0, 1), "left": (-1, 0), "right": (1, 0)}


def board_drawing(board: Board, heat: Mapping[str, float] | None = None) -> Drawing:
    return _BoardPainter(board).drawing(_heat(heat or {}))


def _heat(values: Mapping[str, float]) -> dict[str, tuple[str, str]]:
    """A colour and a figure for each cell. The scale starts at 0, or at the least value if that is lower."""
    finite = {name: value for name, value in values.items() if isfinite(value)}
    low, high = min([0, *finite.values()]), max([0, *finite.values()])
    heat = {}
    for name, value in finite.items():
        share = (value - low) / (high - low or 1) * (len(HEAT) - 1)
        step = min(int(share), len(HEAT) - 2)
        figure = f"{value:.0f}" if abs(value) >= 10 else f"{round(value, 3):.2g}"
        heat[name] = mix(HEAT[step], HEAT[step + 1], share - step), figure
    return heat


class _BoardPainter:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.geometry = Geometry(board)
        self.painter = CellPainter(self.geometry)
        self.frame = board.frame
        self.band = BAND * bool(board.goals)
        self.boxed = (
            board.grid == "graph" or board.grid == "square" and (self.geometry.round or board.style == "stacks")
        )
        self.corners = [corner for mark in board.marks for corner in self.geometry.corners(mark)]
        self.margin = self.band + (FRAME * 0.7 if self.painter.self_named else FRAME)

    def drawing(self, heat: dict[str, tuple[str, str]]) -> Drawing:
        board, geometry, polar = self.board, self.geometry, self.board.grid == "polar"
        links = "".join(polyline(geometry.nearest(board.cells[a], board.cells[b])) for a, b in board.links)
        if board.style == "stacks":
            cells = list(stacks(geometry, heat))
        else:
            cells = [self.painter.cell(cell, heat.get(cell.name)) for cell in board.cells]
        parts = [
            *(self._rings() if polar else self._slab()),
            *(paths.lane(geometry, path) for path in board.gates),
            stroke(links, darker(board.color, 0.72), 3.5 if board.grid == "graph" else 1.6) if links else "",
            *(part for side, seat in board.goals for part in self._goal(side, seat)),
            *cells,
            *(
                ()
                if mostly_named(board) or board.style == "stacks"
                else self._polar_names()
                if polar
                else self._names()
            ),
            *(paths.arrows(geometry, path) for path in board.arrows),
            *(paths.gate(geometry, path) for path in board.gates),
        ]
        rim = geometry.radius(0.5)
        left, top, right, bottom = bounds([(-rim, -rim), (rim, rim)] if polar else self.corners, self.margin + 2)
        for x, y in (paths.gate_place(geometry, path)[0] for path in board.gates):
            left, top, right, bottom = min(left, x - 38), min(top, y - 38), max(right, x + 38), max(bottom, y + 38)
        return Drawing(placed((-left, -top), *parts), right - left, bottom - top)

    def _slab(self) -> Iterator[str]:
        if self.boxed:
            yield tag("path", d=rounded_box(*bounds(self.corners, self.margin), 16), fill=self.frame)
            yield tag("path", d=rounded_box(*bounds(self.corners, 3), 6), fill=self.board.color)
        else:
            outline = self.geometry.outline(self.board.marks)
            around = polyline(hull(self.corners)) + "Z" if self.board.grid == "hex" else outline
            yield tag("path", d=around, fill=self.frame, stroke=self.frame, stroke_width=2 * self.margin)
            yield tag("path", d=outline, fill=self.board.color, stroke=darker(self.frame, 0.35), stroke_width=4)

    def _rings(self) -> Iterator[str]:
        geometry = self.geometry
        yield tag("path", d=circle(0, 0, geometry.radius(0.5) + self.margin), fill=self.frame)
        for ring in range(1, geometry.rings + 2):
            marks = (Mark(1, ring, 0),) if ring <= geometry.rings else ()
            color = bare_color(self.board, Cell("", marks))
            disc = circle(0, 0, geometry.radius(ring - 0.5))
            yield tag("path", d=disc, fill=color, stroke=darker(self.board.color, 0.5), stroke_width=2.5)
            yield stroke(circle(0, 0, geometry.radius(ring - 0.5) - 2.5), lighter(color, 0.45), 1.5)

    def _side(self, side: str) -> list[Mark]:
        ends = row_ends(self.board)
        if side in ("left", "right"):
            return [pair[side == "right"] for pair in ends.values()]
        row = (max if side == "top" else min)(ends)
        return [mark for mark in self.board.marks if mark.row == row]

    def _goal(self, side: str, seat: Seat) -> Iterator[str]:
        """A band outside the edges that face that way, with the player's shape along it."""
        (right, down), color, marks = _OUTWARD[side], seat.piece.color, set(self._side(side))
        if self.board.grid == "polar":
            rim = self.geometry.radius(0.5) + BAND / 2
            edges = [
                ((right * rim - down * 30, down * rim - right * 30), (right * rim + down * 30, down * rim + right * 30))
            ]
        else:
            border = self.geometry.border(self.board.marks).items()
            edges = [edge for edge, mark in border if mark in marks and self._faces(edge, side)]
        bands = []
        for start, end in edges:
            shift = 0 if self.board.grid == "polar" else BAND / 2 / dist(start, end)
            out_x, out_y = (end[1] - start[1]) * shift, (start[0] - end[0]) * shift
            bands.append([(x + out_x, y + out_y) for x, y in (start, end)])
        yield stroke("".join(map(polyline, bands)), color, BAND)
        for (x, y), (to_x, to_y) in () if seat.piece.tone else bands:
            yield glyph(((x + to_x) / 2, (y + to_y) / 2), seat.piece.owner, 9, ink_on(color), color)

    def _faces(self, edge: Edge, side: str) -> bool:
        (x, y), (to_x, to_y) = edge
        right, down = _OUTWARD[side]
        outward = (to_y - y) * right + (x - to_x) * down
        if (
            self.board.grid == "hex" and right
        ):  # of a corner's slanting edges, the outermost belong to the top and bottom
            ys = [corner[1] for corner in self.corners]
            return outward > 0 and not {y, to_y} & {min(ys), max(ys)}
        return outward > 0

    def _name(self, at: Point, name: str) -> str:
        return text(at, name, 14, mix(ink_on(self.frame), self.frame, 0.2))

    def _names(self) -> Iterator[str]:
        if self.painter.self_named:
            return
        geometry, hex = self.geometry, self.board.grid == "hex"
        left, top, right, bottom = bounds(self.corners)
        out = self.band + FRAME / 2 + 1
        by_column: dict[int, list[Mark]] = {}
        for mark in sorted(self.board.marks, key=lambda mark: mark.row):
            by_column.setdefault(mark.column, []).append(mark)
        for column, marks in by_column.items():
            for mark, way, edge in ((marks[0], 1, bottom), (marks[-1], -1, top)):
                x, y = geometry.point(mark)
                y = edge + way * out if self.boxed else y + way * (CELL * (0.53 if hex else 0.5) + out)
                yield self._name((x - way * 18 * hex, y), letters(column))
        for row, ends in row_ends(self.board).items():
            for mark, way, edge in zip(ends, (-1, 1), (left, right), strict=True):
                x, y = geometry.point(mark)
                yield self._name(((edge if self.boxed else x + way * CELL / 2) + way * out, y), str(row))

    def _polar_names(self) -> Iterator[str]:
        geometry = self.geometry
        gated = {mark.column for path in self.board.gates for mark in self.board.cells[path.cells[0]].marks[:1]}
        ring = 0.5 - (self.band + FRAME / 2) / CELL
        for spoke in range(1, geometry.spokes + 1):
            aside = 42 / geometry.radius(ring) * geometry.spokes / tau * (spoke in gated)
            yield self._name(geometry.on_ring(spoke + aside, ring), letters(spoke))
        for row in range(1, geometry.rings + 1):
            x, y = geometry.on_ring(1, row)
            yield text((x - 32, y - 14), str(row), 10, mix(ink_on(self.board.color), self.board.color, 0.4))
