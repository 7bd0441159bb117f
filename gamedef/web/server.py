"""Listens on a port, and runs a room there until it is stopped."""

import asyncio
import errno
import socket
import sys
from collections.abc import Iterator
from contextlib import suppress

import uvicorn

from gamedef.dsl.diagnostics import printable
from gamedef.errors import UsageError
from gamedef.web.app import make_app
from gamedef.web.guard import is_loopback
from gamedef.web.room import Room, Settings

MOST_CONNECTIONS = 900  # below the usual limit on open files
EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_GET_INTERFACE_ADDRESS = 0x8915  # Linux's SIOCGIFADDR


class Server(uvicorn.Server):
    """Is listening once made. `address` is for this machine, and `room.address` for others."""

    def __init__(self, settings: Settings, host: str, port: int) -> None:
        self._listener = _listen(host, port)
        port = self._listener.getsockname()[1]
        self.address = _url(EVERY_ADDRESS.get(host, host), port)
        outside = next(_own_addresses(), socket.gethostname()) if host in EVERY_ADDRESS else host
        self.room = Room(settings, "" if is_loopback(host) else _url(outside, port))
        config = uvicorn.Config(
            make_app(self.room, host),
            lifespan="off",
            ws="none",
            log_level="error",
            access_log=False,  # which would hold tokens
            server_header=False,
            proxy_headers=False,
            limit_concurrency=MOST_CONNECTIONS,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)

    def serve_until_stopped(self) -> None:
        self.run([self._listener])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._chores = asyncio.create_task(self.room.run())

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._chores.cancel()
        self.room.close()  # first, since pages that wait for news would hold up the rest
        await super().shutdown(sockets)


def _listen(host: str, port: int) -> socket.socket:
    try:
        if not host:
            raise UsageError("`--host` needs an address or a name")
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=MOST_CONNECTIONS)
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


def _own_addresses() -> Iterator[str]:
    """Those by which a phone on the same network may reach this machine."""
    found: list[str] = []
    if sys.platform == "linux":  # where the machine's name mostly stands for a loopback address
        import fcntl

        with socket.socket() as probe:
            for _, name in socket.if_nameindex():
                with suppress(OSError):
                    answer = fcntl.ioctl(probe, _GET_INTERFACE_ADDRESS, name.encode().ljust(256, b"\0"))
                    found.append(socket.inet_ntoa(answer[20:24]))
    else:
        with suppress(OSError):
            found = socket.gethostbyname_ex(socket.gethostname())[2]
    return (address for address in found if not is_loopback(address))
