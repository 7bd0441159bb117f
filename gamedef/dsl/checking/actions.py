"""The `actions` section."""

from contextlib import suppress
from functools import cached_property, partial
from math import prod

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.coercion import holds_sets
from gamedef.dsl.checking.context import Context, check_name, each, entries, gather, items, part, text_of
from gamedef.dsl.checking.defines import function_of
from gamedef.dsl.checking.lasts import Lasts
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.statements import Body
from gamedef.dsl.diagnostics import Mistake, mistake, suggest
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_bindings, parse_block, parse_expression
from gamedef.dsl.reading.nodes import Node
from gamedef.dsl.source import Span
from gamedef.dsl.types import NONE, ListOf, Scalar, SetOf, size_of


def effect_of(scope: Scope, trees: syntax.Block) -> ir.Block:
    """A `do`. One that leaves early becomes a procedure, so that no back end meets a `return` outside one."""
    body = Body(scope, trees)
    block = body.check()
    if not body.returns:
        return block
    if valued := next((statement for statement in body.returns if statement.value), None):
        raise mistake("E331", "a `do` cannot return a value", valued.span, "write `return` alone to leave early")
    given = {name: value for name, value in scope.locals.items() if value}
    return (run_with(scope.context, trees, scope.me, given, trees[0].span),)


def run_with(
    context: Context, trees: syntax.Block, me: ir.Expression, given: dict[str, ir.Expression], span: Span
) -> ir.Statement:
    player, scope = Scope.with_own_me(context)
    parameters = [player, *(scope.bind(name, value.type) for name, value in given.items())]
    function = function_of("do", parameters, Body(scope, trees).check(), None, span)
    return ir.Do(ir.Call(NONE, function, (me, *given.values()), span=span), span=span)


