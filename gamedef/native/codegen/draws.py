"""Emits the pools from which a playout draws its moves."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from gamedef.dsl.types import BagOf, SetOf
from gamedef.native.codegen import bits
from gamedef.native.codegen.builder import ZERO, Builder, Val, number
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.codegen.stepping import weight
from gamedef.native.layout import size_in_bytes
from gamedef.native.optimiser import forms, pools
from gamedef.native.optimiser.actions import Action
from gamedef.native.optimiser.terms import Term

Plan = TypeVar("Plan", bound=pools.Pool)


class Dice:
    """The wyrand generator, kept in a local variable."""

    def __init__(self, b: Builder, seed: Val) -> None:
        self.b, self.place = b, b.variable(seed)

    def below(self, limit: Val) -> Val:
        """Off from uniform by at most `limit` parts in 2^64."""
        b = self.b
        state = b.increase(self.place, 0xA0761D6478BD642F)
        mixed = self._product(state, b.op("xor", state, 0xE7037ED1A0B428DB))
        drawn = b.op("xor", b.resize(mixed), b.resize(b.op("lshr", mixed, 64)))
        return b.resize(b.op("lshr", self._product(drawn, limit), 64))

    def _product(self, left: Val, right: Val) -> Val:
        return self.b.op("mul", self.b.resize(left, "i128"), self.b.resize(right, "i128"))


class Draw(ABC, Generic[Plan]):
    def __init__(self, emitter: Emitter, dice: Dice, action: Action, pool: Plan, weighted: bool) -> None:
        self.emitter, self.b, self.dice = emitter, emitter.b, dice
        self.action, self.pool, self.weighted = action, pool, weighted
        self.total = self.b.slot("i64")  # the candidates that are left

    def prepare(self) -> None:
        emitter, b, pool = self.emitter, self.b, self.pool
        gate = emitter.test(pool.gate)
        if pool.gate.constant and pool.gate.data or emitter.is_cheap(*pool.parts):
            b.store(b.select(gate, self.fill(), 0), self.total)
        else:
            b.store(ZERO, self.total)
            with b.when(gate), emitter.scope():
                b.store(self.fill(), self.total)
        if not (pool.late_gate.constant and pool.late_gate.data):
            count = b.load("i64", self.total)
            with b.when(b.compare("ne", count, 0)), emitter.scope():
                b.store(b.select(emitter.test(pool.late_gate), count, 0), self.total)

    def bind(self, values: list[Val]) -> None:
        for variable, value in zip(self.action.variables, values, strict=True):
            self.emitter.bind(variable, value)
        for term, constant in self.pool.facts.items():
            self.emitter.known[term] = self.emitter.value(constant)

    def member(self, type: SetOf, members: Val, rank: Val) -> tuple[Val, Val]:
        place, bit = bits.nth(self.b, members, rank, self.emitter.unit.cpu.deposit)
        return self.b.op("add", place, type.element.low), bit

    @abstractmethod
    def fill(self) -> Val:
        """Gives the number of candidates."""

    @abstractmethod
    def pick(self, rank: Val) -> None:
        """Binds the parameters to a candidate."""

    def remove(self) -> None:
        """Takes out the candidate that was picked."""
        self.b.increase(self.total, -1)


class GroupsDraw(Draw[pools.Groups]):
    def fill(self) -> Val:
        b, total = self.b, ZERO
        self.places = []
        for members in self.emitter.values(self.pool.parts):
            self.places.append(b.variable(members))
            total = b.op("add", bits.count(b, members), total)
        return total

    def pick(self, rank: Val) -> None:
        b, groups, type = self.b, self.pool.groups, self.pool.groups[0].members.type
        if not self.action.parameters:
            return
        sets = [b.load(bits.register(type), place) for place in self.places]
        members, left, below, self.chosen = sets[0], rank, ZERO, ZERO
        offsets = [number(offset) for offset in groups[0].offsets]
        for at in range(1, len(groups)):
            below = b.op("add", bits.count(b, sets[at - 1]), below)
            beyond = b.compare("uge", rank, below)
            members, left = b.select(beyond, sets[at], members), b.select(beyond, b.op("sub", rank, below), left)
            self.chosen = b.select(beyond, number(at), self.chosen)
            offsets = [b.select(beyond, number(new), old) for new, old in zip(groups[at].offsets, offsets, strict=True)]
        value, self.bit = self.member(type, members, left)
        if isinstance(self.pool, pools.Joint):
            self.emitter.bind(self.pool.variable, value)
            self.bind(self.emitter.values(self.pool.values))
            return
        pairs = zip(self.pool.follows, offsets, strict=True)
        self.bind([b.op("add", value, offset) if follows else offset for follows, offset in pairs])
        for at, variable in enumerate(self.action.variables):
            if (
                self.pool.follows[at]
                and variable.type == type.element
                and not any(group.offsets[at] for group in groups)
            ):
                self.emitter.known[forms.single(type, variable)] = self.bit

    def remove(self) -> None:
        b = self.b
        for at, place in enumerate(self.places if self.action.parameters else ()):
            taken = b.select(b.compare("eq", self.chosen, at), self.bit, 0)
            b.store(b.op("xor", b.load(taken.type, place), taken), place)
        super().remove()


class ProductDraw(Draw[pools.Product]):
    def fill(self) -> Val:
        b, total = self.b, number(1)
        self.places = []
        for factor, value in zip(self.pool.factors, self.emitter.values(self.pool.factors), strict=True):
            size = self.emitter.value(forms.size(factor))
            self.places.append((value.type, b.variable(value), b.variable(size)))
            total = b.op("mul", total, size)
        return total

    def pick(self, rank: Val) -> None:
        b, values = self.b, []
        for factor, (type, place, size) in zip(self.pool.factors, self.places, strict=True):
            own = rank if len(self.places) == 1 else self.dice.below(b.load("i64", size))
            if isinstance(factor.type, BagOf):
                values.append(self._from_bag(factor.type, b.load(type, place), own))
            else:
                values.append(self.member(factor.type, b.load(type, place), own)[0])
        self.bind(values)

    def _from_bag(self, type: BagOf, bag: Val, rank: Val) -> Val:
        """Counts the values whose items all come before the rank."""
        b = self.b
        below, value = b.variable(ZERO), b.variable(number(type.element.low))

        def consider(at: Val) -> None:
            b.increase(value, b.resize(b.compare("ule", b.increase(below, self.emitter.count_at(bag, at)), rank)))

        if type.element.size <= 16:
            for at in range(type.element.size - 1):
                consider(number(at))
        else:
            with b.counting(type.element.size - 1) as index:
                consider(index)
        return b.load("i64", value)


class RowsDraw(Draw[pools.Rows]):
    """A row holds its count, the parameters but the last, and the set for the last."""

    def fill(self) -> Val:
        emitter, b, outer = self.emitter, self.b, len(self.action.parameters) - 1
        self.type = SetOf(self.action.variables[-1].type)
        self.stride = 8 + 8 * outer + size_in_bytes(self.type)
        self.rows = b.variable(first := emitter.storage(self.stride * (self.pool.most_rows + 1)))
        filled, total = b.variable(ZERO), b.variable(ZERO)

        def add_row(hook: Term) -> None:
            values, row = emitter.values(hook.args), b.at(first, b.load("i64", filled), self.stride)
            count = bits.count(b, values[-1])
            for at, value in enumerate([count, *values]):
                b.store(value, b.at(row, at, 8))
            b.increase(filled, b.resize(b.compare("ne", count, 0)))
            b.increase(total, count)

        emitter.hook = add_row
        emitter.run(self.pool.loops)
        return b.load("i64", total)

    def pick(self, rank: Val) -> None:
        b, outer = self.b, len(self.action.parameters) - 1
        cursor, left = b.variable(b.load("ptr", self.rows)), b.variable(rank)
        with b.forever() as after:
            self.row, within = b.load("ptr", cursor), b.load("i64", left)
            count = b.load("i64", self.row)
            b.unless(b.compare("uge", within, count), after)
            b.store(b.op("sub", within, count), left)
            b.store(b.at(self.row, self.stride), cursor)
        self.members = b.load(bits.register(self.type), b.at(self.row, 1 + outer, 8))
        value, self.bit = self.member(self.type, self.members, within)
        self.bind([*(b.load("i64", b.at(self.row, 1 + at, 8)) for at in range(outer)), value])

    def remove(self) -> None:
        b = self.b
        b.store(b.op("xor", self.members, self.bit), b.at(self.row, len(self.action.parameters), 8))
        b.increase(self.row, -1)
        super().remove()


class ReservoirDraw(Draw[pools.Reservoir]):
    def fill(self) -> Val:
        emitter, b = self.emitter, self.b
        self.places, total = [b.variable(number(v.type.low)) for v in self.action.variables], b.variable(ZERO)

        def consider(hook: Term) -> None:
            share = weight(emitter, hook) if self.weighted else number(1)
            taken = b.compare("ult", self.dice.below(b.increase(total, share)), share)
            for place, value in zip(self.places, emitter.values(hook.args[: len(self.places)]), strict=True):
                b.store(b.select(taken, value, b.load("i64", place)), place)

        emitter.hook = consider
        emitter.run(self.pool.loops)
        return b.load("i64", total)

    def pick(self, rank: Val) -> None:
        self.bind([self.b.load("i64", place) for place in self.places])


DRAWS = {
    pools.Groups: GroupsDraw,
    pools.Joint: GroupsDraw,
    pools.Product: ProductDraw,
    pools.Rows: RowsDraw,
    pools.Reservoir: ReservoirDraw,
}
