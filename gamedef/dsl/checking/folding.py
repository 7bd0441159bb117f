"""Works out constant expressions before play."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from gamedef.dsl import ir, limits
from gamedef.dsl.board import NO_BOARD
from gamedef.dsl.diagnostics import mistake
from gamedef.dsl.evaluator import RUN, Budget, Evaluator
from gamedef.dsl.program import Fault
from gamedef.dsl.source import Span
from gamedef.dsl.types import BagOf, ListOf, Scalar, Type, Value, number

# Folding is optional, so it gets little: what is left unfolded runs in play.
OPTIONAL_WORK = 300_000
SHORT = 64  # a list or bag up to this long costs no more than its text


def constant(type: Type, value: Value, like: ir.Node) -> ir.Const:
    """A constant, with the tightest type that still stands wherever `type` would."""
    if isinstance(type, Scalar) and value is not None:
        type = type.required() if type.words else number(value, value)
    return ir.Const(type, value, span=like.span)


def dependence(expression: ir.Expression) -> ir.Node | None:
    """The first part that reads the state, or a local from outside."""
    inside: set[ir.Local] = set()
    for node in ir.walk(expression):
        if isinstance(node, ir.Binding | ir.Assign):
            inside.add(node.local)
        elif (
            isinstance(node, ir.Reading)
            or isinstance(node, ir.Get)
            and node.local not in inside
            or isinstance(node, ir.Call)
            and (node.function.reads_state or node.function.writes_state)
        ):
            return node
    return None


class Folder:
    def __init__(self) -> None:
        self.evaluator = Evaluator(NO_BOARD)
        self._optional = Budget(OPTIONAL_WORK)
        self._required = Budget()
        self._values = 0
        self._crowded: Span | None = None
        self._calls: dict[tuple[object, ...], Value] = {}

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """Full budgets for a loose expression, of which nothing is remembered."""
        self._optional, self._required = Budget(OPTIONAL_WORK), Budget()
        self._values, self._crowded = 0, None
        try:
            yield
        finally:
            self.evaluator, self._calls = Evaluator(self.evaluator.board), {}

    def count(self, values: int, span: Span) -> None:
        """Types, tables and constant lists are each small, but a short file could ask for very many."""
        self._values += values
        if self._values > limits.CONSTANT_VALUES:
            self._crowded = self._crowded or span
            message = f"the types, tables and constants have over {limits.CONSTANT_VALUES:,} values in all"
            raise mistake("E500", message, self._crowded, "use fewer, or smaller ones")

    def __call__(self, node: ir.Expression) -> ir.Expression:
        """The node, or its value if that is known now. A fault is left to happen in play, if it ever does."""
        if isinstance(node, ir.Reduce | ir.Let):
            if self._optional.work < 0 or dependence(node):
                return node
        elif not all(isinstance(child, ir.Const) for child in ir.children(node)) or dependence(node):
            return node
        if isinstance(node.type, ListOf | BagOf):
            length = node.type.longest if isinstance(node.type, ListOf) else node.type.element.size
            if length > limits.VALUES or length > SHORT and self._optional.work < 0:
                return node
            self._optional.work -= length if length > SHORT else 0
        try:
            return constant(node.type, self._value(node), node)
        except Fault:
            return node

    def _value(self, node: ir.Expression) -> Value:
        if not isinstance(node, ir.Call):
            return self.evaluator.code(node)({RUN: self._optional})
        key = (node.function, *(argument.value for argument in node.arguments if isinstance(argument, ir.Const)))
        if key not in self._calls:
            self._calls[key] = self.evaluator.code(node)({RUN: self._optional})
        return self._calls[key]

    def required(self, node: ir.Expression) -> ir.Const:
        if isinstance(node, ir.Const):
            return replace(node)
        if culprit := dependence(node):
            shown = culprit.span.text if culprit.span.file is node.span.file else node.span.text
            help = "a constant may read options, tables, `players` and the board's shape; set the rest up in `setup`"
            place = culprit.span if culprit.span.file is node.span.file else node.span
            raise mistake("E320", f"a constant is wanted here, but `{shown}` changes during play", place, help)
        try:
            self.count(0, node.span)
            value = self.evaluator.code(node)({RUN: self._required})
        except Fault as fault:
            raise mistake(fault.code, fault.message, fault.span, fault.help) from None
        self.count(len(value) if isinstance(value, tuple) else 0, node.span)
        return constant(node.type, value, node)
