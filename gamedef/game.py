"""The public `Game`: a thin wrapper, which shows users only what the manual promises."""

import os
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import Any

from gamedef.dsl.load import Files
from gamedef.runtime.game import LoadedGame, load_game, rebuild
from gamedef.state import Move, State, move_cache


def load(
    source: "Source",
    players: int | None = None,
    options: Mapping[str, int | bool | str] | None = None,
    engine: str = "auto",
) -> "Game":
    """Load a shipped game by its name, any definition by its path, or a `Game` again with other settings.

    A `Game` keeps the settings that are not given, and with `auto`, its engine.
    """
    if not isinstance(source, Game):
        return Game(load_game(source, players, options, engine))
    loaded = loaded_game(source, players, options, None if engine == "auto" else engine)
    return source if loaded is source._loaded else Game(loaded)


class Game:
    """A definition, loaded for a number of players and a choice of options."""

    def __init__(self, loaded: LoadedGame) -> None:
        self.name = loaded.name
        self.players = loaded.players
        self._loaded = loaded
        self._move = move_cache(loaded)

    def start(self) -> State:
        return State(self, self._loaded.start())

    @cached_property
    def _read_moves(self) -> Callable[[bytes], list[Move]]:
        return self._loaded.engine.reader(self._move)

    def __repr__(self) -> str:
        return f"<Game {self.name!r} for {', '.join(self.players)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (*self._loaded.identity, self._loaded.engine.choice)


Source = str | os.PathLike[str] | Game


def loaded_game(
    source: Source, players: int | None = None, options: Mapping[str, Any] | None = None, engine: str | None = None
) -> LoadedGame:
    """From a name, a path or a `Game`, whose own settings stand where none are given."""
    if not isinstance(source, Game):
        return load_game(source, players, options, engine or "auto")
    loaded = source._loaded
    if players is None and not options and engine in (None, loaded.engine.choice):
        return loaded
    files, own_players, own_options = loaded.identity
    players = own_players if players is None else players
    return rebuild(files, players, {**dict(own_options), **(options or {})}, engine or loaded.engine.choice)


def unwrap_game(game: Game) -> LoadedGame:
    return game._loaded


@lru_cache(maxsize=8)
def _unpickle(files: Files, players: int, options: tuple[tuple[str, Any], ...], engine: str) -> Game:
    """Stored pickles name this function, so its name and parameters are fixed."""
    return Game(rebuild(files, players, dict(options), engine))
