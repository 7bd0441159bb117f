"""Evaluation on behalf of one viewer, which stops at the first secret."""

from gamedef.dsl import ir
from gamedef.dsl.evaluator import Code, Frame
from gamedef.dsl.program import Fault, Program
from gamedef.dsl.source import Span
from gamedef.dsl.types import Scalar
from gamedef.interpreter.evaluator import StateEvaluator


class Secret(Fault):
    """The value depends on something that the viewer may not see."""


def sees(viewer: int | None, variable: ir.Variable, entry: int) -> bool:
    """Whether a seat, or an onlooker, sees an entry of a variable, counted from its first."""
    if variable.seen_by == "owner":
        return entry * variable.per[0].size // variable.entries == viewer
    return variable.seen_by == "everyone"


def _secret(variable: ir.Variable, span: Span) -> Secret:
    return Secret("E620", f"`{variable.name}` is a secret here", span)


class SecretKeeper(StateEvaluator):
    def __init__(self, program: Program, viewer: int | None) -> None:
        super().__init__(program)
        self.viewer = viewer
        self._measured: set[ir.Node] = set()  # collections of which only the size is asked

    def _size(self, node: ir.Size) -> Code:
        self._measured.add(node.collection)
        return super()._size(node)

    def _truth(self, node: ir.Truth) -> Code:
        if not isinstance(node.value.type, Scalar):
            self._measured.add(node.value)
        return super()._truth(node)

    def _read(self, node: ir.Read) -> Code:
        read, variable = super()._read(node), node.variable
        if variable.seen_by == "everyone" or node in self._measured:
            return read
        slot = self.slot(variable, node.indexes)

        def run(frame: Frame) -> object:
            if not sees(self.viewer, variable, slot(frame) - variable.offset):
                raise _secret(variable, node.span)
            return read(frame)

        return run

    def _repeats(self, node: ir.Repeats) -> Code:
        hidden = [variable for variable in self.program.logs[node.log] if variable.seen_by != "everyone"]

        def refuse(frame: Frame) -> None:
            raise _secret(hidden[0], node.span)

        return refuse if hidden else super()._repeats(node)
