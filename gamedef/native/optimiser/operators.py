"""The table of operators: the operands, payload and properties of each kind of term."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Literal

from gamedef.dsl.operations import membership
from gamedef.dsl.types import Value, pack
from gamedef.native.optimiser import values
from gamedef.native.optimiser.values import FAULT, TermView

MakeFold = Callable[[TermView], Callable[..., Value]]  # gives a term's function of its operands' values
PayloadName = Literal[
    "value",
    "serial",
    "local",
    "function",
    "action",
    "table",
    "bounds",
    "keys",
    "shifts",
    "variable",
    "board",
    "log",
    "tally",
]


class Region(Enum):
    """What a term can read or write besides locals and state variables."""

    BOARD = auto()
    PILES = auto()  # the part of the board that counts the pieces on shared cells; to the optimiser it is all BOARD
    LOG = auto()
    OUTPUT = auto()  # whatever a YIELD does


@dataclass(frozen=True, eq=False, slots=True)
class OpInfo:
    payload: PayloadName | None = None  # the attribute of `Term` that holds the payload, and so gives its type
    fold: MakeFold | None = None  # for an operator whose value depends only on its operands and payload
    reads: Region | Literal["variable"] | None = None  # a region, or what the payload names
    writes: Region | Literal["variable", "local"] | None = None
    faults: bool | Callable[[TermView], bool] = False  # whether it can fault even if its operands do not
    binds: bool = False  # its `local` is in scope in its last operand
    is_loop: bool = False  # over a collection, so not WHILE
    movable: bool = True  # False for control flow, which is evaluated only where it stands
    lazy: bool = False  # it may skip operands after the first
    scans: bool = True  # it takes longer when an operand is a large collection
    size: int = 1  # an estimate of the instructions that it compiles to
    cost: int = 0  # an estimate of the instructions that it runs, where that is not its size


def _plain(function: Callable[..., Value]) -> MakeFold:
    """For a function of the operands' values alone."""
    return lambda term: function


def _typed(function: Callable[..., Value]) -> MakeFold:
    """For a function that takes the term first, for its types or its payload."""
    return lambda term: partial(function, term)


_loop = partial(OpInfo, "local", binds=True, is_loop=True, movable=False)


