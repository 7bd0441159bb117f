"""The built-in names about cells, pieces and directions, and the checks of their arguments."""

from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.builders import evaluate_once, full_set, int_const, loop_over
from gamedef.dsl.checking.coercion import adapt, as_set, convert, look_up
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.symbols import SymbolTable
from gamedef.dsl.checking.type_errors import mismatch
from gamedef.dsl.checking.type_rules import innermost, is_nothing
from gamedef.dsl.diagnostics import each, mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, Scalar, SetOf, describe, number, pack

Tree = syntax.Expression


def as_one_or_set(context: Context, value: ir.Expression, type: Scalar) -> ir.Expression:
    """A single value of that type, `none`, or a set of such values."""
    if adapt(context, value, type.words) is None:
        wanted = f"{describe(type)} or {describe(SetOf(type))}"
        raise mismatch(value, wanted, _argument_help(context.symbols, value, type))
    return convert(context, value, type.or_none() if isinstance(value.type, Scalar) else SetOf(type))


def _argument_help(symbols: SymbolTable, value: ir.Expression, wanted: Scalar) -> str:
    if (symbol := symbols.names.get(value.span.text)) and symbols.direction_named(value.span.text):
        return f"it is {symbol.description} of yours, which hides the direction: rename it"
    on_cells = (symbols.player_type.words, symbols.kind_type.words, symbols.piece_type.words)
    if symbols.is_cell(wanted) and innermost(value.type).words in on_cells:
        return f"the cells that hold it are `holding({value.span.text})`"
    return "check the order of the arguments"


def as_piece(context: Context, value: ir.Expression, suggested_owner: str = "me") -> ir.Expression:
    if isinstance(value.type, Scalar) and value.type.words is context.symbols.kind_type.words:
        raise mismatch(value, "a piece", f"say whose it is: `{value.span.text}({suggested_owner})`")
    return convert(context, value, context.symbols.piece_type.or_none())


def directions_argument(scope: Scope, tree: Tree) -> ir.Expression:
    value = scope.value(tree)
    if not scope.symbols.require_board(value.span).directions:
        raise mistake("E207", "a graph has no directions", value.span, "follow its links with `around(…)`")
    return as_one_or_set(scope.context, value, scope.symbols.direction_type)


def owner_argument(scope: Scope, tree: Tree) -> ir.Expression:
    return convert(scope.context, scope.value(tree), scope.symbols.player_type.or_none(), "own a piece")


def _cells_argument(scope: Scope, tree: Tree) -> ir.Expression:
    scope.symbols.require_board(tree.span)
    return as_one_or_set(scope.context, scope.value(tree), scope.symbols.cell_type)


def cells(scope: Scope, span: Span) -> ir.Expression:
    scope.symbols.require_board(span)
    return full_set(scope.symbols.cell_type)


def occupied(scope: Scope, span: Span) -> ir.Expression:
    return ir.Holding(cells(scope, span).type, full_set(scope.symbols.piece_type), span=span)


def empty(scope: Scope, span: Span) -> ir.Expression:
    every_cell = cells(scope, span)
    return ir.Combine(every_cell.type, "-", every_cell, occupied(scope, span))


