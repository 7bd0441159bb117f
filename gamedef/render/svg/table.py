"""A whole table: the board, with the players, the dice, the cards and the legend beside it."""

from collections.abc import Iterable, Sequence

from gamedef.render.colors import INK, LAST, PAPER, darker, ink_on, legible, mix
from gamedef.render.model import Card, Picture, Piece, Row, Seat, Shade, Word
from gamedef.render.svg.board import board_drawing
from gamedef.render.svg.icons import glyph
from gamedef.render.svg.markup import Drawing, placed, tag, text, text_width
from gamedef.render.svg.things import TOKEN, piece, thing

MARGIN = 24
PADDING = 12
SIDE_WIDTH = 320
TABLE_WIDTH = 760
CLOTH = "#f3eee3"
BAIZE = "#23603f"
QUIET = "#6d6557"
LINE = "#d9d1c0"


def table_drawing(picture: Picture) -> Drawing:
    if picture.board:
        board = board_drawing(picture.board)
        legend = _flow(map(legend_entry, picture.legend), max(board.width, SIDE_WIDTH), 18)
        left, side = _column([board, legend], 14), _column(_panels(picture, SIDE_WIDTH), 10)
        if side.height > 1.3 * max(left.height, 400):
            body = _column(
                [left, _flow(_panels(picture, SIDE_WIDTH), max(left.width, 2 * SIDE_WIDTH + 10), 10)], MARGIN
            )
        else:
            body = _flow([left, side], left.width + MARGIN + side.width + 1, MARGIN, align=0)
    else:
        hands = any(len(row.things) > 7 and row.things[0] != Card(()) for seat in picture.seats for row in seat.rows)
        width = TABLE_WIDTH if hands and len(picture.seats) <= 3 else (TABLE_WIDTH - 10) / 2
        seats = _flow((_seat(seat, width) for seat in picture.seats), TABLE_WIDTH + 1, 10, align=0)
        body = _column([_shared(picture, TABLE_WIDTH), seats], 10)
    ground = CLOTH if picture.board else BAIZE
    title = text((0, 14), picture.title, 26, ink_on(ground), anchor="start", bold=True, most=body.width)
    whole = _column([Drawing(title, 0, 30), body], 14)
    width, height = whole.width + 2 * MARGIN, whole.height + 2 * MARGIN
    cloth = tag("rect", width=width, height=height, rx=12, fill=ground)
    return Drawing(tag("g", cloth, placed((MARGIN, MARGIN), whole.markup), color=INK), width, height)


def swatch(item: Piece | Word | Shade) -> Drawing:
    """The sign of one entry of the legend."""
    middle = (TOKEN / 2, TOKEN / 2)
    if isinstance(item, Piece):
        return thing(item)
    if isinstance(item, Word):
        return Drawing(glyph(middle, item.glyph, 20, legible(item.color, PAPER, 2), PAPER), TOKEN, TOKEN)
    color = item.color or PAPER
    box = tag("rect", x=1, y=1, width=TOKEN - 2, height=TOKEN - 2, rx=5, fill=color, stroke=darker(color, 0.3))
    sign = glyph(middle, item.glyph, 16, mix(ink_on(color), color, 0.25), color) if item.glyph else ""
    return Drawing(box + sign, TOKEN, TOKEN)


def legend_entry(item: Piece | Word | Shade) -> Drawing:
    return _flow([swatch(item), _caption(item.text if isinstance(item, Word) else item.name)], 1e9, 6)


def _caption(words: str, most: float = 280) -> Drawing:
    return Drawing(text((0, 9), words, 14, QUIET, anchor="start", most=most), min(most, text_width(words, 14)), 18)


def _column(drawings: Iterable[Drawing], gap: float) -> Drawing:
    parts, width, y = [], 0.0, 0.0
    for drawing in drawings:
        if drawing.markup:
            parts.append(placed((0, y), drawing.markup))
            width, y = max(width, drawing.width), y + drawing.height + gap
    return Drawing("".join(parts), width, max(0, y - gap))


def _flow(drawings: Iterable[Drawing], width: float, gap: float, align: float = 0.5) -> Drawing:
    """Left to right, in as many lines as it takes. `align` is 0 for their tops, and 0.5 for their middles."""
    lines: list[list[tuple[float, Drawing]]] = []
    x = 0.0
    for drawing in drawings:
        if not lines or x + drawing.width > width:
            lines.append([])
            x = 0
        lines[-1].append((x, drawing))
        x += drawing.width + gap
    shelves = []
    for line in lines:
        height = max(drawing.height for _, drawing in line)
        markup = "".join(placed((x, (height - drawing.height) * align), drawing.markup) for x, drawing in line)
        shelves.append(Drawing(markup, line[-1][0] + line[-1][1].width, height))
    return _column(shelves, max(4, min(gap, 10)))


def _things(row: Row, width: float) -> Drawing:
    """A row's things. Cards overlap like a hand where they would not fit."""
    drawings = [thing(each) for each in row.things or (Word("–"),)]
    gap = 12.0 if all(isinstance(each, Word) for each in row.things) else 5.0
    if len(drawings) > 1 and all(isinstance(each, Card) for each in row.things):
        gap = max(-34, min(gap, (width - 1 - sum(drawing.width for drawing in drawings)) / (len(drawings) - 1)))
    return _flow(drawings, width, gap)


def _rows(rows: Sequence[Row], width: float) -> Drawing:
    """Small things follow their title, and large ones lie under it."""
    indent = min(width / 2, max((text_width(row.title, 14) for row in rows), default=0))
    small, large = [], []
    for row in rows:
        drawn = _things(row, width)
        if drawn.height <= TOKEN and indent + 10 + drawn.width <= width:
            small.append(_flow([_caption(row.title, indent)._replace(width=indent), drawn], 1e9, 10))
        else:
            large.append(_column([_caption(row.title), drawn], 4))
    return _flow([*large, *[_column(small, 1)] * bool(small)], width, MARGIN, align=0)


def _panel(content: Drawing, width: float, edge: str = LINE) -> Drawing:
    height = content.height + 2 * PADDING
    box = tag("rect", width=width, height=height, rx=10, fill=PAPER, stroke=edge, stroke_width=1 if edge == LINE else 3)
    return Drawing(box + placed((PADDING, PADDING), content.markup), width, height)


def _seat(seat: Seat, width: float) -> Drawing:
    inside = width - 2 * PADDING
    status = "wins" if seat.winner else "to move" if seat.to_move else ""
    heading = (
        piece((14, 14), seat.piece, 28)
        + text((36, 14), seat.name, 18, INK, anchor="start", bold=True, most=inside - 110)
        + (text((inside, 14), status, 14, QUIET, anchor="end") if status else "")
    )
    return _panel(_column([Drawing(heading, inside, 28), _rows(seat.rows, inside)], 6), width, LAST if status else LINE)


def _shared(picture: Picture, width: float) -> Drawing:
    return _panel(_rows(picture.rows, width - 2 * PADDING), width) if picture.rows else Drawing("", 0, 0)


def _panels(picture: Picture, width: float) -> list[Drawing]:
    return [_shared(picture, width)] * bool(picture.rows) + [_seat(seat, width) for seat in picture.seats]