class Op(Enum):
    """The comments give the operands in parentheses, and name the payload in backquotes."""

    __hash__ = object.__hash__  # Enum's own is written in Python, and every term that is built hashes its operator

    def __init__(self, info: OpInfo) -> None:
        self.info = info

    # Leaves. A VAR is a local that never changes, a MUTABLE is one that ASSIGN sets, and a LABEL names a BLOCK.
    CONST = OpInfo("value", size=0)
    VAR = OpInfo("serial", size=0)
    MUTABLE = OpInfo("serial")
    LABEL = OpInfo("serial")

    # Locals and control flow
    LET = OpInfo("local", binds=True, movable=False, scans=False, size=0)  # (value, body): body, with `local` = value
    ASSIGN = OpInfo("local", writes="local")  # (value)
    SEQ = OpInfo(movable=False, scans=False, size=0)  # (parts…): runs them in order, and gives the last one's value
    CHOOSE = OpInfo(fold=_plain(values.choose), lazy=True, scans=False)  # (condition, then, otherwise)
    BLOCK = OpInfo("local", binds=True, movable=False)  # (body): the body's value, or that of an EXIT to `local`
    EXIT = OpInfo("local", writes="local")  # (value) or (): leaves the BLOCK whose label is `local`
    WHILE = OpInfo(faults=True, movable=False)  # (condition, body)
    CALL = OpInfo("function", movable=False)  # (arguments…)
    TRIAL = OpInfo(faults=True, movable=False)  # (effect, condition): the condition after the effect, which is undone
    YIELD = OpInfo("action", writes=Region.OUTPUT, faults=True)  # (values…): hands moves of `action` to the emitter

    # (in table, case, loop): does what the loop does, by that case of `tally` if it can
    TALLY = OpInfo("tally", movable=False, scans=False, size=30)

    # Loops, all (source, body), with `local` set to each item of the source. The last five combine the body's values.
    FOR = _loop()
    FOR_PARAMETER = _loop()  # over an action's parameter, so its rounds do not count against `limits.WORK`
    ANY = _loop()
    SUM = _loop()
    UNION_ALL = _loop()
    LEAST = _loop()  # these two skip `none`, and give it if nothing else is left
    GREATEST = _loop()

    # Truth values, which are the numbers 0 and 1
    NOT = OpInfo(fold=_plain(lambda value: 1 - value))
    AND = OpInfo(fold=_plain(partial(values.short_circuit, 0)), lazy=True)  # (conditions…)
    OR = OpInfo(fold=_plain(partial(values.short_circuit, 1)), lazy=True)
    EQUAL = OpInfo(fold=_plain(lambda left, right: int(left == right)))  # of scalars, or of collections of one type
    LESS = OpInfo(fold=_plain(lambda left, right: int(left < right)))

    # Arithmetic in 64 bits, all (left, right). DIV and MOD round as Python does, and a GUARD checks their divisor.
    ADD = OpInfo(fold=_plain(operator.add))
    SUB = OpInfo(fold=_plain(operator.sub))
    MUL = OpInfo(fold=_plain(operator.mul))
    DIV = OpInfo(fold=_plain(lambda left, right: left // right if right else FAULT), cost=8)
    MOD = OpInfo(fold=_plain(lambda left, right: left % right if right else FAULT), cost=8)
    MIN = OpInfo(fold=_plain(min))
    MAX = OpInfo(fold=_plain(max))

    # Checks. NARROW (value) faults unless the value fits the term's type, and GUARD (condition, value) unless it holds.
    NARROW = OpInfo(fold=lambda term: lambda value: value if term.type.holds(value) else FAULT, faults=True)
    GUARD = OpInfo(fold=_plain(lambda holds, value: value if holds else FAULT), faults=True)

    # Tables, all (key). INDEX and RANK give its position in `bounds` (else their size) and in `keys` (else `none`).
    LOOKUP = OpInfo("table", lambda term: term.table.at, faults=lambda term: FAULT in term.table.results)
    INDEX = OpInfo("bounds", _typed(values.index))
    RANK = OpInfo("keys", lambda term: lambda key: term.keys.index(key) if key in term.keys else None, cost=50)

    # Sets, which are bit masks. SINGLE and SPAN leave out a value that is `none` or outside the set's type.
    UNION = OpInfo(fold=_plain(operator.or_))  # (left, right)
    INTER = OpInfo(fold=_plain(operator.and_))
    MINUS = OpInfo(fold=_plain(lambda left, right: left & ~right))
    SINGLE = OpInfo(fold=lambda term: partial(values.singleton, term.type))  # (value)
    SPAN = OpInfo(fold=_typed(values.span))  # (first, last)
    LOWEST = OpInfo(fold=_typed(values.lowest))  # (set): of an empty set, these two give any value of the type
    HIGHEST = OpInfo(fold=lambda term: lambda mask: term.args[0].type.element.low + (mask | 1).bit_length() - 1)
    # (set): the member of a set that has at most one, or `none`
    ONLY = OpInfo(fold=lambda term: lambda mask: values.lowest(term, mask) if mask else None)
    # (set): all that one step of `shifts` reaches from it
    SHIFT = OpInfo("shifts", lambda term: lambda mask: values.shifted(mask, term.shifts) & values.full_mask(term.type))
    MOVE = OpInfo(fold=_typed(values.move), size=8)  # (set, distance): its bits moved up, or down if that is negative
    # (origin, through): all that one or more steps reach without leaving the second set
    SLIDE = OpInfo("shifts", _typed(values.slide), size=12)
    FLOOD = OpInfo("shifts", _typed(values.flood), size=30, cost=100)  # (seed, within): their overlap, and its SLIDE

    # Sets, bags and lists, with the meanings of the like-named nodes in `dsl/ir.py`
    NONEMPTY = OpInfo(fold=lambda term: lambda collection: int(values.size(term, collection) > 0))
    SIZE = OpInfo(fold=_typed(values.size))
    CONTAINS = OpInfo(fold=lambda term: membership(term.args[0].type))  # (collection, value)
    BAG_COUNT = OpInfo(fold=_typed(values.bag_count))  # (bag or list, value)
    ITEM = OpInfo(fold=_typed(values.item), scans=False)  # (list, index)
    MAKE = OpInfo(fold=lambda term: lambda *items: pack(term.type, items))  # (items…): a bag or a list
    RANGE = OpInfo()  # (first, last): a list, which may be far too long to fold
    CONVERT = OpInfo(fold=partial(values.interpreted, "convert"), faults=True)  # (collection)
    INSERT = OpInfo(fold=partial(values.interpreted, "+"), faults=True)  # (bag or list, a value or a collection)
    REMOVE = OpInfo(fold=partial(values.interpreted, "-"), faults=True)
    BAG_TO_SET = OpInfo(fold=_plain(lambda bag: sum(1 << at for at, count in enumerate(bag) if count)))
    LIST_TO_SET = OpInfo(fold=lambda term: partial(pack, term.type))  # (list), whose items all fit the set
    DISTINCT = OpInfo(fold=_plain(values.distinct))  # (list): the list without repeats or `none`

    # State variables
    READ = OpInfo("variable", reads="variable")  # (indexes…)
    STORE = OpInfo("variable", writes="variable")  # (value, indexes…)
    RESET = OpInfo("variable", writes="variable")
    # (low, high, leading indexes…): the set of the positions of the entries in that range. `none` counts as lowest.
    ENTRIES_BETWEEN = OpInfo("variable", reads="variable")
    REPEATS = OpInfo("log", cost=200)

    # The board, again as in `dsl/ir.py`
    HOLDING = OpInfo("board", reads=Region.BOARD)  # (set of pieces)
    PIECE_AT = OpInfo("board", reads=Region.BOARD, faults=lambda term: bool(term.board.shared), size=8)  # (cell)
    PILE = OpInfo(reads=Region.BOARD)  # (cell)
    PUT = OpInfo("board", writes=Region.BOARD, faults=lambda term: bool(term.board.shared))  # (piece, set of cells)
    TAKE = OpInfo(writes=Region.BOARD, faults=True)  # (piece, cell)
    CLEAR = OpInfo(writes=Region.BOARD)  # (set of cells)
