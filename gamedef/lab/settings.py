"""What a user may choose about a study, and the defaults. It imports nothing heavy, because `--help` reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

RANDOM_GAMES = 10_000  # enough to estimate a share to within one percentage point
BOT_GAMES = 200
SKILL_GAMES = 200
STANDARD_OUTPUT = "-"
RANGES = {  # the least and the greatest value of each whole number
    "games": (1, None),
    "max_turns": (1, None),
    "skill_games": (0, None),
    "seed": (0, 2**63 - 1),
    "jobs": (1, 1_024),
    "replay": (1, 2**62),
}


@dataclass(frozen=True)
class StudySettings:
    games: int | None = None
    seats: Mapping[str, str] = field(default_factory=dict)
    max_turns: int = 10_000
    skill_games: int | None = None
    strong: str = "mcts:100"  # the bots of the skill match
    weak: str = "mcts:10"
    without: tuple[str, ...] = ()
    without_each: tuple[str, ...] = ()


@dataclass(frozen=True)
class StudyRequest:
    """The settings, with where to play and what to write."""

    settings: StudySettings
    seed: int | None = None
    jobs: int | None = None
    scheduler: str | None = None
    csv: str | None = None
    games_csv: str | None = None
    report: str | None = None
    replay: int | None = None  # the number of one game to play again, in place of the study
