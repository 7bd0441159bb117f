"""A fixed number for every move that a program could offer, as learning libraries need."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from math import comb, prod

from gamedef.dsl import ir
from gamedef.dsl.checking.folding import first_non_constant
from gamedef.dsl.evaluator import constant_value
from gamedef.dsl.program import Fault, Program, RawMove
from gamedef.dsl.types import BagOf, Scalar, members, word_type
from gamedef.runtime.moves import Move, decode_move, item_type, make_move, offered_actions


class MoveNumbering:
    """Numbers the players' moves, or chance's, from 0: action by action as declared, the last parameter fastest."""

    def __init__(self, program: Program, chance: bool) -> None:
        self._program = program
        self.actions = offered_actions(program, chance)
        self.domains = {action: [Domain(program, each) for each in action.parameters] for action in self.actions}
        self.counts = {action: prod(each.size for each in domains) for action, domains in self.domains.items()}
        *self._firsts, self.size = accumulate(self.counts.values(), initial=0)  # each action's first number
        self.firsts = dict(zip(self.actions, self._firsts, strict=True))
        self._cache: dict[RawMove, int] = {}

    def numbers(self, moves: Iterable[RawMove]) -> list[int]:
        cache = self._cache
        return [cache[raw] if raw in cache else self._number(raw) for raw in moves]

    def move(self, number: int) -> Move:
        """The number must be below `size`."""
        at = bisect_right(self._firsts, number) - 1
        action, offset, items = self.actions[at], number - self._firsts[at], list[int]()
        for domain in reversed(self.domains[action]):
            offset, digit = divmod(offset, domain.size)
            items[:0] = domain.items(digit)
        return make_move(action, items)

    def _number(self, raw: RawMove) -> int:
        move, offset = decode_move(self._program, raw), 0
        for domain, argument in zip(self.domains[move.action], move.arguments, strict=True):
            offset = offset * domain.size + domain.number(argument.items)
        number = self._cache[raw] = self.firsts[move.action] + offset
        return number


class Domain:
    """Numbers the arguments of one parameter. Selections go by size, and then in order."""

    def __init__(self, program: Program, parameter: ir.Binding) -> None:
        self.values, self.sizes = _values(program, parameter), range(1, 2)
        self.repeats = isinstance(parameter.local.type, BagOf)
        if isinstance(parameter, ir.Selection):
            self.sizes = item_type(parameter.size).values
        self.size = sum(self.count(0, size) for size in self.sizes)

    def count(self, first: int, size: int) -> int:
        """How many selections of that size use no value before the one at `first`."""
        return comb(len(self.values) - first + (size - 1) * self.repeats, size) if size else 1

    def number(self, items: Sequence[int]) -> int:
        number, first = sum(self.count(0, size) for size in self.sizes if size < len(items)), 0
        for left, item in zip(range(len(items), 0, -1), items, strict=True):
            at = self.values.index(item)
            number += self.count(first, left) - self.count(at, left)
            first = at + (not self.repeats)
        return number

    def items(self, number: int) -> list[int]:
        for size in self.sizes:
            if number < self.count(0, size):
                break
            number -= self.count(0, size)
        items, first = [], 0
        for left in range(size, 0, -1):
            total, places = self.count(first, left), range(len(self.values))
            at = bisect_right(places, number, first, key=lambda at: total - self.count(at, left)) - 1  # noqa: B023
            number -= total - self.count(at, left)
            items.append(self.values[at])
            first = at + (not self.repeats)
        return items


def widened(program: Program, type: Scalar) -> Scalar:
    """The type with all of its words, however few the checker has proved possible. Numbers keep their bounds."""
    if type.words is None:
        return type
    is_seated = type.words is program.player_type.words and type.high <= program.player_type.high
    return replace(program.player_type if is_seated else word_type(type.words), optional=type.optional)


def _values(program: Program, parameter: ir.Binding) -> Sequence[int]:
    """The values that get a number: those of the parameter's source if that is constant, or else of its type."""
    source = parameter.source
    assert not isinstance(source.type, Scalar)
    # A range may be vast, and its type already has its bounds.
    if not first_non_constant(source) and not isinstance(source, ir.Range):
        try:
            items = members(source.type, constant_value(source, program.board))
            return [item for item in dict.fromkeys(items) if item is not None]
        except Fault:
            pass  # it is reported if play ever reaches it
    return widened(program, item_type(parameter)).values
