"""A game as plain data, which passes between the server, its workers and the disk."""

from dataclasses import dataclass, field
from typing import Any

from gamedef.dsl.load import Files
from gamedef.play.records import HUMAN
from gamedef.web.move_list import MoveList


@dataclass(frozen=True)
class GameSnapshot:
    table: str  # the table's id
    files: Files
    options: dict[str, Any]  # only those that were chosen, so that an edit can change the others' defaults
    seats: tuple[str, ...]  # who plays, by seat
    seed: int
    moves: MoveList = MoveList()

    # `jobs.describe` works these out from the fields above.
    is_described: bool = False
    title: str = ""
    players: tuple[str, ...] = ()
    step: int = 0  # the latest, as `CachedMatch.step_ends` counts them
    to_move: str | None = None  # None also after a fault
    latest_choices: dict[str, int] = field(default_factory=dict)  # by player: the index in `moves`
    has_secrets: bool = False
    has_chance: bool = False
    over: bool = False

    @property
    def humans(self) -> tuple[str, ...]:
        return tuple(player for player, who in zip(self.players, self.seats, strict=True) if who == HUMAN)
