"""Decides who sees what. Views, pictures, narration, adapters and bots all ask here, and none reads `seen_by`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Final

from gamedef.dsl import ir
from gamedef.dsl.evaluator import Code, Frame
from gamedef.dsl.program import Decide, Fault, Position, Program
from gamedef.dsl.source import Span
from gamedef.dsl.types import Scalar, Value, size_of
from gamedef.interpreter.evaluator import StateEvaluator
from gamedef.runtime.moves import HIDDEN, Played

Viewer = int | None  # a seat, None for an onlooker, or REFEREE
REFEREE: Final = -1  # sees every secret, as with `--reveal`


class Secret(Fault):
    """The value depends on something that the viewer may not see."""


@dataclass(frozen=True)
class Hidden:
    """What a viewer gets in place of a secret value. The size of a collection is never secret."""

    size: int | None  # None for a single value


def is_public(part: ir.Variable | ir.Action) -> bool:
    """Whether everyone always sees a variable, or an action's arguments."""
    return part.seen_by == "everyone"


def is_never_seen(part: ir.Variable | ir.Action) -> bool:
    return part.seen_by == "nobody"


def sees_entry(viewer: Viewer, variable: ir.Variable, entry: int) -> bool:
    """For those who lay out a table before play. Whoever has a position asks its `Viewpoint`."""
    if viewer == REFEREE or is_public(variable):
        return True
    return variable.seen_by == "owner" and entry * variable.per[0].size // variable.entries == viewer


def sees_arguments(viewer: Viewer, action: ir.Action, seat: int) -> bool:
    """Whether the viewer sees the arguments of a move that is made for a seat, once it is no pending pick."""
    return viewer == REFEREE or is_public(action) or action.seen_by == "me" and viewer == seat


class Visibility:
    """The secrets of one program."""

    def __init__(self, program: Program, evaluator: StateEvaluator) -> None:
        self.program = program
        self._evaluators: dict[Viewer, StateEvaluator] = {REFEREE: evaluator}

    @cached_property
    def has_picks(self) -> bool:
        """Whether players ever choose together. Each such move is a pick, pending and hidden until the last is made."""
        return any(isinstance(step, Decide) and step.together for step in self.program.steps)

    @cached_property
    def hides_arguments(self) -> bool:
        """Whether a move may be played whose arguments somebody never sees."""
        offered = (offer.action for step in self.program.steps if isinstance(step, Decide) for offer in step.offers)
        return any(action.parameters and not is_public(action) for action in offered)

    @cached_property
    def has_secrets(self) -> bool:
        variables = [variable for variable in self.program.variables if variable.role == "state"]
        return self.has_picks or not all(map(is_public, variables)) or not all(map(is_public, self.program.actions))

    def pending_picks(self, position: Position) -> int:
        """How many of the moves that led to a position are picks that are not yet shown."""
        step = self.program.steps[position.step]
        return position.values[self.program.picks.offset] if isinstance(step, Decide) and step.together else 0

    def seen_words(self, viewer: Viewer, played: Played, pending: bool) -> str:
        """A move's words, with `?` for what the viewer does not see."""
        move = played.move
        if pending and viewer not in (played.seat, REFEREE):
            step = self.program.steps[played.step]
            assert isinstance(step, Decide)
            return HIDDEN if len(step.offers) > 1 else move.masked_words  # or the action's name would give it away
        return move.words if sees_arguments(viewer, move.action, played.seat) else move.masked_words

    def evaluator(self, viewer: Viewer) -> StateEvaluator:
        """One that raises `Secret` on reading what the viewer may not see."""
        if viewer not in self._evaluators:
            self._evaluators[viewer] = _GuardedEvaluator(self.program, viewer)
        return self._evaluators[viewer]


@dataclass(frozen=True)
class Viewpoint:
    """What one viewer may know of one position."""

    visibility: Visibility
    position: Position
    viewer: Viewer

    def sees(self, variable: ir.Variable, entry: int) -> bool:
        """Entries are counted from the variable's first."""
        return sees_entry(self.viewer, variable, entry)

    def read(self, variable: ir.Variable, entry: int) -> Value | Hidden:
        value = self.position.values[variable.offset + entry]
        if self.sees(variable, entry):
            return value
        return Hidden(None if isinstance(variable.type, Scalar) else size_of(variable.type, value))

    def call(self, function: ir.Function, *arguments: Value) -> Value:
        """The value of a function that changes nothing. Raises `Secret` if it reads one."""
        return self.visibility.evaluator(self.viewer).call(self.position, function, *arguments)

    def seen_moves(self, latest: Sequence[Played]) -> list[str]:
        """The words that the viewer has seen of a run of moves, whose last one led to this position."""
        shown = len(latest) - self.visibility.pending_picks(self.position)
        return [self.visibility.seen_words(self.viewer, played, at >= shown) for at, played in enumerate(latest)]


class _GuardedEvaluator(StateEvaluator):
    def __init__(self, program: Program, viewer: Viewer) -> None:
        super().__init__(program)
        self.viewer = viewer
        self._size_only: set[ir.Node] = set()  # collections of which only the size is asked

    def _size(self, node: ir.Size) -> Code:
        self._size_only.add(node.collection)
        return super()._size(node)

    def _truth(self, node: ir.Truth) -> Code:
        if not isinstance(node.value.type, Scalar):
            self._size_only.add(node.value)
        return super()._truth(node)

    def _read(self, node: ir.Read) -> Code:
        read, variable = super()._read(node), node.variable
        if is_public(variable) or node in self._size_only:
            return read
        slot = self.slot(variable, node.indexes)

        def run(frame: Frame) -> object:
            if not sees_entry(self.viewer, variable, slot(frame) - variable.offset):
                raise _secret(variable, node.span)
            return read(frame)

        return run

    def _repeats(self, node: ir.Repeats) -> Code:
        hidden = [variable for variable in self.program.logs[node.log] if not is_public(variable)]

        def refuse(frame: Frame) -> None:
            raise _secret(hidden[0], node.span)

        return refuse if hidden else super()._repeats(node)


def _secret(variable: ir.Variable, span: Span) -> Secret:
    return Secret("E620", f"`{variable.name}` is a secret here", span)
