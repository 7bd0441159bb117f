"""The interpreter, with a check that every value lies within its node's type, since native code relies on that."""

from gamedef.dsl import ir, limits
from gamedef.dsl.program import Fault
from gamedef.dsl.types import BagOf, Scalar, SetOf, blank, pack
from gamedef.interpreter.engine import Interpreter
from gamedef.interpreter.evaluator import StateEvaluator


class OutOfWork(Exception):
    """The evaluator has run as many nodes as the stage allows."""


class OutsideType(Exception):
    pass


def fits(type, value):
    if isinstance(type, Scalar):
        return type.holds(value)
    if isinstance(type, SetOf):
        return value >> type.element.size == 0
    if isinstance(type, BagOf):
        return len(value) == type.element.size and all(0 <= count <= limits.BAG_COUNT for count in value)
    return len(value) <= type.longest and all(fits(type.element, item) for item in value)


class CheckingEvaluator(StateEvaluator):
    work = 0  # the nodes that it may still run

    def code(self, node):
        code = super().code(node)
        if isinstance(node, ir.Assign | ir.Store):
            self._check_store(node)
        if not isinstance(node, ir.Expression) or isinstance(node, ir.Call) and node.function.type is None:
            return code
        type = node.type

        def run(frame):
            self.work -= 1
            if self.work < 0:
                raise OutOfWork
            value = code(frame)
            if not fits(type, value):
                raise OutsideType(f"{node.__class__.__name__} `{node.span.text}` gave {value}, outside {type}")
            return value

        return run

    def _check_store(self, node):
        held, given = (node.local if isinstance(node, ir.Assign) else node.variable).type, node.value.type
        if not (held.covers(given) if isinstance(held, Scalar) else held == given):
            raise OutsideType(f"`{node.span.text}` stores {given} as {held}")


def stand_ins(type):
    """A few different values of a type."""
    if isinstance(type, Scalar):
        near = [value for value in (0, 1, -1, 2) if type.holds(value)] if type.size > 1000 else []
        return (near or [type.low, type.high, (type.low + type.high) // 2]) + [None] * type.optional
    if not isinstance(type.element, Scalar) or not type.element.size or not getattr(type, "longest", 1):
        return [blank(type)]
    return [blank(type), pack(type, [type.element.low]), pack(type, [type.element.high])]


class LenientEvaluator(CheckingEvaluator):
    """Gives a faulty expression a value. If no such value changes the outcome, the result was unused."""

    choice = 0

    def code(self, node):
        code = super().code(node)
        if not isinstance(node, ir.Expression) or isinstance(node, ir.Call) and node.function.writes_state:
            return code

        def run(frame):
            try:
                return code(frame)
            except Fault:
                values = stand_ins(node.type)
                return values[self.choice % len(values)]

        return run


class Oracle(Interpreter):
    def __init__(self, program, evaluator=CheckingEvaluator):
        super().__init__(program)
        self.evaluator = evaluator(program)

    def outcomes_despite_faults(self, ask):
        """What `ask(interpreter)` gives for each choice of stand-ins: None where it faults all the same."""
        lenient, outcomes = Oracle(self.program, LenientEvaluator), []
        lenient.evaluator.work = self.evaluator.work
        for lenient.evaluator.choice in range(4):
            try:
                outcomes.append(ask(lenient))
            except Fault:
                outcomes.append(None)
        return outcomes
