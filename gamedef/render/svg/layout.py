"""Lays out a whole picture: the board, with the players, the rows and the legend beside it."""

from collections.abc import Iterable, Sequence
from math import inf

from gamedef.render.colors import INK, LAST_MOVE, PAPER, darker, faint, legible, text_color
from gamedef.render.model import Card, Label, Picture, Piece, Player, Row, Shade, by_heading
from gamedef.render.svg.board import board_drawing
from gamedef.render.svg.drawables import TOKEN_SIZE, describe, drawing_of, piece
from gamedef.render.svg.icons import glyph
from gamedef.render.svg.markup import Drawing, placed, tag, text, text_width

MARGIN = 24
PADDING = 12
SIDE_WIDTH = 320
FULL_WIDTH = 760  # of a game without a board
BACKGROUND = "#f3eee3"
FELT = "#23603f"  # the background of a game without a board
MUTED = "#6d6557"
BORDER = "#d9d1c0"


def table_drawing(picture: Picture, width: float = FULL_WIDTH) -> Drawing:
    """All that lies on the table, with no title and no background. `width` is for a game without a board."""
    return _with_board(picture, board_drawing(picture.board)) if picture.board else _without_board(picture, width)


def picture_drawing(picture: Picture) -> Drawing:
    body = table_drawing(picture)
    background = BACKGROUND if picture.board else FELT
    title = text((0, 14), picture.title, 26, text_color(background), anchor="start", bold=True, max_width=body.width)
    whole = _column([Drawing(title, 0, 30), body], 14)
    width, height = whole.width + 2 * MARGIN, whole.height + 2 * MARGIN
    backdrop = tag("rect", width=width, height=height, rx=12, fill=background)
    return Drawing(tag("g", backdrop, placed((MARGIN, MARGIN), whole.markup), color=INK), width, height)


def _with_board(picture: Picture, board: Drawing) -> Drawing:
    legend = _flow(map(_legend_entry, picture.legend), max(board.width, SIDE_WIDTH), 18)
    panels = [*_shared_panels(picture, SIDE_WIDTH), *(_player_panel(player, SIDE_WIDTH) for player in picture.players)]
    left, side = _column([board, legend], 14), _column(panels, 10)
    if side.height > 1.3 * max(left.height, 400):  # too tall to go beside the board
        return _column([left, _flow(panels, max(left.width, 2 * SIDE_WIDTH + 10), 10)], MARGIN)
    return _flow([left, side], inf, MARGIN, align=0)


def _without_board(picture: Picture, full_width: float) -> Drawing:
    rows = (row for player in picture.players for row in player.rows)
    long_hands = any(len(row.printed) > 2 or len(row.drawables) > 7 and row.drawables[0] != Card(()) for row in rows)
    width = full_width if long_hands and len(picture.players) <= 3 else (full_width - 10) / 2
    players = _flow((_player_panel(player, width) for player in picture.players), full_width + 1, 10, align=0)
    return _column([*_shared_panels(picture, full_width), players], 10)


def swatch(item: Piece | Label | Shade) -> Drawing:
    """The symbol for one entry of the legend."""
    centre = (TOKEN_SIZE / 2, TOKEN_SIZE / 2)
    if isinstance(item, Piece):
        return drawing_of(item)
    if isinstance(item, Label):
        return Drawing(glyph(centre, item.glyph, 20, legible(item.color, PAPER, 2), PAPER), TOKEN_SIZE, TOKEN_SIZE)
    color, size = item.color or PAPER, TOKEN_SIZE - 2
    box = tag("rect", x=1, y=1, width=size, height=size, rx=5, fill=color, stroke=darker(color, 0.3))
    sign = glyph(centre, item.glyph, 16, faint(color, 0.25), color) if item.glyph else ""
    return Drawing(box + sign, TOKEN_SIZE, TOKEN_SIZE)


def _legend_entry(item: Piece | Label | Shade) -> Drawing:
    return _flow([swatch(item), _caption(describe(item))], inf, 6)


def _caption(string: str, max_width: float = 280) -> Drawing:
    markup = text((0, 9), string, 14, MUTED, anchor="start", max_width=max_width)
    return Drawing(markup, min(max_width, text_width(string, 14)), 18)


