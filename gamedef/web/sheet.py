"""A game as plain data, which passes between the server, its workers and the disk."""

from dataclasses import dataclass, field
from typing import Any

from gamedef.dsl.load import Files
from gamedef.play.records import HUMAN


@dataclass(frozen=True)
class Sheet:
    table: str
    files: Files
    options: dict[str, Any]  # only those that were chosen, so that the others follow an edit of their defaults
    seats: tuple[str, ...]  # who plays, by seat
    seed: int
    moves: tuple[str, ...] = ()

    # What the dealer works out from the above.
    title: str = ""
    players: tuple[str, ...] = ()
    to_move: str | None = None  # None also after a fault
    latest_choices: dict[str, int] = field(default_factory=dict)  # by player, how many moves came before it
    has_secrets: bool = False
    has_chance: bool = False
    over: bool = False

    @property
    def humans(self) -> tuple[str, ...]:
        return tuple(player for player, who in zip(self.players, self.seats, strict=True) if who == HUMAN)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Sheet":
        rows: dict[str, Any] = {name: tuple(fields[name]) for name in ("seats", "moves", "players")}
        rows["files"] = tuple((name, text) for name, text in fields["files"])
        return cls(**fields | rows)
