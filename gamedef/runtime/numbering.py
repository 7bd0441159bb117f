"""A fixed number for every move that a program could offer, as learning libraries need."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from math import prod

from gamedef.dsl import ir
from gamedef.dsl.checking.folding import first_non_constant
from gamedef.dsl.evaluator import constant_value
from gamedef.dsl.program import Fault, Program, RawMove
from gamedef.dsl.types import Scalar, members, word_type
from gamedef.runtime.moves import Move, decode_move, item_type, make_move, offered_actions


class MoveNumbering:
    """Numbers the players' moves, or chance's, from 0: action by action as declared, the last parameter fastest."""

    def __init__(self, program: Program, chance: bool) -> None:
        self._program = program
        self.actions = offered_actions(program, chance)
        self.domains = {action: [_domain(program, each) for each in action.parameters] for action in self.actions}
        self.counts = {action: prod(map(len, domains)) for action, domains in self.domains.items()}
        *self._firsts, self.size = accumulate(self.counts.values(), initial=0)  # each action's first number
        self._cache: dict[RawMove, int] = {}

    def numbers(self, moves: Iterable[RawMove]) -> list[int]:
        cache = self._cache
        return [cache[raw] if raw in cache else self._number(raw) for raw in moves]

    def move(self, number: int) -> Move:
        """The number must be below `size`."""
        at = bisect_right(self._firsts, number) - 1
        action, offset, items = self.actions[at], number - self._firsts[at], []
        for domain in reversed(self.domains[action]):
            offset, digit = divmod(offset, len(domain))
            items.append(domain[digit])
        return make_move(action, reversed(items))

    def _number(self, raw: RawMove) -> int:
        move, offset = decode_move(self._program, raw), 0
        for domain, argument in zip(self.domains[move.action], move.arguments, strict=True):
            offset = offset * len(domain) + domain.index(argument.value)
        number = self._cache[raw] = self._firsts[self.actions.index(move.action)] + offset
        return number


def widened(program: Program, type: Scalar) -> Scalar:
    """The type with all of its words, however few the checker has proved possible. Numbers keep their bounds."""
    if type.words is None:
        return type
    is_seated = type.words is program.player_type.words and type.high <= program.player_type.high
    return replace(program.player_type if is_seated else word_type(type.words), optional=type.optional)


def _domain(program: Program, parameter: ir.Binding) -> Sequence[int]:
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
