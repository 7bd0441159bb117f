"""Packs with data: a mapping from each card to its attributes. Each attribute is lowered to a table.

A pack's cards are declared first, then the new words of its attributes. Their values come last, and may use any word.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.builders import int_const
from gamedef.dsl.checking.builtins.table import BUILTINS
from gamedef.dsl.checking.components import declare_attribute_type
from gamedef.dsl.checking.constants import data_constant, of_one_type, written_items
from gamedef.dsl.checking.prelude import prelude
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.settings import Settings
from gamedef.dsl.checking.symbols import DeclaredType, Kind, Symbol, SymbolTable, already_reported
from gamedef.dsl.checking.type_rules import innermost, is_number, values_in
from gamedef.dsl.checking.value_lists import BUILT_IN_SETS, BUILT_IN_TYPES, check_value_count, values_of
from gamedef.dsl.diagnostics import Diagnostic, Mistake, each, in_quotes, mistake, shortened
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.tokens import RESERVED, is_name
from gamedef.dsl.program import Card
from gamedef.dsl.reading.cells import as_word, is_ambiguous, is_capitalised, is_text, word_of_key
from gamedef.dsl.reading.nodes import (
    Cell,
    Entry,
    Mapping,
    Node,
    Sequence,
    Text,
    entries,
    is_empty,
    is_set,
    part,
    text_of,
)
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, NONE, TRUTH, BagOf, Scalar, Type, Words, blank, format_value, number, word_type

Column = dict[int, Entry]  # by card: what is written for one heading


class PackDeclaration:
    def __init__(self, scope: Scope, settings: Settings, entry: Entry) -> None:
        self.scope, self.context, self.symbols, self.settings = scope, scope.context, scope.symbols, settings
        self.name, self.key, self.cards = entry.key.text, entry.key, entries(entry.value)
        self.words = Words(self.name, tuple(as_word(card.key.text) for card in self.cards))
        self.type = word_type(self.words)
        self.declared = self.context.lazy(entry.key, self._count_copies)
        self.symbols.declare(self.name, entry.key.span, Kind.PACK, self._contents)
        self.symbols.types[self.name] = self.declared
        self.columns: dict[str, Column] = {}
        self.shown: dict[tuple[int, str], str] = {}  # by card and heading: the value that the card shows
        self._declare_cards()
        self.copies, self.abouts = self.columns.pop("copies", {}), self.columns.pop("about", {})
        self.headings = {word: _heading(word, column) for word, column in self.columns.items()}
        lazy = self.context.lazy
        self.new_words = {word: lazy(key, partial(self._declare_words, word)) for word, key in self.headings.items()}
        self.tables = {word: lazy(key, partial(self._table, word)) for word, key in self.headings.items()}
        written = {word_of_key(given.key.text) for card in self.cards for given in entries(card.value)}
        invalid = dict.fromkeys(sorted(written - {"copies", "about", *self.tables}), already_reported)
        self.symbols.card_attributes[self.words] = {**self.tables, **invalid}
        settings.offer_cards(entry.key, self.words.labels, ["copies", *self.columns])

    def _declare_cards(self) -> None:
        errors = self.context.errors
        with errors.catching():
            check_value_count(len(self.cards), self.key.span)
        firsts: dict[str, Text] = {}
        for at, (card, word) in enumerate(zip(self.cards, self.words.labels, strict=True)):
            with errors.catching():
                _check_card(card, word, firsts.setdefault(word, card.key))
                if is_name(word):  # a card such as `7` or `7_of_cups` is a word of moves only
                    self.symbols.declare_word(word, card.key.span, Kind.WORD, self.type, at)
            if is_name(word):
                self.symbols.names.setdefault(word, Symbol(Kind.INVALID_WORD, card.key.span))
            errors.try_each(partial(self._add_to_column, at), entries(card.value))

    def _add_to_column(self, at: int, entry: Entry) -> None:
        word, node = word_of_key(entry.key.text), entry.value
        if is_empty(node):
            help = "give it one, or leave it out; inside `{ }`, put a text that holds a comma in quotes"
            raise mistake("E464", f"`{shortened(entry.key.text)}` has no value", entry.key.span, help)
        if word == "about" and not isinstance(node, Text):
            raise mistake("E464", "a card's `about` is text", node.span, f"write `{in_quotes(node.span.text)}`")
        if isinstance(node, Mapping) and not is_set(node) and not (len(node.entries) == 1 and _text(node)):
            help = "write a constant, a list, or `{text: …}` for text that is only shown"
            raise mistake("E464", f"`{shortened(entry.key.text)}` cannot be a mapping", node.span, help)
        if (first := self.columns.setdefault(word, {}).setdefault(at, entry)) is not entry:
            note = f"the first is at {first.key.span}"
            raise mistake("E463", f"the heading `{shortened(word)}` is repeated", entry.key.span, "keep one", [note])

    # The pack

    def _count_copies(self) -> DeclaredType:
        counts = tuple(each(partial(self._copies_of, at) for at in self.type.values))
        self.context.fold.count_values(sum(counts), self.key.span)
        return DeclaredType(self.type, tuple(self.type.values), is_pack=True, copies=counts)

    def _copies_of(self, at: int) -> int:
        node, count = self.copies[at].value if at in self.copies else None, int_const(1)
        if node:
            typed = _text(node) or node
            if isinstance(typed, Cell) and typed is not node and not is_text(typed.text):
                return 0  # another cell of this column is at fault
            is_count = typed is node and not (isinstance(node, Cell) and self._is_new(node.text, node.span))
            count = self.scope.constant(node) if is_count else ir.Const(NONE, None)
            if not is_number(count.type) or not number(0, limits.VALUES).holds(count.value):
                shown = shortened(_typed(typed) if isinstance(typed, Text) else typed.span.text)
                help = _ambiguity(shown) or f"write a whole number from 0 to {limits.VALUES}"
                raise mistake("E464", f"`{shown}` is not a number of copies", typed.span, help)
        name = f"{self.name}.{self.words.labels[at]}.copies"
        copies: int = self.settings.apply(name, count, node, number(0, limits.VALUES)).value
        return copies

    def _contents(self) -> ir.Const:
        return ir.Const(BagOf(self.type), self.declared().copies)

    # Its attributes

    def declare_words(self) -> None:
        self.context.errors.try_each(lambda declare: declare(), self.new_words.values())

    def _declare_words(self, heading: str) -> None:
        """Makes the type of an attribute's words, if they are new."""
        column = self.columns[heading]
        if _first_text(column):
            return
        column |= {at: Entry(entry.key, self._with_words(entry.value)) for at, entry in column.items()}
        distinct: dict[object, syntax.Expression] = {}
        for group in each(partial(_single_values, entry.value) for entry in column.values()):
            for tree in group:
                distinct.setdefault(tree.name if isinstance(tree, syntax.Name) else tree, tree)
        if not any(isinstance(tree, syntax.Name) and self._is_new(tree.name, tree.span) for tree in distinct.values()):
            return
        listed = list(distinct.values())
        type, _ = values_of(self.scope, listed, heading)
        if any(isinstance(tree, syntax.Literal) for tree in listed):
            word = next(tree for tree in listed if isinstance(tree, syntax.Name))
            note = f"the numbers of `{heading}` are words, since `{word.name}` is among them, at {word.span}"
            self.symbols.numbers_as_words[heading] = note
        if is_name(heading) and heading not in (*BUILTINS, *prelude(), *BUILT_IN_TYPES):  # such as `set` or `kind`
            declared = DeclaredType(type, tuple(type.values))
            declare_attribute_type(self.symbols, heading, self.headings[heading].span, declared)

    def _with_words(self, node: Node) -> Node:
        """The value with `Action Card` as the word `action_card`, unless it begins with a name that is declared so."""
        if isinstance(node, Sequence):
            return replace(node, items=list(map(self._with_words, node.items)))
        if isinstance(node, Mapping):
            return replace(node, entries={e.key.text: Entry(self._as_word(e.key), e.value) for e in entries(node)})
        return self._as_word(node)

    def _as_word(self, node: Text) -> Text:
        if not isinstance(node.value, str) or not is_capitalised(node.text):
            return node
        if (node.text if isinstance(node, Cell) else node.text.split()[0]) in self.symbols.names:
            return node
        word = as_word(node.text)
        return Cell(word, word, node.span, typed=node.text)

    def _is_new(self, name: str, span: Span) -> bool:
        is_known = name in self.symbols.names or name in BUILT_IN_SETS
        return is_name(name) and not is_known and not self.symbols.word_named(name, span)

    def _table(self, heading: str) -> ir.LookupTable:
        context, column = self.context, self.columns[heading]
        if text := _first_text(column):
            message = f"the rules cannot read `{heading}`, since `{shortened(text.text)}` makes it text"
            help = _ambiguity(text.text) or "write a whole number, a truth value or a word there, or nothing"
            raise mistake("E465", message, text.span, help)
        self.new_words[heading]()
        context.fold.count_values(len(self.cards), self.headings[heading].span)
        written = each(partial(data_constant, self.scope, entry.value) for entry in column.values())
        given, lacking = dict(zip(column, written, strict=True)), _lacking(of_one_type(context, written)[0])
        for at, word in enumerate(self.words.labels):
            default, node = given.get(at, lacking), column[at].value if at in column else None
            value = self.settings.apply(f"{self.name}.{word}.{heading}", default, node)
            if node or value is not default:
                given[at] = value
                is_as_typed = isinstance(node, Cell) and value is default and not is_number(value.type)
                self.shown[at, heading] = node.typed if isinstance(node, Cell) and is_as_typed else _shown(value)
        type, values = of_one_type(context, [*given.values(), *[lacking] * (len(given) < len(self.cards))])
        by_card = {(at,): values[-1] for at in self.type.values} | {(at,): values[n] for n, at in enumerate(given)}
        type = type.or_none() if isinstance(type, Scalar) else type
        return ir.LookupTable(heading, (self.type,), type, by_card, blank(type))

    def finish(self) -> None:
        """Checks every attribute, whether or not the rules read it, and notes what each card shows."""
        with self.context.errors.catching():
            self.declared()
        for heading, column in self.columns.items():
            with self.context.errors.catching():
                if not _first_text(column):
                    self.symbols.attributes.setdefault(self.words, {})[heading] = self.tables[heading]()
                    continue
                for at, entry in column.items():
                    self.shown[at, heading] = _typed(_text(entry.value) or entry.value)
        added: dict[int, list[str]] = {}  # `--set` can give a card an attribute that it lacked
        for at, heading in self.shown:
            added.setdefault(at, []).append(heading)
        self.symbols.cards[self.words] = tuple(self._card(at, added.get(at, [])) for at in self.type.values)

    def _card(self, at: int, headings: list[str]) -> Card:
        card = self.cards[at]
        in_order = dict.fromkeys([*(word_of_key(entry.key.text) for entry in entries(card.value)), *headings])
        shown = [(self.headings[word].text, self.shown[at, word]) for word in in_order if self.shown.get((at, word))]
        return Card(card.key.text, text_of(self.abouts[at].value) if at in self.abouts else "", tuple(shown))


