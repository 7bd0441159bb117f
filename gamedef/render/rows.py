"""Builds the rows beside the board: dice, cards, tokens and plain values."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from itertools import islice, product
from weakref import WeakKeyDictionary

from gamedef.dsl import ir, limits
from gamedef.dsl.display import Display, ShownItem, ShownTables
from gamedef.dsl.types import INT, BagOf, ListOf, Scalar, Type, Value, format_value, members, size_of
from gamedef.play.evaluator import DisplayEvaluator, NoValue
from gamedef.render.forms import Forms, element_of
from gamedef.render.model import Card, Die, Drawable, Heap, Label, Piece, Row
from gamedef.render.sources import Sources
from gamedef.render.theme import Theme
from gamedef.runtime.moves import HIDDEN
from gamedef.runtime.visibility import Hidden

MAX_DRAWABLES = 60  # in one row
MAX_SPREAD = 14  # more cards than this are drawn as a pile, if they are hidden or their order matters
MAX_SPREAD_WITH_DATA = 8
MAX_BACKS_WITH_DATA = 2  # their faces need the room
MAX_SPREAD_OF_WORDS = 3
MAX_ROWS_PER_VARIABLE = 16

_size_functions: WeakKeyDictionary[ShownItem, ir.Function] = WeakKeyDictionary()


@dataclass
class RowBuilder:
    """In its methods, `seat` is the player whose rows are wanted, or None for the rows that belong to no player."""

    evaluator: DisplayEvaluator
    display: Display
    theme: Theme
    forms: Forms
    sources: Sources

    def item_rows(self, item: ShownItem, seat: int | None) -> Iterator[Row]:
        """The row for an item of `show` or `show_each`, or a row for each value of its `with`."""
        if item.lines is None:
            yield from self._item_rows(item, (), seat)
            return
        type, keys = item.lines.type, self.evaluator.call(item.lines, me=seat)
        if not isinstance(keys, NoValue) and type and not isinstance(type, Scalar):
            for key in dict.fromkeys(islice(members(type, keys), limits.VALUES)):
                if key is not None:
                    yield from self._item_rows(item, (self._name(type.element, key),), seat, key)

    def variable_rows(self, variable: ir.Variable, owner: int | None, prefix: str = "") -> Iterator[Row]:
        """The default rows for a variable: one for each entry, or else a single row of `key=value` labels.

        `owner` is its first index, if that is the player or the team whose rows are wanted.
        """
        viewpoint, type = self.evaluator.viewpoint, variable.type
        indexes = variable.per if owner is None else variable.per[1:]
        count = variable.entries if owner is None else variable.entries // variable.per[0].size
        entries = range((owner or 0) * count, ((owner or 0) + 1) * count)
        keys = product(*([format_value(index, value) for value in index.values] for index in indexes))
        values = ((key, viewpoint.read(variable, entry)) for key, entry in zip(keys, entries, strict=True))
        form, name = self.forms.of_variable(variable), prefix + variable.name.removeprefix("last.")
        few, plain = count <= MAX_ROWS_PER_VARIABLE, not form and isinstance(type, Scalar)
        first, sources = self.sources.first_place(variable), self.sources.of_variable(variable)
        if not indexes or few and (owner is not None or not plain):
            for key, value in values:
                if not isinstance(value, Hidden):
                    yield Row(_title(name, *key), _placed(self._drawables(type, value, form), first), sources=sources)
                elif not plain:
                    yield Row(_title(name, *key), _placed(self._face_down(type, form, value.size, owner), first))
        elif any(viewpoint.sees(variable, entry) for entry in entries):
            texts = (
                f"{','.join(key)}={HIDDEN if isinstance(value, Hidden) else format_value(type, value)}"
                for key, value in values
                if few or not isinstance(value, Hidden) and value != variable.start
            )
            yield Row(_title(name), _truncated(map(Label, texts)))

    def _item_rows(self, item: ShownItem, names: tuple[str, ...], seat: int | None, *key: Value) -> Iterator[Row]:
        """`names` tells which line of the item this is, if it has several."""
        call, read = self.evaluator.call, item.variable
        if item.when and call(item.when, *key, me=seat) != 1:
            return
        type, value = item.value.type, call(item.value, *key, me=seat)
        form = item.form or self.forms.of_function(item.value)
        first = self.sources.first_place(read.variable) if read else None
        if value is NoValue.SECRET and read:
            size = None if isinstance(read.type, Scalar) else call(_size_function(item, read), *key, me=seat)
            if not isinstance(size, NoValue):
                yield _line(item, names, _placed(self._face_down(read.type, form, size, seat), first))
        elif not type or isinstance(value, NoValue):
            return
        elif value is not None and (tables := self.display.tables.get(element_of(type).words)):
            yield from self._table_rows(item, names, tables, value)
        else:
            shown = self._tokens(item, value, seat) if form == "tokens" else self._drawables(type, value, form)
            yield replace(_line(item, names, _placed(shown, first)), sources=self.sources.of_item(item))

    def _table_rows(self, item: ShownItem, names: tuple[str, ...], tables: ShownTables, which: int) -> Iterator[Row]:
        """A row of `key=value` labels for a table, or for each of the innermost tables in it."""
        pairs = ((self._name(tables.key_type, key), value) for key, value in tables.entries(which))
        if inner := self.display.tables.get(element_of(tables.type).words):
            for key, value in pairs:
                yield from self._table_rows(item, (*names, key), inner, value)
        else:
            labels = (Label(f"{key}={format_value(tables.type, value)}") for key, value in pairs)
            yield _line(item, names, _truncated(labels))

    def _name(self, type: Type, value: Value) -> str:
        cards = self.theme.program.cards.get(element_of(type).words)
        return cards[value].title if cards else format_value(type, value)

    def _tokens(self, item: ShownItem, count: int | None, seat: int | None) -> tuple[Drawable, ...]:
        return () if count is None else (Heap(self.theme.token(item.title, item.look, seat), int(count)),)

    def _drawables(self, type: Type, value: Value, form: str) -> tuple[Drawable, ...]:
        if isinstance(type, Scalar):
            return () if value is None else (self.theme.drawable(type, value, form),)
        element, size = type.element, size_of(type, value)
        if not isinstance(element, Scalar):
            return _truncated(Label(format_value(element, inner)) for inner in value)
        if form == "pile" or form == "cards" and isinstance(type, ListOf) and size > MAX_SPREAD:
            top = value[-1] if isinstance(type, ListOf) and value else None
            return (Heap(Card(()) if top is None else self.theme.card(element, top), size),) if size else ()
        if isinstance(type, BagOf) and size > self._max_spread(element, form) and max(value) > 1:
            counts = enumerate(value, element.low)
            return _truncated(_heap(self.theme.drawable(element, item, form), count) for item, count in counts if count)
        items, gap = members(type, value), Label("–" if form == "cards" else "none")
        return _truncated(gap if item is None else self.theme.drawable(element, item, form) for item in items)

    def _face_down(self, type: Type, form: str, size: int | None, owner: int | None) -> tuple[Drawable, ...]:
        """What is drawn in place of a secret. `size` is None for a single value."""
        if form not in ("dice", "cards", "pile"):
            return (Label(HIDDEN if size is None else f"{size} hidden"),)
        back = Die(None) if form == "dice" else Card(())
        has_data = element_of(type).words in self.theme.program.cards
        most = MAX_BACKS_WITH_DATA if has_data and not isinstance(type, ListOf) else MAX_SPREAD
        if size and (size > most or form == "pile" or form == "cards" and owner is None):
            return (Heap(back, size),)
        return (back,) * (1 if size is None else size)

    def _max_spread(self, element: Scalar, form: str) -> int:
        """In a larger bag, copies are stacked. Words and cards with data take more room than other things."""
        program = self.theme.program
        if form == "cards" and element.words in program.cards:
            return MAX_SPREAD_WITH_DATA
        are_words = form in ("", "text") and element.words not in (None, program.piece_type.words)
        return MAX_SPREAD_OF_WORDS if are_words else MAX_SPREAD


def _size_function(item: ShownItem, read: ir.Read) -> ir.Function:
    """For an item that only reads a variable, a function that gives its size, which is never secret."""
    if item not in _size_functions:
        # The node is copied because the evaluator stops guarding any `Read` that it has seen inside a `Size`.
        _size_functions[item] = replace(item.value, body=(ir.Return(ir.Size(INT, copy(read))),), type=INT)
    return _size_functions[item]


def _title(*names: str) -> str:
    return " ".join(names).replace("_", " ")


def _line(item: ShownItem, names: tuple[str, ...], drawables: tuple[Drawable, ...]) -> Row:
    return Row(_title(*names), drawables, heading=item.title) if names else Row(item.title, drawables)


def _heap(top: Label | Piece | Die | Card, count: int) -> Drawable:
    if isinstance(top, Card) and top.printed and count == 1:
        return top
    return replace(top, text=f"{top.text}×{count}") if isinstance(top, Label) else Heap(top, count)


def _placed(drawables: tuple[Drawable, ...], first: int | None) -> tuple[Drawable, ...]:
    """Numbers the cards of a list, since moves may name them by their places."""
    if first is None:
        return drawables
    return tuple(
        replace(each, place=at) if isinstance(each, Card) else each for at, each in enumerate(drawables, first)
    )


def _truncated(drawables: Iterable[Drawable]) -> tuple[Drawable, ...]:
    shown = tuple(islice(drawables, MAX_DRAWABLES + 1))
    return shown if len(shown) <= MAX_DRAWABLES else (*shown[:-1], Label("…"))
