"""The position hash that `repeats` compares. All engines compute the same one, so a state can move between them."""

from collections.abc import Iterable, Iterator, Sequence

from gamedef.dsl import ir
from gamedef.dsl.program import Program
from gamedef.dsl.types import BagOf, Scalar, SetOf, Type, Value

MASK_64 = (1 << 64) - 1
SEED = 0x9E3779B97F4A7C15
MULTIPLIER = 0xD6E8FEB86659FD93
NONE_INT64 = 1 << 63


def position_hash(
    program: Program,
    variables: Iterable[ir.Variable],
    player: int,
    values: Sequence[Value],
    holding: Sequence[int],
    piles: Sequence[Sequence[int]],
) -> int:
    cells = SetOf(program.cell_type)
    int64s = [player]
    for mask in holding:
        int64s += _int64s(cells, mask)
    for pile in piles:
        int64s += pile
    for variable in variables:
        for value in values[variable.offset : variable.offset + variable.entries]:
            int64s += _int64s(variable.type, value)
    state = SEED
    for int64 in int64s:
        product = (state ^ int64) * MULTIPLIER
        state = (product ^ product >> 64) + SEED & MASK_64
    return state


def _int64s(type: Type, value: Value) -> Iterator[int]:
    if isinstance(type, Scalar):
        yield NONE_INT64 if value is None else value & MASK_64
    elif isinstance(type, SetOf):
        yield from (value >> shift & MASK_64 for shift in range(0, type.element.size, 64))
    elif isinstance(type, BagOf):
        yield from value
    else:
        yield len(value)
        for item in value:
            yield from _int64s(type.element, item)
