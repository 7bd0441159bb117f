"""Draws a board in the style `stacks`, where pieces pile up from its top and bottom edges."""

from rich.cells import cell_len

from gamedef.render.board_layout import Tray, stack_numbers, trays
from gamedef.render.terminal.canvas import Canvas
from gamedef.render.terminal.cells import CellFormatter
from gamedef.render.terminal.styles import DIM, Fragment

HEIGHT = 5  # of a stack, in lines


def stacks(formatter: CellFormatter, width: int) -> Canvas | None:
    """None if the board does not fit in `width`."""
    board, canvas = formatter.board, Canvas()
    first, last = (end(mark.column for mark in board.marks) for end in (min, max))
    columns = last - first + 1
    step_x = min(width // columns, max(4, 1 + max(cell_len(cell.name) for cell in board.cells)), 5)
    if step_x < 3:
        return None
    rows = sorted({mark.row for mark in board.marks})
    step_y = HEIGHT + (1 if len(rows) <= 2 else 2)
    for y in range(-rows[-1] * step_y, -rows[0] * step_y + HEIGHT):
        canvas.fill(y, first * step_x, columns * step_x, formatter.board_background)
    for tray in trays(board):
        _stack(formatter, canvas, tray, step_x, step_y)
    return canvas


def _stack(formatter: CellFormatter, canvas: Canvas, tray: Tray, step_x: int, step_y: int) -> None:
    cell, background = tray.cell, formatter.background(tray.cell)
    left, width = tray.left * step_x, (tray.right - tray.left + 1) * step_x
    lines = list(range(-tray.top * step_y, -tray.bottom * step_y + HEIGHT))
    lines = lines if tray.from_top else lines[::-1]  # from the base of the stack
    for y in lines:
        canvas.fill(y, left, width, background)
        canvas.centre(y, left, width, Fragment(" " if formatter.styler.can_fill else "·" if tray.pointed else "│", DIM))
    kinds = len(cell.pieces)
    if kinds > len(lines):
        formatter.overflow[cell.name] = cell
    for index, (piece, count) in enumerate(cell.pieces[: len(lines)]):
        # Two kinds pile up from opposite ends. With more, each kind takes one line.
        own = lines if kinds == 1 else [lines[index]]
        if kinds == 2:
            own = (lines if index == 0 else lines[::-1])[: len(lines) // 2]
        for y, number in zip(own, stack_numbers(count, len(own)), strict=False):
            canvas.fill(y, left, width, background)
            sign = formatter.styler.piece(piece, background, str(number or ""))
            canvas.write(y, left + (width - 1) // 2 - (number > 9), sign)
    labels = formatter.contents(cell)[kinds:]
    if labels and sum(count for _, count in cell.pieces) < len(lines):
        canvas.centre(lines[-1], left, width, labels[0])
    caption_y, brackets = 2 * lines[0] - lines[1], formatter.brackets(cell)
    name = formatter.caption(cell, width - 1)
    canvas.centre(caption_y, left, width, Fragment(name, "" if brackets else DIM, bold=bool(brackets)))
    if brackets:
        top = cell.pieces[0][1] - 1 if kinds == 1 else 0
        y = lines[min(top, len(lines) - 1)]
        formatter.draw_brackets(canvas, cell, y, left, width - (width % 2 == 0 and top < HEIGHT))
