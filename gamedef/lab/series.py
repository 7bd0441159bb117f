"""The work that is sent to workers: plain data, with the definition's text in place of its path."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gamedef.bots.lessons import Lessons
from gamedef.lab.counting.bans import Ban
from gamedef.runtime.game import Identity

RANDOM = "random"


class Lineup(NamedTuple):
    bots: tuple[str, ...]  # by seat
    focal_seat: int | None = None  # the one whose points are wanted: a strong bot's, or the one that has the ban


@dataclass(frozen=True)
class Series:
    """Games numbered from 0. A game depends on its number and on these fields, and on nothing else."""

    identity: Identity
    engine: str
    lineups: tuple[Lineup, ...]  # the games take them in rotation
    seed: int  # 64 bits, derived from the study's seed
    games: int
    max_turns: int
    ban: Ban | None = None
    is_main: bool = False  # only then are measures taken, and moves counted by their words
    sends_rows: bool = False  # whether each game's row is wanted, and not only the totals
    lessons: Lessons = field(default_factory=dict, compare=False, repr=False)  # learnt once, so that all workers agree

    @property
    def bots(self) -> list[str]:
        return list(dict.fromkeys(who for lineup in self.lineups for who in lineup.bots))

    @property
    def is_random(self) -> bool:
        return self.bots == [RANDOM]

    def lineup(self, number: int) -> Lineup:
        return self.lineups[number % len(self.lineups)]


class Batch(NamedTuple):
    series: Series
    numbers: range  # of its games
