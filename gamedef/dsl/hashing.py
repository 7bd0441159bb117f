"""The hash of a position that `repeats` logs. Every engine computes the same one, so that they can trade states."""

from collections.abc import Iterable, Iterator, Sequence

from gamedef.dsl import ir
from gamedef.dsl.program import Program
from gamedef.dsl.types import BagOf, Scalar, SetOf, Type, Value

WORD = (1 << 64) - 1
SEED = 0x9E3779B97F4A7C15
MULTIPLIER = 0xD6E8FEB86659FD93
NONE_WORD = 1 << 63


def position_hash(
    program: Program,
    variables: Iterable[ir.Variable],
    player: int,
    values: Sequence[Value],
    holding: Sequence[int],
    piles: Sequence[Sequence[int]],
) -> int:
    cells = SetOf(program.cell_type)
    words = [player]
    for mask in holding:
        words += _words(cells, mask)
    for pile in piles:
        words += pile
    for variable in variables:
        for value in values[variable.offset : variable.offset + variable.entries]:
            words += _words(variable.type, value)
    state = SEED
    for word in words:
        product = (state ^ word) * MULTIPLIER
        state = (product ^ product >> 64) + SEED & WORD
    return state


def _words(type: Type, value: Value) -> Iterator[int]:
    if isinstance(type, Scalar):
        yield NONE_WORD if value is None else value & WORD
    elif isinstance(type, SetOf):
        yield from (value >> shift & WORD for shift in range(0, type.element.size, 64))
    elif isinstance(type, BagOf):
        yield from value
    else:
        yield len(value)
        for item in value:
            yield from _words(type.element, item)
