"""Emits the operators on bags and lists, and those that take any collection. `layout.py` gives their form in memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial, reduce
from typing import Any

from gamedef.dsl.limits import BAG_COUNT
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf
from gamedef.native.codegen import bits, memory
from gamedef.native.codegen.builder import FALSE, TRUE, ZERO, Builder, Val, number
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.codegen.frame import FunctionFrame
from gamedef.native.layout import NONE, bag_lanes, encode, size_in_bytes
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import Term

# A bag of so few values is read count by count, since a vector load has to wait for a count that was just stored.
SMALL_BAG = 6
BLOCK = 16  # values, whose counts are added as one vector


# Reading


@contextmanager
def _each_vector(b: Builder, type: BagOf) -> Iterator[tuple[str, Val, int]]:
    """Loops over a bag's counts a vector at a time. Gives the vector's type, its index and its size in bytes."""
    lanes = min(64, bag_lanes(type))
    with b.counting(bag_lanes(type) // lanes) as at:
        yield f"<{lanes} x i16>", at, 2 * lanes


def _item_address(b: Builder, type: ListOf, items: Val, at: Val | int) -> Val:
    return b.at(b.at(items, 8), at, size_in_bytes(type.element))


def count_at(b: Builder, bag: Val, index: Val) -> Val:
    return b.resize(b.load("i16", b.at(bag, index, 2)))


def _sum_of_counts(b: Builder, first: Val, lanes: int) -> Val:
    counts = b.cast("zext", b.load(f"<{lanes} x i16>", first), f"<{lanes} x i32>")
    return b.resize(b.external("i32", f"llvm.vector.reduce.add.v{lanes}i32", counts))


def nth_item(b: Builder, type: BagOf, bag: Val, rank: Val) -> Val:
    """A bag's item at a rank. To avoid branches, it counts the values whose items all come before that rank.

    In a large bag it first finds the block of values in the same way.
    """
    before, first, values = b.variable(ZERO), ZERO, type.element.size
    if values > 2 * BLOCK:
        so_far, blocks = b.variable(ZERO), b.variable(ZERO)
        with b.counting((values - 1) // BLOCK) as block:
            up_to = b.increase(so_far, _sum_of_counts(b, b.at(bag, block, 2 * BLOCK), BLOCK))
            is_before = b.compare("ule", up_to, rank)
            b.increase(blocks, b.resize(is_before))
            b.store(b.select(is_before, up_to, b.load("i64", before)), before)
        first, values = b.op("mul", b.load("i64", blocks), BLOCK), BLOCK
    value, counts = b.variable(b.op("add", first, type.element.low)), b.at(bag, first, 2)
    for index in b.indexes(values - 1, max_unrolled=BLOCK - 1):
        count = count_at(b, counts, number(index) if isinstance(index, int) else index)
        b.increase(value, b.resize(b.compare("ule", b.increase(before, count), rank)))
    return b.load("i64", value)


def _counts(b: Builder, type: BagOf, bag: Val) -> list[Val]:
    return [count_at(b, bag, number(at)) for at in range(type.element.size)]


@contextmanager
def each_item(b: Builder, type: Any, collection: Val) -> Iterator[Val]:
    if isinstance(type, SetOf):
        with bits.each_bit(b, collection) as at:
            yield b.op("add", at, type.element.low)
    elif isinstance(type, BagOf):
        with bits.each_bit(b, bag_to_set(b, type, collection)) as at, b.counting(count_at(b, collection, at)):
            yield b.op("add", at, type.element.low)
    else:
        with b.counting(b.load("i64", collection)) as at:
            yield memory.load(b, type.element, _item_address(b, type, collection, at))


def bag_to_set(b: Builder, type: BagOf, bag: Val) -> Val:
    if type.element.size <= SMALL_BAG:
        present = (b.resize(b.compare("ne", count, 0)) for count in _counts(b, type, bag))
        return reduce(partial(b.op, "or"), (b.op("shl", bit, at) for at, bit in enumerate(present)), ZERO)
    mask_type = bits.mask_type(SetOf(type.element))
    found = b.slot(f"[{size_in_bytes(SetOf(type.element))} x i8]")
    with _each_vector(b, type) as (vector, at, size):
        lanes = b.compare("ne", b.load(vector, b.at(bag, at, size)), Val(vector, "zeroinitializer"))
        b.store(b.resize(b.cast("bitcast", lanes, f"i{size // 2}")), b.at(found, at, 8))
    return b.load(mask_type, found)


def _find(b: Builder, type: ListOf, items: Val, value: Val) -> Val:
    """The index of the first equal item, or NONE."""
    done, found = b.label(), b.variable(number(NONE))
    with b.counting(b.load("i64", items)) as at:
        item = memory.load(b, type.element, _item_address(b, type, items, at))
        with b.when(b.compare("eq", item, value)):
            b.store(at, found)
            b.leave(done)
    b.enter(done)
    return b.load("i64", found)


def emit_nonempty(e: Emitter, term: Term) -> Val:
    b, type, value = e.b, term.args[0].type, e.value(term.args[0])
    if isinstance(type, BagOf):
        return b.compare("ne", bag_to_set(b, type, value), 0)
    return b.compare("ne", value if isinstance(type, SetOf) else b.load("i64", value), 0)


def emit_size(e: Emitter, term: Term) -> Val:
    b, type, collection = e.b, term.args[0].type, e.value(term.args[0])
    if not isinstance(type, BagOf):
        return bits.count(b, collection) if isinstance(type, SetOf) else b.load("i64", collection)
    if type.element.size <= SMALL_BAG:
        return reduce(partial(b.op, "add"), _counts(b, type, collection), ZERO)
    total = b.variable(ZERO)
    with _each_vector(b, type) as (_, at, size):
        b.increase(total, _sum_of_counts(b, b.at(collection, at, size), size // 2))
    return b.load("i64", total)


def emit_contains(e: Emitter, term: Term) -> Val:
    b, (collection, wanted) = e.b, term.args
    if collection.op is Op.RANGE:
        first, last, value = e.values((*collection.args, wanted))
        return b.op("and", b.compare("sle", first, value), b.compare("sle", value, last))
    if isinstance(collection.type, BagOf):
        return b.compare("ne", emit_bag_count(e, term), 0)
    members, value = e.values(term.args)
    if isinstance(collection.type, ListOf):
        found = _find(b, collection.type, members, value)
        return b.op("and", b.compare("ne", found, NONE), b.compare("ne", value, NONE))
    index, inside = bits.index_in(b, collection.type.element, value, wanted.type)
    if collection.constant and members.bits > 64:
        lowest = collection.value & -collection.value
        if lowest and not collection.value & collection.value + lowest:  # its members are one run
            is_member = b.compare("ult", b.op("sub", index, lowest.bit_length() - 1), collection.value.bit_count())
            return b.op("and", inside, is_member)
        members = b.load(
            "i64", b.at(b.module.data(encode(collection.type, collection.value)), b.op("lshr", index, 6), 8)
        )
        index = b.op("and", index, 63)
    is_member = bits.has(b, members, index)
    return is_member if inside is TRUE else b.op("and", inside, is_member)


def emit_bag_count(e: Emitter, term: Term) -> Val:
    b, type, (collection, value) = e.b, term.args[0].type, e.values(term.args)
    if isinstance(type, BagOf):
        index, inside = bits.index_in(b, type.element, value, term.args[1].type)
        return b.select(inside, count_at(b, collection, index), 0)
    total = b.variable(ZERO)
    with each_item(b, type, collection) as item:
        b.increase(total, b.resize(b.compare("eq", item, value)))
    return b.load("i64", total)


def emit_item(e: Emitter, term: Term) -> Val:
    b, type, (items, at) = e.b, term.args[0].type, e.values(term.args)
    inside = b.compare("ult", at, b.load("i64", items))
    item = memory.load(b, type.element, _item_address(b, type, items, b.select(inside, at, 0)))
    return b.select(inside, item, NONE if isinstance(type.element, Scalar) else 0)


def emit_equal(e: Emitter, term: Term) -> Val:
    b, type, (left, right) = e.b, term.args[0].type, e.values(term.args)
    if left.type != "ptr":
        return b.compare("eq", left, right)
    same, done = b.variable(FALSE), b.label()
    int64s: Val | int = size_in_bytes(type) // 8
    if isinstance(type, ListOf):  # the lengths come first, so neither is read past its end
        int64s = b.op("add", b.op("mul", b.load("i64", left), size_in_bytes(type.element) // 8), 1)
    with b.counting(int64s) as at:
        b.jump_unless(b.compare("eq", b.load("i64", b.at(left, at, 8)), b.load("i64", b.at(right, at, 8))), done)
    b.store(TRUE, same)
    b.enter(done)
    return b.load("i1", same)


# Making and changing


def new(frame: FunctionFrame, type: Any) -> Val:
    """An empty bag or list."""
    address = frame.allocate(size_in_bytes(type))
    frame.b.zero(address, size_in_bytes(type) if isinstance(type, BagOf) else 8)
    return address


def add_to_count(
    frame: FunctionFrame, type: BagOf, bag: Val, value: Val, value_type: Scalar, change: Val, stride: int = 2
) -> Val:
    """Changes a bag's count of a value, unless that is `none`. Gives the new count, and faults if it does not fit."""
    b = frame.b
    index, inside = bits.index_in(b, type.element, value, value_type)
    address = b.at(bag, index, stride)
    count = b.op("add", b.resize(b.load("i16", address)), b.select(inside, change, 0))
    frame.require(b.compare("ule", count, BAG_COUNT))
    b.store(b.resize(count, "i16"), address)
    return count


