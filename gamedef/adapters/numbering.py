"""The adapters' action numbers: the runtime's numbering of moves, with checks on what a caller passes."""

from typing import Any

import numpy as np

from gamedef.adapters.common import MAX_SPACE_SIZE, whole_number
from gamedef.dsl.diagnostics import listing, printable
from gamedef.errors import IllegalMove, UsageError
from gamedef.game import Game, unwrap_game
from gamedef.runtime.game import MAX_CACHED_MOVES, GameState
from gamedef.runtime.memo import Memo
from gamedef.runtime.moves import Move
from gamedef.runtime.numbering import MoveNumbering

_USUAL_TYPES = frozenset({int, np.int64, np.int32})  # of a number. `True` and `1.0` would find 1 in a dictionary


class Numbering:
    """Numbers the players' moves, or chance's. Stored pickles name this class and its parameters."""

    def __init__(self, game: Game, chance: bool = False) -> None:
        self._game, self._chance = game, chance
        self.numbers = numbering = MoveNumbering(unwrap_game(game).program, chance)
        self._loaded, self._moves = unwrap_game(game), Memo(self._checked_move, MAX_CACHED_MOVES)
        self.size = numbering.size
        if self.size > MAX_SPACE_SIZE:
            action, count = max(numbering.counts.items(), key=lambda pair: pair[1])
            parameters = zip(action.parameters, numbering.domains[action], strict=True)
            factors = " × ".join(f"{domain.size:,} of `{parameter.local.name}`" for parameter, domain in parameters)
            raise UsageError(
                f"{printable(game.name)} has {self.size:,} {'chance outcomes' if chance else 'action numbers'}"
                f", and the limit is {MAX_SPACE_SIZE:,}: `{action.name}` has {count:,} ({factors}). "
                "Split it into several smaller moves, or take its parameters from constant collections, with an `if`"
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return Numbering, (self._game, self._chance)

    def legal(self, state: GameState) -> list[int]:
        """The numbers of the legal moves, in the moves' order."""
        return self.numbers.numbers(state.legal)

    def move(self, given: Any) -> Move:
        return self._moves[given] if type(given) in _USUAL_TYPES else self._checked_move(given)

    def _checked_move(self, given: Any) -> Move:
        number = whole_number(given)
        if number is None or not 0 <= number < self.size:
            raise IllegalMove(f"there is no action {given!r}: they are whole numbers from 0 to {self.size - 1}")
        return self.numbers.move(number)

    def play(self, state: GameState, number: Any) -> GameState:
        move = self.move(number)
        if state.game is self._loaded and (after := state.play_listed(move)):
            return after
        if move.raw not in state.legal:
            legal = listing(sorted(self.legal(state)))
            raise IllegalMove(f"action {number}, `{move}`, is not legal now: the legal actions are {legal}")
        return state.play(state.game.move(move.raw))  # an unpickled state has its own loading of the game
