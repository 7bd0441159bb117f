"""The HTTP routes, and the parsing of their requests."""

import asyncio
import json
import re
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from gamedef.dsl import limits
from gamedef.dsl.reading.json_text import parse_json
from gamedef.web.guard import Guard
from gamedef.web.limits import Refusal
from gamedef.web.opening import WHICH_FILE
from gamedef.web.rights import RESIGN, RESTART, REVEAL, UNDO
from gamedef.web.room import Room
from gamedef.web.table import Table

BOT_LABELS = {"easy": "Bot: easy", "medium": "Bot: medium", "hard": "Bot: hard", "mcts:5s": "Bot: 5 s a move"}
BOT_LABELS |= {"random": "Bot: random"}
MAX_BODY_SECONDS = 60  # for a client to send a request's body
MAX_WHY_WORDS = 64
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
STATIC = {path.name: path for path in (Path(__file__).parent / "static").iterdir() if path.suffix in MEDIA_TYPES}

Field = TypeVar("Field")


def make_app(room: Room, host: str) -> ASGIApp:
    api = _Api(room)
    routes = [
        Route("/", lambda request: _static("start.html")),
        Route("/table/{token}", lambda request: _static("table.html")),
        Route("/static/{name}", lambda request: _static(request.path_params["name"])),
        Route("/api/games", api.games),
        Route("/api/games/{name}", api.game),
        Route("/api/tables", api.new_table, methods=["POST"]),
        Route("/api/uploads", api.upload, methods=["POST"]),
        Route("/api/tables/{token}", api.view),
        Route("/api/tables/{token}/save", api.download),
        Route("/api/tables/{token}/{verb}", api.act, methods=["POST"]),
    ]
    return Guard(Starlette(routes=routes, exception_handlers={Refusal: _refusal_response}), host)


class _Api:
    def __init__(self, room: Room) -> None:
        self.room = room
        self.catalogue = room.services.catalogue
        self._uploads = asyncio.Semaphore(room.limits.uploads_at_once)

    async def games(self, request: Request) -> Response:
        """With `after`, waits for an edit of the watched definition since that tag."""
        room, catalogue = self.room, self.catalogue
        if not await room.changes.changed_since(request.query_params.get("after"), room.limits.poll_seconds):
            return Response(status_code=HTTPStatus.NO_CONTENT)
        tag, latest = room.changes.tag, await catalogue.watched_definition() if catalogue.watched else None
        return _json(
            {
                "tag": tag,
                "games": list(catalogue.sources),
                "bots": [{"who": who, "label": label} for who, label in BOT_LABELS.items()],
                "best": "hard",
                "watching": bool(catalogue.watched),
                "problem": latest.problem if latest else "",
                "warnings": latest.warnings if latest else "",
                "upload_bytes": room.limits.upload_bytes,
            }
        )

    async def game(self, request: Request) -> Response:
        return _json(await self.catalogue.preview(request.path_params["name"], _number(request, "players")))

    async def new_table(self, request: Request) -> Response:
        fields = {"options": {}, "apart": False, "check": False} | await self._fields(request)
        seats, options = _field(fields, "seats", list), _field(fields, "options", dict)
        if not 0 < len(seats) <= limits.PLAYERS or not all(isinstance(who, str) for who in seats):
            raise _malformed("`seats` must say who plays each seat")
        if not all(isinstance(value, int | str) for value in options.values()):
            raise _malformed("an option is a whole number, a truth value or a word")
        apart, check = _field(fields, "apart", bool), _field(fields, "check", bool)
        token = await self.room.open(_field(fields, "game", str), seats, options, apart, check)
        return _json({"token": token}, HTTPStatus.CREATED)

    async def upload(self, request: Request) -> Response:
        if self._uploads.locked():
            raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, "Many saved games are being opened: try again in a moment.")
        async with self._uploads:
            data = await _body(request, self.room.limits.upload_bytes, f" {WHICH_FILE}")
            token = await self.room.upload(data, "apart" in request.query_params)
        return _json({"token": token}, HTTPStatus.CREATED)

    async def view(self, request: Request) -> Response:
        """With `after`, waits for a change since that tag. With `brief` too, answers at once if there is none."""
        table, role = await self.room.find(request.path_params["token"])
        table.autoplay.visit()
        wait = 0 if "brief" in request.query_params else self.room.limits.poll_seconds
        if not await table.changes.changed_since(request.query_params.get("after"), wait):
            return Response(status_code=HTTPStatus.NO_CONTENT)
        return await _view_response(request, table, role)

    async def download(self, request: Request) -> Response:
        table, role = await self.room.find(request.path_params["token"])
        stem = "-".join(re.findall(r"[a-z0-9]+", table.snapshot.title[:40].lower())) or "game"
        headers = {"content-disposition": f'attachment; filename="{stem}.json"'}
        return Response(await table.download(role), media_type="application/json", headers=headers)

    async def act(self, request: Request) -> Response:
        table, role = await self.room.find(request.path_params["token"])
        verb, fields = request.path_params["verb"], await self._fields(request)
        revision = _field(fields, "revision", int)
        if verb == "hint":
            return _json(await table.hint(role, revision))
        if verb == "why":
            return _json(await table.explain(role, revision, _asked_about(fields)))
        if verb == "move":
            await table.play(role, revision, _field(fields, "move", str))
        elif verb in (UNDO, RESTART):
            await table.propose(role, revision, verb)
        elif verb == RESIGN:
            await table.resign(role, revision, _field(fields, "player", str) if "player" in fields else None)
        elif verb == "answer":
            await table.answer(role, revision, _field(fields, "what", str), _field(fields, "agree", bool))
        else:
            raise Refusal(HTTPStatus.NOT_FOUND, "A table cannot do that.")
        return await _view_response(request, table, role)

    async def _fields(self, request: Request) -> dict[str, Any]:
        try:
            fields = parse_json(await _body(request, self.room.limits.request_bytes))
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise _malformed("it must be a JSON object")
        return fields


