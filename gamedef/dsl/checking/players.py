"""The `players` section, and who plays at the chosen count."""

import re

from gamedef.dsl import limits
from gamedef.dsl.checking.symbols import Kind, SymbolTable
from gamedef.dsl.diagnostics import Mistake, mistake, suggest
from gamedef.dsl.program import Seating
from gamedef.dsl.reading.nodes import Entry, Node, Text, entries, items, part, text_of
from gamedef.dsl.types import Scalar, Words, word_type


def seat_players(symbols: SymbolTable, node: Node | None, wanted: int | None) -> Seating:
    written = [name for name in items(part(node, "names")) if isinstance(name, Text)]
    if node is None or not written and symbols.errors.was_dropped("players"):
        raise Mistake
    if not written:
        raise mistake("E400", "a game needs at least one player", node.span, "write `players: [white, black]`")
    if len(written) > limits.PLAYERS:
        message = f"{len(written)} players are named, and a game may have {limits.PLAYERS}"
        raise mistake("E500", message, written[limits.PLAYERS].span, "name fewer")
    names = list(dict.fromkeys(name.text for name in written))
    possible, named = range(1, len(names) + 1), f"{len(names)} players are named"
    counts = range(len(names), len(names) + 1)
    if count := part(node, "count"):
        with symbols.errors.catching():
            counts = _counts(count, possible, named, "name more players, or ")
    default, seats = counts[0], {}
    if default_node := part(node, "default"):
        with symbols.errors.catching():
            default = _counts(default_node, counts, f"`count` allows {_range_text(counts)}")[0]
    for entry in entries(part(node, "seats")):
        with symbols.errors.catching():
            at = _counts(entry.key, possible, named, "name more players, or ")[0]
            seats[at] = _seats(entry, at, names)
    if wanted is not None and (type(wanted) is not int or wanted not in counts):
        message = f"this game is not for {wanted!r} player{'' if wanted == 1 else 's'}"
        raise mistake("E410", message, (count or node).span, f"it takes {_range_text(counts)}")
    playing = seats.get(wanted or default, names[: wanted or default])
    # Those who sit out come last, so that a player's value is their seat and the others can still be named.
    words = Words("player", (*playing, *(name for name in names if name not in playing)))
    symbols.players, symbols.player_type = tuple(playing), Scalar(words, 0, len(playing) - 1)
    for name in written:
        with symbols.errors.catching():
            type_ = symbols.player_type if name.text in playing else word_type(words)
            symbols.declare_word(name.text, name.span, Kind.PLAYER, type_, words.index[name.text])
    return Seating(tuple(names), counts, default)


def _range_text(counts: range) -> str:
    return f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0])


def _counts(node: Node, allowed: range, reason: str, other_fix: str = "") -> range:
    """Parses a count of players or a range of counts. `reason` tells the author why only `allowed` ones can play."""
    found = re.fullmatch(r"(\d{1,9})(?:\s*\.\.\s*(\d{1,9}))?", text_of(node))
    counts = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    if not counts:
        help = "write a number, or a range such as `2..4`"
        raise mistake("E400", "a count of players is wanted here", node.span, help)
    if counts[0] not in allowed or counts[-1] not in allowed:
        help = f"{other_fix if counts[0] else ''}stay within {_range_text(allowed)}"
        raise mistake("E400", f"{_range_text(counts)} cannot play: {reason}", node.span, help)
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
