"""Warnings for a secret that a player's list of moves, or the display, depends on."""

from collections.abc import Iterable, Iterator

from gamedef.dsl import ir
from gamedef.dsl.diagnostics import Diagnostic, shortened
from gamedef.dsl.load import Definition
from gamedef.dsl.program import Decide, Program
from gamedef.dsl.types import Scalar, size_of

# What a local or a variable is known to hold: the player who is looking, or a secret that is harmless until it is used.
Known = dict[ir.Local | ir.Variable, "ir.Read | str"]
VIEWER = "viewer"


def leaks(definition: Definition) -> Iterator[Diagnostic]:
    program = definition.program
    choices = [step for step in program.steps if isinstance(step, Decide) and not step.chance]
    in_turn = {offer.action: True for step in choices for offer in step.offers}
    in_turn |= {
        offer.action: False for step in choices if step.me.variable is not program.active for offer in step.offers
    }
    for action, only_in_turn in in_turn.items():
        search = _Search(program, only_in_turn)
        search.enter_action(action, is_viewer=True)
        for read in search.run():
            message = f"the legal moves of `{action.name}` give away the secret `{_shown(read)}`"
            remedy = "test it in `do` instead, pick blind with `chance`, or copy it into a public variable first"
            yield Diagnostic("W200", message, read.span, remedy, (_who_sees(read.variable),))
    search = _Search(program, active_is_viewer=False)
    for function in definition.display.functions:
        search.add(function.body, dict.fromkeys(function.parameters[:2], VIEWER))
    for read in search.run():
        remedy = "show the variable alone, which is drawn face down, or its `count(…)`"
        message = f"the display depends on the secret `{_shown(read)}`"
        yield Diagnostic("W201", message, read.span, remedy, (_who_sees(read.variable),))


def _shown(read: ir.Read) -> str:
    return shortened(read.span.text) or read.variable.name


def _who_sees(variable: ir.Variable) -> str:
    if variable.role == "last":
        return "it is a parameter that its action's `seen_by` hides"
    return f"`{variable.name}` is seen by {'its owner alone' if variable.seen_by == 'owner' else 'nobody'}"


class _Search:
    """Follows the viewer through calls, locals and `can`, and finds each use of what they may not see."""

    def __init__(self, program: Program, active_is_viewer: bool) -> None:
        self.program, self.active_is_viewer = program, active_is_viewer
        self.pending: list[tuple[ir.Node, Known]] = []
        self.entered: set[object] = set()

    def add(self, nodes: Iterable[ir.Node], known: Known) -> None:
        self.pending += reversed([(node, known) for node in nodes])

    def run(self) -> Iterator[ir.Read]:
        while self.pending:
            node, known = self.pending.pop()
            if secret := self.secret(node, known):
                yield secret
            self.look_inside(node, known)

    def look_inside(self, node: ir.Node, known: Known) -> None:
        if measured := _measured(node):
            self.add_unused(measured, known)
        elif isinstance(node, ir.Assign) and not node.local.reassigned:
            self.bind(node.local, node.value, known, known)
        elif isinstance(node, ir.Call):
            inner: Known = {}
            for parameter, argument in zip(node.function.parameters, node.arguments, strict=True):
                self.bind(parameter, argument, known, inner)
            if self.is_new(node.function, *inner.items()):
                self.add(node.function.body, inner)
        else:
            if isinstance(node, ir.Can):
                self.enter_action(node.action, self.is_viewer(node.player, known))
            self.add(ir.children(node), known)

    def add_unused(self, node: ir.Expression, known: Known) -> None:
        """Looks at how a value is found, though nothing is yet made of the value itself."""
        if isinstance(node, ir.Read | ir.Get):
            self.add(ir.children(node), known)
        else:
            self.add([node], known)

    def bind(self, local: ir.Local, value: ir.Expression, known: Known, into: Known) -> None:
        if held := VIEWER if self.is_viewer(value, known) else self.secret(value, known):
            into[local] = held
        self.add_unused(value, known)

    def is_new(self, *key: object) -> bool:
        before = len(self.entered)
        self.entered.add(key)
        return len(self.entered) > before

    def enter_action(self, action: ir.Action, is_viewer: bool) -> None:
        if self.is_new(action, is_viewer):
            known: Known = {action.me: VIEWER} if is_viewer else {}
            if action.ensure:
                self.add([action.ensure], known | self.copies(action.effect, dict(known)))
            self.add([*action.parameters, *action.when], known)

    def copies(self, effect: ir.Block, known: Known) -> Known:
        """The variables into which an effect stores a secret, which its `ensure` may then read."""
        for node in ir.walk(*effect):
            if isinstance(node, ir.Store | ir.Assign):
                search = _Search(self.program, self.active_is_viewer)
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
        held = known.get(node.local) if isinstance(node, ir.Get) else None
        held = known.get(node.variable) if isinstance(node, ir.Read) else held
        return held if isinstance(held, ir.Read) else None


def _measured(node: ir.Node) -> ir.Expression | None:
    """The collection of which this node asks only the size, which everyone sees."""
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
