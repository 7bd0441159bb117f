"""Emits terms into one function, and tracks which values are already computed so that each is computed once."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import contextmanager

from gamedef.native.codegen import memory
from gamedef.native.codegen.builder import FALSE, TRUE, ZERO, Val, number
from gamedef.native.codegen.frame import FunctionFrame
from gamedef.native.codegen.memory import llvm_type
from gamedef.native.layout import size_in_bytes
from gamedef.native.optimiser.effort import spend
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import Location, Term

MAX_SPECULATED = 50  # instructions that are cheaper to run needlessly than to branch around
EmitFunction = Callable[["Emitter", Term], Val | None]  # gives a term's value; a truth value may come as an `i1`


class Emitter:
    """Emits a term by calling its operator's function in `dispatch`, which calls back here for the operands."""

    def __init__(self, frame: FunctionFrame, dispatch: Mapping[Op, EmitFunction]) -> None:
        self.frame, self.b, self.dispatch = frame, frame.b, dispatch
        self.locals: dict[Term, Val] = {}  # a VAR's value, or a MUTABLE's address
        self.exits: dict[Term, tuple[str, Val]] = {}  # for a BLOCK's label: its end, and the address of its value
        self.available: dict[Term, Val] = {}  # the values that are computed on every path to this point
        self.cached: dict[Term, tuple[Val, Val]] = {}  # the addresses of a run-time cache, and of its "valid" flag
        self.in_counted_loop = False  # whether the loop rounds here count against `limits.WORK`
        self.kept_hashes: dict[int, tuple[Term, Val]] = {}  # by log; see `log.keep_hashes`
        # These are for the writer of the function to set.
        self.on_yield: Callable[[Term], None]  # emits a YIELD
        self.needed_soon: set[Term] = set()  # cached terms that later code needs anyway, so they cost nothing now
        self.reuses_floods = False  # worthwhile only in a function that runs for many moves

    def cache(self, terms: Iterable[Term]) -> None:
        """Keeps the values of these terms at run time, until something that they read is written."""
        for term in terms:
            type = llvm_type(term.type)
            self.cached[term] = (self.b.slot(type, number(0, type)), self.b.slot("i1", FALSE))

    def emit(self, term: Term) -> Val:
        if term in self.available:
            return self.available[term]
        if term in self.cached:
            (address, valid), b = self.cached[term], self.b
            with b.when(b.invert(b.load("i1", valid))), self.scope():
                b.store(self._widened(self.dispatch[term.op](self, term) or ZERO), address)
                b.store(TRUE, valid)
            result = b.load(llvm_type(term.type), address)
        else:
            result = self.dispatch[term.op](self, term) or ZERO
        if term.type is not None and not term.writes and not term.constant:
            self.available[term] = result
        return result

    def _widened(self, value: Val) -> Val:
        return self.b.resize(value) if value.type == "i1" else value

    def value(self, term: Term) -> Val:
        """As `emit`, with a truth value as an `i64`."""
        return self._widened(self.emit(term))

    def values(self, terms: Iterable[Term]) -> list[Val]:
        return [self.value(term) for term in terms]

    def test(self, term: Term) -> Val:
        """As `emit`, with a truth value as an `i1`."""
        if term.constant:
            return TRUE if term.value else FALSE
        value = self.emit(term)
        return value if value.type == "i1" else self.b.compare("ne", value, 0)

    def snapshot(self, term: Term, changing: frozenset[Location]) -> Val:
        """As `value`, but a bag or a list is copied if writing those locations could change it."""
        value = self.value(term)
        if value.type != "ptr" or term.uses.isdisjoint(changing):
            return value
        copy = self.frame.allocate(size_in_bytes(term.type))
        memory.store(self.b, term.type, value, copy)
        return copy

    def begin_afresh(self, label: str) -> None:
        """Begins a block that can be reached from anywhere, so that no value is available in it."""
        self.b.begin(label)
        self.available = {}

    def forget(self, changed: Iterable[Location]) -> None:
        if changed := frozenset(changed):
            spend(len(self.available) // 8)
            self.available = {term: value for term, value in self.available.items() if term.uses.isdisjoint(changed)}

    def wrote(self, *changed: Location, still_valid: Container[Term] = ()) -> None:
        """Call after emitting a write, to invalidate the available and cached values that depend on it."""
        self.forget(changed)
        for term, (_, valid) in self.cached.items():
            if not term.uses.isdisjoint(changed) and term not in still_valid:
                self.b.store(FALSE, valid)

    @contextmanager
    def scope(self, writes: Iterable[Location] = ()) -> Iterator[None]:
        """Goes around code that may not run. The values computed in it are not available afterwards."""
        spend(len(self.available) // 50)
        outer, self.available = self.available, dict(self.available)
        yield
        self.available = outer
        self.forget(writes)

    def bind(self, local: Term, value: Val) -> None:
        self.locals[local] = value
        self.wrote(local)

    @contextmanager
    def binding(self, local: Term, value: Val) -> Iterator[None]:
        outer = self.locals.get(local)
        self.bind(local, value)
        yield
        if outer:
            self.bind(local, outer)
        else:
            del self.locals[local]
            self.forget((local,))

    def can_speculate(self, *terms: Term) -> bool:
        """Whether it is safe and cheap to compute the terms even where their values turn out not to be needed."""
        cost, seen, pending = 0, set(), list(terms)
        while pending and cost <= MAX_SPECULATED:
            term = pending.pop()
            if term not in seen and term not in self.available:
                if term in self.cached or not (term.pure or self._is_harmless(term)):
                    return False
                seen.add(term)
                cost += term.own_cost
                pending += term.args
        return cost <= MAX_SPECULATED

    def _is_harmless(self, term: Term) -> bool:
        """Whether the operator itself, leaving its operands aside, neither faults, writes nor loops."""
        if term.op is Op.LET:
            return term.local.op is Op.VAR and term.local not in self.locals
        return term.op.info.fold is not None and not term.own_faults and term.op is not Op.FLOOD
