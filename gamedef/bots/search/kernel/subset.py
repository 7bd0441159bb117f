"""The subset of Python that `hosts.translator` compiles, and the few built-ins that it adds.

Values are `int` (64 bits), `float`, `bool`, structs, and lists of numbers or of structs. A local keeps the type of its
first value. There are assignments, `if`, `while`, `for` over a `range`, calls of annotated functions and methods,
`min`, `max`, `sqrt`, `log`, `exp`, `int`, `float` and the functions below. Other names are constants.

A `Vector` may be a local or a list's item. Only compiled code can use one.

Compiled code allocates nothing and checks no index. `//` and `%` need operands that are not negative, and a product
that may overflow must be masked, so that Python and machine code agree.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, Protocol, get_type_hints

CFunction = Callable[..., int]  # a C function of pointers and int64s, by its address

LANES = 64


class Struct:
    """Its annotations are its fields, each 8 bytes and zero at first. A list or a struct in a field is a pointer.

    `entry_points` names the methods that Python may call. They are compiled together, when one is first needed.
    """

    def __init_subclass__(cls) -> None:
        for name, type in cls.__annotations__.items():
            setattr(cls, name, 0.0 if type is float else 0)


class Vector(Protocol):
    """`LANES` floats of 32 bits. Arithmetic is lane by lane, and gives the same bits on every CPU."""

    def __add__(self, other: "Vector") -> "Vector": ...

    def __sub__(self, other: "Vector") -> "Vector": ...

    def __mul__(self, other: "Vector | float") -> "Vector": ...

    def total(self) -> float:
        """The sum of the lanes."""

    def at_least(self, floor: "Vector") -> "Vector": ...

    def where_above(self, value: "Vector", floor: "Vector") -> "Vector":
        """The lanes in which `value` is above `floor`, and 0 in the others."""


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
