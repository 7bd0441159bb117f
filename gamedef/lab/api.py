"""`simulate`, `compare` and `sweep` for Python. Each takes its command's options, and returns what `--json` prints."""

import json
import operator
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from gamedef.dsl.diagnostics import suggest
from gamedef.errors import GamedefError, UsageError
from gamedef.game import Source, loaded_game
from gamedef.lab.exports import as_json, replays_as_json
from gamedef.lab.running import check_request, files_of, planned, progress_lines, run_study, save_failed_game
from gamedef.lab.settings import RANGES, STANDARD_OUTPUT, StudyRequest, StudySettings
from gamedef.lab.study import StudyFailed
from gamedef.lab.variations import labels_of, variations
from gamedef.play.storage import SaveFile
from gamedef.runtime.chance import new_seed
from gamedef.runtime.game import LoadedGame

_SETTINGS, _REQUEST = ([field.name for field in fields(each)] for each in (StudySettings, StudyRequest))
_KNOWN = ["players", "options", "engine", *_SETTINGS, *_REQUEST[1:]]
_FLAG_NAMES = {"set": "options", "seat": "seats"}


def simulate(game: Source, **options: Any) -> dict[str, Any]:
    """Play many games, and measure them: `simulate("mine.yaml", games=500, seats={"all": "mcts:50"}, seed=1)`."""
    (loaded,), request = _read([game], options)
    return _study({loaded.name: loaded}, request)


def compare(*sources: Source | Iterable[Source], **options: Any) -> dict[str, Any]:
    """Measure each game as `simulate` does, and test it against the first."""
    games = [game for each in sources for game in _listed(each)]
    if len(games) < 2:
        raise UsageError("name at least two games to compare")
    loaded, request = _read(games, options)
    names = [os.fspath(game) if isinstance(game, str | os.PathLike) else game.name for game in games]
    return _study(dict(zip(labels_of(names), loaded, strict=True)), request)


def sweep(game: Source, vary: str | Iterable[str] | Mapping[str, Any], **options: Any) -> dict[str, Any]:
    """Put the values of an option side by side: `vary="size=5..9"`, or `vary={"size": [5, 7, 9]}`."""
    (loaded,), request = _read([game], options)
    if isinstance(vary, Mapping):
        vary = [f"{name}={','.join(map(_as_typed, _listed(values)))}" for name, values in vary.items()]
    games, baseline = variations(loaded, list(map(str, _listed(vary))))
    return _study(games, request, baseline)


def _read(games: list[Source], options: dict[str, Any]) -> tuple[list[LoadedGame], StudyRequest]:
    given = {}
    for written, value in options.items():
        if (name := _FLAG_NAMES.get(written, written)) not in _KNOWN:
            raise TypeError(f"there is no argument `{written}`: {suggest(written, _KNOWN)}")
        if value is not None:
            given[name] = _value(name, value)
    settings = StudySettings(**{name: given[name] for name in _SETTINGS if name in given})
    request = StudyRequest(settings, **{name: given[name] for name in _REQUEST if name in given})
    if request.csv == STANDARD_OUTPUT:
        raise UsageError("`csv` is the path of a file to write")
    check_request(request)
    return [
        loaded_game(game, given.get("players"), given.get("options"), given.get("engine")) for game in games
    ], request


def _value(name: str, value: Any) -> Any:
    """As the commands' options give it."""
    if name in RANGES:
        low, high = RANGES[name]
        is_whole = hasattr(value, "__index__") and not isinstance(value, bool)
        if not is_whole or value < low or high is not None and value > high:
            raise UsageError(
                f"`{name}` must be a whole number from {low}{f' to {high:,}' if high else ''}, not {value!r}"
            )
        return operator.index(value)
    if name == "seats":
        alone = isinstance(value, type) or isinstance(value, str) and "=" not in value
        return {seat: _bot(who) for seat, who in _pairs(name, {"all": value} if alone else value).items()}
    if name in ("without", "without_each"):
        return tuple(map(str, _listed(value)))
    if name in ("csv", "games_csv", "report"):
        if not isinstance(value, str | os.PathLike):
            raise UsageError(f"`{name}` is the path of a file to write, not {value!r}")
        return os.fspath(value)
    if name == "options":
        return _pairs(name, value)
    return value if name == "players" else _bot(value)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _pairs(name: str, value: Any) -> dict[str, Any]:
    """From a mapping, or from texts as the commands take them."""
    if isinstance(value, Mapping):
        return dict(value)
    parts = [str(text).partition("=") for text in _listed(value)]
    if not all(key and found for key, _, found in parts):
        raise UsageError(f"`{name}` must be a dictionary, or texts such as `NAME=VALUE`, not {value!r}")
    return {key.strip(): found.strip() for key, _, found in parts}


def _bot(who: Any) -> str:
    return f"{who.__module__}:{who.__qualname__}" if isinstance(who, type) else str(who)


def _as_typed(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _study(games: Mapping[str, LoadedGame], request: StudyRequest, baseline: int = 0) -> dict[str, Any]:
    study = planned(games, request, new_seed() if request.seed is None else request.seed)
    try:
        if request.replay:
            return replays_as_json(study.replay(request.replay, progress_lines()))
        with _environment_restored():
            findings = run_study(study, request, baseline, progress_lines())
    except StudyFailed as failure:
        raise GamedefError(f"{failure}\n\nThis was {failure.where}, saved as {save_failed_game(failure)}") from None
    if study.error:
        raise study.error
    if not findings:
        raise KeyboardInterrupt
    for text, path in files_of(findings, request):
        SaveFile.at(path, replace=True).write(text.encode("utf-8", "backslashreplace"))
    plain: dict[str, Any] = json.loads(json.dumps(as_json(findings)))
    return plain


@contextmanager
def _environment_restored() -> Iterator[None]:
    """What is set for workers must not reach the programs that the caller starts later."""
    before = set(os.environ)
    try:
        yield
    finally:
        for name in set(os.environ) - before:
            del os.environ[name]
