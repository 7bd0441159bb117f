"""The cells of a board in the style `stacks`."""

from collections.abc import Iterator
from itertools import groupby

from gamedef.render.colors import LAST, darker, ink_on, lighter, mix
from gamedef.render.ground import Tray, color_of, stack_of, trays
from gamedef.render.model import Piece
from gamedef.render.svg.cells import cell_group, last_mark
from gamedef.render.svg.geometry import CELL, STACK_HEIGHT, Geometry, rounded_box
from gamedef.render.svg.icons import glyph
from gamedef.render.svg.markup import polyline, tag, text
from gamedef.render.svg.things import badge, piece

PIECE = STACK_HEIGHT / 5


def stacks(geometry: Geometry, heat: dict[str, tuple[str, str]]) -> Iterator[str]:
    for cell, group in groupby(trays(geometry.board), key=lambda tray: tray.cell):
        parts = [_tray(geometry, tray, heat.get(cell.name), not at) for at, tray in enumerate(group)]
        shape, ground, contents = map("".join, zip(*parts, strict=True))
        yield cell_group(cell, shape, ground, contents, heat.get(cell.name, ("", ""))[1])


def _tray(geometry: Geometry, tray: Tray, heat: tuple[str, str] | None, holds: bool) -> tuple[str, str, str]:
    cell, board = tray.cell, geometry.board
    left, right = (tray.left - 0.5) * CELL, (tray.right + 0.5) * CELL
    top, bottom = (-tray.top - 0.5) * geometry.down, (-tray.bottom + 0.5) * geometry.down
    base, far, onward = (top, bottom, 1) if tray.hangs else (bottom, top, -1)
    x, color = (left + right) / 2, heat[0] if heat else color_of(board, cell)
    if tray.pointed:
        dark = (tray.left + tray.top) % 2 == 0
        color = color if heat else darker(board.color, 0.5) if dark else lighter(board.color, 0.62)
        outline = polyline([(left + 1, base), (x, base + onward * STACK_HEIGHT), (right - 1, base)]) + "Z"
    else:
        outline = rounded_box(left + 2, top + 2, right - 2, bottom - 2, 6)
    ground = tag("path", d=outline, fill=mix(color, LAST, 0.45 * cell.last), stroke=darker(board.color, 0.45))
    parts = [
        text((x, base - onward * 14), cell.name, 13, mix(ink_on(board.frame), board.frame, 0.2), most=right - left - 4)
    ]
    if heat:
        parts.append(text((x, base + onward * 20), heat[1], 14, ink_on(color), most=0.8 * CELL))
    elif holds:
        places, kinds = int((bottom - top) // PIECE), len(cell.pieces)
        for at, (each, count) in enumerate(cell.pieces):
            # Two kinds pile up from either end, and more take a place each.
            start, way = (
                (far, -onward)
                if kinds == 2 and at
                else (base + onward * at * (bottom - top) / max(kinds, places), onward)
            )
            for height, number in enumerate(
                stack_of(count, places if kinds == 1 else places // 2 if kinds == 2 else 1)
            ):
                place = (x, start + way * (height + 0.52) * PIECE)
                parts.append(piece(place, each, PIECE) + (badge(place, number, 26) if number > 1 else ""))
        signs = [*(shade.glyph for shade in cell.shades if shade.glyph), *cell.labels][-1:]
        for sign in signs:
            place, ink = (x, far - onward * 20), ink_on(board.color)
            if isinstance(sign, Piece):
                parts.append(piece(place, sign, 24))
            else:
                parts.append(glyph(place, sign if isinstance(sign, str) else sign.glyph or sign.text, 22, ink, color))
    return rounded_box(left + 1, top, right - 1, bottom, 4), ground + last_mark(outline) * cell.last, "".join(parts)
