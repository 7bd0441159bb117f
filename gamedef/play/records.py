"""Saved games: what one holds, and its form as JSON. A saved game is untrusted input."""

import json
import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gamedef.dsl import limits
from gamedef.dsl.diagnostics import Mistake, listing, printable, shortened
from gamedef.dsl.reading.files import decode
from gamedef.dsl.reading.json_text import parse_json
from gamedef.errors import DefinitionError, IllegalMove, RecordError, UsageError
from gamedef.runtime.game import GameState, LoadedGame, rebuild

FORMAT = 2  # adds `resignations`. A game with none is written in format 1, which earlier releases open
KIND = "saved game"
HUMAN = "human"
MAX_BYTES = 48 << 20
# Enough for every move, and a definition that is all commas or line ends. Checked before parsing, to bound memory.
MAX_JSON_ITEMS = limits.SAVED_MOVES + 2 * limits.SOURCE_BYTES
SETTING_CODES = ("E410", "E411")  # a wrong player count or option
MAX_SEED = 2**63 - 1
MAX_SAFE_NUMBER = 2**53  # many JSON tools round a greater one
_SHAPES: dict[type, str] = {dict: "an object, `{…}`", list: "a list, `[…]`", str: "text in quotes"}


class Resignation(NamedTuple):
    player: str
    after: int  # how many moves had been played, chance's too


@dataclass(frozen=True)
class Record:
    game: LoadedGame
    seats: dict[str, str]  # who plays each player now. Check one from a file with `bots.seats.is_built_in`
    seed: int
    moves: Sequence[str] = ()
    name: str = field(default=KIND, compare=False)  # its name in error messages
    resignations: tuple[Resignation, ...] = ()

    def to_bytes(self) -> bytes:
        files, _, options = self.game.identity
        fields = {
            "gamedef": KIND,
            "format": FORMAT if self.resignations else 1,
            "game": self.game.name,
            "players": self.game.players,
            "options": dict(options),
            "seats": self.seats,
            "seed": self.seed if self.seed <= MAX_SAFE_NUMBER else str(self.seed),
            "moves": list(self.moves),
            **({"resignations": [each._asdict() for each in self.resignations]} if self.resignations else {}),
            "definition": [{"file": name, "lines": text.split("\n")} for name, text in files],
        }
        return (json.dumps(fields, indent=2, ensure_ascii=False) + "\n").encode("utf-8", "backslashreplace")

    def states(self) -> Iterator[GameState]:
        """The start, then the state after each move. The last move may raise `RuleFault`."""
        state = self.game.start()
        yield state
        for number, words in enumerate(self.moves, 1):
            try:
                state = state.play(words)
            except IllegalMove:
                raise _damaged(self.name, f"move {number:,} of `moves`", _why_illegal(state, words)) from None
            yield state

    def check_resignations(self, last: GameState, ends_game: bool) -> None:
        """`last` is the state that the moves lead to, and `ends_game` says whether a resignation ends this game."""
        for number, (player, after) in enumerate(self.resignations, 1):
            place = f"item {number:,} of `resignations`"
            if player not in self.game.players:
                raise _damaged(self.name, place, f"there is no player `{_excerpt(player)}`")
            if not 0 <= after <= len(self.moves):
                raise _damaged(self.name, place, f"`after` must be from 0 to {len(self.moves):,}, the number of moves")
            if ends_game and (number > 1 or last.result):
                raise _damaged(self.name, place, "it comes after the end of the game")
            if ends_game and after < len(self.moves):
                raise _damaged(self.name, place, "it ends the game, but more moves follow")


def read_record(path: str | os.PathLike[str]) -> Record:
    name = printable(os.fspath(path))
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise UsageError(f"there is no saved game `{name}`") from None
    except OSError as error:
        raise RecordError(f"{name}: cannot read it: {error.strerror}") from None
    return parse_record(data, name)


def parse_record(data: bytes, name: str = KIND) -> Record:
    """Checks all but the legality of the moves and resignations, which `Match` does."""
    fields = _Fields(name, _parse_json(_decode(data, name), name))
    version = fields.number("format")
    if version > FORMAT:
        raise RecordError(f"{name}: `format` is {version}, and this gamedef reads up to {FORMAT}: upgrade gamedef")
    if version < 1:
        raise _damaged(name, "`format`", "the first format is 1")
    seed = fields.number("seed")
    if not 0 <= seed <= MAX_SEED:
        raise _damaged(name, "`seed`", f"it must be from 0 to {MAX_SEED}")
    if len(fields.get("moves", list)) > limits.SAVED_MOVES:
        raise _too_long(name)
    moves = fields.texts("moves")
    game = _load_game(fields)
    seats = {_nfc(player): who for player, who in fields.get("seats", dict).items()}
    if set(seats) != set(game.players) or not all(isinstance(who, str) for who in seats.values()):
        raise _damaged(name, "`seats`", f"it must say who plays each of {listing(game.players, limits.PLAYERS)}")
    items = fields.objects("resignations", "`player` and `after`") if version > 1 else ()
    resignations = tuple(Resignation(_nfc(item.get("player", str)), item.number("after")) for item in items)
    return Record(game, {player: seats[player] for player in game.players}, seed, moves, name, resignations)


