"""Chooses characters and colours for pieces and labels, according to what the terminal can show."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from gamedef.dsl.diagnostics import printable
from gamedef.dsl.looks import ICONS
from gamedef.render.colors import contrast, darker, legible, luminance, mix, text_color
from gamedef.render.model import Label, Piece

DIM = "dim"  # a special colour: dimmed text
DEFAULT_BACKGROUND = "default"  # a special background: the terminal's own, with the text's colour left as it is
NEUTRAL_BACKGROUND = "#7d8288"
_TO_ASCII = str.maketrans(
    "─│╱╲╳┼┌┐└┘├┤┬┴╭╮╰╯·×…–▸←→↑↓↖↗↘↙↻↺░▒●═║▀▄━┃",
    "-|/\\X+++++++++..''.x~-><>^v\\/\\/><:#o=|  =|",
)


class Fragment(NamedTuple):
    """A run of text in one style. With no `background`, it keeps the one that it is written over."""

    text: str
    color: str = ""
    background: str = ""
    bold: bool = False


def width_of(fragments: list[Fragment]) -> int:
    return sum(cell_len(fragment.text) for fragment in fragments)


def truncated(text: str, width: int) -> str:
    while cell_len(text) > width:
        text = text[:-1]
    return text


def shortened(text: str, width: int) -> str:
    return text if cell_len(text) <= width else truncated(text[:width], width - 1).rstrip() + "…"


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def to_ascii(text: str) -> str:
    """Replaces other characters with ASCII ones of the same width, so that columns stay aligned."""
    if text.isascii():
        return text
    plain = (unicodedata.normalize("NFD", each)[0] for each in text.translate(_TO_ASCII))
    return "".join(each if each.isascii() else "." if "⠀" <= each <= "⣿" else "?" * cell_len(each) for each in plain)


def toned_down(background: str) -> str:
    """Darkens a light background, so that white pieces are visible without an outline."""
    return darker(background, 0.16) if luminance(background) > 0.3 else background


def on_any_background(color: str) -> str:
    """Adjusts a colour to be legible on both dark and light terminals. Black, white and greys give ""."""
    channels = bytes.fromhex(color[1:])
    if not channels or max(channels) - min(channels) < 24:
        return ""
    return legible(legible(color, "#ffffff", 2.6), "#000000", 4)


@dataclass(frozen=True)
class Styler:
    can_fill: bool = False  # the terminal has enough colours to fill backgrounds
    ascii: bool = False
    background: str = NEUTRAL_BACKGROUND  # for pieces that are shown off the board

    def glyph(self, glyph: str, hollow: bool = False) -> str:
        if icon := ICONS.get(glyph):
            return icon.ascii if self.ascii else hollow and icon.hollow or icon.solid
        # Terminals disagree on how wide a variation selector makes a character.
        return glyph.replace("\ufe0f", "").replace("\ufe0e", "")

    def sign(self, piece: Piece) -> str:
        """The characters for a piece. They show its kind and owner without colour, unless it has a `tone`."""
        if not piece.owner_shape:
            return self.glyph(piece.glyph)
        light = piece.tone == "light"
        owner = self.glyph("ring" if light and not self.can_fill else piece.owner_shape)
        if piece.only_kind or not piece.glyph:
            return owner
        kind = self.glyph(piece.glyph)
        if piece.tone and piece.glyph in ICONS and ICONS[piece.glyph].hollow and not self.ascii:
            return self.glyph(piece.glyph, hollow=light and not self.can_fill)
        if piece.tone and kind.upper() != kind.lower():
            return kind.upper() if light else kind.lower()
        return owner + kind

    def piece(self, piece: Piece, background: str, after: str = "") -> Fragment:
        """A piece in its colour. If that has too little contrast, the colour becomes its background instead."""
        text = self.sign(piece) + after
        if not self.can_fill or contrast(piece.color, background) >= 1.7:
            return Fragment(text, piece.color, bold=True)
        return Fragment(text, text_color(piece.color), piece.color, bold=True)

    def label(self, label: Label, background: str) -> Fragment:
        """A label in its shortest form."""
        text = self.glyph(label.glyph) if label.glyph else one_line(label.text)
        return Fragment(text, legible(label.color, background) if self.can_fill else label.color)

    def chip(self, piece: Piece) -> Text:
        """A piece that is shown off the board, in a panel or the legend."""
        if not self.can_fill:
            return self.text(self.piece(piece, ""))
        if piece.tone or not on_any_background(piece.color):
            fragment = self.piece(piece, self.background)
            return self.text(Fragment(f" {fragment.text} ", fragment.color, fragment.background or self.background))
        return self.text(Fragment(f" {self.sign(piece)} ", text_color(piece.color), piece.color))

    def text(self, *fragments: Fragment) -> Text:
        return Text.assemble(*((f.text, _style(f.color, f.background * self.can_fill, f.bold)) for f in fragments))


@lru_cache(maxsize=1024)
def _style(color: str, background: str, bold: bool) -> Style:
    if background == DEFAULT_BACKGROUND:
        return Style(color=color if color.startswith("#") else None)
    if not background:
        return Style(dim=True) if color == DIM else Style(color=on_any_background(color) or None, bold=bold or None)
    color = mix(background, text_color(background), 0.55) if color == DIM else color or text_color(background)
    return Style(color=color, bgcolor=background, bold=bold or None)
