"""The limits and the checks of arguments that the adapters share."""

import operator
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from gamedef.errors import GamedefError, UsageError

DEFAULT_MAX_MOVES = 10_000
MAX_MOVE_LIMIT = 1_000_000_000  # OpenSpiel doubles it, in 32 bits
MAX_SPACE_SIZE = 1_000_000  # of action numbers, and of the numbers in an observation
_MEMORY_FILES = (  # Linux's, and a container's
    ("/proc/meminfo", r"MemAvailable: *(\d+)", 1_024),
    ("/sys/fs/cgroup/memory.max", r"^\d+", 1),
    ("/sys/fs/cgroup/memory/memory.limit_in_bytes", r"^\d+", 1),
)


class MissingExtra(GamedefError, ModuleNotFoundError):
    """An optional library is not installed."""


@contextmanager
def requires_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'run `pip install ".[{extra}]"` in your clone of gamedef'
        raise MissingExtra(f"this adapter needs `{error.name}`: {advice}", name=error.name) from None


def whole_number(value: Any) -> int | None:
    """A Python or NumPy integer as an `int`. None for anything else, a `bool` included."""
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None


def checked_count(name: str, value: Any, most: int | None = None) -> int:
    number = whole_number(value)
    if number is None or number < 1 or most and number > most:
        raise UsageError(f"`{name}` is a whole number from 1{f' to {most:,}' if most else ''}, not {value!r}")
    return number


def move_limit(max_moves: int) -> int:
    return checked_count("max_moves", max_moves, MAX_MOVE_LIMIT)


def require_memory(size: int, purpose: str) -> None:
    """Some systems grant any request, and kill the process when it uses the memory. So this asks first."""
    limits = [1 << 62]
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for path, pattern, unit in _MEMORY_FILES:
        with suppress(OSError):
            limits += [int(found) * unit for found in re.findall(pattern, Path(path).read_text("ascii"))]
    if size > min(limits):
        raise UsageError(
            f"{purpose} needs {size // 10**6:,} MB of memory, and {min(limits) // 10**6:,} MB are free: use fewer"
        )
