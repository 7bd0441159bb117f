"""The numbers and truth values of cards and tables that the user sets like options, as in `card.smithy.cost=5`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from gamedef.dsl import ir
from gamedef.dsl.checking.context import Context
from gamedef.dsl.diagnostics import Mistake, mistake, nearest, shortened, suggest
from gamedef.dsl.program import Option
from gamedef.dsl.reading import nodes
from gamedef.dsl.reading.cells import word_of_key
from gamedef.dsl.reading.nodes import Entry, Node, Text, entries, is_set, part
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, TRUTH, Scalar, describe, json_value, number

_MAX_REPORTED = 10  # unknown names: a saved game may hold very many, and help for one is slow


class Settings:
    """Packs and tables offer their values, and ask for each one's setting. `finish` reports what none of them took."""

    def __init__(self, context: Context, chosen: Mapping[str, Any]) -> None:
        self.context, self.chosen = context, chosen
        self.changed: dict[str, Option] = {}
        self._taken: set[str] = set()
        self._packs: dict[str, tuple[Text, Sequence[str], Sequence[str]]] = {}  # its key, cards and headings

    def offer_cards(self, pack: Text, cards: Sequence[str], headings: Sequence[str]) -> None:
        self._packs[pack.text] = pack, cards, headings

    def in_table(self, table: Entry) -> dict[Entry, str]:
        """The entries of a table that are set, and the name of each one's setting."""
        found = _named_entries(table, table.key.text) if self.chosen else ()
        return {entry: name for name, entry in found if name in self.chosen and not _inner(entry)}

    def apply(self, name: str, default: ir.Const, written: Node | None, numbers: Scalar = INT) -> ir.Const:
        """The chosen value, or else `default` itself. `written` is the node that gives the default, if one does."""
        if name not in self.chosen:
            return default
        self._taken.add(name)
        span = written.span if written else self._packs[name.split(".")[0]][0].span
        if not isinstance(default.type, Scalar) or default.type.words not in (None, TRUTH):
            help = "only a number or a truth value can be set: change it in a variant"
            raise mistake("E411", f"`{name}` is {describe(default.type)}", span, help)
        type = BOOL if default.type.words else numbers
        value = parse_choice(type, self.chosen[name])
        if not type.holds(value):
            allowed = "whole numbers" + f" in {type.low}..{type.high}" * type.bounded
            help = f"it takes {'`false`, `true`' if type.words else allowed}"
            raise mistake("E411", f"`{name}` cannot be `{shown_choice(self.chosen[name])}`", span, help)
        assert value is not None
        # What an expression gives may change with the players or another option, so that setting is always kept.
        if value == default.value and (written is None or isinstance(written, Text) and isinstance(written.value, int)):
            return default
        self.changed[name] = Option(name, json_value(type, value), json_value(type, default.value), None, None, "")
        return replace(default, type=type if type.words else number(value, value), value=value, span=span)

    def finish(self) -> None:
        if not self.context.errors.failed:
            for name in [name for name in self.chosen if name not in self._taken][:_MAX_REPORTED]:
                self.context.errors.add(self._unknown(name))

    def _unknown(self, name: str) -> Mistake:
        root, _, rest = name.partition(".")
        tables = {entry.key.text: entry for entry in entries(self.context.section("tables"))}
        span = self.context.document.root.span
        if root in self._packs:
            span, help = self._help_for_card(root, rest)
        elif root in tables:
            known = _named_entries(tables[root], root)
            *_, (reached, entry) = (pair for pair in known if f"{name}.".startswith(f"{pair[0]}."))
            span, help = entry.key.span, _nearest_part(name, reached, map(_key_of, _inner(entry)))
        elif self.context.section("components", "cards", root):
            help = f"the cards of `{root}` have no data of their own"
        else:
            help = _nearest_part(name, "", [*self._packs, *tables])
        return mistake("E411", f"this game has no `{shortened(name, 100)}` to set", span, help)

    def _help_for_card(self, root: str, rest: str) -> tuple[Span, str]:
        (key, cards, headings), (card, _, heading) = self._packs[root], rest.partition(".")
        if card not in cards:
            return key.span, _nearest_part(f"{root}.{rest}", root, cards)
        if heading in (*headings, "about"):
            return key.span, f"`{heading}` holds text, and only a number or a truth value can be set"
        return key.span, _nearest_part(f"{root}.{rest}", f"{root}.{card}", headings)


def write_setting(root: nodes.Mapping, name: str, value: str) -> None:
    """Puts the value of a valid setting into the document."""
    (first, _, rest), text = name.partition("."), Text(value, value, root.span)
    if table := next((entry for entry in entries(root.get("tables")) if entry.key.text == first), None):
        dict(_named_entries(table, first))[name].value = text
        return
    word, _, heading = rest.partition(".")
    card = _by_word(part(root, "components", "cards", first))[word].value
    assert isinstance(card, nodes.Mapping)
    entry = _by_word(card).get(heading) or Entry(Text(heading, heading, root.span), text)
    card.entries[entry.key.text] = Entry(entry.key, text)


def _by_word(node: Node | None) -> dict[str, Entry]:
    return {word_of_key(entry.key.text): entry for entry in entries(node)}


def _key_of(entry: Entry) -> str:
    return "".join(entry.key.text.split())


def _inner(entry: Entry) -> list[Entry]:
    return [] if is_set(entry.value) else entries(entry.value)


def _named_entries(entry: Entry, name: str) -> Iterator[tuple[str, Entry]]:
    """A table and each entry in it, outer ones first, named by the keys as they are written."""
    yield name, entry
    for inner in _inner(entry):
        yield from _named_entries(inner, f"{name}.{_key_of(inner)}")


def _nearest_part(name: str, reached: str, known: Iterable[str]) -> str:
    """Help for a name that is right as far as `reached`, where one of `known` must follow."""
    start, choices = reached + "." * bool(reached), list(known)
    if not choices:
        return f"`{reached}` has no parts" if reached else "it has no tables, and no cards with data"
    wrong, dot, rest = name[len(start) :].partition(".")
    if close := nearest(wrong, choices):
        return f"did you mean `{start}{close}{dot}{rest}`?"
    return f"after `{start}`, {suggest('', choices)}" if start else suggest("", choices)


def parse_choice(type: Scalar, given: Any) -> int | None:
    """A user's choice, given as a value or as the text of one."""
    if isinstance(given, bool):
        return given if type.words is TRUTH else None
    if isinstance(given, int) and abs(given) > 2**40:
        return None
    text = unicodedata.normalize("NFC", str(given).strip())
    if type.words:
        return type.words.index.get(text.lower() if type.words is TRUTH else text)
    return int(text) if re.fullmatch(r"[-+]?[0-9]{1,12}", text) else None


def shown_choice(given: Any) -> str:
    return str(given).lower() if isinstance(given, bool) else str(given)[:60]
