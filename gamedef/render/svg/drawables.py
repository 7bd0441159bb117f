"""Draws pieces, dice, cards, heaps and labels."""

from itertools import product

from gamedef.dsl.looks import FIGURES
from gamedef.render.board_layout import Point
from gamedef.render.colors import CARD_BACK, INK, PAPER, darker, faint, legible, lighter, luminance
from gamedef.render.model import MAX_TOKENS, Card, Die, Drawable, Heap, Label, Piece, Shade
from gamedef.render.svg.cards import FACE_HEIGHT, FACE_WIDTH, printed_face
from gamedef.render.svg.icons import PATHS, glyph
from gamedef.render.svg.markup import Drawing, placed, stroke, tag, text, text_width

CARD_WIDTH, CARD_HEIGHT = 58, 82
DIE_SIZE = 46
TOKEN_SIZE = 26
FONT_SIZE = 16
EDGE_COLOR = "#9a9081"


def piece(at: Point, drawn: Piece, size: float) -> str:
    """A figure, a lone icon, or a disc with glyphs on it. It is drawn from -50 to 50, then scaled to `size`."""
    color, origin = drawn.color, (0, 0)
    edge = darker(color, 0.62)
    foreground = faint(color, 0.12)
    owner = "" if drawn.tone else drawn.owner_shape
    lone_glyph = drawn.glyph  # set if one glyph says all, so that it needs no disc
    if drawn.owner_shape:
        lone_glyph = drawn.owner_shape if drawn.bare and not drawn.glyph else ""
    if drawn.glyph in FIGURES:
        small = drawn.glyph != "person"
        parts = [
            tag("ellipse", cy=45, rx=38, ry=6, fill="#000", opacity=0.2),
            glyph(origin, drawn.glyph, 100, color, lighter(color, 0.7) if luminance(color) < 0.1 else edge, edge),
            glyph((0, 20 if small else 8), owner, 21 if small else 30, foreground, color) if owner else "",
        ]
    elif lone_glyph in PATHS and lone_glyph != "disc":
        parts = [glyph(origin, lone_glyph, 92, color, edge, edge)]
    else:
        parts = [
            tag("circle", cx=1, cy=5, r=47, fill="#000", opacity=0.25),
            tag("circle", r=46, fill=color, stroke=edge, stroke_width=3),
            stroke("M-36-14A39 39 0 0 1 2-39", "#fff", 5, 0.4),
        ]
        if drawn.glyph and lone_glyph != "disc":
            parts.append(glyph((0, -8 * bool(owner)), drawn.glyph, 44 if owner else 54, foreground, color))
            parts.append(glyph((0, 28), owner, 22, foreground, color) if owner else "")
        elif owner and lone_glyph != "disc":
            parts.append(glyph(origin, owner, 54 if drawn.bare else 40, foreground, color))
        else:
            parts.append(tag("circle", r=29, fill="none", stroke=foreground, stroke_width=2.5, opacity=0.22))
    return placed(at, *parts, scale=size / 100)


def badge(at: Point, count: int, size: float) -> str:
    width = max(size, text_width(str(count), size * 0.72) + size * 0.3)
    box = tag("rect", x=-width / 2, y=-size / 2, width=width, height=size, rx=size / 2, fill=PAPER, stroke=INK)
    return placed(at, box, text((0, 0), str(count), size * 0.72, INK, bold=True))


def drawing_of(drawable: Drawable) -> Drawing:
    if isinstance(drawable, Label):
        return _label(drawable)
    if isinstance(drawable, Piece):
        return Drawing(piece((TOKEN_SIZE / 2, TOKEN_SIZE / 2), drawable, TOKEN_SIZE - 2), TOKEN_SIZE, TOKEN_SIZE)
    if isinstance(drawable, Die):
        return _die(drawable)
    return _with_place(_card(drawable), drawable.place) if isinstance(drawable, Card) else _heap(drawable)


def describe(drawable: Drawable | Shade) -> str:
    """The text for tooltips and screen readers."""
    if isinstance(drawable, Heap):
        return f"{describe(drawable.top)} × {drawable.count}"
    if isinstance(drawable, Card):
        word = " ".join(label.text for label in drawable.face)
        return drawable.printed.title if drawable.printed else word or "face-down card"
    if isinstance(drawable, Die):
        return drawable.face.text if drawable.face else "hidden die"
    return drawable.text if isinstance(drawable, Label) else drawable.name


def _label(label: Label) -> Drawing:
    color = legible(label.color, PAPER) if label.color else "currentColor"
    left = 24 if label.glyph else 0
    icon = glyph((10, TOKEN_SIZE / 2), label.glyph, 20, legible(label.color, PAPER, 2), PAPER) if label.glyph else ""
    caption = text((left, TOKEN_SIZE / 2), label.text, FONT_SIZE, color, anchor="start", bold=True)
    return Drawing(icon + caption, left + text_width(label.text, FONT_SIZE) * 1.1, TOKEN_SIZE)


