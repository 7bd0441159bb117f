"""The colours and icons that a `display` may name."""

import re
import unicodedata
from typing import NamedTuple

COLORS = {
    "black": "#26262b",
    "white": "#f8f6f0",
    "grey": "#8b9096",
    "red": "#d0342c",
    "orange": "#ee7d1b",
    "yellow": "#f4c828",
    "green": "#2f8f52",
    "teal": "#17999b",
    "blue": "#2a68c9",
    "purple": "#8a4bbd",
    "pink": "#ec7fb0",
    "brown": "#87552f",
    "gold": "#d99a14",
    "silver": "#c3c8cf",
    "wood": "#e0bb80",
    "sand": "#eeddb2",
    "grass": "#93bf6b",
    "water": "#5aa6d6",
    "stone": "#b3ab9d",
}


class Icon(NamedTuple):
    solid: str
    ascii: str
    hollow: str = ""  # for the lighter of two players


ICONS = {
    "disc": Icon("●", "X", "○"),
    "ring": Icon("○", "O"),
    "triangle": Icon("▲", "A", "△"),
    "square": Icon("■", "#", "□"),
    "diamond": Icon("♦", "D", "◊"),
    "star": Icon("★", "*", "☆"),
    "cross": Icon("✕", "x"),
    "plus": Icon("✚", "+"),
    "hexagon": Icon("⬢", "@", "⬡"),
    "dot": Icon("•", "o"),
    "sun": Icon("☼", "s"),
    "moon": Icon("☾", "m"),
    "leaf": Icon("♣", "l"),
    "wave": Icon("≈", "~"),
    "flame": Icon("♨", "f"),
    "mountain": Icon("◭", "^"),
    "castle": Icon("♖", "M"),
    "flag": Icon("⚑", "F", "⚐"),
    "crown": Icon("♛", "K", "♕"),
    "cube": Icon("▣", "#"),
    "coin": Icon("◉", "$"),
    "heart": Icon("♥", "H", "♡"),
    "spade": Icon("♠", "S", "♤"),
    "club": Icon("♣", "C", "♧"),
    "person": Icon("♟", "I", "♙"),
    "pawn": Icon("♟", "P", "♙"),
    "knight": Icon("♞", "N", "♘"),
    "bishop": Icon("♝", "B", "♗"),
    "rook": Icon("♜", "R", "♖"),
    "queen": Icon("♛", "Q", "♕"),
    "king": Icon("♚", "K", "♔"),
}
# A piece with one of these icons is drawn as that figure. Any other icon is drawn on a disc.
FIGURES = ("person", "pawn", "knight", "bishop", "rook", "queen", "king")


def color_named(text: str) -> str | None:
    """A colour's name, `#rgb` or `#rrggbb`, as `#rrggbb`. None for any other text."""
    if re.fullmatch(r"#[0-9a-fA-F]{3}", text):
        return "#" + "".join(digit * 2 for digit in text[1:].lower())
    if re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        return text.lower()
    return COLORS.get("grey" if text == "gray" else text)


def is_glyph(text: str) -> bool:
    """An icon's name, or one or two visible characters, each with at most one accent or variation selector."""
    kinds = "".join(unicodedata.category(character)[0] for character in text)
    return text in ICONS or bool(re.fullmatch(r"([LNPS]M?){1,2}", kinds))
