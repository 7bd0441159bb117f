"""Compiles a program's entry points, each with as much effort as its size allows."""

from collections.abc import Callable
from typing import NamedTuple

from gamedef.dsl import limits
from gamedef.native import Unavailable
from gamedef.native.codegen.builder import Module
from gamedef.native.codegen.perft import write_perft
from gamedef.native.codegen.playouts import write_playouts
from gamedef.native.codegen.stepping import write_stepping
from gamedef.native.codegen.unit import Unit
from gamedef.native.jit import Compiled, Cpu, compile_module
from gamedef.native.layout import Layout
from gamedef.native.optimiser.stages import Stages
from gamedef.native.optimiser.terms import Effort, TooLarge, session


class Attempt(NamedTuple):
    effort: Effort
    copies: int  # terms that the copies for the players may take in all
    instructions: int
    level: int  # for `compile_module`


# The first that fits is taken.
_EAGER = Effort(inline=600, unroll=1_200, patience=1_500_000)
ATTEMPTS = (
    Attempt(_EAGER, copies=6_000, instructions=24_000, level=1),
    Attempt(_EAGER, copies=0, instructions=24_000, level=1),
    Attempt(Effort(inline=60, unroll=150, patience=1_500_000), copies=0, instructions=30_000, level=1),
    Attempt(Effort(inline=8, unroll=0, patience=3_000_000), copies=0, instructions=60_000, level=0),
)
LEVELS = 150  # of nesting, since locals nest as terms
SMALL = 900  # instructions, for which all of LLVM's passes take little time
WRITERS: dict[str, Callable[[Unit, Attempt], None]] = {
    "stepping": lambda unit, attempt: write_stepping(unit, Stages(unit.layout.program, True)),
    "playouts": lambda unit, attempt: write_playouts(unit, Stages(unit.layout.program, False), attempt.copies, False),
    "traced": lambda unit, attempt: write_playouts(unit, Stages(unit.layout.program, False), attempt.copies, True),
    "perft": lambda unit, attempt: write_perft(unit),
}


class Part(NamedTuple):
    code: Compiled
    scratch_bytes: int
    attempt: Attempt


def write(layout: Layout, part: str, cpu: Cpu, attempt: Attempt) -> Unit:
    unit = Unit(layout, Module(attempt.instructions), cpu)
    with session(attempt.effort):
        WRITERS[part](unit, attempt)
    return unit


def compile_part(layout: Layout, part: str, cpu: Cpu, attempts: tuple[Attempt, ...]) -> Part:
    limits.make_room(LEVELS)
    for attempt in attempts:
        try:
            unit = write(layout, part, cpu, attempt)
        except (TooLarge, RecursionError):
            continue
        is_small = attempt.instructions - unit.module.room <= SMALL
        level = 2 if attempt.level and is_small else attempt.level
        return Part(compile_module(unit.module.text(), level, cpu), unit.scratch_bytes, attempt)
    raise Unavailable("the definition is too large to compile in good time")
