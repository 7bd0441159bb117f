"""Emits `list` and `play`, which `abi` describes."""

from gamedef.dsl.program import Decide
from gamedef.native import abi
from gamedef.native.codegen import log
from gamedef.native.codegen.builder import NULL, ZERO, Val, number
from gamedef.native.codegen.dispatch import DISPATCH
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.codegen.frame import STATE, CompilationUnit, entry_point
from gamedef.native.codegen.machine import Copy, PhaseMachine
from gamedef.native.optimiser.actions import every_move
from gamedef.native.optimiser.caching import worth_caching
from gamedef.native.optimiser.steps import ProgramTerms, StepTerms
from gamedef.native.optimiser.terms import Term

MOVES, CAPACITY, MOVE = Val("ptr", "%moves"), Val("i64", "%capacity"), Val("ptr", "%move")
MAX_WEIGHT = 1 << 40  # so that a million weights can be added up


def weight(e: Emitter, move: Term) -> Val:
    """The weight of a move that `every_move` yields: the product of its parameters' counts."""
    b, product, bound = e.b, number(1), 1
    for count in move.args[len(move.args) // 2 :]:
        product, bound = b.op("mul", product, e.value(count)), bound * count.type.high
        if bound > MAX_WEIGHT:
            e.frame.stop_if(b.compare("ugt", product, MAX_WEIGHT), abi.Status.WEIGHT_OVERFLOW)
    return product


def write_stepping(unit: CompilationUnit) -> None:
    terms = ProgramTerms(unit.layout.program, all_variables=True)
    steps = terms.steps(active=None)
    _write_list(Emitter(entry_point(unit, "list", MOVES, CAPACITY), DISPATCH), steps)
    _write_play(Emitter(entry_point(unit, "play", MOVE), DISPATCH), terms, steps)


def _write_list(e: Emitter, steps: list[StepTerms]) -> None:
    b, frame = e.b, e.frame
    found, done = b.slot("i64", ZERO), b.label()

    def write_move(move: Term) -> None:
        fields = [weight(e, move), number(move.action), *e.values(move.args[: len(move.args) // 2])]
        at = b.op("sub", b.increase(found, 1), 1)
        with b.when(b.compare("slt", at, CAPACITY)):
            b.store_int64s(fields, b.at(MOVES, at, 8 * frame.layout.move_int64s))

    # Steps that offer the same moves to the same player share their code.
    listings = {
        at: (every_move([o.action for o in step.offers]), step.me) for at, step in enumerate(steps) if step.offers
    }
    first_steps = {listing: at for at, listing in reversed(listings.items())}
    labels = {listing: b.label() for listing in first_steps}
    e.on_yield = write_move
    e.cache(worth_caching((loops, ()) for loops, _ in first_steps))
    frame.reset_work()
    if log.is_searched_for_moves(frame.program):
        log.begin_filter(frame)
    b.switch(b.load("i64", b.at(STATE, abi.STEP)), {at: labels[listing] for at, listing in listings.items()}, done)
    for (loops, me), at in first_steps.items():
        e.begin_afresh(labels[loops, me])
        for offer in steps[at].offers:
            e.bind(offer.action.me, e.value(me))
        frame.use_fuel(loops.cost)
        e.emit(loops)
        b.branch(b.compare("ne", b.load("i64", found), 0), done, frame.fault, likely=True)
    b.begin(done)
    b.do(f"ret {b.load('i64', found)}")
    b.do(f"ret {frame.begin_exit()}")
    b.finish()


def _write_play(e: Emitter, terms: ProgramTerms, steps: list[StepTerms]) -> None:
    b, frame, machine = e.b, e.frame, PhaseMachine(e, terms, {None: steps})

    def write_stop(at: int, copy: Copy) -> None:
        step, mover = frame.program.steps[at], number(abi.OVER)
        if isinstance(step, Decide):
            mover = number(abi.CHANCE) if step.chance else e.value(steps[at].me)
        b.store(number(at), b.at(STATE, abi.STEP))
        b.store(mover, b.at(STATE, abi.MOVER))
        b.do("ret i64 0")

    e.cache(worth_caching((step.code, ()) for step in steps))
    machine.reset_limits()
    b.jump_unless(b.compare("ne", MOVE, NULL), machine.label(0, None))
    actions = len(frame.program.actions)
    cases = [(at, offer, b.label()) for at, step in enumerate(steps) for offer in step.offers]
    key = b.op("add", b.op("mul", b.load("i64", b.at(STATE, abi.STEP)), actions), b.load("i64", MOVE))
    b.switch(key, {at * actions + offer.action.index: label for at, offer, label in cases}, frame.fault)
    for at, offer, label in cases:
        e.begin_afresh(label)
        e.bind(offer.action.me, e.value(steps[at].me))
        for position, local in enumerate(offer.action.locals, 1):
            value = b.load("i64", b.at(MOVE, position, 8))
            frame.require_fit(value, local.type.or_none(), local.type)
            e.bind(local, value)
        e.emit(offer.effect)
        e.emit(offer.record)
        b.jump(machine.label(at + 1, None))
    machine.write_steps(write_stop)
    b.do(f"ret {frame.begin_exit()}")
    b.finish()
