"""Decides who sees what. Views, pictures, narration, adapters and bots all ask here, and none reads `seen_by`."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import Final, NamedTuple

from gamedef.dsl import ir, limits
from gamedef.dsl.evaluator import RUN, Code, Frame
from gamedef.dsl.program import Decide, Fault, Position, Program, RawMove
from gamedef.dsl.source import Span
from gamedef.dsl.types import BagOf, Scalar, SetOf, Type, Value, blank, size_of
from gamedef.interpreter.evaluator import MutablePosition, StateEvaluator
from gamedef.runtime.moves import HIDDEN, MaskedMove, Move, Played

Viewer = int | None  # a seat, None for an onlooker, or REFEREE
REFEREE: Final = -1  # sees every secret, as with `--reveal`
Audience = int  # who sees something: a bit for each seat, or EVERYONE
EVERYONE: Final = -1  # takes in the onlookers
MAX_CACHED_MASKS = 4_096


class Secret(Fault):
    """The value depends on something that the viewer may not see."""


@dataclass(slots=True)
class Hidden:
    """What a viewer gets in place of a secret value. The size of a collection is never secret."""

    size: int | None  # None for a single value


SeenMove = Move | MaskedMove


class RedactedState(NamedTuple):
    """What `State.view` tells a player, in the form that engines use. It holds nothing more than the view."""

    position: Position  # with a stand-in for each secret, so no game can be played on from it
    legal: tuple[RawMove, ...]  # empty unless the viewer is to move
    hidden: frozenset[int]  # which of the position's values are stand-ins


def is_public(part: ir.Variable | ir.Action) -> bool:
    """Whether everyone always sees a variable, or all of an action's arguments."""
    return set(part.seen_by) <= {"everyone"} if isinstance(part, ir.Action) else part.seen_by == "everyone"


def is_never_seen(variable: ir.Variable) -> bool:
    return variable.seen_by == "nobody"


def changes_audience(variable: ir.Variable) -> bool:
    """Whether who sees an entry depends on the position."""
    return isinstance(variable.seen_by, ir.Function) and variable.seen_by.reads_state


def is_in(viewer: Viewer, audience: Audience) -> bool:
    return audience == EVERYONE or viewer == REFEREE or viewer is not None and bool(audience >> viewer & 1)


