"""What the marks on a map mean: named cells, regions, attributes and the pieces at the start."""

from dataclasses import replace
from functools import partial

from gamedef.dsl import ir
from gamedef.dsl.board import NO_BOARD, Board
from gamedef.dsl.checking.builtins import piece_argument
from gamedef.dsl.checking.coercion import innermost
from gamedef.dsl.checking.components import name_attribute_type
from gamedef.dsl.checking.context import Context, Declared, Lazy, check_name, each, entries, items, part, text_of
from gamedef.dsl.checking.grids import DIRECTIONS, Layout, chained_links, lay_out
from gamedef.dsl.checking.scope import constant
from gamedef.dsl.checking.words import BUILT_IN, values_of
from gamedef.dsl.diagnostics import mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.reading.nodes import Entry, Node
from gamedef.dsl.types import SetOf, Words, bits, plain, word_type

NOT_ATTRIBUTES = ("name", "region", "piece")


class Legend:
    def __init__(self, context: Context) -> None:
        self.context, self.node = context, context.section("board")
        self.entries = entries(part(self.node, "legend"))
        self.regions: dict[str, list[str]] = {}  # the marks of each
        self.layout = Lazy(context, "board", (self.node or context.document.root).span, self._layout)
        context.grid = text_of(part(self.node, "grid"))
        if context.grid:
            context.direction_type = word_type(Words("direction", tuple(DIRECTIONS[context.grid])))
            context.shape = lambda: self.layout().board

    def _layout(self) -> Layout:
        assert self.node
        layout = lay_out(self.context, self.node)
        if self.context.grid == "graph":
            links = chained_links(self.context, layout.board, part(self.node, "links"))
            layout.board = replace(layout.board, links=links)
        self.context.folder.evaluator.board = layout.board
        return layout

    def declare(self) -> None:
        context, attributes = self.context, dict[str, list[tuple[str, Entry]]]()
        names = {text_of(name): name for entry in self.entries if (name := part(entry.value, "name"))}
        for name in [*names.values(), *items(part(self.node, "hub"))]:
            with context.reporting():
                context.declare(text_of(name), name.span, "a cell", partial(self._cell, name), word=True)
        for entry in self.entries:
            for region in items(part(entry.value, "region")):
                with context.reporting():
                    if text_of(region).split("(")[0] in self._kinds and "(" in text_of(region):
                        help = f"write `{{piece: {text_of(region)}}}`"
                        raise mistake("E200", f"`{text_of(region)}` is not a region's name", region.span, help)
                    if text_of(region) not in self.regions:
                        context.declare(
                            text_of(region), region.span, "a region", partial(self._region, text_of(region))
                        )
                    self.regions.setdefault(text_of(region), []).append(entry.key.text)
            for inner in entries(entry.value):
                if inner.key.text not in NOT_ATTRIBUTES:
                    attributes.setdefault(inner.key.text, []).append((entry.key.text, inner))
        for key, given in attributes.items():
            table = Lazy(context, key, given[0][1].key.span, partial(self._attribute, given))
            context.cell_attributes[key] = table
            if key not in BUILT_IN:  # the state may name its type before the legend's turn comes
                context.types.setdefault(key, partial(_type_of, table))

    @property
    def _kinds(self) -> set[str]:
        return {piece.kind for piece in self.context.pieces}

    def _marked(self, mark: str) -> int:
        return self.layout().marked.get(mark, 0)

    def _cell(self, name: Node) -> ir.Const:
        type = self.context.cell_type
        assert type.words
        if text_of(name) not in type.words.index:
            raise mistake("E422", f"`{text_of(name)}` is not on the map", name.span, "draw its mark, or remove it")
        return ir.Const(type, type.words.index[text_of(name)])

    def _region(self, name: str) -> ir.Const:
        cells = 0
        for mark in self.regions[name]:
            cells |= self._marked(mark)
        return ir.Const(SetOf(self.context.cell_type), cells)

    def _attribute(self, given: list[tuple[str, Entry]]) -> ir.Table:
        context, key = self.context, given[0][1].key
        check_name(key.text, key.span)
        type, groups = values_of(context, each(partial(parse_expression, entry.value) for _, entry in given), key.text)
        found: dict[tuple[int, ...], int] = {}
        if key.text == "number" and type.words is None:
            found = {(cell,): int(value) for cell, value in context.shape().attributes.get("number", {}).items()}
            type = replace(type, low=min([type.low, *found.values()]), high=max([type.high, *found.values()]))
        for (mark, entry), group in zip(given, groups, strict=True):
            if len(group) != 1:
                raise mistake(
                    "E402", "an attribute is a single value", entry.value.span, "keep collections in `tables`"
                )
            found |= {(cell,): group[0] for cell in bits(self._marked(mark))}
        if type.words:
            name_attribute_type(context, key.text, key.span, Declared(type, tuple(group[0] for group in groups)))
        return ir.Table(key.text, (context.cell_type,), type.or_none(), found, None)

    def board(self) -> Board:
        context = self.context
        if not context.grid:
            return NO_BOARD
        board, shared = context.shape(), part(self.node, "shared")
        attributes = dict(board.attributes)
        for name, lazy in context.cell_attributes.items():
            attributes[name] = {cell: plain(lazy().type, value) for (cell,), value in lazy().entries.items()}
        board = replace(
            board,
            shared=constant(context, shared, SetOf(context.cell_type)).value if shared else 0,
            regions={name: self._region(name).value for name in self.regions},
            attributes=attributes,
        )
        self.layout().board = board
        return board

    def pieces(self) -> list[int]:
        """By piece, the cells where it starts."""
        holding = [0] * len(self.context.pieces)
        for entry in self.entries:
            with self.context.reporting():
                if (node := part(entry.value, "piece")) and (piece := self._piece(node)) is not None:
                    cells = self._marked(entry.key.text)
                    holding = [held & ~cells for held in holding]
                    holding[piece] |= cells
        return holding

    def _piece(self, node: Node) -> int | None:
        context, tree = self.context, parse_expression(node)
        if isinstance(tree, syntax.Call) and tree.arguments and isinstance(owner := tree.arguments[-1], syntax.Name):
            known = context.names.get(owner.name)
            if known and known.kind == "a player" and owner.name not in context.players:
                return None
        fitted = piece_argument(context, constant(context, tree), owner=context.players[0])
        piece: int | None = context.folder.required(fitted).value
        return piece


def _type_of(table: Lazy[ir.Table]) -> Declared:
    return Declared(innermost(table().type).required(), numbered=True)
