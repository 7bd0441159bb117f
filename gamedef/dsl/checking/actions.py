"""The `actions` section."""

from contextlib import suppress
from functools import cache, partial
from math import prod

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.builders import function_of
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.defines import DefineChecker
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.selections import (
    check_selection,
    fewest_moves,
    is_selection,
    refuse_before_last,
    selected_from,
)
from gamedef.dsl.checking.statements import BodyChecker
from gamedef.dsl.checking.symbols import check_name
from gamedef.dsl.checking.type_rules import holds_sets
from gamedef.dsl.diagnostics import Mistake, each, gather, mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_bindings, parse_block
from gamedef.dsl.reading.nodes import Mapping, Node, entries, is_set, items, part, text_of
from gamedef.dsl.source import Span
from gamedef.dsl.types import NONE, ListOf, Scalar, SetOf, Type, members

MAX_SELECTIONS = 500  # each is lowered to a few hundred nodes


def check_effect(scope: Scope, trees: syntax.Block) -> ir.Block:
    """Checks a `do`. One with a `return` becomes a procedure, so that back ends meet `return` only in functions."""
    body = BodyChecker(scope, trees)
    block = body.check()
    if not body.returns:
        return block
    if valued := next((statement for statement in body.returns if statement.value), None):
        raise mistake("E331", "a `do` cannot return a value", valued.span, "write `return` alone to leave early")
    given = {name: value for name, value in scope.locals.items() if value}
    return (as_procedure_call(scope, trees, given, trees[0].span),)


def as_procedure_call(caller: Scope, trees: syntax.Block, given: dict[str, ir.Expression], span: Span) -> ir.Statement:
    """Checks statements as a procedure of `me` and the given names, and calls it with their values."""
    me, scope = caller.for_function()
    parameters = [me, *(scope.bind(name, value.type) for name, value in given.items())]
    function = function_of("do", parameters, BodyChecker(scope, trees).check(), None, span)
    return ir.Do(ir.Call(NONE, function, (caller.me, *given.values()), span=span), span=span)


def written_audience(action: Node, parameter: str) -> Node | None:
    """The `seen_by` that applies to one parameter of an action."""
    node = part(action, "seen_by")
    return node.get(parameter) if isinstance(node, Mapping) and not is_set(node) else node


