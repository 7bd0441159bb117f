"""Rules for sets, bags, lists and the board."""

from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf
from gamedef.native.optimiser import build, tables
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import Term, const, intern, make, max_items, possible_bits, scalar
from gamedef.native.optimiser.values import FAULT, BoardCells, full_mask, normalised, shifted


def _is_complement(term: Term) -> bool:
    return term.op is Op.MINUS and term.args[0] is build.full(term.type)


def _empty_after(term: Term) -> Term:
    """For a set that is always empty. Its operands are still evaluated if they can fault."""
    return build.seq(*term.args, build.empty(term.type))


def merge_holdings(term: Term) -> Term | None:
    """Combines the sets of pieces in place of their cells. With shared cells, that is valid only for a union."""
    left, right = term.args
    if left.op is right.op is Op.HOLDING and (term.op is Op.UNION or not left.board.shared):
        pieces = make(term.op, left.args[0].type, left.args[0], right.args[0])
        return make(Op.HOLDING, term.type, pieces, payload=left.board)
    return None


def simplify_union(term: Term) -> Term | None:
    left, right = term.args
    for one, other in ((left, right), (right, left)):
        if one.constant and not one.value or one is other or one.op is Op.SLIDE and one.args[1] is other:
            return other
        if one.constant and not possible_bits(other) & ~one.value:
            return build.seq(other, one)
    if left.op is right.op is Op.SHIFT and left.args == right.args:
        return build.shift(term.type, left.args[0], left.shifts + right.shifts)
    if right.op is Op.CHOOSE and right.args[2] is build.empty(term.type) and not term.faults:
        return _merge_conditional(left, right)
    return None


def _merge_conditional(members: Term, conditional: Term) -> Term | None:
    """The union with a set that is empty unless a condition holds, if `members` has a part with that condition too."""
    condition, extra, empty = conditional.args
    if members.op is Op.CHOOSE and members.args[0] is condition and members.args[2] is empty:
        return build.choose(condition, build.union(members.args[1], extra), empty)
    if members.op is Op.UNION and (merged := _merge_conditional(members.args[1], conditional)):
        return build.union(members.args[0], merged)
    return None


def simplify_inter(term: Term) -> Term | None:
    left, right = term.args
    if not possible_bits(term):
        return _empty_after(term)
    for one, other in ((left, right), (right, left)):
        if one.constant and not possible_bits(other) & ~one.value or one is other:
            return other
        if _is_complement(one):
            return build.minus(other, one.args[1])
    return None


def simplify_minus(term: Term) -> Term | None:
    left, right = term.args
    if not possible_bits(term) or left is right:
        return _empty_after(term)
    if not possible_bits(left) & possible_bits(right) and not right.faults:
        return left
    return build.inter(left, right.args[1]) if _is_complement(right) else None


def simplify_shift(term: Term) -> Term | None:
    (source,) = term.args
    shifts = normalised(term.shifts, full_mask(source.type), full_mask(term.type))
    if not shifted(possible_bits(source), shifts):
        return _empty_after(term)
    if len(shifts) == 1 and shifts[0][1] == 0 and source.type == term.type:
        return build.inter(source, const(term.type, shifts[0][0]))
    if source.op is Op.SHIFT and 1 in (len(shifts), len(source.shifts)):
        composed = tuple(
            (first & shifted(second, ((second, -near),)), near + far)
            for first, near in source.shifts
            for second, far in shifts
        )
        return build.shift(term.type, source.args[0], composed)
    return hoist_condition(term) or intern(Op.SHIFT, term.type, source, payload=shifts)


def simplify_move(term: Term) -> Term | None:
    members, distance = term.args
    return build.shift(term.type, members, ((full_mask(term.type), distance.value),)) if distance.constant else None


def has_at_most_one(members: Term) -> bool:
    if members.op is Op.LOOKUP:
        return all(mask is not FAULT and mask.bit_count() <= 1 for mask in members.table.results)
    return members.op is Op.SINGLE


def max_slide_steps(slide: Term) -> int:
    """The most steps that a SLIDE with a single distance can take."""
    if not slide.shifts[0][1]:  # round a ring of one cell
        return 1
    steps, front = 0, possible_bits(slide.args[0])
    while front := shifted(front, slide.shifts) & possible_bits(slide.args[1]):
        steps += 1
    return steps


def hoist_condition(term: Term) -> Term | None:
    """For a SHIFT or SLIDE from a set that may be empty: tests that first, so that the rest can become a lookup."""
    source, *others = term.args
    if source.op is Op.INTER and source.pure and (origin := next(filter(has_at_most_one, source.args), None)):
        condition = build.nonempty(source)
    elif source.op is Op.CHOOSE and source.args[2] is build.empty(source.type) and not term.faults:
        condition, origin = source.args[:2]
    else:
        return None
    return build.only_if(condition, make(term.op, term.type, origin, *others, payload=term.shifts))


def drop_if_operand_empty(term: Term) -> Term | None:
    return None if all(map(possible_bits, term.args)) else _empty_after(term)


