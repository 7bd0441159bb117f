"""A move: its parts, its words, and the numbers by which engines know it.

Only this module and the engines know how a raw move is laid out. Everything else asks a `Move` for its `arguments`.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from gamedef.dsl import ir
from gamedef.dsl.program import Program
from gamedef.dsl.types import INT, Scalar, Value, plain, spell

RawMove = tuple[int, ...]  # the action's index, then each parameter's value
HIDDEN = "?"  # stands for a word or a value that the viewer may not see


class Argument(NamedTuple):
    """What a move gives one parameter: some items, each with a word. So far every parameter takes exactly one."""

    parameter: ir.Binding
    items: tuple[int, ...]

    @property
    def type(self) -> Scalar:
        return item_type(self.parameter)

    @property
    def value(self) -> Value:
        """As the rules read it."""
        return self.items[0]

    @property
    def words(self) -> list[str]:
        return [spell(self.type, item) for item in self.items]


class Move(NamedTuple):
    """An action with its arguments. It need not be legal, and one that a person typed may lack its last arguments."""

    action: ir.Action
    raw: RawMove
    words: str

    def __str__(self) -> str:
        return self.words

    @property
    def arguments(self) -> list[Argument]:
        pairs = zip(self.action.parameters, self.raw[1:], strict=False)
        return [Argument(parameter, (item,)) for parameter, item in pairs]

    @property
    def is_complete(self) -> bool:
        return len(self.raw) > len(self.action.parameters)

    @property
    def plain_values(self) -> tuple[int | bool | str, ...]:
        return tuple(plain(argument.parameter.local.type, argument.value) for argument in self.arguments)

    @property
    def masked_words(self) -> str:
        """The words for a viewer who sees the action, and not its arguments."""
        return " ".join([self.action.name, *[HIDDEN] * (len(self.raw) - 1)])

    def begins_with(self, other: "Move") -> bool:
        return self.raw[: len(other.raw)] == other.raw


def item_type(parameter: ir.Binding) -> Scalar:
    assert isinstance(parameter.local.type, Scalar)
    return parameter.local.type


def make_move(action: ir.Action, items: Iterable[int]) -> Move:
    """`items` has a value for each word after the action's name."""
    raw = (action.index, *items)
    words = map(spell, map(item_type, action.parameters), raw[1:])
    return Move(action, raw, " ".join([action.name, *words]))


def decode_move(program: Program, raw: RawMove) -> Move:
    return make_move(program.actions[raw[0]], raw[1:])


def parse_item(parameter: ir.Binding, word: str) -> int | None:
    """The value that a word of a move stands for, legal or not. None if it is no word of the parameter's type."""
    if words := item_type(parameter).words:
        return words.index.get(word)
    return int(word) if re.fullmatch(r"-?[0-9]{1,11}", word) and INT.holds(int(word)) else None


def usage(action: ir.Action) -> str:
    """How an action's moves are written: `move FROM TO`."""
    return " ".join([action.name, *(parameter.local.name.upper() for parameter in action.parameters)])


class Played(NamedTuple):
    """A move that was played. These form a linked list, newest first, which later states share."""

    earlier: "Played | None"
    move: Move
    step: int  # the `Decide` at which it was played
    seat: int  # of `me`, for a chance move too


def newest_first(latest: Played | None) -> Iterator[Played]:
    while latest:
        yield latest
        latest = latest.earlier


def oldest_first(latest: Played | None, count: int | None = None) -> list[Played]:
    """The moves up to `latest`, or only the last `count` of them."""
    return list(islice(newest_first(latest), count))[::-1]
