"""One cell of a board: its ground, and what lies on it."""

from collections.abc import Iterator
from math import ceil, sqrt

from gamedef.render.colors import INK, LAST, MARKED, darker, ink_on, legible, lighter, luminance, mix
from gamedef.render.ground import Point, bearing, color_of, is_rhombus, mostly_named, runs
from gamedef.render.model import Cell, Piece, Word
from gamedef.render.svg.geometry import CELL, Geometry, bounds
from gamedef.render.svg.icons import circle, glyph
from gamedef.render.svg.markup import escaped, polyline, stroke, tag, text
from gamedef.render.svg.things import badge, describe, piece

PIECE = 0.82 * CELL
MOST_SEEDS = 24
GOLDEN_TURN = 0.381966


def cell_group(cell: Cell, shape: str, ground: str, contents: str, note: str = "") -> str:
    """The page finds a cell by `data-cell`, and lights it up by styling its `hit`, which lies over all else in it."""
    held = [describe(each) + f" × {count}" * (count > 1) for each, count in cell.pieces]
    told = [
        *held,
        *map(describe, cell.labels),
        *(shade.name for shade in cell.shades),
        *["last move"] * cell.last,
        note,
    ]
    title = tag("title", escaped(", ".join([cell.name, *filter(None, told)])))
    marked = tag("path", d=shape, fill=MARKED, fill_opacity=0.4, stroke=MARKED, stroke_width=3, stroke_dasharray="2 7")
    hit = tag("path", d=shape, fill="#000", fill_opacity=0, class_="hit")
    classes = "cell" + " last" * cell.last + " marked" * cell.marked
    return tag("g", title, ground, marked * cell.marked, contents, hit, data_cell=cell.name, class_=classes)


def last_mark(shape: str) -> str:
    return stroke(shape, INK, 5.5, 0.55) + stroke(shape, LAST, 3.5)


class CellPainter:
    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry
        self.board = board = geometry.board
        self.on_lines = board.style == "lines"
        # A letter at the edge cannot name a column that wanders, so each cell bears its own name.
        self.self_named = board.grid == "hex" and not is_rhombus(board) and not mostly_named(board)

    def cell(self, cell: Cell, heat: tuple[str, str] | None = None) -> str:
        """`heat` is a colour and a figure, in place of the cell's own colour and labels."""
        shape = self.geometry.shape(cell)
        color = heat[0] if heat else color_of(self.board, cell)
        color = mix(color, LAST, 0.45) if cell.last and not self.on_lines else color
        ground = self._ground(cell, shape, color, bool(heat))
        if heat:
            figure = text(self.geometry.points(cell)[0], heat[1], 14, ink_on(color), most=0.8 * CELL)
            return cell_group(cell, shape, ground, figure, heat[1])
        return cell_group(cell, shape, ground + self._last(cell, shape), "".join(self._contents(cell, color)))

    def _ground(self, cell: Cell, shape: str, color: str, heated: bool) -> str:
        if self.on_lines:
            spot = 6 if self.board.grid == "graph" else 2.2
            if heated or cell.shades or cell.shared or cell.labels or len(cell.marks) > 1:
                return tag("path", d=shape, fill=color, stroke=darker(color, 0.5), stroke_width=1.5)
            return tag("path", d=circle(*self.geometry.points(cell)[0], spot), fill=darker(color, 0.72))
        if self.geometry.round:
            floor = color if heated else self._floor(cell, color)
            rim = tag("path", d=shape, fill=lighter(self.board.color, 0.4), transform="translate(0 2)")
            return rim + tag("path", d=shape, fill=floor, stroke=darker(self.board.color, 0.42), stroke_width=1.5)
        if self.board.style == "checkered":
            return tag("path", d=shape, fill=color)
        return tag("path", d=shape, fill=color, stroke=darker(self.board.color, 0.3), stroke_width=1.6)

    def _floor(self, cell: Cell, color: str) -> str:
        """The colour on which a cell's contents lie."""
        hollow = self.geometry.round and not self.on_lines and not cell.shades
        return darker(color, 0.13 if self.board.grid == "polar" else 0.3) if hollow else color

    def _last(self, cell: Cell, shape: str) -> str:
        if not cell.last:
            return ""
        if self.geometry.round or len(cell.marks) > 1:
            return last_mark(shape)
        (x, y), corners = self.geometry.points(cell)[0], self.geometry.corners(cell.marks[0])
        return last_mark(polyline((x + (a - x) * 0.91, y + (b - y) * 0.91) for a, b in corners) + "Z")

    def _area(self, cell: Cell) -> tuple[Point, float, float]:
        """The middle, width and height of the largest block of a cell."""
        if self.board.grid == "polar" or len(cell.marks) == 1:
            return self.geometry.points(cell)[0], CELL, CELL
        stretches = runs(cell.marks)
        block = len({(run[0].x, len(run)) for run in stretches}) == 1
        block = block and stretches[0][0].row - stretches[-1][0].row == len(stretches) - 1
        left, top, right, bottom = bounds(map(self.geometry.point, cell.marks if block else max(stretches, key=len)))
        return ((left + right) / 2, (top + bottom) / 2), right - left + CELL, bottom - top + CELL

    def _contents(self, cell: Cell, color: str) -> Iterator[str]:
        color = self._floor(cell, color)
        (x, y), width, height = self._area(cell)
        faint = mix(ink_on(color), color, 0.3)
        signs = [shade for shade in cell.shades if shade.glyph]
        if cell.named and cell.marks:
            for point in self.geometry.points(cell):
                if abs(point[0] - x) >= width / 2 + CELL / 4 or abs(point[1] - y) >= height / 2 + CELL / 4:
                    yield text(point, cell.name, 12, faint, most=0.8 * CELL)  # an outlying part of it
            below = self.on_lines and len(cell.marks) == 1
            yield text(
                (x, y + height / 2 + (6 if below else -14)),
                cell.name,
                12,
                faint,
                bold=True,
                most=width * (1.6 if below else 0.75),
            )
            y, height = (y, height) if below else (y - 7, height - 16)
        elif self.self_named:
            yield text((x, y + 21), cell.name, 10, mix(ink_on(color), color, 0.45))
        if signs and width >= 2 * CELL:  # a place of its own, beside the pieces
            ink = _engraved(color)
            aside = (width - CELL * 0.85) / 2 if cell.pieces else 0
            yield glyph((x - aside, y), signs.pop(0).glyph, 36, ink, color)
            x, width = x + CELL * 0.32, width - CELL * 0.75
        for shade in signs[-1:]:
            ink = _engraved(color) if shade.color else faint
            if not (cell.labels or cell.pieces or width > CELL):
                yield glyph((x, y), shade.glyph, 0.52 * CELL, ink, color)
            else:
                yield glyph((x, y - 21) if self.board.grid == "hex" else (x + 20, y - 20), shade.glyph, 14, ink, color)
        if cell.labels and not cell.pieces:
            yield _label((x, y), cell.labels[-1], min(0.6 * CELL, 0.75 * height), color)
        yield from _pile((x, y), width, height, cell)
        aside_labels = cell.labels[::-1][not cell.pieces :]
        for label, (right, down) in zip(aside_labels, ((-1, -1), (-1, 1), (1, 1)), strict=False):
            place = (x + 20 * right, y + (13 if self.board.grid == "hex" else 20) * down)
            yield tag("path", d=circle(*place, 8.5), fill=color, opacity=0.85) + _label(place, label, 15, color)