def _insert(frame: FunctionFrame, type: Any, collection: Val, value: Val, value_type: Any) -> None:
    b = frame.b
    if isinstance(type, BagOf):
        add_to_count(frame, type, collection, value, value_type, number(1))
        return
    length = b.load("i64", collection)
    frame.require(b.compare("ult", length, type.longest))
    b.store(value, _item_address(b, type, collection, length))
    b.store(b.op("add", length, 1), collection)


def _remove(frame: FunctionFrame, type: Any, collection: Val, value: Val, value_type: Any) -> None:
    b = frame.b
    if isinstance(type, BagOf):
        add_to_count(frame, type, collection, value, value_type, number(-1))
        return
    at = _find(b, type, collection, value)
    with b.when(b.compare("ne", at, NONE)):
        later, stride = b.op("sub", b.increase(collection, -1), at), size_in_bytes(type.element)
        address = _item_address(b, type, collection, at)
        b.copy(address, b.at(address, stride), b.op("mul", later, stride))


def change_in_place(frame: FunctionFrame, term: Term, collection: Val, other: Val) -> None:
    """Applies an INSERT or a REMOVE, whose second operand is `other`, to the collection at that address."""
    b, type, other_type, inserts = frame.b, term.type, term.args[1].type, term.op is Op.INSERT
    change_one = _insert if inserts else _remove
    if other.type != "ptr":
        change_one(frame, type, collection, other, other_type)
    elif isinstance(type, ListOf):
        frame.require(b.compare("ule", b.load("i64", collection), type.longest))
        with each_item(b, other_type, other) as item:
            change_one(frame, type, collection, item, other_type.element)
    else:
        with _each_vector(b, type) as (vector, at, size):
            address = b.at(collection, at, size)
            counts, changes = b.load(vector, address), b.load(vector, b.at(other, at, size))
            result = b.op("add" if inserts else "sub", counts, changes)
            wrapped = b.compare("ult" if inserts else "ugt", result, counts)
            frame.require(b.compare("eq", b.cast("bitcast", wrapped, f"i{size // 2}"), 0))
            b.store(result, address)


