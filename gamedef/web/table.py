"""One game that is being served: what each link is shown of it, and may ask of it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus

from gamedef.play.storage import SaveFile
from gamedef.web import jobs, rights, undoing
from gamedef.web.autoplay import Autoplay
from gamedef.web.following import EditFollower
from gamedef.web.limits import Refusal
from gamedef.web.pending import Pending, Proposal
from gamedef.web.scene import Json, scene
from gamedef.web.services import Services
from gamedef.web.snapshot import GameSnapshot
from gamedef.web.table_file import TableRecord
from gamedef.web.table_state import PLAYED_ON, TableState


class Table(TableState):
    def __init__(
        self, services: Services, file: SaveFile, record: TableRecord, on_commit: Callable[["Table"], None]
    ) -> None:
        super().__init__(services, file, record, lambda: on_commit(self))
        self.autoplay = Autoplay(self)
        self._edits = EditFollower(self)
        self._hint_lock = asyncio.Lock()
        self._hints: dict[str, Json] = {}  # each player's latest, which is given again at the same revision

    async def view(self, role: str, claimed: str | None, step: int | None, reveal: bool) -> Json:
        """Everything that a link's page is sent: the scene, and what the link may do."""
        async with self.lock:
            problem, warnings = await self._edits.follow()
            tag, record, snapshot, pending = self.changes.tag, self.record, self.snapshot, self.pending
            player, own = rights.viewing_player(snapshot, role, claimed), rights.own_players(snapshot, role)
            may = rights.permissions(snapshot, role, pending.picks)
            reveal = reveal and may[rights.REVEAL]
            shown = self.scenes.get((player, reveal)) if step is None else None
            shown = shown or await self.runner.run(scene, snapshot, player, step, reveal, pending.picks)
            if step is None:
                self.scenes[player, reveal] = shown
        self.autoplay.visit()
        if len(own) > 1 and player != snapshot.to_move:  # those who share a screen pick in turn
            shown = shown | {"actions": {}, "moves": []}
        return shown | {
            "tag": tag,
            "revision": record.revision,
            "round": record.revision if record.since is None else record.since,  # it outlasts the others' picks
            "role": "seat" if role.isdigit() else role,
            "held": own,
            "people": rights.people(snapshot, role),
            "handover": snapshot.to_move if snapshot.to_move in own and player is None else None,
            "links": [
                {"player": name, "token": record.tokens[other]} for other, name in rights.links(snapshot, role).items()
            ],
            "address": self.services.public_address,
            "may": may,
            "proposal": pending.proposal_json(snapshot),
            "notice": record.notice,
            "remark": " ".join(filter(None, [self.verdict, self.remark])),
            "learning": self.runner.is_learning,
            "watching": self._edits.is_watched(),
            "problem": problem,
            "warnings": warnings,
        }

    async def play(self, role: str, revision: int, move: str) -> None:
        async with self.lock:
            player, proposal = self.mover(role, revision), self.pending.proposal
            verdict = proposal.lapsed(f"{player} has played on") if proposal else ""
            if player == self.snapshot.to_move:
                later = await self.runner.advance(self.snapshot, move)
                await self.commit(later, Pending(self.pending.picks), verdict, same_picks=True, **PLAYED_ON)
                with suppress(Refusal):  # this move stands, and `autoplay` tries again
                    await self.autoplay.play_held_picks()
            else:
                pick = await self.runner.run(jobs.check_pick, self.snapshot, player, move)
                await self.set_pending(Pending(self.pending.picks | {player: pick}), verdict)

    async def hint(self, role: str, revision: int) -> Json:
        async with self._hint_lock:
            async with self.lock:
                player, snapshot = self.mover(role, revision), self.snapshot
            if self._hints.get(player, {}).get("revision") != revision:
                move, remark = await self.runner.hint(snapshot, player)
                self._hints[player] = {"revision": revision, "move": move, "remark": remark}
            return self._hints[player]

    async def explain(self, role: str, revision: int, asked: str | list[str]) -> Json:
        async with self.lock:
            return await self.runner.run(jobs.explain, self.snapshot, self.mover(role, revision), asked)

    async def resign(self, role: str, revision: int, player: str | None) -> None:
        """At a shared screen, `player` is by default the one to move."""
        async with self.locked_since(role, revision):
            snapshot, own, proposal = self.snapshot, rights.own_players(self.snapshot, role), self.pending.proposal
            if not rights.permissions(snapshot, role)[rights.RESIGN]:
                raise Refusal(HTTPStatus.FORBIDDEN, "This link cannot resign now.")
            if player is None:
                player = own[0] if len(own) == 1 else snapshot.to_move
            if player is None or player not in own:
                raise Refusal(HTTPStatus.FORBIDDEN, f"Say who resigns: this link plays for {', '.join(own)}.")
            later = await self.runner.changed(jobs.resign, snapshot, player)
            verdict = proposal.lapsed(f"{player} has resigned") if proposal else ""
            await self.commit(later, Pending(self.pending.picks), verdict, same_picks=True, **PLAYED_ON)

    async def propose(self, role: str, revision: int, what: str) -> None:
        """Takes a move back or starts again: at once, or when the people at the other links have all agreed."""
        async with self.locked_since(role, revision):
            snapshot, own, asked = self.snapshot, rights.people(self.snapshot, role), self.pending.proposal
            if not rights.permissions(snapshot, role, self.pending.picks)[what]:
                raise Refusal(HTTPStatus.FORBIDDEN, f"This link cannot {what} now.")
            # To ask for the same thing is to agree. Two players' last moves are not the same thing.
            if asked and asked.what == what and (what == rights.RESTART or asked.role == role or snapshot.conceded):
                await self._agree(asked, own)
            else:
                proposal = Proposal(what, role, ", ".join(own), list(snapshot.humans))
                await self._agree(
                    proposal, own, asked.lapsed(f"{proposal.by} asks for something else") if asked else ""
                )

    async def answer(self, role: str, revision: int, what: str, agree: bool) -> None:
        async with self.locked_since(role, revision):
            proposal, own = self.pending.proposal, rights.people(self.snapshot, role)
            if not (rights.own_players(self.snapshot, role) or proposal and proposal.role == role):
                raise Refusal(HTTPStatus.FORBIDDEN, "Only a player has a say.")
            if not proposal or proposal.what != what:
                raise Refusal(HTTPStatus.CONFLICT, "That is no longer being asked.")
            if agree:
                await self._agree(proposal, own)
            else:
                verdict = f"{own[0]} no longer asks." if role == proposal.role else f"{own[0]} would rather play on."
                await self.set_pending(Pending(self.pending.picks), verdict)

    async def download(self, role: str) -> bytes:
        async with self.lock:
            if not rights.permissions(self.snapshot, role)[rights.DOWNLOAD]:
                message = "The saved game tells every secret and every roll to come, so it must wait for the end."
                raise Refusal(HTTPStatus.FORBIDDEN, message)
            return await self.runner.run_whole(jobs.saved_game, self.snapshot)

    async def _agree(self, proposal: Proposal, players: tuple[str, ...], verdict: str = "") -> None:
        """Notes that those players agree, and carries the proposal out if they are the last."""
        old, fields = self.snapshot, PLAYED_ON
        if waiting := [player for player in proposal.waiting if player not in players]:
            await self.set_pending(Pending(self.pending.picks, replace(proposal, waiting=waiting)), verdict)
            return
        if proposal.what == rights.UNDO:
            target = rights.undo_target(old, proposal.role, self.pending.picks)
            assert target is not None
            snapshot = undoing.taken_back(old, target, await self.runner.run(undoing.undo_note, old, target))
            fields = {} if self.record.shelved else fields  # those moves can still come back
        else:
            if old.has_begun:
                await self.archive()
            snapshot = GameSnapshot(old.table, old.files, old.options, old.first_seats, self.services.new_seed())
        await self.commit(await self.runner.advance(snapshot), Pending(), "", **fields)
