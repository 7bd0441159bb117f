"""Draws a picture as SVG: whole `<svg>` elements, with no styles, scripts, ids or references to anything outside."""

from collections.abc import Mapping

from gamedef.render.model import Picture, Piece, Shade, Thing, Word
from gamedef.render.svg.board import board_drawing
from gamedef.render.svg.markup import document
from gamedef.render.svg.table import swatch, table_drawing
from gamedef.render.svg.things import describe, thing

__all__ = ["board_svg", "describe", "swatch_svg", "table_svg", "thing_svg"]


def board_svg(picture: Picture, heat: Mapping[str, float] | None = None) -> str:
    """The board alone, or "" if the game has none. `heat` colours cells, by their names, in place of their contents."""
    return document(board_drawing(picture.board, heat), picture.title, "group") if picture.board else ""


def table_svg(picture: Picture) -> str:
    """The board with all that lies beside it, on a ground of its own."""
    return document(table_drawing(picture), picture.title)


def thing_svg(drawn: Thing) -> str:
    """One die, card, piece, heap or word. A word without a colour takes that of the text around it."""
    return document(thing(drawn), describe(drawn))


def swatch_svg(item: Piece | Word | Shade) -> str:
    """The sign of an entry of `picture.legend`."""
    return document(swatch(item), item.text if isinstance(item, Word) else item.name)
