"""Emits the drawing of a random move of one action, with a class for each plan in `optimiser/draw_plans.py`."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from gamedef.dsl.types import BagOf, SetOf
from gamedef.native.codegen import bits
from gamedef.native.codegen.builder import ZERO, Builder, Val, number, vector
from gamedef.native.codegen.collections import nth_item
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.codegen.stepping import weight
from gamedef.native.layout import size_in_bytes
from gamedef.native.optimiser import build
from gamedef.native.optimiser.actions import ActionTerms
from gamedef.native.optimiser.draw_plans import (
    DrawPlan,
    GroupsPlan,
    JointPlan,
    OneRowPlan,
    ProductPlan,
    ReservoirPlan,
    RowsPlan,
    SubsetsPlan,
)
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import Term, scalar, walk

FIRST_ROWS = 16
Plan = TypeVar("Plan", bound=DrawPlan)


class Wyrand:
    """The wyrand random number generator, with its state in a stack slot."""

    def __init__(self, b: Builder, seed: Val) -> None:
        self.b, self.state = b, b.variable(seed)

    def below(self, limit: Val) -> Val:
        """A random number from 0 up to `limit` - 1. Its bias is at most `limit` parts in 2^64."""
        b = self.b
        state = b.increase(self.state, 0xA0761D6478BD642F)
        mixed = self._product(state, b.op("xor", state, 0xE7037ED1A0B428DB))
        drawn = b.op("xor", b.resize(mixed), b.resize(b.op("lshr", mixed, 64)))
        return b.resize(b.op("lshr", self._product(drawn, limit), 64))

    def _product(self, left: Val, right: Val) -> Val:
        return self.b.op("mul", self.b.resize(left, "i128"), self.b.resize(right, "i128"))


class MoveDraw(ABC, Generic[Plan]):
    """Call `prepare`, then `pick`, and then `remove` on the path where the candidate turns out to be illegal."""

    def __init__(self, e: Emitter, random: Wyrand, action: ActionTerms, plan: Plan, weighted: bool) -> None:
        self.e, self.b, self.random = e, e.b, random
        self.action, self.plan, self.weighted = action, plan, weighted
        self.total = self.b.slot("i64")  # the number of candidates left

    def prepare(self) -> None:
        e, b, plan = self.e, self.b, self.plan
        holds = e.test(plan.precondition)
        if plan.precondition is scalar(1) or e.can_speculate(*plan.parts):
            b.store(b.select(holds, self.find_candidates(), 0), self.total)
        else:
            b.store(ZERO, self.total)
            with b.when(holds), e.scope():
                b.store(self.find_candidates(), self.total)
        if plan.late_condition is not scalar(1):
            count = b.load("i64", self.total)
            with b.when(b.compare("ne", count, 0)), e.scope():
                b.store(b.select(e.test(plan.late_condition), count, 0), self.total)

    def bind(self, values: list[Val]) -> None:
        for local, value in zip(self.action.locals, values, strict=True):
            self.e.bind(local, value)
        for term, constant in self.plan.constants.items():
            self.e.available[term] = self.e.value(constant)

    def nth_member(self, type: SetOf, members: Val, rank: Val) -> tuple[Val, Val]:
        """The member's value, and its bit."""
        index, bit = bits.nth(self.b, members, rank, self.e.frame.unit.cpu.has_fast_pdep)
        return self.b.op("add", index, type.element.low), bit

    @abstractmethod
    def find_candidates(self) -> Val:
        """Evaluates the plan's parts, and gives the number of candidates."""

    @abstractmethod
    def pick(self, rank: Val) -> None:
        """Binds the parameters to the candidate with that number."""

    def remove(self) -> None:
        """Removes the candidate that was picked."""
        self.b.increase(self.total, -1)


