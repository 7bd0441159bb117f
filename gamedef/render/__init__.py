"""Builds a `Picture` of what one viewer sees of a state. `svg` and `terminal` then draw it."""

from gamedef.render.builder import picture_of, thing_of

__all__ = ["thing_of", "picture_of"]
