"""Sets a card's face: the largest type in which all its text is sure to fit. `kit.css` has the same lengths."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace

from markupsafe import Markup

from gamedef.paper.measuring import BOLD, REGULAR, SPACE, TITLE, line_count, width_of, word_widths
from gamedef.play.words import spaced
from gamedef.render.colors import INK, PAPER, legible, mix
from gamedef.render.model import Attribute, Card, Label, Printed
from gamedef.render.svg import swatch_svg
from gamedef.render.svg.drawables import CARD_HEIGHT, CARD_WIDTH, plain_face
from gamedef.render.svg.markup import Drawing, document

WIDTH, HEIGHT = 63, 88
POINT = 25.4 / 72
LINE_HEIGHT = 1.25
TEXT_WIDTH = WIDTH - 10.5
TEXT_HEIGHT = HEIGHT - 21  # for the lines of the title, the attributes and the text
CAPTION_HEIGHT = 14  # on a card without data
TITLE_SIZES = [size / 2 for size in range(34, 13, -1)]  # in points
TEXT_SIZES = [size / 2 for size in range(26, 11, -1)]
MIN_LISTED_SIZE = 9  # below this, attributes share lines
MARK_WIDTH, PAIR_GAP = 1.4, 0.7  # in ems
MIN_PICTURE, MAX_PICTURE = 12, 28
MAX_CHARACTERS = 4_000  # more than any card holds
SHORT_TITLE = 40


@dataclass(frozen=True)
class Face:
    title: str
    title_size: float
    attributes: tuple[Attribute, ...] = ()
    about: str = ""
    size: float = 0
    tint: str = ""  # behind the title; empty for a card without data
    picture: Markup = Markup()
    picture_size: float = 0
    is_listed: bool = False  # each attribute has a line
    is_whole: bool = True


def face_of(card: Card) -> Face:
    """If the text cannot fit, the face has the start of it."""
    if not card.printed:
        return _plain(card)
    printed = card.printed
    for version in (printed, replace(printed, attributes=tuple(printed.on_face))):
        if face := _fitted(version, card.face[0]):
            return face
    return _shortened(version)


def full_text(card: Card) -> tuple[str, str]:
    """Its title, and all else that is on it."""
    if not (printed := card.printed):
        return " ".join(spaced(label.text) for label in card.face), ""
    attributes = ", ".join(f"{heading.text} {value.text}" for heading, value in printed.attributes)
    return printed.title, ". ".join(filter(None, [attributes, printed.about]))


def mark(label: Label) -> Markup:
    """A label's glyph, or else a spot of its colour, as on the cards in a browser."""
    if label.glyph or label.color and label.text[:1].isalpha():
        return Markup(swatch_svg(replace(label, glyph=label.glyph or "disc", text="")))
    return Markup()


def _plain(card: Card) -> Face:
    picture = Markup(document(Drawing(plain_face(card, named=False), CARD_WIDTH, CARD_HEIGHT - 12), ""))
    title = full_text(card)[0]
    sizes = (size for size in TITLE_SIZES if _height(word_widths(title, TITLE), size) <= CAPTION_HEIGHT)
    if size := next((size for size in sizes if _is_unbroken(title, size) or size == TITLE_SIZES[-1]), 0):
        return Face("" if title.lstrip("-").isdigit() else title, size, picture=picture)
    return Face(_cut(title, SHORT_TITLE), TITLE_SIZES[-1], picture=picture, is_whole=False)


def _fitted(card: Printed, word: Label) -> Face | None:
    if len(card.title) + len(card.about) + len(card.attributes) > MAX_CHARACTERS:
        return None
    title, about = word_widths(card.title, TITLE), word_widths(card.about, REGULAR)
    pairs = [list(_pair_widths(pair)) for pair in card.attributes]
    if _height(about, TEXT_SIZES[-1]) + _pairs_height(pairs, TEXT_SIZES[-1]) > TEXT_HEIGHT:
        return None
    listed = [(size, True) for size in TEXT_SIZES if size >= MIN_LISTED_SIZE]
    for size, is_listed in [*listed, *((size, False) for size in TEXT_SIZES)]:
        title_size = _title_size(card.title, title, 1.5 * size if size > TEXT_SIZES[-1] else 0)
        attributes = sum(_pairs_height([pair], size) for pair in pairs) if is_listed else _pairs_height(pairs, size)
        spare = TEXT_HEIGHT - _height(title, title_size) - _height(about, size) - attributes
        if spare >= 0:
            tint = mix("#ffffff", card.color or INK, 0.3 if card.color else 0.08)
            face = Face(card.title, title_size, card.attributes, card.about, size, tint, is_listed=is_listed)
            if word.glyph and spare >= MIN_PICTURE:
                sign = Label("", word.glyph, legible(card.color, PAPER, 2))
                return replace(face, picture=Markup(swatch_svg(sign)), picture_size=min(spare, MAX_PICTURE))
            return face
    return None


def _title_size(title: str, widths: list[float], most: float) -> float:
    """The largest that takes two lines at most, and breaks no word."""
    sizes = (size for size in TITLE_SIZES if size <= most and line_count(widths, _ems(size)) <= 2)
    return next((size for size in sizes if _is_unbroken(title, size)), TITLE_SIZES[-1])


def _is_unbroken(title: str, size: float) -> bool:
    """Scripts that are written without spaces may break anywhere."""
    return all(width_of(word, TITLE) <= _ems(size) for word in title.split(" ") if max(word, default="") < "\u2e80")


def _pair_widths(pair: Attribute) -> Iterator[float]:
    for label, font in zip(pair, (REGULAR, BOLD), strict=True):
        first, *rest = word_widths(label.text, font) or [0]
        yield from (first + MARK_WIDTH * bool(label.glyph or label.color), *rest)


def _pairs_height(pairs: list[list[float]], size: float) -> float:
    """A heading stays on one line with its value. If they are too wide for that, they have lines to themselves."""
    room, lines, run = _ems(size) - PAIR_GAP, 0, list[float]()
    for words in pairs:
        if (width := sum(words) + SPACE * (len(words) - 1)) <= room:
            run.append(width + PAIR_GAP)
        else:
            lines, run = lines + line_count(run, _ems(size)) + line_count(words, room), []
    return (lines + line_count(run, _ems(size))) * size * POINT * LINE_HEIGHT


def _shortened(card: Printed) -> Face:
    """Keeps as many attributes, and then as much of the text, as fit."""
    title, count = _cut(card.title, 3 * SHORT_TITLE), len(card.attributes)

    def kept(amount: int) -> Face | None:
        about = _cut(card.about, amount - count) if amount >= count else "…"
        return _fitted(replace(card, title=title, attributes=card.attributes[:amount], about=about), Label(""))

    too_much = bisect_left(range(min(count + len(card.about) + 1, MAX_CHARACTERS)), True, key=lambda n: not kept(n))
    face = kept(max(0, too_much - 1))
    assert face, "a short title alone always fits"
    return replace(face, is_whole=False)


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rstrip() + "…"


def _ems(size: float) -> float:
    return TEXT_WIDTH / (size * POINT)


def _height(widths: list[float], size: float) -> float:
    return line_count(widths, _ems(size)) * size * POINT * LINE_HEIGHT
