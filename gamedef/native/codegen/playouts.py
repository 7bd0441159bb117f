"""Emits `playouts`, which `abi` describes: whole games in one function, with the state in registers where it fits."""

from itertools import takewhile
from typing import Any

from gamedef.dsl.program import Decide
from gamedef.native import abi
from gamedef.native.codegen import bits, log, piles, variables
from gamedef.native.codegen.builder import TRUE, ZERO, Val, number
from gamedef.native.codegen.dispatch import DISPATCH
from gamedef.native.codegen.draws import DRAWS, MoveDraw, Wyrand
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.codegen.frame import STATE, CompilationUnit, StatePart, entry_point
from gamedef.native.codegen.machine import Copy, PhaseMachine
from gamedef.native.optimiser import build
from gamedef.native.optimiser.actions import may_exceed_bindings
from gamedef.native.optimiser.caching import worth_caching
from gamedef.native.optimiser.draw_plans import DrawPlan, ReservoirPlan, best_plan
from gamedef.native.optimiser.operators import Op, Region
from gamedef.native.optimiser.steps import OfferTerms, ProgramTerms, StepTerms
from gamedef.native.optimiser.terms import FREE_ROUNDS, Term, intern, scalar, walk

COUNT, MAX_MOVES = Val("i64", "%count"), Val("i64", "%max_moves")
MAX_SLOT_BYTES, MAX_SLOTS = 256, 200  # for the parts of the state that get stack slots of their own
SMALL_COPIES = 2_000  # terms and steps, in all the seats' copies
LEAST_SAVING = 0.06  # the share of its terms that a larger copy must save


def write_playouts(unit: CompilationUnit, max_copied: int, traced: bool) -> None:
    """Each seat gets a specialised copy of the steps, if those have at most `max_copied` terms in all and may gain.

    A `traced` function also writes its moves to `Workspace.trace`.
    """
    terms = ProgramTerms(unit.layout.program, all_variables=False)
    seats, first = range(len(terms.program.players)), terms.steps(active=0)
    copies: dict[Copy, list[StepTerms]]
    if _size(first) * len(seats) <= max_copied and _copies_may_gain(terms, first):
        copies = {seat: terms.steps(seat) if seat else first for seat in seats}
    else:
        copies = {None: terms.steps(active=None)}
    copies = {copy: [terms.with_tallies(step) for step in steps] for copy, steps in copies.items()}
    e = Emitter(entry_point(unit, "playouts", COUNT, MAX_MOVES), DISPATCH)
    _PlayoutWriter(e, PhaseMachine(e, terms, copies), traced).write()


def _size(steps: list[StepTerms]) -> int:
    return sum(term.size for step in steps for term in step.terms)


def _copies_may_gain(terms: ProgramTerms, copy: list[StepTerms]) -> bool:
    """Large copies that are hardly simpler than the steps for any seat run no faster, and take long to compile."""
    is_small = (_size(copy) + len(copy)) * len(terms.program.players) <= SMALL_COPIES
    return is_small or _size(copy) < (1 - LEAST_SAVING) * _size(terms.steps(active=None))


def _plans(step: Decide, terms: StepTerms) -> list[DrawPlan]:
    actions = [offer.action for offer in terms.offers]
    return [best_plan(action, step.chance, len(actions) == 1, may_exceed_bindings(actions)) for action in actions]


