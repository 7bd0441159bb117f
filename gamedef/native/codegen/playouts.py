"""Emits `playouts`, which `abi` describes: whole games in one function, with the state in registers where it fits."""

from typing import Any

from gamedef.dsl.program import Decide, Jump
from gamedef.dsl.types import SetOf
from gamedef.native import abi
from gamedef.native.codegen import bits
from gamedef.native.codegen.builder import ZERO, Val, number
from gamedef.native.codegen.draws import DRAWS, Dice, Draw
from gamedef.native.codegen.machine import Machine, entry_point
from gamedef.native.codegen.unit import PILES, STATE, Unit
from gamedef.native.optimiser import forms, pools
from gamedef.native.optimiser.actions import may_try_too_many
from gamedef.native.optimiser.reuse import worth_keeping
from gamedef.native.optimiser.stages import Offer, Stage, Stages
from gamedef.native.optimiser.terms import BOARD, FREE_ROUNDS, LOG, Term, scalar, walk

COUNT, MAX_MOVES = Val("i64", "%count"), Val("i64", "%max_moves")
LARGEST_RESIDENT = 256  # bytes


def write_playouts(unit: Unit, stages: Stages, room: int, traced: bool) -> None:
    """There is a copy of the code for each player if that takes no more than `room` terms.

    A `traced` function also writes its moves to `Workspace.trace`.
    """
    seats = range(len(stages.program.players))
    first = stages.when_active(0)
    copies: dict[int | None, list[Stage]]
    if sum(term.size for stage in first for term in stage.terms) * len(seats) <= room:
        copies = {seat: stages.when_active(seat) if seat else first for seat in seats}
    else:
        copies = {None: stages.when_active(None)}
    _Playouts(unit, entry_point(unit, "playouts", COUNT, MAX_MOVES), stages, copies, traced).write()


