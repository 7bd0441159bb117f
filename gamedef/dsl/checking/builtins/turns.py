"""The built-in names about players, turns, the moves so far, and whole variables."""

from dataclasses import replace
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.builders import full_set, int_const
from gamedef.dsl.checking.coercion import convert, look_up
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.routine_errors import refuse_routine
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.diagnostics import each, mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, SetOf, number

Tree = syntax.Expression


def engine_variable(name: str, scope: Scope, span: Span) -> ir.Expression:
    return scope.context.state.read(getattr(scope.context.state, name))


def players(scope: Scope, span: Span) -> ir.Expression:
    return full_set(scope.symbols.player_type)


def nobody(scope: Scope, span: Span) -> ir.Expression:
    return ir.Const(SetOf(scope.symbols.player_type), 0)


def draw(scope: Scope, span: Span) -> ir.Expression:
    if len(scope.symbols.players) < 2:
        raise mistake("E300", "with one player, `draw` can only stand directly in `winner`", span, "move it there")
    return players(scope, span)


def seat_beside(offset: int, scope: Scope, span: Span, player: Tree | None = None) -> ir.Expression:
    """`after(player)`, `before(player)`, and `other`, which is `after(me)`."""
    return neighbour(scope.context, scope.value(player) if player else replace(scope.me, span=span), offset, span)


def neighbour(context: Context, player: ir.Expression, offset: int, span: Span) -> ir.Expression:
    """The player in the next seat (`offset` 1) or the previous one (-1). `none` for a player who sits out."""
    type, name = context.symbols.player_type, "after" if offset > 0 else "before"
    seats = {(seat,): (seat + offset) % type.size for seat in type.values}
    table = context.cached_table(name, lambda: ir.LookupTable(name, (type,), type.or_none(), seats, None))
    any_player = replace(type, high=limits.PLAYERS, optional=True)
    return look_up(context, table, convert(context, player, any_player), span=span)


def bare_last(scope: Scope, span: Span) -> ir.Expression:
    """`last.NAME` is checked as an attribute, and never comes here."""
    help = "name a parameter, as in `last.to`; the last item of a list is `top(…)`"
    raise mistake("E303", "`last` cannot stand alone", span, help)


def action_named(context: Context, name: str, span: Span) -> int:
    if name not in context.symbols.actions and not context.errors.was_dropped("actions", name):
        refuse_routine(context, name, span, "an action")
    return context.symbols.action_index(name, span)


def _action(scope: Scope, tree: Tree) -> tuple[str, int]:
    if not isinstance(tree, syntax.Name):
        raise mistake("E300", "an action's name is wanted here", tree.span, "write the bare name, with no parameters")
    return tree.name, action_named(scope.context, tree.name, tree.span)


def played(scope: Scope, span: Span, action: Tree, player: Tree | None = None) -> ir.Expression:
    state, (_, index) = scope.context.state, _action(scope, action)
    same_action = ir.Compare(BOOL, "==", state.read(state.played), int_const(index))
    if not player:
        return same_action
    who = scope.value(player, replace(scope.symbols.player_type, high=limits.PLAYERS, optional=True))
    return ir.Logic(BOOL, "and", (same_action, ir.Compare(BOOL, "==", state.read(state.played_by), who)))


def can(scope: Scope, span: Span, action: Tree, player: Tree | None = None) -> ir.Expression:
    name, _ = _action(scope, action)
    who = convert(scope.context, scope.value(player), scope.symbols.player_type, "have a move") if player else scope.me
    return ir.Can(BOOL, scope.recursion.check_legality(scope, name, span), who)


def _variable(scope: Scope, tree: Tree, builtin: str) -> ir.Variable:
    variable = scope.recursion.resolve_name(scope, tree) if isinstance(tree, syntax.Name) else None
    if not isinstance(variable, ir.Variable):
        help = "leave the index out, as it takes every entry" if isinstance(tree, syntax.Index) else ""
        help += ", or assign the one entry" * (bool(help) and builtin == "reset")
        message = f"`{builtin}` takes the bare names of variables"
        raise mistake("E300", message, tree.span, help or "name one from `state`")
    return variable


def reset(scope: Scope, span: Span, *trees: Tree) -> ir.Statement:
    variables = each(partial(_variable, scope, tree, "reset") for tree in trees)
    return ir.If(((ir.Const(BOOL, True), tuple(ir.Reset(variable, span=span) for variable in variables)),))


def repeats(scope: Scope, span: Span, *trees: Tree) -> ir.Expression:
    state = scope.context.state
    named = [_variable(scope, tree, "repeats") for tree in trees]
    variables = {variable for variable in named if not variable.lasts_turn}  # the others start every turn alike
    log = tuple(sorted(variables, key=lambda variable: variable.name))
    if log not in state.logs:
        if state.frozen:
            help = "use it in an end rule or an `ensure` first"
            raise mistake("E332", "the game does not keep count of these repeats", span, help)
        state.logs.append(log)
    return ir.Repeats(number(0, limits.INT_MAX), state.logs.index(log))
