"""Emits the operators on bags and lists, and those on any collection."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial, reduce
from typing import Any

from gamedef.dsl.limits import BAG_COUNT
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf
from gamedef.native.codegen import bits
from gamedef.native.codegen.builder import FALSE, TRUE, ZERO, Val, number
from gamedef.native.codegen.control import held_as
from gamedef.native.codegen.lanes import Lanes
from gamedef.native.layout import NONE, bag_lanes, size_in_bytes
from gamedef.native.optimiser.terms import Term

FEW_COUNTS = 6  # are read one by one, since a vector load has to wait for a count that was just stored
NO_COUNTS = Val("", "zeroinitializer")


class Collections(Lanes):
    # Going through

    @contextmanager
    def chunks(self, type: BagOf) -> Iterator[tuple[str, Val, int]]:
        """Goes through a bag's counts a vector at a time: gives the vector's type, its index and its size in bytes."""
        lanes = min(64, bag_lanes(type))
        with self.b.counting(bag_lanes(type) // lanes) as at:
            yield f"<{lanes} x i16>", at, 2 * lanes

    def item_place(self, type: ListOf, items: Val, at: Val | int) -> Val:
        return self.b.at(self.b.at(items, 8), at, size_in_bytes(type.element))

    def count_at(self, bag: Val, place: Val) -> Val:
        return self.b.resize(self.b.load("i16", self.b.at(bag, place, 2)))

    def _counts(self, type: BagOf, bag: Val) -> list[Val]:
        return [self.count_at(bag, number(at)) for at in range(type.element.size)]

    @contextmanager
    def items(self, type: Any, collection: Val) -> Iterator[Val]:
        b = self.b
        if isinstance(type, SetOf):
            with bits.each_bit(b, collection) as at:
                yield b.op("add", at, type.element.low)
        elif isinstance(type, BagOf):
            with bits.each_bit(b, self.present(type, collection)) as at, b.counting(self.count_at(collection, at)):
                yield b.op("add", at, type.element.low)
        else:
            with b.counting(b.load("i64", collection)) as at:
                yield self.fetch(type.element, self.item_place(type, collection, at))

    # Questions

    def present(self, type: BagOf, bag: Val) -> Val:
        b, register = self.b, bits.register(SetOf(type.element))
        if type.element.size <= FEW_COUNTS:
            held = (b.resize(b.compare("ne", count, 0)) for count in self._counts(type, bag))
            return reduce(partial(b.op, "or"), (b.op("shl", bit, at) for at, bit in enumerate(held)), ZERO)
        found = b.slot(register)
        with self.chunks(type) as (vector, at, size):
            lanes = b.compare("ne", b.load(vector, b.at(bag, at, size)), NO_COUNTS)
            b.store(b.resize(b.cast("bitcast", lanes, f"i{size // 2}")), b.at(found, at, 8))
        return b.load(register, found)

    def _present(self, term: Term) -> Val:
        return self.present(term.args[0].type, self.value(term.args[0]))

    def _members(self, term: Term) -> Val:
        return self._converted(term.type, term.args[0].type, self.value(term.args[0]))

    def _nonempty(self, term: Term) -> Val:
        type, value = term.args[0].type, self.value(term.args[0])
        if isinstance(type, BagOf):
            return self.b.compare("ne", self.present(type, value), 0)
        return self.b.compare("ne", value if isinstance(type, SetOf) else self.b.load("i64", value), 0)

    def _size(self, term: Term) -> Val:
        return self.size_of(term.args[0].type, self.value(term.args[0]))

    def size_of(self, type: Any, collection: Val) -> Val:
        b = self.b
        if not isinstance(type, BagOf):
            return bits.count(b, collection) if isinstance(type, SetOf) else b.load("i64", collection)
        if type.element.size <= FEW_COUNTS:
            return reduce(partial(b.op, "add"), self._counts(type, collection), ZERO)
        total = b.variable(ZERO)
        with self.chunks(type) as (vector, at, size):
            counts = b.cast("zext", b.load(vector, b.at(collection, at, size)), f"<{size // 2} x i32>")
            b.increase(total, b.resize(b.external("i32", f"llvm.vector.reduce.add.v{size // 2}i32", counts)))
        return b.load("i64", total)

    def _contains(self, term: Term) -> Val:
        b, (collection, wanted) = self.b, term.args
        if collection.op == "range":
            first, last, value = self.values((*collection.args, wanted))
            return b.op("and", b.compare("sle", first, value), b.compare("sle", value, last))
        if isinstance(collection.type, BagOf):
            return b.compare("ne", self._tally(term), 0)
        members, value = self.values(term.args)
        if isinstance(collection.type, ListOf):
            found = self.first_place(collection.type, members, value)
            return b.op("and", b.compare("ne", found, NONE), b.compare("ne", value, NONE))
        place, inside = bits.place_in(b, collection.type.element, value, wanted.type)
        held = bits.has(b, members, place)
        return held if inside is TRUE else b.op("and", inside, held)

    def _tally(self, term: Term) -> Val:
        b, type, (collection, value) = self.b, term.args[0].type, self.values(term.args)
        if isinstance(type, BagOf):
            place, inside = bits.place_in(b, type.element, value, term.args[1].type)
            return b.select(inside, self.count_at(collection, place), 0)
        total = b.variable(ZERO)
        with self.items(type, collection) as item:
            b.increase(total, b.resize(b.compare("eq", item, value)))
        return b.load("i64", total)

    def _distinct(self, term: Term) -> Val:
        b, (source,), result = self.b, self.values(term.args), self.new(term.type)
        with self.items(term.args[0].type, source) as item, b.when(b.compare("ne", item, NONE)):
            earlier = self.first_place(term.type, result, item)
            with b.when(b.compare("eq", earlier, NONE)):
                self.add_one(term.type, result, item, term.type.element)
        return result

    def first_place(self, type: ListOf, items: Val, value: Val) -> Val:
        b, done = self.b, self.b.label()
        found = b.variable(number(NONE))
        with b.counting(b.load("i64", items)) as at:
            item = self.fetch(type.element, self.item_place(type, items, at))
            with b.when(b.compare("eq", item, value)):
                b.store(at, found)
                b.leave(done)
        b.enter(done)
        return b.load("i64", found)

    def _item(self, term: Term) -> Val:
        b, type, (items, at) = self.b, term.args[0].type, self.values(term.args)
        inside = b.compare("ult", at, b.load("i64", items))
        item = self.fetch(type.element, self.item_place(type, items, b.select(inside, at, 0)))
        return b.select(inside, item, NONE if isinstance(type.element, Scalar) else 0)

    def _equal(self, term: Term) -> Val:
        b, type, (left, right) = self.b, term.args[0].type, self.values(term.args)
        if left.type != "ptr":
            return b.compare("eq", left, right)
        same, done = b.variable(FALSE), b.label()
        words: Val | int = size_in_bytes(type) // 8
        if isinstance(type, ListOf):  # the lengths come first, so neither is read past its end
            words = b.op("add", b.op("mul", b.load("i64", left), size_in_bytes(type.element) // 8), 1)
        with b.counting(words) as at:
            b.unless(b.compare("eq", b.load("i64", b.at(left, at, 8)), b.load("i64", b.at(right, at, 8))), done)
        b.store(TRUE, same)
        b.enter(done)
        return b.load("i1", same)

    # Making and changing

    def new(self, type: Any) -> Val:
        """An empty bag or list."""
        place = self.storage(size_in_bytes(type))
        self.b.zero(place, size_in_bytes(type) if isinstance(type, BagOf) else 8)
        return place

    def _make(self, term: Term) -> Val:
        values, result = self.values(term.args), self.new(term.type)
        for item, value in zip(term.args, values, strict=True):
            self.add_one(term.type, result, value, item.type)
        return result

    def _range(self, term: Term) -> Val:
        (first, last), result = self.values(term.args), self.new(term.type)
        with self.b.counting(self.b.op("add", last, 1), first) as value:
            self.add_one(term.type, result, value, term.type.element)
        return result

    def _convert(self, term: Term) -> Val:
        return self._converted(term.type, term.args[0].type, self.value(term.args[0]))

    def _converted(self, type: Any, source: Any, collection: Val) -> Val:
        b, found = self.b, source.element
        if (
            isinstance(type, ListOf)
            and isinstance(source, ListOf)
            and (found == type.element or isinstance(type.element, Scalar) and type.element.covers(found))
        ):
            self.require(b.compare("ule", b.load("i64", collection), type.longest))
            return collection
        result = b.variable(number(0, held_as(type))) if isinstance(type, SetOf) else self.new(type)
        each_once = isinstance(source, BagOf) and isinstance(type, BagOf)
        with self.items(
            *((SetOf(found), self.present(source, collection)) if each_once else (source, collection))
        ) as item:
            wanted: Any = type.element if isinstance(type, ListOf) else type.element.or_none()
            self.check_fit(item, found, wanted)
            if isinstance(type, SetOf):
                b.store(b.op("or", b.load(held_as(type), result), self.singleton(type, item, found)), result)
            elif each_once:
                self.recount(type, result, item, found, self.count_at(collection, b.op("sub", item, found.low)))
            else:
                self.add_one(type, result, item, found)
        return self.fetch(type, result)

    def recount(self, type: BagOf, bag: Val, value: Val, found: Scalar, change: Val) -> Val:
        """Changes how many of a value there are, unless it is `none`. Gives the new count."""
        b = self.b
        place, inside = bits.place_in(b, type.element, value, found)
        count = b.op("add", self.count_at(bag, place), b.select(inside, change, 0))
        self.require(b.compare("ule", count, BAG_COUNT))
        b.store(b.resize(count, "i16"), b.at(bag, place, 2))
        return count

    def add_one(self, type: Any, collection: Val, value: Val, found: Any) -> None:
        b = self.b
        if isinstance(type, BagOf):
            self.recount(type, collection, value, found, number(1))
            return
        length = b.load("i64", collection)
        self.require(b.compare("ult", length, type.longest))
        b.store(value, self.item_place(type, collection, length))
        b.store(b.op("add", length, 1), collection)

    def remove_one(self, type: Any, collection: Val, value: Val, found: Any) -> None:
        b = self.b
        if isinstance(type, BagOf):
            self.recount(type, collection, value, found, number(-1))
            return
        at = self.first_place(type, collection, value)
        with b.when(b.compare("ne", at, NONE)):
            later, stride = b.op("sub", b.increase(collection, -1), at), size_in_bytes(type.element)
            place = self.item_place(type, collection, at)
            b.copy(place, b.at(place, stride), b.op("mul", later, stride))

    def _add(self, term: Term) -> Val:
        (left, _), (collection, other) = term.args, self.values(term.args)
        result = self.storage(max(size_in_bytes(term.type), size_in_bytes(left.type)))
        self.deposit(left.type, collection, result)
        self.change(term, result, other)
        return result

    _remove = _add

    def change(self, term: Term, collection: Val, other: Val) -> None:
        """Does an `add` or a `remove` in place."""
        b, type, right = self.b, term.type, term.args[1].type
        change_one = self.add_one if term.op == "add" else self.remove_one
        if other.type != "ptr":
            change_one(type, collection, other, right)
        elif isinstance(type, ListOf):
            self.require(b.compare("ule", b.load("i64", collection), type.longest))
            with self.items(right, other) as item:
                change_one(type, collection, item, right.element)
        else:
            with self.chunks(type) as (vector, at, size):
                place = b.at(collection, at, size)
                held, moved = b.load(vector, place), b.load(vector, b.at(other, at, size))
                result = b.op("add" if term.op == "add" else "sub", held, moved)
                wrapped = b.compare("ult" if term.op == "add" else "ugt", result, held)
                self.require(b.compare("eq", b.cast("bitcast", wrapped, f"i{size // 2}"), 0))
                b.store(result, place)

    def overwrite(self, type: Any, place: Val, value: Term, old: Term) -> None:
        """Puts a value where `old` lies. A change of one item is made there, without a copy."""
        if value.op in ("add", "remove") and value.args[0] is old and held_as(value.args[1].type) != "ptr":
            self.change(value, place, self.value(value.args[1]))
        else:
            self.deposit(type, self.value(value), place)

    def _assign(self, term: Term) -> None:
        self.overwrite(term.data.type, self.bound[term.data], term.args[0], term.data)
        self.wrote(term.data)
