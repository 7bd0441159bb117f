"""Taking moves back, and owning up in the log to what was seen in the meantime."""

from dataclasses import replace
from itertools import pairwise

from gamedef.dsl import ir
from gamedef.dsl.program import Begin, Fault, Position
from gamedef.interpreter.engine import Interpreter
from gamedef.interpreter.evaluator import MutablePosition
from gamedef.play.match import rewound
from gamedef.runtime.game import CHANCE, GameState, LoadedGame
from gamedef.runtime.visibility import GuardedEvaluator, Viewpoint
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
    # It is played again with stand-ins for the secrets, so that the answer cannot give one away.
    program, position = before.game.program, before.position
    hidden = before.viewpoint(seat).stand_ins(program.variables)
    values = tuple(hidden.get(slot, value) for slot, value in enumerate(position.values))
    guarded = Interpreter(program)
    guarded.evaluator = _ReplayEvaluator(visibility, seat)
    passed: list[Position] = []
    try:
        end = guarded.play(position._replace(values=values), played.move.raw, lambda old, _: passed.append(old))
    except Fault:  # the rules read a secret, and what came of it tells
        return True

    def turns_up(later: Position) -> bool:
        slots = hidden.keys() - Viewpoint(visibility, later, seat).stand_ins(program.variables).keys()
        return any(later.values[slot] == hidden[slot] for slot in slots)

    return any(map(turns_up, [end, *(each for each in passed if _has_its_say(before.game, each))]))


def _has_its_say(game: LoadedGame, position: Position) -> bool:
    """Whether the log may tell what can be seen there, though the game does not stop."""
    step = game.program.steps[position.step]
    return isinstance(step, Begin) and step.phase in game.definition.prose.phases


class _ReplayEvaluator(GuardedEvaluator):
    """A hidden entry that the move has changed is no secret, as its new value came from none."""

    def is_secret(self, state: MutablePosition, variable: ir.Variable, slot: int) -> bool:
        return state.values[slot] == state.origin.values[slot] and super().is_secret(state, variable, slot)
