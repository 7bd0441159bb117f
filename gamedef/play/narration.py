"""The log of a game: what happened between two states, as one viewer may know it. The terminal and page share it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from gamedef.dsl.program import Begin, Decide, NewTurn, Position, Run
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


def narrate(before: GameState | None, after: GameState, player: str | None, reveal: bool = False) -> list[Event]:
    """The events of the one move from `before` to `after`, or with no `before`, those before the first move."""
    events = _move_events(before, after, player, reveal) if before else []
    return events + _automatic_events(
        steps_between(before, after), after, reveal or not after.game.visibility.has_secrets
    )


def story(states: Sequence[GameState | None], player: str | None, reveal: bool = False) -> list[Event]:
    """The events from the first state to the last, with each run of chance moves as one. A leading None adds set-up."""
    moves = ((before, after) for before, after in pairwise(states) if after)
    return _join_chance_moves(event for before, after in moves for event in narrate(before, after, player, reveal))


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


def _move_events(before: GameState, after: GameState, player: str | None, reveal: bool) -> list[Event]:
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


def _automatic_events(steps: Iterable[tuple[Position, Position]], reached: GameState, show_phases: bool) -> list[Event]:
    """What happened after a move without any choice: skipped turns and, with `show_phases`, what named phases did."""
    events: list[Event] = []
    program = reached.game.program
    latest_turn, phase = None, ""
    for before, after in steps:
        step = program.steps[before.step]
        if isinstance(step, NewTurn):
            latest_turn = len(events)
            events.append(Event("skip", program.players[after.values[program.active.offset]]))
        elif isinstance(step, Run) and phase and show_phases:
            changed = list(changes(reached.game, before, after, REFEREE))
            more = ", …" if len(changed) > MAX_CHANGES_SHOWN else ""
            events += [Event("phase", phase, ", ".join(changed[:MAX_CHANGES_SHOWN]) + more)] if changed else []
        phase = step.phase.name if isinstance(step, Begin) else ""
    if latest_turn is not None and reached.to_move is not None:  # that turn has a move after all
        del events[latest_turn]
    return events


def _join_chance_moves(events: Iterable[Event]) -> list[Event]:
    joined: list[Event] = []
    for event in events:
        if joined and event.kind == joined[-1].kind == "chance" and event.subject == joined[-1].subject:
            joined[-1] = replace(event, words=f"{joined[-1].words}, {event.words}")
        else:
            joined.append(event)
    return joined