def simplify_single(term: Term) -> Term | None:
    (value,) = term.args
    if value.op is Op.CHOOSE and value.args[2].constant:
        condition, then, otherwise = value.args
        return build.choose(condition, build.single(term.type, then), build.single(term.type, otherwise))
    return None


def simplify_piece_at(term: Term) -> Term | None:
    (cell,), board = term.args, term.board
    if cell is scalar(None):
        return cell
    if board.shared and cell.constant and not board.shared >> cell.value & 1:
        return make(Op.PIECE_AT, term.type, cell, payload=BoardCells(board.type, shared=0))
    return None


def simplify_contains(term: Term) -> Term | None:
    collection, value = term.args
    type = collection.type
    if value is scalar(None) or not isinstance(type.element, Scalar) or not type.element.size:
        return build.seq(collection, value, scalar(0))
    if collection.op is Op.RANGE and not value.type.optional:
        first, last = collection.args
        inside = build.all_of(build.negate(build.less(value, first)), build.negate(build.less(last, value)))
        return build.seq(first, last, inside)
    if not isinstance(type, SetOf):
        is_small_list = isinstance(type, ListOf) and tables.is_small(type.element)
        if is_small_list and tables.table_key(collection) is not collection:
            return build.contains(build.convert(SetOf(type.element.required()), collection), value)
        return None
    if collection.op is Op.SINGLE and type.element.covers(collection.args[0].type):
        return build.equal(collection.args[0], value)
    low = type.element.low
    if value.constant and (value.value < low or not possible_bits(collection) >> value.value - low & 1):
        return build.seq(collection, scalar(0))
    if collection.constant and not collection.value:
        return build.seq(value, scalar(0))
    if value.op is Op.PIECE_AT and not value.board.shared:
        return piece_in(collection, value)
    return None


def piece_in(pieces: Term, piece_at: Term) -> Term:
    """Whether the piece on a cell is in a set, computed as whether the cell is among those that hold such pieces."""
    cells, wanted = piece_at.board.type, build.recast(SetOf(piece_at.type.required()), pieces)
    return build.contains(make(Op.HOLDING, cells, wanted, payload=BoardCells(cells, shared=0)), piece_at.args[0])


def simplify_nonempty(term: Term) -> Term | None:
    (collection,) = term.args
    if collection.op is Op.RANGE:
        return build.negate(build.less(collection.args[1], collection.args[0]))
    if collection.op is Op.CHOOSE and collection.args[2].constant:
        condition, then, otherwise = collection.args
        return build.choose(condition, build.nonempty(then), build.nonempty(otherwise))
    if collection.op is Op.UNION and not collection.pure:
        return None if collection.faults else build.any_of(*map(build.nonempty, collection.args))
    if collection.op is Op.INTER:
        for one, other in (collection.args, collection.args[::-1]):
            if one.op is Op.SINGLE and other.op is not Op.SINGLE:
                return build.contains(other, one.args[0])
    if collection.op is Op.UNION_ALL:
        source, body = collection.args
        return build.loop(Op.ANY, term.type, collection.local, source, build.nonempty(body))
    return None


def simplify_size(term: Term) -> Term | None:
    (collection,) = term.args
    if collection.op is Op.RANGE:
        first, last = collection.args
        return build.arithmetic(Op.MAX, build.add(build.sub(last, first), 1), 0)
    return make(Op.SIZE, Scalar(None, 0, max_items(collection)), collection)


def simplify_range(term: Term) -> Term | None:
    first, last = term.args
    if first.constant and last.constant and last.value - first.value < tables.MAX_KEYS:
        return const(term.type, tuple(range(first.value, last.value + 1)))
    return None


def simplify_bag_count(term: Term) -> Term | None:
    return None if term.type.high > 1 else build.contains(*term.args)


def simplify_convert(term: Term) -> Term | None:
    (value,), type = term.args, term.type
    if value.type == type and value.op is not Op.RANGE:
        return value
    found = value.type.element
    if isinstance(type, SetOf):
        return _convert_to_set(type, value)
    fits = found == type.element or isinstance(found, Scalar) and type.element.covers(found)
    if isinstance(type, ListOf) and fits and value.op is Op.INSERT and isinstance(value.type, ListOf):
        return make(Op.INSERT, ListOf(type.element, min(type.longest, value.type.longest)), *value.args)
    return None


def _convert_to_set(type: SetOf, value: Term) -> Term | None:
    fits = type.element.covers(value.type.element.required())
    if isinstance(value.type, SetOf):
        outside = full_mask(value.type) & ~build.recast(value.type, build.full(type)).value
        out_of_range = build.inter(value, const(value.type, outside))
        return build.guard(build.negate(build.nonempty(out_of_range)), build.recast(type, value))
    if isinstance(value.type, BagOf):
        return build.convert(type, make(Op.BAG_TO_SET, SetOf(value.type.element), value))
    if fits and value.op is Op.RANGE:
        return make(Op.SPAN, type, *value.args)
    if fits and value.op is Op.MAKE:
        return build.set_of(type, value.args)
    return make(Op.LIST_TO_SET, type, value) if fits else None
