"""What the signs on a board mean, and what did not fit on it."""

from collections.abc import Iterator

from rich.text import Text

from gamedef.dsl.board import letters
from gamedef.render.ground import ring_of
from gamedef.render.model import Cell, Picture, Piece, Shade
from gamedef.render.terminal.faces import LAST_BRACKETS, MARKED_BRACKETS, Faces
from gamedef.render.terminal.panels import Block, flowed
from gamedef.render.terminal.pen import FAINT, Ink, one_line


def legend(picture: Picture, faces: Faces, width: int) -> Block:
    return flowed([[entry] for entry in _entries(picture, faces)], width)


def overflow(faces: Faces, width: int) -> Block:
    """The cells whose name or contents the board had no room for."""
    return flowed([[_contents(faces, cell)] for cell in faces.cramped.values()], width)


def _entries(picture: Picture, faces: Faces) -> Iterator[Text]:
    board, pen = faces.board, faces.pen

    def entry(sign: Text, meaning: str) -> Text:
        return Text.assemble(sign, " ", (one_line(meaning), "dim"))

    for item in picture.legend:
        if isinstance(item, Piece):
            yield entry(pen.chip(item), item.name)
        elif isinstance(item, Shade) and pen.fills and item.color:
            yield entry(pen.text(Ink(f" {faces.sign(item) or ' '} ", ground=item.color)), item.name)
        elif isinstance(item, Shade):
            yield entry(pen.text(Ink(faces.sign(item), item.color)), item.name)
        else:
            yield entry(pen.text(Ink(pen.glyph(item.glyph), item.color)), item.text)
    for path in (*board.arrows, *(() if board.grid == "polar" else board.gates)):
        first, last = (board.cells[path.cells[at]].name for at in (0, -1))
        name = f"[{path.name}]" if path.last else path.name
        if found := ring_of(board, path):
            yield entry(Text(f"{found[0]}{'↻' if found[1] > 0 else '↺'}"), name)
        else:
            yield entry(Text(f"{first}→{last}"), name)
    for seat in dict.fromkeys(seat for _, seat in board.goals):
        sides = " and ".join(side for side, owner in board.goals if owner == seat)
        yield entry(pen.chip(seat.piece), f"goal: {sides}")
    if any(cell.last for cell in board.cells) or any(path.last for path in (*board.arrows, *board.gates)):
        yield entry(Text(" ".join(LAST_BRACKETS)), "last move")
    if any(cell.marked for cell in board.cells):
        yield entry(Text(" ".join(MARKED_BRACKETS)), "marked")


def _contents(faces: Faces, cell: Cell) -> Text:
    pen, brackets = faces.pen, faces.brackets(cell) if not cell.marks else ""
    text = Text(brackets[:1] + cell.name + brackets[1:])
    if cell.named and cell.marks:
        text.append(pen.text(Ink(f" ({letters(cell.marks[0].column)}{cell.marks[0].row})", FAINT)))
    parts = [Text.assemble(pen.chip(piece), f"×{count}" * (count > 1)) for piece, count in cell.pieces]
    parts += [pen.chip(label) if isinstance(label, Piece) else Text(one_line(label.text)) for label in cell.labels]
    return Text.assemble(text, ": ", Text(" ").join(parts)) if parts else text
