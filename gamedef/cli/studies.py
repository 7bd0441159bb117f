"""The commands `simulate`, `compare` and `sweep`."""

import functools
import json
import os
import shlex
import sys
import tempfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gamedef.cli.common import (
    GAME,
    Command,
    announce_seed,
    engine_option,
    json_option,
    seat_option,
    seed_option,
    settings,
    takes_game,
)
from gamedef.cli.failures import AT_FAULT, INTERRUPTED, show_diagnostics
from gamedef.dsl.diagnostics import printable
from gamedef.errors import RecordError, UsageError
from gamedef.lab import settings as defaults
from gamedef.lab.settings import Settings
from gamedef.play.storage import SaveFile

if TYPE_CHECKING:
    from gamedef.lab.findings import Findings
    from gamedef.lab.study import GameFailed, Pool
    from gamedef.runtime.game import LoadedGame

STANDARD_OUTPUT = "-"
MOST_JOBS = 1_024


@dataclass(frozen=True)
class Request:
    settings: Settings
    seed: int | None
    jobs: int | None
    scheduler: str | None
    as_json: bool
    csv: str | None
    report: str | None


class Count(click.IntRange):
    name = "whole number"


_OPTIONS = (
    click.option(
        "--games",
        type=Count(1),
        metavar="N",
        help=f"How many games of each variant: {defaults.RANDOM_GAMES:,}, or {defaults.BOT_GAMES} if a bot thinks.",
    ),
    seat_option,
    click.option(
        "--max-turns",
        type=Count(1),
        default=defaults.MAX_TURNS,
        show_default=True,
        metavar="N",
        help="Cut a longer game off, as unfinished.",
    ),
    click.option(
        "--skill-games",
        type=Count(0),
        metavar="N",
        help=f"The games of the skill match: up to {defaults.SKILL_GAMES} by default, and 0 for no match.",
    ),
    click.option(
        "--strong", default=defaults.STRONG, show_default=True, metavar="WHO", help="That match's strong bot."
    ),
    click.option("--weak", default=defaults.WEAK, show_default=True, metavar="WHO", help="That match's other seats."),
    seed_option,
    click.option("--jobs", type=Count(1, MOST_JOBS), metavar="J", help="How many cores to use; all by default."),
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
    """Adds the options that the three commands share, passed as one `request`."""

    @functools.wraps(command)
    def run(**given: Any) -> Any:
        chosen = Settings(**{field.name: given.pop(field.name) for field in fields(Settings)})
        request = Request(chosen, *(given.pop(field.name) for field in fields(Request)[1:]))
        _check(request)
        return command(request=request, **given)

    decorated: Command = run
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


@click.command()
@takes_game
@study_options
def simulate(game: "LoadedGame", request: Request) -> None:
    """Play many games, and measure balance, length and skill.

    Every seat is `random` unless --seat says otherwise. A short match between a strong bot and a weak one follows.
    """
    _study({game.name: game}, request)


@click.command()
@click.argument("sources", metavar="GAME GAME...", type=GAME, nargs=-1, required=True)
@settings
@study_options
def compare(
    sources: tuple[str, ...], players: int | None, options: dict[str, str], engine: str, request: Request
) -> None:
    """Say whether variants are fairer, shorter or more skilful.

    Each GAME is measured as by `simulate`, and tested against the first. --players and --set apply to all.
    """
    from gamedef.runtime.game import load_game

    if len(sources) < 2:
        raise click.UsageError("name at least two games to compare")
    _study(
        {label: load_game(source, players, options, engine) for label, source in _labelled(sources).items()}, request
    )


@click.command()
@takes_game
@click.option(
    "--vary",
    metavar="NAME=VALUES",
    multiple=True,
    required=True,
    help="An option, or `players`, and its values: 1..5 or A,B,C. Repeat it for every combination.",
)
@study_options
def sweep(game: "LoadedGame", vary: tuple[str, ...], request: Request) -> None:
    """Put the values of an option side by side.

    Each is measured as by `simulate`, and tested against the game's own value if that is among them, or else the first.
    """
    from gamedef.lab.variations import variations

    games, baseline = variations(game, vary)
    _study(games, request, baseline)


def _labelled(sources: tuple[str, ...]) -> dict[str, str]:
    """By the shortest names that tell them apart."""
    stems = [Path(source).stem or source for source in sources]
    names = stems if len(set(stems)) == len(set(sources)) else list(sources)
    counts = Counter(names)
    return {
        f"{name} #{at}" if counts[name] > 1 else name: source
        for at, (name, source) in enumerate(zip(names, sources, strict=True), 1)
    }


def _check(request: Request) -> None:
    """Before the games are played, so that none is played in vain."""
    if request.as_json and request.csv == STANDARD_OUTPUT:
        raise click.UsageError("--json and --csv cannot both be printed: write `--csv FILE.csv`")
    if request.scheduler is not None and not request.scheduler.strip():
        raise click.UsageError("--scheduler needs an address, such as tcp://HOST:8786")
    if request.jobs and request.scheduler is not None:
        raise click.UsageError("--jobs counts this computer's cores, and --scheduler uses a cluster's: choose one")
    csv = None if request.csv == STANDARD_OUTPUT else request.csv
    for option, path, endings in (("--csv", csv, (".csv",)), ("--report", request.report, (".html", ".htm"))):
        if path is None:
            continue
        if not path.lower().endswith(endings):  # nor can a slip then write over a definition
            raise UsageError(f"`{option} {printable(path)}`: the file's name should end in `{endings[0]}`")
        SaveFile.at(path, replace=True)
        folder = os.path.dirname(os.path.realpath(path))
        if not os.path.isdir(folder):
            raise UsageError(f"cannot write `{printable(path)}`: its folder does not exist")
        if not os.access(folder, os.W_OK) or os.path.exists(path) and not os.access(path, os.W_OK):
            raise UsageError(f"cannot write `{printable(path)}`: permission denied")


def _study(games: Mapping[str, "LoadedGame"], request: Request, baseline: int = 0) -> None:
    from gamedef.cli.study_screen import progress_bar
    from gamedef.lab.findings import Findings
    from gamedef.lab.study import GameFailed, Study

    study = Study(request.settings, announce_seed(request.seed))
    for label, game in games.items():
        study.add(label, game)
    try:
        with progress_bar() as progress:
            study.run(_pool(request), progress)
    except GameFailed as failure:
        _report_failure(failure)
        sys.exit(AT_FAULT)
    played = any(variant.tally for variant in study.variants)
    if played:
        _deliver(Findings(study, baseline), request)
    if study.trouble:
        raise study.trouble
    if study.interrupted:
        what = ": the figures are of the games that were finished" if played else " before any game was finished"
        click.echo(f"interrupted{what}", err=True)
        sys.exit(INTERRUPTED)


def _pool(request: Request) -> "Pool":
    from gamedef.bots.seats import is_built_in
    from gamedef.lab.cluster import Cluster
    from gamedef.lab.cores import Cores

    if request.scheduler is None:
        bots = *request.settings.seats.values(), request.settings.strong, request.settings.weak
        return Cores(request.jobs, fresh=not all(map(is_built_in, bots)))
    return Cluster(request.scheduler, functools.partial(click.echo, err=True))


def _deliver(findings: "Findings", request: Request) -> None:
    from gamedef.cli.study_screen import show
    from gamedef.lab.exports import as_csv, as_json

    try:
        if request.as_json:
            click.echo(json.dumps(as_json(findings)))
        elif request.csv == STANDARD_OUTPUT:
            click.echo(as_csv(findings), nl=False)
        else:
            show(findings)
    finally:  # a closed pipe does not cost the files
        if request.csv and request.csv != STANDARD_OUTPUT:
            _write(request.csv, as_csv(findings))
        if request.report:
            from gamedef.lab.report import as_html

            _write(request.report, as_html(findings))


def _write(path: str, text: str) -> None:
    SaveFile.at(path, replace=True).write(text.encode("utf-8", "backslashreplace"))
    click.echo(f"wrote {printable(path)}", err=True)


def _report_failure(failure: "GameFailed") -> None:
    show_diagnostics(str(failure))
    title = f"{failure.variant.game.name} fault"
    try:
        file = SaveFile.fresh(title)
    except RecordError:
        file = SaveFile.fresh(title, Path(tempfile.gettempdir()))
    file.write(failure.saved)
    show_diagnostics(f"\nThis was {failure.where}. It is saved, and this shows it again:")
    show_diagnostics(f"  gamedef replay {shlex.quote(str(file.path))}")
