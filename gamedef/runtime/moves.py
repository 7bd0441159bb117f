"""A move: its arguments, its words, and the raw form in which engines take it. `numbering.py` gives it a number.

Only this module and the engines know how a raw move is laid out, and how many words a parameter takes.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from gamedef.dsl import ir
from gamedef.dsl.program import Decide, Program, RawMove
from gamedef.dsl.types import INT, Scalar, Value, format_value, json_value, pack

HIDDEN = "?"  # stands for a word or a value that the viewer may not see
Plain = int | bool | str | tuple[int | bool | str, ...]  # a parameter's value, as the public `Move` gives it


class Argument(NamedTuple):
    """What a move gives one parameter: one item or, for `some`, several in order. Each item has a word."""

    parameter: ir.Binding
    items: tuple[int, ...]

    @property
    def type(self) -> Scalar:
        return item_type(self.parameter)

    @property
    def value(self) -> Value:
        """The parameter's value, as the rules read it."""
        type = self.parameter.local.type
        return self.items[0] if isinstance(type, Scalar) else pack(type, self.items)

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
    def items(self) -> tuple[int, ...]:
        """A value for each word after the action's name."""
        return _items(self.action, self.raw)

    @property
    def arguments(self) -> list[Argument]:
        several, singles, items = self.action.selection, _singles(self.action), self.items
        arguments = [Argument(parameter, (item,)) for parameter, item in zip(singles, items, strict=False)]
        if several and len(items) >= len(singles):
            arguments.append(Argument(several, items[len(singles) :]))
        return arguments

    @property
    def selected(self) -> tuple[int, ...]:
        """The items of its selection, if it has one."""
        return self.items[len(_singles(self.action)) :]

    @property
    def bindings(self) -> dict[ir.Local, Value]:
        """What the rules read: the value of each field that it has."""
        return {field.local: value for field, value in zip(self.action.fields, self.raw[1:], strict=False)}

    @property
    def argument_words(self) -> str:
        """The words after the action's name."""
        return self.words.partition(" ")[2]

    @property
    def is_complete(self) -> bool:
        return len(self.items) >= min_words(self.action)

    @property
    def plain_values(self) -> tuple[Plain, ...]:
        values = (json_value(argument.parameter.local.type, argument.value) for argument in self.arguments)
        return tuple(tuple(value) if isinstance(value, list) else value for value in values)

    def masked(self, seen: Sequence[bool], with_size: bool = True) -> "MaskedMove":
        """For a viewer who sees the action, and some parameters. `with_size` shows how many items a selection has."""
        words, fields = [self.action.name], list[int | None](self.raw[1:])
        for at, (argument, is_seen) in enumerate(zip(self.arguments, seen, strict=True)):
            count, is_several = len(argument.items), isinstance(argument.parameter, ir.Selection)
            words += argument.words if is_seen else [HIDDEN] * (count if with_size else 1)
            if not is_seen and is_several and not with_size:
                fields[at:] = [None] * len(fields[at:])
            elif not is_seen:
                fields[at + is_several : at + is_several + count] = [None] * count
        return MaskedMove(self.action, " ".join(words), tuple(fields), tuple(seen))

    def begins_with(self, other: "Move") -> bool:
        """Whether more words could turn the other move into this one. A selection's items may come in any order."""
        if not self.action.selection or self.raw[0] != other.raw[0]:
            return self.raw[: len(other.raw)] == other.raw
        count, own, given = len(_singles(self.action)), self.items, other.items
        return own[: min(count, len(given))] == given[:count] and Counter(given[count:]) <= Counter(own[count:])


class MaskedMove(NamedTuple):
    """What a viewer gets in place of a move that they do not see all of."""

    action: ir.Action | None  # None if that is hidden too
    words: str
    fields: tuple[int | None, ...] = ()  # as in a raw move, with None for each that is hidden
    seen: tuple[bool, ...] = ()  # by parameter


def item_type(parameter: ir.Binding) -> Scalar:
    type = parameter.local.type
    item = type if isinstance(type, Scalar) else type.element
    assert isinstance(item, Scalar)
    return item


def _singles(action: ir.Action) -> tuple[ir.Binding, ...]:
    """The parameters that take one item each."""
    return action.parameters[:-1] if action.selection else action.parameters


def _items(action: ir.Action, raw: RawMove) -> tuple[int, ...]:
    at = len(action.parameters)  # of a selection's size
    return raw[1:at] + raw[at + 1 : at + 1 + raw[at]] if action.selection and len(raw) > at else raw[1:]


def word_parameters(action: ir.Action, words: int = 0) -> tuple[ir.Binding, ...]:
    """For each word that may follow the action's name, the parameter that it gives an item to.

    A selection takes all the rest of that many `words`, even if they are too many for a legal move.
    """
    several, singles = action.selection, _singles(action)
    return (*singles, *[several] * max(len(several.items), words - len(singles))) if several else singles


def min_words(action: ir.Action) -> int:
    """How many words must follow the action's name in a complete move."""
    return len(_singles(action)) + (item_type(action.selection.size).low if action.selection else 0)


def make_move(action: ir.Action, items: Iterable[int]) -> Move:
    """`items` has a value for each word after the action's name. A selection's may be in any order."""
    raw, at = (action.index, *items), len(action.parameters)
    if (several := action.selection) and len(raw) >= at:
        chosen = sorted(raw[at:])
        raw = (*raw[:at], len(chosen), *chosen, *[item_type(several).low] * (len(several.items) - len(chosen)))
    ordered = _items(action, raw)
    words = map(format_value, map(item_type, word_parameters(action, len(ordered))), ordered)
    return Move(action, raw, " ".join([action.name, *words]))


def decode_move(program: Program, raw: RawMove) -> Move:
    action = program.actions[raw[0]]
    return make_move(action, _items(action, raw))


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
    for parameter, word in zip(word_parameters(action, len(words)) if action else (), words, strict=False):
        item, type = parse_item(parameter, word), item_type(parameter)
        if item is not None and (not type.words or type.holds(item)):
            items.append(item)
    return make_move(action, items) if action and len(items) == len(words) else None


def usage(action: ir.Action) -> str:
    """How an action's moves are written: `move FROM TO`, or `pass CARDS…`."""
    names = (parameter.local.name.upper() for parameter in action.parameters)
    return " ".join([action.name, *names]) + "…" * bool(action.selection)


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
    audiences: tuple[int, ...] = ()  # by parameter, if an expression says who sees any: see `Visibility.audiences`


def newest_first(latest: Played | None) -> Iterator[Played]:
    while latest:
        yield latest
        latest = latest.earlier


def oldest_first(latest: Played | None, count: int | None = None) -> list[Played]:
    """The moves up to `latest`, or only the last `count` of them."""
    return list(islice(newest_first(latest), count))[::-1]
