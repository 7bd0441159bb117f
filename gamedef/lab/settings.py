"""What a user may choose about a study, and the defaults. It imports nothing heavy, as `--help` reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

RANDOM_GAMES = 10_000  # shares to within a point
BOT_GAMES = 200
SKILL_GAMES = 200
MAX_TURNS = 10_000
STRONG, WEAK = "mcts:100", "mcts:10"


@dataclass(frozen=True)
class Settings:
    games: int | None = None
    seats: Mapping[str, str] = field(default_factory=dict)
    max_turns: int = MAX_TURNS
    skill_games: int | None = None
    strong: str = STRONG
    weak: str = WEAK
