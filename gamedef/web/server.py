"""Listens on a port, and serves a room of tables there until it is stopped."""

import asyncio
import errno
import socket
import sys
from contextlib import suppress

import uvicorn

from gamedef.dsl.diagnostics import printable
from gamedef.errors import UsageError
from gamedef.web.app import make_app
from gamedef.web.guard import is_loopback
from gamedef.web.room import Room
from gamedef.web.services import ServerSettings, Services

MAX_CONNECTIONS = 900  # below the usual limit on open files
LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_GET_INTERFACE_ADDRESS = 0x8915  # Linux's SIOCGIFADDR


class Server(uvicorn.Server):
    """Listens as soon as it is made. `address` is for this machine, and `public_address` for others, if any."""

    def __init__(self, settings: ServerSettings, host: str, port: int) -> None:
        self._listener = _listen(host, port)
        port = self._listener.getsockname()[1]
        self.address = _url(LOOPBACK_OF_WILDCARD.get(host, host), port)
        outside = _own_address() if host in LOOPBACK_OF_WILDCARD else host
        self.public_address = "" if is_loopback(host) else _url(outside, port)
        self._room = Room(Services(settings, self.public_address))
        config = uvicorn.Config(
            make_app(self._room, host),
            lifespan="off",
            ws="none",
            log_level="error",
            access_log=False,  # it would hold tokens
            server_header=False,
            proxy_headers=False,
            limit_concurrency=MAX_CONNECTIONS,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)

    def serve_until_stopped(self) -> None:
        self.run([self._listener])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._watcher = asyncio.create_task(self._room.services.catalogue.watch(self._room.on_edit))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._watcher.cancel()
        self._room.close()  # first, since requests that wait for a change would delay the shutdown
        await super().shutdown(sockets)


def _listen(host: str, port: int) -> socket.socket:
    if not host:
        raise UsageError("`--host` needs an address or a name")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=MAX_CONNECTIONS)
    except (OSError, TypeError, UnicodeError) as error:
        number = error.errno if isinstance(error, OSError) else None
        if number == errno.EADDRINUSE:
            raise UsageError(f"port {port} is in use: give another `--port`, or `--port 0` for any free one") from None
        if number == errno.EACCES:
            raise UsageError(f"you may not listen on port {port}: give a `--port` above 1023") from None
        raise UsageError(f"cannot listen on `{printable(host)}`: it is not an address of this machine") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a short answer waits 40 ms behind its headers
    return listener


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _own_address() -> str:
    """An address at which a phone on the same network may reach this machine, or else the machine's name."""
    found: list[str] = []
    if sys.platform == "linux":  # where the machine's name usually resolves to a loopback address
        import fcntl

        with socket.socket() as probe:
            for _, name in socket.if_nameindex():
                with suppress(OSError):
                    answer = fcntl.ioctl(probe, _GET_INTERFACE_ADDRESS, name.encode().ljust(256, b"\0"))
                    found.append(socket.inet_ntoa(answer[20:24]))
    else:
        with suppress(OSError):
            found = socket.gethostbyname_ex(socket.gethostname())[2]
    return next((address for address in found if not is_loopback(address)), socket.gethostname())
