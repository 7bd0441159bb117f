"""Arrows and gates. Each is a group with a `data-word`, so that the page can make a move's word of a click on it."""

from itertools import pairwise
from math import atan2, degrees, dist

from gamedef.render.colors import INK, LAST, PAPER, darker, ink_on, mix
from gamedef.render.ground import Point, color_of, ring_of
from gamedef.render.model import Path
from gamedef.render.svg.geometry import CELL, Geometry, rounded_box
from gamedef.render.svg.icons import circle
from gamedef.render.svg.markup import escaped, number, placed, polyline, stroke, tag, text

GATE_REACH = 1.2 * CELL  # from the middle of its cell


def _angle(start: Point, end: Point) -> float:
    return degrees(atan2(end[1] - start[1], end[0] - start[0]))


def _head(at: Point, angle: float, color: str, scale: float = 1) -> str:
    return placed(at, tag("path", d="M6 0-6 6.5-3 0-6-6.5Z", fill=color), degrees=angle, scale=scale)


def _group(path: Path, kind: str, hit: str, *parts: str) -> str:
    over = tag("path", d=hit, fill="#000", fill_opacity=0, class_="hit")
    return tag(
        "g", tag("title", escaped(path.name)), *parts, over, data_word=path.name, class_=kind + " last" * path.last
    )


def arrows(geometry: Geometry, path: Path) -> str:
    board = geometry.board
    ground = color_of(board, board.cells[path.cells[0]])
    color = mix(ink_on(ground), ground, 0 if path.last else 0.42)
    if found := ring_of(board, path):
        return _round_a_ring(geometry, path, *found, color)
    parts, hit = [], ""
    for start, end in (geometry.nearest(board.cells[a], board.cells[b]) for a, b in pairwise(path.cells)):
        middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        parts.append(_head(middle, _angle(start, end), color, 1.3 if path.last else 1))
        hit += circle(*middle, 9)
    return _group(path, "arrow", hit, *parts)


def _round_a_ring(geometry: Geometry, path: Path, ring: int, way: int, color: str) -> str:
    spokes = [geometry.board.cells[at].marks[0].column for at in path.cells]
    radius, hit = geometry.radius(ring), ""
    gap = dist(geometry.on_ring(1, ring), geometry.on_ring(2, ring))
    reach = max(0.02, min(0.2, 0.5 - (0.44 * CELL + 8) / max(gap, 1)))  # of the way from one spoke to the next
    parts = []
    for spoke in spokes if len(spokes) == geometry.spokes else spokes[:-1]:
        between = spoke + way / 2
        start, middle, end, beyond = (
            geometry.on_ring(between + way * share, ring) for share in (-reach, 0, reach, reach + 0.01)
        )
        hit += circle(*middle, min(22, max(8, gap / 2 - 0.44 * CELL)))
        if between % geometry.spokes == 1.5 % geometry.spokes and gap > 1.3 * CELL:
            name = text((0, 0), path.name, 14, color, bold=True, most=gap - 0.88 * CELL)
            parts.append(placed(middle, name, degrees=180 / geometry.spokes))
            continue
        arc = f"{polyline([start])}A{number(radius)} {number(radius)} 0 0 {int(way > 0)} {polyline([end])[1:]}"
        parts += [stroke(arc, LAST, 13, 0.9)] * path.last + [
            stroke(arc, color, 2.6),
            _head(end, _angle(end, beyond), color),
        ]
    return _group(path, "arrow", hit, *parts)


def gate_place(geometry: Geometry, path: Path) -> tuple[Point, float]:
    """Its middle, and the angle at which it points."""
    points = [geometry.points(geometry.board.cells[at])[0] for at in path.cells[:2]]
    (x, y), length = points[0], dist(points[0], points[-1])
    right, down = ((points[-1][0] - x) / length, (points[-1][1] - y) / length) if length else (0, 1)
    reach = GATE_REACH + (0 if geometry.board.grid == "polar" else 0.25 * CELL)
    return (x - right * reach, y - down * reach), degrees(atan2(down, right))


def gate(geometry: Geometry, path: Path) -> str:
    at, angle = gate_place(geometry, path)
    plate = LAST if path.last else darker(geometry.board.color, 0.62)
    ink = INK if path.last else PAPER
    parts = [
        placed(
            at,
            tag("path", d="M-27-26H12L38 0 12 26H-27Z", fill=plate, stroke=darker(plate, 0.5), stroke_width=2),
            degrees=angle,
        ),
        placed(at, stroke("M23-7 30 0 23 7", ink, 2.5), degrees=angle),
        text(at, path.name, 14, ink, bold=True, most=44),
    ]
    return _group(path, "gate", rounded_box(at[0] - 31, at[1] - 31, at[0] + 31, at[1] + 31, 12), *parts)


def lane(geometry: Geometry, path: Path) -> str:
    """The way that a gate leads, under the cells."""
    points = (geometry.points(geometry.board.cells[at])[0] for at in path.cells)
    return stroke(polyline([gate_place(geometry, path)[0], *points]), darker(geometry.board.color, 0.6), 15, 0.16)
