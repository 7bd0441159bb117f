"""A worker's cache of games and matches. It only saves time: a whole snapshot is enough to rebuild them."""

import json
from bisect import bisect_right
from collections import OrderedDict
from contextlib import suppress
from functools import lru_cache, partial
from http import HTTPStatus
from typing import Any

from gamedef.bots.seats import bot_factory
from gamedef.dsl.load import Files
from gamedef.errors import RuleFault
from gamedef.play.match import Match
from gamedef.play.records import Record
from gamedef.runtime.game import CHANCE, GameState, LoadedGame, rebuild
from gamedef.web.limits import MAX_SEARCH_SECONDS, Refusal
from gamedef.web.move_list import MoveList
from gamedef.web.snapshot import GameSnapshot

FILE_LABEL = "the file"  # what error messages call an upload, or a table's own file
SECONDS_BEFORE_COMPILING = 3.0  # longer than elsewhere: each worker compiles for itself, while a person waits
MAX_CACHED_MATCHES = 128
MAX_STEP_MOVES = 500  # a longer run of chance moves is split, so that no request takes long


class TooFewMoves(Refusal):
    """The worker does not know the moves before the cut in the snapshot's list."""


class CachedMatch(Match):
    """A match in steps. A step is a player's move and the chance moves that follow, and step 0 is the set-up."""

    def __init__(self, record: Record) -> None:
        self.step_ends: list[int] = []  # the number of moves at the end of each step that is complete
        self.log_cache: dict[
            tuple[str | None, int, int, bool], Any
        ] = {}  # a step's events, by player, moves and `reveal`
        self._listed = MoveList()
        super().__init__(record, partial(bot_factory, max_seconds=MAX_SEARCH_SECONDS))

    @property
    def move_list(self) -> MoveList:
        """As in a saved game, it ends in the move that caused a fault."""
        return self._listed.plus(self.fault.moves[-1:]) if self.fault else self._listed

    @property
    def is_mid_step(self) -> bool:
        return self.step_ends[-1:] != [self.played]

    @property
    def latest_step(self) -> int:
        return len(self.step_ends) - 1 + self.is_mid_step

    def step_end(self, step: int) -> int:
        """The number of moves at a step's end. Before the set-up it is -1."""
        return -1 if step < 0 else self.step_ends[step] if step < len(self.step_ends) else self.played

    def catch_up(self, moves: MoveList) -> bool:
        """Undoes and plays moves until it has those of the list. False if it lacks some that were cut from it."""
        self.resignations = ()  # one that ended the game would forbid further moves
        if moves == self.move_list:
            return True
        if (shared := moves.shared_with(self._listed)) is None:
            return False
        if shared < self.played or self.fault:
            self.rewind(shared)
        with suppress(RuleFault):
            for words in moves.after(shared):
                self.play(words)
        return True

    def rewind(self, played: int) -> None:
        super().rewind(played)
        del self.step_ends[bisect_right(self.step_ends, played) :]
        self._listed = self._listed.first(played)
        self.log_cache.clear()

    def _append(self, state: GameState) -> None:
        super()._append(state)
        if state.latest:
            self._listed = self._listed.plus([state.latest.move.words])
        if state.to_move != CHANCE or self.played - self.step_end(len(self.step_ends) - 1) > MAX_STEP_MOVES:
            self.step_ends.append(self.played)


_matches: OrderedDict[str, CachedMatch] = OrderedDict()  # by table, the least recently used first


def match_of(snapshot: GameSnapshot) -> CachedMatch:
    """The snapshot's match, at its last move. Raises `TooFewMoves`."""
    record, match = record_of(snapshot), _matches.get(snapshot.table)
    is_same = match and (match.game, match.seed) == (record.game, record.seed)
    if not (match and is_same and match.catch_up(snapshot.moves)):
        if len(record.moves) < snapshot.moves.count:
            raise TooFewMoves(HTTPStatus.INTERNAL_SERVER_ERROR, "")
        match = _matches[snapshot.table] = CachedMatch(record)
    match.seats, match.resignations = record.seats, record.resignations
    _matches.move_to_end(snapshot.table)
    if len(_matches) > MAX_CACHED_MATCHES:
        _matches.popitem(last=False)
    return match


def record_of(snapshot: GameSnapshot) -> Record:
    """It lacks any moves that were cut from the snapshot's list."""
    game = game_of(snapshot.files, len(snapshot.seats), snapshot.options)
    seats = dict(zip(game.players, snapshot.seats, strict=True))
    return Record(game, seats, snapshot.seed, snapshot.moves.after(), FILE_LABEL, snapshot.resignations)


def game_of(files: Files, players: int | None, options: dict[str, Any]) -> LoadedGame:
    return _cached_game(files, players, json.dumps(options, sort_keys=True))


@lru_cache(maxsize=32)
def _cached_game(files: Files, players: int | None, options_json: str) -> LoadedGame:
    game = rebuild(files, players, json.loads(options_json))
    game.engine.seconds_before_compiling = SECONDS_BEFORE_COMPILING
    return game
