"""The board's `legend`: the named cells, regions, attributes and starting pieces that the map's signs stand for."""

from dataclasses import replace
from functools import partial

from gamedef.dsl import ir
from gamedef.dsl.board import NO_BOARD, Board
from gamedef.dsl.checking.builtins.board import as_piece
from gamedef.dsl.checking.components import declare_attribute_type
from gamedef.dsl.checking.grids import DIRECTIONS, BoardMap, build_board
from gamedef.dsl.checking.lazy import Lazy
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.symbols import DeclaredType, Kind, check_name, word_of
from gamedef.dsl.checking.type_rules import innermost
from gamedef.dsl.checking.value_lists import BUILT_IN_TYPES, values_of
from gamedef.dsl.diagnostics import each, mistake
from gamedef.dsl.operations import union
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.reading.nodes import Entry, Node, entries, items, part, text_of
from gamedef.dsl.types import SetOf, Words, bits, json_value, word_type

RESERVED_KEYS = ("name", "region", "piece")


class Legend:
    """Builds the board at its first use, and declares what the legend names."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self.context, self.symbols = scope, scope.context, scope.symbols
        self.node = self.context.section("board")
        self.entries = entries(part(self.node, "legend"))
        self.regions: dict[str, list[str]] = {}  # the signs of each
        self._map = Lazy(self.context.nesting, "board", (self.node or self.context.document.root).span, self._build_map)
        if grid := text_of(part(self.node, "grid")):
            self.symbols.grid, self.symbols.board = grid, lambda: self._map().board
            self.symbols.direction_type = word_type(Words("direction", tuple(DIRECTIONS[grid])))

    def _build_map(self) -> BoardMap:
        assert self.node
        board_map = build_board(self.scope, self.node)
        self.context.fold.evaluator.board = board_map.board
        return board_map

    def declare(self) -> None:
        context, attributes = self.context, dict[str, list[tuple[str, Entry]]]()
        names = {text_of(name): name for entry in self.entries if (name := part(entry.value, "name"))}
        for name in [*names.values(), *items(part(self.node, "hub"))]:
            with context.errors.catching():
                self.symbols.declare(text_of(name), name.span, Kind.CELL, partial(self._cell, name))
        for entry in self.entries:
            context.errors.try_each(partial(self._add_to_region, entry.key.text), items(part(entry.value, "region")))
            for inner in entries(entry.value):
                if inner.key.text not in RESERVED_KEYS:
                    attributes.setdefault(inner.key.text, []).append((entry.key.text, inner))
        for key, given in attributes.items():
            table = context.lazy(given[0][1].key, partial(self._attribute, given))
            self.symbols.cell_attributes[key] = table
            if key not in BUILT_IN_TYPES:  # a variable may have this type, and be checked before the legend
                self.symbols.types.setdefault(key, partial(_type_of, table))

    def _add_to_region(self, sign: str, region: Node) -> None:
        name = text_of(region)
        if "(" in name and any(piece.kind == name.split("(")[0] for piece in self.symbols.pieces):
            raise mistake("E200", f"`{name}` is not a region's name", region.span, f"write `{{piece: {name}}}`")
        if name not in self.regions:
            self.symbols.declare(name, region.span, Kind.REGION, partial(self._region, name))
        self.regions.setdefault(name, []).append(sign)

    def _cells_with(self, sign: str) -> int:
        return self._map().cells_by_sign.get(sign, 0)

    def _cell(self, name: Node) -> ir.Const:
        if cell := word_of(self.symbols.cell_type, text_of(name)):
            return cell
        raise mistake("E422", f"`{text_of(name)}` is not on the map", name.span, "draw its mark, or remove it")

    def _region(self, name: str) -> ir.Const:
        return ir.Const(SetOf(self.symbols.cell_type), union(map(self._cells_with, self.regions[name])))

    def _attribute(self, given: list[tuple[str, Entry]]) -> ir.LookupTable:
        """The table of one attribute, from each sign that has it and the entry that gives its value there."""
        key = given[0][1].key
        check_name(key.text, key.span)
        trees = each(partial(parse_expression, entry.value) for _, entry in given)
        type, groups = values_of(self.scope, trees, key.text)
        found: dict[tuple[int, ...], int] = {}
        if key.text == "number" and type.words is None:
            found = {(cell,): int(value) for cell, value in self.symbols.board().attributes.get("number", {}).items()}
            type = replace(type, low=min([type.low, *found.values()]), high=max([type.high, *found.values()]))
        for (sign, entry), group in zip(given, groups, strict=True):
            if len(group) != 1:
                help = "keep collections in `tables`"
                raise mistake("E402", "an attribute is a single value", entry.value.span, help)
            found |= {(cell,): group[0] for cell in bits(self._cells_with(sign))}
        declared = DeclaredType(type, tuple(group[0] for group in groups))
        declare_attribute_type(self.symbols, key.text, key.span, declared)
        return ir.LookupTable(key.text, (self.symbols.cell_type,), type.or_none(), found, None)

    def complete_board(self) -> Board:
        """The board with its regions, attributes and shared cells."""
        if not self.symbols.grid:
            return NO_BOARD
        board, shared = self.symbols.board(), part(self.node, "shared")
        attributes = dict(board.attributes)
        for name, lazy in self.symbols.cell_attributes.items():
            attributes[name] = {cell: json_value(lazy().type, value) for (cell,), value in lazy().entries.items()}
        board = replace(
            board,
            shared=self.scope.constant(shared, SetOf(self.symbols.cell_type)).value if shared else 0,
            regions={name: self._region(name).value for name in self.regions},
            attributes=attributes,
        )
        self._map().board = board
        return board

    def starting_pieces(self) -> list[int]:
        """By piece, the cells where it starts."""
        holding = [0] * len(self.symbols.pieces)
        for entry in self.entries:
            with self.context.errors.catching():
                if (node := part(entry.value, "piece")) and (piece := self._piece(node)) is not None:
                    cells = self._cells_with(entry.key.text)
                    holding = [held & ~cells for held in holding]
                    holding[piece] |= cells
        return holding

    def _piece(self, node: Node) -> int | None:
        context, tree = self.context, parse_expression(node)
        owner = tree.arguments[-1] if isinstance(tree, syntax.Call) and tree.arguments else None
        name = owner.name if isinstance(owner, syntax.Name) else ""
        if self.symbols.kind_of(name) is Kind.PLAYER and name not in self.symbols.players:
            return None  # its owner is not in the game
        fitted = as_piece(context, self.scope.constant(tree), suggested_owner=self.symbols.players[0])
        piece: int | None = context.fold.require(fitted).value
        return piece


def _type_of(table: Lazy[ir.LookupTable]) -> DeclaredType:
    return DeclaredType(innermost(table().type).required(), numbers_may_be_none=True)
