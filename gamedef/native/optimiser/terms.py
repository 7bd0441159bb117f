"""Terms: the optimiser's form of expressions and statements.

Equal terms are one object, and `make` simplifies each as it is built, by the rules that other modules register. So
putting a constant in place of a variable, with `substitute`, is all that partial evaluation takes.

A statement is a term whose type is None. Types have no words, a truth value is a number in 0..1, and a scalar's bounds
are as tight as its operands allow. The operators, with their arguments and after `;` their data:

    const(; value)  var  mutable  label           let(value, body; variable)  assign(value; mutable)
    seq(…)  choose(condition, then, otherwise)    block(body; label)  exit([value]; label)  while(condition, body)
    for any sum gather least greatest (source, body; variable): loops, of which all but `for` combine the body's values
    ways(source, body; variable): a `for` that is not charged to the budget    call(…; Routine)    hook(…; Hook)
    not and or  == <  + - * // % min max (in 64 bits)   fit(value): faults outside its type   guard(condition, value)
    lookup(key; Table)  slot(key; Scalar): a key's place in a range  rank(key; values): its place among values
    union inter minus  single(value)  span(first, last)  lowest highest (of a set; any value of the type if it is empty)
    spread(set; Moves)  slide(origin, through; Moves)  flood(seed, within; Moves)
    nonempty size contains tally item  make(…)  range(first, last)  convert  add remove (bag or list, other)
    present(bag)  members(list): the set of its values, which all fit    distinct(list): no repeats, nor `none`
    only(set): the member of a set that has at most one, or `none`
    between(least, most, leading indexes…; Variable): the places of the entries in that range, where `none` is lowest
    read(indexes…; Variable)  store(value, indexes…; Variable)  reset(; Variable)  repeats(; log, what it reads)
    holding(pieces; shared cells)  piece_at(cell; shared cells, the type of a set of cells)  pile(cell)
    put(piece, cells; shared cells)  take(piece, cell)  clear(cells)
    trial(effect, condition): whether the condition holds after the effect, which is then undone
"""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from itertools import count
from typing import Any, ParamSpec, TypeVar

from gamedef.dsl.ir import Missing
from gamedef.dsl.limits import BAG_COUNT
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf, Value, size_of

BOARD, LOG, OUTSIDE = "board", "log", "outside"  # what terms may use and write, besides variables and labels
FAULT = Missing.FAULT
BOOL = Scalar(None, 0, 1)
NO_VALUE = Scalar(None, 0, -1, True)
Moves = tuple[tuple[int, int], ...]  # pairs of a mask and the distance by which the bits in it move

LOOPS = frozenset({"for", "ways", "any", "sum", "gather", "least", "greatest"})
BINDERS = LOOPS | {"let"}
FREE_ROUNDS = 4_096  # a loop that cannot run more rounds than this is not worth charging to the budget
LONG_LOOP = 3_000  # instructions
TERM_WORK = 30  # units to make a term, where one is about a microsecond
LARGEST_MEASURED = 2_000  # beyond this, a size is only "very large"
_NOTHING: frozenset[Any] = frozenset()
_IMPURE = BINDERS | {"seq", "block", "while", "call", "trial"}
FAULTING = frozenset({"fit", "guard", "while", "trial", "take", "convert", "add", "remove", "hook"})
_SIZES = {"const": 0, "var": 0, "let": 0, "seq": 0, "slide": 12, "flood": 30, "piece_at": 8}
_LOOKS = frozenset({"item", "let", "seq", "choose"})  # take no longer for a long list
_COSTS = {"flood": 100, "repeats": 200, "//": 8, "%": 8, "rank": 50}


class TooLarge(Exception):
    """At this effort, compiling would take too long."""


@dataclass(frozen=True)
class Effort:
    """`inline` and `unroll` are the most terms that one such step may make."""

    inline: int
    unroll: int
    patience: int  # units of work, after which the optimiser gives up


@dataclass(frozen=True)
class Table:
    low: int
    values: tuple[Value, ...]  # any may be FAULT
    default: Value  # for `none`, and for a key outside

    def at(self, key: int | None) -> Value:
        return (
            self.default if key is None or not 0 <= key - self.low < len(self.values) else self.values[key - self.low]
        )


@dataclass(eq=False)
class Routine:
    """A function, with its copies for constant arguments."""

    parameters: tuple["Term", ...]
    body: "Term"
    copies: dict[tuple["Term | None", ...], "Routine"] = field(default_factory=dict)


