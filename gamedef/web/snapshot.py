"""A game as plain data, which passes between the server, its workers and the disk."""

from dataclasses import dataclass, field
from typing import Any

from gamedef.dsl.load import Files
from gamedef.play.records import HUMAN, Resignation
from gamedef.web.move_list import MoveList


@dataclass(frozen=True)
class GameSnapshot:
    table: str  # the table's id
    files: Files
    options: dict[str, Any]  # only those that were chosen, so that an edit can change the others' defaults
    seats: tuple[str, ...]  # who plays now, by seat
    seed: int
    moves: MoveList = MoveList()
    resignations: tuple[Resignation, ...] = ()
    notes: tuple[tuple[int, str], ...] = ()  # the log's lines on undoing, each with the number of moves before it

    # `jobs.describe` works these out from the fields above.
    is_described: bool = False
    title: str = ""
    players: tuple[str, ...] = ()
    step: int = 0  # the latest, as `CachedMatch.step_ends` counts them
    to_move: str | None = None  # None also after a fault
    pickers: tuple[str, ...] = ()  # in a `together` phase, those whose picks are yet to be played
    picks_played: int = 0  # so far in that phase
    latest_choices: dict[str, int] = field(default_factory=dict)  # by player: the index in `moves`
    has_secrets: bool = False
    has_chance: bool = False
    over: bool = False
    conceded: bool = False  # a resignation ended it

    @property
    def first_seats(self) -> tuple[str, ...]:
        """Who played before anybody resigned, and so who plays a new game."""
        resigned = {player for player, _ in self.resignations}
        return tuple(HUMAN if player in resigned else who for player, who in zip(self.players, self.seats, strict=True))

    @property
    def has_begun(self) -> bool:
        """Whether there is anything to keep."""
        return bool(self.latest_choices or self.resignations)

    @property
    def humans(self) -> tuple[str, ...]:
        return tuple(player for player, who in zip(self.players, self.seats, strict=True) if who == HUMAN)
