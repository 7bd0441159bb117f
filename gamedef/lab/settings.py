"""What a user may choose about a study, and the defaults. It imports nothing heavy, because `--help` reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

RANDOM_GAMES = 10_000  # enough to estimate a share to within one percentage point
BOT_GAMES = 200
SKILL_GAMES = 200


@dataclass(frozen=True)
class StudySettings:
    games: int | None = None
    seats: Mapping[str, str] = field(default_factory=dict)
    max_turns: int = 10_000
    skill_games: int | None = None
    strong: str = "mcts:100"  # the bots of the skill match
    weak: str = "mcts:10"
