"""Taking moves back, and owning up in the log to what was seen in the meantime."""

from dataclasses import replace
from itertools import pairwise

from gamedef.dsl.program import Fault
from gamedef.interpreter.engine import Interpreter
from gamedef.play.match import rewound
from gamedef.runtime.game import CHANCE, GameState
from gamedef.web.matches import match_of
from gamedef.web.snapshot import GameSnapshot

MAX_NOTES = 200  # the latest are kept, since every job is sent them all


def taken_back(snapshot: GameSnapshot, target: int, note: str) -> GameSnapshot:
    """The game with only its first `target` moves. A seat that went to a bot stays with it."""
    notes = [(min(after, target), text) for after, text in snapshot.notes] + [(target, note)] * bool(note)
    return replace(
        snapshot,
        moves=snapshot.moves.first(target),
        resignations=() if snapshot.conceded else rewound(snapshot.resignations, target),
        notes=tuple(dict.fromkeys(notes))[-MAX_NOTES:],
    )


def undo_note(snapshot: GameSnapshot, target: int) -> str:
    """A job: the log's line for going back to `target` moves. Empty if nobody learnt anything from the later ones."""
    match = match_of(snapshot)
    if match.conceded_by:
        seen = ", after the secrets could be seen" if snapshot.has_secrets else ""
        return f"{match.conceded_by}'s resignation was taken back{seen}"
    states = match.states_from(target)
    mover, pairs = states[0], list(pairwise(states))
    if snapshot.has_secrets and (snapshot.over or any(_shows_secret(*pair, mover.me) for pair in pairs)):
        return f"{mover.to_move}'s move was taken back after a secret was seen"
    if any(before.to_move == CHANCE for before, _ in pairs):
        return f"{mover.to_move}'s move was taken back after a roll or a draw was seen"
    return ""


def _shows_secret(before: GameState, after: GameState, seat: int) -> bool:
    """Whether a move may have told that seat's player something that was hidden from them."""
    assert after.latest
    visibility, played = before.game.visibility, after.latest
    if visibility.pending_picks(after.position):
        return False
    if not all(visibility.seen_arguments(None, played)) if before.to_move == CHANCE else before.me != seat:
        return True  # a card was dealt, or somebody chose in the light of their own
    # It is played again without the secrets, so that the answer cannot give one away.
    position, hidden = before.position, before.viewpoint(seat).stand_ins()
    values = tuple(hidden.get(slot, value) for slot, value in enumerate(position.values))
    guarded = Interpreter(before.game.program)
    guarded.evaluator = visibility.evaluator(seat)
    try:
        later = guarded.play(position._replace(values=values), played.move.raw)
    except Fault:  # the rules read a secret, and what came of it tells
        return True
    # An entry that comes into view is no secret if the move has just written it.
    return any(later.values[slot] == hidden[slot] for slot in hidden.keys() - after.viewpoint(seat).stand_ins().keys())
