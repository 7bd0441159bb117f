"""Draws one cell of a board: its background and its contents."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, sqrt

from gamedef.render.board_layout import Point, bearing, cell_color, has_zigzag_columns, mostly_named, runs
from gamedef.render.colors import (
    INK,
    LAST_MOVE,
    MARKED,
    PAPER,
    darker,
    faint,
    legible,
    lighter,
    luminance,
    mix,
    text_color,
)
from gamedef.render.model import Cell, Label, Piece
from gamedef.render.svg.drawables import badge, describe, piece
from gamedef.render.svg.geometry import CELL, BoardGeometry, bounds, rounded_box
from gamedef.render.svg.icons import glyph
from gamedef.render.svg.markup import (
    circle,
    escaped,
    hit_area,
    movable,
    placed,
    polyline,
    stroke,
    tag,
    text,
    text_width,
    upright,
)

PIECE_SIZE = 0.82 * CELL
MIN_AREA_PER_PIECE = 22 * 34
MAX_SEEDS = 24
GOLDEN_ANGLE = 0.381966  # in turns; it spreads seeds evenly, as in a sunflower

Heat = tuple[str, str]  # a cell of a heat map: its colour, and the number to write on it


def cell_group(cell: Cell, shape: str, background: str, contents: str, note: str = "") -> str:
    """The element for one cell, with a tooltip that lists its contents. The page finds it by `data-cell`."""
    facts = [describe(each) + f" × {count}" * (count > 1) for each, count in cell.pieces]
    facts += [*map(describe, cell.labels + cell.shades), "last move" * cell.last, cell.marked, note]
    title = tag("title", escaped(", ".join([cell.name, *filter(None, facts)])))
    marked = tag("path", d=shape, fill=MARKED, fill_opacity=0.45)
    classes = "cell" + " last" * cell.last + " marked" * bool(cell.marked)
    layers = background, marked * bool(cell.marked), contents, hit_area(shape)
    return tag("g", title, *layers, data_cell=cell.name, class_=classes)


def last_move_outline(shape: str) -> str:
    return stroke(shape, INK, 5.5, 0.55) + stroke(shape, LAST_MOVE, 3.5)


class CellPainter:
    def __init__(self, geometry: BoardGeometry) -> None:
        self.geometry = geometry
        self.board = board = geometry.board
        self.on_lines = board.style == "lines"
        self.coordinates_in_cells = has_zigzag_columns(board) and not mostly_named(board)

    def cell(self, cell: Cell, heat: Heat | None) -> str:
        shape = self.geometry.shape(cell)
        color = heat[0] if heat else cell_color(self.board, cell)
        color = mix(color, LAST_MOVE, 0.45) if cell.last and not self.on_lines else color
        background = self._background(cell, shape, color, bool(heat))
        if heat:
            number = text(self.geometry.points(cell)[0], heat[1], 14, text_color(color), max_width=0.8 * CELL)
            return cell_group(cell, shape, background, number, heat[1])
        color = self._fill_color(cell, color)
        contents = "".join(self._outlying_names(cell, color)) + upright(
            self._area(cell)[0], *self._contents(_rank_on_piece(cell), color)
        )
        return cell_group(cell, shape, background + self._highlight(cell, shape), contents)

    def marks(self) -> str:
        """The marked cells' outlines. They go above all the cells, so that no piece or neighbour hides them."""
        cells = [cell for cell in self.board.cells if cell.marked]
        shapes = "".join(map(self.geometry.shape, cells))
        strokes = stroke(shapes, PAPER, 9), stroke(shapes, darker(MARKED, 0.22), 5)
        names = (upright(self._area(cell)[0], plate) for cell in cells if (plate := self._name_on_edge(cell, PAPER)))
        return tag("g", *strokes, *names, class_="marks", pointer_events="none") if cells else ""

    def _name_on_edge(self, cell: Cell, color: str) -> str:
        """The name of a wide cell of hexagons crosses the zigzag of its lower edge, and so needs a plate."""
        if not (cell.named and self.board.grid == "hex" and len(cell.marks) > 1):
            return ""
        (x, y), width, height = self._area(cell)
        name = cell.name.replace("_", " ")
        return _name_plate((x, y + height / 2 - 11), name, width * 0.75, color) if width > CELL else ""

    def _background(self, cell: Cell, shape: str, color: str, in_heat_map: bool) -> str:
        if self.on_lines:
            spot = 6 if self.board.grid == "graph" else 2.2
            if in_heat_map or cell.shades or cell.shared or cell.labels or len(cell.marks) > 1:
                return tag("path", d=shape, fill=color, stroke=darker(color, 0.5), stroke_width=1.5)
            return tag("path", d=circle(*self.geometry.points(cell)[0], spot), fill=darker(color, 0.72))
        if self.geometry.round_cells:
            fill = color if in_heat_map else self._fill_color(cell, color)
            rim = tag("path", d=shape, fill=lighter(self.board.color, 0.4), transform="translate(0 2)")
            return rim + tag("path", d=shape, fill=fill, stroke=darker(self.board.color, 0.42), stroke_width=1.5)
        if self.board.style == "checkered":
            return tag("path", d=shape, fill=color)
        return tag("path", d=shape, fill=color, stroke=darker(self.board.color, 0.3), stroke_width=1.6)

    def _fill_color(self, cell: Cell, color: str) -> str:
        """The colour behind a cell's contents. A round cell is darker, so that it looks hollow."""
        hollow = self.geometry.round_cells and not self.on_lines and not cell.shades
        return darker(color, 0.13 if self.board.grid == "polar" else 0.3) if hollow else color

    def _highlight(self, cell: Cell, shape: str) -> str:
        if not cell.last:
            return ""
        if self.geometry.round_cells or len(cell.marks) > 1:
            return last_move_outline(shape)
        (x, y), corners = self.geometry.points(cell)[0], self.geometry.corners(cell.marks[0])
        return last_move_outline(polyline((x + (a - x) * 0.91, y + (b - y) * 0.91) for a, b in corners) + "Z")

    def _area(self, cell: Cell) -> tuple[Point, float, float]:
        """The centre, width and height of the area for a cell's contents: the whole cell, or its longest row."""
        if self.board.grid == "polar" or len(cell.marks) == 1:
            return self.geometry.points(cell)[0], CELL, CELL
        rows = runs(cell.marks)
        is_rectangle = len({(run[0].x, len(run)) for run in rows}) == 1
        is_rectangle = is_rectangle and rows[0][0].row - rows[-1][0].row == len(rows) - 1
        left, top, right, bottom = bounds(map(self.geometry.point, cell.marks if is_rectangle else max(rows, key=len)))
        return ((left + right) / 2, (top + bottom) / 2), right - left + CELL, bottom - top + CELL

    def _outlying_names(self, cell: Cell, color: str) -> Iterator[str]:
        """Its name on each mark that lies outside the area for its contents."""
        (x, y), width, height = self._area(cell)
        for point in self.geometry.points(cell) if cell.named and cell.marks else ():
            if abs(point[0] - x) >= width / 2 + CELL / 4 or abs(point[1] - y) >= height / 2 + CELL / 4:
                yield text(point, cell.name.replace("_", " "), 12, faint(color, 0.3), max_width=0.8 * CELL)

    def _contents(self, cell: Cell, color: str) -> Iterator[str]:
        """Its name, its shades' glyphs, its labels and its pieces. A name or a glyph takes room from what follows."""
        (x, y), width, height = self._area(cell)
        faded, name = faint(color, 0.3), cell.name.replace("_", " ")
        glyphs = [shade for shade in cell.shades if shade.glyph]
        if cell.named and cell.marks and self.on_lines and len(cell.marks) == 1:
            yield text((x, y + height / 2 + 6), name, 12, faded, bold=True, max_width=width * 1.6)
        elif cell.named and cell.marks:
            plate = self._name_on_edge(cell, color)
            yield plate or text((x, y + height / 2 - 13), name, 12, faded, bold=True, max_width=width * 0.75)
            y, height = y - 9, height - 20
        elif self.coordinates_in_cells:
            yield text((x, y + 21), cell.name, 10, faint(color, 0.45))
        if glyphs and width >= 2 * CELL:  # a wide cell has room for a glyph beside the pieces
            shift = (width - CELL * 0.85) / 2 if cell.pieces else 0
            yield glyph((x - shift, y), glyphs.pop(0).glyph, 36, _engraved(color), color)
            x, width = x + CELL * 0.32, width - CELL * 0.75
        for shade in glyphs[-1:]:
            foreground = _engraved(color) if shade.color else faded
            if not (cell.labels or cell.pieces or width > CELL):
                yield glyph((x, y), shade.glyph, 0.52 * CELL, foreground, color)
            else:
                corner = (x, y - 21) if self.board.grid == "hex" else (x + 20, y - 20)
                yield glyph(corner, shade.glyph, 14, foreground, color)
        if cell.labels and not cell.pieces:
            yield _label((x, y), cell.labels[-1], min(0.6 * CELL, 0.75 * height), color)
        yield from _pieces((x, y), width, height, cell)
        corner_labels = cell.labels if cell.pieces else cell.labels[:-1]
        for label, (right, down) in zip(reversed(corner_labels), ((-1, -1), (-1, 1), (1, 1)), strict=False):
            place = (x + 20 * right, y + (13 if self.board.grid == "hex" else 20) * down)
            yield tag("path", d=circle(*place, 8.5), fill=color, opacity=0.85) + _label(place, label, 15, color)


