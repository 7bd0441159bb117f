"""Plays a batch of games: in this process, in another, or on a cluster."""

import threading
import time
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from gamedef.bots.lessons import lessons_of
from gamedef.bots.seats import bot_factory
from gamedef.dsl import limits
from gamedef.errors import GamedefError, RuleFault, UsageError
from gamedef.lab.counting.bans import Ban, BanShape, banning, start_with_ban
from gamedef.lab.counting.counts import BatchCounts, CountColumn
from gamedef.lab.counting.instrument import instrument
from gamedef.lab.counting.python_loop import play_and_count
from gamedef.lab.series import Batch, Series
from gamedef.lab.tallies import Array
from gamedef.lab.totals import SeriesTotals, totals_of
from gamedef.native import Trap
from gamedef.native.splitmix import SplitMix64
from gamedef.play.match import Match
from gamedef.play.records import MAX_SEED, Record
from gamedef.runtime.chance import derive_seed
from gamedef.runtime.game import Identity, LoadedGame, rebuild

if TYPE_CHECKING:
    from gamedef.lab.counting.native_loop import NativeLoop
    from gamedef.native.engine import NativeEngine

_loading = threading.Lock()  # a Dask worker has threads, and in some Pythons `ast` fails if two parse at once


class FailedGame(NamedTuple):
    """A game that went wrong, as plain data: what a user's bot raised might not survive a pickle."""

    number: int
    message: str
    saved: bytes  # the content of its saved game


class BatchResult(NamedTuple):
    outcome: SeriesTotals | FailedGame
    seconds: float
    rows: Array | None = None  # those of `BatchCounts`, if the series sends them


class GameError(GamedefError):
    def __init__(self, failure: FailedGame) -> None:
        super().__init__(failure.message)
        self.failure = failure


def play_batch(batch: Batch) -> BatchResult:
    began, series = time.perf_counter(), batch.series
    with _loading:
        runner = _cached_runner(series.identity, series.engine, series.ban.shape if series.ban else None)
    try:
        counts = runner.play(batch)
    except GameError as error:
        return BatchResult(error.failure, time.perf_counter() - began)
    totals = totals_of(runner.game.program, batch, counts, interpreted=not runner.game.engine.is_native)
    return BatchResult(totals, time.perf_counter() - began, counts.rows if series.sends_rows else None)


class BatchRunner:
    """Plays and counts the games of one definition and shape of ban, and keeps whatever has been compiled for them."""

    def __init__(self, game: LoadedGame, shape: BanShape | None = None) -> None:
        self.instrumented = instrument(game.program)
        if shape:
            self.instrumented = replace(self.instrumented, program=banning(self.instrumented.program, shape))
        engine = "native" if game.engine.choice == "auto" else game.engine.choice
        self.game = LoadedGame(replace(game.definition, program=self.instrumented.program), engine)
        self._with_ban = lru_cache(limits.PLAYERS)(self._game_with_ban)
        self._loop: NativeLoop | None = None

    def play(self, batch: Batch) -> BatchCounts:
        series, numbers = batch
        counts = self.game.engine.try_native(partial(self._play_natively, batch)) if series.is_random else None
        if not counts:
            counts = self._new_counts(series, len(numbers))
            records = (self._play_game(series, number, counts, row) for row, number in enumerate(numbers))
            counts.histories = [tuple(record.moves) for record in records]
        return counts

    def record(self, series: Series, number: int) -> Record:
        """Plays one game again."""
        return self._play_game(series, number, self._new_counts(series, 1), 0)

    def _new_counts(self, series: Series, games: int) -> BatchCounts:
        return BatchCounts(self.instrumented, self.game.definition.measures.values() if series.is_main else (), games)

    def _game_for(self, series: Series, number: int) -> LoadedGame:
        return self._with_ban(series.lineup(number).focal_seat, series.ban) if series.ban else self.game

    def _game_with_ban(self, seat: int, ban: Ban) -> LoadedGame:
        return self.game.starting_from(start_with_ban(self.instrumented.program, seat, ban))

    def _play_natively(self, batch: Batch, native: "NativeEngine") -> BatchCounts | None:
        from gamedef.lab.counting.native_loop import NativeLoop

        series, numbers = batch
        self._loop = self._loop or NativeLoop(self.instrumented, native)
        with suppress(Trap):  # a fault in setup, which the caller meets again when it plays from Python
            games = (self._game_for(series, number) for number in range(len(series.lineups)))
            starts = [native.start(game.program.start) for game in games]
            new_counts = partial(self._new_counts, series, len(numbers))
            counts, done = self._loop.play(starts, series.seed, numbers, series.max_turns, new_counts)
            if done == len(numbers):
                return counts
            self.record(series, numbers[done])  # raises the fault, with the interpreter's message
        return None

    def _play_game(self, series: Series, number: int, counts: BatchCounts, row: int) -> Record:
        """Plays one game from Python, and counts it in that row."""
        game = self._game_for(series, number)
        counts.rows[row, CountColumn.LINEUP] = number % len(series.lineups)
        lessons_of(game).update(series.lessons)
        seats = dict(zip(game.players, series.lineup(number).bots, strict=True))
        record, match = Record(game, seats, derive_seed(series.seed, "game", number) & MAX_SEED), None
        try:
            match = Match(record, bot_factory)
            play_and_count(match, SplitMix64.numbered(series.seed, number), series.max_turns, counts, row)
        except UsageError:
            raise
        except GamedefError as error:
            moves = error.moves if isinstance(error, RuleFault) else match.state.history() if match else ()
            message = str(error) if isinstance(error, RuleFault) else f"error: {error}"
            raise GameError(FailedGame(number, message, replace(record, moves=moves).to_bytes())) from None
        return match.record


@lru_cache(maxsize=16)
def _cached_runner(identity: Identity, engine: str, shape: BanShape | None) -> BatchRunner:
    return BatchRunner(rebuild(identity.files, identity.players, dict(identity.options), engine), shape)
