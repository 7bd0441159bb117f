"""How much room text may need, in a browser whose fonts are not known.

It is measured in DejaVu, which comes with matplotlib, and is as wide as any font that the page asks for.
"""

import unicodedata
from collections.abc import Iterable
from functools import cache
from math import ceil
from pathlib import Path

from matplotlib import get_data_path
from matplotlib.ft2font import FT2Font

REGULAR, BOLD, TITLE = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif-Bold"
SAFETY = 1.03
IDEOGRAPH, SYMBOL = 1.05, 1.4  # in ems. An emoji is a symbol, and so is any letter that DejaVu lacks
SPACE = 0.36
_SIZE = 256


@cache
def _font(name: str) -> FT2Font:
    font = FT2Font(str(Path(get_data_path(), "fonts", "ttf", f"{name}.ttf")))
    font.set_size(_SIZE, 72)
    return font


@cache
def _advance(character: str, font: str) -> float:
    is_symbol = unicodedata.category(character) in ("So", "Sk") or character in "\ufe0f\u20e3"
    if not is_symbol and unicodedata.east_asian_width(character) in "WF":
        return IDEOGRAPH
    if not _font(font).get_char_index(ord(character)):
        return SYMBOL if font == REGULAR else max(1.1 * _advance(character, REGULAR), SYMBOL * is_symbol)
    return max(SAFETY * _font(font).load_char(ord(character)).linearHoriAdvance / 65536 / _SIZE, SYMBOL * is_symbol)


def width_of(text: str, font: str) -> float:
    """In ems."""
    return sum(_advance(character, font) for character in text)


def word_widths(text: str, font: str) -> list[float]:
    return [width_of(word, font) for word in text.split(" ") if word]


def line_count(widths: Iterable[float], room: float) -> int:
    """The most lines that words of those widths fill. One that is wider than a line is broken anywhere."""
    lines, left = 0, 0.0
    for width in widths:
        if width > room:
            lines, left = lines + ceil(width / (room - SYMBOL)), 0
        elif width + SPACE > left:
            lines, left = lines + 1, room - width
        else:
            left -= width + SPACE
    return lines