class Actions:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.entries = {entry.key.text: entry for entry in entries(context.section("actions"))}
        self.names = {name: index for index, name in enumerate(self.entries)}
        self.lasts = Lasts(self)
        self._checked: dict[str, ir.Action | Mistake] = {}
        self._scopes: dict[str, Scope] = {}  # with each action's parameters
        self._heights: dict[str, int] = {}

    def _bindings(self, name: str) -> tuple[syntax.Binding, ...]:
        if self.context.was_dropped("actions", name, "with"):
            raise Mistake
        node = part(self.entries[name].value, "with")
        return self.context.once(("with", name), partial(parse_bindings, node)) if node and items(node) else ()

    def statements(self, name: str) -> syntax.Block:
        node = part(self.entries[name].value, "do")
        return self.context.once(("do", name), partial(parse_block, node)) if node and items(node) else ()

    @cached_property
    def parameter_names(self) -> dict[str, list[str]]:
        """The actions that have a parameter of each name."""
        found: dict[str, list[str]] = {}
        for name in self.names:
            with self.context.reporting():
                for binding in self._bindings(name):
                    found.setdefault(binding.name.name, []).append(name)
        return found

    def index_of(self, tree: syntax.Expression) -> int:
        if not isinstance(tree, syntax.Name):
            raise mistake(
                "E300", "an action's name is wanted here", tree.span, "write the bare name, with no parameters"
            )
        return self.index_named(tree.name, tree.span)

    def index_named(self, name: str, span: Span) -> int:
        if name in self.names:
            return self.names[name]
        if self.context.was_dropped("actions", name):
            raise Mistake
        raise mistake("E208", f"there is no action `{name}`", span, suggest(name, self.names))

    def legality(self, name: str, span: Span) -> ir.Action:
        """The action, checked as far as is needed to tell a legal move. Its `do` may then ask `can` of it."""
        context = self.context
        context.defines.refuse_circle(self, f"can({name})", span)
        if name not in self._checked:
            deepest, context.deepest = context.deepest, context.depth
            try:
                with context.defines.entering(self, f"can({name})", span), context.deeper():
                    self._checked[name] = self._check(name)
            except Mistake as found:
                self._checked[name] = found
            self._heights[name], context.deepest = context.deepest - context.depth, max(deepest, context.deepest)
        context.reach(context.depth + self._heights[name] + limits.PARAMETERS // 4)
        checked = self._checked[name]
        if isinstance(checked, Mistake):
            raise Mistake(*checked.diagnostics)
        return checked

    def _check(self, name: str) -> ir.Action:
        entry = self.entries[name]
        node, (me, scope), trees = entry.value, Scope.with_own_me(self.context), self._bindings(name)
        ensure = part(node, "ensure")

        def condition(written: Node) -> ir.Expression:
            return scope.condition(parse_expression(written))

        self._scopes[name] = scope
        _, parameters, when, effect, ensured = gather(
            partial(check_name, name, entry.key.span),
            partial(self._parameters, scope, trees),
            lambda: each(partial(condition, written) for written in items(part(node, "when"))),
            lambda: effect_of(scope, self.statements(name)) if ensure else (),
            lambda: condition(ensure) if ensure else None,
        )
        seen_by, about = self.seen_by(name), text_of(part(node, "about"))
        action = ir.Action(name, self.names[name], me, parameters, tuple(when), effect, ensured, seen_by, about)
        action.span = entry.key.span
        return action

    def _parameters(self, scope: Scope, trees: tuple[syntax.Binding, ...]) -> tuple[ir.Binding, ...]:
        bindings = each(partial(self._parameter, scope, tree, at) for at, tree in enumerate(trees))
        sizes = []
        for binding in bindings:
            source = binding.source
            if isinstance(source, ir.Const) and isinstance(source.type, SetOf | ListOf):
                sizes.append(
                    size_of(source.type, source.value) if isinstance(source.type, SetOf) else len({*source.value})
                )
            elif isinstance(source, ir.Range) and all(isinstance(end, ir.Const) for end in (source.first, source.last)):
                sizes.append(source.type.longest if isinstance(source.type, ListOf) else 0)
            else:
                break
            if prod(sizes) > limits.BINDINGS:
                message = f"{prod(sizes):,} ways to bind these parameters is past the limit of {limits.BINDINGS:,}"
                raise mistake("E504", message, binding.span, "split the move into several smaller decisions")
            if binding.filters:
                break
        return tuple(bindings)

    def _parameter(self, scope: Scope, tree: syntax.Binding, at: int) -> ir.Binding:
        name = tree.name.name
        if name in scope.locals:
            raise mistake("E201", f"there are two parameters called `{name}`", tree.name.span, "rename one")
        binding = scope.binding(tree, skip_none=True)
        if at == limits.PARAMETERS:
            message = f"an action may have {limits.PARAMETERS} parameters"
            raise mistake("E504", message, tree.span, "split the move into several smaller decisions")
        if holds_sets(binding.source.type):
            raise mistake("E300", "a parameter is a single value, not a set", tree.source.span, "pick a table's key")
        if isinstance(binding.local.type, Scalar) and not binding.local.type.bounded:
            help = "give the variable a range, such as `0..20`, or clamp the end: `1..min(…, 20)`"
            raise mistake("E310", f"`{name}` needs bounds, and these numbers have none", tree.source.span, help)
        return binding

    def check_all(self) -> dict[str, ir.Action]:
        """Those that are sound, by name."""
        sound = {}
        for name, entry in self.entries.items():
            with self.context.reporting():
                sound[name], _ = gather(partial(self.legality, name, entry.key.span), partial(self._add_effect, name))
        return sound

    def _add_effect(self, name: str) -> None:
        """The `do` of a wrong action is checked too, for mistakes of its own."""
        action, trees = self._checked[name], self.statements(name)
        if name in self._scopes and not part(self.entries[name].value, "ensure"):
            effect = effect_of(self._scopes[name], trees)
            if isinstance(action, ir.Action):
                action.effect = effect

    def seen_by(self, name: str) -> str:
        return text_of(part(self.entries[name].value, "seen_by"), "everyone")

    def trial_types(self, parameter: str) -> dict[str, Scalar]:
        """A parameter's type in each action where that can be told yet. Nothing of the trial is kept."""
        found, saved = {}, (self._checked, self._scopes)
        self._checked, self._scopes = dict(self._checked), dict(self._scopes)
        with self.context.defines.aside(), self.context.deeper():
            for action in self.parameter_names[parameter]:
                _, scope = Scope.with_own_me(self.context)
                for tree in self._bindings(action):
                    with suppress(Mistake):  # the action reports it when its own turn comes
                        type = scope.loop(tree.name, tree.source, skip_none=True)[0].type
                        if tree.name.name == parameter and isinstance(type, Scalar):
                            found[action] = type
                    if tree.name.name == parameter:
                        break
        self._checked, self._scopes = saved
        return found