class Term:
    """Never changed once built, but for what is worked out on demand."""

    __slots__ = (
        *("op", "type", "args", "data", "uses", "writes", "touches", "faults", "pure"),
        *("own_size", "size", "own_cost", "cost", "rounds", "simplest", "basis", "known"),
    )

    def __init__(self, op: str, type: Any, args: tuple["Term", ...], data: Any) -> None:
        self.op, self.type, self.args, self.data = op, type, args, data
        self.simplest: Term | None = None
        self.basis: Term | None = None  # see `tables.basis`
        self.known: int | None = None  # see `support`
        self.uses = self.writes = _NOTHING
        self.touches = _NOTHING  # `writes`, and what a trial writes and undoes
        self.faults: bool = op in FAULTING
        self.pure: bool = op not in _IMPURE  # may be worked out anywhere that what it uses is the same
        self.own_size: int = _own_size(self)
        self.size: int = self.own_size
        self.own_cost: int = (_COSTS.get(op) or self.size) + sum(_bulk(arg.type) for arg in args if op not in _LOOKS)
        if op == "distinct" or op == "remove" and isinstance(args[1].type, ListOf):
            self.own_cost *= 1 + _bulk(args[0].type)
        self.cost: int = self.own_cost  # roughly, the most instructions that run without a look at the clock
        self.rounds: int = 0  # the most loop rounds that it can run
        for arg in args:
            self.uses = self.uses | arg.uses if self.uses else arg.uses
            if arg.touches:
                self.writes, self.touches = self.writes | arg.writes, self.touches | arg.touches
            self.faults |= arg.faults
            self.pure &= arg.pure
            self.size += arg.size
            self.cost += arg.cost
            self.rounds += arg.rounds
        self._add_own_effects()
        self.pure = self.pure and not self.faults and not self.touches
        if self.pure and self.size > 32:  # shared parts are worked out once
            self._measure_shared()

    def _measure_shared(self) -> None:
        largest = max(self.args, key=lambda arg: arg.size, default=self)
        if largest.size > LARGEST_MEASURED:
            self.size, self.cost = largest.size + 1, min(self.cost, largest.cost + LARGEST_MEASURED)
        else:
            parts = list(walk(self))
            self.size, self.cost = sum([part.own_size for part in parts]), sum([part.own_cost for part in parts])

    def _add_own_effects(self) -> None:
        op, data = self.op, self.data
        if op in ("var", "mutable"):
            self.uses = frozenset({self})
        elif op in ("read", "between"):
            self.uses |= {data}
        elif op in ("holding", "piece_at", "pile"):
            self.uses |= {BOARD}
            self.faults |= op == "piece_at" and bool(data[0])
        elif op == "repeats":
            self.uses = frozenset({BOARD, LOG, *data[1]})
        elif op in ("assign", "store", "reset", "exit"):
            self._write(data)
        elif op in ("put", "take", "clear"):
            self._write(BOARD)
            self.faults |= op == "put" and bool(data)
        elif op == "hook":
            self._write(OUTSIDE)
        elif op == "lookup":
            self.faults |= data.default is FAULT or FAULT in data.values
        elif op == "trial":
            self.writes = _NOTHING
        elif op == "while":
            self.rounds += FREE_ROUNDS + 1
        elif op == "call":
            body = data.body
            self.uses |= body.uses.difference(data.parameters)
            self.writes, self.touches = self.writes | body.writes, self.touches | body.touches
            self.cost, self.rounds = self.cost + min(body.cost, 1 << 20), self.rounds + body.rounds + 1
            self.faults |= body.faults or self.rounds > FREE_ROUNDS
        if op in BINDERS or op == "block":
            inner, outer = self.args[-1], self.args[0] if op != "block" else None
            self.uses = inner.uses - {data} | (outer.uses if outer else _NOTHING)
            self.writes, self.touches = self.writes - {data}, self.touches - {data}
        if op in LOOPS:
            source, body = self.args
            self.rounds = source.rounds + most_items(source) * (1 + body.rounds)
            self.faults |= self.rounds > FREE_ROUNDS
            self.cost += 0 if self.is_long else most_items(source) * (body.cost + 3)

    def _write(self, target: Any) -> None:
        self.writes, self.touches = self.writes | {target}, self.touches | {target}

    @property
    def is_long(self) -> bool:
        """Whether a loop accounts for its running time round by round, and not as a part of what is around it."""
        return self.op == "while" or most_items(self.args[0]) * (self.args[1].cost + 3) > LONG_LOOP

    @property
    def constant(self) -> bool:
        return self.op == "const"

    def __repr__(self) -> str:
        if self.op in ("const", "var", "mutable", "label"):
            return f"{self.data}" if self.constant else f"{self.op}{self.data}"
        named = self.data if isinstance(self.data, Term) else getattr(self.data, "name", None)
        return f"{self.op}{f'[{named}]' if named else ''}({', '.join(map(repr, self.args))})"


