"""The `end` and `payoff` sections."""

from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.builders import full_set, int_const, loop_over, read, store
from gamedef.dsl.checking.coercion import as_set, convert, look_up
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.symbols import Kind
from gamedef.dsl.checking.teams import is_team
from gamedef.dsl.checking.type_errors import mismatch
from gamedef.dsl.checking.type_rules import innermost, is_nothing
from gamedef.dsl.diagnostics import gather
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.program import EndRule
from gamedef.dsl.reading.nodes import Node, part, text_of
from gamedef.dsl.types import BOOL, INT, Scalar, SetOf, number

OUTCOMES = ("draw", "nobody", "everyone")


def as_players(context: Context, value: ir.Expression, help: str) -> ir.Expression:
    """A player, a team, or a collection of either, as a set of the players who are in the game."""
    found, playing = innermost(value.type), full_set(context.symbols.player_type)
    if is_team(context.symbols, found):
        binding, team = loop_over(as_set(context, value))
        members = look_up(context, context.symbols.attributes[found.words]["members"], team, span=value.span)
        return context.fold(ir.Reduce(playing.type, "union", (binding,), members, span=value.span))
    if found.words is not context.symbols.player_type.words and not is_nothing(found):
        raise mismatch(value, "a player or a collection of players", help)
    if found.high <= context.symbols.player_type.high:
        return convert(context, value, playing.type)
    wide = SetOf(Scalar(found.words, 0, limits.PLAYERS - 1))
    present = ir.Combine(wide, "&", convert(context, value, wide), convert(context, playing, wide), span=value.span)
    return convert(context, context.fold(present), playing.type)


def check_end_rule(scope: Scope, node: Node) -> EndRule:
    winner = part(node, "winner") or node
    when, set_result = gather(
        lambda: scope.condition(part(node, "when") or node), lambda: _set_result(scope, parse_expression(winner))
    )
    return EndRule(text_of(part(node, "name")) or None, when, text_of(winner, winner.span.text), set_result, node.span)


def _set_result(scope: Scope, tree: syntax.Expression) -> ir.Block:
    context, state, everyone = scope.context, scope.context.state, full_set(scope.symbols.player_type)
    if isinstance(tree, syntax.Conditional):
        with context.nesting.deeper():
            test, then, otherwise = gather(
                partial(scope.condition, tree.condition),
                partial(_set_result, scope, tree.then),
                partial(_set_result, scope, tree.otherwise),
            )
        return (ir.If(((test, then),), otherwise),)
    drawn: ir.Expression
    if isinstance(tree, syntax.Name) and tree.name in OUTCOMES and not _names_players(scope, tree):
        winners: ir.Expression = ir.Const(everyone.type, 0) if tree.name == "nobody" else everyone
        drawn = ir.Const(BOOL, tree.name == "draw")
    else:
        help = "write a player, such as `me`, or `draw`, `nobody` or `everyone`"
        winners, symbols = as_players(context, value := scope.value(tree), help), context.symbols
        sides = sum(map(bool, symbols.teams.values())) if is_team(symbols, value.type) else len(symbols.players)
        drawn = ir.Compare(BOOL, "==", read(state.winners), everyone) if sides > 1 else ir.Const(BOOL, False)
    return ir.Store(state.winners, (), winners, span=tree.span), store(state.drawn, drawn)


def _names_players(scope: Scope, tree: syntax.Name) -> bool:
    """Whether the author has declared this outcome's name, such as `draw`, as something that gives players."""
    symbol = scope.symbols.names.get(tree.name)
    if symbol is None or symbol.kind is Kind.DEFINE and symbol.meaning().signature.parameters:
        return False
    return innermost(scope.value(tree).type).words is scope.symbols.player_type.words


def check_payoff(scope: Scope) -> ir.Block:
    """The statements that set `returns`, once the winners are known."""
    state, node = scope.context.state, scope.context.section("payoff")
    binding, me = loop_over(full_set(scope.symbols.player_type), "me")
    if node:
        value = scope.with_me(me).value(parse_expression(node), INT)
    else:
        win, draw, loss = map(int_const, (1, 0, -1))
        won = ir.Contains(BOOL, read(state.winners), me)
        value = ir.Choose(number(-1, 1), read(state.drawn), draw, ir.Choose(number(-1, 1), won, win, loss))
    return (ir.For(binding.local, binding.source, (store(state.returns, value, me),)),)
