"""Write a board game's rules in one YAML file, then play it, check it, vary it and measure it."""

from gamedef.errors import DefinitionError, GamedefError, IllegalMove, RecordError, RuleFault
from gamedef.game import Game, load
from gamedef.state import CHANCE, State

__all__ = [
    "CHANCE",
    "DefinitionError",
    "Game",
    "GamedefError",
    "IllegalMove",
    "RecordError",
    "RuleFault",
    "State",
    "load",
]
