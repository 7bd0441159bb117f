"""Emits loops."""

from collections.abc import Iterator
from contextlib import contextmanager

from gamedef.native.codegen.builder import FALSE, TRUE, Val, number
from gamedef.native.codegen.collections import each_item
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.codegen.memory import llvm_type
from gamedef.native.layout import NONE
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import FREE_ROUNDS, Term


@contextmanager
def _loop_scope(e: Emitter, loop: Term) -> Iterator[None]:
    """Goes around the part of a loop that repeats."""
    outer = e.in_counted_loop
    e.in_counted_loop = outer or loop.rounds > FREE_ROUNDS and loop.op is not Op.FOR_PARAMETER
    e.forget(loop.writes)
    with e.scope():
        yield
    e.in_counted_loop = outer


def _count_round(e: Emitter, loop: Term) -> None:
    # A loop that cannot fault or write is free, as it may have been moved to where the interpreter would not run it.
    if e.in_counted_loop and loop.op is not Op.FOR_PARAMETER and (loop.faults or loop.writes):
        e.frame.count_work()
    if loop.is_long:
        e.frame.use_fuel(loop.cost)


@contextmanager
def _each_round(e: Emitter, loop: Term) -> Iterator[None]:
    b, (source, body) = e.b, loop.args
    if source.op is Op.RANGE:
        first, last = e.values(source.args)
        items = b.counting(b.op("add", last, 1), first)
    else:
        items = each_item(b, source.type, e.snapshot(source, body.touches))
    with _loop_scope(e, loop), items as item, e.binding(loop.local, item):
        _count_round(e, loop)
        yield


def emit_for(e: Emitter, term: Term) -> None:
    with _each_round(e, term):
        e.emit(term.args[1])


def emit_while(e: Emitter, term: Term) -> None:
    with _loop_scope(e, term), e.b.forever() as after:
        e.b.jump_unless(e.test(term.args[0]), after)
        _count_round(e, term)
        e.emit(term.args[1])


def emit_any(e: Emitter, term: Term) -> Val:
    b, done = e.b, e.b.label()
    found = b.variable(TRUE)
    with _each_round(e, term):
        b.jump_unless(b.invert(e.test(term.args[1])), done)
    b.store(FALSE, found)
    b.enter(done)
    return b.load("i1", found)


def emit_reduction(e: Emitter, term: Term) -> Val:
    b, op, type = e.b, term.op, llvm_type(term.type)
    result = b.variable(number(NONE if op in (Op.LEAST, Op.GREATEST) else 0, type))
    with _each_round(e, term):
        value, so_far = e.value(term.args[1]), b.load(type, result)
        if op is Op.LEAST:  # NONE is the least int64, so subtracting 1 wraps it round to the greatest
            combined = b.select(b.compare("slt", b.op("sub", value, 1), b.op("sub", so_far, 1)), value, so_far)
        elif op is Op.GREATEST:
            combined = b.external("i64", "llvm.smax.i64", so_far, value)
        else:
            combined = b.op("add" if op is Op.SUM else "or", so_far, value)
        b.store(combined, result)
    return b.load(type, result)