@dataclass
class _Fields:
    """Reads a JSON object's fields, with an error that names any that is missing or has the wrong type."""

    name: str  # of the saved game
    values: dict[str, Any]
    within: str = ""  # where the object is, if it is not the outermost

    def get(self, key: str, shape: type = object) -> Any:
        if key not in self.values:
            raise self.error(key, "it is missing")
        if not isinstance(self.values[key], shape):
            raise self.error(key, f"it must be {_SHAPES[shape]}")
        return self.values[key]

    def number(self, key: str) -> int:
        value = self.get(key)
        if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 30:
            return int(value)
        if type(value) is not int:
            raise self.error(key, "it must be a whole number")
        return value

    def texts(self, key: str) -> list[str]:
        items: list[Any] = self.get(key, list)
        for number, item in enumerate(items, 1):
            if not isinstance(item, str):
                raise _damaged(self.name, f"item {number:,} of `{key}`{self.within}", "it must be text in quotes")
        return items

    def objects(self, key: str, keys: str) -> Iterator["_Fields"]:
        for number, item in enumerate(self.get(key, list), 1):
            place = f"item {number} of `{key}`"
            if not isinstance(item, dict):
                raise _damaged(self.name, place, f"it must be an object with {keys}")
            yield _Fields(self.name, item, f" in {place}")

    def error(self, key: str, what: str) -> RecordError:
        return _damaged(self.name, f"`{key}`{self.within}", what)


def _load_game(fields: _Fields) -> LoadedGame:
    items = fields.objects("definition", "`file` and `lines`")
    files = [(printable(file.get("file", str)), "\n".join(file.texts("lines"))) for file in items]
    if not files:
        raise fields.error("definition", "it is empty")
    players = tuple(map(_nfc, fields.texts("players")))
    options = fields.get("options", dict)
    for option, value in options.items():
        if not isinstance(value, int | str):
            raise fields.error("options", f"`{_excerpt(option)}` must be a whole number, a truth value or a word")
    try:
        game = rebuild(tuple(files), len(players), options)
    except DefinitionError as error:
        if all(diagnostic.code in SETTING_CODES for diagnostic in error.diagnostics):
            raise _damaged(fields.name, "`players` or `options`", str(error)) from None
        raise fields.error("definition", f"it does not load\n\n{error}") from None
    if players != game.players:
        raise fields.error("players", f"its definition seats {listing(game.players, limits.PLAYERS)}")
    return game


def _decode(data: bytes, name: str) -> str:
    if len(data) > MAX_BYTES:
        raise RecordError(f"{name}: a saved game may have at most {MAX_BYTES >> 20} MB")
    if sum(map(data.count, b",[{")) > MAX_JSON_ITEMS:
        raise _too_long(name)
    try:
        return decode(data, name).rstrip("\x1a")  # the end-of-file mark of DOS
    except Mistake as found:
        cause = found.diagnostics[0]
        raise RecordError(f"{cause.span}: this saved game cannot be read: {cause.message}") from None


def _parse_json(text: str, name: str) -> dict[str, Any]:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise _damaged(name, f"`{_excerpt(key)}`", "it is written twice")
            found[key] = value
        return found

    if not text.lstrip().startswith("{"):
        found = "it does not begin with `{`" if text.strip() else "it is empty"
        raise RecordError(f"{name}:1:1: this is not a saved game: {found}")
    try:
        fields: dict[str, Any] = parse_json(
            text, object_pairs_hook=unique, parse_int=parse_number, parse_float=parse_number
        )
    except json.JSONDecodeError as error:
        cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        what = "it ends too soon" if cut else f"its JSON is broken ({error.msg.lower().removesuffix(' at')})"
        raise RecordError(f"{name}:{error.lineno}:{error.colno}: this saved game is damaged: {what}") from None
    except RecursionError:
        raise RecordError(f"{name}:1:1: this is not a saved game: its brackets are nested too deeply") from None
    if fields.get("gamedef") != KIND:
        raise RecordError(f'{name}:1:1: this is not a saved game: it lacks `"gamedef": "{KIND}"`')
    return fields


def parse_number(text: str) -> int | float:
    """Some tools write 3 as 3.0."""
    if len(text) < 30 and text.lstrip("-").isdigit():
        return int(text)
    value = float(text)
    return int(value) if value.is_integer() and abs(value) <= MAX_SAFE_NUMBER else value


def _why_illegal(state: GameState, words: str) -> str:
    """Names no legal move, since they may be a player's secret."""
    if state.to_move is None:
        return f"`{_excerpt(words)}` comes after the end of the game"
    return f"`{_excerpt(words)}` is not legal for {state.mover_name} there"


def _damaged(name: str, place: str, what: str) -> RecordError:
    return RecordError(f"{name}: this saved game is damaged at {place}: {printable(what)}")


def _too_long(name: str) -> RecordError:
    return RecordError(f"{name}: `moves` is too long: a saved game may have at most {limits.SAVED_MOVES:,}")


def _excerpt(text: str) -> str:
    return printable(shortened(text, 80))


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)
