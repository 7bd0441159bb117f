"""The one picture of a view, which the terminal and the browser both draw."""

from gamedef.render.model import Picture
from gamedef.render.painter import picture_of, thing_of

__all__ = ["Picture", "picture_of", "thing_of"]
