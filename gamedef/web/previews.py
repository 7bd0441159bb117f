"""Jobs that read a definition and describe it for the start page."""

import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from random import Random
from typing import Any

from gamedef.dsl.load import Files
from gamedef.errors import DefinitionError, RuleFault, SettingError
from gamedef.render import picture_of
from gamedef.render.model import Card, Die, Heap, Picture, Thing
from gamedef.render.svg import board_svg, thing_svg
from gamedef.runtime.game import GameState, LoadedGame, load_game
from gamedef.web.dealer import game_of

MOST_MOVES_SHOWN = 40
MOST_SECONDS_OF_PLAY = 0.05
MOST_THINGS_SHOWN = 5


@dataclass(frozen=True)
class Reading:
    """A definition's files and preview, or else its diagnostics."""

    names: tuple[str, ...]  # of the files that were read or blamed
    files: Files = ()
    preview: dict[str, Any] | None = None
    problem: str = ""


def read(source: str, players: int | None, options: dict[str, Any]) -> Reading:
    try:
        try:
            game = load_game(source, players, options, "interpreter")
        except SettingError:  # an edit has taken away what the command line chose
            game = load_game(source, engine="interpreter")
    except DefinitionError as error:
        blamed = tuple(diagnostic.file for diagnostic in error.diagnostics)
        return Reading(blamed, problem="\n\n".join(map(str, error.diagnostics)))
    files = game.definition.document.files
    names = tuple(name for name, _ in files)
    try:
        return Reading(names, files, _preview(game))
    except RuleFault as fault:
        return Reading(names, problem=str(fault))


def preview(files: Files, players: int | None, options: dict[str, Any]) -> dict[str, Any]:
    return _preview(game_of(files, players, options))


def _preview(game: LoadedGame) -> dict[str, Any]:
    program = game.program
    pictures = [picture_of(state, game.players[0]) for state in _sample(game)]
    return {
        "title": game.name,
        "about": program.about,
        "counts": list(program.seating.counts),
        "players": [{"name": seat.name, "piece": thing_svg(seat.piece)} for seat in pictures[-1].seats],
        "options": [asdict(option) for option in program.options.values()],
        "board": board_svg(pictures[-1]),
        "things": []
        if pictures[-1].board
        else [thing_svg(thing) for thing in max(map(_showpieces, pictures), key=len)],
    }


def _sample(game: LoadedGame) -> list[GameState]:
    """A few random moves in, since many boards and most hands start empty."""
    states, rng = [game.start()], Random(1)
    cells = len(game.program.board.names)
    deadline = time.thread_time() + MOST_SECONDS_OF_PLAY
    with suppress(RuleFault):
        while len(states) <= min(MOST_MOVES_SHOWN, cells // 4 + 3 if cells else MOST_MOVES_SHOWN):
            if states[-1].result or time.thread_time() > deadline:
                break
            states.append(states[-1].play(rng.choice(states[-1].moves())))
    return states[-1:] if cells else states[:: -1 - len(states) // 6]


def _showpieces(picture: Picture) -> list[Thing]:
    """Some cards and dice, face up for choice, or else the players' pieces."""
    rows = [*picture.rows, *(row for seat in picture.seats for row in seat.rows)]
    things = [thing.top if isinstance(thing, Heap) else thing for row in rows for thing in row.things]
    found = sorted((thing for thing in things if isinstance(thing, Card | Die)), key=lambda thing: bool(thing.face))
    return [*found[-MOST_THINGS_SHOWN:]] or [picture.seats[0].piece]
