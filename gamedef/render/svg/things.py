"""Pieces, dice, cards and words."""

from gamedef.dsl.looks import FIGURES
from gamedef.render.colors import CARD_BACK, INK, PAPER, darker, ink_on, legible, lighter, luminance, mix
from gamedef.render.faces import MOST_TOKENS, card_color, pips
from gamedef.render.ground import Point
from gamedef.render.model import Card, Die, Heap, Piece, Thing, Word
from gamedef.render.svg.icons import PATHS, glyph
from gamedef.render.svg.markup import Drawing, placed, stroke, tag, text, text_width

CARD_WIDTH, CARD_HEIGHT = 58, 82
DIE = 46
TOKEN = 26
LETTERS = 16
EDGE = "#9a9081"


def piece(at: Point, drawn: Piece, size: float) -> str:
    """It is drawn in a box from -50 to 50, and scaled to `size`."""
    color, origin = drawn.color, (0, 0)
    edge = darker(color, 0.62)
    stamp = mix(ink_on(color), color, 0.12)
    emblem = "" if drawn.tone else drawn.owner
    alone = drawn.glyph if not drawn.owner else drawn.owner if drawn.bare and not drawn.glyph else ""
    if drawn.glyph in FIGURES:
        small = drawn.glyph != "person"
        parts = [
            tag("ellipse", cy=45, rx=38, ry=6, fill="#000", opacity=0.2),
            glyph(origin, drawn.glyph, 100, color, lighter(color, 0.7) if luminance(color) < 0.1 else edge, edge),
            glyph((0, 20 if small else 8), emblem, 21 if small else 30, stamp, color) if emblem else "",
        ]
    elif alone in PATHS and alone != "disc":
        parts = [glyph(origin, alone, 92, color, edge, edge)]
    else:
        parts = [
            tag("circle", cx=1, cy=5, r=47, fill="#000", opacity=0.25),
            tag("circle", r=46, fill=color, stroke=edge, stroke_width=3),
            stroke("M-36-14A39 39 0 0 1 2-39", "#fff", 5, 0.4),
        ]
        if drawn.glyph and alone != "disc":
            parts.append(glyph((0, -8 * bool(emblem)), drawn.glyph, 44 if emblem else 54, stamp, color))
            parts.append(glyph((0, 28), emblem, 22, stamp, color) if emblem else "")
        elif emblem and alone != "disc":
            parts.append(glyph(origin, emblem, 54 if drawn.bare else 40, stamp, color))
        else:
            parts.append(tag("circle", r=29, fill="none", stroke=stamp, stroke_width=2.5, opacity=0.22))
    return placed(at, *parts, scale=size / 100)


def badge(at: Point, count: int, size: float) -> str:
    width = max(size, text_width(str(count), size * 0.72) + size * 0.3)
    box = tag("rect", x=-width / 2, y=-size / 2, width=width, height=size, rx=size / 2, fill=PAPER, stroke=INK)
    return placed(at, box, text((0, 0), str(count), size * 0.72, INK, bold=True))


def thing(drawn: Thing) -> Drawing:
    if isinstance(drawn, Word):
        return _word(drawn)
    if isinstance(drawn, Piece):
        return Drawing(piece((TOKEN / 2, TOKEN / 2), drawn, TOKEN - 2), TOKEN, TOKEN)
    if isinstance(drawn, Die):
        return _die(drawn)
    return _card(drawn) if isinstance(drawn, Card) else _heap(drawn)


def describe(drawn: Thing) -> str:
    """In words, for those who cannot see it."""
    if isinstance(drawn, Heap):
        return f"{describe(drawn.top)} × {drawn.count}"
    if isinstance(drawn, Card):
        return " ".join(word.text for word in drawn.face) or "face-down card"
    if isinstance(drawn, Die):
        return drawn.face.text if drawn.face else "hidden die"
    return drawn.text if isinstance(drawn, Word) else drawn.name


def _word(word: Word) -> Drawing:
    color, left = legible(word.color, PAPER), 24 * bool(word.glyph)
    icon = glyph((10, TOKEN / 2), word.glyph, 20, legible(word.color, PAPER, 2), PAPER) if word.glyph else ""
    words = text(
        (left, TOKEN / 2), word.text, LETTERS, color if word.color else "currentColor", anchor="start", bold=True
    )
    return Drawing(icon + words, left + text_width(word.text, LETTERS) * 1.1, TOKEN)


