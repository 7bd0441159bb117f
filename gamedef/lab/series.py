"""The work that is sent to workers. It is plain data, with the definition's text and no path."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from gamedef.dsl.load import Files
from gamedef.runtime.game import LoadedGame

RANDOM = "random"


class Rules(NamedTuple):
    files: Files
    players: int
    options: tuple[tuple[str, Any], ...]
    engine: str

    @classmethod
    def of(cls, game: LoadedGame) -> "Rules":
        return cls(*game.identity, game.engine.choice)


@dataclass(frozen=True)
class Series:
    """Games numbered from 0. A game depends on its number and on these fields, and on nothing else."""

    rules: Rules
    seats: tuple[str, ...]
    key: int  # 64 bits, from the seed
    games: int
    max_turns: int
    rotated: bool = False  # whether everyone moves on one seat after each game

    @property
    def is_random(self) -> bool:
        return set(self.seats) == {RANDOM}

    def seats_in(self, number: int) -> tuple[str, ...]:
        shift = number % len(self.seats) if self.rotated else 0
        return self.seats[-shift:] + self.seats[:-shift]


class Batch(NamedTuple):
    series: Series
    numbers: range
