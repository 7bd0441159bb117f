"""An onlooker's picture as an array of pixels, for recording videos. All the frames of a game have one size."""

import io
import random
from contextlib import suppress
from functools import cache
from math import ceil
from pathlib import Path
from weakref import WeakKeyDictionary

from gamedef.adapters.common import requires_extra

with requires_extra("pettingzoo"):
    import numpy as np
    import resvg_py
    from numpy.typing import NDArray
    from PIL import Image

import matplotlib
from matplotlib.ft2font import FT2Font

from gamedef.errors import RuleFault
from gamedef.render import picture_of
from gamedef.render.svg.layout import BACKGROUND, FELT, picture_drawing
from gamedef.render.svg.markup import Drawing, document, placed, tag
from gamedef.runtime.chance import draw_move, from_generator
from gamedef.runtime.game import GameState, LoadedGame

MAX_SIDE = 1_280  # pixels
BLOCK = 16  # video encoders want each side to be a multiple of this
MOVES_PLAYED, MOVES_PER_PICTURE = 200, 8  # of the game that sets the size
FONTS = [str(Path(matplotlib.get_data_path(), "fonts", "ttf", f"DejaVuSans{style}.ttf")) for style in ("", "-Bold")]

_sizes: WeakKeyDictionary[LoadedGame, tuple[int, int, float]] = WeakKeyDictionary()


def frame_of(state: GameState) -> NDArray[np.uint8]:
    """An array of (height, width, 3). A picture that has outgrown the frame is shrunk to fit."""
    if state.game not in _sizes:
        _sizes[state.game] = _frame_size(state.game)
    (width, height, scale), picture = _sizes[state.game], picture_of(state, None)
    drawing = picture_drawing(picture)
    backdrop = tag("rect", width=width, height=height, fill=BACKGROUND if picture.board else FELT)
    fitted = placed((0, 0), drawing.markup, scale=min(scale, width / drawing.width, height / drawing.height))
    svg = document(Drawing(backdrop + fitted, width, height), picture.title)
    # The system's fonts take time to find, and differ from machine to machine, so they serve only for other scripts.
    png = resvg_py.svg_to_bytes(
        svg, font_files=FONTS, sans_serif_family="DejaVu Sans", skip_system_fonts=_characters().issuperset(svg)
    )
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"))


@cache
def _characters() -> frozenset[str]:
    return frozenset(map(chr, FT2Font(FONTS[0]).get_charmap()))


def _frame_size(game: LoadedGame) -> tuple[int, int, float]:
    """The width, the height and the pictures' scale.

    A picture grows as hands and rows fill up. The frame holds the largest in one random game, always the same.
    """
    state, below = game.start(), from_generator(random.Random(0))
    drawings = [picture_drawing(picture_of(state, None))]
    with suppress(RuleFault):
        for count in range(1, MOVES_PLAYED + 1):
            if not state.legal:
                break
            state = state.play_legal(draw_move(state.legal, below))
            if count % MOVES_PER_PICTURE == 0 or not state.legal:
                drawings.append(picture_drawing(picture_of(state, None)))
    width, height = max(each.width for each in drawings), max(each.height for each in drawings)
    scale = min(1, MAX_SIDE / max(width, height))
    return BLOCK * ceil(round(width * scale) / BLOCK), BLOCK * ceil(round(height * scale) / BLOCK), scale
