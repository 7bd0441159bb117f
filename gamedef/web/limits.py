"""The limits of one server, and the error with which it refuses a request."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus

from gamedef.errors import RecordError

MAX_SEARCH_SECONDS = 5  # after which a bot plays the best move that it has found


@dataclass(frozen=True)
class ServerLimits:
    tables: int = 500
    idle_seconds: float = 24 * 3600  # after which an unfinished table may be closed to make room for a new one
    request_bytes: int = 64 << 10
    upload_bytes: int = 4 << 20
    uploads_at_once: int = 8
    rule_seconds: float = 30  # for loading, replaying or drawing a game, or for one move
    bot_seconds: float = 20  # for one decision, compiling included, after which the bot is stopped
    pace_seconds: float = 0.6  # the shortest time between two moves of bots, so that people can follow them
    poll_seconds: float = 25  # how long a page's request may wait for a change


@dataclass(eq=False)
class Refusal(Exception):
    """A request that is not carried out. The message is sent to the client, so it must hold no secret."""

    status: HTTPStatus
    message: str


@contextmanager
def refusing_failed_writes() -> Iterator[None]:
    try:
        yield
    except RecordError as error:
        raise Refusal(HTTPStatus.INSUFFICIENT_STORAGE, f"Nothing was changed: {error}.") from None
