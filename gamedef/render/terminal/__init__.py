"""Draws a picture in a terminal."""

from gamedef.render.terminal.cards import card_in_full
from gamedef.render.terminal.layout import draw

__all__ = ["card_in_full", "draw"]
