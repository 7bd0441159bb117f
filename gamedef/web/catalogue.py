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
from gamedef.web.previews import Reading
from gamedef.web.workers import Pool

GLANCE_SECONDS = 0.15

Stamps = dict[str, tuple[int, int, int] | None]


class Catalogue:
    """A page names a game only by one of the keys of `sources`, never by a path."""

    def __init__(self, pool: Pool, source: str | None, players: int | None, options: dict[str, Any]) -> None:
        stem = os.path.splitext(os.path.basename(source or ""))[0]
        self.sources = {stem: source} if source else {name: name for name in shipped()}
        self.watched = os.path.realpath(shipped().get(source, source)) if source else ""
        self._pool = pool
        self._settings = players, options
        self._readings: dict[str, asyncio.Future[Reading]] = {}

    async def reading(self, name: str) -> Reading:
        """The last good files and preview, and what has been wrong since."""
        if name not in self.sources:
            raise Refusal(HTTPStatus.NOT_FOUND, "This server does not offer that game.")
        if name not in self._readings:
            self._readings[name] = asyncio.ensure_future(self._read(name))
        return await asyncio.shield(self._readings[name])

    async def watched_reading(self) -> Reading:
        return await self.reading(next(iter(self.sources)))

    async def good_reading(self, name: str) -> Reading:
        reading = await self.reading(name)
        if not reading.files:
            if not self.watched:
                self._readings.pop(name, None)  # it may only have been slow
            raise Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, reading.problem)
        return reading

    async def preview(self, name: str, players: int | None) -> dict[str, Any]:
        reading = await self.good_reading(name)
        assert reading.preview
        if players in (None, len(reading.preview["players"])):
            return reading.preview
        chosen = {
            each["name"]: each["value"] for each in reading.preview["options"] if each["value"] != each["default"]
        }
        return await self._pool.run(name, previews.preview, reading.files, players, chosen)

    async def run(self, on_edit: Callable[[Reading], None]) -> None:
        """Reads every definition ahead of need, and then watches, if there is a file to watch."""
        for name in self.sources:
            await self.reading(name)
        if not self.watched:
            return
        (name,) = self.sources
        stamps: Stamps = {}
        while True:
            known = await self.reading(name)
            paths = _paths(self.watched, known)
            now = _stamps(paths)
            await asyncio.sleep(GLANCE_SECONDS)
            if now == stamps or now != _stamps(paths):  # the second waits for an editor to finish writing
                continue
            stamps, found = now, await self._read(name)
            if found.problem:
                blamed = (*(file for file, _ in known.files), *found.names)
                found = replace(known, names=blamed, problem=found.problem)
            self._readings[name] = asyncio.Future()
            self._readings[name].set_result(found)
            if (found.files, found.problem) != (known.files, known.problem):
                on_edit(found)

    async def _read(self, name: str) -> Reading:
        try:
            return await self._pool.run(name, previews.read, self.sources[name], *self._settings)
        except Refusal as refusal:
            return Reading((), problem=refusal.message)


def _paths(main: str, reading: Reading) -> set[str]:
    """A shipped base goes by its bare name. While there is a mistake, a missing base may yet appear in a folder."""
    library = {path.name: str(path) for path in shipped().values()}
    paths = {main, *reading.names, *(library[name] for name in reading.names if name in library)}
    return paths | {os.path.dirname(path) or "." for path in paths if reading.problem}


def _stamps(paths: Iterable[str]) -> Stamps:
    stamps: Stamps = dict.fromkeys(paths)
    for path in stamps:
        with suppress(OSError, ValueError):
            found = os.stat(path)
            stamps[path] = found.st_ino, found.st_mtime_ns, found.st_size
    return stamps
