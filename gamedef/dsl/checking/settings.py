"""What a user chooses at loading: how many play, and the options."""

import re
import unicodedata
from collections.abc import Mapping as Choices
from typing import Any

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.context import Context, Declared, Lazy, entries, items, part, text_of
from gamedef.dsl.checking.scope import constant
from gamedef.dsl.checking.words import listed, number_range, type_of_list
from gamedef.dsl.diagnostics import Mistake, listing, mistake, suggest
from gamedef.dsl.parsing.parser import is_name
from gamedef.dsl.program import Option, Seating
from gamedef.dsl.reading.nodes import Entry, Node, Text
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, TRUTH, Scalar, Words, describe, number, plain, spell, word_type


def seat_players(context: Context, wanted: int | None) -> Seating:
    node = context.section("players")
    written = [name for name in items(part(node, "names")) if isinstance(name, Text)]
    if node is None or not written and context.was_dropped("players"):
        raise Mistake
    if not written:
        raise mistake("E400", "a game needs at least one player", node.span, "write `players: [white, black]`")
    if len(written) > limits.PLAYERS:
        message = f"{len(written)} players are named, and a game may have {limits.PLAYERS}"
        raise mistake("E500", message, written[limits.PLAYERS].span, "name fewer")
    names = list(dict.fromkeys(name.text for name in written))
    counts = range(len(names), len(names) + 1)
    if count := part(node, "count"):
        with context.reporting():
            counts = _counts(count, range(1, len(names) + 1), f"{len(names)} players are named")
    default, seats = counts[0], {}
    if usual := part(node, "default"):
        with context.reporting():
            default = _counts(usual, counts, f"`count` allows {_spelled(counts)}")[0]
    for entry in entries(part(node, "seats")):
        with context.reporting():
            at = _counts(entry.key, range(1, len(names) + 1), f"{len(names)} players are named")[0]
            seats[at] = _seats(entry, at, names)
    if wanted is not None and (type(wanted) is not int or wanted not in counts):
        message = f"this game is not for {wanted!r} player{'' if wanted == 1 else 's'}"
        raise mistake("E410", message, (count or node).span, f"it takes {_spelled(counts)}")
    playing = seats.get(wanted or default, names[: wanted or default])
    # Those who sit out come last, so that a player's value is their seat and the others can still be named.
    words = Words("player", (*playing, *(name for name in names if name not in playing)))
    context.players, context.player_type = tuple(playing), Scalar(words, 0, len(playing) - 1)
    for name in written:
        with context.reporting():
            type_ = context.player_type if name.text in playing else word_type(words)
            context.declare_word(name.text, name.span, "a player", type_, words.index[name.text])
    return Seating(tuple(names), counts, default)


def _spelled(counts: range) -> str:
    return f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0])


def _counts(node: Node, allowed: range, why: str) -> range:
    found = re.fullmatch(r"(\d{1,9})(?:\s*\.\.\s*(\d{1,9}))?", text_of(node))
    counts = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    if not counts:
        raise mistake(
            "E400", "a count of players is wanted here", node.span, "write a number, or a range such as `2..4`"
        )
    remedy = "name more players, or " if why.endswith("named") and counts[0] else ""
    if counts[0] not in allowed or counts[-1] not in allowed:
        raise mistake(
            "E400", f"{_spelled(counts)} cannot play: {why}", node.span, f"{remedy}stay within {_spelled(allowed)}"
        )
    return counts


def _seats(entry: Entry, count: int, names: list[str]) -> list[str]:
    seated: list[str] = []
    for node in items(entry.value):
        name = text_of(node)
        if name not in names:
            raise mistake("E203", f"there is no player `{name}`", node.span, suggest(name, names))
        if name in seated:
            raise mistake("E400", f"`{name}` is seated twice", node.span, "name each player once")
        seated.append(name)
    if len(seated) != count:
        message = f"the seats for {count} name {len(seated)} player{'' if len(seated) == 1 else 's'}"
        raise mistake("E400", message, entry.value.span, f"name exactly {count}")
    return seated


