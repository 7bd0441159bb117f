"""A checked definition: its parts, and its phases lowered to a resumable machine.

The machine runs `steps` from 0, each followed by the next unless it jumps, and rests at a `Decide` or a `Finish`.
Its counters, `active`, `next`, `last`, `played`, pending picks and the result are ordinary variables.

Between two rests it may run `limits.PHASES` of `Begin`, as many of `NewTurn`, and `limits.WORK` loop rounds and calls.
Listing the moves has its own `limits.WORK`, and may try `limits.BINDINGS` values of any one parameter position.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from gamedef.dsl import ir
from gamedef.dsl.board import Board
from gamedef.dsl.source import Span
from gamedef.dsl.types import Scalar, Value


@dataclass(eq=False)
class Phase:
    name: str  # the author's, or ""
    label: str  # what players are shown: the nearest name around it, or else its actions or its kind
    span: Span = field(repr=False)


@dataclass(eq=False)
class Run:
    body: ir.Block  # has no `Return`


@dataclass(eq=False)
class Jump:
    """Goes to `target`: always, or only if `unless` is false."""

    target: int
    unless: ir.Expression | None = None
    skips: "Begin | None" = None  # set where `unless` is a phase's `when`


@dataclass(eq=False)
class Begin:
    """A phase, or one more round of it, begins. It only counts against the budget."""

    phase: Phase
    me: ir.Expression


@dataclass(eq=False)
class NewTurn:
    """A turn has begun, and its variables are set. Adds the board, `active` and its variables to each of the logs."""

    span: Span = field(repr=False)


@dataclass(eq=False)
class Offer:
    """Playing a move binds `action.me` and the parameters, runs `action.effect` unless `together`, then `record`."""

    action: ir.Action
    record: ir.Block  # keeps `last` and `played`, or else the pick, whose effect a later `Run` applies


@dataclass(eq=False)
class Decide:
    """Waits for a move, then goes on with the next step. Having no legal move is a fault."""

    phase: Phase
    me: ir.Read  # of a variable with no `per`: a player in the game
    offers: tuple[Offer, ...]  # in the actions' declared order
    chance: bool
    together: bool = False


@dataclass(eq=False)
class Finish:
    """The game is over, and `winners`, `drawn` and `returns` are set."""

    reason: str | None
    rule: int  # in `program.ends`


Step = Run | Jump | Begin | NewTurn | Decide | Finish


@dataclass(eq=False)
class EndRule:
    name: str | None
    when: ir.Expression  # with `active` as `me`
    winner: str  # as written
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
    label: str  # `pawn-white`, or a neutral's bare name
    kind: str
    owner: int | None


class Position(NamedTuple):
    """A state, in the form that all engines share."""

    step: int
    values: tuple[Value, ...]  # see `Variable.offset`
    holding: tuple[int, ...]  # by piece: the cells that hold it, shared ones too
    piles: tuple[tuple[int, ...], ...]  # by `board.pile_of`: a count for each piece
    # For each of `program.logs`, a 64-bit hash of how each turn so far began; see `position_hash`.
    logs: tuple[tuple[int, ...], ...] = ()


@dataclass(eq=False)
class Program:
    name: str
    about: str
    seating: Seating
    players: tuple[str, ...]  # those in the game, by seat; a player's value is the seat
    options: dict[str, Option]
    board: Board
    pieces: tuple[Piece, ...]
    components: dict[str, tuple[str, ir.Const]]  # each die or pack: `dice` or `cards`, and the bag of them all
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
    logs: tuple[tuple[ir.Variable, ...], ...]  # the variables that each use of `repeats` compares
    active: ir.Variable
    next: ir.Variable
    turns: ir.Variable
    picks: ir.Variable  # how many of the latest moves are picks of a `together` phase, not yet shown
    winners: ir.Variable  # a set of players: all of them in a draw
    drawn: ir.Variable
    returns: ir.Variable  # per player


class Fault(Exception):
    """The definition went wrong in play."""

    def __init__(self, code: str, message: str, span: Span, help: str = "") -> None:
        super().__init__(code, message, span, help)
        self.code = code
        self.message = message
        self.span = span
        self.help = help
        self.notes: list[str] = []
