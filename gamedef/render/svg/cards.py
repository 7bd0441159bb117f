"""Draws the face of a card with data: its title, its attributes and as much of its text as fits."""

from collections.abc import Iterable

from gamedef.render.colors import INK, PAPER, faint, mix
from gamedef.render.model import Printed
from gamedef.render.svg.markup import escaped, tag, text, text_width

FACE_WIDTH, FACE_HEIGHT = 132, 140
PADDING = 8
TITLE_SIZE, TEXT_SIZE = 13, 11
LINE_HEIGHT = 14
MAX_TITLE_LINES = 2


def printed_face(card: Printed) -> str:
    """What is drawn on a blank card. Its tooltip has all that is printed."""
    titles = _clamped(_lines(card.title.split(), TITLE_SIZE), MAX_TITLE_LINES)
    top, tint = 12 + 15 * len(titles), mix(PAPER, card.color or INK, 0.3 if card.color else 0.08)
    parts = [
        tag("title", escaped(_in_words(card))),
        tag("rect", x=4, y=4, width=FACE_WIDTH - 8, height=top - 4, rx=3, fill=tint),
    ]
    parts += [_line(15 + 15 * at, title, TITLE_SIZE, INK, bold=True) for at, title in enumerate(titles)]
    pairs = [f"{heading.text} {value.text}" for heading, value in card.on_face]
    attributes, room = _lines(pairs, TEXT_SIZE, ", "), (FACE_HEIGHT - top - 12) // LINE_HEIGHT
    for at, line in enumerate(_clamped(attributes + _lines(card.about.split(), TEXT_SIZE), room)):
        is_attribute = at < len(attributes)
        color = INK if is_attribute else faint(PAPER, 0.15)
        parts.append(_line(top + 11 + LINE_HEIGHT * at, line, TEXT_SIZE, color, bold=is_attribute))
    return "".join(parts)


def _in_words(card: Printed) -> str:
    attributes = ", ".join(f"{heading.text} {value.text}" for heading, value in card.attributes)
    return ". ".join(filter(None, [card.title, attributes, card.about]))


def _line(y: float, string: str, size: float, color: str, bold: bool) -> str:
    return text((PADDING, y), string, size, color, anchor="start", bold=bold, max_width=FACE_WIDTH - 2 * PADDING)


def _lines(parts: Iterable[str], size: float, separator: str = " ") -> list[str]:
    """A part that is too long for a line is cut short."""
    lines: list[str] = []
    width = FACE_WIDTH - 2 * PADDING
    for part in parts:
        if lines and text_width(longer := lines[-1] + separator + part, size) <= width:
            lines[-1] = longer
        elif text_width(part, size) <= 1.25 * width:  # the font shrinks that far
            lines.append(part)
        else:
            lines.append(part[: int(len(part) * width / text_width(part, size))] + "…")
    return lines


def _clamped(lines: list[str], most: int) -> list[str]:
    return lines if len(lines) <= most else [*lines[: most - 1], lines[most - 1] + "…"]
