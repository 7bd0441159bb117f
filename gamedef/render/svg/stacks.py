"""Draws the cells of a board in the style `stacks`."""

from collections.abc import Iterator
from itertools import groupby

from gamedef.render.board_layout import Tray, cell_color, stack_numbers, trays
from gamedef.render.colors import LAST_MOVE, darker, faint, lighter, mix, text_color
from gamedef.render.model import Label, Piece
from gamedef.render.svg.cells import Heat, cell_group, last_move_outline
from gamedef.render.svg.drawables import badge, piece
from gamedef.render.svg.geometry import CELL, STACK_HEIGHT, BoardGeometry, rounded_box
from gamedef.render.svg.icons import glyph
from gamedef.render.svg.markup import movable, polyline, tag, text, upright

PIECE_SIZE = STACK_HEIGHT / 5


def stacks(geometry: BoardGeometry, heat: dict[str, Heat]) -> Iterator[str]:
    for cell, group in groupby(trays(geometry.board), key=lambda tray: tray.cell):
        parts = [_tray(geometry, tray, heat.get(cell.name), index == 0) for index, tray in enumerate(group)]
        shape, background, contents = map("".join, zip(*parts, strict=True))
        yield cell_group(cell, shape, background, contents, heat.get(cell.name, ("", ""))[1])


def _tray(geometry: BoardGeometry, tray: Tray, heat: Heat | None, is_first: bool) -> tuple[str, str, str]:
    """A tray's shape, background and contents. If a cell has several trays, the first holds its pieces."""
    cell, board = tray.cell, geometry.board
    left, right = (tray.left - 0.5) * CELL, (tray.right + 0.5) * CELL
    top, bottom = (-tray.top - 0.5) * geometry.step_y, (-tray.bottom + 0.5) * geometry.step_y
    base, far, inward = (top, bottom, 1) if tray.from_top else (bottom, top, -1)
    x, color = (left + right) / 2, heat[0] if heat else cell_color(board, cell)
    if tray.pointed:
        dark = (tray.left + tray.top) % 2 == 0
        color = color if heat else darker(board.color, 0.5) if dark else lighter(board.color, 0.62)
        outline = polyline([(left + 1, base), (x, base + inward * STACK_HEIGHT), (right - 1, base)]) + "Z"
    else:
        outline = rounded_box(left + 2, top + 2, right - 2, bottom - 2, 6)
    background = tag("path", d=outline, fill=mix(color, LAST_MOVE, 0.45 * cell.last), stroke=darker(board.color, 0.45))
    name_color = faint(board.frame, 0.2)
    parts = [text((x, base - inward * 14), cell.name.replace("_", " "), 13, name_color, max_width=right - left - 4)]
    if heat:
        parts.append(text((x, base + inward * 20), heat[1], 14, text_color(color), max_width=0.8 * CELL))
    elif is_first:
        places, kinds = int((bottom - top) // PIECE_SIZE), len(cell.pieces)
        capacity = places if kinds == 1 else places // 2 if kinds == 2 else 1
        for index, (each, count) in enumerate(cell.pieces):
            # Two kinds pile up from opposite ends. With more, each kind takes one place.
            start, direction = base + inward * index * (bottom - top) / max(kinds, places), inward
            if kinds == 2 and index == 1:
                start, direction = far, -inward
            for height, number in enumerate(stack_numbers(count, capacity)):
                place = (x, start + direction * (height + 0.52) * PIECE_SIZE)
                drawn = movable(each.name, number - height if number else 1, piece(place, each, PIECE_SIZE))
                parts.append(upright(place, drawn, badge(place, number, 26) if number > 1 else ""))
        shade_labels = [Label("", shade.glyph) for shade in cell.shades if shade.glyph]
        for label in [*shade_labels, *cell.labels][-1:]:
            place = (x, far - inward * 20)
            if isinstance(label, Piece):
                parts.append(upright(place, piece(place, label, 24)))
            else:
                sign = glyph(place, label.glyph or label.text, 22, text_color(board.color), color)
                parts.append(upright(place, sign))
    background += last_move_outline(outline) * cell.last
    return rounded_box(left + 1, top, right - 1, bottom, 4), background, "".join(parts)
