"""What happened between two states, in words that one viewer may hear. The terminal and the browser share it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

from gamedef.dsl import ir
from gamedef.dsl.program import Begin, Decide, NewTurn, Position, Program, Run
from gamedef.dsl.types import BagOf, bits, spell
from gamedef.runtime.game import GameState, LoadedGame
from gamedef.runtime.moves import oldest_first
from gamedef.runtime.visibility import REFEREE, Hidden, Viewer, Viewpoint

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


def narrate(before: GameState | None, after: GameState, player: str | None, reveal: bool = False) -> list[Event]:
    """The events of the one move from `before` to `after`, or with no `before`, those before the first move."""
    told = _moves(before, after, player, reveal) if before else []
    return told + _aftermath(steps_between(before, after), after, reveal or not after.game.visibility.has_secrets)


def story(states: Sequence[GameState | None], player: str | None, reveal: bool = False) -> list[Event]:
    """The events from the first state to the last, with each run of chance moves as one. None precedes the start."""
    moves = ((before, after) for before, after in pairwise(states) if after)
    return _joined(event for before, after in moves for event in narrate(before, after, player, reveal))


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


def steps_between(before: GameState | None, after: GameState) -> list[tuple[Position, Position]]:
    """The positions either side of each step that ran, the move's own first."""
    steps: list[tuple[Position, Position]] = []
    interpreter = after.game.interpreter
    if before and after.latest:
        interpreter.play(before.position, after.latest.move.raw, lambda *pair: steps.append(pair))
    else:
        interpreter.start(lambda *pair: steps.append(pair))
    return steps


def changes(game: LoadedGame, before: Position, after: Position, viewer: Viewer) -> Iterator[str]:
    """Each difference that the viewer can see, in the author's variables and on the board."""
    program = game.program
    viewpoints = [Viewpoint(game.visibility, position, viewer) for position in (before, after)]
    for variable in program.variables:
        if variable.role == "state" or variable is program.next:
            yield from _changed_entries(variable, *viewpoints)
    moved = 0
    for old, new in zip(before.holding, after.holding, strict=True):
        moved |= old ^ new
    for cell, at in program.board.pile_of.items():
        moved |= (before.piles[at] != after.piles[at]) << cell
    for cell in bits(moved):
        yield f"{program.board.names[cell]} {_held(program, before, cell)} → {_held(program, after, cell)}"


def _changed_entries(variable: ir.Variable, before: Viewpoint, after: Viewpoint) -> Iterator[str]:
    slots = slice(variable.offset, variable.offset + variable.entries)
    if before.position.values[slots] == after.position.values[slots]:  # the usual case, and much quicker
        return
    for entry, indexes in enumerate(product(*(index.values for index in variable.per))):
        old, new = before.read(variable, entry), after.read(variable, entry)
        if old == new:
            continue
        name = variable.name + (f"[{', '.join(map(spell, variable.per, indexes))}]" if indexes else "")
        if isinstance(old, Hidden):
            yield f"count({name}) {old.size} → {new.size}"
        else:
            yield f"{name} {spell(variable.type, old)} → {spell(variable.type, new)}"


def _held(program: Program, position: Position, cell: int) -> str:
    if cell in program.board.pile_of:
        return spell(BagOf(program.piece_type), position.piles[program.board.pile_of[cell]])
    pieces = zip(program.pieces, position.holding, strict=True)
    return next((piece.label for piece, cells in pieces if cells >> cell & 1), "empty")


def _moves(before: GameState, after: GameState, player: str | None, reveal: bool) -> list[Event]:
    game, played = after.game, after.latest
    assert played
    if game.visibility.pending_picks(after.position):
        return [Event("pick", game.players[played.seat])]
    shown = oldest_first(played, 1 + game.visibility.pending_picks(before.position))  # the last pick shows them all
    seen = after.viewpoint(game.viewer(player, reveal)).seen_moves(shown)
    step = game.program.steps[played.step]
    assert isinstance(step, Decide)
    if step.chance:
        for_nobody = played.step < game.program.first_turn and step.me.variable is game.program.active
        return [Event("chance", "" if for_nobody else game.players[played.seat], seen[0])]
    return [Event("move", game.players[link.seat], words) for link, words in zip(shown, seen, strict=True)]


def _aftermath(steps: Iterable[tuple[Position, Position]], rest: GameState, open_book: bool) -> list[Event]:
    """Turns that began and ended with no move, and, unless they could give a secret away, what named phases did."""
    events: list[Event] = []
    program = rest.game.program
    latest_turn, name = None, ""
    for before, after in steps:
        step = program.steps[before.step]
        if isinstance(step, NewTurn):
            latest_turn = len(events)
            events.append(Event("skip", program.players[after.values[program.active.offset]]))
        elif (
            isinstance(step, Run) and name and open_book and (done := list(changes(rest.game, before, after, REFEREE)))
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
