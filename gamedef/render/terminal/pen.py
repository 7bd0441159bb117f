"""What a terminal can show, and the characters and colours that stand for things on it."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from gamedef.dsl.diagnostics import printable
from gamedef.dsl.looks import ICONS
from gamedef.render.colors import contrast, darker, ink_on, legible, luminance, mix
from gamedef.render.model import Piece, Word

FAINT = "faint"  # in place of a colour
BARE = "bare"  # in place of a ground: the terminal's own, under a colour that is not to be adjusted
NEUTRAL_GROUND = "#7d8288"
_TO_ASCII = str.maketrans(
    "─│╱╲╳┼┌┐└┘├┤┬┴╭╮╰╯·×…–▸←→↑↓↖↗↘↙↻↺░▒●═║▀▄━┃",
    "-|/\\X+++++++++..''.x~-><>^v\\/\\/><:#o=|  =|",
)


class Ink(NamedTuple):
    """A run of text. With no `ground`, it keeps that of whatever it is written on."""

    text: str
    color: str = ""
    ground: str = ""
    bold: bool = False


def width_of(inks: list[Ink]) -> int:
    return sum(cell_len(ink.text) for ink in inks)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def to_ascii(text: str) -> str:
    """As wide as before, so that columns stay straight."""
    if text.isascii():
        return text
    plain = (unicodedata.normalize("NFD", each)[0] for each in text.translate(_TO_ASCII))
    return "".join(each if each.isascii() else "." if "⠀" <= each <= "⣿" else "?" * cell_len(each) for each in plain)


def toned_down(ground: str) -> str:
    """A light ground is darker than on paper, so that white pieces show without an outline."""
    return darker(ground, 0.16) if luminance(ground) > 0.3 else ground


def on_any_ground(color: str) -> str:
    """A colour that can be read on both dark and light terminals; none for black and white."""
    channels = bytes.fromhex(color[1:])
    if not channels or max(channels) - min(channels) < 24:
        return ""
    return legible(legible(color, "#ffffff", 2.6), "#000000", 4)


@dataclass(frozen=True)
class Pen:
    fills: bool = False  # there are colours enough to paint grounds
    ascii: bool = False
    ground: str = NEUTRAL_GROUND  # on which pieces are shown away from the board

    def glyph(self, glyph: str, hollow: bool = False) -> str:
        if icon := ICONS.get(glyph):
            return icon.ascii if self.ascii else hollow and icon.hollow or icon.solid
        # Terminals disagree on how wide a variation selector makes a character.
        return glyph.replace("\ufe0f", "").replace("\ufe0e", "")

    def sign(self, piece: Piece) -> str:
        """Tells a piece's kind and owner, with no help from colour unless one player is light and the other dark."""
        if not piece.owner:
            return self.glyph(piece.glyph)
        light = piece.tone == "light"
        owner = self.glyph("ring" if light and not self.fills else piece.owner)
        if piece.only_kind or not piece.glyph:
            return owner
        kind = self.glyph(piece.glyph)
        if piece.tone and piece.glyph in ICONS and ICONS[piece.glyph].hollow and not self.ascii:
            return self.glyph(piece.glyph, hollow=light and not self.fills)
        if piece.tone and kind.upper() != kind.lower():
            return kind.upper() if light else kind.lower()
        return owner + kind

    def piece(self, piece: Piece, ground: str, after: str = "") -> Ink:
        """In its own colour, or on it where that would be lost on the ground."""
        text = self.sign(piece) + after
        if not self.fills or contrast(piece.color, ground) >= 1.7:
            return Ink(text, piece.color, bold=True)
        return Ink(text, ink_on(piece.color), piece.color, bold=True)

    def word(self, word: Word, ground: str) -> Ink:
        """As short as it can be."""
        text = self.glyph(word.glyph) if word.glyph else one_line(word.text)
        return Ink(text, legible(word.color, ground) if self.fills else word.color)

    def chip(self, piece: Piece) -> Text:
        """A piece away from the board."""
        if not self.fills:
            return self.text(self.piece(piece, ""))
        if piece.tone or not on_any_ground(piece.color):
            ink = self.piece(piece, self.ground)
            return self.text(Ink(f" {ink.text} ", ink.color, ink.ground or self.ground))
        return self.text(Ink(f" {self.sign(piece)} ", ink_on(piece.color), piece.color))

    def text(self, *inks: Ink) -> Text:
        return Text.assemble(*((ink.text, _style(ink.color, ink.ground * self.fills, ink.bold)) for ink in inks))


@lru_cache(maxsize=1024)
def _style(color: str, ground: str, bold: bool) -> Style:
    if ground == BARE:
        return Style(color=color if color.startswith("#") else None)
    if not ground:
        faint = color == FAINT
        return Style(dim=True) if faint else Style(color=on_any_ground(color) or None, bold=bold or None)
    color = mix(ground, ink_on(ground), 0.55) if color == FAINT else color or ink_on(ground)
    return Style(color=color, bgcolor=ground, bold=bold or None)