class _PlayoutWriter:
    def __init__(self, e: Emitter, machine: PhaseMachine, traced: bool) -> None:
        self.e, self.machine, self.traced = e, machine, traced
        self.b, self.frame, self.program = b, frame, program = e.b, e.frame, e.frame.program
        self.random = Wyrand(b, b.load("i64", frame.field("random")))
        frame.fuel = b.variable(b.load("i64", frame.fuel))
        self.moves_left = b.slot("i64")
        self.over, self.cut_off = b.label(), b.label()
        self.plans = {
            (at, copy): _plans(step, steps[at])
            for copy, steps in machine.copies.items()
            for at, step in enumerate(program.steps)
            if isinstance(step, Decide)
        }
        roots = self._roots()
        e.reuses_floods = True
        e.cache(worth_caching(roots))
        log.keep_hashes(e)
        for (_, copy), plans in self.plans.items():
            parts = [part for plan in plans for part in plan.parts]
            machine.needed_by.setdefault(copy, set()).update(e.cached.keys() & walk(*parts))
        frame.counts_work = any(root.rounds > FREE_ROUNDS for root, _ in roots)
        self._allocate_state([root for root, _ in roots])

    def _roots(self) -> list[tuple[Term, tuple[Term, ...]]]:
        """All the terms that the function runs, in the form that `worth_caching` takes."""
        roots: list[tuple[Term, tuple[Term, ...]]] = []
        for copy, steps in self.machine.copies.items():
            for at, step in enumerate(steps):
                roots += [(step.code, ()), (step.tail, ())]
                for offer, plan in zip(step.offers, self.plans.get((at, copy), ()), strict=True):
                    # These are evaluated together, so they are one root. The SEQ itself is never run.
                    roots += [(intern(Op.SEQ, None, plan.precondition, *plan.parts, plan.late_condition), ())]
                    roots += [(test, offer.action.locals) for test in plan.tests]
                    roots += [(term, ()) for term in (offer.effect, offer.action.ensure, offer.record) if term]
        return roots

    def _allocate_state(self, roots: list[Term]) -> None:
        """Small parts that no called function uses get their own stack slots, which LLVM can keep in registers."""
        b, frame = self.b, self.frame
        called = [term.function.body for term in walk(*roots) if term.op is Op.CALL]
        used_in_calls = {location for body in called for location in body.uses | body.touches}
        used_in_calls |= {Region.PILES} if Region.BOARD in used_in_calls else set()
        if any(term.op is Op.TALLY and isinstance(term.tally.target, int) for term in walk(*roots)):
            frame.unit.row_bytes = 2 * piles.row_lanes(len(self.program.board.pile_of))
        if not called:
            frame.work = b.slot("i64", ZERO)
        parts: list[StatePart] = [Region.LOG, Region.BOARD, Region.PILES, *self.program.variables]
        self.parts = [part for part in parts if frame.size(part)]
        for part in self.parts:
            if part not in used_in_calls and frame.size(part) <= MAX_SLOT_BYTES and len(frame.on_stack) < MAX_SLOTS:
                frame.on_stack[part] = b.slot(f"[{frame.size(part)} x i8]")
        frame.state = frame.allocate(frame.layout.size + len(self.program.pieces) * frame.unit.row_bytes)
        self.first_rows = piles.in_rows(frame, STATE) if frame.unit.row_bytes else None

    def write(self) -> None:
        b, frame, done = self.b, self.frame, self.b.label()
        games_left = b.variable(COUNT)
        with b.forever():
            b.jump_unless(b.compare("sge", b.increase(games_left, -1), 0), frame.exit)
            self._begin_game()
            self.machine.write_steps(self._write_stop)
            b.begin(self.cut_off)
            b.increase(frame.field("unfinished"), 1)
            b.zero(frame.field("returns"), 8 * len(self.program.players))
            b.jump(done)
            self.e.begin_afresh(self.over)
            self._record_result()
            b.enter(done)
            b.increase(frame.field("playouts"), 1)
            b.increase(frame.field("moves"), b.op("sub", MAX_MOVES, b.load("i64", self.moves_left)))
            frame.use_fuel(frame.layout.size // 8 + self.machine.turn_cost)
        b.do("unreachable")
        status = frame.begin_exit()
        b.store(b.load("i64", self.random.state), frame.field("random"))
        b.store(b.load("i64", frame.fuel), frame.field("fuel"))
        b.do(f"ret {status}")
        b.finish()

    def _begin_game(self) -> None:
        b, frame = self.b, self.frame
        b.store(b.load("i64", self.random.state), frame.field("game_random"))
        b.store(MAX_MOVES, self.moves_left)
        if len(frame.on_stack) < len(self.parts):
            b.copy(frame.state, STATE, frame.layout.size)
        for part, slot in frame.on_stack.items():
            offset, size = frame.extent(part)
            if not (self.first_rows and part is Region.PILES):
                b.copy(slot, b.at(STATE, offset), size)
        if self.first_rows:
            b.copy(frame.address(Region.PILES), self.first_rows, frame.size(Region.PILES))
        self.e.wrote(*self.parts)
        log.begin_filter(frame)
        starts = {at: b.label() for at, step in enumerate(self.program.steps) if isinstance(step, Decide)}
        b.switch(b.load("i64", b.at(STATE, abi.STEP)), starts, self.over)
        for at, label in starts.items():
            self.e.begin_afresh(label)
            self.machine.jump_by_active(at)

    def _record_result(self) -> None:
        e, b, program, field = self.e, self.b, self.program, self.frame.field
        drawn, winners = e.test(build.read(program.drawn)), e.value(build.read(program.winners))
        won = b.select(drawn, number(0, winners.type), winners)
        b.increase(field("draws"), b.resize(drawn))
        b.increase(field("nobody"), b.resize(b.op("and", b.invert(drawn), b.compare("eq", winners, 0))))
        for seat in range(len(program.players)):
            b.increase(b.at(field("wins"), seat, 8), b.resize(bits.has(b, won, number(seat))))
            b.store(e.value(build.read(program.returns, scalar(seat))), b.at(field("returns"), seat, 8))

    def _write_stop(self, at: int, copy: Copy) -> None:
        """Where `play` would stop, a playout ends the game, or draws a move and goes on."""
        e, b, step, terms = self.e, self.b, self.program.steps[at], self.machine.copies[copy][at]
        if not isinstance(step, Decide):
            b.jump(self.over)
            return
        b.jump_unless(b.compare("sgt", b.load("i64", self.moves_left), 0), self.cut_off, likely=True)
        self.frame.reset_work()
        draws: list[MoveDraw[Any]] = []
        for offer, plan in zip(terms.offers, self.plans[at, copy], strict=True):
            e.bind(offer.action.me, e.value(terms.me))
            draws.append(DRAWS[type(plan)](e, self.random, offer.action, plan, step.chance))
            draws[-1].prepare()
        # An illegal candidate is undone, so the values that are available here are still valid at each retry.
        retry = b.label()
        b.enter(retry)
        counts, total = [b.load("i64", draw.total) for draw in draws], ZERO
        for count in counts:
            total = b.op("add", count, total)
        self.frame.require(b.compare("ne", total, 0))
        rank = self.random.below(total)
        for offer, draw, count in zip(terms.offers, draws, counts, strict=True):
            next_offer = b.label()
            b.jump_unless(b.compare("ult", rank, count) if draw is not draws[-1] else TRUE, next_offer)
            with e.scope():
                draw.pick(rank)
                self._play_candidate(offer, draw, retry)
            b.jump(self.machine.label(at + 1, copy))
            b.begin(next_offer)
            rank = b.op("sub", rank, count)
        b.do("unreachable")

    def _play_candidate(self, offer: OfferTerms, draw: MoveDraw[Any], retry: str) -> None:
        """Plays the candidate that was picked if it is legal, or else removes it and jumps to `retry`."""
        e, b, action, tests = self.e, self.b, offer.action, draw.plan.tests
        ensure = None if isinstance(draw.plan, ReservoirPlan) else action.ensure
        illegal, legal = b.label(), b.label()
        for test in tests:
            # What holds for every candidate is easy to predict, so it has a branch of its own.
            options = test.args if test.op is Op.OR else ()
            if common := list(takewhile(lambda option: option.uses.isdisjoint(action.locals), options)):
                with b.when(b.invert(e.test(build.any_of(*common)))), e.scope():
                    b.jump_unless(e.test(build.any_of(*options[len(common) :])), illegal)
            else:
                b.jump_unless(e.test(test), illegal)
        if ensure:
            saved = variables.save(self.frame, offer.effect.writes)
            e.emit(offer.effect)
            with b.when(b.invert(e.test(ensure))), e.scope():
                variables.restore(e, saved)
                b.leave(illegal)
        if tests or ensure:
            b.jump(legal)
            b.begin(illegal)
            draw.remove()
            self.frame.use_fuel(self.machine.turn_cost)
            b.jump(retry)
            b.begin(legal)
        b.increase(self.moves_left, -1)
        if self.traced:
            mover = number(abi.CHANCE) if draw.weighted else e.value(action.me)
            self._trace([mover, number(action.index), *e.values(action.locals)])
        self.machine.reset_limits()
        if not ensure:
            e.emit(offer.effect)
        e.emit(offer.record)

    def _trace(self, move: list[Val]) -> None:
        b, field, instructions_left = self.b, self.frame.field, self.b.module.instructions_left
        at = b.op("sub", b.increase(field("traced"), 1), 1)
        with b.when(b.compare("slt", at, b.load("i64", field("trace_capacity")))):
            b.store_int64s(move, b.at(b.load("ptr", field("trace")), at, 8 * self.frame.layout.move_int64s))
        # These are not counted, so that `traced` compiles at the same effort as `playouts` and draws the same moves.
        b.module.instructions_left = instructions_left
