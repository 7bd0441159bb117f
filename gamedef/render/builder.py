"""Builds the picture of a state for one viewer. Variables are read only through that viewer's `Viewpoint`."""

from collections.abc import Iterable, Iterator
from itertools import islice
from weakref import WeakKeyDictionary

from gamedef.dsl import ir
from gamedef.dsl.load import Definition
from gamedef.play.evaluator import DisplayEvaluator
from gamedef.render.board import BoardBuilder, cell_variables
from gamedef.render.forms import Forms
from gamedef.render.model import Board, Drawable, Picture, Player, Row
from gamedef.render.rows import RowBuilder
from gamedef.render.sources import Sources
from gamedef.render.theme import Theme
from gamedef.runtime.game import GameState, LoadedGame
from gamedef.runtime.moves import Move, item_type, word_parameters
from gamedef.runtime.visibility import is_public

MAX_ROWS = 64

_cache: WeakKeyDictionary[Definition, tuple[Theme, Forms, Sources]] = WeakKeyDictionary()


def picture_of(state: GameState, player: str | None, *, reveal: bool = False, marked: Iterable[str] = ()) -> Picture:
    """What a player, or with None an onlooker, sees. `reveal` shows secrets too; `marked` names cells to highlight."""
    game, program, display = state.game, state.game.program, state.game.definition.display
    evaluator = DisplayEvaluator(state.viewpoint(game.viewer(player, reveal)), state.me, game.viewer(player))
    theme, forms, sources = _inferred(game.definition)
    row_builder = RowBuilder(evaluator, display, theme, forms, sources)
    teams = tuple(program.teams) if len(program.teams) > 1 else ()  # what a lone team has is everyone's
    team_of = {seat: at for at, team in enumerate(teams) for seat in program.teams[team]}
    variables = _default_variables(game.definition, forms)

    def rows(seat: int | None) -> Iterator[Row]:
        for item in display.show if seat is None else display.show_each:
            yield from row_builder.item_rows(item, seat)
        for variable in variables:
            owners = variable.per[0].words if variable.per else None
            if teams and owners and (owners.name, owners.labels) == ("team", teams):
                yield from () if seat is None else row_builder.variable_rows(variable, team_of[seat], "team ")
            elif (owners is program.player_type.words) == (seat is not None):
                yield from row_builder.variable_rows(variable, seat)

    result = state.result
    players = tuple(
        Player(
            name,
            theme.players[seat],
            tuple(islice(rows(seat), MAX_ROWS)),
            to_move=result is None and seat == state.me,
            winner=result is not None and name in result.winners,
            is_viewer=name == player,
            team=teams[team_of[seat]] if teams else "",
        )
        for seat, name in enumerate(program.players)
    )
    shared = tuple(islice(rows(None), MAX_ROWS))
    if not program.board.grid:
        return Picture(program.name, None, shared, players, ())
    board_builder = BoardBuilder(state, evaluator, theme)
    return Picture(program.name, board_builder.build(set(marked)), shared, players, board_builder.legend())


def bare_board_of(game: LoadedGame) -> Board | None:
    """The board without its pieces, or anything else that changes in play. None if the game has no board."""
    if not game.program.board.grid:
        return None
    state = game.start()
    evaluator = DisplayEvaluator(state.viewpoint(None), state.me, None)
    return BoardBuilder(state, evaluator, _inferred(game.definition)[0], bare=True).build(set())


def drawable_of(state: GameState, move: Move, index: int) -> Drawable:
    """One of a move's items as a die, a card, a piece or a label, for a button."""
    theme, forms, _ = _inferred(state.game.definition)
    parameter = word_parameters(move.action)[index]
    return theme.drawable(item_type(parameter), move.items[index], forms.of_parameter(parameter))


def _inferred(definition: Definition) -> tuple[Theme, Forms, Sources]:
    if definition not in _cache:
        program = definition.program
        theme = Theme(program, definition.display.looks)
        _cache[definition] = theme, Forms(program, definition.document), Sources(program)
    return _cache[definition]


def _default_variables(definition: Definition, forms: Forms) -> list[ir.Variable]:
    """The variables that are shown beside the board by default. If none holds dice, the last roll is shown too."""
    variables, display = definition.program.variables, definition.display
    on_board = cell_variables(definition.program) if display.layers is None else []
    shown = [v for v in variables if v.role == "state" and v.name in display.unlisted and v not in on_board]
    if display.show or display.show_each or any(forms.of_variable(variable) == "dice" for variable in shown):
        return shown
    return [v for v in variables if v.role == "last" and is_public(v) and forms.of_variable(v) == "dice"] + shown
