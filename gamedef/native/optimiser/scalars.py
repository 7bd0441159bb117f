"""Rules for truth values and numbers."""

from gamedef.dsl.types import Scalar, SetOf
from gamedef.native.optimiser import build, tables
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import BOOL, Term, intern, make, scalar


def simplify_not(term: Term) -> Term | None:
    (value,) = term.args
    if value.op is Op.NOT:
        return value.args[0]
    return build.all_of(*map(build.negate, value.args)) if value.op is Op.OR else None


def simplify_logic(term: Term) -> Term | None:
    decisive = int(term.op is Op.OR)
    operands: dict[Term, None] = {}
    for operand in (part for arg in term.args for part in (arg.args if arg.op is term.op else (arg,))):
        if not operand.constant:
            operands[operand] = None
        elif operand.value == decisive:
            if not any(earlier.faults for earlier in operands):
                return operand
            operands[operand] = None
            break
    if len(operands) < 2:
        return next(iter(operands), scalar(1 - decisive))
    return make(term.op, BOOL, *operands)


def simplify_equal(term: Term) -> Term | None:
    left, right = term.args
    if left.constant and not right.constant:
        return build.equal(right, left)
    if left is right and not left.faults:
        return scalar(1)
    if isinstance(left.type, SetOf) and right.constant and not right.value:
        return build.negate(build.nonempty(left))
    if not isinstance(left.type, Scalar):
        return None
    overlap = max(left.type.low, right.type.low) <= min(left.type.high, right.type.high)
    if not overlap and not (left.type.optional and right.type.optional):
        return build.seq(left, right, scalar(0))
    if right.constant:
        if BOOL.covers(left.type):
            return left if right.value else build.negate(left)
        if left.op is Op.SIZE and right.value == 0:
            return build.negate(build.nonempty(left.args[0]))
        if left.op is Op.PIECE_AT:
            return tables.lookup(BOOL, left, [value == right.value for value in tables.domain(left.type)])
        if left.op is Op.CHOOSE and left.args[2].constant:
            condition, then, otherwise = left.args
            return build.choose(condition, build.equal(then, right), build.equal(otherwise, right))
    return None


def simplify_less(term: Term) -> Term | None:
    left, right = term.args
    if left.type.high < right.type.low or left.type.low >= right.type.high:
        return build.seq(left, right, scalar(left.type.high < right.type.low))
    if right.op is Op.SIZE and left is scalar(0):
        return build.nonempty(right.args[0])
    if left.op is Op.SIZE and right is scalar(1):
        return build.negate(build.nonempty(left.args[0]))
    return None


def simplify_arithmetic(term: Term) -> Term | None:
    """Drops an identity operand, or else tightens the result's bounds."""
    op, (left, right) = term.op, term.args
    if right is scalar(0) and op in (Op.ADD, Op.SUB) or right is scalar(1) and op in (Op.MUL, Op.DIV):
        return left
    if left is scalar(0) and op is Op.ADD or left is scalar(1) and op is Op.MUL:
        return right
    low, high = _bounds(term, left.type, right.type)
    return make(op, Scalar(None, max(low, term.type.low), min(high, term.type.high)), left, right)


def _bounds(term: Term, left: Scalar, right: Scalar) -> tuple[int, int]:
    if term.op is Op.MOD:
        return min(0, right.low + 1), max(0, right.high - 1)
    if term.op is Op.DIV and right.low <= 0:
        magnitude = max(abs(left.low), abs(left.high))
        return (0 if left.low >= 0 and right.low == 0 else -magnitude), magnitude
    function = term.evaluator()
    corners = [function(first, second) for first in (left.low, left.high) for second in (right.low, right.high)]
    return min(corners), max(corners)


def simplify_narrow(term: Term) -> Term | None:
    (value,), wanted = term.args, term.type
    found = value.type
    if wanted.covers(found):
        return value
    both = Scalar(None, max(found.low, wanted.low), min(found.high, wanted.high), found.optional and wanted.optional)
    return intern(Op.NARROW, both if both.size else wanted, value)


def simplify_guard(term: Term) -> Term | None:
    condition, value = term.args
    return value if condition is scalar(1) else intern(Op.GUARD, value.type, condition, value)
