"""Builds the picture of a state for one viewer. Variables are read only through that viewer's `Viewpoint`."""

from collections.abc import Iterable, Iterator
from itertools import islice
from weakref import WeakKeyDictionary

from gamedef.dsl import ir
from gamedef.dsl.load import Definition
from gamedef.play.evaluator import DisplayEvaluator
from gamedef.render.board import BoardBuilder, cell_variable
from gamedef.render.forms import Forms
from gamedef.render.model import Drawable, Picture, Player, Row
from gamedef.render.rows import RowBuilder
from gamedef.render.theme import Theme
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move
from gamedef.runtime.visibility import is_public

MAX_ROWS = 64

_cache: WeakKeyDictionary[Definition, tuple[Theme, Forms]] = WeakKeyDictionary()


def picture_of(state: GameState, player: str | None, *, reveal: bool = False, marked: Iterable[str] = ()) -> Picture:
    """What a player, or with None an onlooker, sees. `reveal` shows secrets too; `marked` names cells to highlight."""
    game, program, display = state.game, state.game.program, state.game.definition.display
    evaluator = DisplayEvaluator(state.viewpoint(game.viewer(player, reveal)), state.me, game.viewer(player))
    theme, forms = _theme_and_forms(game.definition)
    row_builder = RowBuilder(evaluator, theme, forms)
    variables = _default_variables(game.definition, forms)

    def rows(seat: int | None) -> Iterator[Row]:
        for item in display.show if seat is None else display.show_each:
            yield from row_builder.item_rows(item, seat)
        for variable in variables:
            per_player = bool(variable.per) and variable.per[0].words is program.player_type.words
            if per_player == (seat is not None):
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
        )
        for seat, name in enumerate(program.players)
    )
    shared = tuple(islice(rows(None), MAX_ROWS))
    if not program.board.grid:
        return Picture(program.name, None, shared, players, ())
    board_builder = BoardBuilder(state, evaluator, theme)
    return Picture(program.name, board_builder.build(set(marked)), shared, players, board_builder.legend())


def drawable_of(state: GameState, move: Move, index: int) -> Drawable:
    """One of a move's arguments as a die, a card, a piece or a label, for a button."""
    theme, forms = _theme_and_forms(state.game.definition)
    argument = move.arguments[index]
    return theme.drawable(argument.type, argument.value, forms.of_parameter(argument.parameter))


def _theme_and_forms(definition: Definition) -> tuple[Theme, Forms]:
    if definition not in _cache:
        program = definition.program
        _cache[definition] = Theme(program, definition.display.looks), Forms(program, definition.document)
    return _cache[definition]


def _default_variables(definition: Definition, forms: Forms) -> list[ir.Variable]:
    """The variables that are shown beside the board by default. If none holds dice, the last roll is shown too."""
    variables, display = definition.program.variables, definition.display
    on_board = cell_variable(definition.program) if display.layers is None else None
    shown = [v for v in variables if v.role == "state" and v.name in display.unlisted and v is not on_board]
    if display.show or display.show_each or any(forms.of_variable(variable) == "dice" for variable in shown):
        return shown
    return [v for v in variables if v.role == "last" and is_public(v) and forms.of_variable(v) == "dice"] + shown
