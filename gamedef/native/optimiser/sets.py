"""Rules for sets, bags, lists and the board."""

from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf
from gamedef.native.optimiser import forms, tables
from gamedef.native.optimiser.terms import (
    FAULT,
    Moves,
    Term,
    const,
    everything,
    make,
    most_items,
    moved,
    raw,
    rule,
    scalar,
    support,
)


def tidy(moves: Moves, sources: int, targets: int) -> Moves:
    """The same moves from those sources to those targets, with one mask for each distance."""
    masks: dict[int, int] = {}
    for mask, distance in moves:
        if abs(distance) > max(sources.bit_length(), targets.bit_length()):
            continue
        if kept := mask & sources & moved(targets, ((targets, -distance),)):
            masks[distance] = masks.get(distance, 0) | kept
    return tuple((mask, distance) for distance, mask in sorted(masks.items()))


def backwards(moves: Moves) -> Moves:
    return tuple((moved(mask, ((mask, distance),)), -distance) for mask, distance in reversed(moves))


def _is_complement(term: Term) -> bool:
    return term.op == "minus" and term.args[0] is forms.full(term.type)


@rule("union", "inter", "minus")
def _of_holdings(term: Term) -> Term | None:
    left, right = term.args
    if left.op == right.op == "holding" and (term.op == "union" or not left.data):
        pieces = make(term.op, left.args[0].type, left.args[0], right.args[0])
        return make("holding", term.type, pieces, data=left.data)
    return None


@rule("union")
def _union(term: Term) -> Term | None:
    left, right = term.args
    for one, other in ((left, right), (right, left)):
        if one.constant and not one.data or one is other or one.op == "slide" and one.args[1] is other:
            return other
        if one.constant and not support(other) & ~one.data:
            return forms.seq(other, one)
    if left.op == right.op == "spread" and left.args == right.args:
        return forms.spread(term.type, left.args[0], left.data + right.data)
    if right.op == "choose" and right.args[2] is forms.empty(term.type) and not term.faults:
        return _joined_branch(left, right)
    return None


def _joined_branch(members: Term, branch: Term) -> Term | None:
    """The union, where `members` has a part that is there on the same condition."""
    condition, extra, nowhere = branch.args
    if members.op == "choose" and members.args[0] is condition and members.args[2] is nowhere:
        return forms.choose(condition, forms.union(members.args[1], extra), nowhere)
    if members.op == "union" and (joined := _joined_branch(members.args[1], branch)):
        return forms.union(members.args[0], joined)
    return None


@rule("inter")
def _inter(term: Term) -> Term | None:
    left, right = term.args
    if not support(term):
        return forms.seq(left, right, forms.empty(term.type))
    for one, other in ((left, right), (right, left)):
        if one.constant and not support(other) & ~one.data or one is other:
            return other
        if _is_complement(one):
            return forms.minus(other, one.args[1])
    return None


@rule("minus")
def _minus(term: Term) -> Term | None:
    left, right = term.args
    if not support(term) or left is right:
        return forms.seq(left, right, forms.empty(term.type))
    if not support(left) & support(right) and not right.faults:
        return left
    return forms.inter(left, right.args[1]) if _is_complement(right) else None


@rule("spread")
def _spread(term: Term) -> Term | None:
    (source,) = term.args
    moves = tidy(term.data, everything(source.type), everything(term.type))
    if not moved(support(source), moves):
        return forms.seq(source, forms.empty(term.type))
    if len(moves) == 1 and moves[0][1] == 0 and source.type == term.type:
        return forms.inter(source, const(term.type, moves[0][0]))
    if source.op == "spread" and 1 in (len(moves), len(source.data)):
        chained = tuple(
            (first & moved(second, ((second, -near),)), near + far)
            for first, near in source.data
            for second, far in moves
        )
        return forms.spread(term.type, source.args[0], chained)
    return _branch_first(term) or raw("spread", term.type, source, data=moves)


def is_one_at_most(members: Term) -> bool:
    if members.op == "lookup":
        return all(
            value is not FAULT and not value & value - 1 for value in (*members.data.values, members.data.default)
        )
    return members.op == "single"


@rule("slide")
def _branch_first(term: Term) -> Term | None:
    """From a set that is either one cell or empty, as a test and then a look-up."""
    source, *others = term.args
    nowhere = forms.empty(term.type)
    if source.op == "inter" and source.pure:
        for one in filter(is_one_at_most, source.args):
            return forms.choose(forms.nonempty(source), make(term.op, term.type, one, *others, data=term.data), nowhere)
    if source.op == "choose" and source.args[2] is forms.empty(source.type) and not term.faults:
        return forms.choose(source.args[0], make(term.op, term.type, source.args[1], *others, data=term.data), nowhere)
    return None


@rule("slide", "flood")
def _from_nowhere(term: Term) -> Term | None:
    return forms.seq(*term.args, forms.empty(term.type)) if not all(map(support, term.args)) else None


