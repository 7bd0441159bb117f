"""The subset of Python that `hosts.translator` compiles, and the few built-ins that it adds.

Values are `int` (64 bits), `float`, `bool`, structs, and lists of numbers or of structs. A local keeps the type of its
first value. There are assignments, `if`, `while`, `for` over a `range`, calls of annotated functions and methods,
`min`, `max`, `sqrt`, `log`, `exp`, `int`, `float` and the functions below. Other names are constants.

Compiled code allocates nothing and checks no index. `//` and `%` need operands that are not negative, and a product
that may overflow must be masked, so that Python and machine code agree.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, get_type_hints

CFunction = Callable[..., int]  # a C function of pointers and int64s, by its address


class Struct:
    """Its annotations are its fields, each 8 bytes and zero at first. A list or a struct in a field is a pointer.

    `entry_points` names the methods that Python may call. They are compiled together, when one is first needed.
    """

    def __init_subclass__(cls) -> None:
        for name, type in cls.__annotations__.items():
            setattr(cls, name, 0.0 if type is float else 0)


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
