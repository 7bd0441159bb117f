"""Draws a picture as SVG: whole `<svg>` elements, with no styles, scripts, ids or references to anything outside."""

from collections.abc import Mapping

from gamedef.render.model import Drawable, Label, Picture, Piece, Shade
from gamedef.render.svg.board import board_drawing
from gamedef.render.svg.drawables import describe, drawing_of
from gamedef.render.svg.layout import picture_drawing, swatch
from gamedef.render.svg.markup import document

__all__ = ["board_svg", "describe", "drawable_svg", "picture_svg", "swatch_svg"]


def board_svg(picture: Picture, heat: Mapping[str, float] | None = None) -> str:
    """The board alone, or "" if the game has none. `heat` colours cells, by their names, in place of their contents."""
    return document(board_drawing(picture.board, heat), picture.title, "group") if picture.board else ""


def picture_svg(picture: Picture) -> str:
    """The whole picture: the board and all that lies beside it, on an opaque background."""
    return document(picture_drawing(picture), picture.title)


def drawable_svg(drawable: Drawable) -> str:
    """One die, card, piece, heap or label. A label without a colour takes that of the text around it."""
    return document(drawing_of(drawable), describe(drawable))


def swatch_svg(item: Piece | Label | Shade) -> str:
    """The symbol for an entry of `picture.legend`."""
    return document(swatch(item), describe(item))
