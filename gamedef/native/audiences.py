"""Compiles the `seen_by` expressions for a search or an observation. In the terms of `native.abi`, the function is:

    int64 audience(State *, Workspace *, int64 expression, int64 index, const int64 *move)

It returns a bit for each seat that one of the expressions gives. For a variable's, `index` is the entry. For
an action's, it is the seat of `me`, and `move` is as for `play`.
"""

from collections.abc import Iterator, Sequence

from gamedef.dsl import ir
from gamedef.native import Unavailable
from gamedef.native.codegen.builder import Val
from gamedef.native.codegen.dispatch import DISPATCH
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.codegen.frame import CompilationUnit, entry_point
from gamedef.native.compiler import ATTEMPTS, compile_function
from gamedef.native.jit import Compiled
from gamedef.native.layout import Layout
from gamedef.native.optimiser.build import term_type
from gamedef.native.optimiser.terms import fresh
from gamedef.native.optimiser.translate import TermTranslator

EXPRESSION, INDEX, MOVE = Val("i64", "%expression"), Val("i64", "%index"), Val("ptr", "%move")
Expression = tuple[ir.Variable | ir.Action, int]  # whose `seen_by` it is, and for an action, of which parameter


def compile_audiences(layout: Layout, expressions: Sequence[Expression]) -> tuple[Compiled, int]:
    """The code, and the bytes of scratch memory that it needs."""
    attempts = ATTEMPTS[-1:]  # these expressions are short, so the least inlining serves
    if not (compiled := compile_function(layout, lambda unit: _write(unit, expressions), attempts)):
        raise Unavailable("a `seen_by` is too large to compile in good time")
    return compiled


def _write(unit: CompilationUnit, expressions: Sequence[Expression]) -> None:
    e = Emitter(entry_point(unit, "audience", EXPRESSION, INDEX, MOVE), DISPATCH)
    b, frame, translator = e.b, e.frame, TermTranslator(e.frame.program, all_variables=True)
    labels = [b.label() for _ in expressions]
    frame.reset_work()
    b.switch(EXPRESSION, dict(enumerate(labels)), frame.fault)
    for label, (owner, parameter) in zip(labels, expressions, strict=True):
        e.begin_afresh(label)
        for local, value in _entry_indexes(e, owner) if isinstance(owner, ir.Variable) else _move_fields(e, owner):
            translator.locals[local] = fresh(term_type(local.type))
            e.bind(translator.locals[local], value)
        term = translator.term(_call(owner, parameter))
        frame.use_fuel(term.cost)
        b.do(f"ret {e.value(term)}")
    b.do(f"ret {frame.begin_exit()}")
    b.finish()


def _entry_indexes(e: Emitter, variable: ir.Variable) -> Iterator[tuple[ir.Local, Val]]:
    assert isinstance(variable.seen_by, ir.Function)
    b, rest = e.b, INDEX
    for local, type in reversed(list(zip(variable.seen_by.parameters, variable.per, strict=True))):
        yield local, b.op("add", b.op("urem", rest, type.size), type.low)
        rest = b.op("udiv", rest, type.size)


def _move_fields(e: Emitter, action: ir.Action) -> Iterator[tuple[ir.Local, Val]]:
    yield action.me, INDEX
    for at, field in enumerate(action.fields, 1):
        yield field.local, e.b.load("i64", e.b.at(MOVE, at, 8))


def _call(owner: ir.Variable | ir.Action, parameter: int) -> ir.Expression:
    function = owner.seen_by if isinstance(owner, ir.Variable) else owner.seen_by[parameter]
    assert isinstance(function, ir.Function) and function.type
    if isinstance(owner, ir.Variable):
        return ir.Call(function.type, function, tuple(map(_get, function.parameters)))
    values = (each.value if isinstance(each, ir.Selection) else _get(each.local) for each in owner.parameters)
    return ir.Call(function.type, function, (_get(owner.me), *values))


def _get(local: ir.Local) -> ir.Expression:
    return ir.Get(local.type, local)
