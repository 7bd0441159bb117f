"""Draws dice, cards, tokens and labels: on one line, or as boxes several lines tall."""

from collections.abc import Sequence
from itertools import groupby

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from gamedef.render.colors import CARD_BACK, PAPER, legible
from gamedef.render.model import MAX_TOKENS, Card, Die, Drawable, Heap, Label, Piece, printed_on
from gamedef.render.terminal.canvas import Canvas
from gamedef.render.terminal.styles import DIM, Fragment, Styler, one_line, shortened, truncated, width_of

MAX_BACKS, MAX_PLACED_BACKS = 3, 6  # more than this on one line are drawn as a heap
MAX_BOX_WIDTH = 14
MAX_TITLE_WIDTH = 24
IVORY = "#e9e2cf"  # for one-line cards and dice: unlike PAPER, it shows on a white terminal


def is_boxed(drawable: Drawable) -> bool:
    top = drawable.top if isinstance(drawable, Heap) else drawable
    return isinstance(top, Card | Die) and not printed_on(top)


def as_line(drawables: Sequence[Drawable], styler: Styler) -> Text:
    if not drawables:
        return styler.text(Fragment("–", DIM))
    first = drawables[0]
    if isinstance(first, Card | Die) and all(isinstance(each, Card | Die) and not each.face for each in drawables):
        is_placed = isinstance(first, Card) and first.place is not None
        if len(drawables) > (MAX_PLACED_BACKS if is_placed else MAX_BACKS):
            drawables = [Heap(Card(()) if is_placed else first, len(drawables))]
    return Text(" ").join(_inline(drawable, styler) for drawable in stacked_copies(drawables))


def stacked_copies(drawables: Sequence[Drawable]) -> list[Drawable]:
    """Copies of a card with data become a heap, since its title is long."""
    stacked: list[Drawable] = []
    for each, copies in groupby(drawables):
        count = len(list(copies))
        stacked += [Heap(each, count)] if count > 1 and isinstance(each, Card) and each.printed else [each] * count
    return stacked


def as_boxes(drawables: Sequence[Drawable], styler: Styler, width: int) -> list[Text]:
    """Cards overlap like a hand, if that saves a second row of them."""
    boxes = [_box(drawable, styler) for drawable in drawables]
    too_wide = sum(width_of(box[0]) + 1 for box in boxes) - 1 > width
    overlap = too_wide and all(isinstance(each, Card) for each in drawables)
    canvas, y, x = Canvas(), 0, 0
    height = max(map(len, boxes))
    for drawable, box in zip(drawables, boxes, strict=True):
        box_width = width_of(box[0])
        if x and x + box_width > width:
            y, x = y + height, 0
        for index, line in enumerate(box):
            canvas.write(y + index, x, *line)
        uncovered = 2 if drawable == Card(()) else box_width - 1
        x += uncovered if overlap else box_width + 1
    return canvas.lines(styler, max(width, 1))


def _inline(drawable: Drawable, styler: Styler) -> Text:
    if isinstance(drawable, Label):
        glyph = f"{styler.glyph(drawable.glyph)} " if drawable.glyph else ""
        return styler.text(Fragment(glyph + one_line(drawable.text), drawable.color))
    if isinstance(drawable, Piece):
        return Text.assemble(styler.chip(drawable), " ", drawable.name)
    if isinstance(drawable, Heap):
        return _heap(drawable, styler)
    face = _face_texts(drawable, styler)
    separator = "" if len(face) == 2 and max(map(len, face)) <= 2 else " "
    text = separator.join(face) or ("?" if drawable == Die(None) else "▒")
    place = Fragment(f"{drawable.place}:" if isinstance(drawable, Card) and drawable.place is not None else "", DIM)
    if not styler.can_fill:
        return styler.text(place, Fragment("["), Fragment(text, _color(drawable)), Fragment("]"))
    color, background = (legible(_color(drawable), IVORY), IVORY) if face else ("", CARD_BACK)
    return styler.text(place, Fragment(f" {text} ", color, background))


def _heap(heap: Heap, styler: Styler) -> Text:
    top, count = heap.top, heap.count
    if not isinstance(top, Piece):
        return Text.assemble(_inline(top, styler), f"×{count}")
    if not count:
        return styler.text(Fragment("–", DIM))
    few = 0 < count <= MAX_TOKENS
    signs, number = styler.sign(top) * (count if few else 1), "" if few else f" ×{count}"
    if styler.can_fill and top.tone:  # black and white need the board's colour behind them
        return styler.text(Fragment(f" {signs} ", top.color, styler.background), Fragment(number))
    return styler.text(Fragment(signs + number, top.color))


def _face_texts(drawable: Die | Card, styler: Styler) -> list[str]:
    """A face with one label shows its glyph and its text. With several, each shows its glyph, or else its text."""
    if printed := printed_on(drawable):
        return [shortened(printed.title, MAX_TITLE_WIDTH)]
    labels = drawable.face if isinstance(drawable, Card) else (drawable.face,) if drawable.face else ()
    if len(labels) == 1 and labels[0].glyph and not labels[0].text.isdigit():
        return [styler.glyph(labels[0].glyph), labels[0].text]
    return [styler.glyph(label.glyph) or label.text for label in labels]


def _color(drawable: Die | Card) -> str:
    return drawable.color if isinstance(drawable, Card) else drawable.face.color if drawable.face else ""


def _box(drawable: Drawable, styler: Styler) -> list[list[Fragment]]:
    if isinstance(drawable, Heap) and not isinstance(drawable.top, Piece):
        box, count = _box(drawable.top, styler), f" ×{drawable.count}"
        return [[*line, Fragment(count if y == len(box) - 2 else " " * len(count))] for y, line in enumerate(box)]
    if not isinstance(drawable, Card | Die):
        text = _inline(drawable, styler).plain
        return [[Fragment(" " * cell_len(text))], [Fragment(text)]]
    face = [truncated(line, MAX_BOX_WIDTH) for line in _face_texts(drawable, styler)]
    color, background = legible(_color(drawable), PAPER) if styler.can_fill else _color(drawable), PAPER
    if isinstance(drawable, Die):
        spots = drawable.pips
        dots = ["".join(" ●" if (x, y) in spots else "  " for x in (-1, 0, 1)) + " " for y in (-1, 0, 1)]
        inside = max([7, *(cell_len(line) + 2 for line in face)])
        color, background = (color, background) if face else ("", CARD_BACK)
        lines = dots if spots else [_centred(line, inside) for line in ["", *(face or ["?"]), ""][-3:]]
    elif face:
        inside = max(3, *map(cell_len, face))
        corner = face[0].rjust(inside) if face[0].isdigit() else " " * inside
        lines = [set_cell_size(face[0], inside), *([_centred(line, inside) for line in face[1:]] or [corner])]
    else:
        inside, lines, color, background = 3, ["▒▒▒"] * 2, DIM, CARD_BACK
    place = str(drawable.place) if isinstance(drawable, Card) and drawable.place is not None else ""
    edge = Fragment("│", DIM, background)
    return [
        [Fragment(f"╭{'─' * inside}╮", DIM, background)],
        *([edge, Fragment(line, color, background, bold=bool(face)), edge] for line in lines),
        [Fragment(f"╰{place.center(inside, '─')}╯", DIM, background)],
    ]


def _centred(text: str, width: int) -> str:
    spare = width - cell_len(text)
    return " " * (spare // 2) + text + " " * (spare - spare // 2)
