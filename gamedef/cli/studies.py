"""The commands `simulate`, `compare` and `sweep`."""

import functools
import json
import os
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gamedef.cli.common import (
    GAME,
    STANDARD_OUTPUT,
    Command,
    announce_seed,
    engine_option,
    json_option,
    seat_option,
    seed_option,
    setting_options,
    takes_game,
    write_data,
)
from gamedef.cli.failures import EXIT_FAILURE, EXIT_INTERRUPTED, show_diagnostics
from gamedef.cli.quoting import command_line
from gamedef.dsl.diagnostics import printable
from gamedef.errors import RecordError, UsageError
from gamedef.lab.settings import BOT_GAMES, RANDOM_GAMES, SKILL_GAMES, StudySettings
from gamedef.play.storage import SaveFile

if TYPE_CHECKING:
    from gamedef.lab.findings import Findings
    from gamedef.lab.study import StudyExecutor, StudyFailed
    from gamedef.runtime.game import LoadedGame

MAX_JOBS = 1_024
DEFAULTS = StudySettings()


@dataclass(frozen=True)
class StudyRequest:
    """The options that the three commands share."""

    settings: StudySettings
    seed: int | None
    jobs: int | None
    scheduler: str | None
    as_json: bool
    csv: str | None
    report: str | None


class WholeNumber(click.IntRange):
    name = "whole number"


_OPTIONS = (
    click.option(
        "--games",
        type=WholeNumber(1),
        metavar="N",
        help=f"How many games of each variant: {RANDOM_GAMES:,}, or {BOT_GAMES} if a bot thinks.",
    ),
    seat_option,
    click.option(
        "--max-turns",
        type=WholeNumber(1),
        default=DEFAULTS.max_turns,
        show_default=True,
        metavar="N",
        help="Cut a longer game off, as unfinished.",
    ),
    click.option(
        "--skill-games",
        type=WholeNumber(0),
        metavar="N",
        help=f"The games of the skill match: up to {SKILL_GAMES} by default, and 0 for no match.",
    ),
    click.option(
        "--strong", default=DEFAULTS.strong, show_default=True, metavar="WHO", help="That match's strong bot."
    ),
    click.option("--weak", default=DEFAULTS.weak, show_default=True, metavar="WHO", help="That match's other seats."),
    seed_option,
    click.option("--jobs", type=WholeNumber(1, MAX_JOBS), metavar="J", help="How many cores to use; all by default."),
    click.option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster there."),
    engine_option,
    json_option,
    click.option(
        "--csv",
        is_flag=False,
        flag_value=STANDARD_OUTPUT,
        metavar="[FILE.csv]",
        help="Print CSV, or write it to a file.",
    ),
    click.option("--report", metavar="FILE.html", help="Write a page with plots, heat maps and sample games."),
)


def study_options(command: Command) -> Command:
    """Adds the shared options, and passes them to the command as one `request`."""

    @functools.wraps(command)
    def run(**given: Any) -> Any:
        chosen = StudySettings(**{field.name: given.pop(field.name) for field in fields(StudySettings)})
        request = StudyRequest(chosen, *(given.pop(field.name) for field in fields(StudyRequest)[1:]))
        _check(request)
        return command(request=request, **given)

    decorated: Command = run
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


@click.command()
@takes_game
@study_options
def simulate(game: "LoadedGame", request: StudyRequest) -> None:
    """Play many games, and measure balance, length and skill.

    Every seat is `random` unless --seat says otherwise. A short match between a strong bot and a weak one follows.
    """
    _run_study({game.name: game}, request)


@click.command()
@click.argument("sources", metavar="GAME GAME...", type=GAME, nargs=-1, required=True)
@setting_options
@study_options
def compare(
    sources: tuple[str, ...], players: int | None, options: dict[str, str], engine: str, request: StudyRequest
) -> None:
    """Say whether variants are fairer, shorter or more skilful.

    Each GAME is measured as by `simulate`, and tested against the first. --players and --set apply to all.
    """
    from gamedef.lab.variations import by_label
    from gamedef.runtime.game import load_game

    if len(sources) < 2:
        raise click.UsageError("name at least two games to compare")
    games = {label: load_game(source, players, options, engine) for label, source in by_label(sources).items()}
    _run_study(games, request)


