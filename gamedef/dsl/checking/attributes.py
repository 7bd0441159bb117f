"""Checks `x.name`, the attributes of cells, pieces, cards, players and teams."""

import re
from collections.abc import Callable
from dataclasses import replace

from gamedef.dsl import ir
from gamedef.dsl.checking.coercion import look_up
from gamedef.dsl.checking.constants import of_one_type
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.symbols import Kind, SymbolTable
from gamedef.dsl.checking.type_errors import mismatch, quoted
from gamedef.dsl.diagnostics import Mistake, listing, mistake, suggest
from gamedef.dsl.parsing import syntax
from gamedef.dsl.reading.cells import as_word
from gamedef.dsl.source import Span
from gamedef.dsl.types import NONE, NOTHING, TRUTH, BagOf, Scalar, blank, describe, number, word_type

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
    elif (columns := context.symbols.card_attributes.get(type.words)) is not None:
        if name in columns:
            return look_up(context, _column(columns[name], span), target, span=span)
        known = list(columns)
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
    if name in ("name", "copies", "about") and type.words and type.words in context.symbols.card_attributes:
        copies = f"write `count({type.words.name}, {target.span.text})`"
        help = {"name": "a card is its own name", "copies": copies, "about": "`about` is only for players"}[name]
    help = _attribute_help(context, type, target.span.text, name, span) or help
    raise mistake("E205", f"{describe(type)} has no `.{name}`", tree.span, help)


def _column(table: Callable[[], ir.LookupTable], span: Span) -> ir.LookupTable:
    """The table of an attribute of cards, which the rules read at `span`."""
    try:
        return table()
    except Mistake as error:
        read = (f"it is read at {span}",)
        raise Mistake(*(replace(d, notes=read) if d.code == "E465" else d for d in error.diagnostics)) from None


def attribute_by_word(context: Context, card: ir.Expression, word: ir.Expression, span: Span) -> ir.Expression:
    """`c[w]`, where `c` is a card with data."""
    pack, names = card.type, word.type
    assert isinstance(pack, Scalar) and pack.words
    columns = context.symbols.card_attributes[pack.words]
    if not isinstance(names, Scalar) or not names.words or names == NONE or names.words is TRUTH:
        raise mismatch(word, "a word that names an attribute", f"the attributes are {listing(columns)}")
    values = [word.value] if isinstance(word, ir.Const) and word.value is not None else names.values
    headings = {value: as_word(names.words.labels[value]) for value in values}
    if missing := [heading for heading in headings.values() if heading not in columns]:
        message = f"{describe(pack)} has no `.{missing[0]}`, which {quoted(word)} may name"
        help = f"each word of `{names.words.name}` must be an attribute: give one card a value for {listing(missing)}"
        raise mistake("E466", message, word.span, help)
    tables = {value: _column(columns[heading], span) for value, heading in headings.items()}
    keys = word_type(pack.words), names.required()
    table = context.cached_table((keys, *tables), lambda: _joined_table(context, keys, tables, span))
    return look_up(context, table, card, word, span=span)


def _joined_table(
    context: Context, keys: tuple[Scalar, Scalar], tables: dict[int, ir.LookupTable], span: Span
) -> ir.LookupTable:
    """Several attributes as one table, by the card and the attribute's word."""
    context.fold.count_values(keys[0].size * len(tables), span)
    distinct = list(dict.fromkeys((word, value) for word, table in tables.items() for value in table.entries.values()))
    try:
        type, values = of_one_type(context, [ir.Const(tables[word].type, value, span=span) for word, value in distinct])
    except Mistake:
        kinds = {describe(table.type): table.name for table in tables.values()}
        notes = [f"`{name}` is {kind}" for kind, name in kinds.items()]
        help = "give them all values of one type"
        raise mistake("E466", "the attributes that this may read differ in type", span, help, notes) from None
    type = type.or_none() if isinstance(type, Scalar) else type
    fitted = dict(zip(distinct, values, strict=True))
    found = {(card, word): fitted[word, value] for word in tables for (card,), value in tables[word].entries.items()}
    return ir.LookupTable("attribute", keys, type, found, blank(type))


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