def _slab(width: float, height: float, corner: float, fill: str) -> str:
    shadow = tag("rect", x=1, y=3, width=width - 2, height=height - 3, rx=corner, fill="#000", opacity=0.2)
    return shadow + tag("rect", x=1, y=1, width=width - 2, height=height - 4, rx=corner, fill=fill, stroke=EDGE)


def _die(die: Die) -> Drawing:
    x, y, face = DIE / 2, DIE / 2 - 1, die.face
    if not face:
        return Drawing(_slab(DIE, DIE, 9, CARD_BACK) + text((x, y), "?", 24, PAPER, bold=True), DIE, DIE)
    color, width = legible(face.color, PAPER), float(DIE)
    if spots := pips(die):
        marks = "".join(tag("circle", cx=x + 11 * right, cy=y + 11 * down, r=4.3, fill=color) for right, down in spots)
    elif face.glyph:
        width = min(2.5 * DIE, max(DIE, text_width(face.text, 11) + 10))
        marks = glyph((width / 2, y - 7), face.glyph, 23, legible(face.color, PAPER, 2), PAPER)
        marks += text((width / 2, y + 12), face.text, 11, INK, most=width - 8)
    else:
        size = 22 if len(face.text) <= 2 else 13
        width = min(2.5 * DIE, max(DIE, text_width(face.text, size) + 14))
        marks = text((width / 2, y), face.text, size, color, bold=True, most=width - 12)
    return Drawing(_slab(width, DIE, 9, PAPER) + marks, width, DIE)


def _card(card: Card) -> Drawing:
    x, y = CARD_WIDTH / 2, CARD_HEIGHT / 2 - 1
    parts = [_slab(CARD_WIDTH, CARD_HEIGHT, 6, PAPER)]
    color = legible(card_color(card), PAPER, 2.2)
    if not card.face:
        pattern = lighter(CARD_BACK, 0.3)
        parts.append(tag("rect", x=5, y=5, width=CARD_WIDTH - 10, height=CARD_HEIGHT - 12, rx=3, fill=CARD_BACK))
        parts += [
            glyph((x + right, y + down), "diamond", 17, pattern, "") for right in (-14, 0, 14) for down in (-21, 0, 21)
        ]
    elif len(card.face) > 1 or card.face[0].text.lstrip("-").isdigit():
        # The corner stays in sight where cards overlap.
        signs = [word.glyph or word.text for word in card.face]
        parts += [glyph((13, 14 + 16 * at), sign, 13 if at else 16, color, PAPER) for at, sign in enumerate(signs[:4])]
        parts.append(
            glyph((x + 6, y + 15) if signs[1:] else (x + 3, y + 8), signs[-1], 30 if signs[1:] else 26, color, PAPER)
        )
    else:
        word = card.face[0]
        parts.append(glyph((x, y - 10), word.glyph or word.text[0].upper(), 36, color, PAPER))
        parts.append(text((x, y + 24), word.text, 13, INK, most=CARD_WIDTH - 8))
    return Drawing("".join(parts), CARD_WIDTH, CARD_HEIGHT)


def _heap(heap: Heap) -> Drawing:
    one = thing(heap.top)
    if isinstance(heap.top, Card):
        depth = min(heap.count, 3)
        cards = [placed((3 * at, 3 * at), _slab(CARD_WIDTH, CARD_HEIGHT, 6, PAPER)) for at in range(depth - 1, 0, -1)]
        count = badge((one.width - 4, one.height - 6), heap.count, 20)
        return Drawing("".join(cards) + one.markup + count, one.width + 14, one.height + 6)
    if heap.count == 0:
        return _word(Word("–"))
    if 0 < heap.count <= MOST_TOKENS:
        tokens = "".join(placed((at * one.width, 0), one.markup) for at in range(heap.count))
        return Drawing(tokens, heap.count * one.width, one.height)
    count_word = _word(Word(f"× {heap.count}"))
    after = placed((one.width + 5, (one.height - count_word.height) / 2), count_word.markup)
    return Drawing(one.markup + after, one.width + 5 + count_word.width, one.height)
