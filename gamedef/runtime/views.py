"""The board and the variables as one viewer sees them, in the plain data of `State.view`."""

from collections.abc import Iterator
from typing import Any

from gamedef.dsl import ir
from gamedef.dsl.program import Position, Program
from gamedef.dsl.types import BagOf, Scalar, bits, format_value, json_value
from gamedef.runtime.moves import HIDDEN
from gamedef.runtime.visibility import Hidden, Viewpoint


def board_view(program: Program, position: Position) -> dict[str, Any]:
    board = program.board
    held: dict[int, Any] = {
        cell: piece.label for piece, cells in zip(program.pieces, position.holding, strict=True) for cell in bits(cells)
    }
    for cell, at in board.pile_of.items():
        if cell in held:
            held[cell] = json_value(BagOf(program.piece_type), position.piles[at])
    return {board.names[cell]: held[cell] for cell in sorted(held)}


def variables_view(viewpoint: Viewpoint) -> dict[str, Any]:
    shown = viewpoint.visibility.shown
    return {variable.name: _nested(variable.per, _entries(variable, viewpoint)) for variable in shown}


def _entries(variable: ir.Variable, viewpoint: Viewpoint) -> Iterator[Any]:
    for value in viewpoint.read_all(variable):
        if isinstance(value, Hidden):
            yield HIDDEN if value.size is None else {"size": value.size}
        else:
            yield json_value(variable.type, value)


def _nested(per: tuple[Scalar, ...], entries: Iterator[Any]) -> Any:
    if not per:
        return next(entries)
    return {format_value(per[0], index): _nested(per[1:], entries) for index in per[0].values}
