"""Draws a picture in a terminal."""

from gamedef.render.terminal.layout import draw

__all__ = ["draw"]
