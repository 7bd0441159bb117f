"""Plays a batch of games: in this process, in another, or on a cluster."""

import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from gamedef.bots.lessons import lessons_of
from gamedef.bots.seats import bot_factory
from gamedef.dsl.types import bits
from gamedef.errors import GamedefError, RuleFault, UsageError
from gamedef.lab.counting.counts import CUT_OFF, MAX_GAME_MOVES, MAX_TURN_MOVES, BatchCounts, CountColumn, SplitMix64
from gamedef.lab.counting.instrument import instrument
from gamedef.lab.series import RANDOM, Batch, Series
from gamedef.lab.totals import SeriesTotals, totals_of
from gamedef.native import Trap
from gamedef.play.match import Match
from gamedef.play.records import MAX_SEED, Record
from gamedef.runtime.chance import derive_seed, draw_move
from gamedef.runtime.game import CHANCE, GameState, Identity, LoadedGame, rebuild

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


class _GameError(GamedefError):
    def __init__(self, failure: FailedGame) -> None:
        super().__init__(failure.message)
        self.failure = failure


def play_batch(batch: Batch) -> BatchResult:
    began, series = time.perf_counter(), batch.series
    with _loading:
        runner = _cached_runner(series.identity, series.engine)
    try:
        return BatchResult(runner.play(batch), time.perf_counter() - began)
    except _GameError as error:
        return BatchResult(error.failure, time.perf_counter() - began)


class BatchRunner:
    """Plays and counts the games of one definition, and keeps whatever has been compiled for it."""

    def __init__(self, game: LoadedGame) -> None:
        self.instrumented = instrument(game.program)
        engine = "native" if game.engine.choice == "auto" else game.engine.choice
        self.game = LoadedGame(replace(game.definition, program=self.instrumented.program), engine)
        self._loop: NativeLoop | None = None

    def play(self, batch: Batch) -> SeriesTotals:
        series, numbers = batch
        counts = self.game.engine.try_native(partial(self._play_natively, batch)) if series.is_random else None
        if not counts:
            counts = BatchCounts(self.instrumented, len(numbers))
            counts.histories = [self._play_game(series, number, counts, row) for row, number in enumerate(numbers)]
        return totals_of(self.game.program, batch, counts, interpreted=not self.game.engine.is_native)

    def moves_of(self, series: Series, number: int) -> tuple[str, ...]:
        return self._play_game(series, number, BatchCounts(self.instrumented, 1), 0)

    def _play_natively(self, batch: Batch, native: "NativeEngine") -> BatchCounts | None:
        from gamedef.lab.counting.native_loop import NativeLoop

        series, numbers = batch
        self._loop = self._loop or NativeLoop(self.instrumented, native)
        with suppress(Trap):  # a fault in setup, which the caller meets again when it plays from Python
            counts, done = self._loop.play(series.seed, numbers, series.max_turns)
            if done == len(numbers):
                return counts
            self.moves_of(series, numbers[done])  # raises the fault, with the interpreter's message
        return None

    def _play_game(self, series: Series, number: int, counts: BatchCounts, row: int) -> tuple[str, ...]:
        """Plays one game from Python, counts it in that row, and returns its moves."""
        lessons_of(self.game).update(series.lessons)
        seats = dict(zip(self.game.players, series.seats_in(number), strict=True))
        record, match = Record(self.game, seats, derive_seed(series.seed, "game", number) & MAX_SEED), None
        try:
            match = Match(record, bot_factory)
            self._play_moves(match, SplitMix64(series.seed, number), series.max_turns, counts, row)
        except UsageError:
            raise
        except GamedefError as error:
            moves = error.moves if isinstance(error, RuleFault) else match.state.history() if match else ()
            message = str(error) if isinstance(error, RuleFault) else f"error: {error}"
            raise _GameError(FailedGame(number, message, replace(record, moves=moves).to_bytes())) from None
        self._count_end(match.state, series.max_turns, counts, row)
        return tuple(match.state.history())

    def _play_moves(self, match: Match, rng: SplitMix64, max_turns: int, counts: BatchCounts, row: int) -> None:
        """Gives the same game and the same counts as the native loop, but any seat may have a bot."""
        actions: Counter[int] = Counter()
        choices: list[int] = []  # the number of legal moves at each decision
        previous_turn = turn_start = 0
        while player := (state := match.state).to_move:
            turn = state.position.values[self.game.program.turns.offset]
            if turn != previous_turn:
                previous_turn, turn_start = turn, match.played
            if turn > max_turns or match.played - turn_start >= MAX_TURN_MOVES or match.played >= MAX_GAME_MOVES:
                break
            if player == CHANCE or match.seats[player] == RANDOM:
                move = self.game.move(draw_move(state.legal, rng.below, weighted=player == CHANCE))
            else:
                move, remark = match.automatic_move()
                counts.remarks.update([remark] if remark else [])
            actions[move.action.index] += 1
            if player != CHANCE:
                choices += [len(state.legal)] if turn else []
                for argument in move.arguments:
                    for cell in argument.items if self.instrumented.is_cell(argument.parameter) else ():
                        counts.cells_named[cell] += 1
            match.play(move)
        figures = match.played, len(choices), sum(choices), max(choices, default=0)
        counts.rows[row, CountColumn.MOVES : CountColumn.RETURNS] = figures
        for action, count in actions.items():
            counts.action_moves[action] += count
            counts.action_games[action] += 1

    def _count_end(self, state: GameState, max_turns: int, counts: BatchCounts, row: int) -> None:
        instrumented, program, values = self.instrumented, self.game.program, state.position.values
        turn, columns = values[program.turns.offset], counts.rows[row]
        columns[CountColumn.STEP] = state.step if state.to_move is None and turn <= max_turns else CUT_OFF
        columns[CountColumn.TURNS] = min(turn, max_turns)
        columns[CountColumn.FIRST_SEAT] = values[instrumented.first_seat.offset]
        columns[CountColumn.WINNERS] = values[program.winners.offset]
        columns[CountColumn.DRAWN] = values[program.drawn.offset]
        columns[CountColumn.RETURNS :] = values[program.returns.offset :][: len(program.players)]
        for phase in range(len(instrumented.phases)):
            counts.phase_games[phase] += values[instrumented.first_ran.offset + phase] <= max_turns
        for cell in {cell for cells in state.position.holding for cell in bits(cells)}:
            counts.cells_held[cell] += 1


@lru_cache(maxsize=16)
def _cached_runner(identity: Identity, engine: str) -> BatchRunner:
    return BatchRunner(rebuild(identity.files, identity.players, dict(identity.options), engine))
