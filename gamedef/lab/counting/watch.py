"""Adds to a program the few steps that note who began and which phases ran, so that every engine keeps those notes."""

from dataclasses import dataclass, replace
from functools import cached_property

from gamedef.dsl import ir, limits
from gamedef.dsl.program import Begin, Jump, NewTurn, Phase, Program, Run, Step
from gamedef.dsl.types import BOOL, number

NEVER = limits.INT_MAX


@dataclass(frozen=True)
class Watch:
    program: Program  # has the same moves and results as the original
    phases: tuple[Phase, ...]
    first_ran: ir.Variable  # by phase: the turn in which it first ran, which is 0 in setup, or NEVER
    began: ir.Variable  # the seat that had the first turn; until then, the number of players

    @cached_property
    def cell_parameters(self) -> list[list[int]]:
        """By action, the places in a raw move that hold a cell."""
        cell = self.program.cell_type.words
        return [
            [
                at
                for at, binding in enumerate(action.parameters, 1)
                if cell and getattr(binding.local.type, "words", None) is cell
            ]
            for action in self.program.actions
        ]


def watch(program: Program) -> Watch:
    """No rule reads the notes, so playouts and searches skip them."""
    phases = tuple(step.phase for step in program.steps if isinstance(step, Begin))
    places, seats, end = number(0, max(0, len(phases) - 1)), len(program.players), len(program.start.values)
    began = ir.Variable("began", number(0, seats), (), seats, end, "engine", "nobody", needed=False)
    first_ran = ir.Variable(
        "first ran", program.turns.type, (places,), NEVER, end + 1, "engine", "nobody", needed=False
    )
    turn, indexes = _read(program.turns), iter(places.values)

    def note(step: Step) -> ir.Statement | None:
        if isinstance(step, Begin):
            index = _constant(next(indexes))
            return ir.Store(first_ran, (index,), ir.Arithmetic(first_ran.type, "min", _read(first_ran, index), turn))
        if isinstance(step, NewTurn):
            is_first = ir.Compare(BOOL, "==", turn, _constant(1))
            return ir.If(((is_first, (ir.Store(began, (), _read(program.active)),)),))
        return None

    steps: list[Step] = []
    moved_to = []
    for step in program.steps:
        moved_to.append(len(steps))
        statement = note(step)
        steps += [step, Run((statement,))] if statement else [step]
    watched = replace(
        program,
        steps=tuple(replace(step, target=moved_to[step.target]) if isinstance(step, Jump) else step for step in steps),
        first_turn=moved_to[program.first_turn],
        variables=(*program.variables, began, first_ran),
        start=program.start._replace(values=(*program.start.values, seats, *[NEVER] * places.size)),
    )
    return Watch(watched, phases, first_ran, began)


def _read(variable: ir.Variable, *indexes: ir.Expression) -> ir.Read:
    return ir.Read(variable.type, variable, indexes)


def _constant(value: int) -> ir.Const:
    return ir.Const(number(value, value), value)
