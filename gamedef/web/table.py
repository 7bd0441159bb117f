"""One game that is being served: its moves, its bots, and the pages that wait for news of it."""

import asyncio
import secrets
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from gamedef.bots.seats import BEST
from gamedef.dsl.load import Files
from gamedef.runtime.game import CHANCE
from gamedef.web import dealer, rights
from gamedef.web.ledger import HOST, Ledger, LedgerFile
from gamedef.web.limits import Refusal
from gamedef.web.scene import Json, scene
from gamedef.web.sheet import Sheet

if TYPE_CHECKING:
    from gamedef.web.room import Room

UNDO, RESTART = "undo", "restart"
STAND_IN = "random"  # for a bot that fails or runs out of time
MOST_FAILURES = 3  # in a row, after which a bot is no longer asked
RETRY_SECONDS = 5


class News:
    """Lets a request wait until something has changed."""

    def __init__(self) -> None:
        self.tag = secrets.token_hex(6)
        self._changed = asyncio.Event()

    def announce(self) -> None:
        self._changed.set()
        self.tag, self._changed = secrets.token_hex(6), asyncio.Event()

    async def after(self, tag: str | None, seconds: float) -> bool:
        """Whether there is anything newer than the tag, now or within that time."""
        if tag == self.tag:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), seconds)
        return tag != self.tag


@dataclass
class Proposal:
    what: str  # UNDO or RESTART
    role: str
    by: str
    waiting: list[str]  # the players who have yet to agree


