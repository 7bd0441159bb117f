"""Draws cards with data: several as a table with a line for each, and one in full as a box."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from rich.cells import cell_len, chop_cells
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text

from gamedef.dsl.program import Program
from gamedef.dsl.types import Words, word_type
from gamedef.render.model import Drawable, Heap, Label, Printed, printed_on
from gamedef.render.terminal.blocks import Block, beside, block_width, right_aligned, segments
from gamedef.render.terminal.styles import DIM, Fragment, Styler, one_line, truncated
from gamedef.render.theme import Theme

FULL_WIDTH = 56  # inside the box
MAX_TITLE_WIDTH = 24
MAX_COLUMN_WIDTH = 14
MIN_TEXT_WIDTH = 16
MAX_TEXT_LINES = 2


def card_in_full(program: Program, words: Words, value: int) -> RenderableType:
    """A renderable for rich: all that is printed on a card of the pack with these words."""
    printed = Theme(program, {}).card(word_type(words), value).printed
    return _FullCard(printed or Printed(words.labels[value]))


@dataclass
class _FullCard:
    card: Printed

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        card, styler = self.card, Styler(ascii=options.ascii_only)
        width = max(2, min(FULL_WIDTH, options.max_width - 4))
        lines = [styler.text(Fragment(line, card.color, bold=True)) for line in _wrapped(card.title, width)]
        indent = min(width // 2, max((cell_len(each.heading.text) for each in card.attributes), default=0))
        for heading, value in card.attributes:
            left = [styler.text(Fragment(line.ljust(indent), DIM)) for line in _wrapped(heading.text, max(2, indent))]
            right = [styler.text(Fragment(line, value.color)) for line in _wrapped(value.text, width - indent - 2)]
            lines += beside([left, right], 2)
        if card.about:
            lines += [Text()] * bool(card.attributes) + [Text(line) for line in _wrapped(card.about, width)]
        inside = block_width(lines)
        sides = (Text.assemble(("│ ", DIM), line, " " * (inside - line.cell_len), (" │", DIM)) for line in lines)
        top, bottom = (Text.assemble((left + "─" * (inside + 2) + right, DIM)) for left, right in ("╭╮", "╰╯"))
        yield from segments([top, *sides, bottom], console, options.max_width, styler)


def card_table(title: Text, drawables: Sequence[Drawable], styler: Styler, width: int) -> Block:
    """A column for each attribute that fits, and then the cards' text, as far as that fits."""
    lines = [(each, len(list(copies))) for each, copies in groupby(drawables)]
    cards = [printed_on(each) or Printed("") for each, _ in lines]
    names = [_name(each, copies, styler, min(MAX_TITLE_WIDTH, width // 2)) for each, copies in lines]
    columns, about = [[title, *names]], [card.about for card in cards]
    for heading in _headings(cards):
        values = [next((value for own, value in card.attributes if own == heading), Label("")) for card in cards]
        column = [_cell(heading, styler, DIM), *(_cell(value, styler) for value in values)]
        are_numbers = all(value.text.lstrip("-").isdigit() for value in values if value.text)
        columns.append(right_aligned(column, block_width(column)) if are_numbers else column)
        if block_width(beside(columns, 2)) > width - 3:
            columns[-1] = [styler.text(Fragment("…", DIM))]
            break
    heading_line, *table = beside(columns, 2)
    left = block_width([heading_line, *table]) + 2
    block = [heading_line]
    for line, text in zip(table, about, strict=True):
        if width - left >= MIN_TEXT_WIDTH:
            line.pad_right(left - 2 - line.cell_len if text else 0)
            block += beside([[line], _clamped(text, width - left, MAX_TEXT_LINES)], 2)
        else:
            block += [line, *(Text("    ").append(part) for part in _clamped(text, width - 4, 1))]
    return block


def _headings(cards: Sequence[Printed]) -> list[Label]:
    """Those for which a card has something to show, in the order in which they are printed."""
    wanted, order = {each.heading for card in cards for each in card.on_face}, list[Label]()
    for card in cards:
        at = len(order)
        for heading, _ in reversed(card.attributes):
            if heading in order:
                at = order.index(heading)
            else:
                order.insert(at, heading)
    return [heading for heading in order if heading in wanted]


def _name(drawable: Drawable, copies: int, styler: Styler, width: int) -> Text:
    top, count = (drawable.top, drawable.count) if isinstance(drawable, Heap) else (drawable, copies)
    card, place = printed_on(top), getattr(top, "place", None)
    name = Fragment(_shortened(card.title, width), card.color, bold=True) if card else Fragment("…")
    number = Fragment("" if place is None else f"{place} ", DIM)
    return styler.text(Fragment("  "), number, name, Fragment(f" ×{count}" * (count > 1)))


def _cell(label: Label, styler: Styler, color: str = "") -> Text:
    return styler.text(Fragment(_shortened(label.text, MAX_COLUMN_WIDTH), label.color or color))


def _shortened(text: str, width: int) -> str:
    return text if cell_len(text) <= width else truncated(text[:width], width - 1).rstrip() + "…"


def _clamped(text: str, width: int, most: int) -> Block:
    lines = _wrapped(text, width)
    if len(lines) > most:
        lines[most - 1 :] = [truncated(lines[most - 1], width - 1) + "…"]
    return [Text(line) for line in lines]


def _wrapped(text: str, width: int) -> list[str]:
    """Measured in the terminal's columns, which `textwrap` does not know."""
    lines: list[str] = []
    for word in (part for word in one_line(text).split() for part in chop_cells(word, max(2, width))):
        if lines and cell_len(lines[-1]) + 1 + cell_len(word) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
