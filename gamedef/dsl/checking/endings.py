"""The `end` and `payoff` sections."""

from dataclasses import dataclass
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.builtins import everything
from gamedef.dsl.checking.coercion import convert, innermost, is_nothing, loop_over, mismatch
from gamedef.dsl.checking.context import Context, gather, items, part, text_of
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.program import EndRule
from gamedef.dsl.reading.nodes import Node
from gamedef.dsl.types import BOOL, INT, Scalar, SetOf, number

OUTCOMES = ("draw", "nobody", "everyone")


@dataclass
class Ending:
    rule: EndRule
    settle: ir.Block  # sets `winners` and `drawn`


def players_in(context: Context, value: ir.Expression, help: str = "") -> ir.Expression:
    """Those in the game, of a player or a collection of players."""
    found, playing = innermost(value.type), everything(context.player_type)
    if found.words is not context.player_type.words and not is_nothing(found):
        raise mismatch(value, "a player or a collection of players", help or "a piece or a cell has an `.owner`")
    if found.high <= context.player_type.high:
        return convert(context, value, playing.type)
    wide = SetOf(Scalar(found.words, 0, limits.PLAYERS - 1))
    present = ir.Combine(wide, "&", convert(context, value, wide), convert(context, playing, wide), span=value.span)
    return convert(context, context.folder(present), playing.type)


def check_endings(context: Context) -> list[Ending]:
    scope, endings = Scope(context, context.read(context.state.active)), []
    for node in items(context.section("end")):
        with context.reporting():
            when, settle = gather(partial(_when, scope, node), partial(_winner, scope, node))
            winner = part(node, "winner") or node
            rule = EndRule(text_of(part(node, "name")) or None, when, text_of(winner, winner.span.text), node.span)
            endings.append(Ending(rule, settle))
    return endings


def _when(scope: Scope, rule: Node) -> ir.Expression:
    return scope.condition(parse_expression(part(rule, "when") or rule))


def _winner(scope: Scope, rule: Node) -> ir.Block:
    return _settle(scope, parse_expression(part(rule, "winner") or rule))


def _settle(scope: Scope, tree: syntax.Expression) -> ir.Block:
    context, state, everyone = scope.context, scope.context.state, everything(scope.context.player_type)
    if isinstance(tree, syntax.Conditional):
        with context.deeper():
            test, then, otherwise = gather(
                partial(scope.condition, tree.condition),
                partial(_settle, scope, tree.then),
                partial(_settle, scope, tree.otherwise),
            )
        return (ir.If(((test, then),), otherwise),)
    drawn: ir.Expression
    if isinstance(tree, syntax.Name) and tree.name in OUTCOMES and not _names_players(scope, tree):
        winners: ir.Expression = ir.Const(everyone.type, 0) if tree.name == "nobody" else everyone
        drawn = ir.Const(BOOL, tree.name == "draw")
    else:
        winners = players_in(
            context, scope.value(tree), "write a player, such as `me`, or `draw`, `nobody` or `everyone`"
        )
        tied = ir.Compare(BOOL, "==", ir.Read(everyone.type, state.winners), everyone)
        drawn = tied if len(context.players) > 1 else ir.Const(BOOL, False)
    return ir.Store(state.winners, (), winners, span=tree.span), ir.Store(state.drawn, (), drawn)


def _names_players(scope: Scope, tree: syntax.Name) -> bool:
    """Whether the author's own name, which hides an outcome's, can be meant here."""
    known = scope.context.names.get(tree.name)
    if known is None or known.kind == "a define" and known.meaning().signature.parameters:
        return False
    return innermost(scope.value(tree).type).words is scope.context.player_type.words


def check_payoff(context: Context) -> ir.Block:
    """Sets `returns`, once the winners are known."""
    state, node = context.state, context.section("payoff")
    binding, me = loop_over(everything(context.player_type), "me")
    if node:
        value = Scope(context, me).value(parse_expression(node), INT)
    else:
        one, zero, less = (ir.Const(number(n, n), n) for n in (1, 0, -1))
        won = ir.Contains(BOOL, ir.Read(state.winners.type, state.winners), me)
        value = ir.Choose(number(-1, 1), ir.Read(BOOL, state.drawn), zero, ir.Choose(number(-1, 1), won, one, less))
    return (ir.For(binding.local, binding.source, (ir.Store(state.returns, (me,), value),)),)
