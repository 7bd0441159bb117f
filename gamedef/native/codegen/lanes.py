"""Works out like-shaped sets side by side in vector registers: the same steps in several directions, as a rule."""

from collections.abc import Sequence
from functools import reduce

from gamedef.dsl.types import SetOf
from gamedef.native.codegen.builder import Val
from gamedef.native.codegen.sets import Sets, longest_slide
from gamedef.native.optimiser import forms
from gamedef.native.optimiser.terms import Term, everything, moved, walk

LANES = 4
VECTOR = f"<{LANES} x i64>"
LEAST_WORK = 8  # instructions in each lane, below which moving in and out of a vector costs more than it saves
_LOGIC = {"union": "or", "inter": "and", "minus": "and"}
Row = tuple[Term, ...]


def _is_word(term: Term) -> bool:
    return isinstance(term.type, SetOf) and term.type.element.size <= 64


def _unmasked(term: Term) -> tuple[Term, int]:
    """A constant mask is set apart, since some lanes may have had no need of one."""
    if term.op == "inter" and term.args[1].constant:
        return term.args[0], term.args[1].data
    return term, everything(term.type)


def _operands(term: Term) -> Row | None:
    """The sets from which a lane makes this one, or None if it is worked out by itself."""
    operands = None
    if term.op in _LOGIC or term.op in ("spread", "slide") and len(term.data) == 1:
        operands = term.args
    elif term.op == "choose" and term.args[0].op == "nonempty":
        operands = (term.args[0].args[0], *term.args[1:])
    return operands if operands and all(map(_is_word, operands)) else None


def _members(term: Term) -> list[Term]:
    return [member for arg in term.args for member in _members(arg)] if term.op == "union" else [term]


class Lanes(Sets):
    def _union(self, term: Term) -> Val:
        if not (self.unit.cpu.vectors and _is_word(term)):
            return super()._union(term)
        rows, others = self._families(_members(term))
        if not rows:
            return super()._union(term)
        b, done = self.b, dict[Row, Val]()
        together = reduce(lambda left, right: b.op("or", left, right), [self._row(row, done) for row in rows])
        result = b.external("i64", f"llvm.vector.reduce.or.v{LANES}i64", together)
        return reduce(lambda left, right: b.op("or", left, right), self.values(others), result)

    def _or(self, term: Term) -> Val:
        if self.unit.cpu.vectors and all(arg.op == "nonempty" and _is_word(arg.args[0]) for arg in term.args):
            sets = [arg.args[0] for arg in term.args]
            if len({members.type for members in sets}) == 1 and not self._families(sets)[1]:
                return self.b.compare("ne", self.value(forms.union(*sets)), 0)
        return super()._or(term)

    def _families(self, sets: Sequence[Term]) -> tuple[list[Row], list[Term]]:
        shapes: dict[Term, int] = {}
        numbers: dict[object, int] = {}

        def shape(term: Term) -> int:
            if term not in shapes:
                core = _unmasked(term)[0]
                operands = _operands(core)
                key = (core.op, *map(shape, operands)) if operands else "const" if core.constant else core
                shapes[term] = numbers.setdefault(key, len(numbers))
            return shapes[term]

        families: dict[int, list[Term]] = {}
        others = []
        for term in dict.fromkeys(sets):
            if term.pure and term not in self.known and term not in self.kept:
                families.setdefault(shape(term), []).append(term)
            else:
                others.append(term)
        rows = []
        for family in families.values():
            shared = set(walk(family[-1]))
            if len(family) < 3 or sum(part.own_cost for part in walk(family[0]) if part not in shared) < LEAST_WORK:
                others += family
                continue
            family.sort(key=_goes_up)
            for start in range(0, len(family), LANES):
                rows.append(tuple((family[start : start + LANES] * LANES)[:LANES]))
        return rows, others

    def _constants(self, values: Sequence[int]) -> Val:
        return Val(VECTOR, f"<{', '.join(f'i64 {value}' for value in values)}>")

    def _shifted(self, value: Val, distances: Sequence[int]) -> Val:
        for how, sign in (("shl", 1), ("lshr", -1)):
            if any(sign * distance > 0 for distance in distances):
                value = self.b.op(how, value, self._constants([min(63, max(0, sign * by)) for by in distances]))
        return value

    def _row(self, row: Row, done: dict[Row, Val]) -> Val:
        if row not in done:
            done[row] = self._new_row(row, done)
        return done[row]

    def _new_row(self, row: Row, done: dict[Row, Val]) -> Val:
        b, first = self.b, row[0]
        if all(term.constant for term in row):
            return self._constants([term.data for term in row])
        if len(set(row)) == 1:
            return b.splat(self.value(first), LANES)
        cores, masks = zip(*map(_unmasked, row), strict=True)
        if cores != row:
            return b.op("and", self._row(cores, done), self._constants(masks))
        operands = [self._row(column, done) for column in zip(*(_operands(term) or () for term in row), strict=True)]
        if first.op == "choose":
            return b.select(b.compare("ne", operands[0], self._constants([0] * LANES)), *operands[1:])
        if first.op in _LOGIC:
            left, right = operands
            return b.op(
                _LOGIC[first.op],
                left,
                b.op("xor", right, self._constants([-1] * LANES)) if first.op == "minus" else right,
            )
        distances = [term.data[0][1] for term in row]
        reached = self._shifted(operands[0], distances)
        arrivals = self._constants([moved(term.data[0][0], term.data) for term in row])
        if first.op == "spread":
            return b.op("and", reached, arrivals)
        passable, leap = b.op("and", operands[1], arrivals), 1
        reached, longest = b.op("and", reached, passable), [longest_slide(term) for term in row]
        while leap < max(longest):
            # A lane that has gone as far as it can stands still.
            leaps = [leap * distance * (leap < most) for distance, most in zip(distances, longest, strict=True)]
            reached = b.op("or", reached, b.op("and", passable, self._shifted(reached, leaps)))
            passable, leap = b.op("and", passable, self._shifted(passable, leaps)), 2 * leap
        return reached


def _goes_up(term: Term) -> bool:
    """Lanes that all shift the same way need one instruction for it, not two."""
    return next((part.data[0][1] > 0 for part in walk(term) if part.op in ("spread", "slide")), False)
