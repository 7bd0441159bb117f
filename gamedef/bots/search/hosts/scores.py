"""Finds a game's score, and compiles it. In the terms of `native.abi`, the function is:

    int64 scores(const State *, Workspace *, int64 *scores)

It writes a number for each seat, and returns 0. That is the `payoff` that the seat would get if the game ended now, or
else the number of which a `winner` is the `best`.
"""

from gamedef.bots.search.scores import Score
from gamedef.native.codegen.builder import ZERO, Val, number
from gamedef.native.codegen.dispatch import DISPATCH
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.codegen.frame import CompilationUnit, entry_point
from gamedef.native.compiler import compile_function
from gamedef.native.jit import Compiled
from gamedef.native.layout import Layout
from gamedef.native.optimiser.build import term_type
from gamedef.native.optimiser.terms import fresh
from gamedef.native.optimiser.translate import TermTranslator

SCORES = Val("ptr", "%scores")


def compile_score(layout: Layout, score: Score) -> tuple[Compiled, int] | None:
    """The code, and the bytes of scratch memory that it needs. None if it is too large."""
    return compile_function(layout, lambda unit: _write(unit, score))


def _write(unit: CompilationUnit, score: Score) -> None:
    e = Emitter(entry_point(unit, "scores", SCORES), DISPATCH)
    b, frame, translator = e.b, e.frame, TermTranslator(e.frame.program, all_variables=True)
    frame.reset_work()
    for seat, side in enumerate(score.sides):
        translator.locals[score.side] = fresh(term_type(score.side.type))
        e.bind(translator.locals[score.side], number(side))
        term = translator.term(score.value)
        frame.use_fuel(term.cost)
        b.store(b.resize(e.value(term)), b.at(SCORES, seat, 8))
    b.do(f"ret {ZERO}")
    b.do(f"ret {frame.begin_exit()}")
    b.finish()
