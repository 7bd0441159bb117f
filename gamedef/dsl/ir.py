"""The checked program's expressions and statements: all that a back end has to run.

- Nodes are never changed once checked.
- To "fault" is to raise a run-time error, `program.Fault`. A node faults only where its docstring says so.
- Expressions have no side effects. A back end may skip, move or reuse them, as long as that adds no fault.
- A value "fits" a type if it is within the type's bounds. Scalars with the same `words` are stored alike, so a narrower
  one needs no conversion to a wider one, nor `none` to an optional one.
- A collection always has exactly the expected type: the checker inserts a `Convert` where it would not.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from math import prod
from typing import Any

from gamedef.dsl.source import NOWHERE, Span
from gamedef.dsl.types import Scalar, Type, Value


@dataclass(eq=False)
class Node:
    span: Span = field(default=NOWHERE, kw_only=True, repr=False)


@dataclass(eq=False)
class Expression(Node):
    type: Type


class Statement(Node):
    pass


Block = tuple[Statement, ...]


# What nodes refer to


@dataclass(eq=False)
class Local:
    """A parameter, loop variable or `let`, compared by identity. It is always set before it is read."""

    name: str
    type: Type
    reassigned: bool = False


@dataclass(eq=False)
class Variable:
    """A state variable. Its entries start at `offset` in `Position.values`, with the last index varying fastest."""

    name: str
    type: Type
    per: tuple[Scalar, ...]  # the types of its indexes
    start: Value
    offset: int = 0
    role: str = "state"  # `state`: the author's; `last`: a parameter of the latest move; `lab`: a study's; or `engine`
    seen_by: "SeenBy" = "everyone"  # or `nobody`, `owner`, or a function of an entry's indexes
    lasts_turn: bool = False
    needed: bool = True  # False if only `eval` or a display could read it: playouts and comparisons ignore it
    span: Span = field(default=NOWHERE, repr=False)

    @property
    def entries(self) -> int:
        return prod(index.size for index in self.per)


class Missing(Enum):
    FAULT = "fault"


@dataclass(eq=False)
class LookupTable:
    """A constant look-up: an author's table, or a built-in one such as `.row`, `.owner` or `after`."""

    name: str
    keys: tuple[Scalar, ...]
    type: Type
    entries: dict[Any, Value] = field(repr=False)  # by the tuple of keys
    default: Value = Missing.FAULT  # for any other key, `none` included
    refusal: str = ""  # an error message to use in place of "has no entry", with `{0}`… for the keys
    refusal_code: str = "E604"
    refusal_help: str = ""


@dataclass(eq=False)
class Function:
    """A `define`, checked for one list of argument types. If it reads `me`, that is its first parameter."""

    name: str
    parameters: tuple[Local, ...]
    body: Block = field(repr=False)
    type: Type | None  # the return type; None if it returns no value
    reads_state: bool
    writes_state: bool
    prelude: bool = False  # defined by the prelude, so a back end may recognise it by `name`
    span: Span = field(default=NOWHERE, repr=False)


SeenBy = str | Function  # one of the words of `seen_by`, or a function that gives a set of players and reads no secret


@dataclass(eq=False)
class Binding(Node):
    """`local` takes each item of the collection `source` for which all the `filters` hold, tried in order."""

    local: Local
    source: Expression
    filters: tuple[Expression, ...]


@dataclass(eq=False)
class Selection(Binding):
    """A parameter that is `some` of the items of `source`. Back ends never meet it: they bind its fields instead.

    Its `local` is only a name and a type, as the rules read `value`. Its `filters` are also those of its last field.
    """

    size: Binding
    items: tuple[Binding, ...]  # in order. Each one past `size` takes only the lowest value of its type
    value: Expression  # the set or bag of the items
    ways: Expression | None  # in how many ways a bag's copies give these items. None for a set


@dataclass(eq=False)
class Action:
    """A move is legal if its fields bind, every `when` holds, and `ensure` holds after `effect`.

    A field takes each distinct value but `none` once, in order of first appearance. Its repeats are its weight.
    """

    name: str
    index: int
    me: Local
    parameters: tuple[Binding, ...] = field(repr=False)
    when: tuple[Expression, ...] = field(repr=False)
    effect: Block = field(repr=False)  # has no `Return`
    ensure: Expression | None = field(repr=False)
    # By parameter: `everyone`, `me`, `nobody`, or a function of `me` and of every parameter's value.
    seen_by: tuple[SeenBy, ...] = field(repr=False)
    about: str
    span: Span = field(default=NOWHERE, repr=False)
    weight: Expression | None = field(default=None, repr=False)  # a further factor, evaluated for each legal move

    @cached_property
    def selection(self) -> Selection | None:
        return next((last for last in self.parameters[-1:] if isinstance(last, Selection)), None)

    @cached_property
    def fields(self) -> tuple[Binding, ...]:
        """The single values that make up a move: the parameters, with a selection's size and items in its place."""
        several = self.selection
        return (*self.parameters[:-1], several.size, *several.items) if several else self.parameters


