"""Runs a study as the commands and the Python functions both do: checks what is asked, plays, and writes the files."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, nullcontext
from pathlib import Path

from gamedef.bots.seats import is_built_in
from gamedef.dsl.diagnostics import printable
from gamedef.errors import RecordError, UsageError
from gamedef.lab.cluster import ClusterExecutor
from gamedef.lab.exports import as_csv
from gamedef.lab.findings import Findings
from gamedef.lab.game_rows import GameRows
from gamedef.lab.local import LocalExecutor
from gamedef.lab.settings import STANDARD_OUTPUT, StudyRequest
from gamedef.lab.study import Progress, Study, StudyExecutor, StudyFailed
from gamedef.play.storage import SaveFile
from gamedef.runtime.engine import warn_for_workers
from gamedef.runtime.game import LoadedGame

LOG_SECONDS = 5.0


def check_request(request: StudyRequest) -> None:
    """Finds wrong options and unwritable files before any game is played."""
    if request.scheduler is not None and not request.scheduler.strip():
        raise UsageError("--scheduler needs an address, such as tcp://HOST:8786")
    if request.jobs and request.scheduler is not None:
        raise UsageError("--jobs counts this computer's cores, and --scheduler uses a cluster's: choose one")
    if request.csv is not None and request.csv != STANDARD_OUTPUT:
        _check_output_file("--csv", request.csv, ".csv")
    if request.games_csv is not None:
        _check_output_file("--games-csv", request.games_csv, ".csv")
        if request.csv and os.path.realpath(request.csv) == os.path.realpath(request.games_csv):
            raise UsageError("--csv and --games-csv name the same file")
    if request.report is not None:
        _check_output_file("--report", request.report, ".html", ".htm")
    if request.replay is not None and request.seed is None:
        raise UsageError("--replay needs the --seed of the study that played the game")


def _check_output_file(option: str, path: str, *endings: str) -> None:
    if not path.lower().endswith(endings):  # so that a typing mistake cannot overwrite a definition
        raise UsageError(f"`{option} {printable(path)}`: the file's name should end in `{endings[0]}`")
    SaveFile.at(path, replace=True)  # raises an error if it is not an ordinary file
    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.isdir(folder):
        raise UsageError(f"cannot write `{printable(path)}`: its folder does not exist")
    if not os.access(folder, os.W_OK) or os.path.exists(path) and not os.access(path, os.W_OK):
        raise UsageError(f"cannot write `{printable(path)}`: permission denied")


def planned(games: Mapping[str, LoadedGame], request: StudyRequest, seed: int) -> Study:
    study = Study(request.settings, seed)
    for label, game in games.items():
        study.add(label, game)
    return study


def run_study(study: Study, request: StudyRequest, baseline: int, progress: Progress) -> Findings | None:
    """None if it was interrupted before any game was finished. It writes the file of games, and no other."""
    if request.scheduler is None and any(each.game.engine.choice != "interpreter" for each in study.variants):
        warn_for_workers()
    with closing(GameRows(request.games_csv)) if request.games_csv else nullcontext() as rows:
        study.run(_executor(request), progress, rows.add if rows else None)
        if not any(variant.main.totals for variant in study.variants):
            return None
        findings = Findings(study, baseline)
        if rows:
            rows.write(findings.variants, study.seed)
        return findings


def files_of(findings: Findings, request: StudyRequest) -> Iterator[tuple[str, str]]:
    """The text and the path of each other file that is asked for."""
    if request.csv and request.csv != STANDARD_OUTPUT:
        yield as_csv(findings), request.csv
    if request.report:
        from gamedef.lab.report import as_html

        yield as_html(findings), request.report


def save_failed_game(failure: StudyFailed) -> Path:
    title = f"{failure.variant.game.name} fault"
    try:
        file = SaveFile.fresh(title)
    except RecordError:
        file = SaveFile.fresh(title, Path(tempfile.gettempdir()))
    file.write(failure.saved)
    return file.path


def progress_lines() -> Progress:
    """For when standard error is not a terminal."""
    printed = time.monotonic()

    def update(stage: str, done: int, total: int) -> None:
        nonlocal printed
        if time.monotonic() - printed > LOG_SECONDS:
            printed = time.monotonic()
            print(f"{stage}: {done:,} of {total:,}", file=sys.stderr, flush=True)

    return update


def _executor(request: StudyRequest) -> StudyExecutor:
    if request.scheduler is not None:
        return ClusterExecutor(request.scheduler, lambda line: print(line, file=sys.stderr))
    bots = *request.settings.seats.values(), request.settings.strong, request.settings.weak
    is_local = any(who.startswith("__main__:") for who in bots)  # no other process could import it
    return LocalExecutor(1 if is_local else request.jobs, fresh=not all(map(is_built_in, bots)))
