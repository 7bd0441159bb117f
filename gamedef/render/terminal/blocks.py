"""Arranges blocks of text, and hands them to the console."""

from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.segment import Segment
from rich.text import Text

from gamedef.render.terminal.styles import Styler, to_ascii

GAP = 3
Block = list[Text]  # lines


def block_width(block: Block) -> int:
    return max((line.cell_len for line in block), default=0)


def beside(blocks: Sequence[Block], gap: int = GAP) -> Block:
    lines = [Text() for _ in range(max(map(len, blocks)))]
    left = 0
    for block in blocks:
        for line, part in zip(lines, block, strict=False):
            if part.plain:
                line.append(" " * (left - line.cell_len)).append(part)
        left += block_width(block) + gap
    return lines


def stacked(blocks: Sequence[Block]) -> Block:
    """One below the other, with blank lines between them."""
    return [line for block in blocks if block for line in (Text(), *block)][1:]


def flowed(blocks: Sequence[Block], width: int, gap: int = GAP) -> Block:
    """Side by side, wrapping at `width`."""
    rows: list[list[Block]] = []
    for block in blocks:
        if rows and sum(block_width(each) + gap for each in rows[-1]) + block_width(block) <= width:
            rows[-1].append(block)
        else:
            rows.append([block])
    return [line for row in rows for line in beside(row, gap)]


def right_aligned(block: Block, width: int) -> Block:
    return [Text(" " * (width - line.cell_len)).append(line) if line.plain else line for line in block]


def segments(block: Block, console: Console, width: int, styler: Styler) -> Iterator[Segment]:
    for line in block:
        if not styler.can_fill:
            line.rstrip()
        for part in line.wrap(console, width, overflow="fold") if line.cell_len > width else (line,):
            for text, style, _ in part.render(console):
                yield Segment(to_ascii(text) if styler.ascii else text, style)
            yield Segment.line()
