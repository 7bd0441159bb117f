"""A definition's `display`, checked."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from gamedef.dsl import ir
from gamedef.dsl.checking.context import excerpt
from gamedef.dsl.diagnostics import Mistake, listing, mistake, printable, suggest
from gamedef.dsl.looks import COLORS, ICONS, color_named, is_glyph
from gamedef.dsl.reading.nodes import Entry, Mapping, Node, Text, walk
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, ListOf, Scalar, SetOf, Type, describe, members, spell

if TYPE_CHECKING:
    from gamedef.dsl.checking.checker import Checker


@dataclass(frozen=True)
class Look:
    color: str = ""  # `#rrggbb`, or a player's name
    glyph: str = ""


@dataclass(eq=False)
class Layer:
    name: str
    look: Look
    where: ir.Function | None
    label: ir.Function | None  # also takes the cell


@dataclass(eq=False)
class Item:
    """Something shown beside the board."""

    title: str
    value: ir.Function  # with `lines`, also takes one of its values
    when: ir.Function | None = None  # likewise
    lines: ir.Function | None = None
    form: str = ""
    look: Look = Look()

    @property
    def variable(self) -> ir.Read | None:
        """The read that is the whole value, if one is. A viewer who may not see it sees it face down."""
        last = self.value.body[-1]
        whole = len(self.value.body) == 1 and isinstance(last, ir.Return) and last.value
        return whole if isinstance(whole, ir.Read) else None


@dataclass(eq=False)
class Display:
    """Every function takes `me` and `viewer` first."""

    style: str = ""
    color: str = ""
    frame: str = ""
    goals: dict[str, str] = field(default_factory=dict)
    arrows: dict[str, ir.Function] = field(default_factory=dict)
    gates: dict[str, ir.Function] = field(default_factory=dict)
    looks: dict[str, Look] = field(default_factory=dict)
    layers: list[Layer] | None = None  # None leaves them to the default
    show: list[Item] = field(default_factory=list)
    show_each: list[Item] = field(default_factory=list)
    unlisted: set[str] = field(default_factory=set)  # the variables that are shown by default

    @property
    def functions(self) -> list[ir.Function]:
        """All that is worked out for a picture, but for lone variables, which are drawn face down when hidden."""
        items = [*self.show, *self.show_each]
        found = [
            *self.arrows.values(),
            *self.gates.values(),
            *(function for layer in self.layers or () for function in (layer.where, layer.label)),
            *(function for item in items for function in (item.when, item.lines)),
            *(item.value for item in items if not item.variable),
        ]
        return [function for function in found if function]


def check_display(checker: "Checker", node: Node | None) -> Display:
    return _DisplayChecker(checker).display(node)


def _entries(node: Node | None) -> list[tuple[str, Entry]]:
    return list(node.entries.items()) if isinstance(node, Mapping) else []


class _DisplayChecker:
    def __init__(self, checker: "Checker") -> None:
        self.checker = checker
        self.document = checker.context.document
        self.files = [name for name, _ in self.document.files]
        usual = all(option.value == option.default for option in checker._options.settled.values())
        self.as_written = usual and len(checker.players) == checker.seating.default

    def display(self, node: Node | None) -> Display:
        display = Display(unlisted=set(self.checker.variables))
        if not isinstance(node, Mapping):
            return display
        if isinstance(style := node.get("style"), Text):
            with self._part(style):
                display.style = self._style(style)
        with self._part(node.get("color")):
            display.color = self._color(node.get("color"))
        with self._part(node.get("frame")):
            display.frame = self._color(node.get("frame"))
        for side, entry in _entries(node.get("goals")):
            with self._part(entry.value):
                display.goals[side] = self._goal(entry.value)
        for name, entry in _entries(node.get("looks")):
            with self._part(entry.value):
                display.looks[name] = self._named_look(entry)
        display.arrows, display.gates = self._paths(node.get("arrows")), self._paths(node.get("gates"))
        if node.get("cells"):
            display.layers = []
            for name, entry in _entries(node.get("cells")):
                with self._part(entry.value):
                    display.layers.append(self._layer(name, entry))
        for key, items in (("show", display.show), ("show_each", display.show_each)):
            for title, entry in _entries(node.get(key)):
                with self._part(entry.value):
                    items.append(self._item(title, entry.value))
        if lists := [found for key in ("show", "show_each") if (found := node.get(key))]:
            spans = [*(found.span for found in lists), *(e.key.span for found in lists for _, e in _entries(found))]
            newest = min(map(self._age, spans))
            variables = self.checker.variables.items()
            display.unlisted = {name for name, variable in variables if self._age(variable.span) < newest}
        return display

    @contextmanager
    def _part(self, node: Node | None) -> Iterator[None]:
        """Leaves a part out if it has a mistake, which is the author's only if they wrote it for these very rules."""
        context = self.checker.context
        reported, failed = len(context.report), context.failed
        with context.reporting():
            yield
        if (
            context.failed
            and node
            and not (self.as_written and min(self._age(each.span) for _, each in walk(node)) == 0)
        ):
            del context.report[reported:]
            context.failed = failed

    def _age(self, span: Span) -> int:
        """0 in the definition's own file, 1 in its base, and so on."""
        return self.files.index(span.file.name) if span.file.name in self.files else len(self.files)

    def _formula(self, node: Node, want: Type | None = None, more: dict[str, Scalar] | None = None) -> ir.Function:
        parameters: dict[str, Type] = {"viewer": self.checker.context.player_type.or_none(), **(more or {})}
        return self.checker.formula(node, parameters=parameters, want=want)

    def _condition(self, node: Node, more: dict[str, Scalar]) -> ir.Function:
        function = self._formula(node, more=more)
        (returned,) = function.body
        assert isinstance(returned, ir.Return) and returned.value
        return replace(function, body=(ir.Return(ir.Truth(BOOL, returned.value)),), type=BOOL)

    def _need_board(self, span: Span) -> None:
        if self.checker.context.grid and not self.checker.board.grid or self.checker.context.was_dropped("board"):
            raise Mistake  # the board's own mistake has been reported
        if not self.checker.board.grid:
            raise mistake("E703", "this draws on the board, and the game has none", span, "remove it, or add a `board`")

    def _style(self, node: Text) -> str:
        self._need_board(node.span)
        if node.text == "stacks" and (grid := self.checker.board.grid) != "square":
            message = f"the style `stacks` needs a `square` grid, and this one is `{grid}`"
            raise mistake("E703", message, node.span, "choose another style, such as `tiles`")
        return node.text

    def _goal(self, node: Node) -> str:
        self._need_board(node.span)
        name, players = node.text if isinstance(node, Text) else "", self.checker.seating.names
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

    def _glyph(self, node: Node | None, what: str = "a glyph") -> str:
        if not isinstance(node, Text):
            return ""
        if is_glyph(node.text):
            return node.text
        otherwise = f"write one or two characters, or choose from {listing(ICONS, len(ICONS))}"
        help = suggest(node.text, ICONS if what == "a glyph" else [*ICONS, *COLORS], otherwise)
        raise mistake("E701", f"`{printable(node.text)}` is not {what}", node.span, help)

    def _look(self, node: Node) -> Look:
        if isinstance(node, Mapping):
            return Look(self._color(node.get("color")), self._glyph(node.get("glyph")))
        if isinstance(node, Text) and (color_named(node.text) or node.text in self.checker.seating.names):
            return Look(color=self._color(node))
        return Look(glyph=self._glyph(node, "a colour or a glyph"))

    def _named_look(self, entry: Entry) -> Look:
        checker, name = self.checker, entry.key.text
        owned = {piece.kind for piece in checker.pieces if piece.owner is not None}
        known = {
            *checker.seating.names,
            *(piece.kind for piece in checker.pieces),
            *(f"{kind}-{player}" for kind in owned for player in checker.seating.names),
            *(word for type in checker.types.values() if type.words for word in type.words.labels),
            *checker.board.directions,
        }
        if name not in known and not re.fullmatch(r"-?\d+", name):
            message = f"there is no player, piece or word `{printable(name)}`"
            raise mistake("E702", message, entry.key.span, suggest(name, sorted(known)))
        return self._look(entry.value)

    def _paths(self, node: Node | None) -> dict[str, ir.Function]:
        sources = {name: entry.value for name, entry in _entries(node)}
        if isinstance(node, Text):
            with self._part(node):
                sources = self._table_of_paths(node)
        paths = {}
        for name, source in sources.items():
            with self._part(source):
                self._need_board(source.span)
                function = self._formula(source)
                type = function.type
                element = type.element if isinstance(type, ListOf) else None
                if not (isinstance(element, Scalar) and element.words is self.checker.cell_type.words):
                    found = describe(type) if type else "no value"
                    help = "write its cells in order, as in `a1..a4`"
                    raise mistake(
                        "E704", f"an arrow follows a list of cells, and this gives {found}", source.span, help
                    )
                paths[name] = function
        return paths

    def _table_of_paths(self, node: Text) -> dict[str, Node]:
        tables = dict(_entries(self.document.root.get("tables")))
        if node.text not in tables:
            help = suggest(node.text, tables, "name a table, or write a mapping from names to lists of cells")
            raise mistake("E702", f"there is no table `{printable(node.text)}`", node.span, help)

        def written_here(text: str) -> Text:
            return replace(node, text=text, value=text, offsets=None)

        keys = self.checker.constant(written_here(f"set(key for key in {node.text})"))
        assert isinstance(keys.type, SetOf)
        names = [spell(keys.type.element, key) for key in members(keys.type, keys.value)]
        return {name: written_here(f"{node.text}[{name}]") for name in names}

    def _layer(self, name: str, entry: Entry) -> Layer:
        self._need_board(entry.key.span)
        node, cell = entry.value, self.checker.cell_type
        assert isinstance(node, Mapping)
        where, label = node.get("where"), node.get("label")
        layer = Layer(
            name,
            self._look(node),
            self._formula(where, SetOf(cell)) if where else None,
            self._formula(label, more={"c": cell}) if label else None,
        )
        if label and layer.label and not isinstance(type := layer.label.type, Scalar):
            message = f"a label is a single value, and this gives {describe(type) if type else 'none'}"
            raise mistake("E704", message, label.span, "`count(…)` gives a collection's size")
        if not label and layer.look == Look():
            help = "give it a `color`, a `glyph` or a `label`"
            raise mistake("E705", f"the layer `{printable(name)}` draws nothing", entry.key.span, help)
        return layer

    def _item(self, title: str, node: Node) -> Item:
        if not isinstance(node, Mapping):
            return Item(title, self._formula(node))
        value, when, form = node.get("value"), node.get("when"), node.get("as")
        if not value:
            help = "add `value:` and the expression to show"
            raise mistake("E705", f"`{printable(title)}` has nothing to show", node.span, help)
        lines, more = self._lines(node.get("with"))
        look = self._look(node)
        item = Item(
            title, self._formula(value, more=more), self._condition(when, more) if when else None, lines, look=look
        )
        item.form = form.text if isinstance(form, Text) else "tokens" if look != Look() else ""
        type = item.value.type
        if item.form == "tokens" and not (isinstance(type, Scalar) and type.words in (INT.words, BOOL.words)):
            message = f"tokens show a number or a truth value, and this gives {describe(type) if type else 'none'}"
            raise mistake(
                "E704", message, value.span, "`count(…)` gives a collection's size, and `looks` styles a word"
            )
        if item.form == "pile" and isinstance(type, Scalar):
            message = f"a pile shows a collection, and this gives {describe(type)}"
            raise mistake("E704", message, value.span, "write `as: cards` for a single card")
        return item

    def _lines(self, node: Node | None) -> tuple[ir.Function | None, dict[str, Scalar]]:
        if not isinstance(node, Text):
            return None, {}
        help = "write it as in `with: box in category`"
        if not (match := re.fullmatch(r"\s*([^\W\d]\w*)\s+in\s+(\S.*)", node.text, re.DOTALL)):
            raise mistake("E705", "`with` takes a name, `in` and a collection", node.span, help)
        source = excerpt(node, *match.span(2))
        function = self._formula(source)
        type = function.type
        if type is None or isinstance(type, Scalar) or not isinstance(type.element, Scalar):
            message = f"`with` needs a collection of single values, and this gives {describe(type) if type else 'none'}"
            raise mistake("E704", message, source.span, help)
        return function, {match[1]: type.element.required()}
