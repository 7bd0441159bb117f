"""What one viewer may see of a state, as an array of fixed shape.

Every feature is written into one flat vector. If the board has rows and columns, the vector is then gathered into
planes of the board's shape. A feature that does not belong to one square of the board fills a whole plane.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamedef.adapters.common import MAX_SPACE_SIZE
from gamedef.dsl import ir, limits
from gamedef.dsl.board import Board
from gamedef.dsl.diagnostics import printable
from gamedef.dsl.program import Decide, Program
from gamedef.dsl.types import (
    TRUTH,
    BagOf,
    ListOf,
    Scalar,
    SetOf,
    Type,
    Value,
    format_value,
    max_items,
    members,
    size_of,
)
from gamedef.errors import UsageError
from gamedef.game import Game, unwrap_game
from gamedef.runtime.game import GameState
from gamedef.runtime.numbering import widened
from gamedef.runtime.visibility import EVERYONE, Audience, changes_audience, is_in, is_never_seen, is_public

Array = NDArray[np.float32]
Labels = Sequence[str]


@dataclass(frozen=True)
class Segment:
    """A slice of the flat vector, seen as an array with a label for each index along each axis."""

    name: str
    start: int
    axes: tuple[Labels, ...]
    low: int
    high: int

    @property
    def size(self) -> int:
        return prod(map(len, self.axes))

    def names(self, axes: Sequence[Labels]) -> Iterator[str]:
        return (f"{self.name}[{', '.join(labels)}]" if labels else self.name for labels in product(*axes))


class Observed(NamedTuple):
    """Where the flat vector has a variable."""

    variable: ir.Variable
    type: Type
    first: int | None  # of its values. None if nobody ever sees them
    width: int  # of each entry
    audiences: Sequence[Audience] | None  # by entry. None if they depend on the state
    flags: int | None  # the first of those that say which entries are seen, if that can change during play
    sizes: int | None  # the first of its collections' sizes


def observed_variables(program: Program) -> list[ir.Variable]:
    """The variables under `state`, and each public `last` value that the rules read."""
    return [
        variable
        for variable in program.variables
        if variable.role == "state" or variable.role == "last" and variable.needed and is_public(variable)
    ]


class Encoder:
    """`shape` is (rows, columns, planes), or else flat. Stored pickles name this class and its first parameter.

    One `for_referee` has room for every secret. `compiled/observing.py` writes the same observations from its tables.
    """

    def __init__(self, game: Game, for_referee: bool = False) -> None:
        self._game, self._for_referee, program = game, for_referee, unwrap_game(game).program
        self._program, self._cells = program, program.board.names
        self._segments: list[Segment] = []
        self._length = 0
        self._lay_out_board()
        self._lay_out_turn()
        variables = observed_variables(program)
        if for_referee:
            variables += [
                each for each in program.variables if each.role == "last" and each.needed and not is_public(each)
            ]
        self.observed = list(map(self._lay_out_variable, variables))
        self.revealed = [each.variable for each in self.observed if each.first is not None and each.audiences is None]
        self.blank = np.zeros(self._length + 1, np.float32)  # with a last 0, for the holes in a board
        self.blank[self._on_board] = 1
        self.index = self._plane_index()
        self.shape = (self._length,) if self.index is None else self.index.shape

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self._game,)

    def observe(self, state: GameState, viewer: int | None) -> Array:
        position, flat = state.position, self.blank.copy()
        if self.board_size:  # one long bit mask of every piece's cells unpacks in a single call
            held, width = 0, len(self._cells)
            for cells in reversed(position.holding):
                held = held << width | cells
            packed = np.frombuffer(held.to_bytes(self.board_size // 8 + 1, "little"), np.uint8)
            flat[: self.board_size] = np.unpackbits(packed, count=self.board_size, bitorder="little")
            if position.piles:
                flat[self._piles] = position.piles
        if viewer is not None:
            flat[self.viewer_at + viewer] = 1
        if (phase := self.phases.get(state.step)) is not None:
            flat[phase] = flat[self.me_at + state.me] = 1
        for variable, type, first, width, audiences, flags, sizes in self.observed:
            values = position.values[variable.offset : variable.offset + variable.entries]
            if sizes is not None:
                assert not isinstance(type, Scalar)
                flat[sizes : sizes + len(values)] = [size_of(type, value) for value in values]
            if first is not None:
                audiences = audiences or state.game.visibility.entry_audiences(position, variable)
                for entry in (entry for entry, audience in enumerate(audiences) if is_in(viewer, audience)):
                    self._write(flat, first + entry * width, type, values[entry])
                    if flags is not None:
                        flat[flags + entry] = 1
        return self._shaped(flat)

    def bounds(self) -> tuple[Array, Array]:
        low, high = np.zeros((2, self._length + 1), np.float32)
        high[-1] = 1
        for segment in self._segments:
            part = slice(segment.start, segment.start + segment.size)
            low[part], high[part] = min(segment.low, 0), max(segment.high, 1)
        return self._shaped(low), self._shaped(high)

    def names(self) -> tuple[str, ...]:
        """The name of each plane, or of each number of a flat observation."""
        names: list[str] = []
        for segment in self._segments:
            if self.index is None or (axis := self._cell_axis(segment)) is None:
                names += segment.names(segment.axes)
            else:
                others = segment.axes[:axis] + segment.axes[axis + 1 :]
                names += segment.names(others)
                names += segment.names((*others, [self._cells[cell] for cell in self._cells_off_grid]))
        return tuple(names)

    def _shaped(self, flat: Array) -> Array:
        return flat[:-1] if self.index is None else flat.take(self.index)

    # The flat vector

    def _add(self, name: str, *axes: Labels, low: int = 0, high: int = 1) -> int:
        """Appends a segment, and returns its start."""
        segment = Segment(name, self._length, axes, low, high)
        self._segments.append(segment)
        self._length += segment.size
        if self._length > MAX_SPACE_SIZE:
            largest = max(self._segments, key=lambda segment: segment.size)
            factors = " × ".join(f"{len(axis):,}" for axis in largest.axes)
            raise UsageError(
                f"an observation of {printable(self._game.name)} would have over {MAX_SPACE_SIZE:,} numbers: "
                f"`{largest.name}` takes {largest.size:,} ({factors}). Give it a smaller type, `per` or `max`"
            )
        return segment.start

    def _lay_out_board(self) -> None:
        board, pieces = self._program.board, [piece.label for piece in self._program.pieces]
        self._add("board", pieces, self._cells, high=limits.BAG_COUNT if board.shared else 1)
        self.board_size = self._length
        self._piles = np.array([range(cell, self.board_size, len(self._cells)) for cell in board.pile_of], np.intp)
        self._on_board = slice(self._add("cells", self._cells), self._length)

    def _lay_out_turn(self) -> None:
        """Phases with the same label share a feature, since which of them is under way may give a secret away."""
        self.viewer_at, self.me_at = (self._add(name, self._program.players) for name in ("viewer", "me"))
        labels = {
            at: step.phase.label + " (chance)" * step.chance
            for at, step in enumerate(self._program.steps)
            if isinstance(step, Decide)
        }
        distinct = list(dict.fromkeys(labels.values()))
        first = self._add("phase", distinct)
        self.phases = {at: first + distinct.index(label) for at, label in labels.items()}

    def _lay_out_variable(self, variable: ir.Variable) -> Observed:
        per, visibility = [self._labels(index) for index in variable.per], unwrap_game(self._game).visibility
        type = widened(self._program, variable.type) if isinstance(variable.type, Scalar) else variable.type
        first, width, audiences, flags, sizes = None, 0, None, None, None
        if self._for_referee or not is_never_seen(variable):
            axes, low, high = self._layout(type)
            first, width = self._add(variable.name, *per, *axes, low=low, high=high), prod(map(len, axes))
            if self._for_referee:
                audiences = [EVERYONE] * variable.entries
            elif not changes_audience(variable):
                audiences = visibility.entry_audiences(self._program.start, variable)
            elif variable in visibility.changing_in_play:
                flags = self._add(f"seen({variable.name})", *per)
        if isinstance(type, ListOf) or not is_public(variable) and not isinstance(type, Scalar):
            sizes = self._add(f"count({variable.name})", *per, high=max_items(type))
        return Observed(variable, type, first, width, audiences, flags, sizes)

    def _labels(self, type: Scalar) -> Labels:
        labels = tuple(format_value(type, value) for value in type.values)
        return self._cells if type.words is self._program.cell_type.words and labels == self._cells else labels

    def _layout(self, type: Type) -> tuple[tuple[Labels, ...], int, int]:
        """The axes of a value of this type, and the lowest and highest number in it."""
        if isinstance(type, ListOf):
            axes, low, high = self._layout(item_type(type))
            return ([str(at) for at in range(type.longest)], *axes), low, high
        if not isinstance(type, Scalar):
            return (self._labels(type.element),), 0, limits.BAG_COUNT if isinstance(type, BagOf) else 1
        if is_word(type):
            return (self._labels(type),), 0, 1
        return (("value", "present"),) if type.optional else (), type.low, type.high

    def _write(self, flat: Array, at: int, type: Type, value: Value) -> None:
        if isinstance(type, Scalar):
            if value is None:
                return
            if is_word(type):
                flat[at + value - type.low] = 1
            elif type.optional:
                flat[at], flat[at + 1] = value, 1
            else:
                flat[at] = value
        elif isinstance(type, SetOf):
            for member in members(type, value):
                flat[at + member - type.element.low] = 1
        elif isinstance(type, BagOf):
            flat[at : at + len(value)] = value
        else:
            element = item_type(type)
            for index, item in enumerate(value):
                self._write(flat, at + index * item_width(element), element, item)

    # Planes

    @property
    def _cells_off_grid(self) -> list[int]:
        return [cell for cell, marks in enumerate(self._program.board.marks) if not marks]

    def _cell_axis(self, segment: Segment) -> int | None:
        return next((at for at, axis in enumerate(segment.axes) if axis is self._cells), None)

    def _plane_index(self) -> NDArray[np.intp] | None:
        """The index in the flat vector of each row, column and plane. None if there is no grid, or it is too large."""
        if not (squares := _squares(self._program.board)):
            return None
        rows, columns = (1 + max(square[axis] for square in squares) for axis in (0, 1))
        by_cell = []  # for each plane, the index of each cell's number, and then of a hole's
        for segment in self._segments:
            indexes: NDArray[np.intp] = np.arange(segment.start, segment.start + segment.size)
            if segment.size and (axis := self._cell_axis(segment)) is not None:
                indexes = np.moveaxis(indexes.reshape(*map(len, segment.axes)), axis, -1).reshape(-1, len(self._cells))
                by_cell.append(np.pad(indexes, ((0, 0), (0, 1)), constant_values=self._length))
                indexes = indexes[:, self._cells_off_grid].ravel()
            by_cell.append(np.broadcast_to(indexes[:, None], (len(indexes), len(self._cells) + 1)))
        if rows * columns * sum(map(len, by_cell)) > MAX_SPACE_SIZE:
            return None
        grid = [[squares.get((row, column), -1) for column in range(columns)] for row in range(rows)]
        return np.ascontiguousarray(np.concatenate(by_cell).T[np.array(grid)])


def is_word(type: Scalar) -> bool:
    return type.words is not None and type.words is not TRUTH


def item_type(type: ListOf) -> Scalar:
    assert isinstance(type.element, Scalar)  # only a table holds a list of sets
    return type.element


def item_width(type: Scalar) -> int:
    return type.size if is_word(type) else 1 + type.optional


def _squares(board: Board) -> dict[tuple[int, int], int]:
    """The cell at each row and column, from 0. Hex rows are sheared, so that a direction is one offset everywhere."""
    squares = {
        (mark.row - 1, (mark.x - mark.row) // 2 if board.grid == "hex" else mark.column - 1): cell
        for cell, marks in enumerate(board.marks)
        for mark in marks
    }
    left = min((column for _, column in squares), default=0) if board.grid == "hex" else 0
    return {(row, column - left): cell for (row, column), cell in squares.items()}
