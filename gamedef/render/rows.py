"""What lies beside the board: dice, cards, tokens and plain values."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from gamedef.dsl import ir, limits
from gamedef.dsl.display import Item
from gamedef.dsl.looks import COLORS
from gamedef.dsl.types import BagOf, ListOf, Scalar, Type, Value, members, size_of, spell
from gamedef.render.components import Components
from gamedef.render.model import Card, Die, Heap, Piece, Row, Thing, Word
from gamedef.render.sight import Sight, Unknown
from gamedef.render.wardrobe import Wardrobe

MOST_THINGS = 60
MOST_SPREAD = 14  # more cards than this make a pile, if they are hidden or their order matters
MOST_DEFAULT_LINES = 16


class RowPainter:
    def __init__(self, sight: Sight, wardrobe: Wardrobe, components: Components) -> None:
        self.sight = sight
        self.wardrobe = wardrobe
        self.components = components

    def item(self, item: Item, seat: int | None) -> Iterator[Row]:
        if item.lines is None:
            yield from self._line(item, item.title, seat)
            return
        type, keys = item.lines.type, self.sight.value(item.lines, me=seat)
        if not isinstance(keys, Unknown) and type and not isinstance(type, Scalar):
            for key in dict.fromkeys(islice(members(type, keys), limits.VALUES)):
                if key is not None:
                    yield from self._line(item, _title(spell(type.element, key)), seat, key)

    def variable(self, variable: ir.Variable, seat: int | None) -> Iterator[Row]:
        """The default: a whole variable, or a player's share of one whose first `per` is `player`."""
        indexes = variable.per[seat is not None :]
        entries = variable.entries if seat is None else variable.entries // variable.per[0].size
        keys = product(*([spell(index, value) for value in index.values] for index in indexes))
        numbered = enumerate(keys, (seat or 0) * entries)
        type, values = variable.type, self.sight.position.values
        form, title = self.components.of_variable(variable), _title(variable.name.removeprefix("last."))
        if not indexes or entries <= MOST_DEFAULT_LINES and (seat is not None or form or not isinstance(type, Scalar)):
            for entry, key in numbered:
                value = values[variable.offset + entry]
                if self.sight.sees(variable, entry):
                    yield Row(_title(" ".join((title, *key))), self._things(type, value, form))
                elif form or not isinstance(type, Scalar):
                    size = None if isinstance(type, Scalar) else size_of(type, value)
                    yield Row(_title(" ".join((title, *key))), _hidden(form, size, seat))
        elif self.sight.sees(variable, (seat or 0) * entries):
            pairs = ((key, values[variable.offset + entry]) for entry, key in numbered)
            told = (pair for pair in pairs if entries <= MOST_DEFAULT_LINES or pair[1] != variable.start)
            yield Row(title, _capped(Word(f"{','.join(key)}={spell(type, value)}") for key, value in told))

    def _line(self, item: Item, title: str, seat: int | None, *key: Value) -> Iterator[Row]:
        if item.when and self.sight.value(item.when, *key, me=seat) != 1:
            return
        type, value = item.value.type, self.sight.value(item.value, *key, me=seat)
        form = item.form or self.components.of_function(item.value)
        if value is Unknown.SECRET and (read := item.variable):
            size = (
                None if isinstance(read.type, Scalar) else self.sight.value(self.components.size(item), *key, me=seat)
            )
            if not isinstance(size, Unknown):
                yield Row(title, _hidden(form, size, seat))
        elif type and not isinstance(value, Unknown):
            yield Row(title, self._tokens(item, value, seat) if form == "tokens" else self._things(type, value, form))

    def _tokens(self, item: Item, count: int | None, seat: int | None) -> tuple[Thing, ...]:
        if count is None:
            return ()
        look, owner = item.look, None if seat is None else self.wardrobe.players[seat]
        color = self.wardrobe.color(look.color) or (owner.color if owner else COLORS["gold"])
        if owner and not look.glyph:
            return (Heap(replace(owner, name=item.title, color=color), int(count)),)
        return (Heap(Piece(item.title, color, look.glyph or "disc", bare=True), int(count)),)

    def _things(self, type: Type, value: Value, form: str) -> tuple[Thing, ...]:
        if isinstance(type, Scalar):
            return () if value is None else (self.wardrobe.thing(type, value, form),)
        element, size = type.element, size_of(type, value)
        if not isinstance(element, Scalar):
            return _capped(Word(spell(element, inner)) for inner in value)
        if form == "pile" or form == "cards" and isinstance(type, ListOf) and size > MOST_SPREAD:
            top = value[-1] if isinstance(type, ListOf) and value else None
            return (Heap(Card(()) if top is None else self.wardrobe.card(element, top), size),) if size else ()
        if isinstance(type, BagOf) and size > MOST_SPREAD and max(value) > 1:
            counts = Counter({item: count for item, count in enumerate(value, element.low) if count})
            return _capped(_heap(self.wardrobe.thing(element, item, form), count) for item, count in counts.items())
        return _capped(
            Word("none") if item is None else self.wardrobe.thing(element, item, form) for item in members(type, value)
        )


def _title(name: str) -> str:
    return name.replace("_", " ")


def _heap(thing: Word | Piece | Die | Card, count: int) -> Thing:
    return Word(f"{thing.text}×{count}", color=thing.color) if isinstance(thing, Word) else Heap(thing, count)


def _capped(things: Iterator[Thing]) -> tuple[Thing, ...]:
    shown = tuple(islice(things, MOST_THINGS + 1))
    return shown if len(shown) <= MOST_THINGS else (*shown[:-1], Word("…"))


def _hidden(form: str, size: int | None, seat: int | None) -> tuple[Thing, ...]:
    """A secret, face down. `size` is None for a single value."""
    if form not in ("dice", "cards", "pile"):
        return (Word("?" if size is None else f"{size} hidden"),)
    back = Die(None) if form == "dice" else Card(())
    if size and (size > MOST_SPREAD or form == "pile" or form == "cards" and seat is None):
        return (Heap(back, size),)
    return (back,) * (1 if size is None else size)
