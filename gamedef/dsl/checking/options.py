"""The `options` section, and the values that the user chose for them."""

import unicodedata
from collections.abc import Mapping
from typing import Any

from gamedef.dsl import ir
from gamedef.dsl.checking.lazy import Lazy
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.settings import Settings, parse_choice, shown_choice
from gamedef.dsl.checking.symbols import DeclaredType, Kind
from gamedef.dsl.checking.value_lists import number_range, parse_list, type_of_list
from gamedef.dsl.diagnostics import listing, mistake, suggest
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.parsing.tokens import is_name
from gamedef.dsl.program import Option
from gamedef.dsl.reading.nodes import Entry, Node, Text, entries, part, text_of
from gamedef.dsl.types import BOOL, INT, Scalar, describe, format_value, json_value, number


class OptionChecker:
    def __init__(self, scope: Scope, chosen: Mapping[str, Any]) -> None:
        self.scope, context = scope, scope.context
        self.chosen = {unicodedata.normalize("NFC", str(name)): value for name, value in chosen.items()}
        self.checked: dict[str, Option] = {}
        self.settings = Settings(context, {name: value for name, value in self.chosen.items() if "." in name})
        section = context.section("options")
        known, span = [entry.key.text for entry in entries(section)], (section or context.document.root).span
        for name in self.chosen:
            if name not in known and "." not in name and not context.errors.was_dropped("options"):
                help = f"its options are {listing(known, 40)}" if known else "it has none"
                context.errors.add(mistake("E411", f"this game has no option `{name}`", span, help))

    def declare(self, entry: Entry) -> Lazy[ir.Const]:
        scope, name, choices = self.scope, entry.key.text, None
        if values := part(entry.value, "values"):
            choices = scope.context.lazy(entry.key, lambda: type_of_list(scope, parse_list(values), name, values.span))
            scope.symbols.types.setdefault(name, choices)
        value = scope.context.lazy(entry.key, lambda: self._value(entry, choices() if choices else None))
        scope.symbols.declare(name, entry.key.span, Kind.OPTION, value)
        return value

    def _value(self, entry: Entry, listed: DeclaredType | None) -> ir.Const:
        """Checks an option's default and the user's choice. `listed` is the type of its `values`, if it lists any."""
        name, node = entry.key.text, part(entry.value, "default")
        assert node
        default = self._default(name, node, listed)
        assert isinstance(default.type, Scalar)
        type = listed.type if listed else default.type if default.type.words else INT
        if bounds := part(entry.value, "range"):
            if type.words or listed:
                raise mistake("E401", "only an option that is any number has a `range`", bounds.span, "remove it")
            type = number_range(self.scope, parse_expression(bounds))
        choices = (listed.values if listed else None) or (type.values if type.words else None)
        allowed = listing((format_value(type, value) for value in choices), 40) if choices else "whole numbers"
        allowed = f"whole numbers in {type.low}..{type.high}" if bounds else allowed
        if default.value not in (choices or type.values):
            message = f"`{name}` cannot be {format_value(default.type, default.value)}"
            raise mistake("E401", message, node.span, f"it takes {allowed}")
        value = parse_choice(type, self.chosen[name]) if name in self.chosen else default.value
        if value is None or value not in (choices or type.values):
            shown = shown_choice(self.chosen[name])
            raise mistake("E411", f"the option `{name}` cannot be `{shown}`", entry.key.span, f"it takes {allowed}")
        self.checked[name] = Option(
            name,
            json_value(type, value),
            json_value(type, default.value),
            (type.low, type.high) if bounds else None,
            tuple(format_value(type, value) for value in choices) if choices and type != BOOL else None,
            text_of(part(entry.value, "about")),
        )
        return ir.Const(type if type.words else number(value, value), value)

    def _default(self, name: str, node: Node, listed: DeclaredType | None) -> ir.Const:
        symbols, written = self.scope.symbols, text_of(node)
        if listed and listed.type.words and written not in listed.type.words.index:
            help = suggest(written, (format_value(listed.type, value) for value in listed.values or listed.type.values))
            raise mistake("E401", f"`{written}` is not one of the values of `{name}`", node.span, help)
        is_word = is_name(written) and isinstance(node, Text) and node.value == written
        if is_word and not listed and written not in symbols.names and not symbols.word_named(written, node.span):
            help = f"a word needs its fellows: `{name}: {{default: {written}, values: [{written}, …]}}`"
            raise mistake("E401", f"`{written}` is not a number or a truth value", node.span, help)
        default = self.scope.constant(node, listed.type if listed and listed.type.words else None)
        if not isinstance(default.type, Scalar) or default.value is None:
            message = f"an option is a number, a truth value or a word, not {describe(default.type)}"
            raise mistake("E401", message, node.span, "put a collection in `tables` or `define`")
        return default
