"""Picks the results that are worth keeping until something that they read is written."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from gamedef.dsl.types import Scalar, SetOf
from gamedef.native.optimiser.terms import LOOPS, Term, walk

COSTLY = 48
MOST_KEPT = 48


def is_followed(term: Term) -> bool:
    """Whether a kept result is put right by each store, and so stays good."""
    return term.op == "between" and len(term.args) == 2 and all(bound.constant for bound in term.args)


def worth_keeping(roots: Iterable[tuple[Term, Iterable[Term]]]) -> list[Term]:
    """Each root comes with the variables, if any, for which it is worked out again and again."""
    kept: dict[Term, None] = {}
    earlier: set[Term] = set()
    places: Counter[Term] = Counter()
    for root, varying in roots:
        seen: set[Term] = set()
        pending: list[tuple[Term, frozenset[Any] | None]] = [(root, frozenset(varying) or None)]
        while pending:
            term, changing = pending.pop()
            if term.cost < COSTLY and not term.rounds:
                continue
            places[term] += 1
            if isinstance(term.type, Scalar | SetOf) and not term.writes:
                closed = not any(isinstance(used, Term) for used in term.uses)
                # LLVM lifts straight code out of a loop by itself.
                steady = (
                    changing is not None and term.uses.isdisjoint(changing) and (not term.pure or term.op == "flood")
                )
                if steady or closed and (term in earlier or places[term] > 1 and not term.pure):
                    kept[term] = None
                    continue
            if term not in seen:
                seen.add(term)
                pending += _parts(term, changing)
        earlier |= seen
        kept.update(dict.fromkeys(filter(is_followed, walk(root))))
    return sorted(kept, key=lambda term: -term.cost)[:MOST_KEPT]


def _parts(term: Term, changing: frozenset[Any] | None) -> list[tuple[Term, frozenset[Any] | None]]:
    if term.op in LOOPS:
        return [(term.args[0], changing), (term.args[1], term.args[1].touches | {term.data})]
    if term.op == "while":
        return [(arg, term.touches) for arg in term.args]
    if term.op == "let" and changing is not None:
        return [(term.args[0], changing), (term.args[1], changing | {term.data})]
    if term.op == "trial":
        return [(arg, changing and changing | term.touches) for arg in term.args]
    return [(arg, changing) for arg in term.args]
