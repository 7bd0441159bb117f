"""The icons as SVG paths, so that they need no font. Each fills a box from -50 to 50."""

from math import tau

from gamedef.render.board_layout import Point, bearing
from gamedef.render.svg.markup import circle, placed, polyline, stroke, tag, text


def _polygon(radii: list[float], down: float = 0) -> str:
    """A polygon whose corners are at even angles around the centre, at the given distances from it."""
    corners = ((bearing(index / len(radii)), radius) for index, radius in enumerate(radii))
    return polyline((x * radius, y * radius + down) for (x, y), radius in corners) + "Z"


def _ray(turn: float) -> str:
    corners = ((bearing(turn + angle / tau), radius) for angle, radius in ((-0.24, 30), (0, 50), (0.24, 30)))
    return polyline((x * radius, y * radius) for (x, y), radius in corners) + "Z"


def _wave(y: float) -> str:
    return f"M-45 {y}q11-14 22.5-3t22.5 0q11-11 22.5 0t22.5-3v12q-11 14-22.5 3t-22.5 0q-11 11-22.5 0t-22.5 3Z"


_FOOT = "M-31 45v-5q0-7 7-7h48q7 0 7 7v5Z"

# For each icon, its filled shape and the detail lines that are drawn over it.
PATHS: dict[str, tuple[str, str]] = {
    "disc": (circle(0, 0, 42), ""),
    "ring": (circle(0, 0, 44) + circle(0, 0, 26, clockwise=False), ""),
    "triangle": (_polygon([52] * 3, down=6), ""),
    "square": ("M-36-36H36V36H-36Z", ""),
    "diamond": ("M0-48Q16-22 37 0Q16 22 0 48Q-16 22-37 0Q-16-22 0-48Z", ""),
    "star": (_polygon([51, 22] * 5, down=3), ""),
    "cross": ("M-29-42 0-13 29-42 42-29 13 0 42 29 29 42 0 13-29 42-42 29-13 0-42-29Z", ""),
    "plus": ("M-13-44h26v31h31v26H13v31h-26V13h-31v-26h31Z", ""),
    "hexagon": (_polygon([46] * 6), ""),
    "dot": (circle(0, 0, 20), ""),
    "sun": (circle(0, 0, 23) + "".join(_ray(at / 8) for at in range(8)), ""),
    "moon": ("M10-44A44 44 0 1 0 42 20A38 38 0 0 1 10-44Z", ""),
    "leaf": ("M42-42C46 10 18 44-27 33L-39 46-45 40-33 27C-44-18-10-46 42-42Z", "M-26 26 22-22M-9 9-11-14M-9 9 14 11"),
    "wave": (_wave(-26) + _wave(-3) + _wave(20), ""),
    "flame": (
        "M-2-49C4-26 34-14 34 15C34 35 18 47 0 47S-34 35-34 15C-34 2-28-7-21-15C-20-7-16-3-12-1C-15-19-13-36-2-49Z",
        "M0 36C-16 34-14 20 1 8C4 18 18 32 0 36",
    ),
    "mountain": ("M-49 36-12-36 9 3 22-15 49 36Z", "M-24-11-16-4-11-13-3-7"),
    "castle": (
        "M-48 45V20h7v6h7v-6h6V2l8-12 8 12v-16h5L0-50 7-14h5V2l8-12 8 12v18h6v6h7v-6h7v25Z",
        "M-6 43V31a6 6 0 0 1 12 0v12M0-4v8M-20 11v6M20 11v6",
    ),
    "flag": ("M-32-45h8v4C-4-51 10-29 38-39V3C10 13-4-9-24 1v45h-8Z", ""),
    "crown": ("M-36 33-46-25-21-2 0-38 21-2 46-25 36 33Z", "M-31 20H31"),
    "cube": (_polygon([48] * 6), "M0 44V0M-38-22 0 0 38-22"),
    "coin": (circle(0, 0, 44), circle(0, 0, 29)),
    "heart": ("M0 43C-20 22-45 6-45-17C-45-44-9-50 0-22C9-50 45-44 45-17C45 6 20 22 0 43Z", ""),
    "spade": (
        "M0-47C18-26 42-12 42 9C42 32 12 36 3 18Q5 36 16 45H-16Q-5 36-3 18C-12 36-42 32-42 9C-42-12-18-26 0-47Z",
        "",
    ),
    "club": (
        circle(0, -24, 21) + circle(-23, 10, 21) + circle(23, 10, 21) + "M-6-8H6L4 10Q5 34 16 45H-16Q-5 34-4 10Z",
        "",
    ),
    "person": (
        "M-10-17A17 17 0 1 1 10-17C24-13 42-8 42 2C42 10 30 9 22 7C24 20 36 32 36 45H10L0 31-10 45H-36"
        "C-36 32-24 20-22 7C-30 9-42 10-42 2C-42-8-24-13-10-17Z",
        "",
    ),
    "pawn": ("M-9-11A16 16 0 1 1 9-11L18-7V-2H10Q12 20 23 33H-23Q-12 20-10-2H-18V-7Z" + _FOOT, ""),
    "knight": (
        "M-20 33C-21 16-4 10-2-6C-8 0-14-1-19 3C-23 9-27 10-30 7C-36 7-40 2-38-4C-32-14-27-22-20-30L-19-44-9-35-4-45"
        " 1-34C26-31 30 0 26 33Z" + _FOOT,
        "M-18-20v.5M7-24C17-17 19 0 18 22",
    ),
    "bishop": (
        "M-3-35A6.5 6.5 0 1 1 3-35C22-22 26-4 12 7L17 10V15H10Q12 26 22 33H-22Q-12 26-10 15H-17V10L-12 7"
        "C-26-4-22-22-3-35Z" + _FOOT,
        "M0-20V-4M-7-12H7M-9 8H9",
    ),
    "rook": (
        "M-27-39h12v9h9v-9H6v9h9v-9h12v19L18-12 20 24 25 33H-25L-20 24-18-12-27-20Z" + _FOOT,
        "M-16-12H16M-18 24H18",
    ),
    "queen": (
        "M-23 33-25 20-39-22-19 0-20-32-6-4 0-37 6-4 20-32 19 0 39-22 25 20 23 33Z"
        + "".join(circle(x, y, 5) for x, y in ((-39, -25), (-20, -35), (0, -40), (20, -35), (39, -25)))
        + _FOOT,
        "M-22 21Q0 14 22 21",
    ),
    "king": (
        "M-4-48h8v8h8v8H4v8Q10-20 10-12C28-28 54-6 24 19L23 33H-23L-24 19C-54-6-28-28-10-12Q-10-20-4-24v-8h-8v-8h8Z"
        + _FOOT,
        "M-22 20Q0 13 22 20M0 14C0 2-4-6-9-11M0 14C0 2 4-6 9-11",
    ),
}


def glyph(at: Point, name: str, size: float, color: str, detail_color: str, outline: str = "") -> str:
    """An icon or a character or two, `size` across. `outline` is the colour of its edge, if it has one."""
    if name not in PATHS:
        return text(at, name, size * 0.95, color, bold=True, max_width=size * 1.25)
    shape, details = PATHS[name]
    body = tag("path", d=shape, fill=color, stroke=outline or None, stroke_width=3.5 if outline else None)
    return placed(at, body, stroke(details, detail_color, 4) if details else "", scale=size / 100)
