"""Compiles a program's entry points, each with as much optimisation as its size allows."""

from collections.abc import Callable
from typing import NamedTuple

from gamedef.dsl import limits
from gamedef.native import Unavailable
from gamedef.native.codegen.builder import Module
from gamedef.native.codegen.frame import CompilationUnit
from gamedef.native.codegen.perft import write_perft
from gamedef.native.codegen.playouts import write_playouts
from gamedef.native.codegen.stepping import write_stepping
from gamedef.native.jit import Compiled, Cpu, compile_module, host
from gamedef.native.layout import Layout
from gamedef.native.optimiser.effort import Effort, TooLarge
from gamedef.native.optimiser.rules import RULES
from gamedef.native.optimiser.terms import optimising


class Attempt(NamedTuple):
    """Settings to try compiling with. An attempt is abandoned when it passes one of its limits."""

    effort: Effort
    copied_terms: int  # the most terms in all the copies of the steps that are specialised for each seat
    instructions: int  # the most LLVM instructions
    level: int  # of LLVM's optimisation, for `compile_module`


_FULL = Effort(inline=600, unroll=1_200, max_work=1_500_000)
ATTEMPTS = (
    Attempt(_FULL, copied_terms=6_000, instructions=24_000, level=1),
    Attempt(_FULL, copied_terms=0, instructions=24_000, level=1),
    Attempt(Effort(inline=60, unroll=150, max_work=1_500_000), copied_terms=0, instructions=30_000, level=1),
    Attempt(Effort(inline=8, unroll=0, max_work=3_000_000), copied_terms=0, instructions=60_000, level=0),
)
NESTING = 150  # the depth to allow for in Python's stack, since each `let` nests the terms that follow it
SMALL_MODULE = 900  # instructions; for so few, even LLVM's level 2 takes little time
# A part is a module that is compiled by itself, when it is first needed.
PARTS: dict[str, Callable[[CompilationUnit, Attempt], None]] = {
    "stepping": lambda unit, attempt: write_stepping(unit),
    "playouts": lambda unit, attempt: write_playouts(unit, attempt.copied_terms, traced=False),
    "traced": lambda unit, attempt: write_playouts(unit, attempt.copied_terms, traced=True),
    "perft": lambda unit, attempt: write_perft(unit),
}


def _write_unit(
    layout: Layout, cpu: Cpu, attempts: tuple[Attempt, ...], write: Callable[[CompilationUnit, Attempt], None]
) -> tuple[CompilationUnit, Attempt] | None:
    """What the first attempt that stays within its limits has written. None if none does."""
    limits.make_room(NESTING)
    for attempt in attempts:
        unit = CompilationUnit(layout, Module(attempt.instructions), cpu)
        try:
            with optimising(attempt.effort, RULES):
                write(unit, attempt)
        except (TooLarge, RecursionError):
            continue
        return unit, attempt
    return None


def compile_part(layout: Layout, part: str, cpu: Cpu, attempts: tuple[Attempt, ...]) -> tuple[Compiled, int]:
    """The code, and the bytes of scratch memory that it needs."""
    if not (written := _write_unit(layout, cpu, attempts, PARTS[part])):
        raise Unavailable("the definition is too large to compile in good time")
    unit, attempt = written
    is_small = attempt.instructions - unit.module.instructions_left <= SMALL_MODULE
    level = 2 if attempt.level and is_small else attempt.level
    return compile_module(unit.module.text(), level, cpu), unit.scratch_bytes


def compile_function(
    layout: Layout, write: Callable[[CompilationUnit], None], attempts: tuple[Attempt, ...] = ATTEMPTS
) -> tuple[Compiled, int] | None:
    """As `compile_part`, for an entry point that the caller writes. None if it is too large."""
    if not (written := _write_unit(layout, host(), attempts, lambda unit, _: write(unit))):
        return None
    unit, _ = written
    return compile_module(unit.module.text(), level=1), unit.scratch_bytes
