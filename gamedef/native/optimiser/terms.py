"""Terms: the optimiser's form of expressions and statements. `operators.py` lists the kinds.

Terms are interned, so equal terms are one object and `is` compares them. `make` simplifies each as it is built, by the
rules in `rules.py`. So partial evaluation is only `substitute`, with a constant in place of a variable.
"""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from typing import Any, NamedTuple, TypeVar, cast, get_args

from gamedef.dsl import ir, operations, types
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf, Value
from gamedef.native.optimiser.effort import Effort, limited_to, spend
from gamedef.native.optimiser.operators import Op, PayloadName, Region
from gamedef.native.optimiser.values import FAULT, BoardCells, DenseTable, Shifts, Tally, full_mask, shifted

BOOL = Scalar(None, 0, 1)
NO_VALUE = Scalar(None, 0, -1, True)  # the type of `none`
FREE_ROUNDS = 4_096  # a loop that cannot run more rounds than this is not worth counting against `limits.WORK`
LONG_LOOP = 3_000  # instructions
TERM_WORK = 30  # the work of building one term
MAX_MEASURED = 2_000  # above this size, a term is not walked to measure it exactly
_EMPTY: frozenset[Any] = frozenset()


@dataclass(eq=False)
class TermFunction:
    parameters: tuple["Term", ...]
    body: "Term"
    # Copies of the function for constant arguments. A key has None for each argument that is not constant.
    specialised: dict[tuple["Term | None", ...], "TermFunction"] = field(default_factory=dict)


class LogRead(NamedTuple):
    number: int  # in `program.logs`
    compared: tuple[ir.Variable, ...]


class Term:
    """An operator, its operands and its payload, with facts derived from them. Immutable, apart from three caches."""

    op: Op
    type: Any  # None for a statement, or else a `dsl` type without words, whose bounds are as tight as is known
    args: tuple["Term", ...]
    payload: "Payload"

    # The payload again, under the name that `op.info.payload` gives. Reading any of the others is an error.
    value: Value
    serial: int
    local: "Term"
    function: TermFunction
    action: int
    table: DenseTable
    bounds: Scalar
    keys: tuple[int, ...]
    shifts: Shifts
    variable: ir.Variable
    board: BoardCells
    log: LogRead
    tally: Tally

    __slots__ = (
        *("op", "type", "args", "payload", *get_args(PayloadName), "constant", "uses", "writes", "touches"),
        *("own_faults", "faults", "pure", "own_size", "size", "own_cost", "cost", "rounds"),
        *("simplified", "cached_key", "cached_bits"),
    )

    def __init__(self, op: Op, type: Any, args: tuple["Term", ...], payload: "Payload") -> None:
        self.op, self.type, self.args, self.payload = op, type, args, payload
        info = op.info
        if info.payload:
            setattr(self, info.payload, payload)
        self.constant: bool = info.payload == "value"
        self.simplified: Term | None = None  # the result of `make`
        self.cached_key: Term | None = None  # of `tables.table_key`
        self.cached_bits: int | None = None  # of `possible_bits`
        # An `own_` figure is for the operator alone, and the others include the operands.
        self.uses: frozenset[Location] = _EMPTY  # what it reads, apart from the locals that it binds itself
        self.writes: frozenset[Location] = _EMPTY
        self.touches: frozenset[Location] = _EMPTY  # `writes`, and also what a TRIAL writes and then undoes
        self.own_faults: bool = info.faults if isinstance(info.faults, bool) else info.faults(self)
        self.faults: bool = self.own_faults  # whether it can fault
        self.pure: bool = info.movable  # whether it may be evaluated anywhere that its `uses` have the same values
        self.own_size: int = _SIZE_ESTIMATES[op](self) if op in _SIZE_ESTIMATES else info.size
        self.size: int = self.own_size
        self.own_cost: int = _own_cost(self)
        self.cost: int = self.own_cost  # roughly, the most instructions that it runs between two checks for Ctrl-C
        self.rounds: int = 0  # the most loop rounds and calls that it can run
        for arg in args:
            self.uses = self.uses | arg.uses if self.uses else arg.uses
            if arg.touches:
                self.writes, self.touches = self.writes | arg.writes, self.touches | arg.touches
            self.faults |= arg.faults
            self.pure &= arg.pure
            self.size += arg.size
            self.cost += arg.cost
            self.rounds += arg.rounds
        if not info.fold and not self.constant:
            self._add_own_effects()
        self.pure = self.pure and not self.faults and not self.touches
        if self.pure and self.size > 32:
            self._measure_shared()

    def _measure_shared(self) -> None:
        """Counts a subterm that occurs several times only once, since it is evaluated once."""
        largest = max(self.args, key=lambda arg: arg.size, default=self)
        if largest.size > MAX_MEASURED:
            self.size, self.cost = largest.size + 1, min(self.cost, largest.cost + MAX_MEASURED)
        else:
            parts = list(walk(self))
            self.size, self.cost = sum([part.own_size for part in parts]), sum([part.own_cost for part in parts])

    def _add_own_effects(self) -> None:
        op, info = self.op, self.op.info
        if info.reads:
            self.uses |= {self.variable if info.reads == "variable" else info.reads}
        elif info.writes:
            written: Location = info.writes if isinstance(info.writes, Region) else getattr(self, info.writes)
            self.writes, self.touches = self.writes | {written}, self.touches | {written}
        elif info.binds:
            self.uses = (self.args[-1].uses - {self.local}).union(*(arg.uses for arg in self.args[:-1]))
            self.writes, self.touches = self.writes - {self.local}, self.touches - {self.local}
        elif op is Op.VAR or op is Op.MUTABLE:
            self.uses = frozenset({self})
        elif op is Op.REPEATS:
            self.uses = frozenset({Region.BOARD, Region.LOG, *self.log.compared})
        elif op is Op.TRIAL:
            self.writes = _EMPTY
        elif op is Op.WHILE:
            self.rounds += FREE_ROUNDS + 1
        elif op is Op.CALL:
            body = self.function.body
            self.uses |= body.uses.difference(self.function.parameters)
            self.writes, self.touches = self.writes | body.writes, self.touches | body.touches
            self.cost, self.rounds = self.cost + min(body.cost, 1 << 20), self.rounds + body.rounds + 1
            self.faults |= body.faults or self.rounds > FREE_ROUNDS
        if info.is_loop:
            source, body = self.args
            self.rounds = source.rounds + max_items(source) * (1 + body.rounds)
            self.faults |= self.rounds > FREE_ROUNDS
            self.cost += 0 if self.is_long else max_items(source) * (body.cost + 3)

    @property
    def is_long(self) -> bool:
        """Whether a loop checks for Ctrl-C in each round. The time of a shorter one is part of its `cost`."""
        return self.op is Op.WHILE or max_items(self.args[0]) * (self.args[1].cost + 3) > LONG_LOOP

    def evaluator(self) -> Callable[..., Value]:
        """The function from its operands' values to its own, for an operator that can be folded."""
        assert self.op.info.fold
        return self.op.info.fold(self)

    def __repr__(self) -> str:
        name = self.op.name.lower()
        if self.op.info.payload in ("value", "serial"):
            return f"{'' if self.constant else name}{self.payload}"
        named = self.payload if isinstance(self.payload, Term) else getattr(self.payload, "name", None)
        return f"{name}{f'[{named}]' if named else ''}({', '.join(map(repr, self.args))})"