@click.command()
@takes_game
@click.option(
    "--vary",
    metavar="NAME=VALUES",
    multiple=True,
    required=True,
    help="What `--set` takes, or `players`, and its values: 1..5 or A,B,C. Repeat it for every combination.",
)
@study_options
def sweep(game: "LoadedGame", vary: tuple[str, ...], request: StudyRequest) -> None:
    """Put the values of an option side by side.

    Each is measured as by `simulate`, and tested against the game's own value if that is among them, or else the first.
    """
    from gamedef.lab.variations import variations

    games, baseline = variations(game, vary)
    _run_study(games, request, baseline)


def _check(request: StudyRequest) -> None:
    """Finds wrong options and unwritable files before any game is played."""
    if request.as_json and request.csv == STANDARD_OUTPUT:
        raise click.UsageError("--json and --csv cannot both be printed: write `--csv FILE.csv`")
    if request.scheduler is not None and not request.scheduler.strip():
        raise click.UsageError("--scheduler needs an address, such as tcp://HOST:8786")
    if request.jobs and request.scheduler is not None:
        raise click.UsageError("--jobs counts this computer's cores, and --scheduler uses a cluster's: choose one")
    if request.csv is not None and request.csv != STANDARD_OUTPUT:
        _check_output_file("--csv", request.csv, ".csv")
    if request.report is not None:
        _check_output_file("--report", request.report, ".html", ".htm")


def _check_output_file(option: str, path: str, *endings: str) -> None:
    if not path.lower().endswith(endings):  # so that a typing mistake cannot overwrite a definition
        raise UsageError(f"`{option} {printable(path)}`: the file's name should end in `{endings[0]}`")
    SaveFile.at(path, replace=True)  # raises an error if it is not an ordinary file
    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.isdir(folder):
        raise UsageError(f"cannot write `{printable(path)}`: its folder does not exist")
    if not os.access(folder, os.W_OK) or os.path.exists(path) and not os.access(path, os.W_OK):
        raise UsageError(f"cannot write `{printable(path)}`: permission denied")


def _run_study(games: Mapping[str, "LoadedGame"], request: StudyRequest, baseline: int = 0) -> None:
    from gamedef.cli.study_screen import progress_bar
    from gamedef.lab.findings import Findings
    from gamedef.lab.study import Study, StudyFailed
    from gamedef.runtime.engine import warn_for_workers

    study = Study(request.settings, announce_seed(request.seed))
    for label, game in games.items():
        study.add(label, game)
    if request.scheduler is None and any(game.engine.choice != "interpreter" for game in games.values()):
        warn_for_workers()
    try:
        with progress_bar() as progress:
            study.run(_executor(request), progress)
    except StudyFailed as failure:
        _report_failure(failure)
        sys.exit(EXIT_FAILURE)
    played = any(variant.main.totals for variant in study.variants)
    if played:
        _output(Findings(study, baseline), request)
    if study.error:
        raise study.error
    if study.interrupted:
        what = ": the figures are of the games that were finished" if played else " before any game was finished"
        click.echo(f"interrupted{what}", err=True)
        sys.exit(EXIT_INTERRUPTED)


def _executor(request: StudyRequest) -> "StudyExecutor":
    from gamedef.bots.seats import is_built_in
    from gamedef.lab.cluster import ClusterExecutor
    from gamedef.lab.local import LocalExecutor

    if request.scheduler is None:
        bots = *request.settings.seats.values(), request.settings.strong, request.settings.weak
        return LocalExecutor(request.jobs, fresh=not all(map(is_built_in, bots)))
    return ClusterExecutor(request.scheduler, functools.partial(click.echo, err=True))


def _output(findings: "Findings", request: StudyRequest) -> None:
    from gamedef.cli.study_screen import show_findings
    from gamedef.lab.exports import as_csv, as_json

    try:
        if request.as_json:
            click.echo(json.dumps(as_json(findings)))
        elif request.csv == STANDARD_OUTPUT:
            write_data(as_csv(findings))
        else:
            show_findings(findings)
    finally:  # write the files even if standard output is a closed pipe
        if request.csv and request.csv != STANDARD_OUTPUT:
            write_data(as_csv(findings), request.csv)
        if request.report:
            from gamedef.lab.report import as_html

            write_data(as_html(findings), request.report)


def _report_failure(failure: "StudyFailed") -> None:
    show_diagnostics(str(failure))
    title = f"{failure.variant.game.name} fault"
    try:
        file = SaveFile.fresh(title)
    except RecordError:
        file = SaveFile.fresh(title, Path(tempfile.gettempdir()))
    file.write(failure.saved)
    show_diagnostics(f"\nThis was {failure.where}. It is saved, and this shows it again:")
    show_diagnostics("  " + command_line("replay", str(file.path)))
