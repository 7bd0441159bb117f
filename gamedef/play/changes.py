"""The steps that a move ran, and what each of them changed, as far as a viewer may know."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from gamedef.dsl import ir
from gamedef.dsl.program import Position, Program
from gamedef.dsl.types import Scalar, Value, bits, blank, size_of
from gamedef.runtime.game import GameState
from gamedef.runtime.visibility import Hidden, Viewpoint, changes_audience


@dataclass(frozen=True)
class EntryChange:
    variable: ir.Variable
    indexes: tuple[int, ...]
    old: Value  # or `Hidden`
    new: Value  # likewise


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


def changes(before: Position, after: Position, old_view: Viewpoint, new_view: Viewpoint) -> Iterator[Change]:
    """Each difference that can be seen, in the author's variables and on the board.

    The viewpoints say which entries are seen of each position. They are those of states, since nobody looks at a
    position between two steps, where a `seen_by` may give away what no state shows.
    """
    program = old_view.visibility.program
    for variable in program.variables:
        if variable.role == "state" or variable is program.next:
            yield from _changed_entries(variable, before, after, old_view, new_view)
    for cell in changed_cells(program, before, after):
        yield CellChange(cell, _contents(program, before, cell), _contents(program, after, cell))


def changed_cells(program: Program, before: Position, after: Position) -> list[int]:
    cells = 0
    for old, new in zip(before.holding, after.holding, strict=True):
        cells |= old ^ new
    for cell, at in program.board.pile_of.items():
        cells |= (before.piles[at] != after.piles[at]) << cell
    return list(bits(cells))


def turned_up(before: Viewpoint, after: Viewpoint) -> Iterator[EntryChange]:
    """The entries that have come into view and hold something, but for values that only moved from another entry."""
    for variable in filter(changes_audience, before.visibility.shown):
        changed = list(_changed_entries(variable, before.position, after.position, before, after))
        moved = Counter(change.old for change in changed if not isinstance(change.old, Hidden))
        for change in changed:
            if isinstance(change.old, Hidden) and not isinstance(change.new, Hidden):
                moved[change.new] -= 1
                if moved[change.new] < 0 and change.new != blank(variable.type):
                    yield change


def _changed_entries(
    variable: ir.Variable, before: Position, after: Position, old_view: Viewpoint, new_view: Viewpoint
) -> Iterator[EntryChange]:
    slots = slice(variable.offset, variable.offset + variable.entries)
    is_seen_alike = old_view is new_view or not changes_audience(variable)
    if is_seen_alike and before.values[slots] == after.values[slots]:  # the usual case, and much quicker
        return
    olds, news = _as_seen(variable, before.values[slots], old_view), _as_seen(variable, after.values[slots], new_view)
    for indexes, old, new in zip(product(*(index.values for index in variable.per)), olds, news, strict=True):
        if old != new:
            yield EntryChange(variable, indexes, old, new)


def _as_seen(variable: ir.Variable, values: Sequence[Value], view: Viewpoint) -> list[Value | Hidden]:
    type = variable.type
    return [
        value if view.sees(variable, entry) else Hidden(None if isinstance(type, Scalar) else size_of(type, value))
        for entry, value in enumerate(values)
    ]


def _contents(program: Program, position: Position, cell: int) -> tuple[int, ...]:
    if cell in program.board.pile_of:
        return position.piles[program.board.pile_of[cell]]
    return tuple(cells >> cell & 1 for cells in position.holding)
