"""The steps that a move ran, and what each of them changed, as text that a viewer may read."""

from collections.abc import Iterator
from itertools import product

from gamedef.dsl import ir
from gamedef.dsl.program import Position, Program
from gamedef.dsl.types import BagOf, bits, format_value
from gamedef.runtime.game import GameState, LoadedGame
from gamedef.runtime.visibility import Hidden, Viewer, Viewpoint


def steps_between(before: GameState | None, after: GameState) -> list[tuple[Position, Position]]:
    """Plays the move again, and gives the positions before and after each step. The move's own step is first."""
    steps: list[tuple[Position, Position]] = []
    interpreter = after.game.interpreter
    if before and after.latest:
        interpreter.play(before.position, after.latest.move.raw, lambda *pair: steps.append(pair))
    else:
        interpreter.start(lambda *pair: steps.append(pair))
    return steps


def changes(game: LoadedGame, before: Position, after: Position, viewer: Viewer) -> Iterator[str]:
    """Each difference that the viewer can see, in the author's variables and on the board."""
    program = game.program
    viewpoints = [Viewpoint(game.visibility, position, viewer) for position in (before, after)]
    for variable in program.variables:
        if variable.role == "state" or variable is program.next:
            yield from _changed_entries(variable, *viewpoints)
    changed_cells = 0
    for old, new in zip(before.holding, after.holding, strict=True):
        changed_cells |= old ^ new
    for cell, at in program.board.pile_of.items():
        changed_cells |= (before.piles[at] != after.piles[at]) << cell
    for cell in bits(changed_cells):
        yield f"{program.board.names[cell]} {_contents(program, before, cell)} → {_contents(program, after, cell)}"


def _changed_entries(variable: ir.Variable, before: Viewpoint, after: Viewpoint) -> Iterator[str]:
    slots = slice(variable.offset, variable.offset + variable.entries)
    if before.position.values[slots] == after.position.values[slots]:  # the usual case, and much quicker
        return
    for entry, indexes in enumerate(product(*(index.values for index in variable.per))):
        old, new = before.read(variable, entry), after.read(variable, entry)
        if old == new:
            continue
        name = variable.name + (f"[{', '.join(map(format_value, variable.per, indexes))}]" if indexes else "")
        if isinstance(old, Hidden):
            yield f"count({name}) {old.size} → {new.size}"
        else:
            yield f"{name} {format_value(variable.type, old)} → {format_value(variable.type, new)}"


def _contents(program: Program, position: Position, cell: int) -> str:
    if cell in program.board.pile_of:
        return format_value(BagOf(program.piece_type), position.piles[program.board.pile_of[cell]])
    pieces = zip(program.pieces, position.holding, strict=True)
    return next((piece.label for piece, cells in pieces if cells >> cell & 1), "empty")