def emit_changed_copy(e: Emitter, term: Term) -> Val:
    (collection, other), old_type = e.values(term.args), term.args[0].type
    result = e.frame.allocate(max(size_in_bytes(term.type), size_in_bytes(old_type)))
    memory.store(e.b, old_type, collection, result)
    change_in_place(e.frame, term, result, other)
    return result


def emit_make(e: Emitter, term: Term) -> Val:
    values, result = e.values(term.args), new(e.frame, term.type)
    for item, value in zip(term.args, values, strict=True):
        _insert(e.frame, term.type, result, value, item.type)
    return result


def emit_range(e: Emitter, term: Term) -> Val:
    (first, last), result = e.values(term.args), new(e.frame, term.type)
    with e.b.counting(e.b.op("add", last, 1), first) as value:
        _insert(e.frame, term.type, result, value, term.type.element)
    return result


def emit_distinct(e: Emitter, term: Term) -> Val:
    b, source, result = e.b, e.value(term.args[0]), new(e.frame, term.type)
    with each_item(b, term.args[0].type, source) as item, b.when(b.compare("ne", item, NONE)):
        earlier = _find(b, term.type, result, item)
        with b.when(b.compare("eq", earlier, NONE)):
            _insert(e.frame, term.type, result, item, term.type.element)
    return result


def emit_convert(e: Emitter, term: Term) -> Val:
    b, frame, type, source, collection = e.b, e.frame, term.type, term.args[0].type, e.value(term.args[0])
    element = source.element
    items_fit = element == type.element or isinstance(type.element, Scalar) and type.element.covers(element)
    if isinstance(type, ListOf) and isinstance(source, ListOf) and items_fit:
        frame.require(b.compare("ule", b.load("i64", collection), type.longest))
        return collection
    result = b.variable(number(0, bits.mask_type(type))) if isinstance(type, SetOf) else new(frame, type)
    bag_to_bag = isinstance(source, BagOf) and isinstance(type, BagOf)
    items = (SetOf(element), bag_to_set(b, source, collection)) if bag_to_bag else (source, collection)
    with each_item(b, *items) as item:
        wanted: Any = type.element if isinstance(type, ListOf) else type.element.or_none()
        frame.require_fit(item, element, wanted)
        if isinstance(type, SetOf):
            b.store(b.op("or", memory.load(b, type, result), bits.singleton(b, type, item, element)), result)
        elif bag_to_bag:
            add_to_count(frame, type, result, item, element, count_at(b, collection, b.op("sub", item, element.low)))
        else:
            _insert(frame, type, result, item, element)
    return memory.load(b, type, result)
