"""The file that a game is saved in: always whole, and never written over changes that another program made.

Rewriting the file after each move would cost the square of a game's length. So while a game is played, its list of
moves ends in spaces, and each new move is written over them.
"""

import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from gamedef.errors import RecordError, UsageError

SECTOR = 512  # bytes that a disk writes whole or not at all, even in a power cut
MIN_ROOM, MAX_ROOM = 2 * SECTOR, 4 << 20
GROWTH = 10**0.5  # of the list, from one rewriting to the next: ten times the moves then cost ten times the bytes
# A list of moves that is not empty, up to its last one. Text inside a JSON string cannot match, as it has `\"`.
_MOVES = re.compile(rb'"moves": \[(\s*)"[^\]]*"')


def data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("gamedef", appauthor=False)


class SaveFile:
    """Remembers the file as it is now. If another program changes it later, `write` refuses."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._target = Path(os.path.realpath(path))  # so that a link stays a link
        self._last_stat = self._stat()
        self._room = range(0)  # the offsets of the spaces that are left for moves
        self._separator = b","

    @classmethod
    def at(cls, path: str | os.PathLike[str], replace: bool = False) -> "SaveFile":
        """A file that the user named. One that is not empty is overwritten only with `replace`."""
        if os.path.exists(path) and not os.path.isfile(path):
            raise UsageError(f"cannot save to `{path}`: it is not an ordinary file")
        if os.path.exists(path) and os.path.getsize(path) and not replace:
            raise UsageError(f"`{path}` exists already, and is left as it is: save under another name")
        return cls(path)

    @classmethod
    def fresh(cls, title: str, folder: Path | None = None) -> "SaveFile":
        """A new file, named for the game and the time, by default in the user's data folder."""
        folder = folder or data_folder()
        stem = "-".join([*re.findall(r"\w+", title[:40].lower()), time.strftime("%Y%m%d-%H%M%S")])
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for number in count(1):
                path = folder / (f"{stem}.json" if number == 1 else f"{stem}-{number}.json")
                with suppress(FileExistsError):
                    path.touch(exist_ok=False)
                    break
        except OSError as error:
            raise RecordError(f"cannot save in `{folder}`: {error.strerror}") from None
        return cls(path)

    def write(self, data: bytes, leave_room: bool = False) -> None:
        """Replaces the file. With `leave_room`, `data` is JSON with a list `moves`, which `append` can then extend."""
        room, self._room = range(0), range(0)
        if leave_room and (moves := _MOVES.search(data)):
            end, size = moves.end(), int((moves.end() - moves.start()) * (GROWTH - 1))
            room, self._separator = range(end, end + min(max(size, MIN_ROOM), MAX_ROOM)), b"," + moves[1]
            data = data[:end] + b" " * len(room) + data[end:]
        self.write_parts([data])
        self._room = room

    def write_parts(self, parts: Iterable[bytes]) -> None:
        """Replaces the file, whose content need not fit in memory."""
        temporary = self._target.with_name(f".gamedef-{secrets.token_hex(4)}.tmp")
        with self._changing():
            try:
                with open(temporary, "xb") as file:
                    file.writelines(parts)
                    file.flush()
                    os.fsync(file.fileno())
                if self._target.exists():
                    shutil.copymode(self._target, temporary)
                os.replace(temporary, self._target)
            finally:
                with suppress(OSError):
                    temporary.unlink()

    def append(self, moves: Sequence[str]) -> bool:
        """Adds moves to the list. Returns False, with nothing written, if they do not fit in its room."""
        sectors: dict[int, bytes] = {}  # what to write, by offset. No move straddles two, so the JSON is always whole
        start = end = self._room.start
        for words in moves:
            item = self._separator + json.dumps(words, ensure_ascii=False).encode()
            if end + len(item) > (boundary := start - start % SECTOR + SECTOR):
                start = end = boundary
            sectors[start] = sectors.get(start, b"") + item
            end += len(item)
            if end > self._room.stop or len(item) > SECTOR:
                return False
        if not (self._room and self._stat()):
            return False
        room, self._room = range(end, self._room.stop), range(0)  # after a failure, only `write` will do
        with self._changing(), open(self._target, "r+b") as file:
            for offset, data in sectors.items():
                file.seek(offset)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())  # each before the next, so that a power cut leaves no gap
        self._room = room
        return True

    @contextmanager
    def _changing(self) -> Iterator[None]:
        stat = self._stat()
        if stat and stat != self._last_stat:
            raise RecordError(f"cannot save to `{self.path}`: something else has changed it")
        if stat and not (self._target.is_file() and os.access(self._target, os.W_OK)):
            raise RecordError(f"cannot save to `{self.path}`: it cannot be written")
        try:
            yield
        except OSError as error:
            raise RecordError(f"cannot save to `{self.path}`: {error.strerror}") from None
        finally:
            self._last_stat = self._stat()  # even if a signal came just after the change

    def _stat(self) -> tuple[int, int, int] | None:
        try:
            found = self._target.stat()
        except OSError:
            return None
        return found.st_ino, found.st_mtime_ns, found.st_size
