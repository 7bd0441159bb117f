"""Emits the operations on a wide set that work on its limbs as the lanes of a vector. `bits.py` calls them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from gamedef.native.codegen.builder import TRUE, Builder, Val, number, vector
from gamedef.native.optimiser.values import Shifts, shifted


def _as_lanes(members: Val) -> Val:
    return Val(f"<{members.bits // 64} x i64>", members.text)


def _intrinsic(b: Builder, name: str, members: Val, *others: Val) -> Val:
    return b.external(members.type, f"llvm.{name}.v{members.bits // 64}i64", members, *others)


def _bit_for_each_lane(b: Builder, tests: Val, lanes: int) -> Val:
    return b.resize(b.cast("bitcast", tests, f"i{lanes}"), f"i{max(64, lanes)}")


def _in_use(b: Builder, members: Val) -> Val:
    """A bit for each limb that is not zero."""
    lanes = _as_lanes(members)
    return _bit_for_each_lane(b, b.compare("ne", lanes, Val(lanes.type, "zeroinitializer")), members.bits // 64)


def _zeros(b: Builder, how: str, value: Val) -> Val:
    return b.resize(b.external(value.type, f"llvm.{how}.{value.type}", value, TRUE))


def limb(b: Builder, members: Val, at: Val) -> Val:
    return b.emit("i64", f"extractelement {members}, {at}")


def count(b: Builder, members: Val) -> Val:
    return b.external("i64", f"llvm.vector.reduce.add.v{members.bits // 64}i64", _intrinsic(b, "ctpop", members))


def lowest(b: Builder, members: Val) -> Val:
    at = _zeros(b, "cttz", _in_use(b, members))
    return b.op("or", b.op("shl", at, 6), _zeros(b, "cttz", limb(b, members, at)))


def highest(b: Builder, members: Val) -> Val:
    in_use = _in_use(b, members)
    at = b.op("sub", number(in_use.bits - 1), _zeros(b, "ctlz", in_use))
    return b.op("sub", b.op("or", b.op("shl", at, 6), 63), _zeros(b, "ctlz", limb(b, members, at)))


def _places(b: Builder, type: str, index: Val) -> Val:
    """For each limb, how far the index lies above its first bit."""
    lanes = number(0, type).bits // 64
    return b.op("sub", b.splat(index, lanes), vector(range(0, 64 * lanes, 64)))


def bit(b: Builder, type: str, index: Val) -> Val:
    places, lanes = _places(b, type, index), number(0, type).bits // 64
    inside = b.compare("ult", places, vector([64] * lanes))
    return Val(type, b.select(inside, b.op("shl", vector([1] * lanes), places), vector([0] * lanes)).text)


def below(b: Builder, type: str, index: Val) -> Val:
    """All the bits below an index, which may be outside the set at either end."""
    places, lanes = _places(b, type, index), number(0, type).bits // 64
    places = b.external(places.type, f"llvm.smax.v{lanes}i64", places, vector([0] * lanes))
    inside = b.compare("ult", places, vector([64] * lanes))
    return b.invert(Val(type, b.select(inside, b.op("shl", vector([-1] * lanes), places), vector([0] * lanes)).text))


def _moved(b: Builder, lanes: Val, count: int, by: int) -> Val:
    """Each lane moved up by so many, or down, with zeros in those left empty."""
    order = [at - by if 0 <= at - by < count else count for at in range(count)]
    return Val(lanes.type, b.shuffle(lanes, Val(lanes.type, "zeroinitializer"), order, "i64").text) if by else lanes


def stepped(b: Builder, members: Val, shifts: Shifts, possible: int) -> Val:
    """As `bits.shifted`. Masks are applied last, so that all the distances share the moves between lanes."""
    lanes, everything = members.bits // 64, (1 << members.bits) - 1
    by_lanes = sorted({step for _, distance in shifts for step in (distance // 64, -(-distance // 64))})
    moved = {by: _moved(b, members, lanes, by) for by in by_lanes}
    reached = None
    for mask, distance in shifts:
        whole, rest = divmod(distance, 64)
        part = moved[whole]
        if rest:
            part = _intrinsic(b, "fshl", part, moved[whole + 1], Val(members.type, vector([rest] * lanes).text))
        if shifted(everything, ((possible & ~mask, distance),)) & everything:
            part = b.op("and", part, shifted(mask, ((mask, distance),)))
        reached = b.op("or", reached, part) if reached else part
    return reached or number(0, members.type)


def moved(b: Builder, members: Val, distance: Val, low: int, high: int) -> Val:
    """Shifted up by a distance in that range, or down if it is negative."""
    lanes = members.bits // 64
    whole, upper, lower = b.splat(b.op("ashr", distance, 6), lanes), number(0, members.type), number(0, members.type)
    for by in range(max(low // 64, -lanes), min(high // 64 + 1, lanes)):
        is_by = b.compare("eq", whole, vector([by] * lanes))
        upper = b.select(is_by, _moved(b, members, lanes, by), upper)
        lower = b.select(is_by, _moved(b, members, lanes, by + 1), lower)
    return _intrinsic(b, "fshl", upper, lower, Val(members.type, b.splat(distance, lanes).text))


@contextmanager
def each_bit(b: Builder, members: Val) -> Iterator[Val]:
    """One loop, not one for each limb, so that only its end is hard to predict."""
    rest, first = b.variable(members), _in_use(b, members)
    in_use = b.variable(first)
    with b.forever() as after:
        left = b.load(first.type, in_use)
        b.jump_unless(b.compare("ne", left, 0), after)
        at = _zeros(b, "cttz", left)
        part = b.load("i64", address := b.at(rest, at, 8))
        b.store(fewer := b.op("and", part, b.op("sub", part, 1)), address)
        b.store(b.op("and", left, b.op("sub", left, b.resize(b.compare("eq", fewer, 0), left.type))), in_use)
        yield b.op("or", b.op("shl", at, 6), _zeros(b, "cttz", part))


def limb_at_rank(b: Builder, members: Val, rank: Val) -> Sequence[Val]:
    """The limb that has the set bit of that rank, the index of the limb's first bit, and the rank within the limb."""
    lanes = members.bits // 64
    counts = b.cast("trunc", _as_lanes(_intrinsic(b, "ctpop", members)), f"<{lanes} x i32>")
    up_to, leap = counts, 1
    while leap < lanes:
        up_to, leap = b.op("add", up_to, _moved(b, up_to, lanes, leap)), 2 * leap
    passed = b.compare("ugt", up_to, b.splat(b.resize(rank, "i32"), lanes))
    at = _zeros(b, "cttz", b.op("or", _bit_for_each_lane(b, passed, lanes), 1 << lanes - 1))
    before = b.resize(b.emit("i32", f"extractelement {b.op('sub', up_to, counts)}, {at}"))
    return limb(b, members, at), b.op("shl", at, 6), b.op("sub", rank, before)
