"""SVG elements as text. Every attribute and every word passes through here, and is escaped."""

import re
import unicodedata
from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from gamedef.render.ground import Point

FONT = "system-ui, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Drawing(NamedTuple):
    """Markup that fills a box whose top left corner is the origin."""

    markup: str
    width: float
    height: float


def number(value: float) -> str:
    return f"{round(value, 2) + 0:g}"


def escaped(words: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", words))


def tag(name: str, *children: str, **attributes: str | float | None) -> str:
    """`children` are markup. `stroke_width` stands for `stroke-width`, and `class_` for `class`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escaped(value) if isinstance(value, str) else number(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(children)}</{name}>" if children else f"<{name}{written}/>"


def placed(at: Point, *children: str, scale: float = 1, degrees: float = 0) -> str:
    transform = f"translate({number(at[0])} {number(at[1])})"
    transform += f" rotate({number(degrees)})" * bool(degrees) + f" scale({scale:.3g})" * (scale != 1)
    return tag("g", *children, transform=transform)


def text_width(words: str, size: float) -> float:
    """An estimate on the wide side, since the reader's font is not known."""
    return size * sum(map(_advance, words))


def _advance(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.05
    return 0.9 if character in "mwMW" else 0.75 if character.isupper() or character in "=+×<>#%&@" else 0.62


def text(
    at: Point, words: str, size: float, color: str, *, anchor: str = "middle", bold: bool = False, most: float = 1e9
) -> str:
    """Centred on `at` from top to bottom, and made smaller if it would be wider than `most`."""
    size *= min(1, most / (text_width(words, size) or 1))
    weight = "700" if bold else None
    x, y = at[0], at[1] + 0.35 * size
    return tag("text", escaped(words), x=x, y=y, font_size=size, fill=color, text_anchor=anchor, font_weight=weight)


def polyline(points: Iterable[Point]) -> str:
    return "M" + "L".join(f"{number(x)} {number(y)}" for x, y in points)


def stroke(path: str, color: str, width: float, opacity: float | None = None, dashes: str | None = None) -> str:
    return tag("path", d=path, fill="none", stroke=color, stroke_width=width, opacity=opacity, stroke_dasharray=dashes)


def document(drawing: Drawing, label: str, role: str = "img") -> str:
    width, height = number(drawing.width), number(drawing.height)
    return tag(
        "svg",
        drawing.markup,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        role=role,
        aria_label=label,
        font_family=FONT,
        stroke_linejoin="round",
        stroke_linecap="round",
    )