class Visibility:
    """The secrets of one program."""

    def __init__(self, program: Program, evaluator: StateEvaluator) -> None:
        self.program = program
        self.shown = [variable for variable in program.variables if variable.role == "state"]  # those that a view lists
        self._evaluators: dict[Viewer, StateEvaluator] = {REFEREE: evaluator}
        self._mask = lru_cache(MAX_CACHED_MASKS)(Move.masked)
        self._entries: dict[ir.Variable, tuple[Position | None, list[Audience]]] = {}  # the latest answer for each
        self._public_actions = set(filter(is_public, program.actions))
        # Those for which an expression says who sees the arguments.
        self.computed_actions = {a for a in program.actions if not all(isinstance(each, str) for each in a.seen_by)}

    @cached_property
    def has_picks(self) -> bool:
        """Whether players ever choose together. Each such move is a pick, pending and hidden until the last is made."""
        return any(isinstance(step, Decide) and step.together for step in self.program.steps)

    @cached_property
    def hides_arguments(self) -> bool:
        """Whether a move may be played whose arguments somebody never sees."""
        offered = (action for step in self.program.steps if isinstance(step, Decide) for action in step.actions)
        return not all(map(is_public, offered))

    @cached_property
    def has_secrets(self) -> bool:
        return self.has_picks or not all(map(is_public, self.shown)) or not all(map(is_public, self.program.actions))

    @cached_property
    def changing_in_play(self) -> list[ir.Variable]:
        """The variables whose audience may change before the game is over. Any other's is as it is at the start."""
        evaluator = _InPlayEvaluator(self.program)
        return [variable for variable in self.shown if changes_audience(variable) and evaluator.reads_state(variable)]

    @cached_property
    def apparent_steps(self) -> dict[int, int]:
        """For each `Decide`, the last one that looks the same: a view shows only its label, and if it is chance's."""
        steps = enumerate(self.program.steps)
        looks = {at: (step.phase.label, step.chance) for at, step in steps if isinstance(step, Decide)}
        last = {look: at for at, look in looks.items()}
        return {at: last[look] for at, look in looks.items()}

    def _computed(self, function: ir.Function, position: Position, *arguments: Value) -> Audience:
        try:
            seats: int = self._evaluators[REFEREE].call(position, function, *arguments)
        except Fault:
            return 0
        return EVERYONE if seats.bit_count() == len(self.program.players) > 1 else seats

    def entry_audiences(self, position: Position, variable: ir.Variable) -> list[Audience]:
        """Who sees each entry of a variable."""
        known, seen_by = self._entries.get(variable), variable.seen_by
        if known and (known[0] is None or known[0] is position):
            return known[1]
        indexes = _indexes(variable)
        if isinstance(seen_by, ir.Function):
            audiences = [self._computed(seen_by, position, *index) for index in indexes]
        else:
            audiences = [1 << index[0] if seen_by == "owner" else _audience_of(seen_by, 0) for index in indexes]
        self._entries[variable] = position if changes_audience(variable) else None, audiences
        return audiences

    def audiences(self, position: Position, move: Move, seat: int) -> tuple[Audience, ...]:
        """Who sees each argument of a move that is about to be made for a seat, once it is no pending pick."""
        step, values = self.program.steps[position.step], [argument.value for argument in move.arguments]
        chooser = 0 if isinstance(step, Decide) and step.chance else 1 << seat
        return tuple(
            _audience_of(who, seat) if isinstance(who, str) else self._computed(who, position, seat, *values) | chooser
            for who in move.action.seen_by
        )

    def seen_arguments(self, viewer: Viewer, played: Played) -> tuple[bool, ...]:
        """By parameter: whether the viewer sees its argument, once the move is no pending pick."""
        audiences = played.audiences or (_audience_of(word, played.seat) for word in played.move.action.seen_by)
        return tuple(is_in(viewer, audience) for audience in audiences)

    def pending_picks(self, position: Position) -> int:
        """How many of the moves that led to a position are picks that are not yet shown."""
        step = self.program.steps[position.step]
        return position.values[self.program.picks.offset] if isinstance(step, Decide) and step.together else 0

    def seen_move(self, viewer: Viewer, played: Played, pending: bool) -> SeenMove:
        """The move itself if the viewer sees all of it. `pending` says that it is a pick that is not yet shown."""
        move = played.move
        if pending and viewer not in (played.seat, REFEREE):
            step = self.program.steps[played.step]
            assert isinstance(step, Decide)
            if len(step.offers) > 1:  # the action's name would give the pick away
                return MaskedMove(None, HIDDEN)
            return self._mask(move, (False,) * len(move.action.parameters), False) if move.action.parameters else move
        if move.action in self._public_actions:
            return move
        seen = self.seen_arguments(viewer, played)
        return move if all(seen) else self._mask(move, seen)

    def seen_words(self, viewer: Viewer, played: Played, pending: bool) -> str:
        """A move's words, with `?` for what the viewer does not see."""
        return self.seen_move(viewer, played, pending).words

    def evaluator(self, viewer: Viewer) -> StateEvaluator:
        """An evaluator that raises `Secret` on reading what the viewer may not see."""
        if viewer not in self._evaluators:
            self._evaluators[viewer] = GuardedEvaluator(self, viewer)
        return self._evaluators[viewer]


