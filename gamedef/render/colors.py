"""Arithmetic on `#rrggbb` colours."""

from functools import lru_cache

INK = "#26221c"  # dark text
PAPER = "#fffdf7"  # light text, and the background of cards and panels
LAST_MOVE = "#ffd23f"
MARKED = "#d95fd0"
CARD_BACK = "#35528f"


def _channels(color: str) -> bytes:
    return bytes.fromhex(color[1:])


@lru_cache(maxsize=4096)
def mix(color: str, other: str, share: float) -> str:
    """Blends two colours: a `share` of 0 gives `color`, and 1 gives `other`."""
    pairs = zip(_channels(color), _channels(other), strict=True)
    return "#" + bytes(round(ours + (theirs - ours) * share) for ours, theirs in pairs).hex()


@lru_cache(maxsize=4096)
def darker(color: str, share: float) -> str:
    """Also saturates the colour, since a plain mix with black would look muddy."""
    deepened = (255 * (channel / 255) ** (1 + 0.9 * share) * (1 - 0.9 * share) for channel in _channels(color))
    return "#" + bytes(map(round, deepened)).hex()


def lighter(color: str, share: float) -> str:
    return mix(color, "#ffffff", share)


@lru_cache(maxsize=4096)
def luminance(color: str) -> float:
    """Relative luminance, as WCAG defines it."""
    shares = [channel / 255 for channel in _channels(color)]
    red, green, blue = (share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def contrast(color: str, other: str) -> float:
    low, high = sorted((luminance(color), luminance(other)))
    return (high + 0.05) / (low + 0.05)


def text_color(background: str) -> str:
    return INK if luminance(background) > 0.27 else PAPER


def faint(background: str, share: float) -> str:
    """The text colour for a background, faded into it by `share`."""
    return mix(text_color(background), background, share)


def legible(color: str, background: str, min_contrast: float = 3) -> str:
    """`color`, made just dark or light enough to be read on `background`. With no colour, the plain text colour."""
    plain = text_color(background)
    blends = (mix(color, plain, step / 10) for step in range(10)) if color else ()
    return next((blend for blend in blends if contrast(blend, background) >= min_contrast), plain)
