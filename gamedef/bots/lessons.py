"""Keeps what the `mcts` bot learns of a game: in memory, and in the user's cache folder.

A lesson depends only on the rules and on gamedef's code, so a missing or damaged file only costs the time to learn it
again.
"""

import hashlib
import os
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from weakref import WeakKeyDictionary

from gamedef.runtime.game import LoadedGame

Progress = Callable[[float], None]  # is told the share of the learning that is done, from 0 to 1
Lessons = dict[str, bytes]  # by subject. An empty one says that there was nothing to learn
MAX_FOLDER_BYTES = 100 << 20
MAX_FILES = 2_000

_known: WeakKeyDictionary[LoadedGame, Lessons] = WeakKeyDictionary()
_progress: ContextVar[Progress] = ContextVar("progress", default=lambda share: None)
_learning = threading.RLock()


def lessons_of(game: LoadedGame) -> Lessons:
    """Those that this process has. Adding another process's saves learning them here."""
    return _known.setdefault(game, {})


def lesson(game: LoadedGame, subject: str, learn: Callable[[Progress], bytes]) -> bytes:
    """What `learn` gives, which must be repeatable. It runs only if neither memory nor the cache has its result."""
    with _learning:
        known = lessons_of(game)
        if subject not in known:
            path = _path(game, subject)
            if (found := _read(path)) is None:
                _write(path, found := learn(progress := _progress.get()))
                progress(1)
            known[subject] = found
        return known[subject]


@contextmanager
def showing(progress: Progress) -> Iterator[None]:
    """Any learning inside the block reports to `progress`."""
    token = _progress.set(progress)
    try:
        yield
    finally:
        _progress.reset(token)


def _path(game: LoadedGame, subject: str) -> Path:
    from platformdirs import user_cache_path

    from gamedef.runtime.fingerprint import FINGERPRINT

    files, players, options = game.identity
    key = repr((FINGERPRINT, subject, [text for _, text in files], players, options)).encode(errors="surrogatepass")
    return user_cache_path("gamedef", appauthor=False) / f"{hashlib.sha256(key).hexdigest()[:32]}.lesson"


def _checksum(path: Path, content: bytes) -> bytes:
    """It covers the name too, so that another game's lesson counts as damaged."""
    return hashlib.sha256(path.name.encode() + content).digest()


def _read(path: Path) -> bytes | None:
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= MAX_FOLDER_BYTES:
            data = path.read_bytes()
            return data[32:] if data[:32] == _checksum(path, data[32:]) else None
    return None


def _write(path: Path, content: bytes) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".lesson", delete=False) as file:
            file.write(_checksum(path, content) + content)
        os.replace(file.name, path)
        _trim(path.parent)


def _trim(folder: Path) -> None:
    """Deletes the oldest lessons, since every edit of a definition adds one."""
    files = sorted(((path.stat(), path) for path in folder.glob("*.lesson")), key=lambda pair: -pair[0].st_mtime)
    total = 0
    for count, (status, path) in enumerate(files, 1):
        total += status.st_size
        if total > MAX_FOLDER_BYTES or count > MAX_FILES:
            path.unlink()
