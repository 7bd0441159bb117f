"""A definition, loaded for a number of players and a choice of options."""

import os
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from gamedef.dsl.diagnostics import listing
from gamedef.dsl.load import Definition, Files, load_definition, load_files
from gamedef.dsl.types import plain, spell
from gamedef.engine import RawMove
from gamedef.errors import UsageError, reporting
from gamedef.state import Move, State
from gamedef.tiers import ENGINES, Tiers

MOST_MOVES_REMEMBERED = 200_000


def load(
    source: str | os.PathLike[str],
    players: int | None = None,
    options: Mapping[str, int | bool | str] | None = None,
    engine: str = "auto",
) -> "Game":
    """Load a shipped game by its name, or any definition by its path."""
    with reporting():
        return Game(load_definition(source, players, options), engine)


def rebuild(files: Files, players: int | None, options: Mapping[str, Any] | None, engine: str = "auto") -> "Game":
    """Load a definition from the text of its files, as a saved game holds them."""
    with reporting():
        return Game(load_files(files, players, options), engine)


class Game:
    """Names with a leading underscore are shared inside the package, and are no promise."""

    def __init__(self, definition: Definition, engine: str = "auto") -> None:
        if engine not in ENGINES:
            raise UsageError(f"there is no engine `{engine}`: choose from {listing(ENGINES)}")
        self.name = definition.program.name
        self.players = definition.program.players
        self._definition = definition
        self._program = definition.program
        self._engine_name = engine
        self._engine = Tiers(self._program, engine)
        self._interpreter = self._engine.interpreter
        self._known_moves: dict[RawMove, Move] = {}

    def start(self) -> State:
        return State._reached(self, None, self._engine.start)

    def __repr__(self) -> str:
        return f"<Game {self.name!r} for {', '.join(self.players)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (*self._identity, self._engine_name)

    @cached_property
    def _identity(self) -> tuple[Files, int, tuple[tuple[str, Any], ...]]:
        options = tuple((name, option.value) for name, option in self._program.options.items())
        return self._definition.document.files, len(self.players), options

    @cached_property
    def _compared_slots(self) -> list[int]:
        """The values that tell states apart: all but those that no rule reads."""
        needed = (variable for variable in self._program.variables if variable.needed)
        return [variable.offset + entry for variable in needed for entry in range(variable.entries)]

    def _seat(self, player: str | None) -> int | None:
        if player is not None and player not in self.players:
            raise UsageError(f"there is no player `{player}`: choose from {listing(self.players, 16)}")
        return None if player is None else self.players.index(player)

    def _move(self, raw: RawMove) -> Move:
        move = self._known_moves.get(raw)
        if move is None:
            action = self._program.actions[raw[0]]
            typed = [(binding.local.type, value) for binding, value in zip(action.parameters, raw[1:], strict=True)]
            words = " ".join([action.name, *(spell(type, value) for type, value in typed)])
            move = Move(action.name, tuple(plain(type, value) for type, value in typed), words, raw)
            if len(self._known_moves) < MOST_MOVES_REMEMBERED:
                self._known_moves[raw] = move
        return move


@lru_cache(maxsize=8)
def _unpickle(files: Files, players: int, options: tuple[tuple[str, Any], ...], engine: str) -> Game:
    return rebuild(files, players, dict(options), engine)
