"""The list of steps that the phases are lowered to, while it grows."""

from collections.abc import Callable, Sequence

from gamedef.dsl import ir
from gamedef.dsl.program import Begin, Jump, Run, Step
from gamedef.dsl.types import BOOL


class StepList(list[Step]):
    def run(self, *statements: ir.Statement) -> Run:
        self.append(step := Run(statements))
        return step

    def jump(self, target: int = -1) -> Jump:
        self.append(step := Jump(target))
        return step

    def jump_unless(self, condition: ir.Expression, skips: Begin | None = None) -> Jump:
        self.append(step := Jump(-1, condition, skips))
        return step

    def jump_here(self, *jumps: Jump) -> None:
        """Points earlier jumps at the step that is added next."""
        for jump in jumps:
            jump.target = len(self)

    def switch(self, value: ir.Expression, cases: Sequence[int], add_case: Callable[[int], object]) -> None:
        """A binary search of the sorted cases, one of which is the value. Each case's steps must end in a jump."""
        if len(cases) == 1:
            add_case(cases[0])
            return
        half = len(cases) // 2
        upper = self.jump_unless(ir.Compare(BOOL, "<", value, ir.Const(value.type, cases[half])))
        self.switch(value, cases[:half], add_case)
        self.jump_here(upper)
        self.switch(value, cases[half:], add_case)
