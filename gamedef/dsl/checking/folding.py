"""Constant folding: evaluates expressions before play, with the evaluator that the interpreter uses."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from gamedef.dsl import ir, limits
from gamedef.dsl.board import NO_BOARD
from gamedef.dsl.diagnostics import mistake
from gamedef.dsl.evaluator import RUN, Evaluator, WorkBudget
from gamedef.dsl.operations import OUT_OF_RANGE_HELP
from gamedef.dsl.program import Fault
from gamedef.dsl.source import Span
from gamedef.dsl.types import BagOf, ListOf, Scalar, Type, Value, number

OPTIONAL_WORK = 300_000  # for all optional folding together. It is small, as what is not folded just runs in play
MAX_FREE_LENGTH = 64  # a list or bag up to this long is not charged to that budget


def _constant(type: Type, value: Value, span: Span) -> ir.Const:
    """A constant with its type narrowed: it is not `none`, and a number's bounds are the number."""
    if isinstance(type, Scalar) and value is not None:
        type = type.required() if type.words else number(value, value)
    return ir.Const(type, value, span=span)


def first_non_constant(expression: ir.Expression, known: Iterable[ir.Local] = ()) -> ir.Node | None:
    """The first node that keeps an expression from being constant: it reads the state or an unknown outer local."""
    inside = set(known)
    for node in ir.walk(expression):
        if isinstance(node, ir.Binding | ir.Assign):
            inside.add(node.local)
        elif isinstance(node, ir.StateRead) or isinstance(node, ir.Get) and node.local not in inside:
            return node
        if isinstance(node, ir.Call) and (node.function.reads_state or node.function.writes_state):
            return node
    return None


class ConstantFolder:
    def __init__(self) -> None:
        self.evaluator = Evaluator(NO_BOARD)
        self._optional_budget = WorkBudget(OPTIONAL_WORK)
        self._required_budget = WorkBudget()
        self._value_count = 0
        self._limit_passed_at: Span | None = None
        self._call_cache: dict[tuple[object, ...], Value] = {}

    @contextmanager
    def isolated(self) -> Iterator[None]:
        """Gives an expression from outside the definition full budgets, and caches nothing of it."""
        self._optional_budget, self._required_budget = WorkBudget(OPTIONAL_WORK), WorkBudget()
        self._value_count, self._limit_passed_at = 0, None
        try:
            yield
        finally:
            self.evaluator, self._call_cache = Evaluator(self.evaluator.board), {}

    def count_values(self, values: int, span: Span) -> None:
        """Limits the values in all types, tables and constants together, since a short file can ask for very many."""
        self._value_count += values
        if self._value_count > limits.CONSTANT_VALUES:
            self._limit_passed_at = self._limit_passed_at or span
            message = f"the types, tables and constants have over {limits.CONSTANT_VALUES:,} values in all"
            raise mistake("E500", message, self._limit_passed_at, "use fewer, or smaller ones")

    def __call__(self, node: ir.Expression) -> ir.Expression:
        """The node as a constant if it can be evaluated now, or else unchanged. A fault is left for play."""
        if isinstance(node, ir.Reduce | ir.Let):
            if self._optional_budget.work < 0 or first_non_constant(node):
                return node
        elif not all(isinstance(child, ir.Const) for child in ir.children(node)) or first_non_constant(node):
            return node
        if isinstance(node.type, ListOf | BagOf):
            length = node.type.longest if isinstance(node.type, ListOf) else node.type.element.size
            if length > limits.VALUES or length > MAX_FREE_LENGTH and self._optional_budget.work < 0:
                return node
            self._optional_budget.work -= length if length > MAX_FREE_LENGTH else 0
        try:
            return _constant(node.type, self._evaluate(node), node.span)
        except Fault:
            return node

    def _evaluate(self, node: ir.Expression) -> Value:
        if not isinstance(node, ir.Call):
            return self.evaluator.code(node)({RUN: self._optional_budget})
        key = (node.function, *(argument.value for argument in node.arguments if isinstance(argument, ir.Const)))
        if key not in self._call_cache:
            self._call_cache[key] = self.evaluator.code(node)({RUN: self._optional_budget})
        return self._call_cache[key]

    def require(self, node: ir.Expression) -> ir.Const:
        """The value of an expression that must be constant. Anything else, and any fault, is an error."""
        if isinstance(node, ir.Const):
            return replace(node)
        if culprit := first_non_constant(node):
            place = culprit.span if culprit.span.file is node.span.file else node.span
            help = "a constant may read options, tables, `players` and the board's shape; set the rest up in `setup`"
            raise mistake("E320", f"a constant is wanted here, but `{place.text}` changes during play", place, help)
        try:
            self.count_values(0, node.span)
            value = self.evaluator.code(node)({RUN: self._required_budget})
        except Fault as fault:
            # No `when` can guard a declaration.
            help = "keep it within that range" if fault.help == OUT_OF_RANGE_HELP else fault.help
            raise mistake(fault.code, fault.message, fault.span, help) from None
        self.count_values(len(value) if isinstance(value, tuple) else 0, node.span)
        return _constant(node.type, value, node.span)