def _own_size(term: Term) -> int:
    if term.op == "between":
        return int(4 + term.type.element.size // 2)
    if term.op == "holding":
        return min(32, support(term.args[0]).bit_count() * (1 if term.args[0].constant else 3))
    return 3 * min(len(term.data), 24) if term.op == "spread" else _SIZES.get(term.op, 1)


def _bulk(type: Any) -> int:
    if isinstance(type, ListOf):
        return min(type.longest, 4_096)
    return type.element.size // 64 if isinstance(type, SetOf | BagOf) else 0


Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Rule = Callable[[Term], Term | None]
_rules: dict[str, list[Rule]] = {}
_terms: dict[tuple[Any, ...], Term] = {}
_results: dict[tuple[Any, ...], Any] = {}
_efforts: list[Effort] = []
_spent = [0]
_numbers = count()
_lock = threading.RLock()


@contextmanager
def session(effort: Effort) -> Iterator[None]:
    """Terms are made inside a session, and are forgotten with it."""
    with _lock:
        _efforts.append(effort)
        _spent[0] = 0
        try:
            yield
        finally:
            _efforts.pop()
            _terms.clear()
            _results.clear()


def remembered(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Keeps the results of a function of terms for the session."""

    @wraps(function)
    def recall(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        key = (function, arguments, *keywords.items())
        if key not in _results:
            _results[key] = function(*arguments, **keywords)
        result: Result = _results[key]
        return result

    return recall


def effort() -> Effort:
    return _efforts[-1]


def spend(work: int) -> None:
    """Work is counted, not timed, so that a definition always compiles to the same code."""
    _spent[0] += work
    if _spent[0] > effort().patience:
        raise TooLarge


def rule(*ops: str) -> Callable[[Rule], Rule]:
    """Registers a rewrite, which gives a simpler term or None. It may miss a fault, and never adds one."""

    def register(function: Rule) -> Rule:
        for op in ops:
            _rules.setdefault(op, []).append(function)
        return function

    return register


def raw(op: str, type: Any, *args: Term, data: Any = None) -> Term:
    key = (op, type, args, data)
    term = _terms.get(key)
    if term is None:
        spend(TERM_WORK + len(args))
        term = _terms[key] = Term(op, type, args, data)
    return term


def make(op: str, type: Any, *args: Term, data: Any = None) -> Term:
    term = raw(op, type, *args, data=data)
    if term.simplest is None:
        term.simplest = term  # a rule that arrives here again has nothing to gain
        for rewrite in _rules.get(op, ()):
            if (simpler := rewrite(term)) is not None and simpler is not term:
                term.simplest = simpler
                break
    return term.simplest


def fresh(op: str, type: Any = None) -> Term:
    """A new `var`, `mutable` or `label`."""
    return raw(op, type, data=next(_numbers))


def const(type: Any, value: Value) -> Term:
    return scalar(value) if isinstance(type, Scalar) else raw("const", type, data=value)


def scalar(value: int | None) -> Term:
    if value is None:
        return raw("const", NO_VALUE)
    return raw("const", Scalar(None, int(value), int(value)), data=int(value))


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """The term with variables, or reads of the state that it does not write, replaced."""
    affected = frozenset().union(*(old.uses for old in values))
    incoming = frozenset().union(*(new.uses for new in values.values()))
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
        first = visit(term.args[0])
        if term.op == "choose" and first.constant:
            return visit(term.args[1 if first.data else 2])
        if term.op in BINDERS and term.data.op == "var" and (term.data in values or term.data in incoming):
            own = fresh("var", term.data.type)  # the same variable is bound again inside
            return make(term.op, term.type, first, substitute(term.args[1], {**values, term.data: own}), data=own)
        if term.op == "let" and term.data in values:
            others = {old: new for old, new in values.items() if old is not term.data}
            return make("let", term.type, first, substitute(term.args[1], others), data=term.data)
        return make(term.op, term.type, first, *[visit(arg) for arg in term.args[1:]], data=term.data)

    return visit(term)


def walk(*roots: Term) -> Iterator[Term]:
    """Every term under the roots, once. Routines are not entered."""
    seen, pending = set(roots), list(dict.fromkeys(roots))
    while pending:
        term = pending.pop()
        spend(1)
        yield term
        for arg in term.args:
            if arg not in seen:
                seen.add(arg)
                pending.append(arg)


def everything(type: SetOf) -> int:
    return (1 << type.element.size) - 1


def moved(mask: int, moves: Moves) -> int:
    reached = 0
    for part, distance in moves:
        reached |= (mask & part) << distance if distance >= 0 else (mask & part) >> -distance
    return reached


def support(term: Term) -> int:
    """The members that a set may have."""
    if term.known is None:
        term.known = _support(term) & everything(term.type)
    return term.known


def _support(term: Term) -> int:
    op, args = term.op, term.args
    if op == "const":
        return int(term.data)
    if op in ("union", "choose"):
        return support(args[-2]) | support(args[-1])
    if op == "inter":
        return support(args[0]) & support(args[1])
    if op == "minus":
        return support(args[0]) & ~(args[1].data if args[1].constant else 0)
    if op == "spread":
        return moved(support(args[0]), term.data)
    if op in ("slide", "flood", "let", "gather", "guard"):
        return support(args[1])
    if op == "lookup":
        members = 0
        for value in (*term.data.values, term.data.default):
            members |= 0 if value is FAULT else value
        return members
    return -1


def most_items(collection: Term) -> int:
    type = collection.type
    if collection.constant:
        return size_of(type, collection.data)
    if isinstance(type, SetOf):
        return support(collection).bit_count()
    if collection.op == "range":
        return int(max(0, collection.args[1].type.high - collection.args[0].type.low + 1))
    return int(type.longest if isinstance(type, ListOf) else type.element.size * BAG_COUNT)
