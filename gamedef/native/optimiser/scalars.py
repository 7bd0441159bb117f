"""Rules for truth values and numbers."""

from gamedef.dsl.types import Scalar, SetOf
from gamedef.native.optimiser import forms, tables
from gamedef.native.optimiser.terms import BOOL, Term, make, raw, rule, scalar

__all__ = ["tables"]  # its rules come first


@rule("not")
def _not(term: Term) -> Term | None:
    (value,) = term.args
    if value.op == "not":
        return value.args[0]
    return forms.every(*map(forms.negate, value.args)) if value.op == "or" else None


@rule("and", "or")
def _logic(term: Term) -> Term | None:
    settles = int(term.op == "or")
    operands: dict[Term, None] = {}
    for operand in (part for arg in term.args for part in (arg.args if arg.op == term.op else (arg,))):
        if not operand.constant:
            operands[operand] = None
        elif operand.data == settles:
            if not any(earlier.faults for earlier in operands):
                return operand
            operands[operand] = None
            break
    if len(operands) < 2:
        return next(iter(operands), scalar(1 - settles))
    return make(term.op, BOOL, *operands)


@rule("==")
def _equal(term: Term) -> Term | None:
    left, right = term.args
    if left.constant and not right.constant:
        return forms.equal(right, left)
    if left is right and not left.faults:
        return scalar(1)
    if isinstance(left.type, SetOf) and right.constant and not right.data:
        return forms.negate(forms.nonempty(left))
    if not isinstance(left.type, Scalar):
        return None
    overlap = max(left.type.low, right.type.low) <= min(left.type.high, right.type.high)
    if not overlap and not (left.type.optional and right.type.optional):
        return forms.seq(left, right, scalar(0))
    if right.constant:
        if BOOL.covers(left.type):
            return left if right.data else forms.negate(left)
        if left.op == "size" and right.data == 0:
            return forms.negate(forms.nonempty(left.args[0]))
        if left.op == "piece_at":
            return tables.table(BOOL, left, [value == right.data for value in tables.domain(left.type)])
        if left.op == "choose" and left.args[2].constant:
            condition, then, otherwise = left.args
            return forms.choose(condition, forms.equal(then, right), forms.equal(otherwise, right))
    return None


@rule("<")
def _less(term: Term) -> Term | None:
    left, right = term.args
    if left.type.high < right.type.low or left.type.low >= right.type.high:
        return forms.seq(left, right, scalar(left.type.high < right.type.low))
    if right.op == "size" and left is scalar(0):
        return forms.nonempty(right.args[0])
    if left.op == "size" and right is scalar(1):
        return forms.negate(forms.nonempty(left.args[0]))
    return None


def _bounds(op: str, left: Scalar, right: Scalar) -> tuple[int, int]:
    if op == "%":
        return min(0, right.low + 1), max(0, right.high - 1)
    if op == "//" and right.low <= 0:
        most = max(abs(left.low), abs(left.high))
        return (0 if left.low >= 0 and right.low == 0 else -most), most
    meaning = tables.MEANINGS[op](scalar(0))
    corners = [meaning(first, second) for first in (left.low, left.high) for second in (right.low, right.high)]
    return min(corners), max(corners)


@rule("+", "-", "*", "//", "%", "min", "max")
def _arithmetic(term: Term) -> Term | None:
    left, right = term.args
    if right is scalar(0) and term.op in ("+", "-") or right is scalar(1) and term.op in ("*", "//"):
        return left
    if left is scalar(0) and term.op == "+" or left is scalar(1) and term.op == "*":
        return right
    low, high = _bounds(term.op, left.type, right.type)
    return make(term.op, Scalar(None, max(low, term.type.low), min(high, term.type.high)), left, right)


@rule("fit")
def _fit(term: Term) -> Term | None:
    (value,), wanted = term.args, term.type
    found = value.type
    if wanted.covers(found):
        return value
    both = Scalar(None, max(found.low, wanted.low), min(found.high, wanted.high), found.optional and wanted.optional)
    return raw("fit", both if both.size else wanted, value)


@rule("guard")
def _guard(term: Term) -> Term | None:
    condition, value = term.args
    return value if condition is scalar(1) else raw("guard", value.type, condition, value)
