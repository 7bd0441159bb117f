"""The constant data that terms carry, and what operators compute when all their operands are constants."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from gamedef.dsl import ir, operations
from gamedef.dsl.program import Fault
from gamedef.dsl.types import BagOf, Scalar, SetOf, Value, blank, size_of

FAULT = ir.Missing.FAULT  # stands for the value of a computation that faults
Shifts = tuple[tuple[int, int], ...]  # a relation between bits: pairs of a mask and the distance its bits move up


@dataclass(frozen=True)
class DenseTable:
    low: int  # the key of the first value
    values: tuple[Value, ...]  # any may be FAULT
    default: Value  # for `none`, and for a key out of range

    def at(self, key: int | None) -> Value:
        if key is None or not 0 <= key - self.low < len(self.values):
            return self.default
        return self.values[key - self.low]

    @property
    def results(self) -> tuple[Value, ...]:
        return (*self.values, self.default)


class BoardCells(NamedTuple):
    type: SetOf  # of a set of cells
    shared: int  # the mask of the shared cells, or 0 if the term is known not to involve one


@dataclass(frozen=True, eq=False)
class Tally:
    """What a loop does to a row of counts, in each of the cases that a table has."""

    target: ir.Variable | int  # an array, or the piece whose counts on the shared cells change
    bounds: Scalar  # of a count
    gains: tuple[bytes, ...]  # by case, then by count
    losses: tuple[bytes, ...]
    known: tuple[bool, ...]  # by case; it is False where the loop has to run
    # By case, the shared cells that are left without the piece, if the keys include every count that goes down.
    emptied: tuple[int, ...] | None
    finals: tuple[tuple[Any, tuple[Value, ...]], ...]  # each MUTABLE that the loop assigns, and its last value by case
    stores_first: bool = False  # whether a STORE to the array comes before the loop, and is not in the table


class TermView(Protocol):
    """The attributes of a `Term` that the operator table reads. Importing `Term` itself would make a cycle."""

    type: Any
    table: DenseTable
    bounds: Scalar
    keys: tuple[int, ...]
    shifts: Shifts
    board: BoardCells

    @property
    def args(self) -> Sequence["TermView"]: ...


def full_mask(type: SetOf) -> int:
    return (1 << type.element.size) - 1


def shifted(mask: int, shifts: Shifts) -> int:
    reached = 0
    for part, distance in shifts:
        reached |= (mask & part) << distance if distance >= 0 else (mask & part) >> -distance
    return reached


def normalised(shifts: Shifts, sources: int, targets: int) -> Shifts:
    """The same relation, limited to those source and target bits, with one mask for each distance, in order."""
    masks: dict[int, int] = {}
    for mask, distance in shifts:
        if abs(distance) > max(sources.bit_length(), targets.bit_length()):
            continue
        if kept := mask & sources & shifted(targets, ((targets, -distance),)):
            masks[distance] = masks.get(distance, 0) | kept
    return tuple((mask, distance) for distance, mask in sorted(masks.items()))


def inverse(shifts: Shifts) -> Shifts:
    return tuple((shifted(mask, ((mask, distance),)), -distance) for mask, distance in reversed(shifts))


def singleton(type: SetOf, value: int | None) -> int:
    element = type.element
    return 0 if value is None or not element.low <= value <= element.high else 1 << value - element.low


def short_circuit(decisive: int, *values: Value) -> Value:
    """The first operand that decides an `and` (0) or an `or` (1), or that faults."""
    return next((value for value in values if value is FAULT or value == decisive), 1 - decisive)


def choose(condition: Value, then: Value, otherwise: Value) -> Value:
    return FAULT if condition is FAULT else then if condition else otherwise


def distinct(items: tuple[Value, ...]) -> tuple[Value, ...]:
    return tuple(item for item in dict.fromkeys(items) if item is not None)


def index(term: TermView, key: int | None) -> int:
    bounds = term.bounds
    return bounds.size if key is None or not bounds.low <= key <= bounds.high else key - bounds.low


def span(term: TermView, first: int, last: int) -> int:
    element: Scalar = term.type.element
    first, last = max(first, element.low), min(last, element.high)
    return (1 << last - first + 1) - 1 << first - element.low if first <= last else 0


def lowest(term: TermView, mask: int) -> int:
    element: Scalar = term.args[0].type.element
    return element.low + (mask & -mask).bit_length() - 1 if mask else element.high


def move(term: TermView, mask: int, distance: int) -> int:
    return shifted(mask, ((mask, distance),)) & full_mask(term.type)


def slide(term: TermView, origin: int, through: int) -> int:
    reached, front = 0, shifted(origin, term.shifts) & through
    while front:
        reached |= front
        front = shifted(front, term.shifts) & through & ~reached
    return reached


def flood(term: TermView, seed: int, within: int) -> int:
    return seed & within | slide(term, seed & within, within)


def size(term: TermView, collection: Value) -> int:
    return size_of(term.args[0].type, collection)


def bag_count(term: TermView, items: Value, value: int | None) -> Value:
    type = term.args[0].type
    return operations.bag_count(type.element.low, items, value) if isinstance(type, BagOf) else items.count(value)


def item(term: TermView, items: tuple[Value, ...], at: int) -> Value:
    return items[at] if 0 <= at < len(items) else blank(term.type)


def interpreted(operator: str, term: TermView) -> Callable[..., Value]:
    """The interpreter's own function for `+`, `-` or `convert` on collections, with FAULT in place of raising."""
    operands = [ir.Const(arg.type, None) for arg in term.args]
    function: Callable[..., Value]
    if operator == "convert":
        function = operations.converter(ir.Convert(term.type, operands[0]))
    else:
        function = operations.combiner(ir.Combine(term.type, operator, *operands))

    def evaluate(*values: Value) -> Value:
        try:
            return function(*values)
        except Fault:
            return FAULT

    return evaluate
