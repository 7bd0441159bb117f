"""Draws arrows and gates. Each has its name in `data-word`, so that a click on it can choose that word of a move."""

from itertools import pairwise
from math import atan2, degrees, dist

from gamedef.render.board_layout import Point, cell_color, ring_arrows
from gamedef.render.colors import INK, LAST_MOVE, PAPER, darker, faint
from gamedef.render.model import CellPath
from gamedef.render.svg.geometry import CELL, BoardGeometry, rounded_box
from gamedef.render.svg.markup import circle, escaped, hit_area, number, placed, polyline, stroke, tag, text

GATE_DISTANCE = 1.2 * CELL  # from the centre of its first cell


def _angle(start: Point, end: Point) -> float:
    return degrees(atan2(end[1] - start[1], end[0] - start[0]))


def _arrowhead(at: Point, angle: float, color: str, scale: float = 1) -> str:
    return placed(at, tag("path", d="M6 0-6 6.5-3 0-6-6.5Z", fill=color), degrees=angle, scale=scale)


def _group(path: CellPath, kind: str, hit: str, *parts: str) -> str:
    """`data-cells` numbers the path's cells in the order in which cells are drawn."""
    title, cells = tag("title", escaped(path.name)), " ".join(map(str, path.cells))
    return tag(
        "g", title, *parts, hit_area(hit), data_word=path.name, data_cells=cells, class_=kind + " last" * path.last
    )


def arrows(geometry: BoardGeometry, path: CellPath) -> str:
    board = geometry.board
    background = cell_color(board, board.cells[path.cells[0]])
    color = faint(background, 0 if path.last else 0.42)
    if along_ring := ring_arrows(board, path):
        return _arcs(geometry, path, *along_ring, color)
    parts, hit = [], ""
    for start, end in (geometry.shortest_edge(board.cells[a], board.cells[b]) for a, b in pairwise(path.cells)):
        middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        parts.append(_arrowhead(middle, _angle(start, end), color, 1.3 if path.last else 1))
        hit += circle(*middle, 9)
    return _group(path, "arrow", hit, *parts)


def _arcs(geometry: BoardGeometry, path: CellPath, ring: int, direction: int, spokes: list[float], color: str) -> str:
    """The arrows along a ring. If it fits, the path's name replaces the one after the first spoke."""
    radius, hit = geometry.radius(ring), ""
    gap = dist(geometry.on_ring(1, ring), geometry.on_ring(2, ring))
    half = max(0.02, min(0.2, 0.5 - (0.44 * CELL + 8) / max(gap, 1)))  # half an arrow, as a share of the gap
    parts = []
    for spoke in spokes:
        shares = -half, 0, half, half + 0.01
        start, middle, end, beyond = (geometry.on_ring(spoke + direction * share, ring) for share in shares)
        hit += circle(*middle, min(22, max(8, gap / 2 - 0.44 * CELL)))
        if spoke % geometry.spokes == 1.5 % geometry.spokes and gap > 1.3 * CELL:
            name = text((0, 0), path.name.replace("_", " "), 14, color, bold=True, max_width=gap - 0.88 * CELL)
            parts.append(placed(middle, name, degrees=180 / geometry.spokes))
            continue
        arc = f"{polyline([start])}A{number(radius)} {number(radius)} 0 0 {int(direction > 0)} {polyline([end])[1:]}"
        highlight = stroke(arc, LAST_MOVE, 13, 0.9) if path.last else ""
        parts += [highlight, stroke(arc, color, 2.6), _arrowhead(end, _angle(end, beyond), color)]
    return _group(path, "arrow", hit, *parts)


def gate_place(geometry: BoardGeometry, path: CellPath) -> tuple[Point, float]:
    """A gate's centre, and the angle at which it points."""
    points = [geometry.points(geometry.board.cells[cell])[0] for cell in path.cells[:2]]
    (x, y), length = points[0], dist(points[0], points[-1])
    right, down = ((points[-1][0] - x) / length, (points[-1][1] - y) / length) if length else (0, 1)
    distance = GATE_DISTANCE + (0 if geometry.board.grid == "polar" else 0.25 * CELL)
    return (x - right * distance, y - down * distance), degrees(atan2(down, right))


def gate(geometry: BoardGeometry, path: CellPath) -> str:
    at, angle = gate_place(geometry, path)
    fill = LAST_MOVE if path.last else darker(geometry.board.color, 0.62)
    foreground = INK if path.last else PAPER
    shape = tag("path", d="M-27-26H12L38 0 12 26H-27Z", fill=fill, stroke=darker(fill, 0.5), stroke_width=2)
    parts = [
        placed(at, shape, degrees=angle),
        placed(at, stroke("M23-7 30 0 23 7", foreground, 2.5), degrees=angle),
        text(at, path.name.replace("_", " "), 14, foreground, bold=True, max_width=44),
    ]
    return _group(path, "gate", rounded_box(at[0] - 31, at[1] - 31, at[0] + 31, at[1] + 31, 12), *parts)


def lane(geometry: BoardGeometry, path: CellPath) -> str:
    """A faint stripe under the cells, along the path that a gate leads into."""
    points = (geometry.points(geometry.board.cells[cell])[0] for cell in path.cells)
    return stroke(polyline([gate_place(geometry, path)[0], *points]), darker(geometry.board.color, 0.6), 15, 0.16)
