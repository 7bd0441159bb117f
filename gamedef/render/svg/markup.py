"""Writes SVG elements. Every attribute and all text passes through here, and is escaped."""

import re
import unicodedata
from collections.abc import Iterable
from html import escape
from math import inf
from typing import NamedTuple

from gamedef.render.board_layout import Point

FONT = "system-ui, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Drawing(NamedTuple):
    """Markup that fills a box whose top left corner is the origin."""

    markup: str
    width: float
    height: float


def number(value: float) -> str:
    return f"{round(value, 2) + 0:g}"


def escaped(string: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", string))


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


def upright(at: Point, *children: str) -> str:
    """On a turned board, the page turns this back about `at`, as it does any text."""
    return tag("g", *children, data_upright=f"{number(at[0])} {number(at[1])}") if any(children) else ""


def movable(name: str, count: int, drawing: str) -> str:
    """A `placed` drawing that stands for `count` pieces. The page compares two pictures by these, to show motion."""
    return tag("g", drawing, data_piece=name, data_count=count)


def text_width(string: str, size: float) -> float:
    """A generous estimate, since the reader's font is not known."""
    return size * sum(map(_character_width, string))


def _character_width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.05
    return 0.9 if character in "mwMW" else 0.75 if character.isupper() or character in "=+×<>#%&@" else 0.62


def text(
    at: Point,
    string: str,
    size: float,
    color: str,
    *,
    anchor: str = "middle",
    bold: bool = False,
    max_width: float = inf,
) -> str:
    """Text centred vertically on `at`. The font shrinks if the text would be wider than `max_width`."""
    size *= min(1, max_width / (text_width(string, size) or 1))
    weight = "700" if bold else None
    x, y = at[0], at[1] + 0.35 * size
    return tag("text", escaped(string), x=x, y=y, font_size=size, fill=color, text_anchor=anchor, font_weight=weight)


def polyline(points: Iterable[Point]) -> str:
    return "M" + "L".join(f"{number(x)} {number(y)}" for x, y in points)


def circle(x: float, y: float, radius: float, clockwise: bool = True) -> str:
    arc = f"a{number(radius)} {number(radius)} 0 1 {int(clockwise)} "
    return f"M{number(x - radius)} {number(y)}{arc}{number(2 * radius)} 0{arc}{number(-2 * radius)} 0Z"


def stroke(path: str, color: str, width: float, opacity: float | None = None) -> str:
    return tag("path", d=path, fill="none", stroke=color, stroke_width=width, opacity=opacity)


def hit_area(path: str) -> str:
    """An invisible shape on top of a cell, gate or arrow. The page takes clicks on it, and styles it to highlight."""
    return tag("path", d=path, fill="#000", fill_opacity=0, class_="hit")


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
