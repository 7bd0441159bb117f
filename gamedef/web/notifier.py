"""Lets a request wait for a change (long polling)."""

import asyncio
import secrets
from contextlib import suppress


class ChangeNotifier:
    """`tag` is renewed at each change."""

    def __init__(self) -> None:
        self.tag = secrets.token_hex(6)
        self._changed = asyncio.Event()

    def notify(self) -> None:
        self._changed.set()
        self.tag, self._changed = secrets.token_hex(6), asyncio.Event()

    async def changed_since(self, tag: str | None, seconds: float) -> bool:
        """Waits up to `seconds` if the tag is still the current one."""
        if tag == self.tag:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), seconds)
        return tag != self.tag