# Expressions that read no state


@dataclass(eq=False)
class Const(Expression):
    value: Value


@dataclass(eq=False)
class Get(Expression):
    local: Local


@dataclass(eq=False)
class Let(Expression):
    """Runs the assignments in order, then gives `body`."""

    assignments: tuple["Assign", ...]
    body: Expression


@dataclass(eq=False)
class Convert(Expression):
    """Converts a scalar to a narrower scalar, or any collection to any other (sets and bags drop `none`).

    Faults if a value or item does not fit `type`, a list is too long, or a bag gets too many of one value.
    """

    value: Expression
    purpose: str = ""  # completes "<value> cannot …" in the error message


@dataclass(eq=False)
class Truth(Expression):
    """False for `none`, `false`, the number 0 and an empty collection. A word is true even if its index is 0."""

    value: Expression


@dataclass(eq=False)
class Not(Expression):
    value: Expression


@dataclass(eq=False)
class Logic(Expression):
    """`and` or `or` of truth values, stopping at the first that settles it."""

    operator: str
    operands: tuple[Expression, ...]


@dataclass(eq=False)
class Choose(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression


@dataclass(eq=False)
class Arithmetic(Expression):
    """`+ - * // % min max` of scalars that are not `none`. `//` and `%` round as in Python.

    Faults on division by zero, and on 32-bit overflow, which cannot happen if `type` is `bounded`.
    """

    operator: str
    left: Expression
    right: Expression


@dataclass(eq=False)
class Compare(Expression):
    """Compares scalars with the same `words`, or collections of one type. `< <= > >=` take only scalars, not `none`."""

    operator: str
    left: Expression
    right: Expression


@dataclass(eq=False)
class Make(Expression):
    """A set, bag or list of items that fit its element type. Sets and bags drop `none`."""

    items: tuple[Expression, ...]


@dataclass(eq=False)
class Range(Expression):
    """The list of numbers from `first` up to `last`."""

    first: Expression
    last: Expression


@dataclass(eq=False)
class Combine(Expression):
    """Sets: `| & -`, with both sides of `type`.

    Bags: `+ -`, with `left` of `type`, and `right` of `type` or a scalar that fits it (`none` changes nothing).
    Faults on taking what is not there, or passing `limits.BAG_COUNT`.

    Lists: `left` is a list, and `right` a scalar or a list, of any bounds and length. `+` appends, and faults past
    `type.longest`. `-` removes the first occurrence, if any, of each item of `right`.
    """

    operator: str
    left: Expression
    right: Expression


@dataclass(eq=False)
class Size(Expression):
    collection: Expression


@dataclass(eq=False)
class Contains(Expression):
    """`value in collection`. `value` is a scalar, perhaps outside the element's bounds. False for `none`."""

    collection: Expression
    value: Expression


@dataclass(eq=False)
class BagCount(Expression):
    """How many of `value` a bag holds: 0 for `none`, or outside the element's bounds."""

    bag: Expression
    value: Expression


@dataclass(eq=False)
class Item(Expression):
    """A list's item, counted from 0. An index out of range gives `types.blank`."""

    list: Expression
    index: Expression


@dataclass(eq=False)
class Reduce(Expression):
    """`operator(element for bindings)`. A binding visits every repeat in a bag or a list, and a list's `none`.

    - `any` and `all` take truth values, and stop early. `count` ignores `element`. `union` takes sets of `type`.
    - `min`, `max` and `first` give `types.blank` if there are no elements. `sum` faults if the total overflows.
    - `set` and `bag` take scalars that fit, and drop `none`. A bag faults past `limits.BAG_COUNT`.
    - `list` takes scalars or sets that fit, and faults past `type.longest`.
    - `best` gives the set of the first binding's values, without `none`, for which `element` is greatest.
    - The elements of `sum`, `min`, `max` and `best` are never `none`.
    """

    operator: str
    bindings: tuple[Binding, ...]
    element: Expression


@dataclass(eq=False)
class Lookup(Expression):
    """Keys may be `none` or outside `table.keys`. A missing key faults if the default is `Missing.FAULT`."""

    table: LookupTable
    keys: tuple[Expression, ...]


@dataclass(eq=False)
class Step(Expression):
    """The next cell in a direction, or `none`. If either operand is a set, a set of cells. Either may be `none`."""

    origin: Expression
    direction: Expression


@dataclass(eq=False)
class Around(Expression):
    """The set of cells linked to a cell, or to any cell of a set. Empty for `none`."""

    origin: Expression


@dataclass(eq=False)
class Call(Expression):
    """Reads or writes the state if its function does. A call that writes is directly under an `Assign` or `Do`."""

    function: Function
    arguments: tuple[Expression, ...]


# Expressions that read the state


class StateRead(Expression):
    pass


@dataclass(eq=False)
class Read(StateRead):
    """One entry of a state variable. The indexes fit `variable.per`."""

    variable: Variable
    indexes: tuple[Expression, ...] = ()


@dataclass(eq=False)
class Holding(StateRead):
    """The set of cells, shared ones included, that hold any piece of the set `pieces`."""

    pieces: Expression


@dataclass(eq=False)
class PieceAt(StateRead):
    """The piece on a cell: `none` if the cell is empty or `none`. Faults if a shared cell holds different pieces."""

    cell: Expression


@dataclass(eq=False)
class Pile(StateRead):
    """The bag of pieces on any cell; empty for `none`."""

    cell: Expression


@dataclass(eq=False)
class Can(StateRead):
    """Whether a player, who is in the game, has a legal move of the action."""

    action: Action
    player: Expression


@dataclass(eq=False)
class Repeats(StateRead):
    """How many turns began with the current board and variables of `program.logs[log]`, and `program.next` active."""

    log: int


# Statements


@dataclass(eq=False)
class Assign(Statement):
    local: Local
    value: Expression


@dataclass(eq=False)
class Store(Statement):
    """Writes one entry of a state variable. The indexes and the value fit the variable."""

    variable: Variable
    indexes: tuple[Expression, ...]
    value: Expression


@dataclass(eq=False)
class Reset(Statement):
    """Puts every entry back to `variable.start`."""

    variable: Variable


@dataclass(eq=False)
class If(Statement):
    branches: tuple[tuple[Expression, Block], ...]
    otherwise: Block = ()


@dataclass(eq=False)
class For(Statement):
    """Loops over the collection as it was when the loop began. It visits the same items as a binding of `Reduce`."""

    local: Local
    source: Expression
    body: Block


@dataclass(eq=False)
class While(Statement):
    condition: Expression
    body: Block


class Break(Statement):
    pass


@dataclass(eq=False)
class Return(Statement):
    value: Expression | None


@dataclass(eq=False)
class Do(Statement):
    call: Call


@dataclass(eq=False)
class Put(Statement):
    """Puts a piece on `where`: a cell, a set or `none`. An unshared cell loses its piece, even if `piece` is `none`.

    A shared cell keeps its pieces and gains this one, if any. That faults past `limits.BAG_COUNT`.
    """

    piece: Expression
    where: Expression


@dataclass(eq=False)
class Take(Statement):
    """Removes one such piece from a cell. Faults if it is not there, or if either is `none`."""

    piece: Expression
    cell: Expression


@dataclass(eq=False)
class Clear(Statement):
    """Empties a cell, `none` or a set, shared cells too."""

    where: Expression


def children(node: Node) -> list[Node]:
    """The nodes directly inside a node, in running order. Functions and actions are not entered."""
    if isinstance(node, Const | Get):
        return []
    if isinstance(node, If):
        return [*(part for condition, body in node.branches for part in (condition, *body)), *node.otherwise]
    found: list[Node] = []
    for value in vars(node).values():
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, tuple):
            found += value
    return found


def walk(*roots: Node, into_calls: bool = False) -> Iterator[Node]:
    """Every node under the roots. `into_calls` also enters each `Call`'s function and `Can`'s action, once."""
    pending = list(reversed(roots))
    entered: set[Function | Action] = set()
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(children(node))
        if into_calls and isinstance(node, Call) and node.function not in entered:
            entered.add(node.function)
            pending += node.function.body
        elif into_calls and isinstance(node, Can) and node.action not in entered:
            entered.add(node.action)
            pending += legality(node.action)


def legality(action: Action) -> tuple[Node, ...]:
    """The nodes that run to decide whether a move of the action is legal."""
    return (*action.fields, *action.when, *((*action.effect, action.ensure) if action.ensure else ()))


def writes(node: Node) -> bool:
    """Whether this node itself changes the state."""
    return isinstance(node, Store | Reset | Put | Take | Clear) or isinstance(node, Call) and node.function.writes_state
