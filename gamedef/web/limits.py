"""What one server allows, and how it says no."""

from dataclasses import dataclass
from http import HTTPStatus

SEARCH_SECONDS = 5  # after which a bot plays the best move that it has found


@dataclass(frozen=True)
class Limits:
    tables: int = 500
    idle_seconds: float = 24 * 3600  # after which an unfinished table may make way for a new one
    request_bytes: int = 64 << 10
    upload_bytes: int = 4 << 20
    uploads_at_once: int = 8
    rule_seconds: float = 30  # for loading, replaying or drawing a game, or for one move
    bot_seconds: float = 20  # for one decision, compiling included, after which the bot is stopped
    pace_seconds: float = 0.6  # the least between two moves of bots, so that people can follow them
    poll_seconds: float = 25


class Refusal(Exception):
    """A request that is not carried out. Its message is fit for whoever asked."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(status, message)
        self.status = status
        self.message = message

    def __str__(self) -> str:
        return self.message
