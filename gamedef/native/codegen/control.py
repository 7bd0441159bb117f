"""The heart of the emitter: working out each term once, locals, branches and scalars."""

from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from gamedef.dsl.types import ListOf, Scalar, SetOf
from gamedef.native.codegen import bits
from gamedef.native.codegen.builder import FALSE, TRUE, ZERO, Val, number
from gamedef.native.codegen.unit import Frame, Unit
from gamedef.native.layout import NONE, encode, size_in_bytes
from gamedef.native.optimiser.tables import MEANINGS
from gamedef.native.optimiser.terms import FAULT, FAULTING, Term, spend, walk

SPECULATED = 50  # instructions that are cheaper to run for nothing than to branch round
_NAMES = {
    "+": "_plus",
    "-": "_subtract",
    "*": "_times",
    "//": "_quotient",
    "%": "_remainder",
    "==": "_equal",
    "<": "_less",
}


def held_as(type: Any) -> str:
    """Bags and lists are handled by their address."""
    if isinstance(type, SetOf):
        return bits.register(type)
    return "i64" if type is None or isinstance(type, Scalar) else "ptr"


class Control(Frame):
    """Has a method for each operator, which gives the term's value. A truth value may come as an `i1`."""

    def __init__(self, unit: Unit, header: str) -> None:
        super().__init__(unit, header)
        self.bound: dict[Term, Val] = {}  # a variable's value, or a mutable's address
        self.known: dict[Term, Val] = {}  # what is worked out on every path to here
        self.kept: dict[Term, tuple[Val, Val]] = {}  # places of a result, and of whether it is still good
        self.needed_soon: set[Term] = set()  # kept results that cost nothing to ask for now
        self._exits: dict[Term, tuple[str, Val]] = {}

    def keep(self, terms: Iterable[Term]) -> None:
        for term in terms:
            self.kept[term] = (self.b.slot(held_as(term.type), number(0, held_as(term.type))), self.b.slot("i1", FALSE))

    def run(self, term: Term) -> Val:
        if term in self.known:
            return self.known[term]
        build: Callable[[Term], Val | None] = getattr(self, _NAMES.get(term.op) or "_" + term.op)
        if term in self.kept:
            (place, good), b = self.kept[term], self.b
            with b.when(b.invert(b.load("i1", good))), self.scope():
                b.store(self._widened(build(term) or ZERO), place)
                b.store(TRUE, good)
            result = b.load(held_as(term.type), place)
        else:
            result = build(term) or ZERO
        if term.type is not None and not term.writes and not term.constant:
            self.known[term] = result
        return result

    def _widened(self, value: Val) -> Val:
        return self.b.resize(value) if value.type == "i1" else value

    def value(self, term: Term) -> Val:
        return self._widened(self.run(term))

    def values(self, terms: Iterable[Term]) -> list[Val]:
        return [self.value(term) for term in terms]

    def test(self, term: Term) -> Val:
        if term.constant:
            return TRUE if term.data else FALSE
        value = self.run(term)
        return value if value.type == "i1" else self.b.compare("ne", value, 0)

    def forget(self, changed: Iterable[Any]) -> None:
        if changed := frozenset(changed):
            spend(len(self.known) // 8)
            self.known = {term: value for term, value in self.known.items() if term.uses.isdisjoint(changed)}

    def wrote(self, *changed: Any, still_good: Container[Term] = ()) -> None:
        self.forget(changed)
        for term, (_, good) in self.kept.items():
            if not term.uses.isdisjoint(changed) and term not in still_good:
                self.b.store(FALSE, good)

    @contextmanager
    def scope(self, writes: Iterable[Any] = ()) -> Iterator[None]:
        """Around code that may not run."""
        spend(len(self.known) // 50)
        outer, self.known = self.known, dict(self.known)
        yield
        self.known = outer
        self.forget(writes)

    def bind(self, variable: Term, value: Val) -> None:
        self.bound[variable] = value
        self.wrote(variable)

    @contextmanager
    def binding(self, variable: Term, value: Val) -> Iterator[None]:
        outer = self.bound.get(variable)
        self.bind(variable, value)
        yield
        if outer:
            self.bind(variable, outer)
        else:
            del self.bound[variable]
            self.forget((variable,))

    def is_cheap(self, *terms: Term) -> bool:
        room, seen, pending = SPECULATED, set(), list(terms)
        while pending and room >= 0:
            term = pending.pop()
            if term not in seen and term not in self.known:
                is_local = term.op == "let" and term.data.op == "var" and term.data not in self.bound
                if term in self.kept or not (term.pure or is_local or _is_flat(term)):
                    return False
                seen.add(term)
                room -= term.own_cost
                pending += term.args
        return room >= 0

    # Memory

    def fetch(self, type: Any, place: Val) -> Val:
        return place if held_as(type) == "ptr" else self.b.load(held_as(type), place)

    def deposit(self, type: Any, value: Val, place: Val) -> None:
        b = self.b
        if isinstance(type, ListOf):
            b.copy(place, value, b.op("add", b.op("mul", b.load("i64", value), size_in_bytes(type.element)), 8))
        elif value.type == "ptr":
            b.copy(place, value, size_in_bytes(type))
        else:
            b.store(value, place)

    def snapshot(self, term: Term, changing: frozenset[Any]) -> Val:
        """A value that stays as it is while those parts change."""
        value = self.value(term)
        if value.type != "ptr" or term.uses.isdisjoint(changing):
            return value
        place = self.storage(size_in_bytes(term.type))
        self.deposit(term.type, value, place)
        return place

    # Locals and control

    def _const(self, term: Term) -> Val:
        type = term.type
        if held_as(type) != "ptr":
            return number(NONE if term.data is None else term.data, held_as(type))
        tight = ListOf(type.element, len(term.data)) if isinstance(type, ListOf) else type
        return self.unit.module.data(encode(tight, term.data))

    def _var(self, term: Term) -> Val:
        return self.bound[term]

    def _mutable(self, term: Term) -> Val:
        return self.fetch(term.type, self.bound[term])

    def _let(self, term: Term) -> Val:
        (initial, body), variable = term.args, term.data
        if variable.op == "var":
            value = self.snapshot(initial, body.touches)
        else:
            start = self.value(initial)
            value = self.storage(size_in_bytes(variable.type)) if start.type == "ptr" else self.b.slot(start.type)
            self.deposit(variable.type, start, value)
        with self.binding(variable, value):
            return self.run(body)

    def _seq(self, term: Term) -> Val:
        result = ZERO
        for part in term.args:
            result = self.run(part)
        return result

    def _choose(self, term: Term) -> Val:
        b, (condition, *branches) = self.b, term.args
        test = self.test(condition)
        if term.type is not None and self.is_cheap(*branches):
            return b.select(test, *self.values(branches))
        labels, after, ways = (b.label(), b.label()), b.label(), []
        b.branch(test, *labels)
        for label, branch in zip(labels, branches, strict=True):
            b.begin(label)
            with self.scope():
                ways.append((self.value(branch), b.block))
            b.jump(after)
        b.begin(after)
        self.forget(term.writes)
        return ZERO if term.type is None else b.phi(ways)

    def _and(self, term: Term) -> Val:
        operands = list(term.args)
        if self.needed_soon and not term.faults:
            operands.sort(key=lambda operand: self.needed_soon.isdisjoint(walk(operand)))
        b, result = self.b, self.test(operands[0])
        settled, after = TRUE if term.op == "or" else FALSE, b.label()
        ways, outer = [], None
        for operand in operands[1:]:
            if self.is_cheap(operand):
                result = b.op(term.op, result, self.test(operand))
                continue
            if outer is None:
                outer, self.known = self.known, dict(self.known)
            ways.append((settled, b.block))
            onward = b.label()
            b.branch(result, *((after, onward) if term.op == "or" else (onward, after)))
            b.begin(onward)
            result = self.test(operand)
        if outer is None:
            return result
        ways.append((result, b.block))
        b.enter(after)
        self.known = outer
        return b.phi(ways)

    def _or(self, term: Term) -> Val:
        return self._and(term)

    def _block(self, term: Term) -> Val:
        b, outer = self.b, self._exits.get(term.data)
        after, result = self._exits[term.data] = b.label(), b.slot(held_as(term.type))
        with self.scope(term.writes):
            value = self.value(term.args[0])
            if term.type is not None:
                b.store(value, result)
        b.enter(after)
        self._exits[term.data] = outer or (after, result)
        return ZERO if term.type is None else b.load(held_as(term.type), result)

    def _exit(self, term: Term) -> None:
        after, result = self._exits[term.data]
        for value in self.values(term.args):
            self.b.store(value, result)
        self.b.leave(after)

    def _guard(self, term: Term) -> Val:
        self.require(self.test(term.args[0]))
        return self.run(term.args[1])

    # Scalars

    def _not(self, term: Term) -> Val:
        return self.b.invert(self.test(term.args[0]))

    def _less(self, term: Term) -> Val:
        return self.b.compare("slt", *self.values(term.args))

    def _plus(self, term: Term) -> Val:
        return self.b.op("add", *self.values(term.args))

    def _subtract(self, term: Term) -> Val:
        return self.b.op("sub", *self.values(term.args))

    def _times(self, term: Term) -> Val:
        return self.b.op("mul", *self.values(term.args))

    def _min(self, term: Term) -> Val:
        return self.b.external("i64", f"llvm.s{term.op}.i64", *self.values(term.args))

    _max = _min

    def _quotient(self, term: Term) -> Val:
        b, (left, right), is_quotient = self.b, self.values(term.args), term.op == "//"
        if not term.args[1].constant or not term.args[1].data:  # a guard may have been left out as unused
            right = b.select(b.compare("eq", right, 0), number(1), right)
        if all(arg.type.low >= 0 for arg in term.args):
            return b.op("udiv" if is_quotient else "urem", left, right)
        remainder = b.op("srem", left, right)
        past = b.op("and", b.compare("ne", remainder, 0), b.compare("slt", b.op("xor", remainder, right), 0))
        if is_quotient:
            return b.op("sub", b.op("sdiv", left, right), b.resize(past))
        return b.op("add", remainder, b.select(past, right, 0))

    _remainder = _quotient

    def _fit(self, term: Term) -> Val:
        value = self.value(term.args[0])
        self.check_fit(value, term.args[0].type, term.type)
        return value

    def check_fit(self, value: Val, found: Scalar, wanted: Scalar) -> None:
        if not wanted.covers(found):
            _, fits = bits.place_in(self.b, wanted, value, found)
            self.require(self.b.op("or", fits, self.b.compare("eq", value, NONE)) if wanted.optional else fits)

    def _slot(self, term: Term) -> Val:
        place, inside = bits.place_in(self.b, term.data, self.value(term.args[0]), term.args[0].type)
        return self.b.select(inside, place, term.data.size)

    def _rank(self, term: Term) -> Val:
        b, key, found = self.b, self.value(term.args[0]), self.b.variable(number(NONE))
        keys = self.unit.module.data(b"".join(encode(term.type, value) for value in term.data))
        with b.counting(len(term.data)) as at, b.when(b.compare("eq", b.load("i64", b.at(keys, at, 8)), key)):
            b.store(at, found)
        return b.load("i64", found)

    def _lookup(self, term: Term) -> Val:
        b, (key,), table = self.b, term.args, term.data
        place, inside = bits.place_in(
            b, Scalar(None, table.low, table.low + len(table.values) - 1), self.value(key), key.type
        )
        values = list(table.values)
        if inside is not TRUE:
            place, values = b.select(inside, place, len(values)), [*values, table.default]
        if FAULT in values:
            self.require(b.compare("ne", self.entry(Scalar(None, 0, 1), [v is not FAULT for v in values], place), 0))
        return self.entry(term.type, values, place)

    def entry(self, type: Any, values: list[Any], place: Val) -> Val:
        """Reads a constant table."""
        b, data = self.b, self.unit.module.data
        if isinstance(type, Scalar) and None not in values:
            numbers = [0 if value is FAULT else value for value in values]
            size = next(size for size in (1, 2, 4, 8) if max(map(abs, numbers)) < 1 << 8 * size - 1)
            table = data(b"".join(int(value).to_bytes(size, "little", signed=True) for value in numbers))
            return b.cast("sext", b.load(f"i{8 * size}", b.at(table, place, size)), "i64")
        if isinstance(type, ListOf):
            type = ListOf(type.element, max((len(value) for value in values if value is not FAULT), default=0))
        size = size_in_bytes(type)
        encoded = {value: bytes(size) if value is FAULT else encode(type, value) for value in set(values)}
        table = data(b"".join(map(encoded.__getitem__, values)))
        return self.fetch(type, b.at(table, place, size))


def _is_flat(term: Term) -> bool:
    """Whether an operator cannot fault by itself, though what is under it may."""
    if term.op == "lookup":
        return FAULT not in (*term.data.values, term.data.default)
    return term.op in MEANINGS and term.op not in FAULTING and term.op != "flood"
