"""The language's types, which are all finite, and how their values are stored. A "word" is an enum's value.

| type   | value                                                               |
|--------|---------------------------------------------------------------------|
| Scalar | the number itself, or the word's index (truth is 0 or 1), or `None` |
| SetOf  | an int, with bit `v - element.low` set for each member `v`          |
| BagOf  | a tuple of counts, with that of `v` at `v - element.low`            |
| ListOf | a tuple of values                                                   |
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from gamedef.dsl.limits import BAG_COUNT, INT_MAX, INT_MIN

Value = Any


@dataclass(frozen=True, eq=False)
class Words:
    """An enum: the labels of the truth values, the players, the cells, the pieces, the cards or an author's words."""

    name: str
    labels: tuple[str, ...]

    @cached_property
    def index(self) -> dict[str, int]:
        return {label: at for at, label in enumerate(self.labels)}

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Scalar:
    """A single value in `low..high`, or `none` if `optional`. Back ends may rely on both."""

    words: Words | None  # None for numbers
    low: int
    high: int
    optional: bool = False

    @property
    def size(self) -> int:
        return max(0, self.high - self.low + 1)

    @property
    def bounded(self) -> bool:
        return self.low > INT_MIN and self.high < INT_MAX

    @property
    def values(self) -> range:
        return range(self.low, self.high + 1)

    def or_none(self) -> "Scalar":
        return self if self.optional else replace(self, optional=True)

    def required(self) -> "Scalar":
        return replace(self, optional=False) if self.optional else self

    def holds(self, value: int | None) -> bool:
        return self.optional if value is None else self.low <= value <= self.high

    def covers(self, other: "Scalar") -> bool:
        in_range = not other.size or self.low <= other.low and other.high <= self.high
        return in_range and (self.optional or not other.optional)


@dataclass(frozen=True, slots=True)
class SetOf:
    element: Scalar  # never optional; ranges over 0 to `limits.VALUES` values


@dataclass(frozen=True, slots=True)
class BagOf:
    element: Scalar  # as for a set


@dataclass(frozen=True, slots=True)
class ListOf:
    element: Scalar | SetOf
    longest: int  # maximum length: within `limits.VALUES`, except for a range that a loop or a parameter runs over


Collection = SetOf | BagOf | ListOf
Type = Scalar | Collection

TRUTH = Words("truth value", ("false", "true"))
BOOL = Scalar(TRUTH, 0, 1)
INT = Scalar(None, INT_MIN, INT_MAX)
# The type with no values: the element type of `{}` and `[]`. Made optional, it is the type of `none`.
NOTHING = Scalar(Words("nothing", ()), 0, -1)
NONE = NOTHING.or_none()


def number(low: int, high: int) -> Scalar:
    return Scalar(None, max(low, INT_MIN), min(high, INT_MAX))


def word_type(words: Words) -> Scalar:
    return Scalar(words, 0, len(words.labels) - 1)


def blank(type: Type) -> Value:
    """`none`, or the empty collection."""
    if isinstance(type, Scalar):
        return None
    if isinstance(type, SetOf):
        return 0
    return (0,) * type.element.size if isinstance(type, BagOf) else ()


def bits(mask: int, low: int = 0) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1 + low
        mask ^= lowest


def members(type: Collection, value: Value) -> Iterable[Value]:
    """A collection's items in the language's order, a bag's with their repeats."""
    if isinstance(type, SetOf):
        return bits(value, type.element.low)
    if isinstance(type, BagOf):
        return (item for item, count in enumerate(value, type.element.low) if count for _ in range(count))
    items: Iterable[Value] = value
    return items


def size_of(type: Collection, value: Value) -> int:
    if isinstance(type, SetOf):
        return int.bit_count(value)
    return int(sum(value)) if isinstance(type, BagOf) else len(value)


def max_items(type: Type) -> int:
    """The most items that a collection of this type can hold, counting a bag's repeats."""
    assert not isinstance(type, Scalar)
    if isinstance(type, ListOf):
        return type.longest
    return type.element.size * (BAG_COUNT if isinstance(type, BagOf) else 1)


def pack(type: Collection, items: Iterable[Value]) -> Value:
    """Builds a collection from items, which must fit its element type. Sets and bags drop `none`."""
    if isinstance(type, ListOf):
        return tuple(items)
    low = type.element.low
    if isinstance(type, SetOf):
        mask = 0
        for item in items:
            if item is not None:
                mask |= 1 << item - low
        return mask
    counts = [0] * type.element.size
    for item in items:
        if item is not None:
            counts[item - low] += 1
    return tuple(counts)


def json_value(type: Type, value: Value) -> Any:
    """A value as JSON data: a number, a truth value, a word, None, or a list of those."""
    if not isinstance(type, Scalar):
        return [json_value(type.element, item) for item in members(type, value)]
    if value is None or type.words is None:
        return value
    return bool(value) if type.words is TRUTH else type.words.labels[value]


def format_value(type: Type, value: Value) -> str:
    """A value as text, for moves and messages."""
    if isinstance(type, Scalar):
        return "none" if value is None else str(value) if type.words is None else type.words.labels[value]
    items = ", ".join(format_value(type.element, item) for item in members(type, value))
    return f"[{items}]" if isinstance(type, ListOf) else f"{{{items}}}"


def describe(type: Type) -> str:
    """A type as messages name it: "a player", "a set of cells"."""
    if isinstance(type, Scalar):
        if type.words is NOTHING.words:
            return "`none`"
        noun = "number" if type.words is None else type.words.name
        return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
    shape = {SetOf: "set", BagOf: "bag", ListOf: "list"}[type.__class__]
    if isinstance(type.element, SetOf):
        return "a list of sets"
    if type.element.words is NOTHING.words:
        return f"an empty {shape}"
    noun = describe(type.element).split(" ", 1)[1]
    return f"a {shape} of {noun if noun.endswith('s') else noun + 's'}"
