"""A board in the style `stacks`: pieces pile up from its top and bottom edges."""

from rich.cells import cell_len

from gamedef.render.ground import Tray, stack_of, trays
from gamedef.render.terminal.canvas import Canvas
from gamedef.render.terminal.faces import Faces, shortened
from gamedef.render.terminal.pen import FAINT, Ink

HEIGHT = 5


def stacks(faces: Faces, width: int) -> Canvas | None:
    """None if the board is too wide for it."""
    board, canvas = faces.board, Canvas()
    columns = [mark.column for mark in board.marks]
    room = min(width // (max(columns) - min(columns) + 1), max(4, 1 + max(cell_len(c.name) for c in board.cells)), 5)
    if room < 3:
        return None
    rows = sorted({mark.row for mark in board.marks})
    pitch = HEIGHT + (1 if len(rows) <= 2 else 2)
    for y in range(-rows[-1] * pitch, -rows[0] * pitch + HEIGHT):
        canvas.fill(y, min(columns) * room, (max(columns) - min(columns) + 1) * room, faces.ground_between())
    for tray in trays(board):
        _stack(faces, canvas, tray, room, pitch)
    return canvas


def _stack(faces: Faces, canvas: Canvas, tray: Tray, room: int, pitch: int) -> None:
    cell, ground = tray.cell, faces.ground(tray.cell)
    left, room = tray.left * room, (tray.right - tray.left + 1) * room
    lines = list(range(-tray.top * pitch, -tray.bottom * pitch + HEIGHT))
    lines = lines if tray.hangs else lines[::-1]
    for y in lines:
        canvas.fill(y, left, room, ground)
        canvas.centre(y, left, room, Ink(" " if faces.pen.fills else "·" if tray.pointed else "│", FAINT))
    owners = len(cell.pieces)
    if owners > len(lines):
        faces.cramped[cell.name] = cell
    for at, (piece, count) in enumerate(cell.pieces[: len(lines)]):
        # Two kinds pile up from either end, and more take a line each.
        own = lines if owners == 1 else lines[at:][:1] if owners > 2 else lines[:: 1 - 2 * at][: len(lines) // 2]
        for y, number in zip(own, stack_of(count, len(own)), strict=False):
            canvas.fill(y, left, room, ground)
            canvas.write(y, left + (room - 1) // 2 - (number > 9), faces.pen.piece(piece, ground, str(number or "")))
    if extras := faces.parts(cell)[owners:][:1]:
        for y in lines[sum(count for _, count in cell.pieces) :][-1:]:
            canvas.centre(y, left, room, *extras)
    caption_at, brackets = 2 * lines[0] - lines[1], faces.brackets(cell)
    name = shortened(cell.name, room - 1)
    if name != cell.name:
        faces.cramped[cell.name] = cell
    canvas.centre(caption_at, left, room, Ink(name, "" if brackets else FAINT, bold=bool(brackets)))
    if brackets:
        top = cell.pieces[0][1] - 1 if owners == 1 else 0
        faces.bracket(canvas, cell, lines[min(top, len(lines) - 1)], left, room - (room % 2 == 0 and top < HEIGHT))
