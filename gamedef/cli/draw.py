"""`gamedef draw`: a game's start, or a saved game's last position, as an SVG file."""

import os
from collections import deque

import click

from gamedef.cli.common import GAME, output_option, setting_options, write_data
from gamedef.errors import DefinitionError, UsageError
from gamedef.play.records import KIND, read_record
from gamedef.runtime.game import GameState, load_game

IS_A_SAVED_GAME = "E008"  # the code of the error for a saved game that is loaded as a definition


@click.command()
@click.argument("source", metavar="GAME_OR_SAVE", type=GAME)
@output_option(".svg")
@setting_options
def draw(source: str, output: str | None, players: int | None, options: dict[str, str]) -> None:
    """Draw a game's start, or a saved game's last position, as SVG."""
    from gamedef.render import picture_of
    from gamedef.render.svg import picture_svg

    write_data(picture_svg(picture_of(_state(source, players, options), None)) + "\n", output)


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
