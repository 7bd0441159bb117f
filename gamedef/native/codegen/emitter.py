"""Emits loops and calls, which completes the emitter of terms."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gamedef.native.codegen.builder import FALSE, TRUE, Val, number
from gamedef.native.codegen.control import held_as
from gamedef.native.codegen.state import State
from gamedef.native.codegen.unit import SCRATCH, WORKSPACE, Unit
from gamedef.native.layout import NONE, size_in_bytes
from gamedef.native.optimiser.reuse import worth_keeping
from gamedef.native.optimiser.terms import FREE_ROUNDS, Term

RESULT = Val("ptr", "%result")


class Emitter(State):
    def __init__(self, unit: Unit, header: str) -> None:
        super().__init__(unit, header)
        self.hook: Callable[[Term], None] | None = None
        self.metered = False  # whether this is inside a loop that may run long

    def _hook(self, term: Term) -> None:
        assert self.hook
        self.hook(term)

    @contextmanager
    def _repeating(self, term: Term) -> Iterator[None]:
        """Around a loop, once its source is worked out."""
        outer, self.metered = self.metered, self.metered or term.rounds > FREE_ROUNDS and term.op != "ways"
        self.forget(term.writes)
        with self.scope():
            yield
        self.metered = outer

    def _count_round(self, term: Term) -> None:
        # What cannot fault or write is free, as it may have been moved to where the interpreter would not run it.
        if self.metered and term.op != "ways" and (term.faults or term.writes):
            self.charge()
        if term.is_long:
            self.burn(term.cost)

    @contextmanager
    def _rounds(self, term: Term) -> Iterator[None]:
        b, (source, body) = self.b, term.args
        if source.op == "range":
            first, last = self.values(source.args)
            items = b.counting(b.op("add", last, 1), first)
        else:
            items = self.items(source.type, self.snapshot(source, body.touches))
        with self._repeating(term), items as item, self.binding(term.data, item):
            self._count_round(term)
            yield

    def _for(self, term: Term) -> None:
        with self._rounds(term):
            self.run(term.args[1])

    _ways = _for

    def _while(self, term: Term) -> None:
        with self._repeating(term), self.b.forever() as after:
            self.b.unless(self.test(term.args[0]), after)
            self._count_round(term)
            self.run(term.args[1])

    def _any(self, term: Term) -> Val:
        b, done = self.b, self.b.label()
        found = b.variable(TRUE)
        with self._rounds(term):
            b.unless(b.invert(self.test(term.args[1])), done)
        b.store(FALSE, found)
        b.enter(done)
        return b.load("i1", found)

    def _accumulate(self, term: Term, start: int, combine: Callable[[Val, Val], Val]) -> Val:
        b, type = self.b, held_as(term.type)
        result = b.variable(number(start, type))
        with self._rounds(term):
            value = self.value(term.args[1])
            b.store(combine(b.load(type, result), value), result)
        return b.load(type, result)

    def _sum(self, term: Term) -> Val:
        return self._accumulate(term, 0, lambda total, value: self.b.op("add", total, value))

    def _gather(self, term: Term) -> Val:
        return self._accumulate(term, 0, lambda total, value: self.b.op("or", total, value))

    def _greatest(self, term: Term) -> Val:
        return self._accumulate(term, NONE, lambda most, value: self.b.external("i64", "llvm.smax.i64", most, value))

    def _least(self, term: Term) -> Val:
        b = self.b  # one below `none` wraps round to the greatest number of all

        def lesser(least: Val, value: Val) -> Val:
            return b.select(b.compare("slt", b.op("sub", value, 1), b.op("sub", least, 1)), value, least)

        return self._accumulate(term, NONE, lesser)

    def _call(self, term: Term) -> Val:
        b, routine, type = self.b, term.data, held_as(term.type)
        arguments = [self.snapshot(argument, routine.body.touches) for argument in term.args]
        place = self.storage(size_in_bytes(term.type) if type == "ptr" else 0)
        if term.rounds > FREE_ROUNDS:
            self.charge()
            self.burn(term.cost)
        pair = b.call(f"{{{type}, i64}}", self._routine(term), self.state, WORKSPACE, SCRATCH, place, *arguments)
        if routine.body.faults or routine.body.rounds:
            status = b.emit("i64", f"extractvalue {pair}, 1")
            self.stop_if(b.compare("ne", status, 0), status)
        self.wrote(*term.writes)
        return b.emit(type, f"extractvalue {pair}, 0")

    def _routine(self, call: Term) -> str:
        """Writes the function, which gives its value and a status."""
        routine, routines, type = call.data, self.unit.routines, held_as(call.type)
        if routine not in routines:
            name = routines[routine] = f"@routine{len(routines)}"
            values = [Val(held_as(variable.type), f"%p{at}") for at, variable in enumerate(routine.parameters)]
            parameters = ", ".join(["ptr %state", "ptr %workspace", "ptr %scratch", *map(str, (RESULT, *values))])
            inner = Emitter(self.unit, f"internal {{{type}, i64}} {name}({parameters}) nounwind noinline")
            b = inner.b
            inner.bound.update(zip(routine.parameters, values, strict=True))
            inner.keep(worth_keeping([(routine.body, ())]))
            result = inner.value(routine.body)
            if type == "ptr":
                inner.deposit(call.type, result, RESULT)
                result = RESULT
            pair = f"{{{type}, i64}}"
            b.do(f"ret {b.emit(pair, f'insertvalue {pair} zeroinitializer, {result}, 0')}")
            b.do(f"ret {b.emit(pair, f'insertvalue {pair} zeroinitializer, {inner.begin_way_out()}, 1')}")
            b.finish()
        return routines[routine]
