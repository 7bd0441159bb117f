"""The limits on size and work. A release may raise one, never lower it."""

import sys

FORMAT = 1

SOURCE_BYTES = 1 << 20
YAML_NODES = 100_000
BASES = 16
NESTING = 64
PARAMETERS = 8
CALL_DEPTH = 32
TYPED_COPIES = 2_000
CELLS = 1_024
PLAYERS = 16
VALUES = 4_096
CONSTANT_VALUES = 1_000_000
STATE_BYTES = 1 << 20
BINDINGS = 1_000_000
PHASES = 10_000
WORK = 10_000_000
SAVED_MOVES = 1_000_000
BAG_COUNT = 65_535

INT_MIN = -(2**31)
INT_MAX = 2**31 - 1


def make_room(levels: int) -> None:
    """Let every stage recurse through that many levels of nesting. Ordinary definitions fit Python's default."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 400 + 40 * levels))
