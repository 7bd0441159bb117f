"""What both adapters ask of their caller."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from gamedef.errors import GamedefError, UsageError

MAX_MOVES = 10_000
LARGEST_MAX_MOVES = 1_000_000_000  # OpenSpiel doubles it, in 32 bits
LARGEST_SPACE = 1_000_000


class MissingExtra(GamedefError, ModuleNotFoundError):
    """An optional library is not installed."""


@contextmanager
def needing(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'run `pip install ".[{extra}]"` in your clone of gamedef'
        raise MissingExtra(f"this adapter needs `{error.name}`: {advice}", name=error.name) from None


def whole_number(value: Any) -> int | None:
    """Takes numpy's too."""
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None


def move_limit(max_moves: int) -> int:
    limit = whole_number(max_moves)
    if limit is None or not 1 <= limit <= LARGEST_MAX_MOVES:
        raise UsageError(f"`max_moves` is a whole number from 1 to {LARGEST_MAX_MOVES:,}, not {max_moves!r}")
    return limit
