"""One game that is being served: its moves, its bots, and the pages that wait for it to change."""

import asyncio
import secrets
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Any

from gamedef.bots.seats import BEST
from gamedef.dsl.load import Files
from gamedef.errors import RecordError
from gamedef.play.storage import SaveFile
from gamedef.runtime.game import CHANCE
from gamedef.web import jobs, rights
from gamedef.web.limits import Refusal, refusing_failed_writes
from gamedef.web.matches import TooFewMoves
from gamedef.web.move_list import MoveList
from gamedef.web.pool import Arguments, T, WorkerPool
from gamedef.web.scene import Json, scene
from gamedef.web.services import Services
from gamedef.web.snapshot import GameSnapshot
from gamedef.web.table_file import TableRecord, write_table

FALLBACK_BOT = "random"  # moves for a bot that fails or runs out of time
MAX_BOT_FAILURES = 3  # in a row, after which a bot is no longer asked
RETRY_SECONDS = 5
MOVES_SENT = 16  # to a worker at first, and this many times more whenever it lacks earlier ones


class ChangeNotifier:
    """Lets a request wait for a change (long polling). `tag` is renewed at each change."""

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


@dataclass
class Proposal:
    """A request to undo or restart, to which the other people at the table must agree."""

    what: str  # `rights.UNDO` or `rights.RESTART`
    role: str  # of the link that asked
    by: str  # the names of its players
    waiting: list[str]  # the players who have yet to agree


