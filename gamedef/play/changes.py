"""The steps that a move ran, and what each of them changed, as far as a viewer may know."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from gamedef.dsl import ir
from gamedef.dsl.program import Position, Program
from gamedef.dsl.types import Value, bits
from gamedef.runtime.game import GameState, LoadedGame
from gamedef.runtime.visibility import Viewer, Viewpoint


@dataclass(frozen=True)
class EntryChange:
    variable: ir.Variable
    indexes: tuple[int, ...]
    old: Value  # or `Hidden`
    new: Value


@dataclass(frozen=True)
class CellChange:
    cell: int
    old: tuple[int, ...]  # a count for each piece
    new: tuple[int, ...]


Change = EntryChange | CellChange


def steps_between(before: GameState | None, after: GameState) -> list[tuple[Position, Position]]:
    """Plays the move again, and gives the positions before and after each step. The move's own step is first."""
    steps: list[tuple[Position, Position]] = []
    interpreter = after.game.interpreter
    if before and after.latest:
        interpreter.play(before.position, after.latest.move.raw, lambda *pair: steps.append(pair))
    else:
        interpreter.start(lambda *pair: steps.append(pair))
    return steps


def changes(game: LoadedGame, before: Position, after: Position, viewer: Viewer) -> Iterator[Change]:
    """Each difference that the viewer can see, in the author's variables and on the board."""
    program = game.program
    viewpoints = [Viewpoint(game.visibility, position, viewer) for position in (before, after)]
    for variable in program.variables:
        if variable.role == "state" or variable is program.next:
            yield from _changed_entries(variable, *viewpoints)
    for cell in changed_cells(program, before, after):
        yield CellChange(cell, _contents(program, before, cell), _contents(program, after, cell))


def changed_cells(program: Program, before: Position, after: Position) -> list[int]:
    cells = 0
    for old, new in zip(before.holding, after.holding, strict=True):
        cells |= old ^ new
    for cell, at in program.board.pile_of.items():
        cells |= (before.piles[at] != after.piles[at]) << cell
    return list(bits(cells))


def _changed_entries(variable: ir.Variable, before: Viewpoint, after: Viewpoint) -> Iterator[EntryChange]:
    slots = slice(variable.offset, variable.offset + variable.entries)
    if before.position.values[slots] == after.position.values[slots]:  # the usual case, and much quicker
        return
    for entry, indexes in enumerate(product(*(index.values for index in variable.per))):
        old, new = before.read(variable, entry), after.read(variable, entry)
        if old != new:
            yield EntryChange(variable, indexes, old, new)


def _contents(program: Program, position: Position, cell: int) -> tuple[int, ...]:
    if cell in program.board.pile_of:
        return position.piles[program.board.pile_of[cell]]
    return tuple(cells >> cell & 1 for cells in position.holding)
