"""The meaning of the nodes that read or change the state, and of a legal move."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from typing import Any

from gamedef.dsl import ir, limits
from gamedef.dsl.evaluator import RUN, Code, Evaluator, Frame, WorkBudget, work_limit_fault
from gamedef.dsl.hashing import position_hash
from gamedef.dsl.operations import too_many
from gamedef.dsl.program import Fault, Position, Program
from gamedef.dsl.types import BagOf, ListOf, Scalar, Value, bits, format_value

# Goes through an action's legal moves: binds each move's parameters in the frame, and yields its weight.
MoveGenerator = Callable[[Frame], Iterator[int]]


class MutablePosition(WorkBudget):
    """A mutable copy of a position, with the work that may still be done on it."""

    __slots__ = ("values", "holding", "piles", "logs", "tried", "origin")

    def __init__(self, position: Position) -> None:
        super().__init__()
        self.tried = [0] * limits.FIELDS  # how many values were tried for each field
        self.origin = position
        self.load(position)

    def load(self, position: Position) -> None:
        self.values = list(position.values)
        self.holding = list(position.holding)
        self.piles = list(position.piles)
        self.logs = position.logs

    def save(self) -> list[Any]:
        return [*self.values, tuple(self.holding), tuple(self.piles), self.logs]

    def restore(self, saved: list[Any]) -> None:
        *self.values, holding, piles, self.logs = saved
        self.holding, self.piles = list(holding), list(piles)

    def position(self, step: int) -> Position:
        return Position(step, tuple(self.values), tuple(self.holding), tuple(self.piles), self.logs)


class StateEvaluator(Evaluator):
    def __init__(self, program: Program) -> None:
        super().__init__(program.board)
        self.program = program
        self._generators: dict[ir.Action, MoveGenerator] = {}

    def call(self, position: Position, function: ir.Function, *arguments: Value) -> Value:
        """The value of a function that changes nothing."""
        frame: Frame = {RUN: MutablePosition(position), **dict(zip(function.parameters, arguments, strict=True))}
        returned = self.body(function)(frame)
        return returned[0] if returned else None

    def slot(self, variable: ir.Variable, indexes: tuple[ir.Expression, ...]) -> Code:
        """Gives the index in `Position.values` of the entry that the indexes name."""
        parts = list(zip(variable.per, [self.code(index) for index in indexes], strict=True))
        offset = variable.offset

        def run(frame: Frame) -> int:
            at = 0
            for type, index in parts:
                at = at * (type.high - type.low + 1) + index(frame) - type.low
            return offset + at

        return run

    def hash_for_log(self, state: MutablePosition, log: int, player: ir.Variable) -> int:
        variables, seat = self.program.logs[log], state.values[player.offset]
        return position_hash(self.program, variables, seat, state.values, state.holding, state.piles)

    # Moves

    def move_generator(self, action: ir.Action) -> MoveGenerator:
        if action not in self._generators:
            self._generators[action] = self._bind(action, 0)
        return self._generators[action]

    def _ensure_holds(self, action: ir.Action) -> Code:
        """Whether `ensure` holds after the effect, which is then undone."""
        assert action.ensure
        effect, ensure = self.block(action.effect), self.code(action.ensure)

        def run(frame: Frame) -> Any:
            state = frame[RUN]
            before = state.position(0)
            try:
                effect(frame)
                holds = ensure(frame)
            except Fault as fault:
                shown = action.fields
                if several := action.selection:
                    shown = (*action.parameters[:-1], *several.items[: frame[several.size.local]])
                words = [action.name, *(format_value(part.local.type, frame[part.local]) for part in shown)]
                fault.notes.append(f"this came up in trying `{' '.join(words)}`, to see whether its `ensure` holds")
                raise
            state.load(before)
            return holds

        return run

    def _is_allowed(self, action: ir.Action) -> Code:
        """Whether `when` and `ensure` hold, once the parameters are bound."""
        allowed = self.all_hold(action.when)
        if not action.ensure:
            return allowed
        ensured = self._ensure_holds(action)
        return lambda frame: allowed(frame) and ensured(frame)

    def _bind(self, action: ir.Action, place: int) -> MoveGenerator:
        """Tries each value of the fields from this one on, then tests `when` and `ensure`."""
        if not action.fields:
            holds = self._is_allowed(action)
            return lambda frame: iter((1,) if holds(frame) else ())
        binding = action.fields[place]
        local, choices = binding.local, self._choices(binding.source)
        wanted = self.all_hold(binding.filters) if binding.filters else None
        rest = self._bind(action, place + 1) if action.fields[place + 1 :] else None
        allowed = self._is_allowed(action) if not rest and (action.when or action.ensure) else None

        def run(frame: Frame) -> Iterator[int]:
            tried = frame[RUN].tried
            for frame[local], repeats in choices(frame):
                tried[place] += 1
                if tried[place] > limits.BINDINGS:
                    message = f"more than {limits.BINDINGS:,} ways to bind parameters were tried for one decision"
                    raise Fault("E612", message, action.span, "split the move into several smaller decisions")
                if wanted is None or wanted(frame):
                    if rest:
                        for weight in rest(frame):
                            yield weight * repeats
                    elif allowed is None or allowed(frame):
                        yield repeats

        return run

    def _choices(self, source: ir.Expression) -> Callable[[Frame], Iterable[tuple[Value, int]]]:
        """Each distinct value of a collection, with how many times it occurs."""
        type, items = source.type, self.items(source)
        if isinstance(type, BagOf):
            bag, low = self.code(source), type.element.low
            return lambda frame: [(value, count) for value, count in enumerate(bag(frame), low) if count]
        if isinstance(type, ListOf) and not isinstance(source, ir.Range):
            return lambda frame: Counter(value for value in items(frame) if value is not None).items()
        return lambda frame: zip(items(frame), repeat(1))

    # Expressions

    def _can(self, node: ir.Can) -> Code:
        me, player, generate = node.action.me, self.code(node.player), self.move_generator(node.action)

        def run(frame: Frame) -> bool:
            state = frame[RUN]
            state.work -= 1
            if state.work < 0:
                raise work_limit_fault(node.span)
            inner = {RUN: state, me: player(frame)}
            outer, state.tried = state.tried, [0] * limits.FIELDS
            found = any(generate(inner))
            state.work -= sum(state.tried)
            state.tried = outer
            return found

        return run

    def _read(self, node: ir.Read) -> Code:
        if not node.indexes:
            offset = node.variable.offset
            return lambda frame: frame[RUN].values[offset]
        slot = self.slot(node.variable, node.indexes)
        return lambda frame: frame[RUN].values[slot(frame)]

    def _holding(self, node: ir.Holding) -> Code:
        pieces = self.items(node.pieces)

        def run(frame: Frame) -> int:
            cells = 0
            for piece in pieces(frame):
                cells |= frame[RUN].holding[piece]
            return cells

        return run

    def _pieceat(self, node: ir.PieceAt) -> Code:
        where = self.code(node.cell)

        def run(frame: Frame) -> Value:
            cell = where(frame)
            if cell is None:
                return None
            found = [piece for piece, cells in enumerate(frame[RUN].holding) if cells >> cell & 1]
            if len(found) > 1:
                message = f"`{self.board.names[cell]}` holds unlike pieces, so it has no one piece"
                raise Fault("E608", message, node.span, "read its `.pile`, or say which piece is meant")
            return found[0] if found else None

        return run

    def _pile(self, node: ir.Pile) -> Code:
        where, pile_of = self.code(node.cell), self.board.pile_of

        def run(frame: Frame) -> Value:
            cell, state = where(frame), frame[RUN]
            if cell in pile_of:
                return state.piles[pile_of[cell]]
            return tuple(0 if cell is None else cells >> cell & 1 for cells in state.holding)

        return run

    def _repeats(self, node: ir.Repeats) -> Code:
        log, upcoming = node.log, self.program.next
        return lambda frame: frame[RUN].logs[log].count(self.hash_for_log(frame[RUN], log, upcoming))

    # Statements

    def _store(self, node: ir.Store) -> Code:
        value, offset = self.code(node.value), node.variable.offset
        slot = self.slot(node.variable, node.indexes) if node.indexes else None

        def run(frame: Frame) -> None:
            at = slot(frame) if slot else offset
            frame[RUN].values[at] = value(frame)

        return run

    def _reset(self, node: ir.Reset) -> Code:
        variable = node.variable
        starts = [variable.start] * variable.entries

        def run(frame: Frame) -> None:
            frame[RUN].values[variable.offset : variable.offset + len(starts)] = starts

        return run

    def _cells(self, where: ir.Expression) -> Code:
        if isinstance(where.type, Scalar):
            return self._unary(lambda cell: 0 if cell is None else 1 << cell, where)
        return self.code(where)

    def _add_to_pile(self, state: MutablePosition, cell: int, piece: int, change: int) -> int:
        at = self.board.pile_of[cell]
        pile = list(state.piles[at])
        pile[piece] += change
        state.piles[at] = tuple(pile)
        return pile[piece]

    def _put(self, node: ir.Put) -> Code:
        what, where, shared = self.code(node.piece), self._cells(node.where), self.board.shared

        def run(frame: Frame) -> None:
            piece, cells, state = what(frame), where(frame), frame[RUN]
            kept = shared | ~cells
            state.holding = [held & kept for held in state.holding]
            if piece is not None:
                state.holding[piece] |= cells
                for cell in bits(cells & shared):
                    if self._add_to_pile(state, cell, piece, 1) > limits.BAG_COUNT:
                        raise too_many(node.span)

        return run

    def _take(self, node: ir.Take) -> Code:
        what, where = self.code(node.piece), self.code(node.cell)

        def run(frame: Frame) -> None:
            piece, cell, state = what(frame), where(frame), frame[RUN]
            if piece is None or cell is None or not state.holding[piece] >> cell & 1:
                place = format_value(self.program.cell_type, cell)
                thing = "piece" if piece is None else f"`{format_value(self.program.piece_type, piece)}`"
                raise Fault("E607", f"there is no {thing} to take from `{place}`", node.span)
            if cell not in self.board.pile_of or not self._add_to_pile(state, cell, piece, -1):
                state.holding[piece] &= ~(1 << cell)

        return run

    def _clear(self, node: ir.Clear) -> Code:
        where, board, no_pieces = self._cells(node.where), self.board, (0,) * len(self.program.pieces)

        def run(frame: Frame) -> None:
            cells, state = where(frame), frame[RUN]
            state.holding = [held & ~cells for held in state.holding]
            for cell in bits(cells & board.shared):
                state.piles[board.pile_of[cell]] = no_pieces

        return run
