"""Write a board game's rules in one YAML file, then play it, check it, vary it and measure it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gamedef.adapters.batch import Batch
    from gamedef.bots.suggestion import suggest
    from gamedef.errors import DefinitionError, GamedefError, IllegalMove, RecordError, RuleFault
    from gamedef.game import Game, load
    from gamedef.lab.api import compare, simulate, sweep
    from gamedef.state import CHANCE, State

__all__ = [
    "CHANCE",
    "Batch",
    "DefinitionError",
    "Game",
    "GamedefError",
    "IllegalMove",
    "RecordError",
    "RuleFault",
    "State",
    "compare",
    "load",
    "simulate",
    "suggest",
    "sweep",
]
_HOMES = {"CHANCE": "state", "State": "state", "Game": "game", "load": "game", "suggest": "bots.suggestion"}
_HOMES |= dict.fromkeys(("simulate", "compare", "sweep"), "lab.api") | {"Batch": "adapters.batch"}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `--help` and shell completion do not wait for the checker."""
    if name not in __all__:
        raise AttributeError(f"module 'gamedef' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"gamedef.{_HOMES.get(name, 'errors')}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