class Viewpoint(NamedTuple):
    """What one viewer may know of one position."""

    visibility: Visibility
    position: Position
    viewer: Viewer

    def sees(self, variable: ir.Variable, entry: int) -> bool:
        """Entries are counted from the variable's first."""
        if is_public(variable) or self.viewer == REFEREE:
            return True
        return is_in(self.viewer, self.visibility.entry_audiences(self.position, variable)[entry])

    def read(self, variable: ir.Variable, entry: int) -> Value | Hidden:
        value = self.position.values[variable.offset + entry]
        return value if self.sees(variable, entry) else _hide(variable.type, value)

    def read_all(self, variable: ir.Variable) -> Sequence[Value | Hidden]:
        values = self.position.values[variable.offset : variable.offset + variable.entries]
        if is_public(variable) or self.viewer == REFEREE:
            return values
        pairs = zip(values, self.visibility.entry_audiences(self.position, variable), strict=True)
        return [value if is_in(self.viewer, audience) else _hide(variable.type, value) for value, audience in pairs]

    def call(self, function: ir.Function, *arguments: Value) -> Value:
        """The value of a function that changes nothing. Raises `Secret` if it reads one."""
        return self.visibility.evaluator(self.viewer).call(self.position, function, *arguments)

    def history(self, latest: Sequence[Played]) -> list[SeenMove]:
        """What the viewer has seen of a run of moves, whose last one led to this position."""
        seen_move, shown = self.visibility.seen_move, len(latest) - self.visibility.pending_picks(self.position)
        return [seen_move(self.viewer, played, at >= shown) for at, played in enumerate(latest)]

    def history_words(self, latest: Sequence[Played]) -> list[str]:
        """The words of `history`."""
        return [move.words for move in self.history(latest)]

    def stand_ins(self, variables: Iterable[ir.Variable]) -> dict[int, Value]:
        """For each hidden entry, by its index in `Position.values`: a value that tells only its size."""
        return {
            slot: _stand_in(variable.type, seen.size)
            for variable in variables
            if not is_public(variable)
            for slot, seen in enumerate(self.read_all(variable), variable.offset)
            if isinstance(seen, Hidden)
        }

    def redact(self, legal: Iterable[RawMove]) -> RedactedState:
        """Redacts a position that waits for one of the `legal` moves.

        It starts from the program's initial values and copies only what a view shows. That leaves out `last`, pending
        picks, the engine's own variables, the logs, and which of several steps with the same label this is.
        """
        program, position = self.visibility.program, self.position
        at = self.visibility.apparent_steps[position.step]
        step, apparent, values = program.steps[position.step], program.steps[at], list(program.start.values)
        assert isinstance(step, Decide) and isinstance(apparent, Decide)
        me = values[apparent.me.variable.offset] = position.values[step.me.variable.offset]
        for variable in self.visibility.shown:
            slots = slice(variable.offset, variable.offset + variable.entries)
            values[slots] = position.values[slots]
        for slot, stand_in in (hidden := self.stand_ins(self.visibility.shown)).items():
            values[slot] = stand_in
        own_moves = tuple(legal) if me == self.viewer and not step.chance else ()
        return RedactedState(
            Position(at, tuple(values), position.holding, position.piles), own_moves, frozenset(hidden)
        )


def _indexes(variable: ir.Variable) -> Iterable[tuple[int, ...]]:
    return product(*(type.values for type in variable.per))


def _audience_of(word: ir.SeenBy, me: int) -> Audience:
    return EVERYONE if word == "everyone" else 1 << me if word == "me" else 0


def _hide(type: Type, value: Value) -> Hidden:
    return Hidden(None if isinstance(type, Scalar) else size_of(type, value))


def _stand_in(type: Type, size: int | None) -> Value:
    """A value of the secret's type and size, which depends on nothing else."""
    if size is None or isinstance(type, Scalar):
        return None
    if isinstance(type, BagOf):
        return tuple(max(0, min(size - at * limits.BAG_COUNT, limits.BAG_COUNT)) for at in range(type.element.size))
    return (1 << size) - 1 if isinstance(type, SetOf) else (blank(type.element),) * size


class _StateWasRead(Exception):
    pass


class _InPlayEvaluator(StateEvaluator):
    """Finds out whether an audience reads the state while the game goes on, when `winners` is sure to be empty."""

    def reads_state(self, variable: ir.Variable) -> bool:
        assert isinstance(variable.seen_by, ir.Function)
        try:
            for index in _indexes(variable):
                with suppress(Fault):
                    self.call(self.program.start, variable.seen_by, *index)
        except _StateWasRead:
            return True
        return False

    def code(self, node: ir.Node) -> Code:
        def refuse(frame: Frame) -> None:
            raise _StateWasRead

        is_known = isinstance(node, ir.Read) and node.variable is self.program.winners
        return refuse if isinstance(node, ir.StateRead) and not is_known else super().code(node)


class GuardedEvaluator(StateEvaluator):
    """Raises `Secret` on reading what the viewer may not see."""

    def __init__(self, visibility: Visibility, viewer: Viewer) -> None:
        super().__init__(visibility.program)
        self.visibility, self.viewer = visibility, viewer
        self._size_only: set[ir.Node] = set()  # collections of which only the size is asked

    def is_secret(self, state: MutablePosition, variable: ir.Variable, slot: int) -> bool:
        """The position that is looked at decides, and not one that a trial of a move has led to."""
        return not is_in(self.viewer, self.visibility.entry_audiences(state.origin, variable)[slot - variable.offset])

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
            if self.is_secret(frame[RUN], variable, slot(frame)):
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
