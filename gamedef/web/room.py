"""All the tables of one server: opens them, finds them by token, and closes idle ones to make room."""

import asyncio
import hashlib
import secrets
import time
from dataclasses import replace
from http import HTTPStatus
from typing import Any

from gamedef.bots.seats import is_built_in
from gamedef.dsl.diagnostics import printable
from gamedef.errors import RecordError
from gamedef.play.storage import SaveFile
from gamedef.web import opening, rights
from gamedef.web.limits import Refusal
from gamedef.web.notifier import ChangeNotifier
from gamedef.web.pending import pending_path
from gamedef.web.previews import LoadResult
from gamedef.web.services import Services
from gamedef.web.snapshot import GameSnapshot
from gamedef.web.table import Table
from gamedef.web.table_file import TableRecord, read_table, write_table

FINISHED_IDLE_SECONDS = 600  # after which a finished table may be closed to make room for a new one


class Room:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.limits = services.limits
        self.changes = ChangeNotifier()  # of the watched definition
        self._folder = services.settings.folder / "tables"
        self._tables: dict[str, Table] = {}  # by id
        self._links: dict[bytes, tuple[Table, str]] = {}  # by a token's digest: its table and role
        self._opening = 0  # tables that are being added, and already count towards the limit
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise RecordError(f"cannot keep tables in `{self._folder}`: {error.strerror}") from None
        self._read_tables()

    def on_edit(self, result: LoadResult) -> None:
        self.services.settings.log(result.problem or f"reloaded {result.file_names[0]}")
        if result.warnings:
            self.services.settings.log(result.warnings)
        self._notify_all()

    def close(self) -> None:
        self.services.close()
        self._notify_all()

    async def find(self, token: str) -> tuple[Table, str]:
        """The table and the role that a token stands for."""
        if (found := self._links.get(_digest(token))) is None:
            raise Refusal(HTTPStatus.NOT_FOUND, "There is no table at this link.")
        if not await self._is_sound(found[0]):
            raise Refusal(HTTPStatus.NOT_FOUND, "This table's file is damaged: see the server's terminal.")
        return found

    async def open(self, game: str, seats: list[str], options: dict[str, Any], apart: bool, check: bool) -> str:
        """Makes a table, and returns its creator's token. With `apart`, each human gets a link of their own.

        Settings that leave nothing to play for are refused with `check`, and otherwise get a notice.
        """
        if not all(map(is_built_in, seats)):
            raise Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, "A seat is for `human` or one of gamedef's own bots.")
        services = self.services
        files = (await services.catalogue.valid_definition(game)).files
        snapshot = GameSnapshot(secrets.token_hex(8), files, options, tuple(seats), services.new_seed())
        snapshot, warning = await services.rules_pool.run(snapshot.table, opening.open_new, snapshot)
        if warning and check:
            raise Refusal(HTTPStatus.CONFLICT, warning)
        return await self._add(TableRecord(snapshot, {}, services.catalogue.watched, notice=warning), apart)

    async def upload(self, data: bytes, apart: bool) -> str:
        table = secrets.token_hex(8)
        snapshot, notice = await self.services.upload_pool.run(table, opening.open_saved, table, data)
        return await self._add(TableRecord(snapshot, {}, uploaded=True, notice=notice), apart)

    def _read_tables(self) -> None:
        tables = []
        for file in map(SaveFile, sorted(self._folder.glob("*.json"))):
            try:
                tables.append(Table(self.services, file, read_table(file.path), on_commit=self._register))
            except RecordError as error:
                self._warn(file, error)
        for table in sorted(tables, key=lambda table: table.file.path.stem != table.snapshot.table):  # copies last
            tokens = map(_digest, table.record.tokens.values())
            if table.snapshot.table in self._tables or any(token in self._links for token in tokens):
                self._warn(table.file, "another table has the same id or token")
            else:
                self._register(table)

    async def _is_sound(self, table: Table) -> bool:
        """A table is replayed only when it is first needed, so that a server with many starts at once."""
        try:
            await table.check()
        except RecordError as error:
            if self._unregister(table):
                self._warn(table.file, error)
            return False
        return True

    def _warn(self, file: SaveFile, cause: object) -> None:
        warning = f"warning: cannot read the table `{file.path}`, which is left as it is: {cause}"
        self.services.settings.log(printable(warning))

    def _unregister(self, table: Table) -> bool:
        for token in table.record.tokens.values():
            self._links.pop(_digest(token), None)
        return self._tables.pop(table.snapshot.table, None) is not None

    def _register(self, table: Table) -> None:
        """Also called after each change of a table, since an edit may add a seat, and so a token."""
        self._tables[table.snapshot.table] = table
        self._links |= {_digest(token): (table, role) for role, token in table.record.tokens.items()}

    async def _add(self, record: TableRecord, apart: bool) -> str:
        apart = apart and len(rights.people(record.snapshot, rights.SCREEN)) > 1
        tokens = rights.with_missing_tokens(record.snapshot, {}, apart)
        record = replace(record, tokens=tokens, step=record.snapshot.step, since=0, touched=time.time())
        self._opening += 1
        try:
            while len(self._tables) + self._opening > self.limits.tables:
                await self._close_idle_table()
            file = SaveFile(self._folder / f"{record.snapshot.table}.json")
            await asyncio.to_thread(write_table, file, record)
            self._register(Table(self.services, file, record, on_commit=self._register))
        finally:
            self._opening -= 1
        return tokens[rights.HOST if apart else rights.SCREEN]

    async def _close_idle_table(self) -> None:
        """Closes the table whose idle time ran out first. Its game becomes a saved game, if anyone has moved."""

        def expiry(table: Table) -> float:
            idle = self.limits.idle_seconds
            wait = min(FINISHED_IDLE_SECONDS, idle) if table.snapshot.over else idle
            return max(table.autoplay.visited, table.record.touched) + wait

        table = min(self._tables.values(), key=expiry, default=None)
        if not table or expiry(table) > time.time():
            raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, f"All {self.limits.tables:,} tables are in use.")
        if not (await self._is_sound(table) and self._unregister(table)):
            return
        try:
            if table.snapshot.has_begun:
                await table.archive()
        except Refusal:
            self._register(table)
            raise
        table.file.path.unlink(missing_ok=True)
        pending_path(table.file).unlink(missing_ok=True)

    def _notify_all(self) -> None:
        self.changes.notify()
        for table in self._tables.values():
            table.changes.notify()


def _digest(token: str) -> bytes:
    """Tokens are looked up by their hash, so that timing a lookup reveals nothing about them."""
    return hashlib.sha256(token.encode(errors="replace")).digest()
