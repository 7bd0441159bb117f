"""Adds steps to a program that record who had the first turn and which phases ran, so that any engine can run them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.builders import int_const, read
from gamedef.dsl.program import Begin, Jump, NewTurn, Phase, Program, Run, Step, is_cooperative
from gamedef.dsl.types import BOOL, number
from gamedef.lab.counting.move_keys import MoveKeys
from gamedef.runtime.moves import item_type

NEVER = limits.INT_MAX


@dataclass(frozen=True)
class InstrumentedProgram:
    program: Program  # has the same moves and results as the original
    phases: tuple[Phase, ...]
    first_ran: ir.Variable  # by phase: the turn in which it first ran, which is 0 in setup, or NEVER
    first_seat: ir.Variable  # the seat that had the first turn; until then, the number of players

    @cached_property
    def move_keys(self) -> MoveKeys:
        return MoveKeys(self.program)

    @cached_property
    def sharers_without_winner(self) -> int:
        """The seats that share the point of a game that nobody won, as a bit set."""
        seats = len(self.program.players)
        return 0 if seats == 1 or is_cooperative(self.program) else (1 << seats) - 1

    def is_cell(self, parameter: ir.Binding) -> bool:
        """Whether the parameter is a single cell."""
        return not isinstance(parameter, ir.Selection) and item_type(parameter).words is self.program.cell_type.words


def instrument(program: Program) -> InstrumentedProgram:
    """No rule reads the new variables, so bots' playouts and searches do not update them."""
    phases = tuple(step.phase for step in program.steps if isinstance(step, Begin))
    phase_index, seats, end = number(0, max(0, len(phases) - 1)), len(program.players), len(program.start.values)
    first_seat = ir.Variable("began", number(0, seats), (), seats, end, "lab", "nobody", needed=False)
    turn_type = program.turns.type
    first_ran = ir.Variable("first ran", turn_type, (phase_index,), NEVER, end + 1, "lab", "nobody", needed=False)
    turn, indexes = read(program.turns), iter(phase_index.values)

    def recording(step: Step) -> list[Step]:
        if isinstance(step, Begin):
            index = int_const(next(indexes))
            earliest = ir.Arithmetic(turn_type, "min", read(first_ran, index), turn)
            return [step, Run((ir.Store(first_ran, (index,), earliest),))]
        if isinstance(step, NewTurn):
            is_first = ir.Compare(BOOL, "==", turn, int_const(1))
            return [step, Run((ir.If(((is_first, (ir.Store(first_seat, (), read(program.active)),)),)),))]
        return [step]

    return InstrumentedProgram(with_steps(program, recording, (first_seat, first_ran)), phases, first_ran, first_seat)


def with_steps(program: Program, rewritten: Callable[[Step], list[Step]], added: Sequence[ir.Variable]) -> Program:
    """The program with each step replaced by some, and with more variables after its own."""
    steps: list[Step] = []
    new_index = []
    for step in program.steps:
        new_index.append(len(steps))
        steps += rewritten(step)
    starts = (variable.start for variable in added for _ in range(variable.entries))
    return replace(
        program,
        steps=tuple(replace(step, target=new_index[step.target]) if isinstance(step, Jump) else step for step in steps),
        first_turn=new_index[program.first_turn],
        variables=(*program.variables, *added),
        start=program.start._replace(values=(*program.start.values, *starts)),
    )
