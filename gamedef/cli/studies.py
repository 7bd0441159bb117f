"""The commands `simulate`, `compare` and `sweep`."""

import functools
import json
import sys
from collections.abc import Mapping
from dataclasses import fields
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
    setting_options,
    takes_game,
    write_data,
)
from gamedef.cli.failures import EXIT_FAILURE, EXIT_INTERRUPTED, show_diagnostics
from gamedef.cli.quoting import command_line
from gamedef.dsl.diagnostics import printable
from gamedef.lab.settings import (
    BOT_GAMES,
    RANDOM_GAMES,
    RANGES,
    SKILL_GAMES,
    STANDARD_OUTPUT,
    StudyRequest,
    StudySettings,
)

if TYPE_CHECKING:
    from gamedef.lab.findings import Findings
    from gamedef.play.records import Record
    from gamedef.runtime.game import LoadedGame

DEFAULTS = StudySettings()


class WholeNumber(click.IntRange):
    name = "whole number"

    def __init__(self, option: str) -> None:
        super().__init__(*RANGES[option])


_OPTIONS = (
    click.option(
        "--games",
        type=WholeNumber("games"),
        metavar="N",
        help=f"How many games of each variant: {RANDOM_GAMES:,}, or {BOT_GAMES} if a bot thinks.",
    ),
    seat_option,
    click.option(
        "--max-turns",
        type=WholeNumber("max_turns"),
        default=DEFAULTS.max_turns,
        show_default=True,
        metavar="N",
        help="Cut a longer game off, as unfinished.",
    ),
    click.option(
        "--skill-games",
        type=WholeNumber("skill_games"),
        metavar="N",
        help=f"The games of the skill match: up to {SKILL_GAMES} by default, and 0 for no match.",
    ),
    click.option(
        "--strong", default=DEFAULTS.strong, show_default=True, metavar="WHO", help="That match's strong bot."
    ),
    click.option("--weak", default=DEFAULTS.weak, show_default=True, metavar="WHO", help="That match's other seats."),
    click.option(
        "--without",
        metavar="WORDS",
        multiple=True,
        help='Find what a move is worth, such as "buy forge", by denying it to one seat.',
    ),
    click.option(
        "--without-each", metavar="ACTION", multiple=True, help="Do that for each value of an action, and rank them."
    ),
    seed_option,
    click.option("--jobs", type=WholeNumber("jobs"), metavar="J", help="How many cores to use; all by default."),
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
    click.option("--games-csv", metavar="FILE.csv", help="Write a row for each game."),
    click.option(
        "--replay", type=WholeNumber("replay"), metavar="N", help="Only show game N of the study with that --seed."
    ),
    click.option("--report", metavar="FILE.html", help="Write a page with plots, heat maps and sample games."),
)


def study_options(command: Command) -> Command:
    """Adds the shared options, and passes them to the command as one `request`, and `as_json`."""

    @functools.wraps(command)
    def run(**given: Any) -> Any:
        from gamedef.lab.running import check_request

        chosen = StudySettings(**{field.name: given.pop(field.name) for field in fields(StudySettings)})
        request = StudyRequest(chosen, *(given.pop(field.name) for field in fields(StudyRequest)[1:]))
        if given["as_json"] and request.csv == STANDARD_OUTPUT:
            raise click.UsageError("--json and --csv cannot both be printed: write `--csv FILE.csv`")
        check_request(request)
        return command(request=request, **given)

    decorated: Command = run
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


@click.command()
@takes_game
@study_options
def simulate(game: "LoadedGame", request: StudyRequest, as_json: bool) -> None:
    """Play many games, and measure balance, length and skill.

    Every seat is `random` unless --seat says otherwise. A short match between a strong bot and a weak one follows.
    """
    _run_study({game.name: game}, request, as_json)


@click.command()
@click.argument("sources", metavar="GAME GAME...", type=GAME, nargs=-1, required=True)
@setting_options
@study_options
def compare(
    sources: tuple[str, ...],
    players: int | None,
    options: dict[str, str],
    engine: str,
    request: StudyRequest,
    as_json: bool,
) -> None:
    """Say whether variants are fairer, shorter or more skilful.

    Each GAME is measured as by `simulate`, and tested against the first. --players and --set apply to all.
    """
    from gamedef.lab.variations import labels_of
    from gamedef.runtime.game import load_game

    if len(sources) < 2:
        raise click.UsageError("name at least two games to compare")
    loaded = (load_game(source, players, options, engine) for source in sources)
    games = dict(zip(labels_of(sources), loaded, strict=True))
    _run_study(games, request, as_json)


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
def sweep(game: "LoadedGame", vary: tuple[str, ...], request: StudyRequest, as_json: bool) -> None:
    """Put the values of an option side by side.

    Each is measured as by `simulate`, and tested against the game's own value if that is among them, or else the first.
    """
    from gamedef.lab.variations import variations

    games, baseline = variations(game, vary)
    _run_study(games, request, as_json, baseline)


def _run_study(games: Mapping[str, "LoadedGame"], request: StudyRequest, as_json: bool, baseline: int = 0) -> None:
    from gamedef.cli.study_screen import progress_bar
    from gamedef.lab.running import planned, run_study, save_failed_game
    from gamedef.lab.study import StudyFailed

    study = planned(games, request, announce_seed(request.seed))
    try:
        with progress_bar() as progress:
            records = study.replay(request.replay, progress) if request.replay else {}
            findings = None if records else run_study(study, request, baseline, progress)
    except StudyFailed as failure:
        show_diagnostics(str(failure))
        path = save_failed_game(failure)
        show_diagnostics(f"\nThis was {failure.where}. It is saved, and this shows it again:")
        show_diagnostics("  " + command_line("replay", str(path)))
        sys.exit(EXIT_FAILURE)
    if records:
        _show_replays(records, as_json)
    if findings:
        _output(findings, request, as_json)
    if study.error:
        raise study.error
    if study.interrupted:
        what = ": the figures are of the games that were finished" if findings else " before any game was finished"
        click.echo(f"interrupted{what}", err=True)
        sys.exit(EXIT_INTERRUPTED)


def _show_replays(records: Mapping[str, "Record"], as_json: bool) -> None:
    from gamedef.cli.playing import show_record
    from gamedef.lab.exports import replays_as_json

    if as_json:
        click.echo(json.dumps(replays_as_json(records)))
        return
    for label, record in records.items():
        if len(records) > 1:
            click.echo(f"\n{printable(label)}:")
        show_record(record, boards=False, reveal=True)


def _output(findings: "Findings", request: StudyRequest, as_json: bool) -> None:
    from gamedef.cli.study_screen import show_findings
    from gamedef.lab import exports
    from gamedef.lab.running import files_of

    try:
        if as_json:
            click.echo(json.dumps(exports.as_json(findings)))
        elif request.csv == STANDARD_OUTPUT:
            write_data(exports.as_csv(findings))
        else:
            show_findings(findings)
    finally:  # write the files even if standard output is a closed pipe
        for text, path in files_of(findings, request):
            write_data(text, path)
        if request.games_csv:
            click.echo(f"wrote {printable(request.games_csv)}", err=True)
