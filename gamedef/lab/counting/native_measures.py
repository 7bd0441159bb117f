"""Compiles a definition's measures. In the terms of `native.abi`, the function is:

    int64 measures(State *, Workspace *, int64 *values)

It writes the values in the order of `counts.measure_calls`, with NONE for `none`, and returns 0.
"""

import struct
from collections.abc import Iterable

from gamedef.dsl import ir
from gamedef.dsl.measures import Measure
from gamedef.lab.counting.counts import measure_calls
from gamedef.native import Unavailable
from gamedef.native.codegen.builder import ZERO, Val
from gamedef.native.codegen.dispatch import DISPATCH
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.codegen.frame import CompilationUnit, entry_point
from gamedef.native.compiler import compile_function
from gamedef.native.jit import Compiled
from gamedef.native.layout import Layout
from gamedef.native.optimiser.build import term_type
from gamedef.native.optimiser.terms import fresh
from gamedef.native.optimiser.translate import TermTranslator

VALUES = Val("ptr", "%values")


def compile_measures(layout: Layout, measures: Iterable[Measure]) -> tuple[Compiled, int]:
    """The code, and the bytes of scratch memory that it needs."""
    if not (compiled := compile_function(layout, lambda unit: _write(unit, measures))):
        raise Unavailable("the measures are too large to compile in good time")
    return compiled


def _write(unit: CompilationUnit, measures: Iterable[Measure]) -> None:
    e = Emitter(entry_point(unit, "measures", VALUES), DISPATCH)
    b, frame, translator, first = e.b, e.frame, TermTranslator(e.frame.program, all_variables=True), 0
    for measure in measures:
        calls, parameters = measure_calls(measure, len(frame.program.players)), measure.function.parameters
        table = unit.module.data(b"".join(struct.pack(f"<{len(call)}q", *call) for call in calls))
        given = [ir.Local(each.name, each.type) for each in parameters]
        with e.scope(), b.counting(len(calls)) as index:
            for at, local in enumerate(given):
                translator.locals[local] = fresh(term_type(local.type))
                e.bind(translator.locals[local], b.load("i64", b.at(b.at(table, index, 8 * len(given)), at, 8)))
            term = translator.term(ir.Call(measure.type, measure.function, tuple(ir.Get(x.type, x) for x in given)))
            frame.reset_work()
            frame.use_fuel(term.cost)
            b.store(e.value(term), b.at(b.at(VALUES, first, 8), index, 8))
        first += len(calls)
    b.do(f"ret {ZERO}")
    b.do(f"ret {frame.begin_exit()}")
    b.finish()
