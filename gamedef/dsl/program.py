"""A checked definition: its parts, and its phases lowered to a resumable machine.

The machine runs `steps` in order from 0, apart from jumps, until it reaches a `Decide` or a `Finish`. There it stops,
and its state is a `Position`. Its loop counters, `active`, `next`, `last`, `played`, the result and the picks are
ordinary variables. A "pick" is a move in a `together` phase, which is stored until all players have picked.

Between two stops it may run `limits.PHASES` `Begin` steps, as many `NewTurn` steps, and `limits.WORK` loop iterations
and calls. Listing the moves has its own `limits.WORK`, and may try `limits.BINDINGS` values for each field.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from gamedef.dsl import ir
from gamedef.dsl.board import Board
from gamedef.dsl.source import Span
from gamedef.dsl.types import INT, Scalar, Value, Words


@dataclass(eq=False)
class Phase:
    name: str  # the author's, or ""
    label: str  # what players are shown: its name or the nearest enclosing one, or else its actions or its kind
    span: Span = field(repr=False)
    only_says: bool = False


@dataclass(eq=False)
class Run:
    body: ir.Block  # has no `Return`


@dataclass(eq=False)
class Jump:
    """Goes to `target`: always, or only if `unless` is false."""

    target: int
    unless: ir.Expression | None = None
    skips: "Begin | None" = None  # the phase that is skipped, if `unless` is a phase's `when`


@dataclass(eq=False)
class Begin:
    """Marks the start of a phase, or of one more round of it. Its only effect is to count towards `limits.PHASES`."""

    phase: Phase
    me: ir.Expression


@dataclass(eq=False)
class NewTurn:
    """Runs when a new turn is set up. Appends to each log a hash of the board, `active` and the log's variables."""

    span: Span = field(repr=False)


@dataclass(eq=False)
class Offer:
    """An action on offer. A move binds `me` and the fields, runs the effect unless `together`, then `record`."""

    action: ir.Action
    record: ir.Block  # updates `last` and `played`, or stores a pick, whose effect a later `Run` applies


@dataclass(eq=False)
class Decide:
    """Waits for a move, then goes on with the next step. Having no legal move is a fault."""

    phase: Phase
    me: ir.Read  # who moves: reads a variable with no `per`, which holds a player in the game
    offers: tuple[Offer, ...]  # in the actions' declared order
    chance: bool
    together: bool = False

    @property
    def actions(self) -> list[ir.Action]:
        return [offer.action for offer in self.offers]


@dataclass(eq=False)
class Finish:
    """The game is over, and `winners`, `drawn` and `returns` are set."""

    reason: str | None
    rule: int  # an index in `program.ends`


Step = Run | Jump | Begin | NewTurn | Decide | Finish


@dataclass(eq=False)
class EndRule:
    name: str | None
    when: ir.Expression  # with `active` as `me`
    winner: str  # as written
    set_result: ir.Block  # sets `winners` and `drawn`
    span: Span


@dataclass(frozen=True)
class Option:
    name: str
    value: int | bool | str
    default: int | bool | str
    range: tuple[int, int] | None
    values: tuple[str, ...] | None
    about: str


@dataclass(frozen=True)
class Seating:
    names: tuple[str, ...]
    counts: range
    default: int


@dataclass(frozen=True)
class Piece:
    label: str  # `pawn-white`, or just the name of a neutral piece
    kind: str
    owner: int | None


@dataclass(frozen=True)
class Card:
    """What is printed on a card of a pack with data."""

    title: str  # its name as it was typed
    about: str
    attributes: tuple[tuple[str, str], ...]  # each heading and value as it was typed, without those that it lacks


RawMove = tuple[int, ...]  # a move in the form that all engines share: the action's index, then each field's value


class Position(NamedTuple):
    """A state, in the form that all engines share."""

    step: int  # an index in `program.steps`
    values: tuple[Value, ...]  # see `Variable.offset`
    holding: tuple[int, ...]  # by piece: the set of cells that hold it, shared cells included
    piles: tuple[tuple[int, ...], ...]  # by shared cell (see `Board.pile_of`): a count for each piece
    # A "log" is the history that `repeats` searches: the `position_hash` at the start of each turn so far.
    logs: tuple[tuple[int, ...], ...] = ()


@dataclass(eq=False)
class Program:
    name: str
    about: str
    seating: Seating
    players: tuple[str, ...]  # those in the game, by seat; a player's value is the seat
    options: dict[str, Option]  # and after them the values of cards and tables that are set, as `card.smithy.cost`
    board: Board
    pieces: tuple[Piece, ...]
    components: dict[str, tuple[str, ir.Const]]  # each die or pack: `dice` or `cards`, and the bag of them all
    cards: dict[Words | None, tuple[Card, ...]]  # for each pack with data: its cards, by value
    teams: dict[str, tuple[int, ...]]  # each team's seats
    player_type: Scalar
    cell_type: Scalar
    piece_type: Scalar
    direction_type: Scalar
    variables: tuple[ir.Variable, ...]
    actions: tuple[ir.Action, ...]
    ends: tuple[EndRule, ...]
    has_payoff: bool
    steps: tuple[Step, ...]
    first_turn: int  # the step after the last of `setup`
    start: Position  # before step 0 has run
    logs: tuple[tuple[ir.Variable, ...], ...]  # by log: the variables in its hashes, which a `repeats` compares
    active: ir.Variable
    next: ir.Variable
    turns: ir.Variable
    picks: ir.Variable  # how many of the latest moves are picks that are still hidden
    winners: ir.Variable  # a set of players: all of them in a draw
    drawn: ir.Variable
    returns: ir.Variable  # per player


class Fault(Exception):
    """A run-time error in a definition, such as a division by zero."""

    def __init__(self, code: str, message: str, span: Span, help: str = "") -> None:
        super().__init__(code, message, span, help)
        self.code = code
        self.message = message
        self.span = span
        self.help = help
        self.notes: list[str] = []


def rule_roots(program: Program) -> list[ir.Node]:
    """The root nodes of everything that an engine may run."""
    roots = [node for action in program.actions for node in (*action.fields, *action.when, *action.effect)]
    roots += [action.ensure for action in program.actions if action.ensure]
    for step in program.steps:
        if isinstance(step, Run):
            roots += step.body
        elif isinstance(step, Jump) and step.unless:
            roots.append(step.unless)
    return list(dict.fromkeys(roots))


def is_cooperative(program: Program) -> bool:
    """Whether one team holds all the players, or `everyone` can win and no end rule tells the players apart."""
    if any(len(seats) == len(program.players) for seats in program.teams.values()):
        return True
    if not any("everyone" in re.findall(r"\w+", rule.winner) for rule in program.ends):
        return False
    stores = (node for node in ir.walk(*rule_roots(program)) if isinstance(node, ir.Store))
    winners = (store.value for store in stores if store.variable is program.winners)
    return all(isinstance(each, ir.Const) and each.value in (0, (1 << len(program.players)) - 1) for each in winners)


def return_type(program: Program) -> Scalar:
    """Bounds for every return, from the types of the values that the program stores as returns."""
    nodes = ir.walk(*(node for step in program.steps if isinstance(step, Run) for node in step.body))
    stored = (node.value for node in nodes if isinstance(node, ir.Store) and node.variable is program.returns)
    found = ((value.value if isinstance(value, ir.Convert) else value).type for value in stored)
    types = [type for type in found if isinstance(type, Scalar)] or [INT]
    return Scalar(None, min(type.low for type in types), max(type.high for type in types))
