"""Picks the terms whose values are worth caching at run time, until something that they read is written."""

from collections import Counter
from collections.abc import Iterable

from gamedef.dsl.types import Scalar, SetOf
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import Location, Term, walk

MIN_COST = 48
MAX_CACHED = 48
# A term, and what changes between its evaluations if it is inside a loop.
Occurrence = tuple[Term, frozenset[Location] | None]


def is_incremental(term: Term) -> bool:
    """Whether each store to the variable updates the cached value, which therefore stays valid."""
    return term.op is Op.ENTRIES_BETWEEN and len(term.args) == 2 and all(bound.constant for bound in term.args)


def worth_caching(roots: Iterable[tuple[Term, Iterable[Term]]]) -> list[Term]:
    """The costly terms that are loop-invariant or occur in several places.

    Each root comes with the locals, if any, for whose many values it is evaluated.
    """
    cached: dict[Term, None] = {}
    in_earlier_roots: set[Term] = set()
    occurrences: Counter[Term] = Counter()
    for root, varying in roots:
        seen: set[Term] = set()
        pending: list[Occurrence] = [(root, frozenset(varying) or None)]
        while pending:
            term, changing = pending.pop()
            if term.cost < MIN_COST and not term.rounds:
                continue
            occurrences[term] += 1
            if isinstance(term.type, Scalar | SetOf) and not term.writes:
                has_control_flow = not term.pure or term.op is Op.FLOOD  # LLVM hoists straight-line code by itself
                invariant = changing is not None and term.uses.isdisjoint(changing) and has_control_flow
                repeated = term in in_earlier_roots or occurrences[term] > 1 and not term.pure
                if invariant or repeated and not any(isinstance(used, Term) for used in term.uses):
                    cached[term] = None
                    continue
            if term not in seen:
                seen.add(term)
                pending += _operands(term, changing)
        in_earlier_roots |= seen
        cached.update(dict.fromkeys(filter(is_incremental, walk(root))))
    return sorted(cached, key=lambda term: -term.cost)[:MAX_CACHED]


def _operands(term: Term, changing: frozenset[Location] | None) -> list[Occurrence]:
    if term.op.info.is_loop:
        return [(term.args[0], changing), (term.args[1], term.args[1].touches | {term.local})]
    if term.op is Op.WHILE:
        return [(arg, term.touches) for arg in term.args]
    if term.op is Op.LET and changing is not None:
        return [(term.args[0], changing), (term.args[1], changing | {term.local})]
    if term.op is Op.TRIAL:
        return [(arg, changing and changing | term.touches) for arg in term.args]
    return [(arg, changing) for arg in term.args]
