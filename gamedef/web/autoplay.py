"""Makes the moves for which nobody is asked: those of bots and chance, and picks that were made early."""

import asyncio
import time

from gamedef.runtime.game import CHANCE
from gamedef.web.limits import Refusal
from gamedef.web.table_state import PLAYED_ON, TableState

RETRY_SECONDS = 5


class Autoplay:
    def __init__(self, table: TableState) -> None:
        self.visited = 0.0  # the time of a page's last request
        self._table = table
        self._task: asyncio.Task[None] | None = None

    def visit(self) -> None:
        """Notes that a page is open, and starts the bots, which play only while a page is open."""
        self.visited = time.time()
        if self._is_automatic() and (not self._task or self._task.done()):
            self._task = asyncio.create_task(self._run())

    async def play_held_picks(self) -> None:
        """The caller holds the table's lock."""
        table = self._table
        while pick := table.pending.picks.get(table.snapshot.to_move or ""):
            later = await table.runner.advance(table.snapshot, pick)
            await table.commit(later, table.pending, None, same_picks=True, **PLAYED_ON)

    def _is_automatic(self) -> bool:
        snapshot, picks = self._table.snapshot, self._table.pending.picks
        return snapshot.to_move is not None and (snapshot.to_move not in snapshot.humans or snapshot.to_move in picks)

    async def _run(self) -> None:
        table, services, limits = self._table, self._table.services, self._table.services.limits
        while self._is_automatic() and time.time() - self.visited < 2 * limits.poll_seconds and not services.closed:
            snapshot, revision, due = table.snapshot, table.record.revision, time.monotonic() + limits.pace_seconds
            try:
                if snapshot.to_move in table.pending.picks:
                    async with table.lock:
                        await self.play_held_picks()
                    continue
                move, remark = (None, "") if snapshot.to_move == CHANCE else await table.runner.bot_move(snapshot)
                await asyncio.sleep(due - time.monotonic())
                async with table.lock:
                    if revision == table.record.revision:
                        later = await table.runner.advance(snapshot, move)
                        await table.commit(later, table.pending, None, same_picks=True)
                        table.remark = remark
            except Refusal as refusal:
                table.remark = refusal.message
                table.changes.notify()
                await asyncio.sleep(RETRY_SECONDS)
