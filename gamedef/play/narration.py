"""The log of a game: what happened between two states, as one viewer may know it. The terminal and web share it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Literal

from gamedef.dsl import ir
from gamedef.dsl.evaluator import RUN
from gamedef.dsl.program import Begin, NewTurn, Position, Run
from gamedef.dsl.prose import Placeholder, Template
from gamedef.dsl.types import Scalar
from gamedef.interpreter.evaluator import MutablePosition
from gamedef.play.changes import EntryChange, changed_cells, changes, steps_between, turned_up
from gamedef.play.default_words import changes_in_words, move_phrases, secrets_in_words
from gamedef.play.words import Phrase, Places, Reader, joined, move_name, sentence, spaced
from gamedef.runtime.game import GameState, LoadedGame
from gamedef.runtime.moves import MaskedMove, Played, oldest_first
from gamedef.runtime.visibility import REFEREE, SeenMove, Viewer, Viewpoint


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
        own = f": {move_name(game.program, played.move)}" if who == player else ""
        return [Event("pick", who, (Phrase(f"{spaced(who)} has picked{own}"),))]
    shown = oldest_first(played, 1 + game.visibility.pending_picks(before.position))  # the last pick shows them all
    seen = after.viewpoint(game.viewer(player, reveal)).history(shown)
    return [_move_event(before, each, _hidden(move), player, reveal) for each, move in zip(shown, seen, strict=True)]


def _hidden(move: SeenMove) -> Places:
    return [at for at, is_seen in enumerate(move.seen) if not is_seen] if isinstance(move, MaskedMove) else ()


def _is_for_all(state: GameState) -> bool:
    """Whether chance is to move in `setup`, with no `by` that gives it a player."""
    program, step = state.game.program, state.decision
    assert step
    is_setup = not state.position.values[program.turns.offset]
    return step.chance and is_setup and step.me.variable in state.game.definition.prose.copies_of_active


def _move_event(before: GameState, played: Played, hidden: Places, player: str | None, reveal: bool) -> Event:
    game, program, step = before.game, before.game.program, before.decision
    assert step
    who = "" if _is_for_all(before) else game.players[played.seat]
    if (says := game.definition.prose.actions.get(played.move.action.name)) is None:
        phrases = move_phrases(program, played.move, who, step.chance, hidden)
    else:
        phrases = Reader(game, before.position, played.seat, player, reveal).fill(says, played.move, hidden)
    return Event("chance" if step.chance else "move", who, tuple(phrases))


def _automatic_events(before: GameState | None, after: GameState, player: str | None, reveal: bool) -> list[Event]:
    """What followed a move without any choice: what phases said or did, idle turns, and secrets that were shown."""
    said: list[tuple[Template, Position]] = []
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
            said.append((says, old))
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
                view = after.viewpoint(REFEREE)
                words = changes_in_words(program, list(changes(old, new, view, view)))
                events.append(Event("phase", "", (Phrase(words),), cells))
        begun = step.phase if isinstance(step, Begin) else None
    if skip is not None and after.to_move is not None:  # that turn has a move after all
        del events[skip]
    if before and (shown := _untold_secrets(before, after, game.viewer(player, reveal), said)):
        events.append(Event("phase", "", (Phrase(secrets_in_words(program, shown)),)))
    return events


def _untold_secrets(
    before: GameState, after: GameState, viewer: Viewer, said: Sequence[tuple[Template, Position]]
) -> list[EntryChange]:
    """What a `seen_by` has turned up for the viewer, less what the move's own words or a phase's `says` told."""
    if not (shown := list(turned_up(before.viewpoint(viewer), after.viewpoint(viewer)))):
        return []
    assert after.latest
    visibility, move = after.game.visibility, after.latest.move
    seen = zip(move.arguments, visibility.seen_arguments(viewer, after.latest), strict=True)
    named = {(argument.type.words, item) for argument, is_seen in seen if is_seen for item in argument.items}

    def is_told(change: EntryChange) -> bool:
        variable, type = change.variable, change.variable.type
        if isinstance(type, Scalar) and variable.per:
            parts = zip((*variable.per, type), (*change.indexes, change.new), strict=True)
            if all((each.words, value) in named for each, value in parts):
                return True
        views = (Viewpoint(visibility, position, viewer) for says, position in said if variable in _read_by(says))
        return any(change.new in view.read_all(variable) for view in views)

    return [change for change in shown if not is_told(change)]


def _read_by(template: Template) -> Iterator[ir.Variable]:
    for placeholder in (piece for piece in template if isinstance(piece, Placeholder)):
        functions = [placeholder.value, *([placeholder.loop.items] if placeholder.loop else [])]
        nodes = ir.walk(*(node for function in functions for node in function.body), into_calls=True)
        yield from (node.variable for node in nodes if isinstance(node, ir.Read))
        for inner in placeholder.quoted:
            yield from _read_by(inner)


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
