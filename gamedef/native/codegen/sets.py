"""Emits the operators on sets."""

from gamedef.dsl.types import Scalar, SetOf
from gamedef.native.codegen import bits
from gamedef.native.codegen.builder import TRUE, Val, number
from gamedef.native.codegen.control import Control
from gamedef.native.layout import NONE
from gamedef.native.optimiser import tables
from gamedef.native.optimiser.sets import is_one_at_most
from gamedef.native.optimiser.terms import Moves, Term, everything, moved, remembered, support

MOST_SHIFTS = 24  # with more, it is quicker to look each member up


def longest_slide(slide: Term) -> int:
    """In steps, for one that has a single distance."""
    if not slide.data[0][1]:  # round a ring of one cell
        return 1
    longest, front = 0, support(slide.args[0])
    while front := moved(front, slide.data) & support(slide.args[1]):
        longest += 1
    return longest


@remembered
def _ray(origin: Term, moves: Moves) -> Term | None:
    """Where a slide from at most one cell would go on an open board."""
    if not is_one_at_most(origin) or not tables.is_small((key := origin.args[0]).type) or not key.type.size:
        return None
    rays = {0: 0}
    cells = [1 << at for at in range(origin.type.element.size)]
    for cell in reversed(cells) if moves[0][1] > 0 else cells:
        onward = moved(cell, moves)
        if onward & onward - 1:  # it forks, as the way back from a hub does
            return None
        rays[cell] = onward | rays.get(onward, 0)  # on a ring of one cell, a step stays there
    start = tables.MEANINGS[origin.op](origin)
    return tables.table(origin.type, key, [rays[start(value)] for value in tables.domain(key.type)])


class Sets(Control):
    remembers_floods = False  # worth it only in a function that runs for many moves

    def _union(self, term: Term) -> Val:
        return self.b.op("or", *self.values(term.args))

    def _inter(self, term: Term) -> Val:
        return self.b.op("and", *self.values(term.args))

    def _minus(self, term: Term) -> Val:
        return bits.without(self.b, *self.values(term.args))

    def _single(self, term: Term) -> Val:
        return self.singleton(term.type, self.value(term.args[0]), term.args[0].type)

    def singleton(self, type: SetOf, value: Val, found: Scalar) -> Val:
        place, inside = bits.place_in(self.b, type.element, value, found)
        member = bits.bit(self.b, bits.register(type), place)
        return member if inside is TRUE else self.b.select(inside, member, 0)

    def _span(self, term: Term) -> Val:
        b, element, type = self.b, term.type.element, bits.register(term.type)
        first, last = (b.op("sub", value, element.low) for value in self.values(term.args))
        first = b.external("i64", "llvm.smax.i64", first, number(0))
        last = b.external("i64", "llvm.smin.i64", last, number(element.size - 1))
        up_to = b.op("sub", b.op("shl", number(2, type), b.resize(last, type)), bits.bit(b, type, first))
        return b.select(b.compare("sle", first, last), up_to, 0)

    def _lowest(self, term: Term) -> Val:
        (members,), element = self.values(term.args), term.args[0].type.element
        return self.b.op(
            "add", bits.lowest(self.b, self.b.op("or", members, 1 << max(0, element.size - 1))), element.low
        )

    def _only(self, term: Term) -> Val:
        return self.b.select(self.b.compare("ne", self.value(term.args[0]), 0), self._lowest(term), NONE)

    def _highest(self, term: Term) -> Val:
        return self.b.op("add", bits.highest(self.b, self.value(term.args[0])), term.args[0].type.element.low)

    def _spread(self, term: Term) -> Val:
        return self._moved(term.type, self.value(term.args[0]), term.data, support(term.args[0]))

    def _moved(self, type: SetOf, members: Val, moves: Moves, possible: int) -> Val:
        b = self.b
        if len(moves) <= MOST_SHIFTS:
            return bits.spread(b, members, moves, possible, bits.register(type))
        reached = b.variable(number(0, bits.register(type)))
        targets = [moved(1 << at, moves) for at in range(max(1, possible.bit_length()))]
        with bits.each_bit(b, members) as at:
            b.store(b.op("or", b.load(bits.register(type), reached), self.entry(type, targets, at)), reached)
        return b.load(bits.register(type), reached)

    def _slide(self, term: Term) -> Val:
        b, (origin, through), moves = self.b, term.args, term.data
        upward = {distance > 0 for _, distance in moves}
        if len(upward) == 1 and (ray := _ray(term.args[0], moves)):
            # The cells up to the first that stops it, which is the lowest or the highest of those that would.
            cells, free = self.value(ray), self.value(through)
            stops = bits.without(b, cells, free)
            if upward == {True}:
                return b.op(
                    "and",
                    b.op("and", cells, free),
                    b.op("sub", b.op("and", stops, b.op("sub", number(0, stops.type), stops)), 1),
                )
            above = b.op("shl", number(-1, cells.type), b.resize(bits.highest(b, stops), cells.type))
            return b.op("and", b.op("and", cells, free), above)
        start, free = self.values(term.args)
        if len(moves) != 1:
            front = b.op("and", self._moved(term.type, start, moves, support(origin)), free)
            return self._fill(term, front, free)
        ((mask, distance),), longest = moves, longest_slide(term)
        passable = b.op("and", free, moved(mask, moves))
        reached, leap = b.op("and", bits.shift(b, start, distance), passable), 1
        while leap < longest:
            reached = b.op("or", reached, b.op("and", passable, bits.shift(b, reached, leap * distance)))
            passable, leap = b.op("and", passable, bits.shift(b, passable, leap * distance)), 2 * leap
        return reached

    def _flood(self, term: Term) -> Val:
        b, (seed, within) = self.b, self.values(term.args)
        start = b.op("and", seed, within)
        if not self.remembers_floods or term.args[0].op in ("single", "lookup"):
            return self._fill(term, start, within)
        # What this flood reached last time is reached again, if it is all still within, and no seed was lost.
        old_start, old_result = (b.slot(seed.type, number(0, seed.type)) for _ in range(2))
        before = b.load(seed.type, old_result)
        lost = b.op("or", bits.without(b, before, within), bits.without(b, b.load(seed.type, old_start), start))
        result = self._fill(term, b.op("or", start, b.select(b.compare("eq", lost, 0), before, 0)), within)
        b.store(start, old_start)
        b.store(result, old_result)
        return result

    def _fill(self, term: Term, start: Val, within: Val) -> Val:
        b = self.b
        joined, front = b.variable(start), b.variable(start)
        with b.forever() as after:
            so_far = b.load(start.type, joined)
            beyond = self._moved(term.type, b.load(start.type, front), term.data, everything(term.type))
            fresh = bits.without(b, b.op("and", beyond, within), so_far)
            b.unless(b.compare("ne", fresh, 0), after)
            b.store(fresh, front)
            b.store(b.op("or", so_far, fresh), joined)
        return b.load(start.type, joined)
