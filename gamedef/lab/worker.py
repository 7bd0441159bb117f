"""Plays a batch of games: in this process, in another, or on a cluster."""

import sys
import time
from collections import Counter
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from gamedef.bots.seats import bot_maker
from gamedef.dsl.types import bits
from gamedef.errors import GamedefError, RuleFault, UsageError
from gamedef.lab.counting.sheet import CUT_OFF, LONGEST_GAME, LONGEST_TURN, Column, Lots, Sheet
from gamedef.lab.counting.watch import watch
from gamedef.lab.series import RANDOM, Batch, Rules, Series
from gamedef.lab.tally import Tally, tally_of
from gamedef.native import Trap
from gamedef.play.match import Match
from gamedef.play.records import LARGEST_SEED, Record
from gamedef.runtime.chance import derive_seed, draw_move
from gamedef.runtime.game import CHANCE, GameState, LoadedGame, rebuild

if TYPE_CHECKING:
    from gamedef.lab.counting.driver import Driver
    from gamedef.native.engine import NativeEngine


class Failure(NamedTuple):
    """A game that went wrong, as plain data: what a user's bot raised might not survive a pickle."""

    number: int
    message: str
    saved: bytes


class Answer(NamedTuple):
    result: Tally | Failure
    seconds: float


class _Failed(GamedefError):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


def play_batch(batch: Batch) -> Answer:
    began = time.perf_counter()
    try:
        return Answer(table_for(batch.series.rules).play(batch), time.perf_counter() - began)
    except _Failed as failed:
        return Answer(failed.failure, time.perf_counter() - began)


def play_batch_quietly(batch: Batch) -> Answer:
    """Keeps what a user's bot prints out of the results."""
    with redirect_stdout(sys.stderr):
        return play_batch(batch)


class Table:
    """One game's rules, watched, with whatever has been compiled for them."""

    def __init__(self, game: LoadedGame) -> None:
        self.watch = watch(game.program)
        engine = "native" if game.engine.choice == "auto" else game.engine.choice
        self.game = LoadedGame(replace(game.definition, program=self.watch.program), engine)
        self._driver: Driver | None = None

    def play(self, batch: Batch) -> Tally:
        remarks: Counter[str] = Counter()
        sheet, moves = (
            self.game.engine.try_native(partial(self._natively, batch)) if batch.series.is_random else None,
            [],
        )
        if not sheet:
            sheet = Sheet(self.watch, len(batch.numbers))
            moves = [self._play(batch.series, number, sheet, at, remarks) for at, number in enumerate(batch.numbers)]
        tally = tally_of(self.watch.program, batch, sheet, moves, remarks)
        return tally if self.game.engine.is_native else replace(tally, interpreted=tally.games)

    def moves_of(self, series: Series, number: int) -> tuple[str, ...]:
        return self._play(series, number, Sheet(self.watch, 1), 0, Counter())

    def _natively(self, batch: Batch, native: "NativeEngine") -> Sheet | None:
        from gamedef.lab.counting.driver import Driver

        series, numbers = batch
        self._driver = self._driver or Driver(self.watch, native)
        with suppress(Trap):  # in setup
            sheet, done = self._driver.fill(series.key, numbers, series.max_turns)
            if done == len(numbers):
                return sheet
            self.moves_of(series, numbers[done])  # raises the fault, in the interpreter's words
        return None

    def _play(self, series: Series, number: int, sheet: Sheet, at: int, remarks: Counter[str]) -> tuple[str, ...]:
        seats = dict(zip(self.game.players, series.seats_in(number), strict=True))
        record, match = Record(self.game, seats, derive_seed(series.key, "game", number) & LARGEST_SEED), None
        try:
            match = Match(record, bot_maker)
            self._play_out(match, Lots(series.key, number), series.max_turns, sheet, at, remarks)
        except UsageError:
            raise
        except GamedefError as error:
            moves = error.moves if isinstance(error, RuleFault) else match.state.history() if match else ()
            message = str(error) if isinstance(error, RuleFault) else f"error: {error}"
            raise _Failed(Failure(number, message, replace(record, moves=moves).to_bytes())) from None
        self._note_end(match.state, series.max_turns, sheet, at)
        return tuple(match.state.history())

    def _play_out(self, match: Match, lots: Lots, max_turns: int, sheet: Sheet, at: int, remarks: Counter[str]) -> None:
        """The same game and the same counts as `counting.driver`, but any seat may be a bot's."""
        actions: Counter[int] = Counter()
        widths: list[int] = []
        turn_before = turn_began = 0
        while player := (state := match.state).to_move:
            turn = state.position.values[self.watch.program.turns.offset]
            if turn != turn_before:
                turn_before, turn_began = turn, match.played
            if turn > max_turns or match.played - turn_began >= LONGEST_TURN or match.played >= LONGEST_GAME:
                break
            if player == CHANCE or match.seats[player] == RANDOM:
                move = self.game.move(draw_move(state.legal, lots.below, player == CHANCE))
            else:
                move, remark = match.automatic_move()
                remarks.update([remark] if remark else [])
            actions[move.raw[0]] += 1
            if player != CHANCE:
                widths += [len(state.legal)] if turn else []
                for place in self.watch.cell_parameters[move.raw[0]]:
                    sheet.named[move.raw[place]] += 1
            match.play(move)
        sheet.rows[at, Column.MOVES : Column.RETURNS] = match.played, len(widths), sum(widths), max(widths, default=0)
        for action, count in actions.items():
            sheet.played[action] += count
            sheet.played_in[action] += 1

    def _note_end(self, state: GameState, max_turns: int, sheet: Sheet, at: int) -> None:
        watch, program, values, row = self.watch, self.watch.program, state.position.values, sheet.rows[at]
        turn = values[program.turns.offset]
        row[Column.STEP] = state.step if state.to_move is None and turn <= max_turns else CUT_OFF
        row[Column.TURNS] = min(turn, max_turns)
        row[Column.BEGAN] = values[watch.began.offset]
        row[Column.WINNERS], row[Column.DRAWN] = values[program.winners.offset], values[program.drawn.offset]
        row[Column.RETURNS :] = values[program.returns.offset :][: len(program.players)]
        for phase in range(len(watch.phases)):
            sheet.ran_in[phase] += values[watch.first_ran.offset + phase] <= max_turns
        for cell in {cell for cells in state.position.holding for cell in bits(cells)}:
            sheet.held[cell] += 1


@lru_cache(maxsize=16)
def table_for(rules: Rules) -> Table:
    return Table(rebuild(rules.files, rules.players, dict(rules.options), rules.engine))