def _engraved(ground: str) -> str:
    return lighter(ground, 0.8) if luminance(ground) < 0.3 else darker(ground, 0.6)


def _label(at: Point, label: Word | Piece, size: float, ground: str) -> str:
    if isinstance(label, Piece):
        return piece(at, label, size)
    if label.glyph:
        return glyph(at, label.glyph, size, legible(label.color, ground, 1.7), ground)
    color = legible(label.color, ground) if label.color else mix(ink_on(ground), ground, 0.15)
    return text(at, label.text, max(size * 0.66, 12), color, bold=True, most=size * 1.35)


def _pile(middle: Point, width: float, height: float, cell: Cell) -> Iterator[str]:
    """Pieces one by one while they are large enough to tell apart, and else each kind once with its number."""
    if not cell.pieces:
        return
    first, total = cell.pieces[0][0], sum(count for _, count in cell.pieces)
    if cell.shared and len(cell.pieces) == 1 and first.glyph == "dot" and not first.owner:
        yield from _seeds(middle, width, height, first, total)
        return
    groups = list(cell.pieces)
    if total * 22 * 34 <= width * height * 0.9:
        groups = [(each, 1) for each, count in groups for _ in range(count)]
    lines = max(range(1, len(groups) + 1), key=lambda n: min(1.15 * width / ceil(len(groups) / n), height / n))
    across = ceil(len(groups) / lines)
    step = min(PIECE, (width - 10) / across)
    size = min(PIECE, 1.3 * step, height / lines * 0.92)
    for at, (each, count) in enumerate(groups):
        line, place = divmod(at, across)
        in_line = min(across, len(groups) - line * across)
        x, y = middle[0] + (place - (in_line - 1) / 2) * min(step, size), middle[1] + (line - (lines - 1) / 2) * size
        yield piece((x, y), each, size)
        if count > 1:
            yield badge((x + size * 0.22, y + size * 0.34), count, max(11, size * 0.4))


def _seeds(middle: Point, width: float, height: float, seed: Piece, count: int) -> Iterator[str]:
    shown = min(count, MOST_SEEDS)
    for at in range(shown):
        (right, down), reach = bearing(at * GOLDEN_TURN + 0.1), sqrt((at + 0.4) / max(shown, 7))
        x, y = middle[0] + right * reach * (width / 2 - 12), middle[1] + down * reach * (height / 2 - 12)
        color = lighter(seed.color, at % 3 * 0.14)
        yield tag("circle", cx=x, cy=y, r=5.2, fill=color, stroke=darker(seed.color, 0.55), stroke_width=0.9)
    yield badge((middle[0] + width / 2 - 11, middle[1] - height / 2 + 11), count, 17)
