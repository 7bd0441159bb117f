"""A move: its arguments, its words, and the raw form in which engines take it. `numbering.py` gives it a number.

Only this module and the engines know how a raw move is laid out, and how many words a parameter takes.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from gamedef.dsl import ir
from gamedef.dsl.program import Decide, Program, RawMove
from gamedef.dsl.types import INT, Scalar, Value, format_value, json_value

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
        """The parameter's value, as the rules read it."""
        return self.items[0]

    @property
    def words(self) -> list[str]:
        return [format_value(self.type, item) for item in self.items]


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
    def argument_words(self) -> str:
        """The words after the action's name."""
        return self.words.partition(" ")[2]

    @property
    def is_complete(self) -> bool:
        return len(self.raw) - 1 >= min_words(self.action)

    @property
    def plain_values(self) -> tuple[int | bool | str, ...]:
        return tuple(json_value(argument.parameter.local.type, argument.value) for argument in self.arguments)

    @property
    def masked_words(self) -> str:
        """The words for a viewer who sees the action, and not its arguments."""
        return " ".join([self.action.name, *[HIDDEN] * (len(self.raw) - 1)])

    def begins_with(self, other: "Move") -> bool:
        return self.raw[: len(other.raw)] == other.raw


def item_type(parameter: ir.Binding) -> Scalar:
    assert isinstance(parameter.local.type, Scalar)
    return parameter.local.type


def word_parameters(action: ir.Action) -> tuple[ir.Binding, ...]:
    """For each word that may follow the action's name, the parameter that it gives an item to."""
    return action.parameters


def min_words(action: ir.Action) -> int:
    """How many words must follow the action's name in a complete move."""
    return len(action.parameters)


def make_move(action: ir.Action, items: Iterable[int]) -> Move:
    """`items` has a value for each word after the action's name."""
    raw = (action.index, *items)
    words = map(format_value, map(item_type, word_parameters(action)), raw[1:])
    return Move(action, raw, " ".join([action.name, *words]))


def decode_move(program: Program, raw: RawMove) -> Move:
    return make_move(program.actions[raw[0]], raw[1:])


def parse_item(parameter: ir.Binding, word: str) -> int | None:
    """The value that a word of a move stands for, legal or not. None if it is no word of the parameter's type."""
    if words := item_type(parameter).words:
        return words.index.get(word)
    return int(word) if re.fullmatch(r"-?[0-9]{1,11}", word) and INT.holds(int(word)) else None


def parse_move(program: Program, text: str) -> Move | None:
    """The move, or the start of one, that has exactly these words. It need not be legal."""
    name, *words = text.split(" ")
    action = next((action for action in program.actions if action.name == name), None)
    items = []
    for parameter, word in zip(word_parameters(action) if action else (), words, strict=False):
        item, type = parse_item(parameter, word), item_type(parameter)
        if item is not None and (not type.words or type.holds(item)):
            items.append(item)
    return make_move(action, items) if action and len(items) == len(words) else None


def usage(action: ir.Action) -> str:
    """How an action's moves are written: `move FROM TO`."""
    return " ".join([action.name, *(parameter.local.name.upper() for parameter in action.parameters)])


def offered_actions(program: Program, chance: bool) -> list[ir.Action]:
    """The actions that some phase offers to chance, or else to the players, in the order of their declaration."""
    steps = (step for step in program.steps if isinstance(step, Decide) and step.chance == chance)
    offered = {action for step in steps for action in step.actions}
    return [action for action in program.actions if action in offered]


class Played(NamedTuple):
    """A move that was played. These form a linked list, newest first, which later states share."""

    earlier: "Played | None"
    move: Move
    step: int  # the `Decide` at which it was played
    seat: int  # the seat of `me`, which a chance move has too


def newest_first(latest: Played | None) -> Iterator[Played]:
    while latest:
        yield latest
        latest = latest.earlier


def oldest_first(latest: Played | None, count: int | None = None) -> list[Played]:
    """The moves up to `latest`, or only the last `count` of them."""
    return list(islice(newest_first(latest), count))[::-1]