class GroupsDraw(MoveDraw[GroupsPlan]):
    def find_candidates(self) -> Val:
        b, total = self.b, ZERO
        self.slots = []
        for members in self.e.values(self.plan.parts):
            self.slots.append(b.variable(members))
            total = b.op("add", bits.count(b, members), total)
        return total

    def pick(self, rank: Val) -> None:
        e, b, plan, type = self.e, self.b, self.plan, self.plan.parts[0].type
        if not self.action.parameters:
            return
        sets = [b.load(bits.mask_type(type), slot) for slot in self.slots]
        members, within, before, self.group = sets[0], rank, ZERO, ZERO
        offsets = [number(offset) for offset in plan.offsets[0]]
        for at in range(1, len(sets)):
            before = b.op("add", bits.count(b, sets[at - 1]), before)
            beyond = b.compare("uge", rank, before)
            members, within = b.select(beyond, sets[at], members), b.select(beyond, b.op("sub", rank, before), within)
            self.group = b.select(beyond, number(at), self.group)
            offsets = [b.select(beyond, number(new), old) for new, old in zip(plan.offsets[at], offsets, strict=True)]
        member, self.bit = self.nth_member(type, members, within)
        if isinstance(plan, JointPlan):
            e.bind(plan.member, member)
            self.bind(e.values(plan.values))
            return
        pairs = zip(plan.follows, offsets, strict=True)
        self.bind([b.op("add", member, offset) if follows else offset for follows, offset in pairs])
        for at, local in enumerate(self.action.locals):
            if plan.follows[at] and local.type == type.element and not any(group[at] for group in plan.offsets):
                e.available[build.single(type, local)] = self.bit

    def remove(self) -> None:
        b = self.b
        for at, slot in enumerate(self.slots if self.action.parameters else ()):
            b.update(slot, "xor", b.select(b.compare("eq", self.group, at), self.bit, 0))
        super().remove()


class ProductDraw(MoveDraw[ProductPlan]):
    def find_candidates(self) -> Val:
        b, total = self.b, number(1)
        self.slots = []
        for factor, value in zip(self.plan.parts, self.e.values(self.plan.parts), strict=True):
            size = self.e.value(build.size(factor))
            self.slots.append((value.type, b.variable(value), b.variable(size)))
            total = b.op("mul", total, size)
        return total

    def pick(self, rank: Val) -> None:
        b, values = self.b, []
        for factor, (type, slot, size) in zip(self.plan.parts, self.slots, strict=True):
            within = rank if len(self.slots) == 1 else self.random.below(b.load("i64", size))
            if isinstance(factor.type, BagOf):
                values.append(nth_item(b, factor.type, b.load(type, slot), within))
            else:
                values.append(self.nth_member(factor.type, b.load(type, slot), within)[0])
        self.bind(values)


class RowsDraw(MoveDraw[RowsPlan]):
    """In memory a row is its number of candidates, all the parameters but the last, and the set for the last.

    A vector has the number of candidates before each of the first rows, so that those are found without a branch.
    """

    def find_candidates(self) -> Val:
        e, b = self.e, self.b
        self.type = SetOf(self.plan.order[-1].type)
        self.stride = 8 * len(self.action.parameters) + size_in_bytes(self.type)
        self.rows = b.variable(first := e.frame.allocate(self.stride * (self.plan.max_rows + 1)))
        filled, total = b.variable(ZERO), b.variable(ZERO)
        # Rows that have loops of their own mispredict so often that one more branch costs less than the vector.
        has_loops = any(part.rounds for row in walk(*self.plan.parts) if row.op is Op.YIELD for part in row.args)
        self.before = None if has_loops else b.variable(vector([0] * FIRST_ROWS, "i32"))

        def add_row(term: Term) -> None:
            values, row = e.values(term.args), b.at(first, b.load("i64", filled), self.stride)
            count = bits.count(b, values[-1])
            b.store_int64s([count, *values], row)
            self._add_after(b.load("i64", filled), count)
            b.increase(filled, b.resize(b.compare("ne", count, 0)))
            b.increase(total, count)

        e.on_yield = add_row
        e.emit(self.plan.parts[0])
        return b.load("i64", total)

    def _add_after(self, row: Val, count: Val) -> None:
        if not self.before:
            return
        b, rows = self.b, vector(range(FIRST_ROWS), "i32")
        is_later = b.compare("sgt", rows, b.splat(b.resize(row, "i32"), FIRST_ROWS))
        counts = b.splat(b.resize(count, "i32"), FIRST_ROWS)
        b.update(self.before, "add", b.select(is_later, counts, Val(rows.type, "zeroinitializer")))

    def _start(self, rank: Val) -> tuple[Val, Val]:
        """The row at which to begin looking for a rank, and the number of candidates before it."""
        if not self.before:
            return ZERO, ZERO
        b = self.b
        before = b.load(f"<{FIRST_ROWS} x i32>", self.before)
        reached = b.compare("sle", before, b.splat(b.resize(rank, "i32"), FIRST_ROWS))
        start = b.op("sub", bits.count(b, b.resize(b.cast("bitcast", reached, f"i{FIRST_ROWS}"))), 1)
        return start, b.resize(b.emit("i32", f"extractelement {before}, {start}"))

    def pick(self, rank: Val) -> None:
        b, parameters, (start, skipped) = self.b, len(self.action.parameters), self._start(rank)
        cursor, left = b.variable(start), b.variable(b.op("sub", rank, skipped))
        with b.forever() as after:
            self.at, within = b.load("i64", cursor), b.load("i64", left)
            self.row = b.at(b.load("ptr", self.rows), self.at, self.stride)
            count = b.load("i64", self.row)
            b.jump_unless(b.compare("uge", within, count), after)
            b.store(b.op("sub", within, count), left)
            b.increase(cursor, 1)
        self.members = b.load(bits.mask_type(self.type), b.at(self.row, parameters, 8))
        value, self.bit = self.nth_member(self.type, self.members, within)
        self.bind_row([*(b.load("i64", b.at(self.row, at, 8)) for at in range(1, parameters)), value])

    def bind_row(self, values: list[Val]) -> None:
        self.bind([values[self.plan.order.index(local)] for local in self.action.locals])

    def remove(self) -> None:
        b = self.b
        b.store(b.op("xor", self.members, self.bit), b.at(self.row, len(self.action.parameters), 8))
        b.increase(self.row, -1)
        self._add_after(self.at, number(-1))
        super().remove()


