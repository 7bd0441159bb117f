"""The limits on size and work. A release may raise one, never lower it."""

import sys

FORMAT = 1  # the newest definition format that this release reads

SOURCE_BYTES = 1 << 20  # of a definition with its bases
YAML_NODES = 100_000
BASES = 16
NESTING = 64
PARAMETERS = 8
SELECTED = 8  # items that `some` takes
FIELDS = PARAMETERS + SELECTED  # of a move: a selection has one for its size, and one for each item
STEPS = 1_000_000  # that the phases are lowered to
CALL_DEPTH = 32
TYPED_COPIES = 2_000  # a `define` is copied for each list of argument types
CELLS = 1_024
PLAYERS = 16
VALUES = 4_096  # that a set or a bag ranges over, or that a list holds
TABLE_KEYS = 100_000  # in all the inner tables at one depth of a nested table
CONSTANT_VALUES = 1_000_000
STATE_BYTES = 1 << 20
BINDINGS = 1_000_000  # values tried for one parameter, while listing moves
PHASES = 10_000  # phases begun between two moves
WORK = 10_000_000  # loop iterations and calls between two moves
SAVED_MOVES = 1_000_000
BAG_COUNT = 65_535  # copies of one value in a bag

INT_MIN = -(2**31)
INT_MAX = 2**31 - 1


def make_room(levels: int) -> None:
    """Raises Python's recursion limit, if need be, so that every stage can walk a tree that many levels deep."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 400 + 40 * levels))
