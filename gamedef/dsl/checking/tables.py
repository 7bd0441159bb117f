"""The `tables` section. The tables at each depth of one are a family, looked up by the table and then the key."""

from contextlib import suppress
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.coercion import MIX, agree, common, convert, innermost, is_nothing
from gamedef.dsl.checking.context import Context, Declared, Family, Lazy, each, entries
from gamedef.dsl.checking.scope import constant
from gamedef.dsl.checking.words import too_many, values_of
from gamedef.dsl.diagnostics import Mistake, mistake
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.reading.nodes import Entry, Mapping, Node, Text, is_empty, is_set
from gamedef.dsl.types import NONE, ListOf, Scalar, SetOf, Type, Words, spell, word_type

Keys = dict[Entry, list[int]]


def _is_table(node: Node) -> bool:
    return isinstance(node, Mapping) and bool(node.entries) and not is_set(node)


class AuthorsTable:
    """Its keys are known before its values, which may use the words that any table's keys make."""

    def __init__(self, context: Context, entry: Entry) -> None:
        self.context, self.name, self.root = context, entry.key.text, entry.value
        self.keys = Lazy(context, self.name, entry.key.span, self._keys)
        self.value = Lazy(context, self.name, entry.key.span, lambda: self._family(0, [(self.name, self.root)]))

    def key_type(self) -> Declared:
        type, keys = self.keys()[0]
        return Declared(type, tuple(key for group in keys.values() for key in group if type.holds(key)))

    def _keys(self) -> list[tuple[Scalar, Keys]]:
        levels: list[tuple[Scalar, Keys]] = []
        level = entries(self.root)
        while level or not levels:
            levels.append(self._level(level, self.name if not levels else f"key of `{self.name}`"))
            level = [inner for entry in level if _is_table(entry.value) for inner in entries(entry.value)]
        return levels

    def _level(self, level: list[Entry], name: str) -> tuple[Scalar, Keys]:
        firsts: dict[str, Text] = {}
        for entry in level:
            firsts.setdefault(entry.key.text, entry.key)
        distinct = list(firsts.values())
        type, groups = values_of(self.context, each(partial(parse_expression, key) for key in distinct), name)
        if type.words is self.context.player_type.words:
            type = self.context.player_type
        by_text = {key.text: group for key, group in zip(distinct, groups, strict=True)}
        return type, {entry: [key for key in by_text[entry.key.text] if type.holds(key)] for entry in level}

    def _family(self, depth: int, tables: list[tuple[str, Node]]) -> ir.Const:
        """The first of these sibling tables."""
        key_type, keys = self.keys()[depth]
        slots: dict[tuple[int, int], Entry] = {}
        for at, (_, table) in enumerate(tables):
            for entry in entries(table):
                for key in keys[entry]:
                    if (earlier := slots.setdefault((at, key), entry)) is not entry:
                        message = f"the key `{spell(key_type, key)}` is given twice"
                        raise mistake(
                            "E201", message, entry.key.span, "remove one", [f"it is also at {earlier.key.span}"]
                        )
                if len(slots) > limits.YAML_NODES:
                    raise too_many(entry.key.span)
        self.context.folder.count(len(slots), self.root.span)
        labels = {entry: f"{tables[at][0]}[{entry.key.text}]" for (at, _), entry in slots.items()}
        type, values = self._values(depth, labels)
        if is_nothing(type):  # the entries of those who sit out still tell what the table holds
            with suppress(Mistake):
                type, values = self._values(depth, {e: e.key.text for _, table in tables for e in entries(table)})
        words = Words("table", tuple(label for label, _ in tables))
        member, single = word_type(words), len(tables) == 1
        found = {(key,) if single else (at, key): values[entry] for (at, key), entry in slots.items()}
        listed: dict[tuple[int, ...], list[int]] = {(at,): [] for at in member.values}
        for at, key in slots:
            listed[at,].append(key)
        order = ListOf(key_type, max(map(len, listed.values())))
        self.context.families[words] = Family(
            ir.Table(tables[0][0] if single else self.name, (key_type,) if single else (member, key_type), type, found),
            ir.Table(self.name, (member,), order, {at: tuple(group) for at, group in listed.items()}),
        )
        return ir.Const(member, 0)

    def _values(self, depth: int, labels: dict[Entry, str]) -> tuple[Type, dict[Entry, object]]:
        if any(_is_table(entry.value) for entry in labels):
            for entry in labels:
                if not _is_table(entry.value) and not is_empty(entry.value):
                    message = "the entries beside this one are tables, and it is not"
                    raise mistake("E301", message, entry.value.span, "give every entry the same depth")
            first = self._family(depth + 1, [(label, entry.value) for entry, label in labels.items()])
            return first.type, {entry: at for at, entry in enumerate(labels)}
        context = self.context
        values = agree(context, each(partial(constant, context, entry.value) for entry in labels), MIX)
        if not values:
            return NONE, {}
        if any(isinstance(v.type, ListOf) for v in values) and not any(isinstance(v.type, SetOf) for v in values):
            values = [_listed(context, value) for value in values]
        type = common(context, values, MIX)
        fitted = (context.folder.required(convert(context, value, type)).value for value in values)
        return type, dict(zip(labels, fitted, strict=True))


def _listed(context: Context, value: ir.Expression) -> ir.Expression:
    """Among lists, a single value is a list of one."""
    if not isinstance(value.type, Scalar):
        return value
    return convert(context, value, ListOf(innermost(value.type).required(), 0 if is_nothing(value.type) else 1))