class Table:
    def __init__(self, room: "Room", file: LedgerFile, ledger: Ledger) -> None:
        self.file = file
        self.ledger = ledger
        self.news = News()
        self.visited = 0.0
        self._room = room
        self._dealers = room.strangers if ledger.uploaded else room.dealers
        self._thinkers = room.strangers if ledger.uploaded else room.thinkers
        self._lock = asyncio.Lock()  # also keeps a slow table to one worker
        self._hinting = asyncio.Lock()
        self._hint: tuple[int, str, str] | None = None
        self._scenes: dict[str | None, Json] = {}
        self._proposal: Proposal | None = None
        self._driver: asyncio.Task[None] | None = None
        self._failures = Counter[str]()  # by player
        self._remark = ""
        self._unfit: tuple[Files, str] = ((), "")  # an edit that this table could not follow, and why

    @property
    def sheet(self) -> Sheet:
        return self.ledger.sheet

    def visit(self) -> None:
        """Bots play only while somebody is looking."""
        self.visited = time.time()
        if self._is_automatic() and (not self._driver or self._driver.done()):
            self._driver = asyncio.create_task(self._drive())

    async def look(self, role: str, claimed: str | None = None, step: int | None = None) -> Json:
        """All that a link's page is sent."""
        async with self._lock:
            problem = await self._follow_edits()
            tag, ledger, sheet, proposal = self.news.tag, self.ledger, self.sheet, self._proposal
            viewer, held = rights.viewer(sheet, role, claimed), rights.held(sheet, role)
            seen = self._scenes.get(viewer) if step is None else None
            seen = seen or await self._dealers.run(sheet.table, scene, sheet, viewer, step)
            if step is None:
                self._scenes[viewer] = seen
        self.visit()
        return seen | {
            "tag": tag,
            "revision": ledger.revision,
            "role": role if not role.isdigit() else "seat",
            "held": held,
            "handover": sheet.to_move if sheet.to_move in held and viewer is None else None,
            "links": [
                {"player": player, "token": ledger.tokens[each]} for each, player in rights.links(sheet, role).items()
            ],
            "address": self._room.address,
            "may": {
                UNDO: rights.undo_target(sheet, role) is not None,
                RESTART: rights.may_restart(sheet, role),
                "download": rights.may_download(sheet, role),
            },
            "proposal": proposal and {"what": proposal.what, "by": proposal.by, "waiting": proposal.waiting},
            "notice": ledger.notice,
            "remark": self._remark,
            "watching": self._is_watched(),
            "problem": problem,
        }

    async def play(self, role: str, revision: int, move: str) -> None:
        async with self._at(revision):
            self._require_turn(role)
            await self._commit(await self._deal(self.sheet, move), shelved=[], notice="")

    async def hint(self, role: str, revision: int) -> Json:
        async with self._hinting:
            async with self._at(revision):
                self._require_turn(role)
                sheet = self.sheet
            if not self._hint or self._hint[0] != revision:
                self._hint = revision, *await self._thinkers.run(sheet.table, dealer.advise, sheet, BEST)
            return {"revision": revision, "move": self._hint[1], "remark": self._hint[2]}

    async def explain(self, role: str, revision: int, move: str) -> Json:
        async with self._at(revision):
            self._require_turn(role)
            action, *words = move.split(" ")
            return {"reason": await self._dealers.run(self.sheet.table, dealer.explain, self.sheet, action, words)}

    async def propose(self, role: str, revision: int, what: str) -> None:
        """Takes a move back or starts again: at once, or when the people at the other links have all agreed."""
        async with self._at(revision):
            sheet, held = self.sheet, rights.held(self.sheet, role)
            if rights.undo_target(sheet, role) is None if what == UNDO else not rights.may_restart(sheet, role):
                raise Refusal(HTTPStatus.FORBIDDEN, f"This link cannot {what} now.")
            others = [player for player in sheet.humans if player not in held]
            await self._settle(Proposal(what, role, ", ".join(held), others))

    async def answer(self, role: str, revision: int, what: str, agree: bool) -> None:
        async with self._at(revision):
            proposal, held = self._proposal, rights.held(self.sheet, role)
            if not held:
                raise Refusal(HTTPStatus.FORBIDDEN, "Only a player has a say.")
            if not proposal or proposal.what != what:
                raise Refusal(HTTPStatus.CONFLICT, "That is no longer being asked.")
            if agree:
                await self._settle(replace(proposal, waiting=[each for each in proposal.waiting if each not in held]))
            else:
                self._proposal = None
                self._say("" if role == proposal.role else f"{held[0]} would rather play on.")

    async def download(self, role: str) -> bytes:
        async with self._lock:
            if not rights.may_download(self.sheet, role):
                message = "The saved game tells every secret and every roll to come, so it must wait for the end."
                raise Refusal(HTTPStatus.FORBIDDEN, message)
            return await self._dealers.run(self.sheet.table, dealer.saved_game, self.sheet)

    async def archive(self) -> str:
        """Keeps the game so far among the user's saved games, and gives the file's name."""
        sheet = self.sheet
        return await self._room.keep(sheet.title, await self._dealers.run(sheet.table, dealer.saved_game, sheet))

    @asynccontextmanager
    async def _at(self, revision: int) -> AsyncIterator[None]:
        """A request names the revision that it answers, so a second copy of it finds the game changed."""
        async with self._lock:
            if revision != self.ledger.revision:
                raise Refusal(HTTPStatus.CONFLICT, "The game has moved on.")
            yield

    def _require_turn(self, role: str) -> None:
        if self.sheet.to_move not in rights.held(self.sheet, role):
            raise Refusal(HTTPStatus.FORBIDDEN, "It is not your move.")

    async def _deal(self, sheet: Sheet, move: str | None = None) -> Sheet:
        return await self._dealers.run(sheet.table, dealer.deal, sheet, move)

    async def _commit(self, sheet: Sheet, remark: str = "", **changes: Any) -> None:
        """Nothing changes, and nobody is told, until it is on the disk."""
        ledger = replace(self.ledger, sheet=sheet, revision=self.ledger.revision + 1, touched=time.time(), **changes)
        self._failures = self._failures if sheet.files == self.sheet.files else Counter()
        ledger = self._room.with_tokens(ledger, apart=HOST in ledger.tokens)
        await asyncio.to_thread(self.file.write, ledger)
        self.ledger, self._scenes, self._proposal, self._remark = ledger, {}, None, remark
        self._room.index(self)
        self.news.announce()

    def _say(self, remark: str) -> None:
        self._remark = remark
        self.news.announce()

    async def _settle(self, proposal: Proposal) -> None:
        if proposal.waiting:
            self._proposal = proposal
            self._say("")
            return
        if proposal.what == UNDO:
            sheet = replace(self.sheet, moves=self.sheet.moves[: rights.undo_target(self.sheet, proposal.role)])
        else:
            if self.sheet.latest_choices:
                await self.archive()
            sheet = replace(self.sheet, moves=(), seed=self._room.new_seed())
        await self._commit(await self._deal(sheet), shelved=[], notice="")

    # Bots

    def _is_automatic(self) -> bool:
        return self.sheet.to_move is not None and self.sheet.to_move not in self.sheet.humans

    async def _drive(self) -> None:
        limits = self._room.limits
        while self._is_automatic() and time.time() - self.visited < 2 * limits.poll_seconds and not self._room.closed:
            revision, due = self.ledger.revision, time.monotonic() + limits.pace_seconds
            try:
                move, remark = (None, "") if self.sheet.to_move == CHANCE else await self._think(self.sheet)
                await asyncio.sleep(due - time.monotonic())
                async with self._lock:
                    if revision == self.ledger.revision:
                        await self._commit(await self._deal(self.sheet, move), remark)
            except Refusal as refusal:
                self._say(refusal.message)
                await asyncio.sleep(RETRY_SECONDS)

    async def _think(self, sheet: Sheet) -> tuple[str, str]:
        assert sheet.to_move
        player, who = sheet.to_move, sheet.seats[sheet.players.index(sheet.to_move)]
        if who != STAND_IN and self._failures[player] < MOST_FAILURES:
            try:
                move, remark = await self._thinkers.run(sheet.table, dealer.advise, sheet, who)
                self._failures[player] = 0
                return move, remark and f"{player}: {remark}"
            except Refusal:
                self._failures[player] += 1
        move, _ = await self._dealers.run(sheet.table, dealer.advise, sheet, STAND_IN)
        return move, "" if who == STAND_IN else f"{player} played at random: its bot failed or ran out of time."

    # Edits

    def _is_watched(self) -> bool:
        return bool(self.ledger.source) and self.ledger.source == self._room.catalogue.watched

    async def _follow_edits(self) -> str:
        """Moves to the latest good text of the watched definition. Gives what is wrong with it, if anything."""
        if not self._is_watched():
            return ""
        reading = await self._room.catalogue.watched_reading()
        if reading.files not in ((), self.sheet.files, self._unfit[0]):
            try:
                await self._rewrite(reading.files)
            except Refusal as refusal:
                self._unfit = reading.files, refusal.message
        return reading.problem or (self._unfit[1] if reading.files == self._unfit[0] else "")

    async def _rewrite(self, files: Files) -> None:
        moves = tuple(self.ledger.shelved) or self.sheet.moves
        sheet, legal = await self._dealers.run(self.sheet.table, dealer.rewrite, self.sheet, files, moves)
        notice = time.strftime("Reloaded at %H:%M:%S.")
        if legal < len(moves):
            move = "A move" if self.sheet.has_secrets or sheet.has_secrets else f"`{moves[legal]}`"
            notice += (
                f" {move} can no longer be played, so the game has gone back to before it."
                " The rest come back if an edit allows them before you play on."
            )
            if not self.ledger.shelved:
                notice += f" The game as it was is saved as `{await self.archive()}`."
        await self._commit(sheet, shelved=list(moves) if legal < len(moves) else [], notice=notice)