def holding(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    context, symbols, value = scope.context, scope.symbols, scope.value(tree)
    words, piece_set = innermost(value.type).words, SetOf(symbols.piece_type)
    if words is symbols.piece_type.words or is_nothing(value.type):
        return ir.Holding(cells(scope, span).type, convert(context, value, piece_set))
    if words not in (symbols.player_type.words, symbols.kind_type.words):
        raise mismatch(value, "a player, a kind of piece or a piece", "what a cell holds is its `.piece`")
    attribute = "kind" if words is symbols.kind_type.words else "owner"
    table = context.cached_table(("pieces by", attribute), lambda: _pieces_by(symbols, attribute))
    if isinstance(value.type, Scalar):
        return ir.Holding(cells(scope, span).type, look_up(context, table, value, span=span))
    binding, item = loop_over(as_set(context, value))
    pieces = ir.Reduce(piece_set, "union", (binding,), look_up(context, table, item, span=span), span=span)
    return ir.Holding(cells(scope, span).type, context.fold(pieces))


def _pieces_by(symbols: SymbolTable, attribute: str) -> ir.LookupTable:
    """From each kind, or each owner, to the set of its pieces."""
    table, pieces = symbols.attributes[symbols.piece_type.words][attribute], dict[tuple[int], int]()
    for (index,), key in table.entries.items():
        pieces[key,] = pieces.get((key,), 0) | 1 << index
    return ir.LookupTable("holding", (innermost(table.type).required(),), SetOf(symbols.piece_type), pieces, 0)


def cell(scope: Scope, span: Span, *trees: Tree) -> ir.Expression:
    context, places = scope.context, scope.symbols.require_board(span).at
    keys = tuple(number(1, max(place[axis] for place in places)) for axis in (0, 1))
    type = scope.symbols.cell_type.or_none()
    table = context.cached_table("cell", lambda: ir.LookupTable("cell", keys, type, places, None))
    return look_up(context, table, *each(partial(scope.value, tree, INT.or_none()) for tree in trees), span=span)


def piece(scope: Scope, span: Span, kind_tree: Tree, owner_tree: Tree) -> ir.Expression:
    """A neutral kind gives its piece whatever the owner is, `none` included."""
    context, symbols = scope.context, scope.symbols
    kind_type, player_type, type = symbols.kind_type, symbols.player_type, symbols.piece_type.or_none()
    kind, owner = each([lambda: scope.value(kind_tree, kind_type.or_none()), lambda: owner_argument(scope, owner_tree)])
    kinds = symbols.attributes[type.words]["kind"].entries
    owned, neutral = {}, {}
    for at, declared in enumerate(symbols.pieces):
        for seat in player_type.values if declared.owner is None else [declared.owner]:
            owned[kinds[at,], seat] = at
        if declared.owner is None:
            neutral[kinds[at,],] = at
    table = context.cached_table("piece", lambda: ir.LookupTable("piece", (kind_type, player_type), type, owned, None))
    if not neutral or not innermost(owner.type).optional:
        return look_up(context, table, kind, owner, span=span)
    unowned = ir.LookupTable("piece", (kind_type,), type, neutral, None)

    def owned_or_neutral(kind: ir.Expression, owner: ir.Expression) -> ir.Expression:
        branches = look_up(context, table, kind, owner, span=span), look_up(context, unowned, kind, span=span)
        return context.fold(ir.Choose(type, context.fold(ir.Truth(BOOL, owner)), *branches))

    return evaluate_once(kind, lambda kind: evaluate_once(owner, partial(owned_or_neutral, kind)))


def put(scope: Scope, span: Span, what: Tree, where: Tree) -> ir.Statement:
    return ir.Put(*each([lambda: as_piece(scope.context, scope.value(what)), lambda: _cells_argument(scope, where)]))


def take(scope: Scope, span: Span, what: Tree, where: Tree) -> ir.Statement:
    scope.symbols.require_board(span)
    type = scope.symbols.cell_type.or_none()
    return ir.Take(*each([lambda: as_piece(scope.context, scope.value(what)), lambda: scope.value(where, type)]))


def clear(scope: Scope, span: Span, where: Tree) -> ir.Statement:
    return ir.Clear(_cells_argument(scope, where))


def step(scope: Scope, span: Span, origin: Tree, towards: Tree) -> ir.Expression:
    start, direction = each([lambda: _cells_argument(scope, origin), lambda: directions_argument(scope, towards)])
    type, single = scope.symbols.cell_type, isinstance(start.type, Scalar) and isinstance(direction.type, Scalar)
    return scope.context.fold(ir.Step(type.or_none() if single else SetOf(type), start, direction))


def around(scope: Scope, span: Span, origin: Tree) -> ir.Expression:
    start = _cells_argument(scope, origin)
    return scope.context.fold(ir.Around(SetOf(scope.symbols.cell_type), start))


def opposite(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    context, type, polar = scope.context, scope.symbols.direction_type, scope.symbols.grid == "polar"
    direction = directions_argument(scope, tree)
    # A polar board lists its directions in opposite pairs, and the others list them clockwise.
    reverse = {(at,): at ^ 1 if polar else (at + type.size // 2) % type.size for at in type.values}
    table = context.cached_table("opposite", lambda: ir.LookupTable("opposite", (type,), type.or_none(), reverse, None))
    if isinstance(direction.type, Scalar):
        return look_up(context, table, direction, span=span)
    binding, item = loop_over(direction)
    return context.fold(ir.Reduce(direction.type, "set", (binding,), look_up(context, table, item, span=span)))


def directions(scope: Scope, span: Span) -> ir.Expression:
    scope.symbols.require_board(span)
    return full_set(scope.symbols.direction_type)


def every_other_direction(first: int, scope: Scope, span: Span) -> ir.Expression:
    """`orthogonal` and `diagonal`, which alternate in the list of directions."""
    if scope.symbols.require_board(span).grid != "square":
        help = "write `directions` for all of this board's"
        raise mistake("E207", f"only a square board has `{span.text}`", span, help)
    type = SetOf(scope.symbols.direction_type)
    return ir.Const(type, pack(type, range(first, 8, 2)))


def longest_line(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    """How many cells can follow each other in a direction before one comes again, as it does on a polar ring."""
    if scope.symbols.grid != "polar":
        return int_const(limits.INT_MAX)
    type, spokes = scope.symbols.direction_type, max(column for column, _ in scope.symbols.board().at)
    lengths = {(at,): spokes if at < 2 else limits.INT_MAX for at in type.values}
    table = ir.LookupTable("longest_line", (type,), number(spokes, limits.INT_MAX), lengths, limits.INT_MAX)
    return look_up(scope.context, table, scope.value(tree), span=span)
