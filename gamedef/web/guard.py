"""Middleware that refuses cross-site requests and foreign host names, and adds security headers to every response."""

import ipaddress
import re
import socket
from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

SECURITY_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "cache-control": "no-store",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",  # a page's URL holds its token
    "x-content-type-options": "nosniff",
}
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+))(?::\d{1,5})?")


def is_loopback(host: str) -> bool:
    address = _ip_address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


class Guard:
    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app = app
        self._local = is_loopback(host)
        machine = socket.gethostname().lower()
        self._names = {host.lower()} if self._local else {host.lower(), machine, machine.split(".")[0] + ".local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(SECURITY_HEADERS)
            await send(message)

        reason = self._reason_to_refuse(scope["path"], Headers(scope=scope)) if scope["type"] == "http" else None
        app = PlainTextResponse(reason, HTTPStatus.FORBIDDEN) if reason else self._app
        await app(scope, receive, send_with_headers)

    def _reason_to_refuse(self, path: str, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        if not self._is_own_host(host):
            return "This server does not answer to that host name. Use the address that `gamedef serve` printed."
        foreign = headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}")
        # A link from a chat or a mail may open a page, but only our own pages may ask for data.
        if foreign or path.startswith("/api/") and headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return "This server answers only its own pages."
        return None

    def _is_own_host(self, host: str) -> bool:
        """Against DNS rebinding: a stranger's name can be pointed at this machine, but a numeric address cannot."""
        found = _HOST.fullmatch(host)
        name = (found[1] or found[2]) if found else ""
        return name in self._names or is_loopback(name) or not self._local and _ip_address(name) is not None
