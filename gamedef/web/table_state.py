"""A table as it stands, and the only ways to change it."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from http import HTTPStatus
from typing import Any

from gamedef.dsl.diagnostics import printable
from gamedef.errors import RecordError
from gamedef.play.storage import SaveFile
from gamedef.web import jobs, rights
from gamedef.web.limits import Refusal, refusing_failed_writes
from gamedef.web.notifier import ChangeNotifier
from gamedef.web.pending import Pending, pending_path, read_pending, write_pending
from gamedef.web.runner import Runner
from gamedef.web.scene import Json
from gamedef.web.services import Services
from gamedef.web.snapshot import GameSnapshot
from gamedef.web.table_file import TableRecord, write_table

PLAYED_ON: dict[str, Any] = {"shelved": [], "shelved_resignations": (), "notice": ""}  # what a person's move clears


class TableState:
    """Whoever changes it holds `lock`."""

    def __init__(self, services: Services, file: SaveFile, record: TableRecord, on_commit: Callable[[], None]) -> None:
        self.services = services
        self.file = file
        self.record = record
        self.pending = Pending()
        self.changes = ChangeNotifier()
        self.runner = Runner(services, record.uploaded, self.changes.notify)
        self.lock = asyncio.Lock()  # it also stops a slow table from taking up several workers
        self.scenes: dict[tuple[str | None, bool], Json] = {}  # a cache until the next change, by player and `reveal`
        self.remark = ""  # on the latest move of a bot
        self.verdict = ""  # why a request came to nothing. It stays until a person next acts
        self._settled = record.revision  # no person has changed the game since this revision
        self._on_commit = on_commit

    @property
    def snapshot(self) -> GameSnapshot:
        return self.record.snapshot

    async def check(self) -> None:
        """Replays a table that was read from its file, to work out the rest. Raises `RecordError` if it is damaged."""
        if self.snapshot.is_described:
            return
        async with self.lock:
            if self.snapshot.is_described:
                return
            try:
                snapshot = await self.runner.run_whole(jobs.describe, self.snapshot)
            except Refusal as refusal:
                if refusal.status == HTTPStatus.UNPROCESSABLE_ENTITY:
                    raise RecordError(refusal.message) from None
                raise
            if snapshot.players != self.snapshot.players:
                raise RecordError("`sheet.players` are not those of its definition")
            record = self.record.described(snapshot)
            self.pending = await self._stored_pending(record)
            self.record, self._settled = record, record.revision
            self._on_commit()

    async def archive(self) -> str:
        """Writes the game so far to a new saved game, and returns the file's name."""
        settings, title = self.services.settings, self.snapshot.title
        data = await self.runner.run_whole(jobs.saved_game, self.snapshot)
        with refusing_failed_writes():
            file = SaveFile.fresh(title, settings.folder)
            await asyncio.to_thread(file.write, data)
        settings.log(f"kept a game as {file.path}")
        return file.path.name

    # A request names the revision that it was made for, so one that arrives twice takes effect once.

    def _require_revision(self, revision: int, oldest: int | None) -> None:
        if not (self.record.revision if oldest is None else oldest) <= revision <= self.record.revision:
            raise Refusal(HTTPStatus.CONFLICT, "The game has moved on.")

    @asynccontextmanager
    async def locked_since(self, role: str, revision: int) -> AsyncIterator[None]:
        """For a request that is not made stale by a bot's move, nor by a pick at another link."""
        async with self.lock:
            since = self._settled if role == rights.SCREEN or self.record.since is None else self.record.since
            self._require_revision(revision, min(self._settled, since))
            yield

    def mover(self, role: str, revision: int) -> str:
        """The player for whom a link may choose now."""
        snapshot, own, picks = self.snapshot, rights.own_players(self.snapshot, role), self.pending.picks
        if rights.may_pick(snapshot, role, picks):
            self._require_revision(revision, self.record.since)
            return own[0]
        self._require_revision(revision, None)
        if any(player in picks for player in own):
            raise Refusal(HTTPStatus.CONFLICT, "You have picked already.")
        if snapshot.to_move is None or snapshot.to_move not in own:
            raise Refusal(HTTPStatus.FORBIDDEN, "It is not your move.")
        return snapshot.to_move

    # Changes. Nothing changes, and no page is told, until it is on the disk.

    async def commit(
        self, snapshot: GameSnapshot, pending: Pending, verdict: str | None, same_picks: bool = False, **fields: Any
    ) -> None:
        """Makes a snapshot the next revision. With `same_picks`, a `together` phase that goes on is the same one.

        `verdict` is None if no person has acted.
        """
        old, revision = self.snapshot, self.record.revision + 1
        goes_on = same_picks and snapshot.pickers and (snapshot.picks_played or snapshot.moves == old.moves)
        tokens = rights.with_missing_tokens(snapshot, self.record.tokens)
        fields |= {"tokens": tokens, "revision": revision, "touched": time.time()}
        since = self.record.since if goes_on else revision
        record = replace(self.record, snapshot=snapshot, step=snapshot.step, since=since, **fields)
        if snapshot.files != old.files:
            self.runner.bot_failures.clear()
        await asyncio.to_thread(write_table, self.file, record, self.record)
        if verdict is not None:
            self._settled, self.verdict = revision, verdict
        picks = {player: pick for player, pick in pending.picks.items() if goes_on and player in snapshot.pickers}
        if (proposal := pending.proposal) and not rights.permissions(snapshot, proposal.role, picks)[proposal.what]:
            self.verdict, proposal = proposal.lapsed("the game is over"), None
        if (pending := Pending(picks, proposal)) != self.pending:
            with suppress(Refusal):  # `read_pending` leaves out what is stale
                await asyncio.to_thread(write_pending, pending_path(self.file), pending, revision)
        self.record, self.pending, self.scenes, self.remark = record, pending, {}, ""
        self._on_commit()
        self.changes.notify()

    async def set_pending(self, pending: Pending, verdict: str) -> None:
        await asyncio.to_thread(write_pending, pending_path(self.file), pending, self.record.revision)
        self.pending, self.verdict, self.scenes = pending, verdict, {}
        self.changes.notify()

    async def _stored_pending(self, record: TableRecord) -> Pending:
        path = pending_path(self.file)
        try:
            pending = read_pending(path, record.snapshot, record.since or 0)
            for player, pick in pending.picks.items():
                await self.runner.run(jobs.check_pick, record.snapshot, player, pick)
        except (RecordError, Refusal) as error:
            if isinstance(error, Refusal) and error.status != HTTPStatus.UNPROCESSABLE_ENTITY:
                raise
            self.services.settings.log(printable(f"warning: cannot read `{path}`: {error}"))
            self.verdict = "A pick or a request that was waiting has been lost. Please make it again."
            return Pending()
        return pending
