"""The definitions that a server offers: the shipped ones, or the one that it was given and watches."""

import asyncio
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from typing import Any

from gamedef.dsl.reading.library import shipped
from gamedef.web import previews
from gamedef.web.limits import Refusal
from gamedef.web.pool import WorkerPool
from gamedef.web.previews import LoadResult

WATCH_SECONDS = 0.15  # between checks of the watched files

FileStats = dict[str, tuple[int, int, int] | None]  # by path: inode, time of change and size; None if it is missing


class Catalogue:
    """A page names a game only by one of the keys of `sources`, never by a path."""

    def __init__(self, pool: WorkerPool, source: str | None, players: int | None, options: dict[str, Any]) -> None:
        stem = os.path.splitext(os.path.basename(source or ""))[0]
        self.sources = {stem: source} if source else {name: name for name in shipped()}
        self.watched = os.path.realpath(shipped().get(source, source)) if source else ""  # its path, if any
        self._pool = pool
        self._settings = players, options
        self._results: dict[str, asyncio.Future[LoadResult]] = {}

    async def definition(self, name: str) -> LoadResult:
        """The latest valid files and preview, with the diagnostics of any later edit that broke them."""
        if name not in self.sources:
            raise Refusal(HTTPStatus.NOT_FOUND, "This server does not offer that game.")
        if name not in self._results:
            self._results[name] = asyncio.ensure_future(self._load(name))
        return await asyncio.shield(self._results[name])

    async def watched_definition(self) -> LoadResult:
        return await self.definition(next(iter(self.sources)))

    async def valid_definition(self, name: str) -> LoadResult:
        result = await self.definition(name)
        if not result.files:
            if not self.watched:
                self._results.pop(name, None)  # try again next time, as it may only have timed out
            raise Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, result.problem)
        return result

    async def preview(self, name: str, players: int | None) -> dict[str, Any]:
        result = await self.valid_definition(name)
        assert result.preview
        if players in (None, len(result.preview["players"])):
            return result.preview
        chosen = {each["name"]: each["value"] for each in result.preview["options"] if each["value"] != each["default"]}
        return await self._pool.run(name, previews.preview, result.files, players, chosen)

    async def watch(self, on_edit: Callable[[LoadResult], None]) -> None:
        """Loads every definition in advance. Then, if one is watched, reloads it after each edit, for ever."""
        for name in self.sources:
            await self.definition(name)
        if not self.watched:
            return
        (name,) = self.sources
        stats: FileStats = {}
        while True:
            known = await self.definition(name)
            paths = _paths_to_watch(self.watched, known)
            now = _file_stats(paths)
            await asyncio.sleep(WATCH_SECONDS)
            if now == stats or now != _file_stats(paths):  # unchanged, or an editor is still writing
                continue
            stats, found = now, await self._load(name)
            if found.problem:
                names = (*(file for file, _ in known.files), *found.file_names)
                found = replace(known, file_names=names, problem=found.problem, warnings="")
            self._results[name] = asyncio.Future()
            self._results[name].set_result(found)
            if (found.files, found.problem) != (known.files, known.problem):
                on_edit(found)

    async def _load(self, name: str) -> LoadResult:
        try:
            return await self._pool.run(name, previews.load, self.sources[name], *self._settings, bool(self.watched))
        except Refusal as refusal:
            return LoadResult((), problem=refusal.message)


def _paths_to_watch(main: str, result: LoadResult) -> set[str]:
    """Finds shipped files by their bare names. After an error it adds the folders, where a missing file may appear."""
    folders = {game.parent for game in shipped().values()}
    library = {path.name: str(path) for folder in folders for path in folder.iterdir()}
    paths = {main, *result.file_names, *(library[name] for name in result.file_names if name in library)}
    return paths | {os.path.dirname(path) or "." for path in paths if result.problem}


def _file_stats(paths: Iterable[str]) -> FileStats:
    stats: FileStats = dict.fromkeys(paths)
    for path in stats:
        with suppress(OSError, ValueError):
            found = os.stat(path)
            stats[path] = found.st_ino, found.st_mtime_ns, found.st_size
    return stats
