"""Questions about one entry of a variable, asked of the set of all the entries that would answer yes."""

from math import prod

from gamedef.dsl.types import Scalar, SetOf, bits
from gamedef.native.optimiser import forms
from gamedef.native.optimiser.terms import Term, make, rule, scalar

FEWEST_ENTRIES, MOST_ENTRIES = 9, 512  # that are worth comparing as vectors
TINY_GRID = range(FEWEST_ENTRIES, 26)
Ranges = list[tuple[Term, Term]]


def as_membership(variable: Term, condition: Term) -> Term | None:
    """For a comparison of an entry, which the variable picks, with something that it does not affect."""
    op, sides = condition.op, condition.args
    if op == "read":
        op, sides = "==", (condition, scalar(1))
    reads = [side for side in sides if variable in side.uses]
    if op not in ("==", "<", "contains") or len(reads) != 1 or reads[0].op != "read":
        return None
    (read,), other = reads, sides[sides[0] is reads[0]]
    if not isinstance(read.type, Scalar):
        return None
    if op == "contains":
        is_fixed = other.constant and isinstance(other.type, SetOf)
        ranges = (
            [(scalar(value), scalar(value)) for value in bits(other.data, other.type.element.low)] if is_fixed else []
        )
    elif op == "==":
        ranges = [(other, other)]
    elif read is sides[0]:
        ranges = [(scalar(read.type.low), forms.calculate("-", other, 1))]
    else:
        ranges = [(forms.calculate("+", other, 1), scalar(read.type.high))]
    return _among(read, next(at for at, index in enumerate(read.args) if variable in index.uses), ranges)


@rule("==")
def _fixed_entry(term: Term) -> Term | None:
    """A tiny grid of few values is quicker as sets in registers than as entries in memory."""
    read, other = term.args
    if (
        read.op != "read"
        or not isinstance(read.type, Scalar)
        or read.type.size > 3
        or read.data.entries not in TINY_GRID
    ):
        return None
    return _among(read, 0, [(other, other)]) if all(arg.constant for arg in (other, *read.args)) else None


def _among(read: Term, leading: int, ranges: Ranges) -> Term | None:
    """Whether the entry is in one of the ranges. The set is of the entries that have the same leading indexes."""
    per = read.data.per[leading:]
    type, place = SetOf(Scalar(None, 0, prod(index.size for index in per) - 1)), scalar(0)
    if type.element.size < FEWEST_ENTRIES or not 0 < len(ranges) * type.element.size <= MOST_ENTRIES:
        return None
    for among, index in zip(per, read.args[leading:], strict=True):
        place = forms.calculate("+", forms.calculate("*", place, among.size), forms.calculate("-", index, among.low))
    matches = (make("between", type, least, most, *read.args[:leading], data=read.data) for least, most in ranges)
    return forms.contains(forms.union(*matches), place)
