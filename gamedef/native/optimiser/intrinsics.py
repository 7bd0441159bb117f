"""Steps on the board, and the prelude's `slide`, `line` and `flood`, as operations on whole sets of cells.

Tests check that these agree with the prelude's own text.
"""

from functools import cached_property

from gamedef.dsl import ir
from gamedef.dsl.board import Board
from gamedef.dsl.types import Scalar, SetOf, bits
from gamedef.native.optimiser import build
from gamedef.native.optimiser.build import as_set
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import Term, const, make, scalar
from gamedef.native.optimiser.values import Shifts, full_mask, inverse, normalised, shifted


class BoardIntrinsics:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.cells = SetOf(Scalar(None, 0, len(board.names) - 1))
        self.directions = SetOf(Scalar(None, 0, len(board.directions) - 1))
        self.all_cells = full_mask(self.cells)
        self.shifts = [normalised(shifts, self.all_cells, self.all_cells) for shifts in board.shifts]  # by direction

    @cached_property
    def links(self) -> Shifts:
        pairs = ((1 << cell, other - cell) for cell, links in enumerate(self.board.links) for other in bits(links))
        return normalised(tuple(pairs), self.all_cells, self.all_cells)

    def step(self, origin: Term, directions: Term) -> Term:
        origin, directions = as_set(self.cells, origin), as_set(self.directions, directions)
        if directions.constant:
            return build.shift(self.cells, origin, sum((self.shifts[at] for at in bits(directions.value)), ()))
        return self._union_over(directions, [build.shift(self.cells, origin, shifts) for shifts in self.shifts])

    def around(self, origin: Term) -> Term:
        return build.shift(self.cells, as_set(self.cells, origin), self.links)

    def call(self, function: ir.Function, arguments: list[Term]) -> Term | None:
        """The term for a call of a function of the prelude, or None if it has to be compiled from its text."""
        gives_cells = build.term_type(function.type) == self.cells
        if function.name == "slide" and gives_cells:
            origin, directions, through = map(as_set, (self.cells, self.directions, self.cells), arguments)
            return self._union_over(directions, [build.slide(origin, through, shifts) for shifts in self.shifts])
        if function.name == "flood" and gives_cells:
            return make(Op.FLOOD, self.cells, *(as_set(self.cells, value) for value in arguments), payload=self.links)
        if function.name == "line" and arguments[1].constant and arguments[1].value is not None:
            among, length, directions = [*arguments, build.full(self.directions)][:3]
            return self._line(function, as_set(self.cells, among), length.value, as_set(self.directions, directions))
        return None

    def _union_over(self, directions: Term, results: list[Term]) -> Term:
        """The union of the results, one for each direction of the board, whose direction is in the set."""
        taken = (build.only_if(build.contains(directions, scalar(at)), cells) for at, cells in enumerate(results))
        return build.union(build.empty(self.cells), *taken)

    def _line(self, function: ir.Function, among: Term, length: int, directions: Term) -> Term:
        if not 1 <= length <= len(self.board.names):
            return scalar(length < 1)
        longest_line = [node.table for node in ir.walk(*function.body) if isinstance(node, ir.Lookup)]
        ends = build.empty(self.cells)
        for at, shifts in enumerate(self.shifts):
            # Opposite directions have the same lines, so only one of them is searched.
            same = [other for other, theirs in enumerate(self.shifts) if theirs in (shifts, inverse(shifts))]
            too_long = any(length > int(table.entries.get((at,)) or table.default) for table in longest_line)
            if at == max(same, key=lambda other: sum(distance for _, distance in self.shifts[other])) and not too_long:
                wanted = build.any_of(*(build.contains(directions, scalar(other)) for other in same))
                ends = build.union(ends, build.only_if(wanted, self._run_ends(among, length, shifts)))
        return build.nonempty(ends)

    def _run_ends(self, among: Term, length: int, shifts: Shifts) -> Term:
        """The cells that end a run of that length. Each step doubles the length that is covered."""
        possible = self.all_cells
        for _ in range(length - 1):
            possible = shifted(possible, shifts)
        ends, covered = among, 1
        while covered < length:
            leap = min(covered, length - covered)
            ends = build.inter(ends, build.shift(self.cells, ends, self._repeated(shifts, leap)))
            covered += leap
        return build.inter(ends, const(self.cells, possible))

    def _repeated(self, shifts: Shifts, times: int) -> Shifts:
        if len(shifts) == 1:  # it needs no mask: runs that wrap round an edge are dropped at the end of `_run_ends`
            return ((self.all_cells, shifts[0][1] * times),)
        pairs = []
        for cell in range(len(self.board.names)):
            reached = 1 << cell
            for _ in range(times):
                reached = shifted(reached, shifts)
            pairs += [(1 << cell, other - cell) for other in bits(reached)]
        return tuple(pairs)
