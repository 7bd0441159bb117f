"""Jobs that move a game on. Each is given a whole sheet; a worker remembers matches only to save replaying them."""

import json
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from http import HTTPStatus
from typing import Any

from gamedef.bots.seats import BEST, bot_maker, is_built_in
from gamedef.dsl.diagnostics import printable, shortened
from gamedef.dsl.load import Files
from gamedef.dsl.program import Decide
from gamedef.dsl.types import Scalar, spell
from gamedef.errors import IllegalMove, RuleFault, SettingError
from gamedef.play.match import Match
from gamedef.play.records import HUMAN, Record, parse_record
from gamedef.play.why import line_of, why_not
from gamedef.runtime.game import CHANCE, LoadedGame, rebuild
from gamedef.runtime.moves import make_move
from gamedef.web.limits import SEARCH_SECONDS, Refusal
from gamedef.web.sheet import Sheet

UPLOAD = "the file"  # what messages call a saved game, since only an uploaded one can be damaged
SECONDS_BEFORE_COMPILING = 3.0  # longer than elsewhere: each worker compiles for itself, while a person waits
MATCHES_KEPT = 128
MOST_DRAWS_AT_ONCE = 500


@dataclass
class Kept:
    match: Match
    told: dict[tuple[str | None, int, int], Any] = field(default_factory=dict)  # the log's entries, by viewer and moves


_kept: OrderedDict[str, Kept] = OrderedDict()
_hire = partial(bot_maker, most_seconds=SEARCH_SECONDS)


def game_of(files: Files, players: int | None, options: dict[str, Any]) -> LoadedGame:
    return _game(files, players, json.dumps(options, sort_keys=True))


@lru_cache(maxsize=32)
def _game(files: Files, players: int | None, options: str) -> LoadedGame:
    game = rebuild(files, players, json.loads(options))
    game.engine.seconds_before_compiling = SECONDS_BEFORE_COMPILING
    return game


def kept(sheet: Sheet) -> Kept:
    """The sheet's match, brought to its last move."""
    record, found = _record(sheet), _kept.pop(sheet.table, None)
    if not (found and _caught_up(found, record)):
        found = Kept(Match(record, _hire))
    _kept[sheet.table] = found
    if len(_kept) > MATCHES_KEPT:
        _kept.popitem(last=False)
    return found


def _record(sheet: Sheet) -> Record:
    game = game_of(sheet.files, len(sheet.seats), sheet.options)
    return Record(game, dict(zip(game.players, sheet.seats, strict=True)), sheet.seed, sheet.moves, UPLOAD)


def _caught_up(found: Kept, record: Record) -> bool:
    match = found.match
    if (match.game, match.seats, match.seed) != (record.game, record.seats, record.seed):
        return False
    if match.fault:
        return match.fault.moves == record.moves
    while tuple(match.state.history()) != record.moves[: match.played]:
        found.told.clear()
        if not match.undo(match.game.players):
            return False
    with suppress(RuleFault):
        for words in record.moves[match.played :]:
            match.play(words)
    return True


def deal(sheet: Sheet, move: str | None = None) -> Sheet:
    """Plays the move, if any, and then chance's moves up to the next choice."""
    match = kept(sheet).match
    with suppress(RuleFault):  # the match keeps it
        if move is not None:
            match.play(move)
        for _ in range(MOST_DRAWS_AT_ONCE):
            if match.fault or match.state.to_move != CHANCE:
                break
            match.play(match.automatic_move()[0])
    game, state = match.game, match.state
    latest = {player: match.last_choice([player]) for player in game.players}
    if match.fault and state.to_move in latest:
        latest[state.to_move] = match.played
    return replace(
        sheet,
        moves=tuple(match.record.moves),
        title=game.name,
        players=game.players,
        to_move=None if match.fault else state.to_move,
        latest_choices={player: at for player, at in latest.items() if at is not None},
        has_secrets=game.visibility.has_secrets,
        has_chance=any(isinstance(step, Decide) and step.chance for step in game.program.steps),
        over=state.result is not None,
    )


def advise(sheet: Sheet, who: str) -> tuple[str, str]:
    """What that bot would play, and its remark."""
    try:
        move, remark = kept(sheet).match.advice(who)
    except RuleFault as fault:  # the moves that lead there may tell a secret
        place = line_of(fault.diagnostic.span)
        raise Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, f"The rules went wrong at {place} in looking ahead.") from None
    return str(move), remark


def explain(sheet: Sheet, action_name: str, words: Sequence[str]) -> str:
    """Why the player to move may play no move that begins so."""
    state = kept(sheet).match.state
    actions = (action for action in state.game.program.actions if action.name == action_name)
    action, values = next(actions, None), list[int]()
    for binding, word in zip(action.parameters if action else (), words, strict=False):
        type = binding.local.type
        if isinstance(type, Scalar) and type.words:
            values += [value for value in type.values if spell(type, value) == word]
        elif word.removeprefix("-").isdecimal() and len(word) < 12:
            values.append(int(word))
    if not action or len(values) != len(words):
        raise Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, "The game has no such move.")
    reason = why_not(state, make_move(action, values))
    return f"{reason.message} ({line_of(reason.span)})" if reason else "no legal move begins so"


def saved_game(sheet: Sheet) -> bytes:
    return _record(sheet).to_bytes()


def open_saved(table: str, data: bytes) -> tuple[Sheet, str]:
    """The sheet of a saved game, and a notice of any seat that had to change hands."""
    record = parse_record(data, UPLOAD)
    files, _, options = record.game.identity
    strangers = {player: who for player, who in record.seats.items() if not is_built_in(who)}
    seats = tuple(BEST if player in strangers else who for player, who in record.seats.items())
    notices = (
        f"{player} was played by `{printable(shortened(who))}`, which a page cannot seat, and is now played by {BEST}."
        for player, who in strangers.items()
    )
    return deal(Sheet(table, files, dict(options), seats, record.seed, tuple(record.moves))), " ".join(notices)


def rewrite(sheet: Sheet, files: Files, moves: tuple[str, ...]) -> tuple[Sheet, int]:
    """The game under an edited definition, and how many of the moves are still legal."""
    game, options = _nearest_game(sheet, files)
    newcomer = HUMAN if set(sheet.seats) == {HUMAN} else BEST
    seats = (*sheet.seats, *[newcomer] * len(game.players))[: len(game.players)]
    edited = Sheet(sheet.table, files, options, seats, sheet.seed)
    match = kept(edited).match
    with suppress(IllegalMove, RuleFault):
        for words in moves:
            match.play(words)
    legal = tuple(match.record.moves)
    return deal(replace(edited, moves=legal)), len(legal)


def _nearest_game(sheet: Sheet, files: Files) -> tuple[LoadedGame, dict[str, Any]]:
    """Keeps the table's player count, and each of its options, if the definition still allows it."""
    with suppress(SettingError):
        return game_of(files, len(sheet.seats), sheet.options), sheet.options
    seating, options = game_of(files, None, {}).program.seating, dict[str, Any]()
    players = len(sheet.seats) if len(sheet.seats) in seating.counts else seating.default
    for name, value in sheet.options.items():
        with suppress(SettingError):
            game_of(files, players, options | {name: value})
            options[name] = value
    return game_of(files, players, options), options
