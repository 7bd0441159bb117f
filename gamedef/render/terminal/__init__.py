"""Draws a picture in a terminal."""

from gamedef.render.terminal.layout import draw, player_text

__all__ = ["draw", "player_text"]
