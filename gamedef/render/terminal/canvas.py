"""A sheet of character cells that grows as it is written on."""

from itertools import groupby
from math import atan2, tau

from rich.cells import cell_len
from rich.text import Text

from gamedef.render.terminal.pen import FAINT, Ink, Pen, width_of

_BLANK = Ink(" ")
_BRAILLE_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


def arrow(right: float, down: float) -> str:
    return "→↘↓↙←↖↑↗"[round(atan2(down, right) / tau * 8) % 8]


class Canvas:
    """Places are `(y, x)`, with y downwards, and may be negative. A wide character's second place has no text."""

    def __init__(self) -> None:
        self.places: dict[tuple[int, int], Ink] = {}

    def write(self, y: int, x: int, *inks: Ink) -> None:
        for ink in inks:
            for character in ink.text:
                width = cell_len(character)
                if not width:  # an accent
                    at = x - 1 if self.at(y, x - 1).text else x - 2
                    self.places[y, at] = self.at(y, at)._replace(text=self.at(y, at).text + character)
                for text in (character, "")[:width]:
                    self._put(y, x, Ink(text, ink.color, ink.ground or self.at(y, x).ground, ink.bold))
                    x += 1

    def centre(self, y: int, left: int, width: int, *inks: Ink) -> None:
        self.write(y, left + (width - width_of(list(inks))) // 2, *inks)

    def fill(self, y: int, x: int, width: int, ground: str) -> None:
        self.write(y, x, Ink(" " * width, ground=ground))

    def dot(self, y: float, x: float) -> None:
        """One of the eight Braille dots of a place, for curves and slopes. Whole numbers are the middles of places."""
        (row, down), (column, right) = divmod(int((y + 0.5) * 4 // 1), 4), divmod(int((x + 0.5) * 2 // 1), 2)
        old = self.at(row, column).text
        if old == " " or "⠀" <= old <= "⣿":
            self.write(row, column, Ink(chr(max(ord(old), 0x2800) | _BRAILLE_DOTS[down][right]), FAINT))

    def at(self, y: int, x: int) -> Ink:
        return self.places.get((y, x), _BLANK)

    @property
    def width(self) -> int:
        return max(x for _, x in self.places) - min(x for _, x in self.places) + 1

    def lines(self, pen: Pen, width: int) -> list[Text]:
        """What is too wide is cut into strips, one below the other."""
        ys, xs = zip(*self.places, strict=True)
        lines: list[Text] = []
        for left in range(min(xs), max(xs) + 1, width):
            strip = [self._line(pen, y, left, min(left + width, max(xs) + 1)) for y in range(min(ys), max(ys) + 1)]
            lines += [Text(), *strip] if lines else strip
        return lines

    def _put(self, y: int, x: int, ink: Ink) -> None:
        # Half of a wide character cannot be shown.
        if ink.text and not self.at(y, x).text:
            self.places[y, x - 1] = self.at(y, x - 1)._replace(text=" ")
        if not self.at(y, x + 1).text:
            self.places[y, x + 1] = self.at(y, x + 1)._replace(text=" ")
        self.places[y, x] = ink

    def _line(self, pen: Pen, y: int, left: int, right: int) -> Text:
        inks = [self.at(y, x) for x in range(left, right)]
        if not inks[0].text:
            inks[0] = inks[0]._replace(text=" ")
        if not self.at(y, right).text:
            inks[-1] = inks[-1]._replace(text="…")
        while inks and inks[-1].text == " " and not (pen.fills and inks[-1].ground):
            inks.pop()
        runs = groupby(inks, key=lambda ink: ink[1:])
        return pen.text(*(Ink("".join(ink.text for ink in run), *style) for style, run in runs))
