"""Builds a `Picture` of what one viewer sees of a state. `svg` and `terminal` then draw it."""

from gamedef.render.builder import bare_board_of, drawable_of, picture_of

__all__ = ["bare_board_of", "drawable_of", "picture_of"]
