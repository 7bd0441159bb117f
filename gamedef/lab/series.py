"""The work that is sent to workers: plain data, with the definition's text in place of its path."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gamedef.bots.lessons import Lessons
from gamedef.runtime.game import Identity

RANDOM = "random"


@dataclass(frozen=True)
class Series:
    """Games numbered from 0. A game depends on its number and on these fields, and on nothing else."""

    identity: Identity
    engine: str
    seats: tuple[str, ...]  # the bot in each seat
    seed: int  # 64 bits, derived from the study's seed
    games: int
    max_turns: int
    rotated: bool = False  # whether every bot moves on one seat after each game
    lessons: Lessons = field(default_factory=dict, compare=False, repr=False)  # learnt once, so that all workers agree

    @property
    def is_random(self) -> bool:
        return set(self.seats) == {RANDOM}

    def seats_in(self, number: int) -> tuple[str, ...]:
        shift = number % len(self.seats) if self.rotated else 0
        return self.seats[-shift:] + self.seats[:-shift]


class Batch(NamedTuple):
    series: Series
    numbers: range  # of its games
