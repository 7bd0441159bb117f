"""What one viewer may know of a state and of the moves before it. A viewer is a seat, or None for an onlooker."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from gamedef.dsl import ir
from gamedef.dsl.program import Decide, Position, Program
from gamedef.dsl.types import BagOf, Scalar, bits, plain, size_of, spell
from gamedef.interpreter.secrecy import sees

if TYPE_CHECKING:
    from gamedef.state import Played, State

CHANCE = "<chance>"  # no player can have this name
HIDDEN = "?"


def view(state: "State", viewer: int | None) -> dict[str, Any]:
    program, position, result = state._game._program, state._position, state.result
    step = program.steps[state._step]
    choosing = isinstance(step, Decide) and not step.chance and viewer == state._me
    return {
        "player": None if viewer is None else program.players[viewer],
        "to_move": state.to_move,
        "me": None if result else program.players[state._me],
        "phase": step.phase.label if isinstance(step, Decide) else None,
        "board": _board(program, position),
        "state": {
            variable.name: _nested(variable.per, _entries(variable, position, viewer))
            for variable in program.variables
            if variable.role == "state"
        },
        "moves": [str(move) for move in state.moves()] if choosing else [],
        "result": result
        and {
            "winners": list(result.winners),
            "draw": result.draw,
            "returns": list(result.returns),
            "reason": result.reason,
        },
    }


def pending_picks(state: "State") -> int:
    """How many of the latest moves are picks of a `together` phase, not yet shown."""
    program = state._game._program
    step = program.steps[state._step]
    return state._position.values[program.picks.offset] if isinstance(step, Decide) and step.together else 0


def masked(state: "State", latest: Sequence["Played"], viewer: int | None) -> list[str]:
    """The words that a viewer has seen of a run of moves, which ends with the one that led to `state`."""
    program, pending = state._game._program, pending_picks(state)
    return [_seen(program, played, viewer, at >= len(latest) - pending) for at, played in enumerate(latest)]


def _seen(program: Program, played: "Played", viewer: int | None, pending: bool) -> str:
    move, own = played.move, played.seat == viewer
    seen_by = program.actions[move._raw[0]].seen_by
    if pending and not own:
        step = program.steps[played.step]
        assert isinstance(step, Decide)
        if len(step.offers) > 1:  # the action's name would give the pick away
            return HIDDEN
    elif seen_by == "everyone" or seen_by == "me" and own:
        return str(move)
    return " ".join([move.action, *[HIDDEN] * len(move.args)])


def _board(program: Program, position: Position) -> dict[str, Any]:
    board = program.board
    held: dict[int, Any] = {
        cell: piece.label for piece, cells in zip(program.pieces, position.holding, strict=True) for cell in bits(cells)
    }
    for cell, at in board.pile_of.items():
        if cell in held:
            held[cell] = plain(BagOf(program.piece_type), position.piles[at])
    return {board.names[cell]: held[cell] for cell in sorted(held)}


def _entries(variable: ir.Variable, position: Position, viewer: int | None) -> Iterator[Any]:
    type = variable.type
    for entry in range(variable.entries):
        value = position.values[variable.offset + entry]
        if sees(viewer, variable, entry):
            yield plain(type, value)
        else:
            yield HIDDEN if isinstance(type, Scalar) else {"size": size_of(type, value)}


def _nested(per: tuple[Scalar, ...], entries: Iterator[Any]) -> Any:
    if not per:
        return next(entries)
    return {spell(per[0], index): _nested(per[1:], entries) for index in per[0].values}
