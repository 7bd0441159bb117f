"""A grid of styled characters that grows as it is written on."""

from itertools import groupby
from math import atan2, tau

from rich.cells import cell_len
from rich.text import Text

from gamedef.render.terminal.styles import DIM, Fragment, Styler, width_of

_BLANK = Fragment(" ")
_BRAILLE_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


def arrow(right: float, down: float) -> str:
    return "→↘↓↙←↖↑↗"[round(atan2(down, right) / tau * 8) % 8]


class Canvas:
    """Coordinates are `(y, x)`, with y downwards, and may be negative. A wide character is followed by an empty one."""

    def __init__(self) -> None:
        self.characters: dict[tuple[int, int], Fragment] = {}

    def write(self, y: int, x: int, *fragments: Fragment) -> None:
        for string, color, background, bold in fragments:
            for character in string:
                width = cell_len(character)
                if not width:  # an accent
                    base = x - 1 if self.at(y, x - 1).text else x - 2
                    self.characters[y, base] = self.at(y, base)._replace(text=self.at(y, base).text + character)
                for text in (character, "")[:width]:
                    self._put(y, x, Fragment(text, color, background or self.at(y, x).background, bold))
                    x += 1

    def centre(self, y: int, left: int, width: int, *fragments: Fragment) -> None:
        self.write(y, left + (width - width_of(list(fragments))) // 2, *fragments)

    def fill(self, y: int, x: int, width: int, background: str) -> None:
        self.write(y, x, Fragment(" " * width, background=background))

    def dot(self, y: float, x: float) -> None:
        """Sets one Braille dot, for drawing slopes. A character has eight, and whole coordinates are its centre."""
        (row, down), (column, right) = divmod(int((y + 0.5) * 4 // 1), 4), divmod(int((x + 0.5) * 2 // 1), 2)
        old = self.at(row, column).text
        if old == " " or "⠀" <= old <= "⣿":
            self.write(row, column, Fragment(chr(max(ord(old), 0x2800) | _BRAILLE_DOTS[down][right]), DIM))

    def at(self, y: int, x: int) -> Fragment:
        return self.characters.get((y, x), _BLANK)

    @property
    def width(self) -> int:
        return max(x for _, x in self.characters) - min(x for _, x in self.characters) + 1

    def lines(self, styler: Styler, width: int) -> list[Text]:
        """A canvas that is wider than `width` is cut into slices, one below the other."""
        ys, xs = zip(*self.characters, strict=True)
        lines: list[Text] = []
        for left in range(min(xs), max(xs) + 1, width):
            part = [self._line(styler, y, left, min(left + width, max(xs) + 1)) for y in range(min(ys), max(ys) + 1)]
            lines += [Text(), *part] if lines else part
        return lines

    def _put(self, y: int, x: int, fragment: Fragment) -> None:
        # Overwriting half of a wide character blanks its other half.
        if fragment.text and not self.at(y, x).text:
            self.characters[y, x - 1] = self.at(y, x - 1)._replace(text=" ")
        if not self.at(y, x + 1).text:
            self.characters[y, x + 1] = self.at(y, x + 1)._replace(text=" ")
        self.characters[y, x] = fragment

    def _line(self, styler: Styler, y: int, left: int, right: int) -> Text:
        fragments = [self.at(y, x) for x in range(left, right)]
        if not fragments[0].text:
            fragments[0] = fragments[0]._replace(text=" ")
        if not self.at(y, right).text:
            fragments[-1] = fragments[-1]._replace(text="…")
        while fragments and fragments[-1].text == " " and not (styler.can_fill and fragments[-1].background):
            fragments.pop()
        runs = groupby(fragments, key=lambda fragment: fragment[1:])
        return styler.text(*(Fragment("".join(each.text for each in run), *style) for style, run in runs))
