"""Emits the machine of phases as jumps, for whichever function runs it."""

from abc import ABC, abstractmethod

from gamedef.dsl import limits
from gamedef.dsl.program import Begin, Decide, Finish, Jump, NewTurn, Run
from gamedef.native.abi import offset_of
from gamedef.native.codegen.builder import ZERO, Builder, Val
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.codegen.unit import WORKSPACE, Unit
from gamedef.native.optimiser.stages import Stage, Stages


def entry_point(unit: Unit, name: str, *parameters: Val) -> str:
    """Writes a function of the C interface, and gives the header of the one that it calls to do the work."""
    listed = "".join(f", {parameter}" for parameter in parameters)
    b = Builder(unit.module, f"i64 @{name}(ptr %given, ptr %workspace{listed}) nounwind")
    scratch = b.load("ptr", b.at(WORKSPACE, offset_of("scratch")))
    b.do(f"ret {b.call('i64', f'@run.{name}', Val('ptr', '%given'), WORKSPACE, scratch, *parameters)}")
    b.finish()
    return (
        f"internal i64 @run.{name}(ptr noalias %state, ptr noalias %workspace, ptr noalias %scratch{listed}) nounwind"
    )


class Machine(Emitter, ABC):
    """There is a copy of the steps for each key of `copies`: a value of `active`, or None for any."""

    def __init__(self, unit: Unit, header: str, stages: Stages, copies: dict[int | None, list[Stage]]) -> None:
        super().__init__(unit, header)
        self.stages, self.copies = stages, copies
        terms = [term for stage in next(iter(copies.values())) for term in stage.terms]
        self.turn_cost = sum(term.cost for term in terms)
        self._begun = {Begin: self.b.slot("i64", ZERO), NewTurn: self.b.slot("i64", ZERO)}
        self._labels: dict[tuple[int, int | None, bool], str] = {}
        self._pending: list[tuple[int, int | None, bool]] = []

    @abstractmethod
    def rest(self, at: int, copy: int | None) -> None:
        """Writes the code of a `Decide` or a `Finish`, which ends its block."""

    def step(self, at: int, copy: int | None, handover: bool = False) -> str:
        """The label of a step, whose code `write_steps` will write."""
        key = (at, copy, handover)
        if key not in self._labels:
            self._labels[key] = self.b.label()
            self._pending.append(key)
        return self._labels[key]

    def go_by_active(self, at: int, handover: bool = False) -> None:
        targets = {copy or 0: self.step(at, copy, handover) for copy in self.copies}
        _, last = targets.popitem()
        self.b.switch(self.value(self.stages.active), targets, last)

    def begin_move(self) -> None:
        for counter in self._begun.values():
            self.b.store(ZERO, counter)
        self.renew_budget()

    def write_steps(self) -> None:
        while self._pending:
            at, copy, handover = key = self._pending.pop()
            self.b.begin(self._labels[key])
            self.known = {}
            self.write_step(at, copy, handover)

    def write_step(self, at: int, copy: int | None, handover: bool) -> None:
        b, step, stage = self.b, self.program.steps[at], self.copies[copy][at]
        if isinstance(step, Decide | Finish):
            self.rest(at, copy)
            return
        if isinstance(step, Jump):
            if step.unless:
                b.unless(b.invert(self.test(stage.code)), self.step(at + 1, copy))
            if step.target <= at:  # every cycle has such a jump
                self.burn(self.turn_cost)
            b.jump(self.step(step.target, copy))
            return
        if isinstance(step, Run):
            self.run(stage.handover if handover else stage.code)
            if not handover and self.program.active in stage.code.writes:
                self.go_by_active(at, handover=True)
                return
        elif at in self.stages.budgeted:
            self.require(b.compare("sle", b.increase(self._begun[type(step)], 1), limits.PHASES))
        if isinstance(step, NewTurn):
            self.log_turn()
        b.jump(self.step(at + 1, copy))
