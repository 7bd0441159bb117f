"""Emits operations on bit sets, which are integers of one or more 64-bit limbs. `limbs.py` has those for wide ones."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from gamedef.dsl.types import Scalar, SetOf
from gamedef.native.codegen import limbs
from gamedef.native.codegen.builder import FALSE, TRUE, WIDE, Builder, Val, integer_type, number
from gamedef.native.layout import set_bits
from gamedef.native.optimiser.values import Shifts


def mask_type(type: SetOf) -> str:
    return integer_type(set_bits(type))


def registers(type: SetOf) -> int:
    """Roughly how many a set fills."""
    return -(-set_bits(type) // (512 if mask_type(type).startswith(WIDE) else 64))


def count(b: Builder, members: Val) -> Val:
    if members.is_wide:
        return limbs.count(b, members)
    return b.resize(b.external(members.type, f"llvm.ctpop.{members.type}", members))


def lowest(b: Builder, members: Val) -> Val:
    """The index of the lowest set bit. There must be one."""
    if members.is_wide:
        return limbs.lowest(b, members)
    return b.resize(b.external(members.type, f"llvm.cttz.{members.type}", members, TRUE))


def highest(b: Builder, members: Val) -> Val:
    """The index of the highest set bit, or 0 if there is none."""
    if members.is_wide:
        return limbs.highest(b, b.op("or", members, 1))
    zeros = b.external(members.type, f"llvm.ctlz.{members.type}", b.op("or", members, 1), TRUE)
    return b.op("sub", number(members.bits - 1), b.resize(zeros))


def bit(b: Builder, type: str, index: Val) -> Val:
    if type.startswith(WIDE):
        return limbs.bit(b, type, index)
    return b.op("shl", number(1, type), b.resize(index, type))


def below(b: Builder, type: str, index: Val) -> Val:
    """All the bits below that one."""
    return limbs.below(b, type, index) if type.startswith(WIDE) else b.op("sub", bit(b, type, index), 1)


def has(b: Builder, members: Val, index: Val) -> Val:
    if members.is_wide:
        members, index = limbs.limb(b, members, b.op("lshr", index, 6)), b.op("and", index, 63)
    return b.cast("trunc", b.op("lshr", members, b.resize(index, members.type)), "i1")


def without(b: Builder, members: Val, others: Val) -> Val:
    return b.op("and", members, b.invert(others))


def index_in(b: Builder, bounds: Scalar, value: Val, type: Scalar) -> tuple[Val, Val]:
    """The position in `bounds` of a value of that type (0 if it is outside or `none`), and whether it is inside."""
    if not bounds.size:
        return number(0), FALSE
    index = b.op("sub", value, bounds.low)
    if bounds.required().covers(type):
        return index, TRUE
    inside = b.compare("ult", index, bounds.size)
    return b.select(inside, index, 0), inside


def singleton(b: Builder, type: SetOf, value: Val, value_type: Scalar) -> Val:
    index, inside = index_in(b, type.element, value, value_type)
    member = bit(b, mask_type(type), index)
    return member if inside is TRUE else b.select(inside, member, 0)


def shift(b: Builder, members: Val, distance: int) -> Val:
    if abs(distance) >= members.bits:
        return number(0, members.type)
    if members.is_wide:
        return limbs.stepped(b, members, (((1 << members.bits) - 1, distance),), possible=0)
    return b.op("shl", members, distance) if distance >= 0 else b.op("lshr", members, -distance)


def shifted(b: Builder, members: Val, shifts: Shifts, possible: int, type: str) -> Val:
    """As `values.shifted`. `possible` has every bit that `members` may have, which makes some masks unnecessary."""
    wide = b.resize(members, type if number(0, type).bits >= members.bits else members.type)
    if wide.is_wide:
        return b.resize(limbs.stepped(b, wide, shifts, possible), type)
    reached = None
    for mask, distance in shifts:
        shifted_out = (1 << max(0, -distance)) - 1 | -1 << wide.bits - max(0, distance)
        part = shift(b, b.op("and", wide, mask) if possible & ~mask & ~shifted_out else wide, distance)
        reached = b.op("or", reached, part) if reached else part
    return b.resize(reached, type) if reached else number(0, type)


@contextmanager
def each_bit(b: Builder, members: Val) -> Iterator[Val]:
    if members.is_wide:
        with limbs.each_bit(b, members) as index:
            yield index
        return
    rest = b.variable(members)
    with b.forever() as after:
        left = b.load(members.type, rest)
        b.jump_unless(b.compare("ne", left, 0), after)
        b.store(b.op("and", left, b.op("sub", left, 1)), rest)
        yield lowest(b, left)


def _limb_at_rank(b: Builder, members: Val, rank: Val) -> Sequence[Val]:
    """As `limbs.limb_at_rank`."""
    limb, base, before, left = b.resize(members), number(0), number(0), rank
    part = limb
    for start in range(64, members.bits, 64):
        before = b.op("add", before, count(b, part))
        part, beyond = b.resize(b.op("lshr", members, start)), b.compare("uge", rank, before)
        limb, base = b.select(beyond, part, limb), b.select(beyond, number(start), base)
        left = b.select(beyond, b.op("sub", rank, before), left)
    return limb, base, left


def nth(b: Builder, members: Val, rank: Val, fast_pdep: bool) -> tuple[Val, Val]:
    """The index of the set bit that has `rank` set bits below it, and a mask of that bit alone."""
    limb, base, left = (limbs.limb_at_rank if members.is_wide else _limb_at_rank)(b, members, rank)
    if fast_pdep:
        found = b.external("i64", "llvm.x86.bmi.pdep.64", bit(b, "i64", left), limb)
        index = lowest(b, found)
        if members.bits == 64:
            return index, found
        index = b.op("add", index, base)
        return index, bit(b, members.type, index)
    for half in (32, 16, 8, 4, 2, 1):
        lower = count(b, b.op("and", limb, (1 << half) - 1))
        beyond = b.compare("uge", left, lower)
        skipped = b.select(beyond, number(half), 0)
        limb, base = b.op("lshr", limb, skipped), b.op("add", base, skipped)
        left = b.op("sub", left, b.select(beyond, lower, 0))
    return base, bit(b, members.type, base)
