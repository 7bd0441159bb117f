"""Everything that one server holds: its games, its tables and their tokens, and its workers."""

import asyncio
import hashlib
import os
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from pathlib import Path
from typing import Any

from gamedef.bots.seats import is_built_in
from gamedef.errors import RecordError
from gamedef.play.records import LARGEST_SEED
from gamedef.play.storage import SaveFile
from gamedef.web import dealer, rights
from gamedef.web.catalogue import Catalogue
from gamedef.web.ledger import HOST, SCREEN, Ledger, LedgerFile, read_ledgers
from gamedef.web.limits import Limits, Refusal
from gamedef.web.previews import Reading
from gamedef.web.sheet import Sheet
from gamedef.web.table import News, Table
from gamedef.web.workers import Pool

TOKEN_BYTES = 16
LINGER_SECONDS = 600  # how long a finished table stays at least, after its last visit


@dataclass(frozen=True)
class Settings:
    folder: Path  # of saved games; tables are kept in a folder inside it
    source: str | None = None
    players: int | None = None
    options: dict[str, Any] = field(default_factory=dict)
    seed: int | None = None
    limits: Limits = Limits()
    tell: Callable[[str], None] = print  # writes to the server's terminal


class Room:
    def __init__(self, settings: Settings, address: str = "") -> None:
        self.limits = limits = settings.limits
        self.address = address  # at which other machines reach it, if they can
        self.closed = False
        self.news = News()  # of the watched definition
        cores = min(os.cpu_count() or 1, 4)
        self.dealers = Pool(2, 8, limits.rule_seconds)
        self.thinkers = Pool(cores, 8, limits.bot_seconds)
        self.strangers = Pool(2, 4, limits.rule_seconds)  # for all the work of uploaded games
        self.catalogue = Catalogue(self.dealers, settings.source, settings.players, settings.options)
        self._settings = settings
        self._folder = settings.folder / "tables"
        self._tables: dict[str, Table] = {}
        self._links: dict[bytes, tuple[Table, str]] = {}
        self._opening = 0
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise RecordError(f"cannot keep tables in `{self._folder}`: {error.strerror}") from None
        for file, ledger in read_ledgers(self._folder):
            if ledger:
                self.index(Table(self, file, ledger))
            else:
                settings.tell(f"warning: cannot read the table `{file.path}`, which is left as it is")

    async def run(self) -> None:
        await self.catalogue.run(self._on_edit)

    def close(self) -> None:
        self.closed = True
        for pool in (self.dealers, self.thinkers, self.strangers):
            pool.close()
        self._wake_all()

    def find(self, token: str) -> tuple[Table, str]:
        """The table and the role that a token stands for."""
        if (found := self._links.get(_digest(token))) is None:
            raise Refusal(HTTPStatus.NOT_FOUND, "There is no table at this link.")
        return found

    async def open(self, game: str, seats: list[str], options: dict[str, Any], apart: bool) -> str:
        """Makes a table, and gives its opener's token."""
        if not all(map(is_built_in, seats)):
            raise Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, "A seat is for `human` or one of gamedef's own bots.")
        reading = await self.catalogue.good_reading(game)
        sheet = Sheet(secrets.token_hex(8), reading.files, options, tuple(seats), self.new_seed())
        sheet = await self.dealers.run(sheet.table, dealer.deal, sheet)
        return await self._add(Ledger(sheet, {}, self.catalogue.watched), apart)

    async def upload(self, data: bytes, apart: bool) -> str:
        table = secrets.token_hex(8)
        sheet, notice = await self.strangers.run(table, dealer.open_saved, table, data)
        return await self._add(Ledger(sheet, {}, uploaded=True, notice=notice), apart)

    def new_seed(self) -> int:
        """Unless one was given, too large for a player to find by trying."""
        return secrets.randbelow(LARGEST_SEED) if self._settings.seed is None else self._settings.seed

    def with_tokens(self, ledger: Ledger, apart: bool) -> Ledger:
        """Gives a token to each role that lacks one."""
        opener = HOST if apart else SCREEN
        roles = [opener, *rights.links(ledger.sheet, opener)]
        fresh = {role: secrets.token_urlsafe(TOKEN_BYTES) for role in roles if role not in ledger.tokens}
        return replace(ledger, tokens=ledger.tokens | fresh)

    def index(self, table: Table) -> None:
        self._tables[table.sheet.table] = table
        self._links |= {_digest(token): (table, role) for role, token in table.ledger.tokens.items()}

    async def keep(self, title: str, saved_game: bytes) -> str:
        try:
            file = SaveFile.fresh(title, self._settings.folder)
            await asyncio.to_thread(file.write, saved_game)
        except RecordError as error:
            raise Refusal(HTTPStatus.INSUFFICIENT_STORAGE, f"Nothing was changed: {error}.") from None
        self._settings.tell(f"kept a game as {file.path}")
        return file.path.name

    async def _add(self, ledger: Ledger, apart: bool) -> str:
        apart = apart and len(ledger.sheet.humans) > 1
        ledger = self.with_tokens(replace(ledger, touched=time.time()), apart)
        self._opening += 1
        try:
            while len(self._tables) + self._opening > self.limits.tables:
                await self._clear_one()
            file = LedgerFile(self._folder / f"{ledger.sheet.table}.json")
            await asyncio.to_thread(file.write, ledger)
            self.index(Table(self, file, ledger))
        finally:
            self._opening -= 1
        return ledger.tokens[HOST if apart else SCREEN]

    async def _clear_one(self) -> None:
        """The table that has been left longest makes way, and its game joins the saved ones."""

        def free_from(table: Table) -> float:
            wait = min(LINGER_SECONDS, self.limits.idle_seconds) if table.sheet.over else self.limits.idle_seconds
            return max(table.visited, table.ledger.touched) + wait

        table = min(self._tables.values(), key=free_from, default=None)
        if not table or free_from(table) > time.time():
            raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, f"All {self.limits.tables:,} tables are in use.")
        del self._tables[table.sheet.table]
        for token in table.ledger.tokens.values():
            del self._links[_digest(token)]
        try:
            if table.sheet.latest_choices:
                await table.archive()
        except Refusal:
            self.index(table)
            raise
        table.file.path.unlink(missing_ok=True)

    def _on_edit(self, reading: Reading) -> None:
        self._settings.tell(reading.problem or f"reloaded {reading.names[0]}")
        self._wake_all()

    def _wake_all(self) -> None:
        self.news.announce()
        for table in self._tables.values():
            table.news.announce()


def _digest(token: str) -> bytes:
    """Tokens are looked up by their hash, so the time that a lookup takes tells nothing of them."""
    return hashlib.sha256(token.encode(errors="replace")).digest()
