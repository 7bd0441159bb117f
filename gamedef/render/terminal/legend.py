"""The notes below a board: what its signs mean, and what did not fit on it."""

from collections.abc import Iterator

from rich.text import Text

from gamedef.dsl.board import letters
from gamedef.render.board_layout import ring_arrows
from gamedef.render.model import CHANGED, Cell, Picture, Piece, Shade
from gamedef.render.terminal.blocks import Block, flowed
from gamedef.render.terminal.cells import LAST_BRACKETS, MARKED_BRACKETS, CellFormatter
from gamedef.render.terminal.styles import DIM, Fragment, one_line


def legend(picture: Picture, formatter: CellFormatter, width: int) -> Block:
    return flowed([[entry] for entry in _entries(picture, formatter)], width)


def overflow_list(formatter: CellFormatter, width: int) -> Block:
    """Lists the cells whose name or contents the board had no room for."""
    return flowed([[_overflow_entry(formatter, cell)] for cell in formatter.overflow.values()], width)


def _entries(picture: Picture, formatter: CellFormatter) -> Iterator[Text]:
    board, styler = formatter.board, formatter.styler

    def entry(sign: Text, meaning: str) -> Text:
        return Text.assemble(sign, " ", (one_line(meaning), "dim"))

    for item in picture.legend:
        if isinstance(item, Piece):
            yield entry(styler.chip(item), item.name)
        elif isinstance(item, Shade) and styler.can_fill and item.color:
            yield entry(styler.text(Fragment(f" {formatter.sign(item) or ' '} ", background=item.color)), item.name)
        elif isinstance(item, Shade):
            yield entry(styler.text(Fragment(formatter.sign(item), item.color)), item.name)
        else:
            yield entry(styler.text(Fragment(styler.glyph(item.glyph), item.color)), item.text)
    for path in (*board.arrows, *(() if board.grid == "polar" else board.gates)):
        first, last = (board.cells[path.cells[end]].name for end in (0, -1))
        name = f"[{path.name}]" if path.last else path.name
        if along_ring := ring_arrows(board, path):
            ring, direction, _ = along_ring
            yield entry(Text(f"{ring}{'↻' if direction > 0 else '↺'}"), name)
        else:
            yield entry(Text(f"{first}→{last}"), name)
    for piece in dict.fromkeys(piece for _, piece in board.goals):
        sides = " and ".join(side for side, owner in board.goals if owner == piece)
        yield entry(styler.chip(piece), f"goal: {sides}")
    if any(cell.last for cell in board.cells) or any(path.last for path in (*board.arrows, *board.gates)):
        yield entry(Text(" ".join(LAST_BRACKETS)), "last move")
    if why := board.why_marked:  # in a game that goes on, `/eval` marks cells in the same way
        yield entry(Text(" ".join(MARKED_BRACKETS)), f"{why}, or asked about" if why == CHANGED else why)


def _overflow_entry(formatter: CellFormatter, cell: Cell) -> Text:
    styler, brackets = formatter.styler, formatter.brackets(cell) if not cell.marks else ""
    text = Text(brackets[:1] + cell.name.replace("_", " ") + brackets[1:])
    if cell.named and cell.marks:
        text.append(styler.text(Fragment(f" ({letters(cell.marks[0].column)}{cell.marks[0].row})", DIM)))
    parts = [Text.assemble(styler.chip(piece), f"×{count}" * (count > 1)) for piece, count in cell.pieces]
    parts += [styler.chip(label) if isinstance(label, Piece) else Text(one_line(label.text)) for label in cell.labels]
    return Text.assemble(text, ": ", Text(" ").join(parts)) if parts else text