def _column(drawings: Iterable[Drawing], gap: float) -> Drawing:
    parts, width, y = [], 0.0, 0.0
    for drawing in drawings:
        if drawing.markup:
            parts.append(placed((0, y), drawing.markup))
            width, y = max(width, drawing.width), y + drawing.height + gap
    return Drawing("".join(parts), width, max(0, y - gap))


def _flow(drawings: Iterable[Drawing], width: float, gap: float, align: float = 0.5) -> Drawing:
    """Places drawings left to right, wrapping at `width`. `align` is 0 to line up their tops, 0.5 their centres."""
    lines: list[list[tuple[float, Drawing]]] = []
    x = 0.0
    for drawing in drawings:
        if not lines or x + drawing.width > width:
            lines.append([])
            x = 0
        lines[-1].append((x, drawing))
        x += drawing.width + gap
    drawn_lines = []
    for line in lines:
        height = max(drawing.height for _, drawing in line)
        markup = "".join(placed((x, (height - drawing.height) * align), drawing.markup) for x, drawing in line)
        drawn_lines.append(Drawing(markup, line[-1][0] + line[-1][1].width, height))
    return _column(drawn_lines, max(4, min(gap, 10)))


def _row_contents(row: Row, width: float) -> Drawing:
    """Cards overlap like a hand if they would not fit otherwise."""
    drawings = [drawing_of(each) for each in row.drawables or (Label("–"),)]
    gap = 12.0 if all(isinstance(each, Label) for each in row.drawables) else 5.0
    if len(drawings) > 1 and not row.printed and all(isinstance(each, Card) for each in row.drawables):
        gap = max(-30, min(gap, (width - 1 - sum(drawing.width for drawing in drawings)) / (len(drawings) - 1)))
    return _flow(drawings, width, gap, align=0 if row.printed else 0.5)


def _rows(rows: Sequence[Row], width: float) -> Drawing:
    runs = []
    for heading, run in by_heading(rows):
        title = text((0, 9), heading, 14, INK, anchor="start", bold=True, max_width=min(width, 280))
        above = Drawing(title if heading else "", min(width, 280, text_width(heading, 14)), 18)
        runs.append(_column([above, _run_of_rows(run, width)], 2))
    return _flow(runs, width, MARGIN, align=0)


def _run_of_rows(rows: Sequence[Row], width: float) -> Drawing:
    """A small row goes to the right of its title, and a large one below it."""
    indent = min(width / 2, max((text_width(row.title, 14) for row in rows), default=0))
    small, large = [], []
    for row in rows:
        drawn = _row_contents(row, width)
        if drawn.height <= TOKEN_SIZE and indent + 10 + drawn.width <= width:
            small.append(_flow([_caption(row.title, indent)._replace(width=indent), drawn], inf, 10))
        else:
            large.append(_column([_caption(row.title), drawn], 4))
    return _flow([*large, _column(small, 1)] if small else large, width, MARGIN, align=0)


def _panel(content: Drawing, width: float, highlighted: bool = False) -> Drawing:
    height = content.height + 2 * PADDING
    border, thickness = (LAST_MOVE, 3) if highlighted else (BORDER, 1)
    box = tag("rect", width=width, height=height, rx=10, fill=PAPER, stroke=border, stroke_width=thickness)
    return Drawing(box + placed((PADDING, PADDING), content.markup), width, height)


def _player_panel(player: Player, width: float) -> Drawing:
    inside = width - 2 * PADDING
    status = "wins" if player.winner else "to move" if player.to_move else ""
    heading = (
        piece((14, 14), player.piece, 28)
        + text((36, 14), player.name, 18, INK, anchor="start", bold=True, max_width=inside - 110)
        + (text((inside, 14), status, 14, MUTED, anchor="end") if status else "")
    )
    team = [_caption(f"team {player.team.replace('_', ' ')}")] if player.team else []
    content = _column([Drawing(heading, inside, 28), *team, _rows(player.rows, inside)], 6)
    return _panel(content, width, highlighted=bool(status))


def _shared_panels(picture: Picture, width: float) -> list[Drawing]:
    """The panel for the rows that belong to no player, if there are any."""
    return [_panel(_rows(picture.rows, width - 2 * PADDING), width)] if picture.rows else []