Location = Term | ir.Variable | Region  # what a term can read or write; a `Term` here is a VAR, MUTABLE or LABEL
Payload = int | tuple[Value, ...] | Term | TermFunction | DenseTable | Tally | Scalar | ir.Variable | None
Rule = Callable[[Term], Term | None]
Memoised = TypeVar("Memoised", bound=Callable[..., Any])

# For the operators whose size depends on their payload or operands.
_SIZE_ESTIMATES: dict[Op, Callable[[Term], int]] = {
    Op.ENTRIES_BETWEEN: lambda term: 4 + term.type.element.size // 2,
    Op.HOLDING: lambda term: min(32, possible_bits(term.args[0]).bit_count() * (1 if term.args[0].constant else 3)),
    Op.SHIFT: lambda term: 3 * min(len(term.shifts), 24),
}


def _own_cost(term: Term) -> int:
    op, args = term.op, term.args
    scanning = sum([_scan_cost(arg.type) for arg in args]) if op.info.scans else 0
    cost = (op.info.cost or term.own_size) + scanning
    is_quadratic = scanning and (op is Op.DISTINCT or op is Op.REMOVE and isinstance(args[1].type, ListOf))
    return cost * (1 + _scan_cost(args[0].type)) if is_quadratic else cost


def _scan_cost(type: Any) -> int:
    if isinstance(type, ListOf):
        return min(type.longest, 4_096)
    if isinstance(type, SetOf):  # several limbs share a vector
        return min(type.element.size // 64, 2 + type.element.size // 512)
    return type.element.size // 64 if isinstance(type, BagOf) else 0


_rules: dict[Op, Sequence[Rule]] = {}
_interned: dict[tuple[Op, Any, tuple[Term, ...], Payload], Term] = {}
_cache_clearers: list[Callable[[], None]] = [_interned.clear]
_serials = count()
_lock = threading.RLock()


@contextmanager
def optimising(effort: Effort, rules: Mapping[Op, Sequence[Rule]]) -> Iterator[None]:
    """Terms can be built only inside this, by one thread at a time. They are forgotten when it ends."""
    with _lock, limited_to(effort):
        _rules.update(rules)
        try:
            yield
        finally:
            for clear in _cache_clearers:
                clear()


def memoised(function: Memoised) -> Memoised:
    """Caches the results of a function of terms until `optimising` ends."""
    cached = cache(function)
    _cache_clearers.append(cached.cache_clear)
    return cast(Memoised, cached)


def intern(op: Op, type: Any, *args: Term, payload: Payload = None) -> Term:
    """The term exactly as given, with no rule applied."""
    key = (op, type, args, payload)
    term = _interned.get(key)
    if term is None:
        spend(TERM_WORK + len(args))
        term = _interned[key] = Term(op, type, args, payload)
    return term


def make(op: Op, type: Any, *args: Term, payload: Payload = None) -> Term:
    """The term, as simplified by the first of its operator's rules that gives another."""
    term = intern(op, type, *args, payload=payload)
    if term.simplified is None:
        term.simplified = term  # so that a rule which builds the same term again does not recurse for ever
        for rule in _rules[op]:
            if (simpler := rule(term)) is not None and simpler is not term:
                term.simplified = simpler
                break
    return term.simplified


def fresh(type: Any, op: Op = Op.VAR) -> Term:
    """A new VAR, MUTABLE or LABEL."""
    return intern(op, type, payload=next(_serials))


def const(type: Any, value: Value) -> Term:
    return scalar(value) if isinstance(type, Scalar) else intern(Op.CONST, type, payload=value)


def scalar(value: int | None) -> Term:
    if value is None:
        return intern(Op.CONST, NO_VALUE)
    return intern(Op.CONST, Scalar(None, int(value), int(value)), payload=int(value))


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """The term with locals, or reads of state that it does not write, replaced by those values, and simplified."""
    affected = _EMPTY.union(*(old.uses for old in values))
    incoming = _EMPTY.union(*(new.uses for new in values.values()))
    done = dict(values)

    def visit(term: Term) -> Term:
        if term.uses.isdisjoint(affected):
            return term
        if term not in done:
            spend(5)
            done[term] = rebuild(term)
        return done[term]

    def rebuild(term: Term) -> Term:
        if not term.args:
            return term
        op, first = term.op, visit(term.args[0])
        if first.constant and op is Op.CHOOSE:
            return visit(term.args[1 if first.value else 2])
        if op.info.binds and term.local.op is Op.VAR and (term.local in values or term.local in incoming):
            local = fresh(term.local.type)  # renamed, so that it is not replaced and captures no use in a new value
            return make(op, term.type, first, substitute(term.args[1], {**values, term.local: local}), payload=local)
        if op.info.binds and term.local in values:  # a LET of a MUTABLE, which shadows the one that is replaced
            others = {old: new for old, new in values.items() if old is not term.local}
            return make(op, term.type, first, substitute(term.args[1], others), payload=term.local)
        return make(op, term.type, first, *[visit(arg) for arg in term.args[1:]], payload=term.payload)

    return visit(term)


def walk(*roots: Term) -> Iterator[Term]:
    """Every term under the roots, once. The bodies of called functions are not entered."""
    seen, pending = set(roots), list(dict.fromkeys(roots))
    while pending:
        term = pending.pop()
        spend(1)
        yield term
        for arg in term.args:
            if arg not in seen:
                seen.add(arg)
                pending.append(arg)


def possible_bits(term: Term) -> int:
    """The mask of the members that a set may have at run time."""
    if term.cached_bits is None:
        term.cached_bits = _possible_bits(term) & full_mask(term.type)
    return term.cached_bits


def _possible_bits(term: Term) -> int:
    args = term.args
    match term.op:
        case Op.CONST:
            return int(term.value)
        case Op.UNION | Op.CHOOSE:
            return possible_bits(args[-2]) | possible_bits(args[-1])
        case Op.INTER:
            return possible_bits(args[0]) & possible_bits(args[1])
        case Op.MINUS:
            return possible_bits(args[0]) & ~(args[1].value if args[1].constant else 0)
        case Op.SHIFT:
            return shifted(possible_bits(args[0]), term.shifts)
        case Op.SLIDE | Op.FLOOD | Op.LET | Op.UNION_ALL | Op.GUARD:
            return possible_bits(args[1])
        case Op.LOOKUP:
            return operations.union(mask for mask in term.table.results if mask is not FAULT)
    return -1


def max_items(collection: Term) -> int:
    """The most items that a collection may have at run time."""
    if collection.constant:
        return types.size_of(collection.type, collection.value)
    if isinstance(collection.type, SetOf):
        return possible_bits(collection).bit_count()
    if collection.op is Op.RANGE:
        return int(max(0, collection.args[1].type.high - collection.args[0].type.low + 1))
    return types.max_items(collection.type)
