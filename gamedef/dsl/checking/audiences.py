"""Checks each `seen_by` that is an expression. No rule depends on one, so this comes after the rules."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from gamedef.dsl import ir
from gamedef.dsl.checking.actions import written_audience
from gamedef.dsl.checking.builders import full_set, function_of, reference
from gamedef.dsl.checking.end_rules import as_players
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.secrecy import first_secret
from gamedef.dsl.checking.symbols import SymbolTable
from gamedef.dsl.checking.teams import is_team
from gamedef.dsl.checking.type_rules import innermost
from gamedef.dsl.diagnostics import Mistake, gather, mistake, nearest, shortened, suggest
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.parsing.tokens import is_name
from gamedef.dsl.reading.nodes import Node, Text, entries, is_empty, is_set, part, text_of
from gamedef.dsl.types import Scalar

PUBLIC_FIRST = "so that everyone knows who sees what, decide it by something public"
GIVES_PLAYERS = "write `everyone`, `nobody`, or an expression that gives players"
# What an author may write for a whole `seen_by`, and what says that here. SELF is `owner` or `me`.
_MEANT = {
    "everyone": ("all", "true", "yes", "public", "everybody", "anyone", "all players"),
    "nobody": ("false", "no", "no one", "noone", "no_one", "hidden", "secret"),
    "SELF": ("owner", "self", "own", "player", "private", "viewer"),
    "players - SELF": ("others", "opponents", "not owner", "not me", "everyone else"),
    "SELF.team": ("my_team", "partner", "partners", "teammates"),
}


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
        if _is_owner(symbols, type):
            scope.locals["owner"] = reference(local)
        elif symbols.is_cell(type):
            scope.locals["c"] = reference(local)
    if text_of(node) == "owner" and "owner" not in scope.locals:
        raise mistake("E405", f"`{variable.name}` has no owner", node.span, "give it `per: player`")
    try:
        players = _players(scope, node, "owner")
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
            raise _who_sees(entry.key)
    me, scope = outer.for_function()
    given = [scope.bind(binding.local.name, binding.local.type) for binding in action.parameters]
    hidden = [local for local, word in zip(given, action.seen_by, strict=True) if word != "everyone"]
    scope.locals.update({local.name: ir.Get(local.type, local) for local in hidden})  # even one that has one value
    not_players = {local.name for local in given if not _is_owner(outer.symbols, innermost(local.type))}

    def audience(node: Node | None) -> ir.SeenBy:
        word = text_of(node) if node else "everyone"
        if not node or word in ("everyone", "me", "nobody"):
            return word
        named = [entry.key for entry in entries(node) if entry.key.text in not_players]
        if named and node is whole:
            raise _who_sees(named[0])
        players = _players(scope, node, "me")
        if use := _read_of(players, hidden):
            help = f"let everyone see it: write `seen_by` as a mapping that leaves `{use.local.name}` out"
            raise mistake("E450", f"`seen_by` cannot read the hidden parameter `{use.local.name}`", use.span, help)
        return function_of("seen_by", [me, *given], (ir.Return(players),), players.type, node.span)

    nodes = [written_audience(written, name) for name in names]
    checked = {node: audience(node) for node in dict.fromkeys(nodes or [written_audience(written, "")])}
    action.seen_by = tuple(checked[node] for node in nodes)


def _is_owner(symbols: SymbolTable, type: Scalar) -> bool:
    return type.words is symbols.player_type.words or is_team(symbols, type)


def _who_sees(parameter: Text) -> Mistake:
    message = f"this does not say who sees `{parameter.text}`"
    return mistake("E451", message, parameter.span, f"write `{parameter.text}: me`")


def _players(scope: Scope, node: Node, own: str) -> ir.Expression:
    """`own` is the name for the player that it is about: `owner` or `me`."""
    if "everyone" not in scope.symbols.names:
        scope.locals.setdefault("everyone", full_set(scope.symbols.player_type))
    try:
        players = _branches(scope, parse_expression(node))
    except Mistake as error:
        if not error.diagnostics or text_of(node) in scope.symbols.names or not (meant := _meant(text_of(node), own)):
            raise
        message = f"`seen_by` cannot be `{shortened(text_of(node))}`"
        raise mistake("E104", message, node.span, f"write `{meant}`") from None
    if secret := first_secret(scope.context.state, players):
        message = f"`seen_by` cannot read the secret `{secret.variable.name}`"
        if secret.span.file is node.span.file and node.span.start <= secret.span.start < node.span.end:
            raise mistake("E450", message, secret.span, PUBLIC_FIRST)
        raise mistake("E450", message, node.span, PUBLIC_FIRST, [f"it is read at {secret.span}"])
    return players


def _branches(scope: Scope, tree: syntax.Expression) -> ir.Expression:
    """As in `winner`, one branch of a conditional may give players and the other a team."""
    if not isinstance(tree, syntax.Conditional):
        return as_players(scope.context, scope.value(tree), GIVES_PLAYERS)
    with scope.context.nesting.deeper():
        test, then, otherwise = gather(
            partial(scope.condition, tree.condition),
            partial(_branches, scope, tree.then),
            partial(_branches, scope, tree.otherwise),
        )
    chosen = ir.Choose(then.type, test, then, otherwise, span=tree.span)
    return (chosen.then if test.value else chosen.otherwise) if isinstance(test, ir.Const) else chosen


def _meant(text: str, own: str) -> str:
    """The `seen_by` that some wrong text probably stands for, or nothing."""
    text = " ".join(text.split())
    if re.fullmatch(r"[\w.]+((, ?| and | or )[\w.]+)+", text):
        return f"[{', '.join(re.split(', ?| and | or ', text))}]"
    meant = next((ours for ours, theirs in _MEANT.items() if text.lower() in theirs), "").replace("SELF", own)
    return meant or is_name(text) and nearest(text, ["everyone", "nobody", own]) or ""


def _read_of(expression: ir.Expression, locals: list[ir.Local]) -> ir.Get | None:
    return next((node for node in ir.walk(expression) if isinstance(node, ir.Get) and node.local in locals), None)
