"""Runs one table's jobs in the right workers, and finds its bots' moves."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from gamedef.bots.budget import parse_budget
from gamedef.bots.seats import BEST
from gamedef.web import jobs
from gamedef.web.limits import Refusal
from gamedef.web.matches import TooFewMoves
from gamedef.web.pool import Arguments, T, WorkerPool
from gamedef.web.services import Services
from gamedef.web.snapshot import GameSnapshot

FALLBACK_BOT = "random"  # moves for a bot that fails or runs out of time
MAX_BOT_FAILURES = 3  # in a row, after which a bot is no longer asked
QUIET_SECONDS = 2  # of learning, before the pages are told of it
MOVES_SENT = 16  # to a worker at first, and this many times more whenever it lacks earlier ones


class Runner:
    def __init__(self, services: Services, uploaded: bool, notify: Callable[[], None]) -> None:
        self.is_learning = False
        self._notify = notify
        self.bot_failures = Counter[str]()  # by player
        self._rules_pool = services.upload_pool if uploaded else services.rules_pool
        self._bot_pool = services.upload_pool if uploaded else services.bot_pool

    async def run(
        self, job: Callable[[GameSnapshot, *Arguments], T], snapshot: GameSnapshot, *arguments: *Arguments
    ) -> T:
        return await _run_in(self._rules_pool, job, snapshot, *arguments)

    async def run_whole(self, job: Callable[[GameSnapshot], T], snapshot: GameSnapshot) -> T:
        """For a job that needs all the moves."""
        return await self._rules_pool.run(snapshot.table, job, snapshot)

    async def changed(
        self, job: Callable[[GameSnapshot, *Arguments], GameSnapshot], snapshot: GameSnapshot, *arguments: *Arguments
    ) -> GameSnapshot:
        """For a job that returns a later snapshot, whose moves are cut."""
        later = await self.run(job, snapshot, *arguments)
        return replace(later, moves=later.moves.joined(snapshot.moves))

    async def advance(self, snapshot: GameSnapshot, move: str | None = None) -> GameSnapshot:
        return await self.changed(jobs.advance, snapshot, move)

    async def hint(self, snapshot: GameSnapshot, player: str) -> tuple[str, str]:
        return await self._advise(snapshot, BEST, player)

    async def _advise(self, snapshot: GameSnapshot, who: str, player: str) -> tuple[str, str]:
        """Learning is a job of its own, so that it does not count against the time for a move."""
        if (budget := parse_budget(who)) and budget.learns:
            timer = asyncio.get_running_loop().call_later(QUIET_SECONDS, self._tell_learning, True)
            try:
                await _run_in(self._bot_pool, jobs.learn, snapshot, who)
            finally:
                timer.cancel()
                self._tell_learning(False)
        return await _run_in(self._bot_pool, jobs.advise, snapshot, who, player)

    def _tell_learning(self, is_learning: bool) -> None:
        if is_learning != self.is_learning:
            self.is_learning = is_learning
            self._notify()

    async def bot_move(self, snapshot: GameSnapshot) -> tuple[str, str]:
        assert snapshot.to_move
        player, who = snapshot.to_move, snapshot.seats[snapshot.players.index(snapshot.to_move)]
        if who != FALLBACK_BOT and self.bot_failures[player] < MAX_BOT_FAILURES:
            try:
                move, remark = await self._advise(snapshot, who, player)
                self.bot_failures[player] = 0
                return move, remark and f"{player}: {remark}"
            except Refusal:
                self.bot_failures[player] += 1
        move, _ = await self.run(jobs.advise, snapshot, FALLBACK_BOT, player)
        return move, "" if who == FALLBACK_BOT else f"{player} played at random: its bot failed or ran out of time."


async def _run_in(
    pool: WorkerPool, job: Callable[[GameSnapshot, *Arguments], T], snapshot: GameSnapshot, *arguments: *Arguments
) -> T:
    """Runs a job, and sends its worker about as many of the snapshot's moves as it lacks."""
    sent = MOVES_SENT
    while True:
        with suppress(TooFewMoves):
            return await pool.run(snapshot.table, job, replace(snapshot, moves=snapshot.moves.cut(sent)), *arguments)
        sent *= MOVES_SENT
