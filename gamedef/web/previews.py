"""Jobs that load a definition and describe it for the start page."""

import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from random import Random
from typing import Any

from gamedef.dsl.load import Files, sorted_diagnostics
from gamedef.dsl.warnings import warnings_of
from gamedef.errors import DefinitionError, RuleFault, SettingError
from gamedef.play.rulebook import rulebook
from gamedef.render import picture_of
from gamedef.render.model import Card, Die, Drawable, Heap, Picture
from gamedef.render.svg import board_svg, drawable_svg
from gamedef.runtime.game import GameState, LoadedGame, load_game
from gamedef.web.matches import game_of

MAX_SAMPLE_MOVES = 40
MAX_SAMPLE_SECONDS = 0.05
MAX_DRAWABLES = 5


@dataclass(frozen=True)
class LoadResult:
    """A definition's files and preview, or else its diagnostics."""

    file_names: tuple[str, ...]  # of the files that were read, or that a diagnostic names
    files: Files = ()
    preview: dict[str, Any] | None = None
    problem: str = ""
    warnings: str = ""  # those that `validate` finds without playing


def load(source: str, players: int | None, options: dict[str, Any], warn: bool) -> LoadResult:
    try:
        try:
            game = load_game(source, players, options, "interpreter")
        except SettingError:  # after an edit, the command line's `--players` or `--set` is no longer valid
            game = load_game(source, engine="interpreter")
    except DefinitionError as error:
        names = tuple(diagnostic.file for diagnostic in error.diagnostics)
        return LoadResult(names, problem="\n\n".join(map(str, error.diagnostics)))
    files = game.definition.document.files
    names = tuple(name for name, _ in files)
    warnings = sorted_diagnostics(list(warnings_of(game.definition))) if warn else []
    try:
        return LoadResult(names, files, _preview(game), warnings="\n\n".join(map(str, warnings)))
    except RuleFault as fault:
        return LoadResult(names, problem=str(fault))


def preview(files: Files, players: int | None, options: dict[str, Any]) -> dict[str, Any]:
    return _preview(game_of(files, players, options))


def _preview(game: LoadedGame) -> dict[str, Any]:
    program = game.program
    pictures = [picture_of(state, game.players[0]) for state in _sample_states(game)]
    drawables = [] if pictures[-1].board else max(map(_typical_drawables, pictures), key=len)
    return {
        "title": game.name,
        "about": program.about,
        "rules": list(map(asdict, rulebook(game))),
        "counts": list(program.seating.counts),
        "players": [{"name": seat.name, "piece": drawable_svg(seat.piece)} for seat in pictures[-1].players],
        "options": [asdict(option) for option in program.options.values()],
        "board": board_svg(pictures[-1]),
        "things": list(map(drawable_svg, drawables)),
    }


def _sample_states(game: LoadedGame) -> list[GameState]:
    """Plays a few random moves, since many boards and most hands start empty."""
    states, rng = [game.start()], Random(1)
    cells = len(game.program.board.names)
    moves = min(MAX_SAMPLE_MOVES, cells // 4 + 3) if cells else MAX_SAMPLE_MOVES
    deadline = time.thread_time() + MAX_SAMPLE_SECONDS
    with suppress(RuleFault):
        while len(states) <= moves and not states[-1].result and time.thread_time() <= deadline:
            states.append(states[-1].play(rng.choice(states[-1].moves())))
    return states[-1:] if cells else states[:: -1 - len(states) // 6]  # without a board, up to six, latest first


def _typical_drawables(picture: Picture) -> list[Drawable]:
    """Some cards and dice, preferably face up, or else the first player's piece."""
    rows = [*picture.rows, *(row for seat in picture.players for row in seat.rows)]
    shown = [item.top if isinstance(item, Heap) else item for row in rows for item in row.drawables]
    shown = [replace(item, place=None) if isinstance(item, Card) else item for item in shown]
    found = sorted((item for item in shown if isinstance(item, Card | Die)), key=lambda item: bool(item.face))
    return [*found[-MAX_DRAWABLES:]] or [picture.players[0].piece]
