"""Keeps a table in step with the definition that the server watches."""

import time

from gamedef.dsl.load import Files
from gamedef.web import edits
from gamedef.web.limits import Refusal
from gamedef.web.pending import Pending
from gamedef.web.table_state import PLAYED_ON, TableState


class EditFollower:
    def __init__(self, table: TableState) -> None:
        self._table = table
        self._failed_edit: tuple[Files, str] = ((), "")  # an edit that the table could not follow, and why

    def is_watched(self) -> bool:
        return bool(self._table.record.source) and self._table.record.source == self._table.services.catalogue.watched

    async def follow(self) -> tuple[str, str]:
        """Switches to the latest valid text of the watched definition. Returns its errors and its warnings."""
        if not self.is_watched():
            return "", ""
        latest = await self._table.services.catalogue.watched_definition()
        if latest.files not in ((), self._table.snapshot.files, self._failed_edit[0]):
            try:
                await self._replay_edited(latest.files)
            except Refusal as refusal:
                self._failed_edit = latest.files, refusal.message
        return latest.problem or (self._failed_edit[1] if latest.files == self._failed_edit[0] else ""), latest.warnings

    async def _replay_edited(self, files: Files) -> None:
        table = self._table
        record, proposal = table.record, table.pending.proposal
        moves = record.shelved or table.snapshot.moves.after()
        resignations = record.shelved_resignations if record.shelved else table.snapshot.resignations
        snapshot, failure = await table.runner.run(edits.replay_edited, table.snapshot, files, moves, resignations)
        notice, fields = time.strftime("Reloaded at %H:%M:%S."), PLAYED_ON
        if table.pending.picks:
            notice += " Picks that were waiting must be made again."
        if failure:
            fields = {"shelved": moves, "shelved_resignations": resignations}
            notice += f" {failure} The game stops there. The rest come back if an edit allows them before you play on."
            if not record.shelved:
                notice += f" The game as it was is saved as `{await table.archive()}`."
        verdict = proposal.lapsed("the rules have changed") if proposal else ""
        await table.commit(snapshot, Pending(), verdict, same_picks=False, **fields | {"notice": notice})
