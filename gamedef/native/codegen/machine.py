"""Emits the phase machine as blocks and jumps, inside whichever function runs it."""

from collections.abc import Callable

from gamedef.dsl import limits
from gamedef.dsl.program import Begin, Decide, Finish, Jump, NewTurn, Run
from gamedef.native.codegen import log
from gamedef.native.codegen.builder import ZERO
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.optimiser.steps import ProgramTerms, StepTerms
from gamedef.native.optimiser.terms import Term

Copy = int | None  # names a copy of the steps: the active seat for which it is specialised, or None for any


class PhaseMachine:
    def __init__(self, e: Emitter, terms: ProgramTerms, copies: dict[Copy, list[StepTerms]]) -> None:
        self.e, self.terms, self.copies = e, terms, copies
        self.turn_cost = sum(term.cost for step in next(iter(copies.values())) for term in step.terms)
        self.needed_by: dict[Copy, set[Term]] = {}  # the cached terms that each copy's decisions read, if known
        self._counters = {Begin: e.b.slot("i64", ZERO), NewTurn: e.b.slot("i64", ZERO)}
        self._labels: dict[tuple[int, Copy, bool], str] = {}
        self._pending: list[tuple[int, Copy, bool]] = []

    def label(self, at: int, copy: Copy, tail: bool = False) -> str:
        """The label of a step, or of its `tail`. `write_steps` will write its code."""
        key = (at, copy, tail)
        if key not in self._labels:
            self._labels[key] = self.e.b.label()
            self._pending.append(key)
        return self._labels[key]

    def jump_by_active(self, at: int, tail: bool = False) -> None:
        """Jumps to a step in the copy for whichever seat is active."""
        targets = {copy or 0: self.label(at, copy, tail) for copy in self.copies}
        _, last = targets.popitem()
        self.e.b.switch(self.e.value(self.terms.active), targets, last)

    def reset_limits(self) -> None:
        """Call as a move begins."""
        for counter in self._counters.values():
            self.e.b.store(ZERO, counter)
        self.e.frame.reset_work()

    def write_steps(self, write_stop: Callable[[int, Copy], None]) -> None:
        """Writes every step that has a label. `write_stop` writes a `Decide` or a `Finish`, and ends its block."""
        e, program = self.e, self.terms.program
        while self._pending:
            at, copy, tail = key = self._pending.pop()
            e.begin_afresh(self._labels[key])
            # A `Jump` that ends the game often tests what the next player's decision needs anyway.
            following = None if copy is None else (copy + 1) % len(program.players)
            e.needed_soon = self.needed_by.get(following, set()) if isinstance(program.steps[at], Jump) else set()
            if isinstance(program.steps[at], Decide | Finish):
                write_stop(at, copy)
            else:
                self._write_step(at, copy, tail)

    def _write_step(self, at: int, copy: Copy, tail: bool) -> None:
        e, b, step, terms = self.e, self.e.b, self.terms.program.steps[at], self.copies[copy][at]
        if isinstance(step, Jump):
            if step.unless:
                b.jump_unless(b.invert(e.test(terms.code)), self.label(at + 1, copy))
            if step.target <= at:  # every cycle has a backward jump
                e.frame.use_fuel(self.turn_cost)
            b.jump(self.label(step.target, copy))
            return
        if isinstance(step, Run):
            e.emit(terms.tail if tail else terms.code)
            if not tail and self.terms.program.active in terms.code.writes:
                self.jump_by_active(at, tail=True)
                return
        elif at in self.terms.counted_steps:
            e.frame.require(b.compare("sle", b.increase(self._counters[type(step)], 1), limits.PHASES))
        if isinstance(step, NewTurn):
            log.append_turn(e)
        b.jump(self.label(at + 1, copy))
