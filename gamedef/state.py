"""The public `State` and `Move`: thin wrappers, which show users only what the manual promises."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any, Protocol

from gamedef.dsl.program import Position, RawMove
from gamedef.runtime.game import CHANCE, EVERYTHING, MAX_CACHED_MOVES, GameState, LoadedGame, Result
from gamedef.runtime.moves import Plain, Played, oldest_first

__all__ = ["CHANCE", "Move", "Result", "State", "move_cache", "unwrap_state"]


@dataclass(frozen=True, slots=True)
class Move:
    """An action with a value for each parameter: a number, a truth value, a word or, for `some`, a tuple of them."""

    action: str
    args: tuple[Plain, ...]
    _words: str = field(compare=False)
    _raw: RawMove = field(compare=False)

    def __str__(self) -> str:
        return self._words

    def __repr__(self) -> str:
        return f"<Move {self._words}>"


def move_cache(game: LoadedGame) -> Callable[[RawMove], Move]:
    """A function that gives a game's public moves, and makes each only once."""

    @lru_cache(MAX_CACHED_MOVES)
    def public_move(raw: RawMove) -> Move:
        move = game.move(raw)
        return Move(move.action.name, move.plain_values, move.words, raw)

    return public_move


class _Game(Protocol):
    """What a state needs of its `Game`, whose module imports this one."""

    _loaded: LoadedGame
    _move: Callable[[RawMove], Move]

    @property
    def _read_moves(self) -> Callable[[bytes], list[Move]]: ...


class State:
    """Immutable. Two states are equal if the rules cannot tell them apart, whatever moves led to each."""

    __slots__ = ("_game", "_state")

    def __init__(self, game: _Game, state: GameState) -> None:
        self._game = game
        self._state = state

    @property
    def to_move(self) -> str | None:
        state = self._state
        return state.game.movers[state.step][state.me]

    @property
    def result(self) -> Result | None:
        state = self._state
        return None if state.listing else state.result

    def moves(self) -> list[Move]:
        if listing := self._state.listing:
            return self._game._read_moves(listing)
        return list(map(self._game._move, self._state.legal))

    def chances(self) -> list[tuple[Move, Fraction]]:
        return [(self._game._move(move.raw), odds) for move, odds in self._state.chances()]

    def play(self, move: Move | str) -> "State":
        state = self._state
        if isinstance(move, Move):  # it may be another game's, so it goes by its words
            known = state.game.known_moves.get(move._raw)
            if known and known.words == move._words and (after := state.play_listed(known)):
                return State(self._game, after)
            if move._raw in state.legal and (own := state.game.move(move._raw)).words == move._words:
                return State(self._game, state.play_unlisted(own))
        return State(self._game, state.play(str(move)))

    def view(self, player: str | None) -> dict[str, Any]:
        return self._state.view(player)

    def history(self, player: str | None = EVERYTHING) -> list[str]:
        """Every move's words. For a player, or None for an onlooker, what is hidden from them is `?`."""
        return self._state.history(player)

    def eval(self, expression: str) -> Any:
        return self._state.eval(expression)

    def __eq__(self, other: object) -> bool:
        return self._state == other._state if isinstance(other, State) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._state)

    def __repr__(self) -> str:
        status = "over" if self.to_move is None else f"{self.to_move} to move"
        return f"<State of {self._state.game.name!r}, {status}>"

    def _repr_svg_(self) -> str:
        """For notebooks: the state as an onlooker sees it."""
        # The one import from a later layer, which `pyproject.toml` lists: a notebook looks only on the object itself.
        from gamedef.render import picture_of
        from gamedef.render.svg import picture_svg

        return picture_svg(picture_of(self._state, None))

    def __reduce__(self) -> tuple[Any, ...]:
        past = [(each.move.raw, each.step, each.seat, *each.audiences) for each in oldest_first(self._state.latest)]
        return _unpickle, (self._game, past, tuple(self._state.position))

    def __copy__(self) -> "State":
        return self

    def __deepcopy__(self, memo: object) -> "State":
        return self


def unwrap_state(state: State) -> GameState:
    return state._state


def _unpickle(game: _Game, past: list[tuple[Any, ...]], position: tuple[Any, ...]) -> State:
    """Stored pickles name this function, so its name and parameters are fixed."""
    loaded, latest = game._loaded, None
    for raw, step, seat, *audiences in past:
        latest = Played(latest, loaded.move(raw), step, seat, tuple(audiences))
    return State(game, GameState(loaded, latest, loaded.engine.adopt(Position(*position))))
