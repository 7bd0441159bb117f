"""A definition's `display` section in its checked form, from which pictures are drawn."""

from dataclasses import dataclass, field

from gamedef.dsl import ir
from gamedef.dsl.types import Scalar, Type, Value, Words


@dataclass(frozen=True)
class Look:
    color: str = ""  # `#rrggbb`, or a player's name
    glyph: str = ""


@dataclass(eq=False)
class Layer:
    """An entry of `cells`: a look or a label on some of the board's cells."""

    name: str
    look: Look
    where: ir.Function | None
    label: ir.Function | None  # also takes the cell


@dataclass(eq=False)
class ShownItem:
    """An entry of `show` or `show_each`: something shown beside the board."""

    title: str
    value: ir.Function
    when: ir.Function | None = None
    lines: ir.Function | None = None  # `with`: one line for each of its values, which `value` and `when` also take
    form: str = ""  # `as`
    look: Look = Look()

    @property
    def variable(self) -> ir.Read | None:
        """The read of a variable, if the value is only that. It is drawn face down where it is a secret."""
        last = self.value.body[-1]
        whole = len(self.value.body) == 1 and isinstance(last, ir.Return) and last.value
        return whole if isinstance(whole, ir.Read) else None


@dataclass(eq=False)
class ShownTables:
    """The tables at one depth of an author's table. An expression gives one of them as a word."""

    values: ir.LookupTable  # by table and key, or by key alone if there is one table
    keys: ir.LookupTable  # by table: the list of its keys

    @property
    def key_type(self) -> Scalar:
        return self.values.keys[-1]

    @property
    def type(self) -> Type:
        return self.values.type

    def entries(self, table: int) -> list[tuple[int, Value]]:
        which = (table,) if len(self.values.keys) > 1 else ()
        return [(key, self.values.entries[*which, key]) for key in self.keys.entries[table,]]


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
    layers: list[Layer] | None = None  # None if there is no `cells`: the regions are then shaded
    won: ir.Function | None = None  # the cells to mark at the end
    show: list[ShownItem] = field(default_factory=list)
    show_each: list[ShownItem] = field(default_factory=list)
    tables: dict[Words | None, ShownTables] = field(default_factory=dict)
    unlisted: set[str] = field(default_factory=set)  # the variables that are shown without being listed in `show`

    @property
    def functions(self) -> list[ir.Function]:
        """The functions that are evaluated for a picture, except those of items that only show a variable."""
        items = [*self.show, *self.show_each]
        found = [
            *self.arrows.values(),
            *self.gates.values(),
            self.won,
            *(function for layer in self.layers or () for function in (layer.where, layer.label)),
            *(function for item in items for function in (item.when, item.lines)),
            *(item.value for item in items if not item.variable),
        ]
        return [function for function in found if function]
