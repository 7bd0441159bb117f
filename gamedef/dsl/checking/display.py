"""Checks the `display` section."""

import re
from contextlib import suppress
from dataclasses import replace

from gamedef.dsl import ir
from gamedef.dsl.checking.builders import function_of
from gamedef.dsl.checking.presentation import PresentationChecker
from gamedef.dsl.diagnostics import Mistake, listing, mistake, printable, suggest
from gamedef.dsl.display import Display, Layer, Look, ShownItem, ShownTables
from gamedef.dsl.looks import COLORS, ICONS, color_named, is_glyph
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.reading.nodes import Entry, Mapping, Node, Text, entries, excerpt
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, ListOf, Scalar, SetOf, Type, describe, format_value, members


class DisplayChecker(PresentationChecker):
    def check(self) -> Display:
        node, variables = self.document.root.get("display"), self.checker.context.state.declared
        display = Display(unlisted=set(variables))
        if not isinstance(node, Mapping):
            return display
        if isinstance(style := node.get("style"), Text):
            with self._optional_part(style):
                display.style = self._style(style)
        with self._optional_part(node.get("color")):
            display.color = self._color(node.get("color"))
        with self._optional_part(node.get("frame")):
            display.frame = self._color(node.get("frame"))
        display.goals = self._optional_entries(node.get("goals"), self._goal)
        display.looks = self._optional_entries(node.get("looks"), self._named_look)
        display.arrows, display.gates = self._paths(node.get("arrows")), self._paths(node.get("gates"))
        if won := node.get("won"):
            with self._optional_part(won):
                self._require_board(won.span)
                display.won = self._expression(won, SetOf(self.symbols.cell_type))
        if node.get("cells"):
            display.layers = list(self._optional_entries(node.get("cells"), self._layer).values())
        display.show = list(self._optional_entries(node.get("show"), self._item).values())
        display.show_each = list(self._optional_entries(node.get("show_each"), self._item).values())
        display.tables = {words: ShownTables(at.values, at.keys) for words, at in self.symbols.table_levels.items()}
        if lists := [found for key in ("show", "show_each") if (found := node.get(key))]:
            spans = [*(found.span for found in lists), *(e.key.span for found in lists for e in entries(found))]
            nearest_list = min(map(self._base_depth, spans))
            # A variable that a variant adds is still shown, if only its base says what to show.
            display.unlisted = {name for name in variables if self._base_depth(variables[name].span) < nearest_list}
        return display

    def _expression(self, node: Node, want: Type | None = None, extra: dict[str, Scalar] | None = None) -> ir.Function:
        parameters: dict[str, Type] = {"viewer": self.symbols.player_type.or_none(), **(extra or {})}
        return self.checker.expression(node, parameters, want)

    def _value_or_table(self, node: Node, extra: dict[str, Scalar]) -> ir.Function:
        """As `_expression`, in which a table would stand for its keys."""
        me, scope = self.checker.scope.for_function()
        given = [scope.bind(*pair) for pair in ({"viewer": self.symbols.player_type.or_none()} | extra).items()]
        value = scope.value_or_table(parse_expression(node))
        return function_of("expression", [me, *given], (ir.Return(value),), value.type, node.span)

    def _condition(self, node: Node, extra: dict[str, Scalar]) -> ir.Function:
        function = self._expression(node, extra=extra)
        (returned,) = function.body
        assert isinstance(returned, ir.Return) and returned.value
        return replace(function, body=(ir.Return(ir.Truth(BOOL, returned.value)),), type=BOOL)

    def _require_board(self, span: Span) -> None:
        if self.symbols.grid and not self.checker.board.grid or self.errors.was_dropped("board"):
            raise Mistake  # the board's own mistake has been reported
        if not self.checker.board.grid:
            raise mistake("E703", "this draws on the board, and the game has none", span, "remove it, or add a `board`")

    def _style(self, node: Text) -> str:
        self._require_board(node.span)
        if node.text == "stacks" and (grid := self.checker.board.grid) != "square":
            message = f"the style `stacks` needs a `square` grid, and this one is `{grid}`"
            raise mistake("E703", message, node.span, "choose another style, such as `tiles`")
        return node.text

    def _goal(self, entry: Entry) -> str:
        node, players = entry.value, self.checker.seating.names
        self._require_board(node.span)
        name = node.text if isinstance(node, Text) else ""
        if name not in players:
            raise mistake("E702", f"there is no player `{printable(name)}`", node.span, suggest(name, players))
        return name

    def _color(self, node: Node | None) -> str:
        if not isinstance(node, Text):
            return ""
        players = self.checker.seating.names
        if found := node.text if node.text in players else color_named(node.text):
            return found
        otherwise = f'write "#rrggbb" in quotes, or choose from {listing(COLORS, len(COLORS))}'
        help = suggest(node.text, [*COLORS, *players], otherwise)
        raise mistake("E700", f"`{printable(node.text)}` is not a colour", node.span, help)

    def _glyph(self, node: Node | None, or_color: bool = False) -> str:
        if not isinstance(node, Text):
            return ""
        if is_glyph(node.text):
            return node.text
        otherwise = f"write one or two characters, or choose from {listing(ICONS, len(ICONS))}"
        help = suggest(node.text, [*ICONS, *COLORS] if or_color else ICONS, otherwise)
        what = "a colour or a glyph" if or_color else "a glyph"
        raise mistake("E701", f"`{printable(node.text)}` is not {what}", node.span, help)

    def _look(self, node: Node) -> Look:
        if isinstance(node, Mapping):
            return Look(self._color(node.get("color")), self._glyph(node.get("glyph")))
        if isinstance(node, Text) and (color_named(node.text) or node.text in self.checker.seating.names):
            return Look(color=self._color(node))
        return Look(glyph=self._glyph(node, or_color=True))

    def _named_look(self, entry: Entry) -> Look:
        checker, name = self.checker, entry.key.text
        owned = {piece.kind for piece in self.symbols.pieces if piece.owner is not None}
        known = {
            *checker.seating.names,
            *(piece.kind for piece in self.symbols.pieces),
            *(f"{kind}-{player}" for kind in owned for player in checker.seating.names),
            *checker.board.directions,
            *(heading for pack in self.symbols.cards for heading in self.symbols.attributes.get(pack, ())),
        }
        for declared in self.symbols.types.values():
            with suppress(Mistake):
                known.update(words.labels if (words := declared().type.words) else ())
        if name not in known and not re.fullmatch(r"-?\d+", name):
            message = f"there is no player, piece or word `{printable(name)}`"
            raise mistake("E702", message, entry.key.span, suggest(name, sorted(known)))
        return self._look(entry.value)

    def _paths(self, node: Node | None) -> dict[str, ir.Function]:
        sources = {entry.key.text: entry.value for entry in entries(node)}
        if isinstance(node, Text):
            with self._optional_part(node):
                sources = self._table_of_paths(node)
        paths = {}
        for name, source in sources.items():
            with self._optional_part(source):
                self._require_board(source.span)
                function = self._expression(source)
                element = function.type.element if isinstance(function.type, ListOf) else None
                if not (isinstance(element, Scalar) and element.words is self.symbols.cell_type.words):
                    message = f"an arrow follows a list of cells, and this gives {_describe_result(function)}"
                    help = "write its cells in order, as in `a1..a4`"
                    raise mistake("E704", message, source.span, help)
                paths[name] = function
        return paths

    def _table_of_paths(self, node: Text) -> dict[str, Node]:
        """For each key of the table that the node names, the expression that looks it up."""
        tables = [entry.key.text for entry in entries(self.document.root.get("tables"))]
        if node.text not in tables:
            help = suggest(node.text, tables, "name a table, or write a mapping from names to lists of cells")
            raise mistake("E702", f"there is no table `{printable(node.text)}`", node.span, help)

        def expression_node(text: str) -> Text:
            return replace(node, text=text, value=text, offsets=None)

        keys = self.checker.scope.constant(expression_node(f"set(key for key in {node.text})"))
        assert isinstance(keys.type, SetOf)
        names = [format_value(keys.type.element, key) for key in members(keys.type, keys.value)]
        return {name: expression_node(f"{node.text}[{name}]") for name in names}

    def _layer(self, entry: Entry) -> Layer:
        self._require_board(entry.key.span)
        name, node, cell = entry.key.text, entry.value, self.symbols.cell_type
        assert isinstance(node, Mapping)
        where, label = node.get("where"), node.get("label")
        layer = Layer(
            name,
            self._look(node),
            self._expression(where, SetOf(cell)) if where else None,
            self._expression(label, extra={"c": cell}) if label else None,
        )
        if label and layer.label and not isinstance(layer.label.type, Scalar):
            message = f"a label is a single value, and this gives {_describe_result(layer.label)}"
            raise mistake("E704", message, label.span, "`count(…)` gives a collection's size")
        if not label and layer.look == Look():
            help = "give it a `color`, a `glyph` or a `label`"
            raise mistake("E705", f"the layer `{printable(name)}` draws nothing", entry.key.span, help)
        return layer

    def _item(self, entry: Entry) -> ShownItem:
        title, node = entry.key.text, entry.value
        if not isinstance(node, Mapping):
            return ShownItem(title, self._value_or_table(node, {}))
        value, when, form = node.get("value"), node.get("when"), node.get("as")
        if not value:
            help = "add `value:` and the expression to show"
            raise mistake("E705", f"`{printable(title)}` has nothing to show", node.span, help)
        lines, extra = self._lines(node.get("with"))
        look = self._look(node)
        shows_keys = isinstance(form, Text) and form.text != "text"  # a table's keys may be cards or dice
        shown = self._expression(value, extra=extra) if shows_keys else self._value_or_table(value, extra)
        item = ShownItem(title, shown, lines=lines, look=look)
        item.when = self._condition(when, extra) if when else None
        item.form = form.text if isinstance(form, Text) else "tokens" if look != Look() else ""
        type = item.value.type
        if item.form == "tokens" and not (isinstance(type, Scalar) and type.words in (INT.words, BOOL.words)):
            message = f"tokens show a number or a truth value, and this gives {_describe_result(item.value)}"
            help = "`count(…)` gives a collection's size, and `looks` styles a word"
            raise mistake("E704", message, value.span, help)
        if item.form == "pile" and isinstance(type, Scalar):
            message = f"a pile shows a collection, and this gives {describe(type)}"
            raise mistake("E704", message, value.span, "write `as: cards` for a single card")
        return item

    def _lines(self, node: Node | None) -> tuple[ir.Function | None, dict[str, Scalar]]:
        """An item's `with`: its collection, and its name as an extra parameter."""
        if not isinstance(node, Text):
            return None, {}
        help = "write it as in `with: box in category`"
        if not (match := re.fullmatch(r"\s*([^\W\d]\w*)\s+in\s+(\S.*)", node.text, re.DOTALL)):
            raise mistake("E705", "`with` takes a name, `in` and a collection", node.span, help)
        source = excerpt(node, *match.span(2))
        function = self._expression(source)
        type = function.type
        if type is None or isinstance(type, Scalar) or not isinstance(type.element, Scalar):
            message = f"`with` needs a collection of single values, and this gives {_describe_result(function)}"
            raise mistake("E704", message, source.span, help)
        return function, {match[1]: type.element.required()}


def _describe_result(function: ir.Function) -> str:
    assert function.type
    return describe(function.type)
