"""`gamedef.Batch`: many games of one definition, stepped together."""

import threading
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gamedef.adapters.common import DEFAULT_MAX_MOVES, checked_count, move_limit, require_memory, whole_number
from gamedef.adapters.rows import Outcome, Progress, Rows
from gamedef.adapters.shared import shared_game
from gamedef.dsl.diagnostics import listing, shortened
from gamedef.dsl.program import Fault
from gamedef.errors import GamedefError, IllegalMove, RuleFault, UsageError
from gamedef.game import Source
from gamedef.native import Trap
from gamedef.runtime.game import GameState, rule_fault

if TYPE_CHECKING:
    from gamedef.adapters.compiled.native_rows import NativeRows
    from gamedef.native.engine import NativeEngine

MAX_THREADS = 1_024
_INTERRUPTED = GamedefError("a step of this batch was interrupted, so it cannot go on: make another")
Array = NDArray[Any]


class Batch:
    """`observations`, `masks` and `to_move` have a row for each game. They are read-only; `step` overwrites them."""

    def __init__(
        self, game: Source, size: int, seed: int = 0, max_moves: int = DEFAULT_MAX_MOVES, threads: int = 1
    ) -> None:
        size, threads = checked_count("size", size), checked_count("threads", threads, MAX_THREADS)
        if (whole_seed := whole_number(seed)) is None:
            raise UsageError(f"a seed is a whole number, not {seed!r}")
        self._shared = shared = shared_game(game)
        viewer = shared.viewer()
        row_bytes = Rows.bytes_of_one(shared.loaded, shared.encoder, shared.numbering)
        self._native: NativeRows | None = None
        self._states: list[GameState] = []  # by row, if there is no native code
        self._failure: GamedefError | None = None
        self._lock = threading.Lock()

        def compiled(_: "NativeEngine") -> "NativeRows":
            from gamedef.adapters.compiled.native_rows import NativeRows

            assert viewer
            return NativeRows(self._rows, viewer, threads)

        what = f"a batch of {size:,} games"
        require_memory(size * (row_bytes + shared.state_bytes), what)
        try:
            self._rows = rows = Rows(
                shared.loaded, shared.encoder, shared.numbering, size, whole_seed, move_limit(max_moves)
            )
            with suppress(Trap):
                self._native = shared.loaded.engine.try_native(compiled) if viewer else None
        except MemoryError:
            raise UsageError(f"there is not enough memory for {what}: use fewer") from None
        self.observations, self.masks, self.to_move = map(_read_only, (rows.observations, rows.masks, rows.to_move))
        if not self._native:
            self._states = [rows.start] * size
        self._finish()

    def __len__(self) -> int:
        return self._rows.size

    def __repr__(self) -> str:
        return f"<Batch of {len(self):,} games of {self._shared.loaded.name!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a Batch cannot be copied or pickled: make another with the same seed")

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        """The name of each index along the observations' last axis."""
        return self._shared.encoder.names()

    def action_to_string(self, action: int) -> str:
        return str(self._shared.numbering.move(action))

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array]:
        """Plays an action in each game, and begins again those that end. Gives `returns`, `terminated`, `truncated`."""
        rows = self._rows
        if type(actions) is not np.ndarray or actions.dtype.kind not in "iu" or actions.shape != (rows.size,):
            actions = self._as_array(actions)
        with self._lock:
            if self._failure:
                raise self._failure
            self._failure, rows.step = _INTERRUPTED, rows.step + 1
            rows.actions[:] = actions
            outcome = self._native.step() if self._native else self._check(actions)
            if outcome is Outcome.ILLEGAL:
                self._failure, rows.step = None, rows.step - 1
                raise self._illegal(actions)
            if outcome is Outcome.UNFINISHED:
                self._finish()
            self._failure = None
            return rows.returns.copy(), rows.terminated.copy(), rows.truncated.copy()

    def _check(self, actions: Array) -> Outcome:
        return Outcome.UNFINISHED if self._illegal_row(actions) is None else Outcome.ILLEGAL

    def _as_array(self, actions: Any) -> Array:
        size, wanted = self._rows.size, f"give {self._rows.size:,} actions, a whole number for each row"
        array: Array = np.asarray(actions, object if isinstance(actions, list | tuple) else None)
        if array.ndim != 1:
            where = "row 0 has none" if not array.ndim or not array.size else "row 0 is itself an array"
            raise UsageError(f"the actions have the shape {array.shape}, and not ({size},), so {where}: {wanted}")
        if len(array) != size:
            where = f"row {len(array)} has none" if len(array) < size else f"there is no row {size}"
            raise UsageError(f"the actions have the shape {array.shape}, and not ({size},), so {where}: {wanted}")
        if array.dtype.kind in "iu":
            return array
        for row, action in enumerate(array.tolist()):
            if (number := whole_number(action)) is None or not 0 <= number < self.masks.shape[1]:
                raise self._no_such_action(row, action)
        return array.astype(np.int64)

    def _no_such_action(self, row: int, action: Any) -> IllegalMove:
        last = self.masks.shape[1] - 1
        return IllegalMove(
            f"row {row}: there is no action {shortened(repr(action))}: they are whole numbers from 0 to {last}"
        )

    def _illegal_row(self, actions: Array) -> int | None:
        exists = (actions >= 0) & (actions < self.masks.shape[1])
        wrong = np.flatnonzero(~(exists & self.masks[np.arange(len(actions)), np.where(exists, actions, 0)]))
        return int(wrong[0]) if len(wrong) else None

    def _illegal(self, actions: Array) -> IllegalMove:
        row = self._illegal_row(actions)
        assert row is not None
        if not 0 <= (action := int(actions[row])) < self.masks.shape[1]:
            return self._no_such_action(row, action)
        legal = listing(np.flatnonzero(self.masks[row]).tolist())
        return IllegalMove(
            f"row {row}: action {action}, `{self.action_to_string(action)}`, is not legal now: "
            f"the legal actions are {legal}"
        )

    def _finish(self) -> None:
        """Steps the rows that are left. After a failure some are stepped and some not, so the batch cannot go on."""
        rows, row = self._rows, 0
        try:
            if native_rows := self._native:
                if (stopped := native_rows.finish()) is None:
                    return
                rows.replay(row := stopped)
                self._native, self._states = None, []
                for row in range(rows.size):
                    is_new = rows.progress[row, Progress.MOVES] == 0
                    self._states.append(rows.start if is_new else GameState(rows.game, None, native_rows.position(row)))
            for row, state in enumerate(self._states):
                self._states[row] = rows.finish_row(row, state)
        except (Fault, RuleFault) as error:
            fault = error if isinstance(error, RuleFault) else rule_fault(error, None)
            notes = (*fault.diagnostic.notes, f"this was in row {row} of the batch")
            moves = fault.moves
            if native_rows and not self._native:
                notes, moves = (*notes, "the game was too long for its moves to be kept"), ()
            self._failure = RuleFault(replace(fault.diagnostic, notes=notes), moves)
            raise self._failure from None
        except GamedefError as error:
            self._failure = error
            raise


def _read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view
