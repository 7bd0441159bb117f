"""What happened between two states, in words that one viewer may hear. The terminal and the browser share it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

from gamedef import views
from gamedef.dsl import ir
from gamedef.dsl.program import Begin, Decide, NewTurn, Position, Program, Run
from gamedef.dsl.types import BagOf, Scalar, bits, size_of, spell
from gamedef.interpreter.secrecy import sees
from gamedef.state import State

MOST_CHANGES_TOLD = 6


@dataclass(frozen=True)
class Event:
    kind: str  # `move`, `chance`, `pick` (not yet shown), `skip` (a turn with no move) or `phase` (a named one's work)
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


def has_secrets(program: Program) -> bool:
    return (
        any(variable.seen_by != "everyone" for variable in program.variables if variable.role == "state")
        or any(action.seen_by != "everyone" for action in program.actions)
        or any(isinstance(step, Decide) and step.together for step in program.steps)
    )


def narrate(before: State | None, after: State, player: str | None, reveal: bool = False) -> list[Event]:
    """The events of the one move from `before` to `after`, or with no `before`, those before the first move."""
    told = _moves(before, after, player, reveal) if before else []
    program = after._game._program
    return told + _aftermath(program, steps_between(before, after), after, reveal or not has_secrets(program))


def story(states: Sequence[State | None], player: str | None, reveal: bool = False) -> list[Event]:
    """The events from the first state to the last, with each run of chance moves as one. None precedes the start."""
    moves = ((before, after) for before, after in pairwise(states) if after)
    return _joined(event for before, after in moves for event in narrate(before, after, player, reveal))


def outcome(state: State) -> str:
    """How a finished game ended, as a sentence or two."""
    result, game = state.result, state._game
    assert result
    if result.draw:
        verdict = "a draw"
    elif len(result.winners) > 1:
        verdict = f"{', '.join(result.winners[:-1])} and {result.winners[-1]} win"
    else:
        verdict = f"{result.winners[0] if result.winners else 'nobody'} wins"
    sentence = f"Game over: {verdict} ({result.reason})." if result.reason else f"Game over: {verdict}."
    if not game._program.has_payoff:
        return sentence
    payoffs = ", ".join(f"{name} {value:+}" for name, value in zip(game.players, result.returns, strict=True))
    return f"{sentence} Payoff: {payoffs}."


def steps_between(before: State | None, after: State) -> list[tuple[Position, Position]]:
    """The positions either side of each step that ran, the move's own first."""
    steps: list[tuple[Position, Position]] = []
    interpreter = after._game._interpreter
    if before and after._latest:
        interpreter.play(before._position, after._latest.move._raw, lambda *pair: steps.append(pair))
    else:
        interpreter.start(lambda *pair: steps.append(pair))
    return steps


def changes(program: Program, before: Position, after: Position, viewer: int | None, reveal: bool) -> Iterator[str]:
    """Each difference that the viewer can see, in the author's variables and on the board."""
    for variable in program.variables:
        if variable.role == "state" or variable is program.next:
            yield from _changed_entries(variable, before, after, viewer, reveal)
    moved = 0
    for old, new in zip(before.holding, after.holding, strict=True):
        moved |= old ^ new
    for cell, at in program.board.pile_of.items():
        moved |= (before.piles[at] != after.piles[at]) << cell
    for cell in bits(moved):
        yield f"{program.board.names[cell]} {_held(program, before, cell)} → {_held(program, after, cell)}"


def _changed_entries(
    variable: ir.Variable, before: Position, after: Position, viewer: int | None, reveal: bool
) -> Iterator[str]:
    type = variable.type
    for entry, indexes in enumerate(product(*(index.values for index in variable.per))):
        old, new = before.values[variable.offset + entry], after.values[variable.offset + entry]
        if old == new:
            continue
        name = variable.name + (f"[{', '.join(map(spell, variable.per, indexes))}]" if indexes else "")
        if reveal or sees(viewer, variable, entry):
            yield f"{name} {spell(type, old)} → {spell(type, new)}"
        elif not isinstance(type, Scalar) and size_of(type, old) != size_of(type, new):
            yield f"count({name}) {size_of(type, old)} → {size_of(type, new)}"


def _held(program: Program, position: Position, cell: int) -> str:
    if cell in program.board.pile_of:
        return spell(BagOf(program.piece_type), position.piles[program.board.pile_of[cell]])
    pieces = zip(program.pieces, position.holding, strict=True)
    return next((piece.label for piece, cells in pieces if cells >> cell & 1), "empty")


def _moves(before: State, after: State, player: str | None, reveal: bool) -> list[Event]:
    game, played = after._game, after._latest
    assert played
    if views.pending_picks(after):
        return [Event("pick", game.players[played.seat])]
    shown = [played]  # the last pick shows those before it
    while len(shown) <= views.pending_picks(before) and shown[0].earlier:
        shown.insert(0, shown[0].earlier)
    seen = [str(link.move) for link in shown] if reveal else views.masked(after, shown, game._seat(player))
    step = game._program.steps[played.step]
    assert isinstance(step, Decide)
    if step.chance:
        for_nobody = played.step < game._program.first_turn and step.me.variable is game._program.active
        return [Event("chance", "" if for_nobody else game.players[played.seat], seen[0])]
    return [Event("move", game.players[link.seat], words) for link, words in zip(shown, seen, strict=True)]


def _aftermath(
    program: Program, steps: Iterable[tuple[Position, Position]], rest: State, open_book: bool
) -> list[Event]:
    """Turns that began and ended with no move, and, unless they could give a secret away, what named phases did."""
    events: list[Event] = []
    latest_turn, name = None, ""
    for before, after in steps:
        step = program.steps[before.step]
        if isinstance(step, NewTurn):
            latest_turn = len(events)
            events.append(Event("skip", program.players[after.values[program.active.offset]]))
        elif (
            isinstance(step, Run) and name and open_book and (done := list(changes(program, before, after, None, True)))
        ):
            more = ", …" if len(done) > MOST_CHANGES_TOLD else ""
            events.append(Event("phase", name, ", ".join(done[:MOST_CHANGES_TOLD]) + more))
        name = step.phase.name if isinstance(step, Begin) else ""
    if latest_turn is not None and rest.to_move is not None:  # that turn has a move after all
        del events[latest_turn]
    return events


def _joined(events: Iterable[Event]) -> list[Event]:
    joined: list[Event] = []
    for event in events:
        if joined and event.kind == joined[-1].kind == "chance" and event.subject == joined[-1].subject:
            joined[-1] = replace(event, words=f"{joined[-1].words}, {event.words}")
        else:
            joined.append(event)
    return joined
