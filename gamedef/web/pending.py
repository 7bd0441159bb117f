"""What waits at a table for other people: picks that were made early, and a request that needs their agreement.

These have a small file of their own, since writing the table's file again costs more the longer the game is.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from gamedef.errors import RecordError
from gamedef.play.storage import SaveFile
from gamedef.web import rights
from gamedef.web.limits import refusing_failed_writes
from gamedef.web.scene import Json
from gamedef.web.snapshot import GameSnapshot
from gamedef.web.table_file import flush_folder, read_checked


@dataclass(frozen=True)
class Proposal:
    """A request to undo or restart, to which the other people at the table must agree."""

    what: str  # `rights.UNDO` or `rights.RESTART`
    role: str  # of the link that asked
    by: str  # the names of its players
    waiting: list[str]  # the players who have yet to agree

    def lapsed(self, cause: str) -> str:
        return f"{self.by}'s request to {'undo' if self.what == rights.UNDO else 'start again'} has lapsed: {cause}."


@dataclass(frozen=True)
class Pending:
    picks: dict[str, str] = field(default_factory=dict)  # by player. Each is that player's secret
    proposal: Proposal | None = None

    def proposal_json(self, snapshot: GameSnapshot) -> Json | None:
        """The request as a page shows it, with all that agreeing would cost."""
        if not (proposal := self.proposal):
            return None
        also, request = [], "start again"
        if proposal.what == rights.UNDO and snapshot.conceded:
            request = "take back the resignation"
        elif proposal.what == rights.UNDO:
            target, own = (
                rights.undo_target(snapshot, proposal.role, self.picks),
                rights.people(snapshot, proposal.role),
            )
            later = {player for player, at in snapshot.latest_choices.items() if target is not None and at >= target}
            also = [player for player in snapshot.players if player not in own and player in {*later, *self.picks}]
            request = "take back their last move"
        text = f"{proposal.by} asks to {request}."
        if also:
            names = f"{', '.join(also[:-1])} and {also[-1]} have" if also[1:] else f"{also[0]} has"
            text += f" All that {names} played since would be taken back too."
        return {"what": proposal.what, "by": proposal.by, "waiting": proposal.waiting, "also": also, "text": text}


def pending_path(table: SaveFile) -> Path:
    return table.path.with_suffix(".pending")


def write_pending(path: Path, pending: Pending, revision: int) -> None:
    """Returns once it would survive a power cut."""
    with refusing_failed_writes():
        if pending != Pending():
            SaveFile(path).write(json.dumps({"revision": revision, **asdict(pending)}).encode())
        else:
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise RecordError(f"cannot remove `{path}`: {error.strerror}") from None
    flush_folder(path.parent)


def read_pending(path: Path, snapshot: GameSnapshot, since: int) -> Pending:
    """Leaves out what no longer applies, as the server may have stopped between two writes. Raises `RecordError`."""
    if not path.exists():
        return Pending()
    fields = read_checked(path, "pending")
    picks = fields["picks"] if fields["revision"] >= since else {}
    proposal = fields["proposal"] and Proposal(**fields["proposal"])
    picks = {player: words for player, words in picks.items() if player in snapshot.pickers}
    is_possible = proposal and rights.permissions(snapshot, proposal.role, picks)[proposal.what]
    return Pending(picks, proposal if is_possible else None)
