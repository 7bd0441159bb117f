"""Stores each table in a file, so that it survives a restart of the server."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field

from gamedef.play.storage import SaveFile
from gamedef.web.limits import refusing_failed_writes
from gamedef.web.snapshot import GameSnapshot

FORMAT = 1


@dataclass(frozen=True)
class TableRecord:
    """The names of its fields are the file's keys, so they cannot change. `snapshot` is stored as "sheet"."""

    snapshot: GameSnapshot
    tokens: dict[str, str]  # by role
    source: str = ""  # the path of the watched definition, if the table follows its edits
    uploaded: bool = False
    revision: int = 0  # counts the changes of `snapshot`
    shelved: list[str] = field(default_factory=list)  # all the moves, while an edit makes one of them illegal
    notice: str = ""  # shown on every page until the next move
    touched: float = 0  # the time of the last change


def write_table(file: SaveFile, record: TableRecord) -> None:
    """Returns once the record would survive a power cut."""
    fields = vars(record).copy()
    sheet = vars(fields.pop("snapshot"))
    with refusing_failed_writes():
        file.write(json.dumps({"format": FORMAT, "sheet": sheet, **fields}).encode())
    with suppress(OSError):  # not every system can flush a folder
        folder = os.open(file.path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def read_table(file: SaveFile) -> TableRecord | None:
    """None if the file is damaged, or of a later format."""
    with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
        fields = json.loads(file.path.read_bytes())
        if fields.pop("format") == FORMAT:
            sheet, tokens = fields.pop("sheet"), dict(fields.pop("tokens"))
            sheet |= {name: tuple(sheet[name]) for name in ("seats", "moves", "players")}  # JSON has only lists
            sheet["files"] = tuple((name, text) for name, text in sheet["files"])
            return TableRecord(GameSnapshot(**sheet), tokens, **fields)
    return None
