"""Checks each `seen_by` that is an expression. No rule depends on one, so this comes after the rules."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from gamedef.dsl import ir
from gamedef.dsl.checking.actions import written_audience
from gamedef.dsl.checking.builders import full_set, function_of, reference
from gamedef.dsl.checking.end_rules import as_players
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.secrecy import first_secret
from gamedef.dsl.checking.teams import is_team
from gamedef.dsl.diagnostics import Mistake, mistake, shortened, suggest
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.reading.nodes import Node, entries, is_empty, is_set, part, text_of

PUBLIC_FIRST = "so that everyone knows who sees what, decide it by something public"


def check_audiences(scope: Scope, actions: Iterable[ir.Action]) -> None:
    errors = scope.context.errors
    errors.try_each(partial(_check_variable, scope), scope.context.state.declared.values())
    errors.try_each(partial(_check_action, scope), actions)


def _check_variable(outer: Scope, variable: ir.Variable) -> None:
    node, symbols = outer.context.section("state", variable.name, "seen_by"), outer.symbols
    if node is None or text_of(node) == variable.seen_by:
        return
    me, scope = outer.for_function()
    indexes = [ir.Local("index", type) for type in variable.per]
    for local, type in reversed(list(zip(indexes, variable.per, strict=True))):  # so that the first of each kind wins
        if type.words is symbols.player_type.words or is_team(symbols, type):
            scope.locals["owner"] = reference(local)
        elif symbols.is_cell(type):
            scope.locals["c"] = reference(local)
    if text_of(node) == "owner" and "owner" not in scope.locals:
        raise mistake("E405", f"`{variable.name}` has no owner", node.span, "give it `per: player`")
    try:
        players = _players(scope, node)
    except Mistake as error:
        lacks = {"owner": "give the variable `per: player`", "c": "give the variable `per: cell`"}
        helped = (replace(d, help=lacks.get(d.span.text, d.help)) if d.code == "E203" else d for d in error.diagnostics)
        raise Mistake(*helped) from None
    if use := _read_of(players, [me]):
        help = "write `owner` for the player whose entry it is, or `active` for the one whose turn it is"
        raise mistake("E450", "nobody is `me` when a variable is looked at", use.span, help)
    variable.seen_by = function_of("seen_by", indexes, (ir.Return(players),), players.type, node.span)


def _check_action(outer: Scope, action: ir.Action) -> None:
    written = outer.context.section("actions", action.name)
    if not written or not (whole := part(written, "seen_by")):
        return
    names = [binding.local.name for binding in action.parameters]
    for entry in () if is_set(whole) else entries(whole):
        if entry.key.text not in names:
            message = f"`{action.name}` has no parameter `{shortened(entry.key.text)}`"
            help = suggest(entry.key.text, names) if names else "remove `seen_by`"
            raise mistake("E451", message, entry.key.span, help)
        if is_empty(entry.value):
            raise mistake("E451", f"who sees `{entry.key.text}`?", entry.key.span, f"write `{entry.key.text}: me`")
    me, scope = outer.for_function()
    given = [scope.bind(binding.local.name, binding.local.type) for binding in action.parameters]
    hidden = [local for local, word in zip(given, action.seen_by, strict=True) if word != "everyone"]
    scope.locals.update({local.name: ir.Get(local.type, local) for local in hidden})  # even one that has one value

    def audience(node: Node | None) -> ir.SeenBy:
        word = text_of(node) if node else "everyone"
        if not node or word in ("everyone", "me", "nobody"):
            return word
        players = _players(scope, node)
        if use := _read_of(players, hidden):
            help = f"let everyone see it: write `seen_by` as a mapping that leaves `{use.local.name}` out"
            raise mistake("E450", f"`seen_by` cannot read the hidden parameter `{use.local.name}`", use.span, help)
        return function_of("seen_by", [me, *given], (ir.Return(players),), players.type, node.span)

    nodes = [written_audience(written, name) for name in names]
    checked = {node: audience(node) for node in dict.fromkeys(nodes or [written_audience(written, "")])}
    action.seen_by = tuple(checked[node] for node in nodes)


def _players(scope: Scope, node: Node) -> ir.Expression:
    context = scope.context
    if "everyone" not in scope.symbols.names:
        scope.locals.setdefault("everyone", full_set(scope.symbols.player_type))
    help = "write `everyone`, `nobody`, or an expression that gives players"
    players = as_players(context, scope.value(parse_expression(node)), help)
    if secret := first_secret(context.state, players):
        message = f"`seen_by` cannot read the secret `{secret.variable.name}`"
        raise mistake("E450", message, secret.span, PUBLIC_FIRST)
    return players


def _read_of(expression: ir.Expression, locals: list[ir.Local]) -> ir.Get | None:
    return next((node for node in ir.walk(expression) if isinstance(node, ir.Get) and node.local in locals), None)
