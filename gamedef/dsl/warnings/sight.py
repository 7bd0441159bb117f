"""Finds the secrets that one player would learn of: those that it cannot show that player to see."""

from collections import defaultdict
from collections.abc import Sequence

from gamedef.dsl import ir
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.secrecy import Known, SecretSearch, sized_collection
from gamedef.dsl.types import Scalar
from gamedef.dsl.warnings.possible import CHANGED, Possibilities

Branches = Sequence[tuple[ir.Expression, Sequence[ir.Node]]]
MAX_VISITS = 50  # to one function, each with other facts. After that it is told only of secrets and of the viewer


class ViewerSearch(SecretSearch):
    def __init__(self, context: Context, seat: int) -> None:
        super().__init__(context.state)
        self.seat, self.viewer, self.possible = seat, frozenset([seat]), Possibilities(context.symbols)
        self._player, self._visits = context.symbols.player_type, defaultdict[ir.Function, set[object]](set)

    def is_seen(self, read: ir.Read, known: Known) -> bool:
        variable, possible = read.variable, self.possible
        if variable.seen_by == "everyone" or variable.role == "engine":  # a routine's argument is judged at its `run`
            return True
        if _is_impossible(known):
            return True
        if isinstance(variable.seen_by, str):
            owners = possible.may(read.indexes[0], known) if variable.seen_by == "owner" and read.indexes else None
            return variable.seen_by == "owner" and (owners or possible.anything(self._player)) == self.viewer
        looked_at: Known = {key: fact for key, fact in known.items() if isinstance(key, ir.Variable)}
        for parameter, index in zip(variable.seen_by.parameters, read.indexes, strict=False):
            looked_at |= possible.holds(parameter, index, known)
        (returned,) = variable.seen_by.body
        assert isinstance(returned, ir.Return) and returned.value
        return self.seat in possible.must(returned.value, looked_at)

    def bound(self, local: ir.Local, value: ir.Expression, known: Known) -> Known:
        return super().bound(local, value, known) or self.possible.holds(local, value, known)

    def enter_function(self, function: ir.Function, known: Known) -> None:
        if len(visits := self._visits[function]) < MAX_VISITS:
            visits.add(tuple(known.items()))
        elif tuple(known.items()) not in visits:
            known = {key: fact for key, fact in known.items() if not isinstance(fact, frozenset) or fact == self.viewer}
        super().enter_function(function, known)

    def visit_children(self, node: ir.Node, known: Known) -> None:
        possible = self.possible
        match node:
            case ir.Reduce() if not sized_collection(node):
                self.add(ir.children(node), dict(possible.inside(node.bindings, known)))
            case ir.For():
                self.add(node.body, known | possible.holds(node.local, node.source, known))
                self.add([node.source], known)
            case ir.Logic():
                for operand in node.operands:
                    self.add([operand], known)
                    known = possible.assuming([operand], known, node.operator == "and")
            case ir.Choose():
                self._add_branches([(node.condition, [node.then])], [node.otherwise], known)
            case ir.If():
                self._add_branches(node.branches, node.otherwise, known)
            case _:
                super().visit_children(node, known)

    def _add_branches(self, branches: Branches, otherwise: Sequence[ir.Node], known: Known) -> None:
        for condition, body in branches:
            self.add([condition], known)
            self.add(body, dict(self.possible.assuming([condition], known)))
            known = self.possible.assuming([condition], known, holds=False)
        self.add(otherwise, dict(known))

    def add_legality(self, action: ir.Action, known: Known) -> None:
        """A move is listed only if all its conditions hold, so each may rely on the others."""
        possible, several = self.possible, action.selection
        known = possible.inside(action.parameters, known)
        for item in several.items if several else ():
            known = known | possible.holds(item.local, action.parameters[-1].source, known)
        known = possible.assuming(action.when, known)
        self.add_ensure(action, known | {CHANGED: True})
        self.add([*action.fields, *action.when], dict(known))


def _is_impossible(known: Known) -> bool:
    """Whether the conditions on the way here leave no value for something, so that this viewer never comes here."""
    empty = (key for key, fact in known.items() if fact == frozenset())
    return any(isinstance(key, ir.Local | ir.Variable) and isinstance(key.type, Scalar) for key in empty)
