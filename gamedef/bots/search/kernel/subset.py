"""The subset of Python that `hosts.translator` compiles, and the few built-ins that it adds.

Values are `int` (64 bits), `float`, `bool`, structs, and lists of numbers or of structs. A local keeps the type of its
first value. There are assignments, `if`, `while`, `for` over a `range`, calls of annotated functions and methods,
`min`, `max`, `sqrt`, `log`, `exp`, `int`, `float` and the functions below. Other names are constants.

A `Vector` may be a local or a list's item.

Compiled code allocates nothing and checks no index. `//` and `%` need operands that are not negative, and a product
that may overflow must be masked, so that Python and machine code agree.
"""

from array import array
from collections.abc import Callable, Iterable
from functools import cache
from operator import add, mul, sub
from typing import Any, get_type_hints

CFunction = Callable[..., int]  # a C function of pointers and int64s, by its address

LANES = 64


class Struct:
    """Its annotations are its fields, each 8 bytes and zero at first. A list or a struct in a field is a pointer.

    `entry_points` names the methods that Python may call. They are compiled together, when one is first needed.
    """

    def __init_subclass__(cls) -> None:
        for name, type in cls.__annotations__.items():
            setattr(cls, name, 0.0 if type is float else 0)


class Vector:
    """`LANES` floats of 32 bits. Arithmetic is lane by lane, and gives the same bits on every CPU."""

    def __init__(self, lanes: Iterable[float] = (0.0,) * LANES) -> None:
        self.lanes = array("f", lanes)

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(map(add, self.lanes, other.lanes))

    def __sub__(self, other: "Vector") -> "Vector":
        return Vector(map(sub, self.lanes, other.lanes))

    def __mul__(self, other: "Vector | float") -> "Vector":
        return Vector(map(mul, self.lanes, (other if isinstance(other, Vector) else Vector([other] * LANES)).lanes))

    def total(self) -> float:
        lanes = self.lanes
        while half := len(lanes) // 2:
            lanes = array("f", map(add, lanes[:half], lanes[half:]))
        return lanes[0]

    def at_least(self, floor: "Vector") -> "Vector":
        return Vector(map(max, self.lanes, floor.lanes))

    def where_above(self, value: "Vector", floor: "Vector") -> "Vector":
        """The lanes in which `value` is above `floor`, and 0 in the others."""
        return Vector(own if a > b else 0.0 for own, a, b in zip(self.lanes, value.lanes, floor.lanes, strict=True))


@cache
def fields(struct: type) -> dict[str, Any]:
    return get_type_hints(struct)


def struct_bytes(struct: type) -> int:
    return 8 * len(fields(struct))


def copy(target: list[Any], to: int, source: list[Any], start: int, count: int) -> None:
    """Copies `count` numbers from `source[start]` on to `target[to]` on."""
    target[to : to + count] = source[start : start + count]


def popcount(limb: int) -> int:
    return (limb & (1 << 64) - 1).bit_count()
