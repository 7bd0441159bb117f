"""`gamedef draw`: a game's start, or a saved game's last position, as an SVG file."""

import os
from collections import deque
from typing import TYPE_CHECKING

import click

from gamedef.cli.common import GAME, settings
from gamedef.dsl.diagnostics import printable
from gamedef.errors import DefinitionError, UsageError

if TYPE_CHECKING:
    from gamedef.runtime.game import GameState

IS_A_SAVED_GAME = "E008"


@click.command()
@click.argument("source", metavar="GAME_OR_SAVE", type=GAME)
@click.option("-o", "--output", metavar="FILE.svg", help="Where to write it; standard output if absent or `-`.")
@settings
def draw(source: str, output: str | None, players: int | None, options: dict[str, str]) -> None:
    """Draw a game's start, or a saved game's last position, as SVG."""
    from gamedef.play.storage import SaveFile
    from gamedef.render import picture_of
    from gamedef.render.svg import table_svg

    to_file = output not in (None, "-")
    if output and to_file and not output.lower().endswith(".svg"):
        raise UsageError(f"the picture is SVG, so `{printable(output)}` should end in `.svg`")
    picture = (table_svg(picture_of(_state(source, players, options), None)) + "\n").encode()
    if output and to_file:
        SaveFile.at(output, replace=True).write(picture)
        click.echo(f"wrote {printable(output)}", err=True)
    else:
        click.echo(picture, nl=False)


def _state(source: str, players: int | None, options: dict[str, str]) -> "GameState":
    from gamedef.play.records import read_record
    from gamedef.runtime.game import load_game

    try:
        return load_game(source, players, options, "interpreter").start()
    except DefinitionError as error:
        # A long saved game is past the limit for a definition before it is known for what it is.
        codes = [diagnostic.code for diagnostic in error.diagnostics]
        if IS_A_SAVED_GAME not in codes and not _starts_as_saved_game(source):
            raise
    if players is not None or options:
        raise UsageError("a saved game has its own players and options: leave out `--players` and `--set`")
    return deque(read_record(source).states(), maxlen=1)[0]


def _starts_as_saved_game(path: str) -> bool:
    from gamedef.play.records import KIND

    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as file:
        return f'"gamedef": "{KIND}"'.encode() in file.read(200)
