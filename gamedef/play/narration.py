"""The log of a game: what happened between two states, as one viewer may know it. The terminal and web share it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from gamedef.dsl.program import Begin, Decide, NewTurn, Run
from gamedef.play.changes import changes, steps_between
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import oldest_first
from gamedef.runtime.visibility import REFEREE

MAX_CHANGES_SHOWN = 6


@dataclass(frozen=True)
class Event:
    """A line of the log. A `pick` is not yet shown, a `skip` is a turn with no move, and a `phase` lists changes."""

    kind: Literal["move", "chance", "pick", "skip", "phase"]
    subject: str  # a player, or the phase's name
    words: str = ""

    def __str__(self) -> str:
        if self.kind == "pick":
            return f"{self.subject} has picked"
        if self.kind == "skip":
            return f"{self.subject} has no move, and is skipped"
        if self.kind == "chance":
            return f"chance for {self.subject}: {self.words}" if self.subject else f"chance: {self.words}"
        return f"{self.subject}: {self.words}"


def story(states: Sequence[GameState | None], player: str | None, reveal: bool = False) -> list[Event]:
    """The events from the first state to the last, with each run of chance moves as one. A leading None adds set-up."""
    events: list[Event] = []
    for before, after in pairwise(states):
        assert after
        events += move_events(before, after, player, reveal) if before else []
        events += _automatic_events(before, after, reveal)
    return _join_chance_moves(events)


def outcome(state: GameState) -> str:
    """How a finished game ended, as a sentence or two."""
    result, game = state.result, state.game
    assert result
    if result.draw:
        verdict = "a draw"
    elif len(result.winners) > 1:
        verdict = f"{', '.join(result.winners[:-1])} and {result.winners[-1]} win"
    else:
        verdict = f"{result.winners[0] if result.winners else 'nobody'} wins"
    sentence = f"Game over: {verdict} ({result.reason})." if result.reason else f"Game over: {verdict}."
    if not game.program.has_payoff:
        return sentence
    payoffs = ", ".join(f"{name} {value:+}" for name, value in zip(game.players, result.returns, strict=True))
    return f"{sentence} Payoff: {payoffs}."


def move_events(before: GameState, after: GameState, player: str | None, reveal: bool) -> list[Event]:
    """The events of the move itself, without what the rules did after it."""
    game, played = after.game, after.latest
    assert played
    if game.visibility.pending_picks(after.position):
        return [Event("pick", game.players[played.seat])]
    shown = oldest_first(played, 1 + game.visibility.pending_picks(before.position))  # the last pick shows them all
    seen = after.viewpoint(game.viewer(player, reveal)).history_words(shown)
    step = game.program.steps[played.step]
    assert isinstance(step, Decide)
    if step.chance:
        in_setup = played.step < game.program.first_turn and step.me.variable is game.program.active
        return [Event("chance", "" if in_setup else game.players[played.seat], seen[0])]
    return [Event("move", game.players[each.seat], words) for each, words in zip(shown, seen, strict=True)]


def _automatic_events(before: GameState | None, after: GameState, reveal: bool) -> list[Event]:
    """What followed a move without any choice: skipped turns and, if it cannot be a secret, what named phases did."""
    events: list[Event] = []
    game, program = after.game, after.game.program
    show_phases = reveal or not game.visibility.has_secrets
    latest_turn, phase = None, ""
    for old, new in steps_between(before, after):
        step = program.steps[old.step]
        if isinstance(step, NewTurn):
            latest_turn = len(events)
            events.append(Event("skip", program.players[new.values[program.active.offset]]))
        elif isinstance(step, Run) and phase and show_phases:
            changed = list(changes(game, old, new, REFEREE))
            more = ", …" if len(changed) > MAX_CHANGES_SHOWN else ""
            events += [Event("phase", phase, ", ".join(changed[:MAX_CHANGES_SHOWN]) + more)] if changed else []
        phase = step.phase.name if isinstance(step, Begin) else ""
    if latest_turn is not None and after.to_move is not None:  # that turn has a move after all
        del events[latest_turn]
    return events


def _join_chance_moves(events: Iterable[Event]) -> list[Event]:
    joined: list[Event] = []
    for (kind, subject), run in groupby(events, lambda event: (event.kind, event.subject)):
        same = list(run)
        joined += [Event(kind, subject, ", ".join(event.words for event in same))] if kind == "chance" else same
    return joined
