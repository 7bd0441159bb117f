"""Calls of a name that is not a function: `pawn(me)` makes a piece, and `card(7, clubs)` a card."""

from functools import partial

from gamedef.dsl import ir
from gamedef.dsl.checking.builtins.board import owner_argument
from gamedef.dsl.checking.builtins.table import BUILTINS, wrong_argument_count
from gamedef.dsl.checking.coercion import look_up
from gamedef.dsl.checking.prelude import prelude
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.symbols import Kind
from gamedef.dsl.diagnostics import each, listing, mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.types import INT, BagOf


def construct(scope: Scope, call: syntax.Call, meaning: ir.Expression | ir.Variable) -> ir.Expression:
    symbols, name = scope.symbols, call.function.name
    symbol = None if name in scope.locals else symbols.names.get(name)
    if symbol and isinstance(meaning, ir.Const):
        if symbol.kind is Kind.PIECE_KIND:
            return _piece(scope, name, call)
        if isinstance(meaning.type, BagOf) and (words := meaning.type.element.words) in symbols.card_constructors:
            return _card(scope, symbols.card_constructors[words], list(symbols.attributes[words]), call)
    description = symbol.description if symbol else "a local name" if name in scope.locals else "a value"
    help = f"write `{name}` alone"
    if name in BUILTINS or name in prelude():
        help = f"it hides the built-in `{name}`: rename yours"
    elif name == "team" and symbols.teams and call.arguments:
        help = f"write `{call.arguments[0].span.text}.team`"
    elif symbol and symbol.kind is Kind.TABLE or isinstance(meaning, ir.Variable) and meaning.per:
        help = f"look things up with square brackets: `{name}[…]`"
    raise mistake("E303", f"`{name}` is {description}, and takes no arguments", call.span, help)


def _piece(scope: Scope, kind: str, call: syntax.Call) -> ir.Expression:
    if len(call.arguments) != 1:
        raise wrong_argument_count(f"{kind}(player)", len(call.arguments), call.span)
    context, symbols = scope.context, scope.symbols
    owned = {(piece.owner,): at for at, piece in enumerate(symbols.pieces) if piece.kind == kind}
    make = partial(ir.LookupTable, kind, (symbols.player_type,), symbols.piece_type.or_none(), owned, None)
    table = context.cached_table(("owned", kind), make)
    return look_up(context, table, owner_argument(scope, call.arguments[0]), span=call.span)


def _card(scope: Scope, table: ir.LookupTable, attributes: list[str], call: syntax.Call) -> ir.Expression:
    if len(call.arguments) != len(attributes):
        raise wrong_argument_count(f"{table.name}({', '.join(attributes)})", len(call.arguments), call.span)
    wanted = [key.or_none() if key.words else INT.or_none() for key in table.keys]
    keys = each(partial(scope.value, tree, type) for tree, type in zip(call.arguments, wanted, strict=True))
    card = look_up(scope.context, table, *keys, span=call.span)
    literal = all(isinstance(tree, syntax.Literal | syntax.Name) for tree in call.arguments) and not scope.locals
    if literal and isinstance(card, ir.Const) and card.value is None:
        raise mistake("E300", f"`{table.name}` has no such card", call.span, f"check its {listing(attributes)}")
    return card
