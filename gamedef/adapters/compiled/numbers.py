"""Emits `runtime.numbering` in both directions. A move is as `play` takes it."""

import struct
from collections.abc import Callable, Iterable, Iterator

from gamedef.dsl import ir
from gamedef.native.codegen.builder import ZERO, Builder, Val, number
from gamedef.runtime.moves import item_type
from gamedef.runtime.numbering import Domain, MoveNumbering


def int64s(b: Builder, values: Iterable[int]) -> Val:
    listed = list(values)
    return b.module.data(struct.pack(f"<{len(listed)}q", *listed))


def emit_number(b: Builder, numbering: MoveNumbering, move: Val) -> Val:
    result = b.slot("i64")
    for action in _each_action(b, numbering, lambda action: b.compare("eq", b.load("i64", move), action.index)):
        offset = ZERO
        for at, domain in enumerate(numbering.domains[action], 1):
            field = b.at(move, at, 8)
            is_selection = isinstance(action.parameters[at - 1], ir.Selection)
            digit = _rank(b, domain, field) if is_selection else _place(b, domain, b.load("i64", field))
            offset = b.op("add", digit, b.op("mul", offset, domain.size))
        b.store(b.op("add", offset, numbering.firsts[action]), result)
    return b.load("i64", result)


def emit_move(b: Builder, numbering: MoveNumbering, given: Val, move: Val) -> None:
    """Writes the move that has a number."""

    def has_it(action: ir.Action) -> Val:
        return b.compare("slt", given, numbering.firsts[action] + numbering.counts[action])

    for action in _each_action(b, numbering, has_it):
        b.store(number(action.index), move)
        offset = b.op("sub", given, numbering.firsts[action])
        for at, domain in reversed(list(enumerate(numbering.domains[action], 1))):
            digit, offset = b.op("urem", offset, domain.size), b.op("udiv", offset, domain.size)
            if isinstance(selection := action.parameters[at - 1], ir.Selection):
                _unrank(b, domain, selection, digit, b.at(move, at, 8))
            else:
                b.store(_value(b, domain, digit), b.at(move, at, 8))


def _each_action(b: Builder, numbering: MoveNumbering, test: Callable[[ir.Action], Val]) -> Iterator[ir.Action]:
    """The code that is written for each action runs for the first whose test holds, or else for the last."""
    actions, after = [action for action in numbering.actions if numbering.counts[action]], b.label()
    for action in actions:
        following = b.label()
        if action is not actions[-1]:
            b.jump_unless(test(action), following)
        yield action
        b.jump(after)
        b.begin(following)
    b.enter(after)


def _is_run(domain: Domain) -> bool:
    values = domain.values
    return isinstance(values, range) or list(values) == list(range(values[0], values[0] + len(values)))


def _place(b: Builder, domain: Domain, value: Val) -> Val:
    if _is_run(domain):
        return b.op("sub", value, domain.values[0])
    ordered = sorted(domain.values)
    low, high = ordered[0], ordered[-1]
    places = {each: at for at, each in enumerate(domain.values)}
    if high - low < 16 * len(ordered) + 4_096:
        table = int64s(b, (places.get(each, 0) for each in range(low, high + 1)))
        return b.load("i64", b.at(table, b.op("sub", value, low), 8))
    table, at, half = int64s(b, ordered), ZERO, 1 << len(ordered).bit_length()  # a binary search
    while half := half // 2:
        probe = b.external("i64", "llvm.umin.i64", b.op("add", at, half), number(len(ordered) - 1))
        at = b.select(b.compare("sle", b.load("i64", b.at(table, probe, 8)), value), probe, at)
    return b.load("i64", b.at(int64s(b, map(places.__getitem__, ordered)), at, 8))


def _value(b: Builder, domain: Domain, place: Val) -> Val:
    if _is_run(domain):
        return b.op("add", place, domain.values[0])
    return b.load("i64", b.at(int64s(b, domain.values), place, 8))


def _counts(b: Builder, domain: Domain) -> tuple[Callable[[Val, Val], Val], Val]:
    """`Domain.count`, and a table of the number of the first selection of each size."""
    places, sizes = range(len(domain.values) + 1), range(domain.sizes.stop + 1)
    table = int64s(b, (min(domain.count(first, size), 1 << 62) for size in sizes for first in places))
    firsts = (sum(domain.count(0, smaller) for smaller in domain.sizes if smaller < size) for size in sizes)
    return lambda first, size: b.load("i64", b.at(b.at(table, size, 8 * len(places)), first, 8)), int64s(b, firsts)


def _rank(b: Builder, domain: Domain, fields: Val) -> Val:
    """As `Domain.number`. The fields are the size and the items."""
    (count, firsts), size = _counts(b, domain), b.load("i64", fields)
    rank, first = b.variable(b.load("i64", b.at(firsts, size, 8))), b.variable(ZERO)
    if domain.values:
        with b.counting(size) as index:
            left, place = b.op("sub", size, index), _place(b, domain, b.load("i64", b.at(b.at(fields, 8), index, 8)))
            b.increase(rank, b.op("sub", count(b.load("i64", first), left), count(place, left)))
            b.store(b.op("add", place, int(not domain.repeats)), first)
    return b.load("i64", rank)


def _unrank(b: Builder, domain: Domain, selection: ir.Selection, rank: Val, fields: Val) -> None:
    """As `Domain.items`."""
    (count, firsts), size = _counts(b, domain), ZERO
    for larger in range(1, domain.sizes.stop):
        size = b.op("add", b.resize(b.compare("sge", rank, b.load("i64", b.at(firsts, larger, 8)))), size)
    b.store_int64s([size, *[number(item_type(selection).low)] * len(selection.items)], fields)
    rest, place = b.variable(b.op("sub", rank, b.load("i64", b.at(firsts, size, 8)))), b.variable(ZERO)
    if domain.values:
        with b.counting(size) as index:
            left = b.op("sub", size, index)
            with b.forever() as found:
                at = b.load("i64", place)
                beginning_here = b.op("sub", count(at, left), count(b.op("add", at, 1), left))
                b.jump_unless(b.compare("sge", b.load("i64", rest), beginning_here), found)
                b.increase(rest, b.op("sub", ZERO, beginning_here))
                b.increase(place, 1)
            b.store(_value(b, domain, b.load("i64", place)), b.at(b.at(fields, 8), index, 8))
            b.increase(place, int(not domain.repeats))
