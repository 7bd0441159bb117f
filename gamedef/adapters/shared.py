"""What all the environments and batches of one game share, so that it is loaded, warmed up and compiled once."""

import threading
from collections.abc import Hashable, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from gamedef.adapters.numbering import Numbering
from gamedef.adapters.observations import Encoder
from gamedef.dsl.diagnostics import Mistake, printable
from gamedef.dsl.reading.document import read_document
from gamedef.errors import UsageError
from gamedef.game import Game, Source, loaded_game
from gamedef.native.layout import Layout
from gamedef.runtime.game import LoadedGame

if TYPE_CHECKING:
    from gamedef.adapters.compiled.viewer import NativeViewer
    from gamedef.native.engine import NativeEngine

_in_use: WeakValueDictionary[Hashable, "SharedGame"] = WeakValueDictionary()
_lock = threading.RLock()


class SharedGame:
    def __init__(self, loaded: LoadedGame) -> None:
        self.loaded, self.game = loaded, Game(loaded)
        self.numbering, self.encoder = Numbering(self.game), Encoder(self.game)
        if not self.numbering.size:
            raise UsageError(f"nobody has a choice in {printable(loaded.name)}: an environment needs a `choose` phase")
        self.compiled: NativeViewer | None = None

    @cached_property
    def referee_encoder(self) -> Encoder:
        return Encoder(self.game, for_referee=True)

    @property
    def state_bytes(self) -> int:
        """Roughly, of one row of a batch on either engine."""
        return Layout(self.loaded.program).size + 2_048 * (len(self.loaded.program.logs) + (not self.compiled))

    def viewer(self) -> "NativeViewer | None":
        """Compiles it if need be. None where native code cannot run."""
        return self.compiled or self.loaded.engine.try_native(self._compile)

    def _compile(self, native: "NativeEngine") -> "NativeViewer":
        from gamedef.adapters.compiled.viewer import NativeViewer

        with _lock:
            self.compiled = self.compiled or NativeViewer(native, self.encoder, self.numbering.numbers)
            return self.compiled


def shared_game(source: Source, players: int | None = None, options: Mapping[str, Any] | None = None) -> SharedGame:
    keys: list[Hashable] = []
    if not isinstance(source, Game):  # reading the files shows any change, at a fraction of the cost of checking them
        with suppress(Mistake):
            keys.append((read_document(source, []).files, repr(players), repr(options and dict(options))))
    with _lock:
        if not (found := _in_use.get(keys[0]) if keys else None):
            loaded = loaded_game(source, players, options)
            keys.append((loaded.identity, loaded.engine.choice))
            found = _in_use.get(keys[-1]) or SharedGame(loaded)
            _in_use.update(dict.fromkeys(keys, found))
        return _kept(found)


@lru_cache(maxsize=4)
def _kept(shared: SharedGame) -> SharedGame:
    """The latest few outlive their users, for programs that make a new environment for each game."""
    return shared
