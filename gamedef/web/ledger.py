"""All that must outlast the server about one table, and its file."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path

from gamedef.errors import RecordError
from gamedef.play.storage import SaveFile
from gamedef.web.limits import Refusal
from gamedef.web.sheet import Sheet

FORMAT = 1

# The roles of links. That of one seat alone is the seat's number.
SCREEN = "screen"  # plays every human seat
HOST = "host"  # looks on, and hands out the seats' links
ONLOOKER = "onlooker"


@dataclass(frozen=True)
class Ledger:
    sheet: Sheet
    tokens: dict[str, str]  # by role
    source: str = ""  # the watched file that it follows
    uploaded: bool = False
    revision: int = 0  # counts the changes of `sheet`
    shelved: list[str] = field(default_factory=list)  # the whole game before an edit made some of it illegal
    notice: str = ""
    touched: float = 0


class LedgerFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = SaveFile(path)

    def write(self, ledger: Ledger) -> None:
        """Returns once the ledger would outlast a power cut."""
        fields = {"format": FORMAT, **vars(ledger), "sheet": vars(ledger.sheet)}
        try:
            self._file.write(json.dumps(fields).encode())
        except RecordError as error:
            raise Refusal(HTTPStatus.INSUFFICIENT_STORAGE, f"Nothing was changed: {error}.") from None
        with suppress(OSError):  # not every system can flush a folder
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def read_ledgers(folder: Path) -> Iterator[tuple[LedgerFile, Ledger | None]]:
    """A file that is damaged, or of a later format, has no ledger."""
    for path in sorted(folder.glob("*.json")):
        file = LedgerFile(path)
        try:
            fields = json.loads(path.read_bytes())
            known = fields.pop("format") == FORMAT
            fields |= {"sheet": Sheet.from_json(fields["sheet"]), "tokens": dict(fields["tokens"])}
            yield file, Ledger(**fields) if known else None
        except (OSError, ValueError, TypeError, KeyError, AttributeError):
            yield file, None