class _Playouts(Machine):
    remembers_floods = True

    def __init__(self, unit: Unit, header: str, stages: Stages, copies: dict[int | None, list[Stage]], traced: bool):
        super().__init__(unit, header, stages, copies)
        b = self.b
        self.traced = traced
        self.dice = Dice(b, b.load("i64", self.field("random")))
        self.fuel = b.variable(b.load("i64", self.fuel))
        self.moves_left = b.slot("i64")
        self.over, self.cut_off = b.label(), b.label()
        self.pools = {
            (at, copy): self._plan(step, copies[copy][at])
            for copy in copies
            for at, step in enumerate(self.program.steps)
            if isinstance(step, Decide)
        }
        roots = self._roots()
        self.keep(worth_keeping(roots))
        self._asked: dict[int | None, set[Term]] = {}  # by copy: the kept results that its decisions ask for
        for (_, copy), plans in self.pools.items():
            parts = [part for pool in plans for part in pool.parts]
            self._asked.setdefault(copy, set()).update(self.kept.keys() & walk(*parts))
        self.has_budget = any(root.rounds > FREE_ROUNDS for root, _ in roots)
        self._house_state([root for root, _ in roots])

    def _plan(self, step: Decide, stage: Stage) -> list[pools.Pool]:
        actions = [offer.action for offer in stage.offers]
        return [pools.plan(action, step.chance, len(actions) == 1, may_try_too_many(actions)) for action in actions]

    def _roots(self) -> list[tuple[Term, tuple[Term, ...]]]:
        roots: list[tuple[Term, tuple[Term, ...]]] = []
        for copy, stages in self.copies.items():
            for at, stage in enumerate(stages):
                roots += [(stage.code, ()), (stage.handover, ())]
                for offer, pool in zip(stage.offers, self.pools.get((at, copy), ()), strict=True):
                    roots += [(forms.together(pool.gate, *pool.parts, pool.late_gate), ())]
                    roots += [(test, offer.action.variables) for test in pool.tests]
                    roots += [(term, ()) for term in (offer.effect, offer.action.ensure, offer.record) if term]
        return roots

    def write_step(self, at: int, copy: int | None, handover: bool) -> None:
        following = None if copy is None else (copy + 1) % len(self.program.players)
        self.needed_soon = self._asked.get(following, set()) if isinstance(self.program.steps[at], Jump) else set()
        super().write_step(at, copy, handover)

    def _house_state(self, roots: list[Term]) -> None:
        """Small parts that no routine sees get local variables, which LLVM can keep in registers."""
        shared: set[Any] = set()
        for term in walk(*roots):
            if term.op == "call":
                shared |= term.data.body.uses | term.data.body.touches
        if not any(term.op == "call" for term in walk(*roots)):
            self.work = self.b.slot("i64", ZERO)
        shared |= {PILES} if BOARD in shared else set()
        self.parts = [part for part in (LOG, BOARD, PILES, *self.program.variables) if self.unit.region(part)[1]]
        for part in self.parts:
            if part not in shared and self.unit.region(part)[1] <= LARGEST_RESIDENT and len(self.resident) < 200:
                self.resident[part] = self.b.slot(f"[{self.unit.region(part)[1]} x i8]")
        self.state = self.storage(self.layout.size)

    def write(self) -> None:
        b, done = self.b, self.b.label()
        games_left = b.variable(COUNT)
        with b.forever():
            b.unless(b.compare("sge", b.increase(games_left, -1), 0), self.way_out)
            self._begin_game()
            self.write_steps()
            b.begin(self.cut_off)
            b.increase(self.field("unfinished"), 1)
            b.zero(self.field("returns"), 8 * len(self.program.players))
            b.jump(done)
            b.begin(self.over)
            self.known = {}
            self._score()
            b.enter(done)
            b.increase(self.field("playouts"), 1)
            b.increase(self.field("moves"), b.op("sub", MAX_MOVES, b.load("i64", self.moves_left)))
            self.burn(self.layout.size // 8 + self.turn_cost)
        b.do("unreachable")
        status = self.begin_way_out()
        b.store(b.load("i64", self.dice.place), self.field("random"))
        b.store(b.load("i64", self.fuel), self.field("fuel"))
        b.do(f"ret {status}")
        b.finish()

    def _begin_game(self) -> None:
        b = self.b
        b.store(b.load("i64", self.dice.place), self.field("game_random"))
        b.store(MAX_MOVES, self.moves_left)
        if len(self.resident) < len(self.parts):
            b.copy(self.state, STATE, self.layout.size)
        for part, place in self.resident.items():
            offset, size = self.unit.region(part)
            b.copy(place, b.at(STATE, offset), size)
        self.wrote(*self.parts)
        self.begin_sieve()
        starts = {at: b.label() for at, step in enumerate(self.program.steps) if isinstance(step, Decide)}
        b.switch(b.load("i64", b.at(STATE, abi.STEP)), starts, self.over)
        for at, label in starts.items():
            b.begin(label)
            self.known = {}
            self.go_by_active(at)

    def _score(self) -> None:
        b, program, read = self.b, self.program, self.stages.translator.read
        drawn, winners = self.test(read(program.drawn)), self.value(read(program.winners))
        assert isinstance(program.winners.type, SetOf)
        won = b.select(drawn, number(0, winners.type), winners)
        b.increase(self.field("draws"), b.resize(drawn))
        b.increase(self.field("nobody"), b.resize(b.op("and", b.invert(drawn), b.compare("eq", winners, 0))))
        for seat in range(len(program.players)):
            b.increase(b.at(self.field("wins"), seat, 8), b.resize(bits.has(b, won, number(seat))))
            b.store(self.value(read(program.returns, scalar(seat))), b.at(self.field("returns"), seat, 8))

    def rest(self, at: int, copy: int | None) -> None:
        b, step, stage = self.b, self.program.steps[at], self.copies[copy][at]
        if not isinstance(step, Decide):
            b.jump(self.over)
            return
        b.unless(b.compare("sgt", b.load("i64", self.moves_left), 0), self.cut_off, likely=True)
        self.renew_budget()
        draws: list[Draw[Any]] = []
        for offer, pool in zip(stage.offers, self.pools[at, copy], strict=True):
            self.bind(offer.action.me, self.value(stage.me))
            draws.append(DRAWS[type(pool)](self, self.dice, offer.action, pool, step.chance))
            draws[-1].prepare()
        # A candidate that fails is undone, so all that is known here is still true at each new try.
        again = b.label()
        b.enter(again)
        counts, total = [b.load("i64", draw.total) for draw in draws], ZERO
        for count in counts:
            total = b.op("add", count, total)
        self.require(b.compare("ne", total, 0))
        rank = self.dice.below(total)
        for offer, draw, count in zip(stage.offers, draws, counts, strict=True):
            later = b.label()
            b.unless(b.compare("ult", rank, count) if draw is not draws[-1] else number(1, "i1"), later)
            with self.scope():
                draw.pick(rank)
                self._try(offer, draw, again)
            b.jump(self.step(at + 1, copy))
            b.begin(later)
            rank = b.op("sub", rank, count)
        b.do("unreachable")

    def _try(self, offer: Offer, draw: Draw[Any], again: str) -> None:
        """Plays the move that was picked, or else takes it out and goes to `again`."""
        b, action, tests = self.b, offer.action, draw.pool.tests
        ensure = None if isinstance(draw.pool, pools.Reservoir) else action.ensure
        refused, accepted = b.label(), b.label()
        for test in tests:
            b.unless(self.test(test), refused)
        if ensure:
            saved = self.save(offer.effect.writes)
            self.run(offer.effect)
            with b.when(b.invert(self.test(ensure))), self.scope():
                self.restore(saved)
                b.leave(refused)
        if tests or ensure:
            b.jump(accepted)
            b.begin(refused)
            draw.remove()
            self.burn(self.turn_cost)
            b.jump(again)
            b.begin(accepted)
        b.increase(self.moves_left, -1)
        if self.traced:
            mover = number(abi.CHANCE) if draw.weighted else self.value(action.me)
            self._trace([mover, number(action.index), *self.values(action.variables)])
        self.begin_move()
        if not ensure:
            self.run(offer.effect)
        self.run(offer.record)

    def _trace(self, words: list[Val]) -> None:
        b, room = self.b, self.unit.module.room
        at = b.op("sub", b.increase(self.field("traced"), 1), 1)
        with b.when(b.compare("slt", at, b.load("i64", self.field("trace_capacity")))):
            place = b.at(b.load("ptr", self.field("trace")), at, 8 * self.layout.move_words)
            for offset, word in enumerate(words):
                b.store(word, b.at(place, offset, 8))
        self.unit.module.room = room  # so that it is compiled with the same effort as the untraced, and draws alike
