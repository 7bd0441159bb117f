"""Finds the secrets that expressions depend on."""

from collections.abc import Iterable, Iterator

from gamedef.dsl import ir
from gamedef.dsl.checking.state import StateVariables
from gamedef.dsl.types import Scalar, size_of

# What a local or a variable is known to hold: the viewer, or the read of a secret. A secret leaks only once it is used.
Known = dict[ir.Local | ir.Variable, ir.Read | str]
VIEWER = "viewer"


def first_secret(state: StateVariables, *nodes: ir.Node) -> ir.Read | None:
    """A read of anything that an onlooker may not see, if the nodes depend on one."""
    search = SecretSearch(state)
    search.add(nodes, {})
    return next(search.run(), None)


class SecretSearch:
    """A taint analysis. It follows the viewer and secrets through calls, locals and `can`, and finds each use."""

    def __init__(self, state: StateVariables, active_is_viewer: bool = False) -> None:
        self.state, self.active_is_viewer = state, active_is_viewer
        self.pending: list[tuple[ir.Node, Known]] = []
        self.visited: set[object] = set()

    def add(self, nodes: Iterable[ir.Node], known: Known) -> None:
        self.pending += reversed([(node, known) for node in nodes])

    def run(self) -> Iterator[ir.Read]:
        while self.pending:
            node, known = self.pending.pop()
            if secret := self.secret(node, known):
                yield secret
            self.visit_children(node, known)

    def visit_children(self, node: ir.Node, known: Known) -> None:
        if collection := _sized_collection(node):
            self.add_operands(collection, known)
        elif isinstance(node, ir.Assign) and not node.local.reassigned:
            self.bind(node.local, node.value, known, known)
        elif isinstance(node, ir.Call):
            inner: Known = {}
            for parameter, argument in zip(node.function.parameters, node.arguments, strict=True):
                self.bind(parameter, argument, known, inner)
            if self.first_visit(node.function, *inner.items()):
                self.add(node.function.body, inner)
        else:
            if isinstance(node, ir.Can):
                self.enter_action(node.action, self.is_viewer(node.player, known))
            self.add(ir.children(node), known)

    def add_operands(self, node: ir.Expression, known: Known) -> None:
        """For a value that is only copied or counted: reading it is no leak, but its indexes are still searched."""
        self.add(ir.children(node) if isinstance(node, ir.Read | ir.Get) else [node], known)

    def bind(self, local: ir.Local, value: ir.Expression, known: Known, into: Known) -> None:
        if held := VIEWER if self.is_viewer(value, known) else self.secret(value, known):
            into[local] = held
        self.add_operands(value, known)

    def first_visit(self, *key: object) -> bool:
        before = len(self.visited)
        self.visited.add(key)
        return len(self.visited) > before

    def enter_action(self, action: ir.Action, is_viewer: bool) -> None:
        if self.first_visit(action, is_viewer):
            known: Known = {action.me: VIEWER} if is_viewer else {}
            if action.ensure:
                self.add([action.ensure], known | self.secret_copies(action.effect, dict(known)))
            self.add([*action.fields, *action.when], known)

    def secret_copies(self, effect: ir.Block, known: Known) -> Known:
        """The variables into which an effect stores a secret, which its `ensure` may then read."""
        for node in ir.walk(*effect):
            if isinstance(node, ir.Store | ir.Assign):
                search = SecretSearch(self.state, self.active_is_viewer)
                search.add([node.value], known)
                if secret := next(search.run(), None):
                    known[node.variable if isinstance(node, ir.Store) else node.local] = secret
        return known

    def is_viewer(self, node: ir.Expression, known: Known) -> bool:
        while isinstance(node, ir.Convert):
            node = node.value
        if isinstance(node, ir.Read):
            return self.active_is_viewer and node.variable is self.state.active
        return isinstance(node, ir.Get) and known.get(node.local) == VIEWER

    def secret(self, node: ir.Node, known: Known) -> ir.Read | None:
        """The read of a secret that this node is, or stands for."""
        if isinstance(node, ir.Read) and node.variable.seen_by != "everyone":
            is_own = node.variable.seen_by == "owner" and (
                self.state.returns.entries == 1 or self.is_viewer(node.indexes[0], known)
            )
            if not is_own:
                return node
        if isinstance(node, ir.Repeats):
            return next(filter(None, (self.secret(read, known) for read in self.compared(node))), None)
        held = known.get(node.local) if isinstance(node, ir.Get) else None
        held = known.get(node.variable) if isinstance(node, ir.Read) else held
        return held if isinstance(held, ir.Read) else None

    def compared(self, node: ir.Repeats) -> list[ir.Read]:
        """What `repeats` reads. It takes in every player's entries, so the node itself stands for the index."""
        return [ir.Read(each.type, each, (node,), span=node.span) for each in self.state.logs[node.log]]


def _sized_collection(node: ir.Node) -> ir.Expression | None:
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