def with_notes_on_numbers(symbols: SymbolTable, diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    """One word among an attribute's numbers makes them all words. A type error that follows then says which it is."""
    for found in diagnostics:
        for name, note in symbols.numbers_as_words.items() if found.code in ("E300", "E301") else ():
            if re.search(rf"\ban? {re.escape(name)}\b", found.message) and "number" in found.message:
                found = replace(found, notes=(*found.notes, note))
        yield found


def _check_card(card: Entry, word: str, first: Text) -> None:
    title, span = shortened(card.key.text), card.key.span
    if not isinstance(card.value, Mapping):
        help = f"write `{title}: {{ATTRIBUTE: VALUE}}`; a pack has either cards, or attributes to combine"
        if word in ("copies", "about"):
            help = f"give each card its own `{word}`"
        raise mistake("E464", f"the cards beside `{title}` are mappings, and it is not", span, help)
    if not word or word in RESERVED:
        why = f"`{word}` is reserved" if word else "it has no letter or digit"
        raise mistake("E200", f"`{title}` cannot be a card's name: {why}", span, f"add a word: `{title} card`")
    if first is not card.key:
        message, note = f"the name `{shortened(word)}` is repeated", f"the first is at {first.span}"
        raise mistake("E463", message, span, "rename one, or keep one and give it `copies`", [note])


def _heading(word: str, column: Column) -> Text:
    """A heading as it was typed. A variant may give it to another card as a bare word."""
    keys = [entry.key for entry in column.values()]
    return next((key for key in keys if key.text != word), keys[0])


def _text(node: Node) -> Text | None:
    """What `{text: …}` holds."""
    text = part(node, "text")
    return text if isinstance(text, Text) else None


def _first_text(column: Column) -> Text | None:
    """The value that makes a column text, if it is."""
    texts = [text for entry in column.values() if (text := _text(entry.value))]
    return next((text for text in texts if is_text(text.text)), texts[0] if texts else None)


def _typed(node: Node) -> str:
    if isinstance(node, Text):
        return node.typed if isinstance(node, Cell) else node.text.strip()
    return ", ".join(map(_typed, [entry.key for entry in entries(node)] if isinstance(node, Mapping) else node.items))


def _ambiguity(typed: str) -> str:
    thousands = re.sub("[,.]", "", typed)
    help = f"locales differ on what `{typed}` means: write `{thousands}`, or a whole number with no decimals"
    return help if is_ambiguous(typed) else ""


def _single_values(node: Node) -> list[syntax.Expression]:
    """The expressions of a value, with lists and sets taken apart, and without `none`."""
    if isinstance(node, Cell) and node.value != "none" and node.value in RESERVED:
        raise mistake("E200", f"`{node.typed}` cannot be a word: it is reserved", node.span, "choose another")
    try:
        return [leaf for tree, _ in written_items(node) for leaf in _leaves(tree)]
    except Mistake as error:
        if not isinstance(node, Text) or isinstance(node, Cell):
            raise
        first = error.diagnostics[0]
        note = f"for text that a card only shows, write `{{text: {in_quotes(node.text)}}}`"
        raise mistake(first.code, first.message, first.span, first.help, [*first.notes, note]) from None


def _leaves(tree: syntax.Expression) -> Iterator[syntax.Expression]:
    if isinstance(tree, syntax.ListOf | syntax.SetOf):
        yield from (leaf for item in tree.items for leaf in _leaves(item))
    elif not (isinstance(tree, syntax.Literal) and tree.value is None):
        yield tree


def _lacking(type: Type) -> ir.Const:
    """An attribute of that type, on a card that lacks it."""
    if isinstance(type, Scalar) and (type.words is None or type.words is TRUTH):
        return ir.Const(BOOL, False) if type.words else int_const(0)
    return ir.Const(type.or_none() if isinstance(type, Scalar) else type, blank(type))


def _shown(value: ir.Const) -> str:
    element = innermost(value.type) if isinstance(value.type, Scalar) else value.type.element
    return ", ".join(format_value(element, item) for item in values_in(value) if item is not None)
