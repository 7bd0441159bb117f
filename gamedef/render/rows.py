"""Builds the rows beside the board: dice, cards, tokens and plain values."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from itertools import islice, product
from weakref import WeakKeyDictionary

from gamedef.dsl import ir, limits
from gamedef.dsl.display import ShownItem
from gamedef.dsl.looks import COLORS
from gamedef.dsl.types import INT, BagOf, ListOf, Scalar, Type, Value, format_value, members, size_of
from gamedef.play.evaluator import DisplayEvaluator, NoValue
from gamedef.render.forms import Forms
from gamedef.render.model import Card, Die, Drawable, Heap, Label, Piece, Row
from gamedef.render.theme import Theme
from gamedef.runtime.visibility import Hidden

MAX_DRAWABLES = 60  # in one row
MAX_SPREAD = 14  # more cards than this are drawn as a pile, if they are hidden or their order matters
MAX_ROWS_PER_VARIABLE = 16

_size_functions: WeakKeyDictionary[ShownItem, ir.Function] = WeakKeyDictionary()


@dataclass
class RowBuilder:
    """In its methods, `seat` is the player whose rows are wanted, or None for the rows that belong to no player."""

    evaluator: DisplayEvaluator
    theme: Theme
    forms: Forms

    def item_rows(self, item: ShownItem, seat: int | None) -> Iterator[Row]:
        """The row for an item of `show` or `show_each`, or a row for each value of its `with`."""
        if item.lines is None:
            yield from self._item_row(item, item.title, seat)
            return
        type, keys = item.lines.type, self.evaluator.call(item.lines, me=seat)
        if not isinstance(keys, NoValue) and type and not isinstance(type, Scalar):
            for key in dict.fromkeys(islice(members(type, keys), limits.VALUES)):
                if key is not None:
                    yield from self._item_row(item, _title(format_value(type.element, key)), seat, key)

    def variable_rows(self, variable: ir.Variable, seat: int | None) -> Iterator[Row]:
        """The default rows for a variable: one for each entry, or else a single row of `key=value` labels."""
        viewpoint, type = self.evaluator.viewpoint, variable.type
        indexes = variable.per if seat is None else variable.per[1:]
        count = variable.entries if seat is None else variable.entries // variable.per[0].size
        entries = range((seat or 0) * count, ((seat or 0) + 1) * count)
        keys = product(*([format_value(index, value) for value in index.values] for index in indexes))
        values = ((key, viewpoint.read(variable, entry)) for key, entry in zip(keys, entries, strict=True))
        form, name = self.forms.of_variable(variable), variable.name.removeprefix("last.")
        few, plain = count <= MAX_ROWS_PER_VARIABLE, not form and isinstance(type, Scalar)
        if not indexes or few and (seat is not None or not plain):
            for key, value in values:
                if not isinstance(value, Hidden):
                    yield Row(_title(name, *key), self._drawables(type, value, form))
                elif not plain:
                    yield Row(_title(name, *key), _face_down(form, value.size, seat))
        elif any(viewpoint.sees(variable, entry) for entry in entries):
            seen = ((key, value) for key, value in values if not isinstance(value, Hidden))
            texts = (
                f"{','.join(key)}={format_value(type, value)}" for key, value in seen if few or value != variable.start
            )
            yield Row(_title(name), _truncated(map(Label, texts)))

    def _item_row(self, item: ShownItem, title: str, seat: int | None, *key: Value) -> Iterator[Row]:
        call = self.evaluator.call
        if item.when and call(item.when, *key, me=seat) != 1:
            return
        type, value = item.value.type, call(item.value, *key, me=seat)
        form = item.form or self.forms.of_function(item.value)
        if value is NoValue.SECRET and (read := item.variable):
            size = None if isinstance(read.type, Scalar) else call(_size_function(item, read), *key, me=seat)
            if not isinstance(size, NoValue):
                yield Row(title, _face_down(form, size, seat))
        elif type and not isinstance(value, NoValue):
            shown = self._tokens(item, value, seat) if form == "tokens" else self._drawables(type, value, form)
            yield Row(title, shown)

    def _tokens(self, item: ShownItem, count: int | None, seat: int | None) -> tuple[Drawable, ...]:
        if count is None:
            return ()
        look, owner = item.look, None if seat is None else self.theme.players[seat]
        color = self.theme.color(look.color) or (owner.color if owner else COLORS["gold"])
        if owner and not look.glyph:
            return (Heap(replace(owner, name=item.title, color=color), int(count)),)
        return (Heap(Piece(item.title, color, look.glyph or "disc", bare=True), int(count)),)

    def _drawables(self, type: Type, value: Value, form: str) -> tuple[Drawable, ...]:
        if isinstance(type, Scalar):
            return () if value is None else (self.theme.drawable(type, value, form),)
        element, size = type.element, size_of(type, value)
        if not isinstance(element, Scalar):
            return _truncated(Label(format_value(element, inner)) for inner in value)
        if form == "pile" or form == "cards" and isinstance(type, ListOf) and size > MAX_SPREAD:
            top = value[-1] if isinstance(type, ListOf) and value else None
            return (Heap(Card(()) if top is None else self.theme.card(element, top), size),) if size else ()
        if isinstance(type, BagOf) and size > MAX_SPREAD and max(value) > 1:
            counts = enumerate(value, element.low)
            return _truncated(_heap(self.theme.drawable(element, item, form), count) for item, count in counts if count)
        items = members(type, value)
        return _truncated(Label("none") if item is None else self.theme.drawable(element, item, form) for item in items)


def _size_function(item: ShownItem, read: ir.Read) -> ir.Function:
    """For an item that only reads a variable, a function that gives its size, which is never secret."""
    if item not in _size_functions:
        # The node is copied because the evaluator stops guarding any `Read` that it has seen inside a `Size`.
        _size_functions[item] = replace(item.value, body=(ir.Return(ir.Size(INT, copy(read))),), type=INT)
    return _size_functions[item]


def _title(*names: str) -> str:
    return " ".join(names).replace("_", " ")


def _heap(top: Label | Piece | Die | Card, count: int) -> Drawable:
    return Label(f"{top.text}×{count}", color=top.color) if isinstance(top, Label) else Heap(top, count)


def _truncated(drawables: Iterator[Drawable]) -> tuple[Drawable, ...]:
    shown = tuple(islice(drawables, MAX_DRAWABLES + 1))
    return shown if len(shown) <= MAX_DRAWABLES else (*shown[:-1], Label("…"))


def _face_down(form: str, size: int | None, seat: int | None) -> tuple[Drawable, ...]:
    """What is drawn in place of a secret. `size` is None for a single value."""
    if form not in ("dice", "cards", "pile"):
        return (Label("?" if size is None else f"{size} hidden"),)
    back = Die(None) if form == "dice" else Card(())
    if size and (size > MAX_SPREAD or form == "pile" or form == "cards" and seat is None):
        return (Heap(back, size),)
    return (back,) * (1 if size is None else size)
