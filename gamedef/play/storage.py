"""The file that a game is saved in: written atomically, and never over changes that another program made."""

import os
import re
import secrets
import shutil
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from gamedef.errors import RecordError, UsageError


def data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("gamedef", appauthor=False)


class SaveFile:
    """Remembers the file as it is now. If another program changes it later, `write` refuses."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._target = Path(os.path.realpath(path))  # so that a link stays a link
        self._last_stat = self._stat()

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

    def write(self, data: bytes) -> None:
        stat = self._stat()
        if stat and stat != self._last_stat:
            raise RecordError(f"cannot save to `{self.path}`: something else has changed it")
        if stat and not (self._target.is_file() and os.access(self._target, os.W_OK)):
            raise RecordError(f"cannot save to `{self.path}`: it cannot be written")
        temporary = self._target.with_name(f".gamedef-{secrets.token_hex(4)}.tmp")
        try:
            with open(temporary, "xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if stat:
                shutil.copymode(self._target, temporary)
            os.replace(temporary, self._target)
        except OSError as error:
            raise RecordError(f"cannot save to `{self.path}`: {error.strerror}") from None
        finally:
            self._last_stat = self._stat()  # even if a signal came just after the renaming
            with suppress(OSError):
                temporary.unlink()

    def _stat(self) -> tuple[int, int, int] | None:
        try:
            found = self._target.stat()
        except OSError:
            return None
        return found.st_ino, found.st_mtime_ns, found.st_size
