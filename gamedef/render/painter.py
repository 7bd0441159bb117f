"""From a state and a viewer to a picture."""

from collections.abc import Iterable, Iterator
from itertools import islice
from weakref import WeakKeyDictionary

from gamedef.dsl import ir
from gamedef.dsl.display import Display
from gamedef.dsl.load import Definition
from gamedef.render.board import BoardPainter, labelled_variables
from gamedef.render.components import Components
from gamedef.render.model import Picture, Row, Seat, Thing
from gamedef.render.rows import RowPainter
from gamedef.render.sight import Sight
from gamedef.render.wardrobe import Wardrobe
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move
from gamedef.runtime.visibility import is_public

MOST_ROWS = 64

_prepared: WeakKeyDictionary[Definition, tuple[Wardrobe, Components]] = WeakKeyDictionary()


def picture_of(state: GameState, viewer: str | None, *, reveal: bool = False, marked: Iterable[str] = ()) -> Picture:
    """What a player, or with None an onlooker, sees. `reveal` shows secrets too; `marked` names cells to shade."""
    sight, display = Sight(state, viewer, reveal), state.game.definition.display
    wardrobe, components = _prepare(state.game.definition)
    painter = RowPainter(sight, wardrobe, components)
    unlisted = _unlisted(sight, display, components)

    def rows(seat: int | None) -> Iterator[Row]:
        for item in display.show if seat is None else display.show_each:
            yield from painter.item(item, seat)
        for variable in unlisted:
            if (seat is not None) == any(index.words is sight.program.player_type.words for index in variable.per[:1]):
                yield from painter.variable(variable, seat)

    result = state.result
    seats = tuple(
        Seat(
            name,
            wardrobe.players[seat],
            tuple(islice(rows(seat), MOST_ROWS)),
            to_move=result is None and seat == state.me,
            winner=result is not None and name in result.winners,
            viewing=name == viewer,
        )
        for seat, name in enumerate(sight.program.players)
    )
    shared = tuple(islice(rows(None), MOST_ROWS))
    if not sight.program.board.grid:
        return Picture(sight.program.name, None, shared, seats, ())
    board = BoardPainter(sight, display, wardrobe)
    return Picture(sight.program.name, board.board(seats, marked), shared, seats, board.legend())


def thing_of(state: GameState, move: Move, parameter: int) -> Thing:
    """One of a move's parameters as a die, a card, a piece or a word, for a button."""
    wardrobe, components = _prepare(state.game.definition)
    argument = move.arguments[parameter]
    return wardrobe.thing(argument.type, argument.value, components.of_parameter(argument.parameter))


def _prepare(definition: Definition) -> tuple[Wardrobe, Components]:
    if definition not in _prepared:
        program = definition.program
        _prepared[definition] = Wardrobe(program, definition.display.looks), Components(program, definition.document)
    return _prepared[definition]


def _unlisted(sight: Sight, display: Display, components: Components) -> list[ir.Variable]:
    """The variables shown by default. Where none of them holds dice, the last roll is shown too."""
    variables, on_board = sight.program.variables, labelled_variables(sight, display)
    shown = [v for v in variables if v.role == "state" and v.name in display.unlisted and v not in on_board]
    if display.show or display.show_each or any(components.of_variable(variable) == "dice" for variable in shown):
        return shown
    rolls = (v for v in variables if v.role == "last" and is_public(v))
    return [*(variable for variable in rolls if components.of_variable(variable) == "dice"), *shown]