class ActionChecker:
    """Checks an action in two stages: first what makes a move legal, then its `do`, which may then use `can` on it."""

    def __init__(self, context: Context, defines: DefineChecker) -> None:
        self.context, self._defines = context, defines
        self.entries = {entry.key.text: entry for entry in entries(context.section("actions"))}
        self._checked: dict[str, tuple[ir.Action | Mistake, int]] = {}  # each with how deep it nests
        self._scopes: dict[str, Scope] = {}  # with each action's parameters
        self._selections: dict[syntax.Binding, int] = {}  # numbered as they are checked
        self._bindings, self.statements = cache(self._parse_with), cache(self._parse_do)

    def _parse_with(self, name: str) -> tuple[syntax.Binding, ...]:
        if self.context.errors.was_dropped("actions", name, "with"):
            raise Mistake
        node = part(self.entries[name].value, "with")
        return parse_bindings(node) if node else ()

    def _parse_do(self, name: str) -> syntax.Block:
        node = part(self.entries[name].value, "do")
        return parse_block(node) if node else ()

    def declare(self) -> None:
        for index, name in enumerate(self.entries):
            self.context.symbols.actions[name] = index
            with self.context.errors.catching():
                for binding in self._bindings(name):
                    self.context.symbols.actions_with_parameter.setdefault(binding.name.name, []).append(name)

    def legality(self, scope: Scope, name: str, span: Span) -> ir.Action:
        """The action after the first stage. It has its effect only if it has an `ensure`."""
        label = f"can({name})"
        self._defines.refuse_recursion(self, label, span)
        if name not in self._checked:
            self._checked[name] = self._defines.check_callee(self, label, partial(self._check_legality, scope, name))
        outcome, height = self._checked[name]
        self.context.nesting.reserve(height + limits.FIELDS // 4)  # and a little for the loops over parameters
        if isinstance(outcome, Mistake):
            raise Mistake(*outcome.diagnostics)
        return outcome

    def _check_legality(self, caller: Scope, name: str) -> ir.Action:
        entry, trees = self.entries[name], self._bindings(name)
        node, ensure = entry.value, part(entry.value, "ensure")
        me, scope = caller.for_function()
        self._scopes[name] = scope
        _, parameters, when, effect, ensured = gather(
            partial(check_name, name, entry.key.span),
            partial(self._parameters, scope, trees),
            lambda: each(partial(scope.condition, written) for written in items(part(node, "when"))),
            lambda: check_effect(scope, self.statements(name)) if ensure else (),
            lambda: scope.condition(ensure) if ensure else None,
        )
        index, about = scope.symbols.actions[name], text_of(part(node, "about"))
        seen_by = tuple(self.seen_by(name, tree.name.name) for tree in trees)
        return ir.Action(name, index, me, parameters, tuple(when), effect, ensured, seen_by, about, entry.key.span)

    def _parameters(self, scope: Scope, trees: tuple[syntax.Binding, ...]) -> tuple[ir.Binding, ...]:
        if trees and is_selection(scope, trees[-1]):
            self._count_selection(trees[-1])
        bindings = each(partial(self._parameter, scope, tree, at, tree is trees[-1]) for at, tree in enumerate(trees))
        sizes = []  # how many values each parameter has, up to the first for which only play can tell
        for binding in bindings:
            source = binding.source
            if isinstance(binding, ir.Selection):
                sizes.append(fewest_moves(binding))
            elif isinstance(source, ir.Const) and isinstance(source.type, SetOf | ListOf):
                sizes.append(len(set(members(source.type, source.value))))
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

    def _count_selection(self, tree: syntax.Binding) -> None:
        if (place := self._selections.setdefault(tree, len(self._selections))) >= MAX_SELECTIONS:
            message, help = f"{MAX_SELECTIONS} actions may take `some`", "let one action serve for several"
            raise mistake("E503", message, tree.span, help) if place == MAX_SELECTIONS else Mistake()

    def _parameter(self, scope: Scope, tree: syntax.Binding, at: int, is_last: bool) -> ir.Binding:
        name = tree.name.name
        if name in scope.locals:
            raise mistake("E201", f"there are two parameters called `{name}`", tree.name.span, "rename one")
        if (is_several := is_selection(scope, tree)) and not is_last:
            scope.locals[name] = None
            raise refuse_before_last(tree)
        binding = check_selection(scope, tree) if is_several else scope.binding(tree, skip_none=True)
        if at == limits.PARAMETERS:
            message = f"an action may have {limits.PARAMETERS} parameters"
            raise mistake("E504", message, tree.span, "split the move into several smaller decisions")
        if holds_sets(binding.source.type):
            raise mistake("E300", "a parameter is a single value, not a set", tree.source.span, "pick a table's key")
        if isinstance(binding.local.type, Scalar) and not binding.local.type.bounded:
            help = "give the variable a range, such as `0..20`, or clamp the end: `1..min(…, 20)`"
            raise mistake("E310", f"`{name}` needs bounds, and these numbers have none", tree.source.span, help)
        return binding

    def check_all(self, scope: Scope) -> dict[str, ir.Action]:
        """The actions that have no errors, by name."""
        actions = {}
        for name, entry in self.entries.items():
            with self.context.errors.catching():
                legality = partial(self.legality, scope, name, entry.key.span)
                actions[name], _ = gather(legality, partial(self._add_effect, name))
        return actions

    def _add_effect(self, name: str) -> None:
        """The second stage. It runs even if the first failed, to find errors of its own."""
        (action, _), trees = self._checked[name], self.statements(name)
        if name in self._scopes and not part(self.entries[name].value, "ensure"):
            effect = check_effect(self._scopes[name], trees)
            if isinstance(action, ir.Action):
                action.effect = effect

    def seen_by(self, name: str, parameter: str) -> str:
        """For an expression it gives `nobody`, which stands until `audiences.py` has checked that."""
        node = written_audience(self.entries[name].value, parameter)
        word = text_of(node) if node else "everyone"
        return word if word in ("everyone", "me") else "nobody"

    def parameter_types(self, caller: Scope, parameter: str) -> dict[str, Type]:
        """A parameter's type in each action where it can be found yet. Nothing that is checked on the way is kept."""
        found, saved = dict[str, Type](), (self._checked, self._scopes)
        self._checked, self._scopes = dict(self._checked), dict(self._scopes)
        with self._defines.isolated(), self.context.nesting.deeper():
            for action in caller.symbols.actions_with_parameter[parameter]:
                _, scope = caller.for_function()
                for tree in self._bindings(action):
                    with suppress(Mistake):  # it is reported when the action itself is checked
                        if not is_selection(scope, tree):
                            type = scope.bind_loop(tree, skip_none=True)[0].type
                            if tree.name.name == parameter and isinstance(type, Scalar):
                                found[action] = type
                        elif tree.name.name == parameter:
                            found[action] = selected_from(scope, tree).type
                    if tree.name.name == parameter:
                        break
        self._checked, self._scopes = saved
        return found
