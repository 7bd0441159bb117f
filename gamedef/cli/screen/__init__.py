"""Draws a picture in a terminal."""

from gamedef.cli.screen.layout import draw, player_text

__all__ = ["draw", "player_text"]
