"""Works out which players, teams, pieces and kinds an expression may give, and which it is sure to give.

A cell stands for the piece on it, or `None` if it is empty. So `c in mine` says enough to work out `c.owner`.
"""

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import product

from gamedef.dsl import ir
from gamedef.dsl.checking.secrecy import Known
from gamedef.dsl.checking.symbols import SymbolTable
from gamedef.dsl.checking.type_rules import holds_sets, innermost, values_in
from gamedef.dsl.types import Scalar, SetOf, Type, Value

Values = frozenset[Value]
NONE: Values = frozenset([None])
CHANGED = "changed"  # a key of `Known`: an effect has run, so the state is no longer the one that was looked at
MAX_CALLS = 1_000  # that are worked out, each with other facts. After that a call may give anything
_ELEMENTS = ("set", "bag", "list", "union", "first", "min", "max")  # the reductions that give some of their elements


def _returned(function: ir.Function) -> ir.Expression | None:
    only = function.body[0] if len(function.body) == 1 else None
    return only.value if isinstance(only, ir.Return) else None


class Possibilities:
    """`Known` has the `Values` that a local, or a variable without `per`, may hold."""

    def __init__(self, symbols: SymbolTable) -> None:
        self._cell, self._has_shared_cells = symbols.cell_type.words, bool(symbols.board().shared)
        self._pieces = frozenset(symbols.piece_type.values) | NONE
        followed = (symbols.player_type, symbols.team_type, symbols.piece_type, symbols.kind_type)
        self._followed = {type.words for type in followed}
        self._calls: dict[object, Values | None] = {}

    def follows(self, type: Type) -> bool:
        return (innermost(type).words in self._followed or self._is_cell(type)) and not holds_sets(type)

    def _is_cell(self, type: Type) -> bool:
        return innermost(type).words is self._cell

    def anything(self, type: Type) -> Values:
        item = innermost(type)
        return self._pieces if self._is_cell(type) else frozenset(item.values).union([None] * item.optional)

    def holds(self, local: ir.Local, value: ir.Expression, known: Known) -> Known:
        """What is known of a local that takes that value, or one of its items."""
        return {local: self.may(value, known)} if self.follows(local.type) and self.follows(value.type) else {}

    def may(self, node: ir.Expression, known: Known) -> Values:
        """Every value that it may be, or may hold. It must be of a type that is followed."""
        found = self._may(node, known)
        return self.anything(node.type) if found is None else found & self.anything(node.type)

    def _may(self, node: ir.Expression, known: Known) -> Values | None:
        match node:
            case ir.Const() if not self._is_cell(node.type):
                return frozenset(values_in(node))
            case ir.Get() | ir.Read() if isinstance(held := known.get(_holder(node, known)), frozenset):
                return held
            case ir.Convert(value=inner) | ir.PieceAt(cell=inner) if self.follows(inner.type):
                return None if isinstance(node, ir.PieceAt) and CHANGED in known else self.may(inner, known)
            case ir.Holding() if not self._has_shared_cells and CHANGED not in known:
                return self.may(node.pieces, known) - NONE
            case ir.Make():
                return self._any_of(node.items, known)
            case ir.Choose():
                return self._any_of([node.then, node.otherwise], known)
            case ir.Combine(operator="|" | "+"):
                return self._any_of([node.left, node.right], known)
            case ir.Combine(operator="&"):
                return self.may(node.left, known) & self.may(node.right, known)
            case ir.Combine() if isinstance(node.type, SetOf):
                return self.may(node.left, known) - self.must(node.right, known)
            case ir.Lookup() if entries := self._entries(node, known):
                return frozenset().union(*entries.values())
            case ir.Reduce() if node.operator in _ELEMENTS:
                return self._any_of([node.element], self.inside(node.bindings, known)) | NONE
            case ir.Call():
                return self._of_call(self.may, node, known)
        return None

    def _any_of(self, nodes: Iterable[ir.Expression], known: Known) -> Values:
        return frozenset().union(*(self.may(node, known) if self.follows(node.type) else NONE for node in nodes))

    def must(self, node: ir.Expression, known: Known) -> Values:
        """The values that it is sure to be, or to hold. Of cells, none is sure."""
        if self._is_cell(node.type) or not self.follows(node.type):
            return frozenset()
        if isinstance(node.type, Scalar):
            return found - NONE if len(found := self.may(node, known)) == 1 else frozenset()
        match node:
            case ir.Const():
                return frozenset(values_in(node))
            case ir.Convert():
                return self.must(node.value, known)
            case ir.Make() | ir.Combine(operator="|" | "+"):
                return frozenset().union(*(self.must(part, known) for part in _parts(node)))
            case ir.Choose(then=one, otherwise=other) | ir.Combine(operator="&", left=one, right=other):
                return self.must(one, known) & self.must(other, known)
            case ir.Combine():
                return self.must(node.left, known) - self._any_of([node.right], known)
            case ir.Lookup() if entries := self._entries(node, known):
                return reduce(frozenset.intersection, entries.values())
            case ir.Reduce(_, "union", [ir.Binding(filters=()) as loop], ir.Lookup(keys=[ir.Get()])):  # teams' members
                rounds = (known | {loop.local: frozenset([item])} for item in self.must(loop.source, known))
                return frozenset().union(*(self.must(node.element, each) for each in rounds))
            case ir.Call():
                return self._of_call(self.must, node, known) or frozenset()
        return frozenset()

    def _entries(self, node: ir.Lookup, known: Known) -> dict[tuple[Value, ...], Values]:
        """What the table has for each key that it may be given. Empty if that cannot be told."""
        if self._is_cell(node.type) or not all(self.follows(k.type) and not self._is_cell(k.type) for k in node.keys):
            return {}
        table, keys = node.table, product(*(self.may(key, known) for key in node.keys))
        found = {key: ir.Const(node.type, table.entries.get(key, table.default)) for key in keys}
        return {key: frozenset(values_in(entry)) for key, entry in found.items() if entry.value is not ir.Missing.FAULT}

    def _of_call(self, ask: Callable[[ir.Expression, Known], Values], node: ir.Call, known: Known) -> Values | None:
        """Asks about the expression that a function is, if it is just one."""
        if not (body := _returned(node.function)):
            return None
        inner = {key: fact for key, fact in known.items() if not isinstance(key, ir.Local)}
        for parameter, argument in zip(node.function.parameters, node.arguments, strict=True):
            inner |= self.holds(parameter, argument, known)
        if (key := (ask, body, *inner.items())) not in self._calls and len(self._calls) < MAX_CALLS:
            self._calls[key] = None
            self._calls[key] = ask(body, inner)
        return self._calls.get(key)

    # What a condition tells

    def inside(self, bindings: Iterable[ir.Binding], known: Known) -> Known:
        """What is known once each loop's variable is bound, and has passed its filters."""
        for binding in bindings:
            known = self.assuming(binding.filters, known | self.holds(binding.local, binding.source, known))
        return known

    def assuming(self, tests: Iterable[ir.Expression], known: Known, holds: bool = True) -> Known:
        """What is known if every test holds, or if none does."""
        for test in tests:
            match test:
                case ir.Not():
                    known = self.assuming([test.value], known, not holds)
                case ir.Logic() if holds == (test.operator == "and"):
                    known = self.assuming(test.operands, known, holds)
                case ir.Contains():
                    known = self._among(test.value, test.collection, known, holds)
                case ir.Compare(operator="==" | "!=") if isinstance(test.left.type, Scalar):
                    is_equal = holds == (test.operator == "==")
                    known = self._among(test.right, test.left, known, is_equal)
                    known = self._among(test.left, test.right, known, is_equal)
        return known

    def _among(self, node: ir.Expression, others: ir.Expression, known: Known, holds: bool) -> Known:
        if not (self.follows(node.type) and self.follows(others.type)):
            return known
        left = self.may(others, known) if holds else self.may(node, known) - self.must(others, known)
        return self.narrowed(node, left, known)

    def narrowed(self, node: ir.Expression, values: Values, known: Known) -> Known:
        """What is known if a single value is one of these."""
        match node:
            case ir.Get() | ir.Read() if (held := _holder(node, known)) and not isinstance(known.get(held), ir.Read):
                return known | {held: self.may(node, known) & values}
            case ir.Convert(value=inner) | ir.PieceAt(cell=inner) if self.follows(inner.type) and CHANGED not in known:
                return self.narrowed(inner, values, known)
            case ir.Lookup(keys=[key]) if entries := self._entries(node, known):
                return self.narrowed(key, frozenset(at for (at,), found in entries.items() if found & values), known)
        return known


def _parts(node: ir.Make | ir.Combine) -> tuple[ir.Expression, ...]:
    return node.items if isinstance(node, ir.Make) else (node.left, node.right)


def _holder(node: ir.Get | ir.Read, known: Known) -> ir.Local | ir.Variable | None:
    """What it reads, if that keeps one value for as long as `known` applies. No effect changes `active`."""
    if isinstance(node, ir.Get):
        return None if node.local.reassigned else node.local
    is_active = (node.variable.role, node.variable.name) == ("engine", "active")
    return None if node.indexes or CHANGED in known and not is_active else node.variable
