"""Stores each table in a file, so that it survives a restart of the server.

The file holds nothing that the moves determine. Format 1 did, and those keys are ignored.
"""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator

from gamedef.bots.seats import is_built_in
from gamedef.dsl.diagnostics import shortened
from gamedef.dsl.reading.json_text import parse_json
from gamedef.errors import RecordError
from gamedef.play.records import Resignation, parse_number
from gamedef.play.storage import SaveFile
from gamedef.web.limits import refusing_failed_writes
from gamedef.web.move_list import MoveList
from gamedef.web.rights import with_missing_tokens
from gamedef.web.snapshot import GameSnapshot

FORMAT = 2
_SHEET_KEYS = ("table", "files", "options", "seats", "seed", "players", "resignations", "notes")  # and "moves"


@dataclass(frozen=True)
class TableRecord:
    """The names of its fields are the file's keys, so they cannot change. `snapshot` is stored as "sheet"."""

    snapshot: GameSnapshot
    tokens: dict[str, str]  # by role
    source: str = ""  # the path of the watched definition, if the table follows its edits
    uploaded: bool = False
    revision: int = 0  # counts the changes of `snapshot`
    step: int | None = None  # the game's latest at that revision. Each step appended to the file is one revision more
    shelved: list[str] = field(default_factory=list)  # all the moves, while an edit makes one of them illegal
    shelved_resignations: tuple[Resignation, ...] = ()  # those that go with `shelved`
    since: int | None = None  # the first revision at which a pick in the current `together` phase can have been made
    notice: str = ""  # shown on every page until the next move
    touched: float = 0  # the time of the last change

    def described(self, snapshot: GameSnapshot) -> "TableRecord":
        """A record that was read, with its game replayed, and brought up to date with the steps that were appended."""
        appended = 0 if self.step is None else max(0, snapshot.step - self.step)
        revision, since = self.revision + appended, self.revision if self.since is None else self.since
        if appended > snapshot.picks_played:
            since = revision - snapshot.picks_played
        tokens = with_missing_tokens(snapshot, self.tokens)
        return replace(self, snapshot=snapshot, tokens=tokens, revision=revision, since=min(since, revision))


def write_table(file: SaveFile, record: TableRecord, before: TableRecord | None = None) -> None:
    """Returns once the record would survive a power cut. `before` is the record that the file holds."""
    with refusing_failed_writes():
        if before and (moves := _one_step_more(before, record)) and file.append(moves):
            return
        sheet = _sheet(record) | {"moves": record.snapshot.moves.after()}
        fields = {key: value for key, value in vars(record).items() if key != "snapshot"}
        file.write(json.dumps({"format": FORMAT, "sheet": sheet, **fields}).encode(), not record.snapshot.over)
    flush_folder(file.path.parent)


def flush_folder(path: Path) -> None:
    with suppress(OSError):  # not every system can
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def read_table(path: Path) -> TableRecord:
    """Checks all that can be checked without running the game. Raises `RecordError` with the cause."""
    fields = read_checked(path)
    sheet, tokens = fields["sheet"], fields["tokens"]
    if len(sheet["seats"]) != len(sheet["players"]) or not all(map(is_built_in, sheet["seats"])):
        raise RecordError("`sheet.seats` must give `human` or one of gamedef's own bots for each of `sheet.players`")
    if len(set(tokens.values())) < len(tokens):
        raise RecordError("two of its `tokens` are the same")
    files, moves = tuple((name, text) for name, text in sheet["files"]), MoveList().plus(sheet["moves"])
    seats, players = tuple(sheet["seats"]), tuple(sheet["players"])
    snapshot = GameSnapshot(sheet["table"], files, sheet["options"], seats, sheet["seed"], moves, players=players)
    notes = tuple((after, text) for after, text in sheet.get("notes", ()))
    snapshot = replace(snapshot, resignations=tuple(map(Resignation._make, sheet.get("resignations", ()))), notes=notes)
    fields["shelved_resignations"] = tuple(map(Resignation._make, fields.get("shelved_resignations", ())))
    record = TableRecord(snapshot, **{key: fields[key] for key in TableRecord.__annotations__ if key in fields})
    return record if record.step is None else replace(record, touched=path.stat().st_mtime)


def read_checked(path: Path, part: str = "") -> Any:
    """JSON that fits the schema, or the part of it with that name."""
    fields = _read_json(path)
    if isinstance(fields, dict) and isinstance(fields.get("format"), int) and fields["format"] > FORMAT:
        raise RecordError(f"its format is {fields['format']}, and this gamedef reads up to {FORMAT}")
    if error := next(_validator(part).iter_errors(fields), None):
        place = ".".join(map(str, error.absolute_path))
        wanted = error.message if error.validator == "required" else f"{error.validator}: {error.validator_value}"
        raise RecordError(f"`{shortened(place) or path.name}` does not fit the format ({wanted})")
    return fields


def _read_json(path: Path) -> Any:
    if not path.is_file():
        raise RecordError("it is not an ordinary file")
    try:
        return parse_json(path.read_bytes(), parse_int=parse_number, parse_float=parse_number, parse_constant=str)
    except OSError as error:
        raise RecordError(str(error.strerror)) from None
    except (ValueError, RecursionError) as error:
        raise RecordError(f"its JSON is broken ({error})") from None


@cache
def _validator(part: str) -> Draft202012Validator:
    schema = json.loads((Path(__file__).parent / "table.schema.json").read_bytes())
    return Draft202012Validator({"$ref": f"#/$defs/{part}", "$defs": schema["$defs"]} if part else schema)


def _sheet(record: TableRecord) -> dict[str, Any]:
    return {key: getattr(record.snapshot, key) for key in _SHEET_KEYS}


def _one_step_more(before: TableRecord, after: TableRecord) -> list[str]:
    """The moves of the step that `after` adds, if it changes nothing else."""
    old, new = before.snapshot, after.snapshot
    same = all(
        getattr(before, key) == getattr(after, key) for key in ("tokens", "shelved", "shelved_resignations", "notice")
    )
    adds_step = new.step == old.step + 1 and new.moves.first(old.moves.count) == old.moves and not new.over
    return new.moves.after(old.moves.count) if same and adds_step and _sheet(before) == _sheet(after) else []