async def _view_response(request: Request, table: Table, role: str) -> Response:
    query = request.query_params
    reveal = query.get(REVEAL, "false") not in ("false", "0")
    return _json(await table.view(role, query.get("as"), _number(request, "step"), reveal))


def _asked_about(fields: dict[str, Any]) -> str | list[str]:
    """The start of a move, or else `words`: its arguments, without an action's name."""
    if "words" not in fields:
        return _field(fields, "move", str)
    words = _field(fields, "words", list)
    if not 0 < len(words) <= MAX_WHY_WORDS or not all(isinstance(word, str) for word in words):
        raise _malformed("`words` must list what was clicked")
    return words


async def _body(request: Request, limit: int, advice: str = "") -> bytes:
    # Another site's page cannot send this type without a CORS preflight, even from a browser that sends no `Origin`.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise Refusal(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "A request must be sent as `application/json`.")
    data = bytearray()
    try:
        async with asyncio.timeout(MAX_BODY_SECONDS):
            async for chunk in request.stream():
                data += chunk
                if len(data) > limit:
                    message = f"It is over the limit of {limit >> 10:,} KB.{advice}"
                    raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
    except (ClientDisconnect, TimeoutError):
        raise _malformed("it was cut off") from None
    return bytes(data)


def _field(fields: dict[str, Any], name: str, expected: type[Field]) -> Field:
    value = fields.get(name)
    if not isinstance(value, expected) or type(value) is not expected:
        raise _malformed(f"`{name}` is missing or of the wrong kind")
    return value


def _number(request: Request, name: str) -> int | None:
    text = request.query_params.get(name)
    if text is not None and not re.fullmatch(r"[0-9]{1,9}", text):
        raise _malformed(f"`{name}` must be a whole number")
    return None if text is None else int(text)


def _malformed(what: str) -> Refusal:
    return Refusal(HTTPStatus.BAD_REQUEST, f"The request cannot be read: {what}.")


def _json(value: object, status: int = HTTPStatus.OK) -> Response:
    return Response(json.dumps(value, separators=(",", ":")), status, media_type="application/json")


def _static(name: str) -> Response:
    if name not in STATIC:
        raise Refusal(HTTPStatus.NOT_FOUND, "There is no such file.")
    return Response(STATIC[name].read_bytes(), media_type=MEDIA_TYPES[STATIC[name].suffix])


async def _refusal_response(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    return _json({"error": refusal.message}, refusal.status)
