"""Warnings about secrets that leak: a player's legal moves, or the display, depend on what they may not see."""

from collections.abc import Iterable, Iterator

from gamedef.dsl import ir
from gamedef.dsl.diagnostics import Diagnostic, shortened
from gamedef.dsl.load import Definition
from gamedef.dsl.program import Decide, Program
from gamedef.dsl.types import Scalar, size_of

# What a local or a variable is known to hold: the viewer, or the read of a secret. A secret leaks only once it is used.
Known = dict[ir.Local | ir.Variable, ir.Read | str]
VIEWER = "viewer"


def leaks(definition: Definition) -> Iterator[Diagnostic]:
    program = definition.program
    choices = [step for step in program.steps if isinstance(step, Decide) and not step.chance]
    by_active_only: dict[ir.Action, bool] = {}  # whether it is only ever offered to the active player
    for step in choices:
        for offer in step.offers:
            by_active_only[offer.action] = by_active_only.get(offer.action, True) and step.me.variable is program.active
    for action, active_is_viewer in by_active_only.items():
        search = _LeakSearch(program, active_is_viewer)
        search.enter_action(action, is_viewer=True)
        for read in search.run():
            message = f"the legal moves of `{action.name}` give away the secret `{_secret_text(read)}`"
            help = "test it in `do` instead, pick blind with `chance`, or copy it into a public variable first"
            yield Diagnostic("W200", message, read.span, help, (_who_sees(read.variable),))
    search = _LeakSearch(program, active_is_viewer=False)
    for function in definition.display.functions:
        search.add(function.body, dict.fromkeys(function.parameters[:2], VIEWER))
    for read in search.run():
        help = "show the variable alone, which is drawn face down, or its `count(…)`"
        message = f"the display depends on the secret `{_secret_text(read)}`"
        yield Diagnostic("W201", message, read.span, help, (_who_sees(read.variable),))
    yield from _told_phases(definition)


def _told_phases(definition: Definition) -> Iterator[Diagnostic]:
    """A phase's line in the log shows that the phase ran, and for whom."""
    search = _LeakSearch(definition.program, active_is_viewer=False)
    for written in definition.checker.phases.written:
        if definition.prose.phases.get(written.phase):
            search.add(written.conditions, {})
    for read in search.run():
        message = f"whether this phase says anything gives away the secret `{_secret_text(read)}`"
        help = "move `says` to a phase that always runs, or copy the secret into a public variable first"
        yield Diagnostic("W202", message, read.span, help, (_who_sees(read.variable),))


def _secret_text(read: ir.Read) -> str:
    is_compared = any(isinstance(index, ir.Repeats) for index in read.indexes)
    return read.variable.name if is_compared else shortened(read.span.text) or read.variable.name


def _who_sees(variable: ir.Variable) -> str:
    if variable.role == "last":
        return "it is a parameter that its action's `seen_by` hides"
    return f"`{variable.name}` is seen by {'its owner alone' if variable.seen_by == 'owner' else 'nobody'}"


class _LeakSearch:
    """A taint analysis. It follows the viewer and secrets through calls, locals and `can`, and finds each use."""

    def __init__(self, program: Program, active_is_viewer: bool) -> None:
        self.program, self.active_is_viewer = program, active_is_viewer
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
            self.add([*action.parameters, *action.when], known)

    def secret_copies(self, effect: ir.Block, known: Known) -> Known:
        """The variables into which an effect stores a secret, which its `ensure` may then read."""
        for node in ir.walk(*effect):
            if isinstance(node, ir.Store | ir.Assign):
                search = _LeakSearch(self.program, self.active_is_viewer)
                search.add([node.value], known)
                if secret := next(search.run(), None):
                    known[node.variable if isinstance(node, ir.Store) else node.local] = secret
        return known

    def is_viewer(self, node: ir.Expression, known: Known) -> bool:
        while isinstance(node, ir.Convert):
            node = node.value
        if isinstance(node, ir.Read):
            return self.active_is_viewer and node.variable is self.program.active
        return isinstance(node, ir.Get) and known.get(node.local) == VIEWER

    def secret(self, node: ir.Node, known: Known) -> ir.Read | None:
        """The read of a secret that this node is, or stands for."""
        if isinstance(node, ir.Read) and node.variable.seen_by != "everyone":
            is_own = node.variable.seen_by == "owner" and (
                len(self.program.players) == 1 or self.is_viewer(node.indexes[0], known)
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
        return [ir.Read(each.type, each, (node,), span=node.span) for each in self.program.logs[node.log]]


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
