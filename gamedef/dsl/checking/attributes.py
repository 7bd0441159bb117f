"""Checks `x.name`, the attributes of cells, pieces, cards, players and teams."""

import re

from gamedef.dsl import ir
from gamedef.dsl.checking.coercion import look_up
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.symbols import Kind, SymbolTable
from gamedef.dsl.checking.type_errors import quoted
from gamedef.dsl.diagnostics import Mistake, mistake, suggest
from gamedef.dsl.parsing import syntax
from gamedef.dsl.source import Span
from gamedef.dsl.types import NONE, NOTHING, BagOf, Scalar, blank, describe, number

BUILT_IN_CELL_ATTRIBUTES = ("piece", "kind", "owner", "pile", "row", "column", "number")


def attribute(scope: Scope, target: ir.Expression, tree: syntax.Name, span: Span) -> ir.Expression:
    context, name, type = scope.context, tree.name, target.type
    if not isinstance(type, Scalar):
        help = f"ask it of each item, as in `any(x.{name} for x in …)`, or of `first(…)`"
        if name in ("count", "size", "length", "len"):
            help = f"write `count({target.span.text})`"
        raise mistake("E205", f"{quoted(target)} is {describe(type)}, which has no `.{name}`", tree.span, help)
    if type == NOTHING and name != "pile":  # an item of `{}`, in a loop that never runs
        return target
    if type in (NONE, NOTHING):
        empty = BagOf(context.symbols.piece_type)
        return ir.Const(empty, blank(empty)) if name == "pile" else ir.Const(NONE, None)
    if context.symbols.is_cell(type):
        if name in context.symbols.cell_attributes and not scope.in_prelude:
            return look_up(context, context.symbols.cell_attributes[name](), target, span=span)
        if name in BUILT_IN_CELL_ATTRIBUTES:
            return _cell_attribute(context, target, name, span)
        known = [*BUILT_IN_CELL_ATTRIBUTES, *context.symbols.cell_attributes]
    else:
        tables = context.symbols.attributes.get(type.words, {})
        if name in tables:
            return look_up(context, tables[name], target, span=span)
        known = list(tables)
    if context.errors.names_are_missing:
        raise Mistake
    help = suggest(name, known) if known else "only cells, pieces and cards with attributes have any"
    if name == "team" and type.words is context.symbols.player_type.words:
        help = "declare them: `players: {names: [a, b, c, d], teams: {us: [a, c], them: [b, d]}}`"
    help = _attribute_help(context, type, target.span.text, name, span) or help
    raise mistake("E205", f"{describe(type)} has no `.{name}`", tree.span, help)


def _attribute_help(context: Context, type: Scalar, target: str, name: str, span: Span) -> str:
    """How to write what other languages would ask with a dot."""
    kind = context.symbols.kind_of(name)
    if kind is Kind.VARIABLE and not context.section("state", name, "per"):
        return f"`{name}` is one variable for the whole game: write it bare, or give it a `per`"
    if kind in (Kind.VARIABLE, Kind.TABLE):
        return f"write `{name}[{target}]`"
    if not context.symbols.is_cell(type):
        return ""
    if context.symbols.direction_named(name):
        return f"write `step({target}, {name})`"
    if name in ("empty", "occupied") or kind is Kind.REGION:
        before, after = span.file.text[max(0, span.start - 20) : span.start], span.file.text[span.end : span.end + 20]
        is_compared = re.search(r"[=!]= *$", before) or re.match(r" *[=!]=", after)
        return f"write `({target} in {name})`" if is_compared else f"write `{target} in {name}`"
    if name in ("neighbours", "neighbors", "adjacent"):
        return f"write `around({target})`"
    return f"a region is a set of cells: write `{target} in NAME`" if name == "region" else ""


def _cell_attribute(context: Context, cell: ir.Expression, name: str, span: Span) -> ir.Expression:
    if name == "pile":
        return ir.Pile(BagOf(context.symbols.piece_type), cell)
    if name in ("row", "column", "number"):
        table = context.cached_table(("cells", name), lambda: _coordinate_table(context.symbols, name))
        return look_up(context, table, cell, span=span)
    piece = ir.PieceAt(context.symbols.piece_type.or_none(), cell, span=span)
    if name == "piece":
        return piece
    return look_up(context, context.symbols.attributes[context.symbols.piece_type.words][name], piece, span=span)


def _coordinate_table(symbols: SymbolTable, name: str) -> ir.LookupTable:
    board = symbols.board()
    if name == "number":
        found = {(cell,): int(value) for cell, value in board.attributes.get("number", {}).items()}
    else:
        found = {(cell,): getattr(marks[0], name) for cell, marks in enumerate(board.marks) if marks}
    type = number(min(found.values(), default=0), max(found.values(), default=0)).or_none()
    return ir.LookupTable(name, (symbols.cell_type,), type, found, None)
