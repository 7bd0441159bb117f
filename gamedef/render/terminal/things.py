"""Dice, cards, tokens and words: in a line, or as boxes several lines tall."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from gamedef.render.colors import CARD_BACK, PAPER, legible
from gamedef.render.faces import MOST_TOKENS, card_color, pips
from gamedef.render.model import Card, Die, Heap, Piece, Thing, Word
from gamedef.render.terminal.canvas import Canvas
from gamedef.render.terminal.faces import shortened
from gamedef.render.terminal.pen import FAINT, Ink, Pen, one_line, width_of

WIDEST_BOX = 14
IVORY = "#e9e2cf"  # stands out from a white terminal


def is_boxed(thing: Thing) -> bool:
    return isinstance(thing.top if isinstance(thing, Heap) else thing, Card | Die)


def in_line(things: Sequence[Thing], pen: Pen) -> Text:
    if len(things) > 3 and set(things) in ({Card(())}, {Die(None)}) and isinstance(things[0], Card | Die):
        things = [Heap(things[0], len(things))]
    return Text(" ").join(_small(thing, pen) for thing in things) if things else pen.text(Ink("–", FAINT))


def in_boxes(things: Sequence[Thing], pen: Pen, width: int) -> list[Text]:
    """Cards overlap like a hand, if that saves a second row of them."""
    boxes = [_box(thing, pen) for thing in things]
    overlap = sum(width_of(box[0]) + 1 for box in boxes) - 1 > width and all(isinstance(each, Card) for each in things)
    canvas, y, x = Canvas(), 0, 0
    height = max(map(len, boxes))
    for thing, box in zip(things, boxes, strict=True):
        wide = width_of(box[0])
        if x and x + wide > width:
            y, x = y + height, 0
        for at, line in enumerate(box):
            canvas.write(y + at, x, *line)
        x += wide + 1 if not overlap else 2 if thing == Card(()) else wide - 1
    return canvas.lines(pen, max(width, 1))


def _small(thing: Thing, pen: Pen) -> Text:
    if isinstance(thing, Word):
        glyph = f"{pen.glyph(thing.glyph)} " if thing.glyph else ""
        return pen.text(Ink(glyph + one_line(thing.text), thing.color))
    if isinstance(thing, Piece):
        return Text.assemble(pen.chip(thing), " ", thing.name)
    if isinstance(thing, Heap):
        return _heap(thing, pen)
    face = _face(thing, pen)
    text = ("" if len(face) == 2 and max(map(len, face)) <= 2 else " ").join(face) or (
        "?" if thing == Die(None) else "▒"
    )
    if not pen.fills:
        return pen.text(Ink("["), Ink(text, _color(thing)), Ink("]"))
    return pen.text(Ink(f" {text} ", legible(_color(thing), IVORY), IVORY) if face else Ink(f" {text} ", "", CARD_BACK))


def _heap(heap: Heap, pen: Pen) -> Text:
    top, count = heap.top, heap.count
    if not isinstance(top, Piece):
        return Text.assemble(_small(top, pen), f"×{count}")
    if not count:
        return pen.text(Ink("–", FAINT))
    few = 0 < count <= MOST_TOKENS
    signs, number = pen.sign(top) * (count if few else 1), "" if few else f" ×{count}"
    if pen.fills and top.tone:  # only the board's ground shows black and white for what they are
        return pen.text(Ink(f" {signs} ", top.color, pen.ground), Ink(number))
    return pen.text(Ink(signs + number, top.color))


def _face(thing: Die | Card, pen: Pen) -> list[str]:
    """A lone word has both its glyph and its text, and each of several attributes only the shorter."""
    words = thing.face if isinstance(thing, Card) else (thing.face,) if thing.face else ()
    if len(words) == 1 and words[0].glyph and not words[0].text.isdigit():
        return [pen.glyph(words[0].glyph), words[0].text]
    return [pen.glyph(word.glyph) or word.text for word in words]


def _color(thing: Die | Card) -> str:
    return card_color(thing) if isinstance(thing, Card) else thing.face.color if thing.face else ""


def _box(thing: Thing, pen: Pen) -> list[list[Ink]]:
    if isinstance(thing, Heap) and not isinstance(thing.top, Piece):
        box, count = _box(thing.top, pen), f" ×{thing.count}"
        return [[*line, Ink(count if at == len(box) - 2 else " " * len(count))] for at, line in enumerate(box)]
    if not isinstance(thing, Card | Die):
        text = _small(thing, pen).plain
        return [[Ink(" " * cell_len(text))], [Ink(text)]]
    face = [shortened(line, WIDEST_BOX) for line in _face(thing, pen)]
    color, ground = legible(_color(thing), PAPER) if pen.fills else _color(thing), PAPER
    if isinstance(thing, Die):
        spots = pips(thing)
        dots = ["".join(" ●" if (x, y) in spots else "  " for x in (-1, 0, 1)) + " " for y in (-1, 0, 1)]
        inside = max([7, *(cell_len(line) + 2 for line in face)])
        color, ground = (color, ground) if face else ("", CARD_BACK)
        lines = dots if spots else [_centred(line, inside) for line in ["", *(face or ["?"]), ""][-3:]]
    elif face:
        inside = max(3, *map(cell_len, face))
        lines = [line + " " * (inside - cell_len(line)) for line in face[:1]]
        lines += [_centred(line, inside) for line in face[1:]] or [
            face[0].rjust(inside) if face[0].isdigit() else " " * inside
        ]
    else:
        inside, lines, color, ground = 3, ["▒▒▒"] * 2, FAINT, CARD_BACK
    edge = Ink("│", FAINT, ground)
    return [
        [Ink(f"╭{'─' * inside}╮", FAINT, ground)],
        *([edge, Ink(line, color, ground, bold=bool(face)), edge] for line in lines),
        [Ink(f"╰{'─' * inside}╯", FAINT, ground)],
    ]


def _centred(text: str, width: int) -> str:
    spare = width - cell_len(text)
    return " " * (spare // 2) + text + " " * (spare - spare // 2)
