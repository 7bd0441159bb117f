"""A round of picks in a `together` phase. The engine takes them in seat order, but people may pick in any."""

from contextlib import suppress

from gamedef.errors import RuleFault
from gamedef.runtime.game import GameState


def turns_to_pick(state: GameState) -> dict[str, GameState]:
    """Each player whose pick the engine has yet to play, with a state in which it is their turn.

    All pick from the same position, so any picks will do in place of those that come before.
    """
    turns: dict[str, GameState] = {}
    pending = state.game.visibility.pending_picks
    made = pending(state.position) if state.decision and state.decision.together else None
    with suppress(RuleFault):  # one that is real comes up again in play
        while made is not None and state.to_move and pending(state.position) == made + len(turns):
            turns[state.to_move] = state
            state = state.play(state.moves()[0])
    return turns


def turn_of(state: GameState, player: str) -> GameState:
    """The state in which a player chooses who is to move, or has yet to pick."""
    return state if player == state.to_move else turns_to_pick(state)[player]
