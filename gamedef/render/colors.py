"""Arithmetic on `#rrggbb` colours."""

from functools import lru_cache

INK = "#26221c"
PAPER = "#fffdf7"
LAST = "#ffd23f"
MARKED = "#d95fd0"
CARD_BACK = "#35528f"


def _channels(color: str) -> bytes:
    return bytes.fromhex(color[1:])


@lru_cache(maxsize=4096)
def mix(color: str, other: str, share: float) -> str:
    """`color`, with that share of `other`."""
    pairs = zip(_channels(color), _channels(other), strict=True)
    return "#" + bytes(round(ours + (theirs - ours) * share) for ours, theirs in pairs).hex()


@lru_cache(maxsize=4096)
def darker(color: str, share: float) -> str:
    """Deeper too, as a pigment is, where a mix with black would turn muddy."""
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


def ink_on(ground: str) -> str:
    return INK if luminance(ground) > 0.27 else PAPER


def legible(color: str, ground: str, least: float = 3) -> str:
    """`color`, made just dark or light enough to be read on `ground`. No colour gives plain ink."""
    ink = ink_on(ground)
    tries = (mix(color, ink, step / 10) for step in range(10)) if color else ()
    return next((tried for tried in tries if contrast(tried, ground) >= least), ink)
