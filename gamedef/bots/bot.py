"""The base class of users' bots."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Any

from gamedef.game import Game
from gamedef.state import Move


class Bot(ABC):
    """Plays one seat of one game. If it takes all its random numbers from `rng`, a seed repeats its play."""

    remark = ""  # `choose` may leave a sentence here, which every player is shown

    def __init__(self, game: Game, player: str, rng: Random) -> None:
        self.game = game
        self.player = player
        self.rng = rng

    @abstractmethod
    def choose(self, view: dict[str, Any], history: Sequence[str], moves: Sequence[Move]) -> Move | str:
        """One of `moves`, or its words. `view` and `history` are those of `self.player`."""
