"""A worker's cache of games and matches. It only saves time: a snapshot holds all that it takes to rebuild them."""

import json
from collections import OrderedDict
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from gamedef.bots.seats import bot_factory
from gamedef.dsl.load import Files
from gamedef.errors import RuleFault
from gamedef.play.match import Match
from gamedef.play.records import Record
from gamedef.runtime.game import LoadedGame, rebuild
from gamedef.web.limits import MAX_SEARCH_SECONDS
from gamedef.web.snapshot import GameSnapshot

UPLOAD_LABEL = "the file"  # what error messages call a saved game, since only an uploaded one can be damaged
SECONDS_BEFORE_COMPILING = 3.0  # longer than elsewhere: each worker compiles for itself, while a person waits
MAX_CACHED_MATCHES = 128


class CachedMatch(Match):
    def __init__(self, record: Record) -> None:
        super().__init__(record, partial(bot_factory, max_seconds=MAX_SEARCH_SECONDS))
        self.log_cache: dict[tuple[str | None, int, int], Any] = {}  # a step's events, by player and span of moves

    def catch_up(self, record: Record) -> bool:
        """Undoes and plays moves until it has those of the record. False if it cannot."""
        if (self.game, self.seats, self.seed) != (record.game, record.seats, record.seed):
            return False
        if self.fault:
            return self.fault.moves == record.moves
        while tuple(self.state.history()) != record.moves[: self.played]:
            self.log_cache.clear()
            if not self.undo(self.game.players):
                return False
        with suppress(RuleFault):
            for words in record.moves[self.played :]:
                self.play(words)
        return True


_matches: OrderedDict[str, CachedMatch] = OrderedDict()  # by table, the least recently used first


def match_of(snapshot: GameSnapshot) -> CachedMatch:
    """The snapshot's match, at its last move."""
    record, match = record_of(snapshot), _matches.pop(snapshot.table, None)
    if not (match and match.catch_up(record)):
        match = CachedMatch(record)
    _matches[snapshot.table] = match
    if len(_matches) > MAX_CACHED_MATCHES:
        _matches.popitem(last=False)
    return match


def record_of(snapshot: GameSnapshot) -> Record:
    game = game_of(snapshot.files, len(snapshot.seats), snapshot.options)
    seats = dict(zip(game.players, snapshot.seats, strict=True))
    return Record(game, seats, snapshot.seed, snapshot.moves, UPLOAD_LABEL)


def game_of(files: Files, players: int | None, options: dict[str, Any]) -> LoadedGame:
    return _cached_game(files, players, json.dumps(options, sort_keys=True))


@lru_cache(maxsize=32)
def _cached_game(files: Files, players: int | None, options_json: str) -> LoadedGame:
    game = rebuild(files, players, json.loads(options_json))
    game.engine.seconds_before_compiling = SECONDS_BEFORE_COMPILING
    return game
