"""`gamedef draw`: a game's start, or a saved game's last position, as an SVG file."""

import os
from collections import deque

import click

from gamedef.cli.common import GAME, setting_options
from gamedef.dsl.diagnostics import printable
from gamedef.errors import DefinitionError, UsageError
from gamedef.play.records import KIND, read_record
from gamedef.play.storage import SaveFile
from gamedef.runtime.game import GameState, load_game

IS_A_SAVED_GAME = "E008"  # the code of the error for a saved game that is loaded as a definition


@click.command()
@click.argument("source", metavar="GAME_OR_SAVE", type=GAME)
@click.option("-o", "--output", metavar="FILE.svg", help="Where to write it; standard output if absent or `-`.")
@setting_options
def draw(source: str, output: str | None, players: int | None, options: dict[str, str]) -> None:
    """Draw a game's start, or a saved game's last position, as SVG."""
    from gamedef.render import picture_of
    from gamedef.render.svg import picture_svg

    output = None if output == "-" else output
    if output and not output.lower().endswith(".svg"):
        raise UsageError(f"the picture is SVG, so `{printable(output)}` should end in `.svg`")
    picture = (picture_svg(picture_of(_state(source, players, options), None)) + "\n").encode()
    if output:
        SaveFile.at(output, replace=True).write(picture)
        click.echo(f"wrote {printable(output)}", err=True)
    else:
        click.echo(picture, nl=False)


def _state(source: str, players: int | None, options: dict[str, str]) -> GameState:
    try:
        return load_game(source, players, options, "interpreter").start()
    except DefinitionError as error:
        # A long saved game exceeds the size limit for a definition, and so gets another error.
        codes = [diagnostic.code for diagnostic in error.diagnostics]
        if IS_A_SAVED_GAME not in codes and not _looks_like_saved_game(source):
            raise
    if players is not None or options:
        raise UsageError("a saved game has its own players and options: leave out `--players` and `--set`")
    return deque(read_record(source).states(), maxlen=1)[0]


def _looks_like_saved_game(path: str) -> bool:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as file:
        return f'"gamedef": "{KIND}"'.encode() in file.read(200)
