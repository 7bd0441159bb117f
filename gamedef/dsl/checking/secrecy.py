"""Finds the secrets that expressions depend on."""

from collections.abc import Iterable, Iterator

from gamedef.dsl import ir
from gamedef.dsl.checking.state import StateVariables
from gamedef.dsl.types import Scalar, size_of

# By local or variable: the read of a secret that it holds, which leaks only once it is used. A subclass keeps more.
Known = dict[object, object]


def first_secret(state: StateVariables, *nodes: ir.Node) -> ir.Read | None:
    """A read of anything that an onlooker may not see, if the nodes depend on one."""
    return next(SecretSearch(state).search(nodes, {}), None)


class SecretSearch:
    """A taint analysis. It follows secrets through calls, locals and `can`, and finds each use."""

    def __init__(self, state: StateVariables) -> None:
        self.state = state
        self._pending: list[tuple[ir.Node, Known]] = []
        self._visited: set[object] = set()

    def search(self, nodes: Iterable[ir.Node], known: Known) -> Iterator[ir.Read]:
        """Also searches what was added. It enters nothing that an earlier search has entered with the same facts."""
        self.add(nodes, known)
        while self._pending:
            node, known = self._pending.pop()
            if secret := self.secret(node, known):
                yield secret
            self.visit_children(node, known)

    def add(self, nodes: Iterable[ir.Node], known: Known) -> None:
        self._pending += reversed([(node, known) for node in nodes])

    def is_seen(self, read: ir.Read, known: Known) -> bool:
        return read.variable.seen_by == "everyone"

    def visit_children(self, node: ir.Node, known: Known) -> None:
        if collection := sized_collection(node):
            self._add_operands(collection, known)
        elif isinstance(node, ir.Assign) and not node.local.reassigned:
            known |= self.bound(node.local, node.value, known)
            self._add_operands(node.value, known)
        elif isinstance(node, ir.Call):
            self.enter_function(node.function, self._passed(node.function.parameters, node.arguments, known))
        elif isinstance(node, ir.Can):
            self.enter_action(node.action, self._passed([node.action.me], [node.player], known))
        else:
            self.add(ir.children(node), known)

    def bound(self, local: ir.Local, value: ir.Expression, known: Known) -> Known:
        """What is known of a local that is given a value."""
        return {local: secret} if (secret := self.secret(value, known)) else {}

    def _passed(self, parameters: Iterable[ir.Local], arguments: Iterable[ir.Expression], known: Known) -> Known:
        inner = {key: fact for key, fact in known.items() if not isinstance(key, ir.Local)}
        for parameter, argument in zip(parameters, arguments, strict=True):
            inner |= self.bound(parameter, argument, known)
            self._add_operands(argument, known)
        return inner

    def _add_operands(self, node: ir.Expression, known: Known) -> None:
        """For a value that is only copied or counted: reading it is no leak, but its indexes are still searched."""
        self.add(ir.children(node) if isinstance(node, ir.Read | ir.Get) else [node], known)

    def _is_new(self, entered: ir.Function | ir.Action, known: Known) -> bool:
        before = len(self._visited)
        self._visited.add((entered, *known.items()))
        return len(self._visited) > before

    def enter_function(self, function: ir.Function, known: Known) -> None:
        if self._is_new(function, known):
            self.add(function.body, known)

    def enter_action(self, action: ir.Action, known: Known) -> None:
        """Adds what decides which of its moves are legal."""
        if self._is_new(action, known):
            self.add_legality(action, known)

    def add_legality(self, action: ir.Action, known: Known) -> None:
        self.add_ensure(action, known)
        self.add([*action.fields, *action.when], known)

    def add_ensure(self, action: ir.Action, known: Known) -> None:
        """It may read a variable into which the effect has stored a secret."""
        if not action.ensure:
            return
        known, outer = dict(known), (self._pending, self._visited)
        for node in ir.walk(*action.effect):
            if isinstance(node, ir.Store | ir.Assign):
                self._pending, self._visited = [], set()
                if secret := next(self.search([node.value], known), None):
                    known[node.variable if isinstance(node, ir.Store) else node.local] = secret
        self._pending, self._visited = outer
        self.add([action.ensure], known)

    def secret(self, node: ir.Node, known: Known) -> ir.Read | None:
        """The read of a secret that this node is, or stands for."""
        if isinstance(node, ir.Read) and not self.is_seen(node, known):
            return node
        if isinstance(node, ir.Repeats):
            return next(filter(None, (self.secret(read, known) for read in self._compared(node))), None)
        held = known.get(node.local) if isinstance(node, ir.Get) else None
        held = known.get(node.variable) if isinstance(node, ir.Read) else held
        return held if isinstance(held, ir.Read) else None

    def _compared(self, node: ir.Repeats) -> list[ir.Read]:
        """What `repeats` reads: every entry, so these have no indexes."""
        return [ir.Read(each.type, each, span=node.span) for each in self.state.logs[node.log]]


def sized_collection(node: ir.Node) -> ir.Expression | None:
    """The collection, if this node only depends on its size. Sizes are not secret."""
    if isinstance(node, ir.Size):
        return node.collection
    if isinstance(node, ir.Truth) and not isinstance(node.value.type, Scalar):
        return node.value
    if isinstance(node, ir.Compare):  # with an empty collection
        for one, other in ((node.left, node.right), (node.right, node.left)):
            if isinstance(other, ir.Const) and not isinstance(other.type, Scalar):
                return None if size_of(other.type, other.value) else one
    if isinstance(node, ir.Reduce) and node.operator == "count" and len(node.bindings) == 1:
        return None if node.bindings[0].filters else node.bindings[0].source
    return None