def _tile(width: float, height: float, corner: float, fill: str) -> str:
    shadow = tag("rect", x=1, y=3, width=width - 2, height=height - 3, rx=corner, fill="#000", opacity=0.2)
    return shadow + tag("rect", x=1, y=1, width=width - 2, height=height - 4, rx=corner, fill=fill, stroke=EDGE_COLOR)


def _die(die: Die) -> Drawing:
    x, y, face = DIE_SIZE / 2, DIE_SIZE / 2 - 1, die.face
    if not face:
        back = _tile(DIE_SIZE, DIE_SIZE, 9, CARD_BACK) + text((x, y), "?", 24, PAPER, bold=True)
        return Drawing(back, DIE_SIZE, DIE_SIZE)
    color, width = legible(face.color, PAPER), float(DIE_SIZE)
    if spots := die.pips:
        markup = "".join(tag("circle", cx=x + 11 * right, cy=y + 11 * down, r=4.3, fill=color) for right, down in spots)
    elif face.glyph:
        width = min(2.5 * DIE_SIZE, max(DIE_SIZE, text_width(face.text, 11) + 10))
        markup = glyph((width / 2, y - 7), face.glyph, 23, legible(face.color, PAPER, 2), PAPER)
        markup += text((width / 2, y + 12), face.text, 11, INK, max_width=width - 8)
    else:
        size = 22 if len(face.text) <= 2 else 13
        width = min(2.5 * DIE_SIZE, max(DIE_SIZE, text_width(face.text, size) + 14))
        markup = text((width / 2, y), face.text, size, color, bold=True, max_width=width - 12)
    return Drawing(_tile(width, DIE_SIZE, 9, PAPER) + markup, width, DIE_SIZE)


def _with_place(card: Drawing, place: int | None) -> Drawing:
    """The number goes at the bottom left, which stays visible when cards overlap."""
    if place is None:
        return card
    return Drawing(card.markup + badge((13, card.height), place, 20), card.width, card.height + 11)


def _card(card: Card) -> Drawing:
    if card.printed:
        return Drawing(_tile(FACE_WIDTH, FACE_HEIGHT, 6, PAPER) + printed_face(card.printed), FACE_WIDTH, FACE_HEIGHT)
    return Drawing(_tile(CARD_WIDTH, CARD_HEIGHT, 6, PAPER) + plain_face(card), CARD_WIDTH, CARD_HEIGHT)


def plain_face(card: Card, named: bool = True) -> str:
    """What is drawn on a blank card, for one without data. `named` writes a lone word under its sign."""
    x, y = CARD_WIDTH / 2, CARD_HEIGHT / 2 - 1
    parts = []
    color = legible(card.color, PAPER, 2.2)
    if not card.face:
        pattern = lighter(CARD_BACK, 0.3)
        parts.append(tag("rect", x=5, y=5, width=CARD_WIDTH - 10, height=CARD_HEIGHT - 12, rx=3, fill=CARD_BACK))
        offsets = product((-14, 0, 14), (-21, 0, 21))
        parts += [glyph((x + right, y + down), "diamond", 17, pattern, "") for right, down in offsets]
    elif len(card.face) > 1 or card.face[0].text.lstrip("-").isdigit():
        # The attributes go in the corner, which stays visible when cards overlap.
        signs = [label.glyph or label.text for label in card.face]
        parts += [glyph((12, 14 + 16 * i), sign, 13 if i else 14, color, PAPER) for i, sign in enumerate(signs[:4])]
        centre, size = ((x + 6, y + 15), 30) if len(signs) > 1 else ((x + 5, y + 10), 26)
        parts.append(
            tag("g", glyph(centre, signs[-1], size, color, PAPER), class_="numeral" if len(signs) == 1 else None)
        )
    else:
        label = card.face[0]
        parts.append(glyph((x, y - 10), label.glyph or label.text[0].upper(), 36, color, PAPER))
        parts.append(text((x, y + 24), label.text, 13, INK, max_width=CARD_WIDTH - 8) if named else "")
    return "".join(parts)


def _heap(heap: Heap) -> Drawing:
    top = drawing_of(heap.top)
    if isinstance(heap.top, Card):
        depth = min(heap.count, 3)
        below = [placed((3 * i, 3 * i), _tile(top.width, top.height, 6, PAPER)) for i in range(depth - 1, 0, -1)]
        count = badge((top.width - 4, top.height - 6), heap.count, 20)
        return Drawing("".join(below) + top.markup + count, top.width + 14, top.height + 6)
    if heap.count == 0:
        return _label(Label("–"))
    if 0 < heap.count <= MAX_TOKENS:
        tokens = "".join(placed((i * top.width, 0), top.markup) for i in range(heap.count))
        return Drawing(tokens, heap.count * top.width, top.height)
    count_label = _label(Label(f"× {heap.count}"))
    after = placed((top.width + 5, (top.height - count_label.height) / 2), count_label.markup)
    return Drawing(top.markup + after, top.width + 5 + count_label.width, top.height)
