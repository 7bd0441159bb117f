"""Adds steps to a program that record who had the first turn and which phases ran, so that any engine can run them."""

from dataclasses import dataclass, replace

from gamedef.dsl import ir, limits
from gamedef.dsl.program import Begin, Jump, NewTurn, Phase, Program, Run, Step
from gamedef.dsl.types import BOOL, number
from gamedef.runtime.moves import item_type

NEVER = limits.INT_MAX


@dataclass(frozen=True)
class InstrumentedProgram:
    program: Program  # has the same moves and results as the original
    phases: tuple[Phase, ...]
    first_ran: ir.Variable  # by phase: the turn in which it first ran, which is 0 in setup, or NEVER
    first_seat: ir.Variable  # the seat that had the first turn; until then, the number of players

    def is_cell(self, parameter: ir.Binding) -> bool:
        """Whether the parameter is a single cell."""
        return not isinstance(parameter, ir.Selection) and item_type(parameter).words is self.program.cell_type.words


def instrument(program: Program) -> InstrumentedProgram:
    """No rule reads the new variables, so bots' playouts and searches do not update them."""
    phases = tuple(step.phase for step in program.steps if isinstance(step, Begin))
    phase_index, seats, end = number(0, max(0, len(phases) - 1)), len(program.players), len(program.start.values)
    first_seat = ir.Variable("began", number(0, seats), (), seats, end, "engine", "nobody", needed=False)
    turn_type = program.turns.type
    first_ran = ir.Variable("first ran", turn_type, (phase_index,), NEVER, end + 1, "engine", "nobody", needed=False)
    turn, indexes = _read(program.turns), iter(phase_index.values)

    def recording(step: Step) -> ir.Statement | None:
        if isinstance(step, Begin):
            index = _constant(next(indexes))
            return ir.Store(first_ran, (index,), ir.Arithmetic(turn_type, "min", _read(first_ran, index), turn))
        if isinstance(step, NewTurn):
            is_first = ir.Compare(BOOL, "==", turn, _constant(1))
            return ir.If(((is_first, (ir.Store(first_seat, (), _read(program.active)),)),))
        return None

    steps: list[Step] = []
    new_index = []
    for step in program.steps:
        new_index.append(len(steps))
        statement = recording(step)
        steps += [step, Run((statement,))] if statement else [step]
    instrumented = replace(
        program,
        steps=tuple(replace(step, target=new_index[step.target]) if isinstance(step, Jump) else step for step in steps),
        first_turn=new_index[program.first_turn],
        variables=(*program.variables, first_seat, first_ran),
        start=program.start._replace(values=(*program.start.values, seats, *[NEVER] * phase_index.size)),
    )
    return InstrumentedProgram(instrumented, phases, first_ran, first_seat)


def _read(variable: ir.Variable, *indexes: ir.Expression) -> ir.Read:
    return ir.Read(variable.type, variable, indexes)


def _constant(value: int) -> ir.Const:
    return ir.Const(number(value, value), value)