def _rank_on_piece(cell: Cell) -> Cell:
    """A plain piece bears its rank, which is easier to read there than in the cell's corner."""
    if not cell.has_rank or cell.shared or not cell.pieces or cell.pieces[0][0].glyph:
        return cell
    (*others, rank), plain = cell.labels, cell.pieces[0][0]
    if isinstance(rank, Piece):
        return cell
    return replace(cell, pieces=((replace(plain, glyph=rank.glyph or rank.text), 1),), labels=tuple(others))


def _name_plate(at: Point, name: str, max_width: float, background: str) -> str:
    half = min(max_width, text_width(name, 12)) / 2 + 4
    plate = rounded_box(at[0] - half, at[1] - 7.5, at[0] + half, at[1] + 7.5, 7)
    label = text(at, name, 12, faint(background, 0.1), bold=True, max_width=max_width)
    return tag("path", d=plate, fill=background) + label


def _engraved(background: str) -> str:
    return lighter(background, 0.8) if luminance(background) < 0.3 else darker(background, 0.6)


def _label(at: Point, label: Label | Piece, size: float, background: str) -> str:
    if isinstance(label, Piece):
        return piece(at, label, size)
    if label.glyph:
        return glyph(at, label.glyph, size, legible(label.color, background, 1.7), background)
    color = legible(label.color, background) if label.color else faint(background, 0.15)
    return text(at, label.text, max(size * 0.66, 12), color, bold=True, max_width=size * 1.35)


