"""The prelude's `slide`, `line` and `flood` as operations on whole sets. Tests hold them to the prelude's text."""

from functools import cached_property

from gamedef.dsl import ir
from gamedef.dsl.board import Board
from gamedef.dsl.types import Scalar, SetOf, bits
from gamedef.native.optimiser import forms
from gamedef.native.optimiser.sets import backwards, tidy
from gamedef.native.optimiser.terms import Moves, Term, const, everything, make, moved, scalar


def as_set(type: SetOf, value: Term) -> Term:
    return forms.single(type, value) if isinstance(value.type, Scalar) else forms.convert(type, value)


class Geometry:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.cells = SetOf(Scalar(None, 0, len(board.names) - 1))
        self.directions = SetOf(Scalar(None, 0, len(board.directions) - 1))
        self.all = everything(self.cells)
        self.shifts = [tidy(moves, self.all, self.all) for moves in board.shifts]

    @cached_property
    def links(self) -> Moves:
        pairs = ((1 << cell, other - cell) for cell, links in enumerate(self.board.links) for other in bits(links))
        return tidy(tuple(pairs), self.all, self.all)

    def step(self, origin: Term, directions: Term) -> Term:
        origin, directions = as_set(self.cells, origin), as_set(self.directions, directions)
        if directions.constant:
            return forms.spread(self.cells, origin, sum((self.shifts[at] for at in bits(directions.data)), ()))
        return self._each_way(directions, [forms.spread(self.cells, origin, moves) for moves in self.shifts])

    def around(self, origin: Term) -> Term:
        return forms.spread(self.cells, as_set(self.cells, origin), self.links)

    def intrinsic(self, function: ir.Function, arguments: list[Term]) -> Term | None:
        if function.name == "slide" and forms.shape(function.type) == self.cells:
            origin, directions, through = arguments
            return self._slide(as_set(self.cells, origin), as_set(self.directions, directions), through)
        if function.name == "flood" and forms.shape(function.type) == self.cells:
            return make("flood", self.cells, *(as_set(self.cells, value) for value in arguments), data=self.links)
        if function.name == "line" and arguments[1].constant and arguments[1].data is not None:
            among, length, directions = [*arguments, forms.full(self.directions)][:3]
            return self._line(function, as_set(self.cells, among), length.data, as_set(self.directions, directions))
        return None

    def _each_way(self, directions: Term, results: list[Term]) -> Term:
        none = forms.empty(self.cells)
        taken = (forms.contains(directions, scalar(at)) for at in range(len(results)))
        return forms.union(
            none, *(forms.choose(test, result, none) for test, result in zip(taken, results, strict=True))
        )

    def _slide(self, origin: Term, directions: Term, through: Term) -> Term:
        through = as_set(self.cells, through)
        return self._each_way(
            directions, [make("slide", self.cells, origin, through, data=moves) for moves in self.shifts]
        )

    def _line(self, function: ir.Function, among: Term, length: int, directions: Term) -> Term:
        if not 1 <= length <= len(self.board.names):
            return scalar(length < 1)
        tables = [node.table for node in ir.walk(*function.body) if isinstance(node, ir.Lookup)]
        ends = forms.empty(self.cells)
        for at, moves in enumerate(self.shifts):
            same = [other for other, theirs in enumerate(self.shifts) if theirs in (moves, backwards(moves))]
            too_long = any(length > int(table.entries.get((at,)) or table.default) for table in tables)
            if at == max(same, key=lambda other: sum(distance for _, distance in self.shifts[other])) and not too_long:
                wanted = forms.either(*(forms.contains(directions, scalar(other)) for other in same))
                ends = forms.union(
                    ends, forms.choose(wanted, self._ends(among, length, moves), forms.empty(self.cells))
                )
        return forms.nonempty(ends)

    def _ends(self, among: Term, length: int, moves: Moves) -> Term:
        """The cells that end a run of that length, by doubling."""
        possible = self.all
        for _ in range(length - 1):
            possible = moved(possible, moves)
        # With one distance, runs that wrap round an edge are all dropped by one mask at the end.
        plain = ((self.all, moves[0][1]),) if len(moves) == 1 else moves
        ends, covered = among, 1
        while covered < length:
            leap = min(covered, length - covered)
            ends, covered = (
                forms.inter(ends, forms.spread(self.cells, ends, self._repeated(plain, leap))),
                covered + leap,
            )
        return forms.inter(ends, const(self.cells, possible))

    def _repeated(self, moves: Moves, times: int) -> Moves:
        if len(moves) == 1:
            return ((self.all, moves[0][1] * times),)
        pairs = []
        for cell in range(len(self.board.names)):
            reached = 1 << cell
            for _ in range(times):
                reached = moved(reached, moves)
            pairs += [(1 << cell, other - cell) for other in bits(reached)]
        return tuple(pairs)
