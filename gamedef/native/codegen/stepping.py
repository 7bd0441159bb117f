"""Emits `list` and `play`, which `abi` describes."""

from gamedef.dsl.program import Decide
from gamedef.native import abi
from gamedef.native.codegen.builder import NULL, ZERO, Val, number
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.codegen.machine import Machine, entry_point
from gamedef.native.codegen.unit import STATE, Unit
from gamedef.native.optimiser.actions import every_move
from gamedef.native.optimiser.reuse import worth_keeping
from gamedef.native.optimiser.stages import Stage, Stages
from gamedef.native.optimiser.terms import Term

MOVES, CAPACITY, MOVE = Val("ptr", "%moves"), Val("i64", "%capacity"), Val("ptr", "%move")
HEAVIEST = 1 << 40  # so that a million weights can be added up


def weight(emitter: Emitter, hook: Term) -> Val:
    """Of a move that `every_move` has found."""
    b, product, most = emitter.b, number(1), 1
    for repeats in hook.args[len(hook.args) // 2 :]:
        product, most = b.op("mul", product, emitter.value(repeats)), most * repeats.type.high
        if most > HEAVIEST:
            emitter.stop_if(b.compare("ugt", product, HEAVIEST), abi.Status.TOO_LIKELY)
    return product


def write_stepping(unit: Unit, stages: Stages) -> None:
    general = stages.when_active(None)
    _write_list(unit, general)
    _Play(unit, entry_point(unit, "play", MOVE), stages, {None: general}).write()


def _write_list(unit: Unit, stages: list[Stage]) -> None:
    emitter = Emitter(unit, entry_point(unit, "list", MOVES, CAPACITY))
    b, stride = emitter.b, 8 * unit.layout.move_words
    found, done = b.slot("i64", ZERO), b.label()

    def write_move(hook: Term) -> None:
        words = [weight(emitter, hook), number(hook.data), *emitter.values(hook.args[: len(hook.args) // 2])]
        at = b.op("sub", b.increase(found, 1), 1)
        with b.when(b.compare("slt", at, CAPACITY)):
            place = b.at(MOVES, at, stride)
            for offset, word in enumerate(words):
                b.store(word, b.at(place, offset, 8))

    # Steps that offer the same moves to the same player share their code.
    listings = {
        at: (every_move([o.action for o in stage.offers]), stage.me) for at, stage in enumerate(stages) if stage.offers
    }
    firsts = {listing: at for at, listing in reversed(listings.items())}
    labels = {listing: b.label() for listing in firsts}
    emitter.hook = write_move
    emitter.keep(worth_keeping((loops, ()) for loops, _ in firsts))
    emitter.renew_budget()
    b.switch(b.load("i64", b.at(STATE, abi.STEP)), {at: labels[listing] for at, listing in listings.items()}, done)
    for (loops, me), at in firsts.items():
        b.begin(labels[loops, me])
        emitter.known = {}
        for offer in stages[at].offers:
            emitter.bind(offer.action.me, emitter.value(me))
        emitter.burn(loops.cost)
        emitter.run(loops)
        b.branch(b.compare("ne", b.load("i64", found), 0), done, emitter.fault, likely=True)
    b.begin(done)
    b.do(f"ret {b.load('i64', found)}")
    b.do(f"ret {emitter.begin_way_out()}")
    b.finish()


class _Play(Machine):
    def write(self) -> None:
        b, stages = self.b, self.copies[None]
        self.keep(worth_keeping((stage.code, ()) for stage in stages))
        self.begin_move()
        b.unless(b.compare("ne", MOVE, NULL), self.step(0, None))
        actions, keys = len(self.program.actions), []
        for at, stage in enumerate(stages):
            keys += [(at * actions + offer.action.index, b.label(), at, offer) for offer in stage.offers]
        key = b.op("add", b.op("mul", b.load("i64", b.at(STATE, abi.STEP)), actions), b.load("i64", MOVE))
        b.switch(key, {case: label for case, label, _, _ in keys}, self.fault)
        for _, label, at, offer in keys:
            b.begin(label)
            self.known = {}
            self.bind(offer.action.me, self.value(stages[at].me))
            for place, variable in enumerate(offer.action.variables, 1):
                value = b.load("i64", b.at(MOVE, place, 8))
                self.check_fit(value, variable.type.or_none(), variable.type)
                self.bind(variable, value)
            self.run(offer.effect)
            self.run(offer.record)
            b.jump(self.step(at + 1, None))
        self.write_steps()
        b.do(f"ret {self.begin_way_out()}")
        b.finish()

    def rest(self, at: int, copy: int | None) -> None:
        b, step, mover = self.b, self.program.steps[at], number(abi.OVER)
        if isinstance(step, Decide):
            mover = number(abi.CHANCE) if step.chance else self.value(self.copies[copy][at].me)
        b.store(number(at), b.at(STATE, abi.STEP))
        b.store(mover, b.at(STATE, abi.MOVER))
        b.do("ret i64 0")