def _pieces(centre: Point, width: float, height: float, cell: Cell) -> Iterator[str]:
    """Draws every piece if there is room to tell them apart, or else one of each kind with its count."""
    if not cell.pieces:
        return
    first, total = cell.pieces[0][0], sum(count for _, count in cell.pieces)
    if cell.shared and len(cell.pieces) == 1 and first.is_seed:
        yield from _seeds(centre, width, height, first, total)
        return
    groups = list(cell.pieces)
    if total * MIN_AREA_PER_PIECE <= width * height * 0.9:
        groups = [(each, 1) for each, count in groups for _ in range(count)]
    lines = max(range(1, len(groups) + 1), key=lambda n: min(1.15 * width / ceil(len(groups) / n), height / n))
    per_line = ceil(len(groups) / lines)
    step = min(PIECE_SIZE, (width - 10) / per_line)
    size = min(PIECE_SIZE, 1.3 * step, height / lines * 0.92)
    for index, (each, count) in enumerate(groups):
        line, place = divmod(index, per_line)
        in_line = min(per_line, len(groups) - line * per_line)
        x, y = centre[0] + (place - (in_line - 1) / 2) * min(step, size), centre[1] + (line - (lines - 1) / 2) * size
        yield movable(each.name, count, piece((x, y), each, size))
        if count > 1:
            yield badge((x + size * 0.22, y + size * 0.34), count, max(11, size * 0.4))


def _seeds(centre: Point, width: float, height: float, seed: Piece, count: int) -> Iterator[str]:
    shown = min(count, MAX_SEEDS)
    for index in range(shown):
        (right, down), radius = bearing(index * GOLDEN_ANGLE + 0.1), sqrt((index + 0.4) / max(shown, 7))
        x, y = centre[0] + right * radius * (width / 2 - 12), centre[1] + down * radius * (height / 2 - 12)
        color = lighter(seed.color, index % 3 * 0.14)
        drawn = tag("circle", r=5.2, fill=color, stroke=darker(seed.color, 0.55), stroke_width=0.9)
        yield movable(seed.name, 1 if index else 1 + count - shown, placed((x, y), drawn))
    yield badge((centre[0] + width / 2 - 11, centre[1] - height / 2 + 11), count, 17)