@rule("single")
def _single(term: Term) -> Term | None:
    (value,) = term.args
    if value.op == "choose" and value.args[2].constant:
        condition, then, otherwise = value.args
        return forms.choose(condition, forms.single(term.type, then), forms.single(term.type, otherwise))
    return None


@rule("holding")
def _holding(term: Term) -> Term | None:
    return forms.seq(term.args[0], forms.empty(term.type)) if not support(term.args[0]) else None


@rule("piece_at")
def _piece_at(term: Term) -> Term | None:
    (cell,), (shared, cells) = term.args, term.data
    if cell is scalar(None):
        return cell
    if shared and cell.constant and not shared >> cell.data & 1:
        return make("piece_at", term.type, cell, data=(0, cells))
    return None


@rule("contains")
def _contains(term: Term) -> Term | None:
    collection, value = term.args
    type = collection.type
    if value is scalar(None) or not isinstance(type.element, Scalar) or not type.element.size:
        return forms.seq(collection, value, scalar(0))
    if collection.op == "range" and not value.type.optional:
        first, last = collection.args
        inside = forms.every(forms.negate(forms.less(value, first)), forms.negate(forms.less(last, value)))
        return forms.seq(first, last, inside)
    if not isinstance(type, SetOf):
        if isinstance(type, ListOf) and tables.is_small(type.element) and tables.basis(collection) is not collection:
            return forms.contains(forms.convert(SetOf(type.element.required()), collection), value)
        return None
    if collection.op == "single" and type.element.covers(collection.args[0].type):
        return forms.equal(collection.args[0], value)
    if value.constant and (
        value.data < type.element.low or not support(collection) >> value.data - type.element.low & 1
    ):
        return forms.seq(collection, scalar(0))
    if collection.constant and not collection.data:
        return forms.seq(value, scalar(0))
    return None


def piece_test(cells: SetOf, collection: Term, value: Term) -> Term:
    """Whether the piece on a cell is in a set, asked of the cells that hold such pieces."""
    pieces = forms.recast(SetOf(value.type.required()), collection)
    return forms.contains(make("holding", cells, pieces, data=0), value.args[0])


@rule("contains")
def _contains_piece(term: Term) -> Term | None:
    collection, value = term.args
    if value.op == "piece_at" and not value.data[0] and isinstance(collection.type, SetOf):
        return piece_test(value.data[1], collection, value)
    return None


@rule("nonempty")
def _nonempty(term: Term) -> Term | None:
    (collection,) = term.args
    if collection.op == "range":
        return forms.negate(forms.less(collection.args[1], collection.args[0]))
    if collection.op == "choose" and collection.args[2].constant:
        condition, then, otherwise = collection.args
        return forms.choose(condition, forms.nonempty(then), forms.nonempty(otherwise))
    if collection.op == "union" and not collection.pure:
        return None if collection.faults else forms.either(*map(forms.nonempty, collection.args))
    if collection.op == "inter":
        for one, other in (collection.args, collection.args[::-1]):
            if one.op == "single" and other.op != "single":
                return forms.contains(other, one.args[0])
    if collection.op == "gather":
        source, body = collection.args
        return forms.loop("any", term.type, collection.data, source, forms.nonempty(body))
    return None


@rule("size")
def _size(term: Term) -> Term | None:
    (collection,) = term.args
    if collection.op == "range":
        first, last = collection.args
        return forms.calculate("max", forms.calculate("+", forms.calculate("-", last, first), 1), 0)
    return make("size", Scalar(None, 0, most_items(collection)), collection)


@rule("range")
def _range(term: Term) -> Term | None:
    first, last = term.args
    if first.constant and last.constant and last.data - first.data < tables.SMALL:
        return const(term.type, tuple(range(first.data, last.data + 1)))
    return None


@rule("tally")
def _tally(term: Term) -> Term | None:
    return None if term.type.high > 1 else forms.contains(*term.args)


@rule("convert")
def _convert(term: Term) -> Term | None:
    (value,), type = term.args, term.type
    if value.type == type and value.op != "range":
        return value
    found = value.type.element
    if isinstance(type, SetOf):
        return _as_set(type, value)
    fits = found == type.element or isinstance(found, Scalar) and type.element.covers(found)
    if isinstance(type, ListOf) and fits and value.op == "add" and isinstance(value.type, ListOf):
        return make("add", ListOf(type.element, min(type.longest, value.type.longest)), *value.args)
    return None


def _as_set(type: SetOf, value: Term) -> Term | None:
    fits = type.element.covers(value.type.element.required())
    if isinstance(value.type, SetOf):
        outside = everything(value.type) & ~forms.recast(value.type, forms.full(type)).data
        strays = forms.inter(value, const(value.type, outside))
        return forms.guard(forms.negate(forms.nonempty(strays)), forms.recast(type, value))
    if isinstance(value.type, BagOf):
        return forms.convert(type, make("present", SetOf(value.type.element), value))
    if fits and value.op == "range":
        return make("span", type, *value.args)
    if fits and value.op == "make":
        return forms.union(forms.empty(type), *(forms.single(type, item) for item in value.args))
    return make("members", type, value) if fits else None
