"""Sets, as integers of any number of 64-bit words."""

from collections.abc import Iterator
from contextlib import contextmanager

from gamedef.dsl.types import Scalar, SetOf
from gamedef.native.codegen.builder import FALSE, TRUE, Builder, Val, number
from gamedef.native.layout import set_bits
from gamedef.native.optimiser.terms import Moves


def register(type: SetOf) -> str:
    return f"i{set_bits(type)}"


def count(b: Builder, members: Val) -> Val:
    return b.resize(b.external(members.type, f"llvm.ctpop.{members.type}", members))


def lowest(b: Builder, members: Val) -> Val:
    """The place of the lowest bit, of which there must be one."""
    return b.resize(b.external(members.type, f"llvm.cttz.{members.type}", members, TRUE))


def highest(b: Builder, members: Val) -> Val:
    """The place of the highest bit, or 0."""
    zeros = b.external(members.type, f"llvm.ctlz.{members.type}", b.op("or", members, 1), TRUE)
    return b.op("sub", number(members.bits - 1), b.resize(zeros))


def bit(b: Builder, type: str, place: Val) -> Val:
    return b.op("shl", number(1, type), b.resize(place, type))


def has(b: Builder, members: Val, place: Val) -> Val:
    return b.cast("trunc", b.op("lshr", members, b.resize(place, members.type)), "i1")


def without(b: Builder, members: Val, others: Val) -> Val:
    return b.op("and", members, b.invert(others))


def place_in(b: Builder, among: Scalar, value: Val, type: Scalar) -> tuple[Val, Val]:
    """A value's place in a range, or 0 if it is outside or `none`; and whether it is inside."""
    if not among.size:
        return number(0), FALSE
    place = b.op("sub", value, among.low)
    if among.required().covers(type):
        return place, TRUE
    inside = b.compare("ult", place, among.size)
    return b.select(inside, place, 0), inside


def shift(b: Builder, members: Val, distance: int) -> Val:
    if abs(distance) >= members.bits:
        return number(0, members.type)
    return b.op("shl", members, distance) if distance >= 0 else b.op("lshr", members, -distance)


def spread(b: Builder, members: Val, moves: Moves, possible: int, type: str) -> Val:
    """`possible` has every bit that `members` may have."""
    wide = b.resize(members, f"i{max(members.bits, int(type[1:]))}")
    reached = None
    for mask, distance in moves:
        lost = (1 << max(0, -distance)) - 1 | -1 << wide.bits - max(0, distance)
        part = shift(b, b.op("and", wide, mask) if possible & ~mask & ~lost else wide, distance)
        reached = b.op("or", reached, part) if reached else part
    return b.resize(reached, type) if reached else number(0, type)


@contextmanager
def each_bit(b: Builder, members: Val) -> Iterator[Val]:
    rest = b.variable(members)
    with b.forever() as after:
        left = b.load(members.type, rest)
        b.unless(b.compare("ne", left, 0), after)
        b.store(b.op("and", left, b.op("sub", left, 1)), rest)
        yield lowest(b, left)


def nth(b: Builder, members: Val, rank: Val, deposit: bool) -> tuple[Val, Val]:
    """The place of the bit that has `rank` bits below it, and that bit. `deposit`: the CPU has a quick `pdep`."""
    word, base, below, left = b.resize(members), number(0), number(0), rank
    part = word
    for start in range(64, members.bits, 64):
        below = b.op("add", below, count(b, part))
        part, beyond = b.resize(b.op("lshr", members, start)), b.compare("uge", rank, below)
        word, base = b.select(beyond, part, word), b.select(beyond, number(start), base)
        left = b.select(beyond, b.op("sub", rank, below), left)
    if deposit:
        found = b.external("i64", "llvm.x86.bmi.pdep.64", bit(b, "i64", left), word)
        place = lowest(b, found)
        if members.bits == 64:
            return place, found
        place = b.op("add", place, base)
        return place, bit(b, members.type, place)
    for half in (32, 16, 8, 4, 2, 1):
        lower = count(b, b.op("and", word, (1 << half) - 1))
        beyond = b.compare("uge", left, lower)
        skipped = b.select(beyond, number(half), 0)
        word, base = b.op("lshr", word, skipped), b.op("add", base, skipped)
        left = b.op("sub", left, b.select(beyond, lower, 0))
    return base, bit(b, members.type, base)
