"""Replaces a loop that only moves pieces between shared cells, or adds to the entries of an array, with a table.

The loop is run at compile time for each value of the few small numbers that it depends on. A TALLY then changes all the
counts at once. The loop itself is kept for any case that the table lacks, and so for every fault.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod

from gamedef.dsl import ir
from gamedef.dsl.limits import BAG_COUNT
from gamedef.dsl.types import BagOf, Scalar, Value, bits, members
from gamedef.native.optimiser import build, tables
from gamedef.native.optimiser.effort import effort, has_spare_work, spend
from gamedef.native.optimiser.operators import Op, Region
from gamedef.native.optimiser.terms import Term, fresh, intern, memoised, scalar, substitute, walk
from gamedef.native.optimiser.values import FAULT, BoardCells, Tally

MIN_COUNTS, MAX_COUNTS = 4, 32  # shared cells, or entries of the array
MAX_CASES = 800
WINDOW = 24  # of a number with many values, the table has so many from 0 up
MAX_ROUNDS, MAX_SIZE, MAX_CHANGE = 64, 120, 127
MAX_WORK = 150_000
Target = ir.Variable | int  # an array, or a piece
Values = tuple[Value, ...]


class _Unsuitable(Exception):
    """The loop does something that a table cannot record."""


class _Missing(Exception):
    """In this case the loop faults or runs long."""


def with_tallies(term: Term, board: BoardCells, known: Mapping[Term, Term] | None = None) -> Term:
    """The statement with each such loop replaced. `known` has the values of mutable locals where it begins."""
    known = dict(known or {})
    if term.type is not None or not term.rounds or not effort().unroll:
        return term
    if term.op in (Op.FOR, Op.WHILE) and (tally := _tally(term, board, known)):
        return tally
    if term.op is Op.SEQ and (joined := _with_next_value(term, board, known)):
        return joined
    args: list[Term] = []
    for at, arg in enumerate(term.args):
        if term.op in (Op.FOR, Op.WHILE):
            known = {}
        elif term.op is Op.LET and at:
            known = {local: value for local, value in known.items() if term.local not in {local, *value.uses}}
            if term.local.op is Op.MUTABLE and term.args[0].pure and term.local not in term.args[0].uses:
                known[term.local] = term.args[0]
        args.append(with_tallies(arg, board, known))
        if term.op is Op.SEQ and len(args) > 1 and (joined := _with_store(*args[-2:])):
            args[-2:] = [joined]
        known = {local: value for local, value in known.items() if arg.writes.isdisjoint({local, *value.uses})}
    return term if tuple(args) == term.args else intern(term.op, None, *args, payload=term.payload)


def _with_store(store: Term, tally: Term) -> Term | None:
    """A TALLY that first does the store before it, since a vector load would wait for an entry that was just stored."""
    if store.op is not Op.STORE or tally.op is not Op.TALLY or store.writes != {tally.tally.target}:
        return None
    in_table, row, loop = tally.args
    if store.variable in in_table.uses | row.uses:
        return None
    table = replace(tally.tally, stores_first=True)
    return intern(Op.TALLY, None, in_table, row, intern(Op.SEQ, None, store, loop), payload=table)


def _with_next_value(sequence: Term, board: BoardCells, known: Mapping[Term, Term]) -> Term | None:
    """For a loop and then a `let` of a function of its locals, such as where it ended. The table gets that too."""
    loop, last = sequence.args[0], sequence.args[-1]
    if len(sequence.args) != 2 or loop.op not in (Op.FOR, Op.WHILE) or last.op is not Op.LET:
        return None
    value, kept = last.args[0], fresh(last.args[0].type, Op.MUTABLE)
    if not isinstance(value.type, Scalar) or not all(
        part.op.info.fold or part.constant or part in loop.writes for part in walk(value)
    ):
        return None
    if not (tally := _tally(loop, board, known, build.assign(kept, value))):
        return None
    rest = intern(Op.LET, None, kept, with_tallies(last.args[1], board), payload=last.local)
    return intern(Op.LET, None, scalar(0), intern(Op.SEQ, None, tally, rest), payload=kept)


def _tally(loop: Term, board: BoardCells, known: Mapping[Term, Term], after: Term | None = None) -> Term | None:
    changed = [local for local in loop.writes if isinstance(local, Term)]
    is_simple = all(local.op is Op.MUTABLE and isinstance(local.type, Scalar) for local in changed)
    if loop.size > MAX_SIZE or len(loop.writes) != len(changed) + 1 or not is_simple:
        return None
    if Region.BOARD in loop.writes and not board.shared or not has_spare_work():
        return None
    if loop.op is Op.FOR and isinstance(type := loop.args[0].type, BagOf) and type.element.size == 1:
        body = substitute(loop.args[1], {loop.local: scalar(type.element.low)})
        run = _Run(loop, build.size(loop.args[0]), body, sorted(changed, key=lambda local: local.serial), board)
    else:
        run = _Run(loop, loop.args[0], loop.args[1], sorted(changed, key=lambda local: local.serial), board)
    try:
        return run.tabulated(known, after)
    except _Unsuitable:
        return None


class _Run:
    """Runs one loop at compile time. `head` is its condition, its source or the number of its rounds."""

    def __init__(self, loop: Term, head: Term, body: Term, locals: list[Term], board: BoardCells) -> None:
        self.loop, self.head, self.body, self.locals, self.board = loop, head, body, locals, board
        self.target: Target | None = None
        self.inputs: dict[Term, None] = {}  # the values that a round reads, and that stay the same in all rounds
        self.values: dict[Term, Value] = {}
        self.change = 0  # 16 bits for each count's gains, and then for each one's losses
        self._rounds: dict[tuple[Values, Values, Value], tuple[Values, int]] = {}

    def tabulated(self, known: Mapping[Term, Term], after: Term | None) -> Term | None:
        own = {part.local for part in walk(self.loop) if part.op.info.binds} | self.loop.writes
        for part in (self.body, self.head) if self.loop.op is Op.WHILE else (self.body,):
            self._find_inputs(part, frozenset(own))
        ends = [] if self.loop.op is Op.WHILE else [*self.head.args] if self.head.op is Op.RANGE else [self.head]
        given = [*self.inputs, *(known.get(local, local) for local in self.locals), *ends]
        keys: dict[Term, None] = {}
        for term in given:
            keys |= dict.fromkeys(_keys(term))
        domains = [tables.domain(_window(key.type)) for key in keys]
        if not keys or not 0 < (cases := prod(map(len, domains))) <= MAX_CASES:
            return None
        columns = dict(zip(keys, zip(*product(*domains), strict=True), strict=True))
        evaluated = [tables.evaluate(term, dict(columns), cases) for term in given]
        results = [self._case(case) for case in zip(*evaluated, strict=True)]
        if self.target is None or not any(results):
            return None
        row, inside = scalar(0), []
        for key, domain in zip(keys, domains, strict=True):
            window = _window(key.type)
            position = tables.index(key, window.required()) if key.type.optional else build.sub(key, window.low)
            if window != key.type:
                inside += [build.less(scalar(-1), position), build.less(position, scalar(window.size))]
            row = build.add(build.mul(row, len(domain)), position)
        table = self._table(self.target, results)
        if isinstance(self.target, int):
            table = replace(table, emptied=self._emptied(table, columns))
        if not after:
            return intern(Op.TALLY, None, build.all_of(*inside), row, self.loop, payload=table)
        known_cases = [at for at in range(cases) if table.known[at]]
        finals = {local: [values[at] for at in known_cases] for local, values in table.finals}
        values = dict(zip(known_cases, tables.evaluate(after.args[0], dict(finals), len(known_cases)), strict=True))
        column = tuple(0 if values.get(at, FAULT) is FAULT else values[at] for at in range(cases))
        is_known = tuple(values.get(at, FAULT) is not FAULT for at in range(cases))
        table = replace(table, known=is_known, finals=(*table.finals, (after.local, column)))
        return intern(Op.TALLY, None, build.all_of(*inside), row, intern(Op.SEQ, None, self.loop, after), payload=table)

    def _emptied(self, table: Tally, columns: Mapping[Term, Sequence[Value]]) -> tuple[int, ...] | None:
        """For `Tally.emptied`. The size of a pile is a piece's count if the game has no other piece."""
        sizes: list[dict[Value, Value]] = [{} for _ in table.known]  # by case, then by cell
        for key, values in columns.items():
            if key.op is not Op.SIZE or (pile := key.args[0]).op is not Op.PILE or pile.type.element.size != 1:
                continue
            if pile.args[0].constant or tables.table_key(pile.args[0]) in columns:
                cells = tables.evaluate(pile.args[0], dict(columns), len(sizes))
                for by_cell, cell, size in zip(sizes, cells, values, strict=True):
                    by_cell[cell] = size
        emptied = []
        for by_cell, gains, losses in zip(sizes, table.gains, table.losses, strict=True):
            changes = [change for change in zip(bits(self.board.shared), gains, losses, strict=True) if change[2]]
            if any(by_cell.get(cell, 0) < loss for cell, _, loss in changes):
                return None
            emptied.append(sum(1 << cell for cell, gain, loss in changes if by_cell[cell] + gain == loss))
        return tuple(emptied)

    def _table(self, target: Target, results: list[tuple[Values, int] | None]) -> Tally:
        if isinstance(target, ir.Variable):
            counts, bounds = target.entries, build.term_type(target.type)
        else:
            counts, bounds = self.board.shared.bit_count(), Scalar(None, 0, BAG_COUNT)
        states, changes = zip(*(result or ((0,) * len(self.locals), 0) for result in results), strict=True)
        rows = [change.to_bytes(4 * MAX_COUNTS, "little")[::2] for change in changes]
        gains, losses = (tuple(row[start : start + counts] for row in rows) for start in (0, MAX_COUNTS))
        finals = tuple(zip(self.locals, zip(*states, strict=True), strict=True))
        return Tally(target, bounds, gains, losses, tuple(map(bool, results)), None, finals)

    def _find_inputs(self, term: Term, own: frozenset[object]) -> None:
        spend(1)
        if term.op is Op.STORE:
            parts = term.args[1:]
        elif term.type is not None and term.uses.isdisjoint(own):
            self.inputs |= {} if term.constant else {term: None}
            return
        elif term.op.info.fold or term.op in _STATEMENTS or term.op in (Op.VAR, Op.MUTABLE):
            parts = term.args
        else:
            raise _Unsuitable
        for part in parts:
            self._find_inputs(part, own)

    def _case(self, case: Values) -> tuple[Values, int] | None:
        """The locals' final values and the change in the counts, or None if the table is to lack this case."""
        if FAULT in case:
            return None
        inputs, rest = case[: len(self.inputs)], case[len(self.inputs) :]
        state, ends, total = rest[: len(self.locals)], rest[len(self.locals) :], 0
        items: range | list[Value]
        if self.loop.op is Op.WHILE:
            items = [None] * MAX_ROUNDS
        elif self.head.op is Op.RANGE:
            items = range(ends[0], ends[1] + 1)
        elif isinstance(self.head.type, Scalar):
            items = [None] * min(ends[0], MAX_ROUNDS + 1)
        else:
            items = list(members(self.head.type, ends[0]))
        if len(items) > MAX_ROUNDS:
            return None
        is_read = self.loop.op is Op.FOR and self.loop.local in self.body.uses
        spend(len(items) // 4)
        try:
            for item in items:
                key = (inputs, state, item if is_read else None)
                state, change = self._rounds.get(key) or self._rounds.setdefault(key, self._round(*key))
                if change < 0:
                    break
                total += change
            else:
                if self.loop.op is Op.WHILE:
                    return None
        except _Missing:
            return None
        return None if total & _TOO_MUCH else (state, total)

    def _round(self, inputs: Values, state: Values, item: Value) -> tuple[Values, int]:
        """The locals after one round, and the change in the counts, which is -1 if a `while` ends instead."""
        spend(self.body.size)
        if len(self._rounds) * self.body.size > MAX_WORK:
            raise _Unsuitable
        self.values = dict(zip((*self.inputs, *self.locals), (*inputs, *state), strict=True))
        self.change = 0
        if self.loop.op is Op.FOR:
            self.values[self.loop.local] = item
        elif not self._value(self.head):
            return state, -1
        self._value(self.body)
        if self.change & _TOO_MUCH:
            raise _Missing
        return tuple(self.values[local] for local in self.locals), self.change

    def _value(self, term: Term) -> Value:
        op, args = term.op, term.args
        if term.constant:
            return term.value
        if term in self.values:
            return self.values[term]
        if op is Op.CHOOSE:
            return self._value(args[1] if self._value(args[0]) else args[2])
        if op in (Op.AND, Op.OR):
            return int((all if op is Op.AND else any)(map(self._value, args)))
        if op is Op.LET or op is Op.ASSIGN:
            self.values[term.local] = self._value(args[0])
            return self._value(args[1]) if op is Op.LET else None
        if op is Op.STORE:
            self._add_to_entry(term)
            return None
        operands = [self._value(arg) for arg in args]
        if op is Op.SEQ:
            return operands[-1] if operands else None
        if op is Op.PUT or op is Op.TAKE:
            self._add_to_piles(term, *operands)
            return None
        if (value := term.evaluator()(*operands)) is FAULT:
            raise _Missing
        return value

    def _add_to_piles(self, term: Term, piece: int | None, where: int | None) -> None:
        shared = self.board.shared
        if piece is None or where is None or (cells := where if term.op is Op.PUT else 1 << where) & ~shared:
            raise _Missing
        for cell in bits(cells):
            self._add(piece, shared.bit_count(), (shared & (1 << cell) - 1).bit_count(), 1 if term.op is Op.PUT else -1)

    def _add_to_entry(self, store: Term) -> None:
        (value, *indexes), variable, at = store.args, store.variable, 0
        for bounds, index in zip(variable.per, map(self._value, indexes), strict=True):
            at = at * bounds.size + index - bounds.low
        self._add(variable, variable.entries, at, _increment(value, build.read(variable, *indexes)))

    def _add(self, target: Target, counts: int, at: int, amount: int) -> None:
        if self.target not in (None, target) or not MIN_COUNTS <= counts <= MAX_COUNTS or abs(amount) > MAX_CHANGE:
            raise _Unsuitable
        self.target = target
        self.change += abs(amount) << 16 * (at + MAX_COUNTS * (amount < 0))


_STATEMENTS = (Op.SEQ, Op.LET, Op.ASSIGN, Op.PUT, Op.TAKE)
_TOO_MUCH = sum(0xFFFF - MAX_CHANGE << 16 * at for at in range(2 * MAX_COUNTS))


def _keys(term: Term) -> list[Term]:
    """The scalars from which the term is computed."""
    if term.constant:
        return []
    key = tables.table_key(term)
    if isinstance(key.type, Scalar) and key.pure:
        return [key]
    if not key.op.info.fold:
        raise _Unsuitable
    return [found for arg in key.args for found in _keys(arg)]


def _window(type: Scalar) -> Scalar:
    """The values of a key that the table has."""
    return (
        type
        if type.size <= MAX_COUNTS + 1
        else Scalar(None, max(0, type.low), min(type.high, max(0, type.low) + WINDOW - 1))
    )


@memoised
def _increment(value: Term, old: Term) -> int:
    """What a value adds to an entry's old one. It must fault only where the sum does not fit the entry."""
    if not isinstance(old.type, Scalar) or old.type.optional:
        raise _Unsuitable
    if tables.is_function_of(old, value):
        pairs = list(zip(old.type.values, tables.values_by(old, value), strict=True))
        amount = next((new - was for was, new in pairs if new is not FAULT), 0)
        if all(new == (was + amount if old.type.holds(was + amount) else FAULT) for was, new in pairs):
            return int(amount)
    elif value.op is Op.NARROW and (total := value.args[0]).op in (Op.ADD, Op.SUB):
        left, right = total.args
        if left is old and right.constant and value is build.convert(old.type, total):
            return int(right.value) * (1 if total.op is Op.ADD else -1)
    raise _Unsuitable
