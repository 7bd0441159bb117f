"""The log of a game: what happened between two states, as one viewer may know it. The terminal and web share it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Literal

from gamedef.dsl.evaluator import RUN
from gamedef.dsl.program import Begin, NewTurn, Position, Run
from gamedef.interpreter.evaluator import MutablePosition
from gamedef.play.changes import changed_cells, changes, steps_between
from gamedef.play.default_words import changes_in_words, move_phrases
from gamedef.play.words import Phrase, Reader, joined, sentence, spaced
from gamedef.runtime.game import GameState, LoadedGame
from gamedef.runtime.moves import MaskedMove, Played, oldest_first
from gamedef.runtime.visibility import REFEREE


@dataclass(frozen=True)
class Event:
    """A line of the log. A `pick` is not yet shown, a `skip` is a turn with no move, and a `phase` ran by itself."""

    kind: Literal["move", "chance", "pick", "skip", "phase", "note"]
    subject: str  # the player for whom it happened, if any
    phrases: tuple[Phrase, ...]
    cells: tuple[str, ...] = ()  # those that a phase changed

    def __str__(self) -> str:
        return sentence(self.phrases)


def story(states: Sequence[GameState | None], player: str | None, reveal: bool = False) -> list[Event]:
    """The events from the first state to the last, with each run of chance moves as one. A leading None adds set-up."""
    events: list[Event] = []
    for before, after in pairwise(states):
        assert after
        events += _move_events(before, after, player, reveal) if before else []
        events += _automatic_events(before, after, player, reveal)
    return list(_join_chance_moves(filter(str, events)))


def phase_seat(game: LoadedGame, step: Begin, position: Position) -> int:
    """For whom a phase runs."""
    seat: int = game.interpreter.evaluator.code(step.me)({RUN: MutablePosition(position)})
    return seat


def _move_events(before: GameState, after: GameState, player: str | None, reveal: bool) -> list[Event]:
    """The events of the move itself, without what the rules did after it."""
    game, played = after.game, after.latest
    assert played
    if game.visibility.pending_picks(after.position):
        who = game.players[played.seat]
        own = f": {spaced(played.move.words)}" if who == player else ""
        return [Event("pick", who, (Phrase(f"{spaced(who)} has picked{own}"),))]
    shown = oldest_first(played, 1 + game.visibility.pending_picks(before.position))  # the last pick shows them all
    seen = after.viewpoint(game.viewer(player, reveal)).history(shown)
    pairs = zip(shown, seen, strict=True)
    return [_move_event(before, each, isinstance(move, MaskedMove), player, reveal) for each, move in pairs]


def _move_event(before: GameState, played: Played, is_masked: bool, player: str | None, reveal: bool) -> Event:
    game, program, step = before.game, before.game.program, before.decision
    assert step
    is_for_all = step.chance and played.step < program.first_turn and step.me.variable is program.active
    who = "" if is_for_all else game.players[played.seat]
    if (says := game.definition.prose.actions.get(played.move.action.name)) is None:
        phrases = move_phrases(played.move, who, step.chance, is_masked)
    else:
        phrases = Reader(game, before.position, played.seat, player, reveal).fill(says, played.move, is_masked)
    return Event("chance" if step.chance else "move", who, tuple(phrases))


def _automatic_events(before: GameState | None, after: GameState, player: str | None, reveal: bool) -> list[Event]:
    """What followed a move without any choice: what phases said or did, and turns in which nothing happened."""
    events: list[Event] = []
    game, program, prose = after.game, after.game.program, after.game.definition.prose
    tells_changes = reveal or not game.visibility.has_secrets  # or else even whether a phase ran may be a secret
    skip, begun = None, None  # the index of this turn's `skip`, and the phase that the step before began
    for old, new in steps_between(before, after):
        step = program.steps[old.step]
        if isinstance(step, NewTurn):
            skip, active = len(events), program.players[new.values[program.active.offset]]
            events.append(Event("skip", active, (Phrase(f"{spaced(active)} has no move, and is skipped"),)))
        elif isinstance(step, Begin) and (says := prose.phases.get(step.phase)) is not None:
            seat = phase_seat(game, step, old)
            events.append(Event("phase", game.players[seat], tuple(Reader(game, old, seat, player, reveal).fill(says))))
            if (
                skip is not None
                and step.phase.only_says
                and str(events[-1])
                and events[skip].subject == game.players[seat]
            ):
                del events[skip]  # the author tells why there is no move
                skip = None
        elif isinstance(step, Run) and begun:
            cells = tuple(program.board.names[cell] for cell in changed_cells(program, old, new))
            if begun in prose.phases:
                events[-1] = replace(events[-1], cells=cells)
            elif begun.name and tells_changes:
                words = changes_in_words(program, list(changes(game, old, new, REFEREE)))
                events.append(Event("phase", "", (Phrase(words),), cells))
        begun = step.phase if isinstance(step, Begin) else None
    if skip is not None and after.to_move is not None:  # that turn has a move after all
        del events[skip]
    return events


def _join_chance_moves(events: Iterable[Event]) -> Iterator[Event]:
    """Joins lines that differ in one argument alone, `red rolls 3, 5 and 2`, and counts those that are the same."""

    def pattern(event: Event) -> object:
        phrases = [None if phrase.is_argument else phrase for phrase in event.phrases]
        return (event.subject, phrases) if event.kind == "chance" and phrases.count(None) <= 1 else object()

    for _, group in groupby(events, pattern):
        first, *others = run = list(group)
        if not others:
            yield first
        elif any(phrase.is_argument for phrase in first.phrases):
            values = Phrase(joined(phrase.text for event in run for phrase in event.phrases if phrase.is_argument))
            yield replace(first, phrases=tuple(values if phrase.is_argument else phrase for phrase in first.phrases))
        else:
            words, stop = str(first).removesuffix("."), "." * str(first).endswith(".")
            yield replace(
                first, phrases=(Phrase(f"{words}, {'twice' if len(run) == 2 else f'{len(run):,} times'}{stop}"),)
            )
