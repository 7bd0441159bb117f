"""The `tables` section.

A nested table is flattened by depth: one `TableLevel` holds all the tables at a depth, and gives the next level's
tables as its values. So `t[a][b]` is two plain look-ups.
"""

from contextlib import suppress
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.constants import data_constant, of_one_type
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.settings import Settings
from gamedef.dsl.checking.symbols import DeclaredType, Kind, TableLevel
from gamedef.dsl.checking.type_rules import is_nothing
from gamedef.dsl.checking.value_lists import values_of
from gamedef.dsl.diagnostics import Mistake, each, mistake
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.reading.nodes import Entry, Mapping, Node, Text, entries, is_empty, is_set
from gamedef.dsl.types import ListOf, Scalar, Type, Words, format_value, word_type

Keys = dict[Entry, list[int]]  # an entry whose key is a range has several


def _is_table(node: Node) -> bool:
    return isinstance(node, Mapping) and bool(node.entries) and not is_set(node)


class TableDeclaration:
    """Its keys are checked before its values, which may use the words that any table's keys declare."""

    def __init__(self, scope: Scope, settings: Settings, entry: Entry) -> None:
        self.scope, self.context, self.name, self.root = scope, scope.context, entry.key.text, entry.value
        self.settings, self.chosen = settings, settings.in_table(entry)
        self.keys = self.context.lazy(entry.key, self._keys)
        self.value = self.context.lazy(entry.key, lambda: self._build_level(0, [(self.name, self.root)]))
        scope.symbols.declare(self.name, entry.key.span, Kind.TABLE, self.value)
        scope.symbols.types.setdefault(self.name, self._key_type)

    def _key_type(self) -> DeclaredType:
        type, keys = self.keys()[0]
        return DeclaredType(type, tuple(key for group in keys.values() for key in group if type.holds(key)))

    def _keys(self) -> list[tuple[Scalar, Keys]]:
        """For each depth, the type of its keys and the keys of each entry."""
        levels: list[tuple[Scalar, Keys]] = []
        level = entries(self.root)
        while level or not levels:
            levels.append(self._keys_of_level(level, self.name if not levels else f"key of `{self.name}`"))
            level = [inner for entry in level if _is_table(entry.value) for inner in entries(entry.value)]
        return levels

    def _keys_of_level(self, level: list[Entry], name: str) -> tuple[Scalar, Keys]:
        firsts: dict[str, Text] = {}
        for entry in level:
            firsts.setdefault(entry.key.text, entry.key)
        type, groups = values_of(self.scope, each(partial(parse_expression, key) for key in firsts.values()), name)
        type = self.scope.symbols.in_game(type)
        by_text = dict(zip(firsts, groups, strict=True))
        return type, {entry: [key for key in by_text[entry.key.text] if type.holds(key)] for entry in level}

    def _build_level(self, depth: int, tables: list[tuple[str, Node]]) -> ir.Const:
        """Builds the level of these labelled tables, and those below it. Returns its first table as a value."""
        key_type, keys = self.keys()[depth]
        slots: dict[tuple[int, int], Entry] = {}
        for at, (_, table) in enumerate(tables):
            for entry in entries(table):
                for key in keys[entry]:
                    if (earlier := slots.setdefault((at, key), entry)) is not entry:
                        message = f"the key `{format_value(key_type, key)}` is given twice"
                        note = f"it is also at {earlier.key.span}"
                        raise mistake("E201", message, entry.key.span, "remove one", [note])
                if len(slots) > limits.TABLE_KEYS:
                    message = f"a table may have {limits.TABLE_KEYS:,} keys at one depth"
                    raise mistake("E500", message, entry.key.span, "use fewer")
        self.context.fold.count_values(len(slots), self.root.span)
        labels = {entry: f"{tables[at][0]}[{entry.key.text}]" for (at, _), entry in slots.items()}
        type, values = self._values(depth, labels)
        if is_nothing(type):  # only players who are not in the game have entries: take the type from those
            with suppress(Mistake):
                type, values = self._values(depth, {e: e.key.text for _, table in tables for e in entries(table)})
        words = Words("table", tuple(label for label, _ in tables))
        table_type, single = word_type(words), len(tables) == 1
        found = {(key,) if single else (at, key): values[entry] for (at, key), entry in slots.items()}
        keys_by_table: dict[tuple[int], list[int]] = {(at,): [] for at in table_type.values}
        for at, key in slots:
            keys_by_table[at,].append(key)
        key_lists = {at: tuple(group) for at, group in keys_by_table.items()}
        list_type = ListOf(key_type, max(map(len, key_lists.values())))
        name, indexes = (tables[0][0], (key_type,)) if single else (self.name, (table_type, key_type))
        self.scope.symbols.table_levels[words] = TableLevel(
            ir.LookupTable(name, indexes, type, found), ir.LookupTable(self.name, (table_type,), list_type, key_lists)
        )
        return ir.Const(table_type, 0)

    def _values(self, depth: int, labels: dict[Entry, str]) -> tuple[Type, dict[Entry, object]]:
        if any(_is_table(entry.value) for entry in labels):
            for entry in labels:
                if not _is_table(entry.value) and not is_empty(entry.value):
                    message = "the entries beside this one are tables, and it is not"
                    raise mistake("E301", message, entry.value.span, "give every entry the same depth")
            first = self._build_level(depth + 1, [(label, entry.value) for entry, label in labels.items()])
            return first.type, {entry: at for at, entry in enumerate(labels)}
        type, values = of_one_type(self.context, each(partial(self._value, entry) for entry in labels))
        return type, dict(zip(labels, values, strict=True))

    def _value(self, entry: Entry) -> ir.Const:
        value = data_constant(self.scope, entry.value)
        return self.settings.apply(self.chosen[entry], value, entry.value) if entry in self.chosen else value

    def finish(self) -> None:
        self.value()
        each(partial(self._value, entry) for entry in self.chosen)  # those of players who are not in the game too