class Options:
    def __init__(self, context: Context, chosen: Choices[str, Any]) -> None:
        self.context = context
        self.chosen = {unicodedata.normalize("NFC", str(name)): value for name, value in chosen.items()}
        self.settled: dict[str, Option] = {}
        declared = context.section("options")
        known = [entry.key.text for entry in entries(declared)]
        for name in self.chosen:
            if name not in known and not context.was_dropped("options"):
                help = f"its options are {listing(known, 40)}" if known else "it has none"
                with context.reporting():
                    raise mistake(
                        "E411", f"this game has no option `{name}`", (declared or context.document.root).span, help
                    )

    def lazy(self, entry: Entry) -> Lazy[ir.Const]:
        context, name, values = self.context, entry.key.text, part(entry.value, "values")
        words = None
        if values:
            words = Lazy(
                context, name, entry.key.span, lambda: type_of_list(context, listed(values), name, values.span)
            )
            context.types.setdefault(name, words)
        return Lazy(context, name, entry.key.span, lambda: self._settle(entry, words() if words else None))

    def _settle(self, entry: Entry, among: Declared | None) -> ir.Const:
        context, name, node = self.context, entry.key.text, part(entry.value, "default")
        assert node
        written = text_of(node)
        if among and among.type.words and written not in among.type.words.index:
            help = suggest(written, (spell(among.type, value) for value in among.values or among.type.values))
            raise mistake("E401", f"`{written}` is not one of the values of `{name}`", node.span, help)
        word = is_name(written) and isinstance(node, Text) and node.value == written
        if word and not among and written not in context.names and not context.word(written, node.span):
            help = f"a word needs its fellows: `{name}: {{default: {written}, values: [{written}, …]}}`"
            raise mistake("E401", f"`{written}` is not a number or a truth value", node.span, help)
        default = constant(context, node, among.type if among and among.type.words else None)
        if not isinstance(default.type, Scalar) or default.value is None:
            message = f"an option is a number, a truth value or a word, not {describe(default.type)}"
            raise mistake("E401", message, node.span, "put a collection in `tables` or `define`")
        type = among.type if among else default.type if default.type.words else INT
        if limit := part(entry.value, "range"):
            if type.words or among:
                raise mistake("E401", "only an option that is any number has a `range`", limit.span, "remove it")
            type = number_range(context, limit)
        choices = (among.values if among else None) or (type.values if type.words else None)
        allowed = listing((spell(type, value) for value in choices), 40) if choices else "whole numbers"
        allowed = f"whole numbers in {type.low}..{type.high}" if limit else allowed
        if default.value not in (choices or type.values):
            message = f"`{name}` cannot be {spell(default.type, default.value)}"
            raise mistake("E401", message, node.span, f"it takes {allowed}")
        value = _read(type, self.chosen[name]) if name in self.chosen else default.value
        if value is None or value not in (choices or type.values):
            raise _refused(name, self.chosen[name], entry.key.span, allowed)
        self.settled[name] = Option(
            name,
            plain(type, value),
            plain(type, default.value),
            (type.low, type.high) if limit else None,
            tuple(spell(type, value) for value in choices) if choices and type != BOOL else None,
            text_of(part(entry.value, "about")),
        )
        return ir.Const(type if type.words else number(value, value), value)


def _refused(name: str, value: Any, span: Span, allowed: str) -> Mistake:
    shown = str(value).lower() if isinstance(value, bool) else str(value)[:60]
    return mistake("E411", f"the option `{name}` cannot be `{shown}`", span, f"it takes {allowed}")


def _read(type: Scalar, given: Any) -> int | None:
    """A user's choice, given as a value or as the text of one."""
    if isinstance(given, bool):
        return given if type.words is TRUTH else None
    if isinstance(given, int) and abs(given) > 2**40:
        return None
    text = unicodedata.normalize("NFC", str(given).strip())
    if type.words:
        return type.words.index.get(text.lower() if type.words is TRUTH else text)
    return int(text) if re.fullmatch(r"[-+]?[0-9]{1,12}", text) else None