class Table:
    def __init__(
        self, services: Services, file: SaveFile, record: TableRecord, on_commit: Callable[["Table"], None]
    ) -> None:
        self.file = file
        self.record = record
        self.changes = ChangeNotifier()
        self.visited = 0.0  # the time of a page's last request
        self._services = services
        self._on_commit = on_commit
        self._rules_pool = services.upload_pool if record.uploaded else services.rules_pool
        self._bot_pool = services.upload_pool if record.uploaded else services.bot_pool
        self._lock = asyncio.Lock()  # it also stops a slow table from taking up several workers
        self._hint_lock = asyncio.Lock()
        self._hint: Json = {}  # the latest, which is given again at the same revision
        self._scenes: dict[str | None, Json] = {}  # a cache for this revision, by viewing player
        self._proposal: Proposal | None = None
        self._autoplay_task: asyncio.Task[None] | None = None
        self._bot_failures = Counter[str]()  # by player
        self._remark = ""
        self._failed_edit: tuple[Files, str] = ((), "")  # an edit that this table could not follow, and why

    @property
    def snapshot(self) -> GameSnapshot:
        return self.record.snapshot

    async def check(self) -> None:
        """Replays a table that was read from its file, to work out the rest. Raises `RecordError` if it is damaged."""
        if self.snapshot.is_described:
            return
        async with self._lock:
            if self.snapshot.is_described:
                return
            record, stored = self.record, self.snapshot
            try:
                snapshot = await self._rules_pool.run(stored.table, jobs.describe, stored)
            except Refusal as refusal:
                if refusal.status == HTTPStatus.UNPROCESSABLE_ENTITY:
                    raise RecordError(refusal.message) from None
                raise
            if snapshot.players != stored.players:
                raise RecordError("`sheet.players` are not those of its definition")
            appended = 0 if record.step is None else max(0, snapshot.step - record.step)
            tokens = rights.with_missing_tokens(snapshot, record.tokens)
            self.record = replace(record, snapshot=snapshot, tokens=tokens, revision=record.revision + appended)
            self._on_commit(self)

    def visit(self) -> None:
        """Notes that a page is open, and starts the bots, which play only while a page is open."""
        self.visited = time.time()
        if self._is_automatic() and (not self._autoplay_task or self._autoplay_task.done()):
            self._autoplay_task = asyncio.create_task(self._autoplay())

    async def view(self, role: str, claimed: str | None, step: int | None) -> Json:
        """Everything that a link's page is sent: the scene, and what the link may do."""
        async with self._lock:
            problem = await self._follow_edits()
            tag, record, snapshot, proposal = self.changes.tag, self.record, self.snapshot, self._proposal
            player, own = rights.viewing_player(snapshot, role, claimed), rights.own_players(snapshot, role)
            shown = self._scenes.get(player) if step is None else None
            shown = shown or await self._run(scene, snapshot, player, step)
            if step is None:
                self._scenes[player] = shown
        self.visit()
        return shown | {
            "tag": tag,
            "revision": record.revision,
            "role": "seat" if role.isdigit() else role,
            "held": own,
            "handover": snapshot.to_move if snapshot.to_move in own and player is None else None,
            "links": [
                {"player": name, "token": record.tokens[other]} for other, name in rights.links(snapshot, role).items()
            ],
            "address": self._services.public_address,
            "may": rights.permissions(snapshot, role),
            "proposal": proposal and {"what": proposal.what, "by": proposal.by, "waiting": proposal.waiting},
            "notice": record.notice,
            "remark": self._remark,
            "watching": self._is_watched(),
            "problem": problem,
        }

    async def play(self, role: str, revision: int, move: str) -> None:
        async with self._locked_at(revision):
            self._require_turn(role)
            await self._commit(await self._advance(self.snapshot, move), shelved=[], notice="")

    async def hint(self, role: str, revision: int) -> Json:
        async with self._hint_lock:
            async with self._locked_at(revision):
                self._require_turn(role)
                snapshot = self.snapshot
            if self._hint.get("revision") != revision:
                move, remark = await _run_in(self._bot_pool, jobs.advise, snapshot, BEST)
                self._hint = {"revision": revision, "move": move, "remark": remark}
            return self._hint

    async def explain(self, role: str, revision: int, move: str) -> Json:
        async with self._locked_at(revision):
            self._require_turn(role)
            return {"reason": await self._run(jobs.explain, self.snapshot, move)}

    async def propose(self, role: str, revision: int, what: str) -> None:
        """Takes a move back or starts again: at once, or when the people at the other links have all agreed."""
        async with self._locked_at(revision):
            snapshot, own = self.snapshot, rights.own_players(self.snapshot, role)
            if not rights.permissions(snapshot, role)[what]:
                raise Refusal(HTTPStatus.FORBIDDEN, f"This link cannot {what} now.")
            others = [player for player in snapshot.humans if player not in own]
            await self._apply_if_agreed(Proposal(what, role, ", ".join(own), others))

    async def answer(self, role: str, revision: int, what: str, agree: bool) -> None:
        async with self._locked_at(revision):
            proposal, own = self._proposal, rights.own_players(self.snapshot, role)
            if not own:
                raise Refusal(HTTPStatus.FORBIDDEN, "Only a player has a say.")
            if not proposal or proposal.what != what:
                raise Refusal(HTTPStatus.CONFLICT, "That is no longer being asked.")
            if agree:
                waiting = [player for player in proposal.waiting if player not in own]
                await self._apply_if_agreed(replace(proposal, waiting=waiting))
            else:
                self._proposal = None
                self._set_remark("" if role == proposal.role else f"{own[0]} would rather play on.")

    async def download(self, role: str) -> bytes:
        async with self._lock:
            if not rights.permissions(self.snapshot, role)[rights.DOWNLOAD]:
                message = "The saved game tells every secret and every roll to come, so it must wait for the end."
                raise Refusal(HTTPStatus.FORBIDDEN, message)
            return await self._saved_game()

    async def archive(self) -> str:
        """Writes the game so far to a new saved game, and returns the file's name."""
        settings, title = self._services.settings, self.snapshot.title
        data = await self._saved_game()
        with refusing_failed_writes():
            file = SaveFile.fresh(title, settings.folder)
            await asyncio.to_thread(file.write, data)
        settings.log(f"kept a game as {file.path}")
        return file.path.name

    @asynccontextmanager
    async def _locked_at(self, revision: int) -> AsyncIterator[None]:
        """Refuses a request that was made for another revision, so one that arrives twice takes effect once."""
        async with self._lock:
            if revision != self.record.revision:
                raise Refusal(HTTPStatus.CONFLICT, "The game has moved on.")
            yield

    def _require_turn(self, role: str) -> None:
        if self.snapshot.to_move not in rights.own_players(self.snapshot, role):
            raise Refusal(HTTPStatus.FORBIDDEN, "It is not your move.")

    async def _run(
        self, job: Callable[[GameSnapshot, *Arguments], T], snapshot: GameSnapshot, *arguments: *Arguments
    ) -> T:
        return await _run_in(self._rules_pool, job, snapshot, *arguments)

    async def _advance(self, snapshot: GameSnapshot, move: str | None = None) -> GameSnapshot:
        later = await self._run(jobs.advance, snapshot, move)
        return replace(later, moves=later.moves.joined(snapshot.moves))

    async def _saved_game(self) -> bytes:
        return await self._rules_pool.run(self.snapshot.table, jobs.saved_game, self.snapshot)

    async def _commit(self, snapshot: GameSnapshot, remark: str = "", **fields: Any) -> None:
        """Makes a snapshot the next revision. Nothing changes, and no page is told, until it is on the disk."""
        tokens = rights.with_missing_tokens(snapshot, self.record.tokens)
        fields |= {"tokens": tokens, "revision": self.record.revision + 1, "touched": time.time()}
        record = replace(self.record, snapshot=snapshot, step=snapshot.step, **fields)
        if snapshot.files != self.snapshot.files:
            self._bot_failures.clear()
        await asyncio.to_thread(write_table, self.file, record, self.record)
        self.record, self._scenes, self._proposal, self._remark = record, {}, None, remark
        self._on_commit(self)
        self.changes.notify()

    def _set_remark(self, remark: str) -> None:
        self._remark = remark
        self.changes.notify()

    async def _apply_if_agreed(self, proposal: Proposal) -> None:
        if proposal.waiting:
            self._proposal = proposal
            self._set_remark("")
            return
        if proposal.what == rights.UNDO:
            target = rights.undo_target(self.snapshot, proposal.role)
            assert target is not None
            snapshot = replace(self.snapshot, moves=self.snapshot.moves.first(target))
        else:
            if self.snapshot.latest_choices:
                await self.archive()
            snapshot = replace(self.snapshot, moves=MoveList(), seed=self._services.new_seed())
        await self._commit(await self._advance(snapshot), shelved=[], notice="")

    # Bots

    def _is_automatic(self) -> bool:
        """Whether a bot or chance is to move."""
        return self.snapshot.to_move is not None and self.snapshot.to_move not in self.snapshot.humans

    async def _autoplay(self) -> None:
        services, limits = self._services, self._services.limits
        while self._is_automatic() and time.time() - self.visited < 2 * limits.poll_seconds and not services.closed:
            revision, due = self.record.revision, time.monotonic() + limits.pace_seconds
            try:
                move, remark = (None, "") if self.snapshot.to_move == CHANCE else await self._bot_move(self.snapshot)
                await asyncio.sleep(due - time.monotonic())
                async with self._lock:
                    if revision == self.record.revision:
                        await self._commit(await self._advance(self.snapshot, move), remark)
            except Refusal as refusal:
                self._set_remark(refusal.message)
                await asyncio.sleep(RETRY_SECONDS)

    async def _bot_move(self, snapshot: GameSnapshot) -> tuple[str, str]:
        assert snapshot.to_move
        player, who = snapshot.to_move, snapshot.seats[snapshot.players.index(snapshot.to_move)]
        if who != FALLBACK_BOT and self._bot_failures[player] < MAX_BOT_FAILURES:
            try:
                move, remark = await _run_in(self._bot_pool, jobs.advise, snapshot, who)
                self._bot_failures[player] = 0
                return move, remark and f"{player}: {remark}"
            except Refusal:
                self._bot_failures[player] += 1
        move, _ = await self._run(jobs.advise, snapshot, FALLBACK_BOT)
        return move, "" if who == FALLBACK_BOT else f"{player} played at random: its bot failed or ran out of time."

    # Edits of the watched definition

    def _is_watched(self) -> bool:
        return bool(self.record.source) and self.record.source == self._services.catalogue.watched

    async def _follow_edits(self) -> str:
        """Switches to the latest valid text of the watched definition. Returns what is wrong with it, if anything."""
        if not self._is_watched():
            return ""
        latest = await self._services.catalogue.watched_definition()
        if latest.files not in ((), self.snapshot.files, self._failed_edit[0]):
            try:
                await self._replay_edited(latest.files)
            except Refusal as refusal:
                self._failed_edit = latest.files, refusal.message
        return latest.problem or (self._failed_edit[1] if latest.files == self._failed_edit[0] else "")

    async def _replay_edited(self, files: Files) -> None:
        moves = self.record.shelved or self.snapshot.moves.after()
        snapshot, legal = await self._run(jobs.replay_edited, self.snapshot, files, moves)
        notice = time.strftime("Reloaded at %H:%M:%S.")
        if legal < len(moves):
            move = "A move" if self.snapshot.has_secrets or snapshot.has_secrets else f"`{moves[legal]}`"
            notice += (
                f" {move} can no longer be played, so the game has gone back to before it."
                " The rest come back if an edit allows them before you play on."
            )
            if not self.record.shelved:
                notice += f" The game as it was is saved as `{await self.archive()}`."
        await self._commit(snapshot, shelved=moves if legal < len(moves) else [], notice=notice)


async def _run_in(
    pool: WorkerPool, job: Callable[[GameSnapshot, *Arguments], T], snapshot: GameSnapshot, *arguments: *Arguments
) -> T:
    """Runs a job, and sends its worker about as many of the snapshot's moves as it lacks."""
    sent = MOVES_SENT
    while True:
        with suppress(TooFewMoves):
            return await pool.run(snapshot.table, job, replace(snapshot, moves=snapshot.moves.cut(sent)), *arguments)
        sent *= MOVES_SENT