class OneRowDraw(RowsDraw):
    def find_candidates(self) -> Val:
        e, b = self.e, self.b
        self.type, total = SetOf(self.plan.order[-1].type), b.variable(ZERO)
        self.slots = [
            *(b.variable(ZERO) for _ in self.plan.order[1:]),
            b.variable(number(0, bits.mask_type(self.type))),
        ]

        def consider(row: Term) -> None:
            values = e.values(row.args)
            count = bits.count(b, values[-1])
            with b.when(b.compare("ult", self.random.below(b.increase(total, count)), count)):
                for slot, value in zip(self.slots, values, strict=True):
                    b.store(value, slot)

        e.on_yield = consider
        e.emit(self.plan.parts[0])
        return b.load("i64", total)

    def pick(self, rank: Val) -> None:
        b, members = self.b, self.b.load(bits.mask_type(self.type), self.slots[-1])
        value, _ = self.nth_member(self.type, members, self.random.below(bits.count(b, members)))
        self.bind_row([*(b.load("i64", slot) for slot in self.slots[:-1]), value])


class SubsetsDraw(MoveDraw[SubsetsPlan]):
    """The rank gives only the size. The members are then drawn one by one, and bound in order."""

    def find_candidates(self) -> Val:
        b, (members, *counts), total = self.b, self.e.values(self.plan.parts), ZERO
        self.members, self.up_to = b.variable(members), []
        for count in counts:
            total = b.op("add", count, total)
            self.up_to.append(b.variable(total))
        return total

    def pick(self, rank: Val) -> None:
        b, type, size = self.b, self.plan.parts[0].type, ZERO
        for slot in self.up_to[:-1]:
            size = b.op("add", b.resize(b.compare("uge", rank, b.load("i64", slot))), size)
        members = b.load(bits.mask_type(type), self.members)
        rest = b.variable(members)
        with b.counting(size):
            left = b.load(members.type, rest)
            b.update(rest, "xor", self.nth_member(type, left, self.random.below(bits.count(b, left)))[1])
        chosen, values = b.op("xor", members, b.load(members.type, rest)), [size]
        for _ in self.action.locals[1:]:
            padded = b.select(b.compare("eq", chosen, 0), number(1, chosen.type), chosen)
            values.append(b.op("add", bits.lowest(b, padded), type.element.low))
            chosen = b.op("and", chosen, b.op("sub", chosen, 1))
        self.bind(values)


class ReservoirDraw(MoveDraw[ReservoirPlan]):
    def find_candidates(self) -> Val:
        e, b = self.e, self.b
        self.slots, total = [b.variable(number(local.type.low)) for local in self.action.locals], b.variable(ZERO)

        def consider(move: Term) -> None:
            share = weight(e, move) if self.weighted else number(1)
            replaces = b.compare("ult", self.random.below(b.increase(total, share)), share)
            for slot, value in zip(self.slots, e.values(move.args[: len(self.slots)]), strict=True):
                b.store(b.select(replaces, value, b.load("i64", slot)), slot)

        e.on_yield = consider
        e.emit(self.plan.parts[0])
        return b.load("i64", total)

    def pick(self, rank: Val) -> None:
        self.bind([self.b.load("i64", slot) for slot in self.slots])


DRAWS = {
    GroupsPlan: GroupsDraw,
    JointPlan: GroupsDraw,
    ProductPlan: ProductDraw,
    RowsPlan: RowsDraw,
    OneRowPlan: OneRowDraw,
    SubsetsPlan: SubsetsDraw,
    ReservoirPlan: ReservoirDraw,
}
