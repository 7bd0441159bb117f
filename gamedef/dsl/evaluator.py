"""Evaluates the nodes that read no state. The checker folds constants with it; the interpreter adds the other nodes.

Each node is compiled once into a closure (`Code`) that takes a frame, which maps each local to its value.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import Any

from gamedef.dsl import ir, limits, operations
from gamedef.dsl.board import NO_BOARD, Board
from gamedef.dsl.long_loops import RUN as RUN
from gamedef.dsl.long_loops import UNWATCHED_WORK, finish_loop
from gamedef.dsl.long_loops import Code as Code
from gamedef.dsl.long_loops import Frame as Frame
from gamedef.dsl.long_loops import WorkBudget as WorkBudget
from gamedef.dsl.program import Fault
from gamedef.dsl.source import Span
from gamedef.dsl.types import TRUTH, BagOf, Scalar, SetOf, Value, bits, blank, members, pack, size_of

# A statement's closure returns None to go on, BREAK for `break`, or `(value,)` for `return`.
BREAK = "break"

COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@lru_cache(maxsize=64)
def _cannot_change(loop: ir.While) -> bool:
    """Whether a loop has no way out, and writes nothing that its condition reads."""
    if any(isinstance(node, ir.Break | ir.Return) for node in ir.walk(*loop.body)):
        return False
    read = (node for node in ir.walk(loop.condition, into_calls=True) if isinstance(node, ir.StateRead | ir.Get))
    written = (node for node in ir.walk(*loop.body, into_calls=True) if isinstance(node, ir.Assign) or ir.writes(node))
    return set(map(_location, read)).isdisjoint(_location(node) for node in written if not isinstance(node, ir.Call))


def _location(node: ir.Node) -> object:
    """What a node reads or writes: a variable, a local or the board."""
    return getattr(node, "variable", None) or getattr(node, "local", "board")


def work_limit_fault(span: Span) -> Fault:
    message = f"more than {limits.WORK:,} loop rounds and calls ran without a move"
    return Fault("E610", message, span, "make sure that every loop ends")


def constant_value(expression: ir.Expression, board: Board = NO_BOARD, budget: WorkBudget | None = None) -> Value:
    """The value of an expression that reads no state and no outer local. `step` and `around` need the board."""
    return Evaluator(board).code(expression)({RUN: budget or WorkBudget()})


class Evaluator:
    def __init__(self, board: Board) -> None:
        self.board = board
        self._bodies: dict[ir.Function, Code] = {}

    def code(self, node: ir.Node) -> Code:
        """Compiles a node with the method that is named after its class: `_bagcount` for an `ir.BagCount`."""
        build: Callable[[Any], Code] = getattr(self, "_" + type(node).__name__.lower())
        return build(node)

    def block(self, statements: ir.Block) -> Code:
        codes = [self.code(statement) for statement in statements]
        if len(codes) == 1:
            return codes[0]

        def run(frame: Frame) -> Any:
            for code in codes:
                if signal := code(frame):
                    return signal
            return None

        return run

    def body(self, function: ir.Function) -> Code:
        if function not in self._bodies:
            self._bodies[function] = self.block(function.body)
        return self._bodies[function]

    def items(self, collection: ir.Expression) -> Callable[[Frame], Iterable[Value]]:
        code, type = self.code(collection), collection.type
        assert not isinstance(type, Scalar)
        if isinstance(collection, ir.Range):
            first, last = self.code(collection.first), self.code(collection.last)
            return lambda frame: range(first(frame), last(frame) + 1)
        if isinstance(collection, ir.Const) and not isinstance(type, BagOf):
            constant = tuple(members(type, collection.value))
            return lambda frame: constant
        return lambda frame: members(type, code(frame))

    def all_hold(self, conditions: tuple[ir.Expression, ...]) -> Code:
        codes = [self.code(condition) for condition in conditions]
        if len(codes) == 1:
            return codes[0]

        def run(frame: Frame) -> bool:
            for code in codes:  # noqa: SIM110  (a generator would be slower, and would use the C stack)
                if not code(frame):
                    return False
            return True

        return run

    def _unary(self, function: Callable[[Any], Any], operand: ir.Expression) -> Code:
        code = self.code(operand)
        return lambda frame: function(code(frame))

    def _binary(self, function: Callable[[Any, Any], Any], left: ir.Expression, right: ir.Expression) -> Code:
        first, second = self.code(left), self.code(right)
        if isinstance(right, ir.Const):
            constant = right.value
            return lambda frame: function(first(frame), constant)
        return lambda frame: function(first(frame), second(frame))

    # Expressions

    def _const(self, node: ir.Const) -> Code:
        value = node.value
        return lambda frame: value

    def _get(self, node: ir.Get) -> Code:
        return operator.itemgetter(node.local)

    def _let(self, node: ir.Let) -> Code:
        assignments, body = self.block(node.assignments), self.code(node.body)
        return lambda frame: assignments(frame) or body(frame)

    def _convert(self, node: ir.Convert) -> Code:
        return self._unary(operations.converter(node), node.value)

    def _truth(self, node: ir.Truth) -> Code:
        type = node.value.type
        if isinstance(type, Scalar) and type.words and type.words is not TRUTH:
            return self._unary(partial(operator.is_not, None), node.value)
        return self._unary(any if isinstance(type, BagOf) else bool, node.value)

    def _not(self, node: ir.Not) -> Code:
        return self._unary(operator.not_, node.value)

    def _logic(self, node: ir.Logic) -> Code:
        if node.operator == "and":
            return self.all_hold(node.operands)
        codes = [self.code(operand) for operand in node.operands]

        def run(frame: Frame) -> bool:
            for code in codes:  # noqa: SIM110
                if code(frame):
                    return True
            return False

        return run

    def _choose(self, node: ir.Choose) -> Code:
        condition, then, otherwise = self.code(node.condition), self.code(node.then), self.code(node.otherwise)
        return lambda frame: then(frame) if condition(frame) else otherwise(frame)

    def _arithmetic(self, node: ir.Arithmetic) -> Code:
        return self._binary(operations.arithmetic(node), node.left, node.right)

    def _compare(self, node: ir.Compare) -> Code:
        return self._binary(COMPARISONS[node.operator], node.left, node.right)

    def _make(self, node: ir.Make) -> Code:
        type, codes = node.type, [self.code(item) for item in node.items]
        assert not isinstance(type, Scalar)
        return lambda frame: pack(type, [code(frame) for code in codes])

    def _range(self, node: ir.Range) -> Code:
        return self._binary(lambda first, last: tuple(range(first, last + 1)), node.first, node.last)

    def _combine(self, node: ir.Combine) -> Code:
        return self._binary(operations.combiner(node), node.left, node.right)

    def _size(self, node: ir.Size) -> Code:
        type = node.collection.type
        assert not isinstance(type, Scalar)
        return self._unary(partial(size_of, type), node.collection)

    def _contains(self, node: ir.Contains) -> Code:
        return self._binary(operations.membership(node.collection.type), node.collection, node.value)

    def _bagcount(self, node: ir.BagCount) -> Code:
        assert isinstance(node.bag.type, BagOf)
        return self._binary(partial(operations.bag_count, node.bag.type.element.low), node.bag, node.value)

    def _item(self, node: ir.Item) -> Code:
        absent = blank(node.type)
        return self._binary(lambda items, at: items[at] if 0 <= at < len(items) else absent, node.list, node.index)

    def _lookup(self, node: ir.Lookup) -> Code:
        keys, entries, default = [self.code(key) for key in node.keys], node.table.entries, node.table.default
        first = keys[0]

        def run(frame: Frame) -> Value:
            key = (first(frame),) if len(keys) == 1 else tuple([code(frame) for code in keys])
            value = entries.get(key, default)
            if value is ir.Missing.FAULT:
                raise operations.no_entry(node, key)
            return value

        return run

    def _step(self, node: ir.Step) -> Code:
        return self._binary(operations.stepper(self.board, node), node.origin, node.direction)

    def _around(self, node: ir.Around) -> Code:
        links = self.board.links
        if isinstance(node.origin.type, Scalar):
            return self._unary(lambda cell: 0 if cell is None else links[cell], node.origin)
        return self._unary(lambda cells: operations.union(links[cell] for cell in bits(cells)), node.origin)

    def _call(self, node: ir.Call) -> Code:
        function, span, body = node.function, node.span, self.body(node.function)
        arguments = list(zip(function.parameters, [self.code(value) for value in node.arguments], strict=True))

        def run(frame: Frame) -> Value:
            budget = frame[RUN]
            budget.work -= 1
            if budget.work < 0:
                raise work_limit_fault(span)
            inner = {RUN: budget}
            for parameter, argument in arguments:
                inner[parameter] = argument(frame)  # type: ignore[index]
            try:
                returned = body(inner)
            except Fault as fault:
                if function.prelude:  # point at the author's call, since they cannot edit the prelude
                    fault.span = span
                raise
            return returned[0] if returned else None

        return run

    def _reduce(self, node: ir.Reduce) -> Code:
        rounds, element = self._rounds(node.bindings, node.span), self.code(node.element)
        if node.operator == "best":
            chosen = node.bindings[0].local
            assert isinstance(node.type, SetOf)
            greatest = partial(operations.best, node.type)
            return lambda frame: greatest((element(frame), frame[chosen]) for _ in rounds(frame))
        reducer = operations.reducer(node)
        return lambda frame: reducer(map(element, rounds(frame)))

    def _rounds(self, bindings: tuple[ir.Binding, ...], span: Span) -> Callable[[Frame], Iterator[Frame]]:
        """Yields the frame once for each way to bind the locals."""
        local, items = bindings[0].local, self.items(bindings[0].source)
        wanted = self.all_hold(bindings[0].filters) if bindings[0].filters else None
        inner = self._rounds(bindings[1:], span) if bindings[1:] else None

        def run(frame: Frame) -> Iterator[Frame]:
            budget = frame[RUN]
            for frame[local] in items(frame):
                budget.work -= 1
                if budget.work < 0:
                    raise work_limit_fault(span)
                if wanted is None or wanted(frame):
                    if inner:
                        yield from inner(frame)
                    else:
                        yield frame

        return run

    # Statements

    def _assign(self, node: ir.Assign) -> Code:
        local, value = node.local, self.code(node.value)

        def run(frame: Frame) -> None:
            frame[local] = value(frame)

        return run

    def _if(self, node: ir.If) -> Code:
        branches = [(self.code(condition), self.block(body)) for condition, body in node.branches]
        otherwise = self.block(node.otherwise)

        def run(frame: Frame) -> Any:
            for condition, body in branches:
                if condition(frame):
                    return body(frame)
            return otherwise(frame)

        return run

    def _for(self, node: ir.For) -> Code:
        local, items, body = node.local, self.items(node.source), self.block(node.body)

        def one_round(frame: Frame) -> Any:
            frame[local], last = frame[node], frame[node.source]
            if frame[local] > last:
                return BREAK
            frame[node] += 1
            frame[RUN].work -= 1
            if frame[RUN].work < 0:
                raise work_limit_fault(node.span)
            return body(frame)

        def run(frame: Frame) -> Any:
            budget, values = frame[RUN], items(frame)
            if type(values) is range and len(values) > UNWATCHED_WORK:
                frame[node], frame[node.source] = values[0], values[-1]  # the next number, and the last
                signal = finish_loop(frame, one_round, work_limit_fault(node.span))
                return None if signal is BREAK else signal
            for frame[local] in values:
                budget.work -= 1
                if budget.work < 0:
                    raise work_limit_fault(node.span)
                if signal := body(frame):
                    return None if signal is BREAK else signal
            return None

        return run

    def _while(self, node: ir.While) -> Code:
        condition, body = self.code(node.condition), self.block(node.body)

        def one_round(frame: Frame) -> Any:
            if not condition(frame):
                return BREAK
            budget = frame[RUN]
            budget.work -= 1
            if budget.work < 0:
                raise work_limit_fault(node.span)
            return body(frame)

        def run(frame: Frame) -> Any:
            budget = frame[RUN]
            long_at = max(budget.work - UNWATCHED_WORK, 0)
            while condition(frame):  # `one_round`, written out for speed
                budget.work -= 1
                if budget.work >= long_at:
                    signal = body(frame)
                elif budget.work < 0 or _cannot_change(node):
                    raise work_limit_fault(node.span)
                else:
                    signal = body(frame) or finish_loop(frame, one_round, work_limit_fault(node.span))
                if signal:
                    return None if signal is BREAK else signal
            return None

        return run

    def _break(self, node: ir.Break) -> Code:
        return lambda frame: BREAK

    def _return(self, node: ir.Return) -> Code:
        if node.value is None:
            return lambda frame: (None,)
        value = self.code(node.value)
        return lambda frame: (value(frame),)

    def _do(self, node: ir.Do) -> Code:
        return self._unary(lambda _: None, node.call)
