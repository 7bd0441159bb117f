"""`x.name`, of cells, pieces and cards."""

from gamedef.dsl import ir
from gamedef.dsl.checking.coercion import look_up, quoted
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.diagnostics import Mistake, mistake, suggest
from gamedef.dsl.parsing import syntax
from gamedef.dsl.source import Span
from gamedef.dsl.types import NONE, NOTHING, BagOf, Scalar, blank, describe, number

OF_CELLS = ("piece", "kind", "owner", "pile", "row", "column", "number")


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
        empty = BagOf(context.piece_type)
        return ir.Const(empty, blank(empty)) if name == "pile" else ir.Const(NONE, None)
    if context.is_cell(type):
        if name in context.cell_attributes and not scope.prelude:
            return look_up(context, context.cell_attributes[name](), target, span=span)
        if name in OF_CELLS:
            return _of_cell(context, target, name, span)
        known = [*OF_CELLS, *context.cell_attributes]
    else:
        tables = context.attributes.get(type.words, {})
        if name in tables:
            return look_up(context, tables[name], target, span=span)
        known = list(tables)
    if context.names_are_missing:
        raise Mistake
    help = suggest(name, known) if known else "only cells, pieces and cards with attributes have any"
    help = _meant(context, type, target.span.text, name) or help
    raise mistake("E205", f"{describe(type)} has no `.{name}`", tree.span, help)


def _meant(context: Context, type: Scalar, target: str, name: str) -> str:
    """Our spelling of what other languages would ask with a dot."""
    own = context.names.get(name)
    if own and own.kind == "a variable" and not context.section("state", name, "per"):
        return f"`{name}` is one variable for the whole game: write it bare, or give it a `per`"
    if own and own.kind in ("a variable", "a table"):
        return f"write `{name}[{target}]`"
    if not context.is_cell(type):
        return ""
    if context.direction_named(name):
        return f"write `step({target}, {name})`"
    if name in ("empty", "occupied") or own and own.kind == "a region":
        return f"write `{target} in {name}`"
    if name in ("neighbours", "neighbors", "adjacent"):
        return f"write `around({target})`"
    return f"a region is a set of cells: write `{target} in NAME`" if name == "region" else ""


def _of_cell(context: Context, cell: ir.Expression, name: str, span: Span) -> ir.Expression:
    if name == "pile":
        return ir.Pile(BagOf(context.piece_type), cell)
    if name in ("row", "column", "number"):
        return look_up(context, context.once(("cells", name), lambda: _coordinate(context, name)), cell, span=span)
    piece = ir.PieceAt(context.piece_type.or_none(), cell, span=span)
    if name == "piece":
        return piece
    return look_up(context, context.attributes[context.piece_type.words][name], piece, span=span)


def _coordinate(context: Context, name: str) -> ir.Table:
    board = context.shape()
    if name == "number":
        found = {(cell,): int(value) for cell, value in board.attributes.get("number", {}).items()}
    else:
        found = {(cell,): getattr(marks[0], name) for cell, marks in enumerate(board.marks) if marks}
    type = number(min(found.values(), default=0), max(found.values(), default=0)).or_none()
    return ir.Table(name, (context.cell_type,), type, found, None)
