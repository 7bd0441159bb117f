"""Translates the checked program's expressions and statements (`dsl/ir.py`) to terms."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from math import prod
from typing import Any

from gamedef.dsl import ir, limits
from gamedef.dsl.program import Program
from gamedef.dsl.types import INT, TRUTH, BagOf, Scalar, SetOf
from gamedef.native.optimiser import build, tables
from gamedef.native.optimiser.actions import ActionTerms, ParameterTerms, has_move
from gamedef.native.optimiser.build import WIDE_INT, as_set, term_type
from gamedef.native.optimiser.effort import TooLarge
from gamedef.native.optimiser.intrinsics import BoardIntrinsics
from gamedef.native.optimiser.loops import neutral
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import BOOL, LogRead, Term, TermFunction, const, fresh, make, scalar
from gamedef.native.optimiser.values import BoardCells, DenseTable

MAX_TABLE_ENTRIES = 1 << 21
_ARITHMETIC = {"+": Op.ADD, "-": Op.SUB, "*": Op.MUL, "//": Op.DIV, "%": Op.MOD, "min": Op.MIN, "max": Op.MAX}
_ON_SETS = {"|": Op.UNION, "&": Op.INTER, "-": Op.MINUS}
_ON_BAGS_AND_LISTS = {"+": Op.INSERT, "-": Op.REMOVE}
Axis = Scalar | tuple[int, ...]  # of one key of a table: the range of its values, or the values if they are sparse


class TermTranslator:
    def __init__(self, program: Program, all_variables: bool) -> None:
        self.program = program
        self.all_variables = all_variables  # whether to keep stores to the variables that the rules never read
        self.intrinsics = BoardIntrinsics(program.board)
        self.cells = self.intrinsics.cells
        self.board = BoardCells(self.cells, program.board.shared)
        self.pieces = SetOf(Scalar(None, 0, len(program.pieces) - 1))
        self.locals: dict[ir.Local, Term] = {}
        self._functions: dict[ir.Function | ir.Action, TermFunction] = {}
        self._actions: dict[ir.Action, ActionTerms] = {}
        self._legalities: dict[ir.Action, ActionTerms] = {}
        self._tables: dict[ir.LookupTable, tuple[list[Axis], DenseTable]] = {}
        self._break_labels: list[Term] = []
        self._return_labels: list[Term] = []
        steps = {(cell, at): to for at, targets in enumerate(program.board.steps) for cell, to in enumerate(targets)}
        self._step_table = ir.LookupTable("step", (), self.cells.element.or_none(), steps, None)

    def term(self, node: ir.Expression) -> Term:
        type = term_type(node.type)
        match node:
            case ir.Const():
                return const(type, node.value)
            case ir.Get():
                return self.locals[node.local]
            case ir.Read():
                return build.read(node.variable, *self.terms(*node.indexes))
            case ir.Let():
                return self.block(node.assignments, node.body)
            case ir.Convert():
                return build.convert(type, self.term(node.value))
            case ir.Truth():
                return self._truth(node.value)
            case ir.Not():
                return build.negate(self.term(node.value))
            case ir.Logic():
                return make(Op.AND if node.operator == "and" else Op.OR, BOOL, *self.terms(*node.operands))
            case ir.Choose():
                return build.choose(*self.terms(node.condition, node.then, node.otherwise))
            case ir.Arithmetic():
                return _arithmetic(_ARITHMETIC[node.operator], type, *self.terms(node.left, node.right))
            case ir.Compare():
                return _compare(node.operator, *self.terms(node.left, node.right))
            case ir.Make():
                items = self.terms(*node.items)
                return build.set_of(type, items) if isinstance(type, SetOf) else make(Op.MAKE, type, *items)
            case ir.Range():
                return make(Op.RANGE, type, *self.terms(node.first, node.last))
            case ir.Combine():
                op = (_ON_SETS if isinstance(type, SetOf) else _ON_BAGS_AND_LISTS)[node.operator]
                return make(op, type, *self.terms(node.left, node.right))
            case ir.Size():
                return build.size(self.term(node.collection))
            case ir.Contains():
                return build.contains(*self.terms(node.collection, node.value))
            case ir.BagCount():
                return make(Op.BAG_COUNT, Scalar(None, 0, limits.BAG_COUNT), *self.terms(node.bag, node.value))
            case ir.Item():
                return make(Op.ITEM, type, *self.terms(node.list, node.index))
            case ir.Reduce():
                return self._reduce(node, type)
            case ir.Lookup():
                return self._lookup(node.table, type, self.terms(*node.keys))
            case ir.Step():
                return self._step(type, self.terms(node.origin, node.direction))
            case ir.Around():
                return self.intrinsics.around(self.term(node.origin))
            case ir.Call():
                return self._call(node.function, self.terms(*node.arguments))
            case ir.Holding():
                return make(Op.HOLDING, self.cells, as_set(self.pieces, self.term(node.pieces)), payload=self.board)
            case ir.PieceAt():
                return make(Op.PIECE_AT, self.pieces.element.or_none(), self.term(node.cell), payload=self.board)
            case ir.Pile():
                return build.convert(type, make(Op.PILE, BagOf(self.pieces.element), self.term(node.cell)))
            case ir.Can():
                return self._can(node)
            case ir.Repeats():
                log = LogRead(node.log, (self.program.next, *self.program.logs[node.log]))
                return make(Op.REPEATS, Scalar(None, 0, limits.INT_MAX), payload=log)
        raise NotImplementedError(node)

    def terms(self, *nodes: ir.Expression) -> list[Term]:
        return [self.term(node) for node in nodes]

    def statement(self, node: ir.Statement) -> Term:
        match node:
            case ir.Assign():
                return build.assign(self.locals[node.local], self.term(node.value))
            case ir.Store(variable=variable):
                operands = self.terms(node.value, *node.indexes)
                if self.all_variables or variable.needed:
                    return make(Op.STORE, None, *operands, payload=variable)
                # The author's own expressions are still evaluated, since they may fault.
                return build.seq(*operands, build.nothing()) if variable.role == "state" else build.nothing()
            case ir.Reset(variable=variable):
                if not (self.all_variables or variable.needed):
                    return build.nothing()
                if variable.per:
                    return make(Op.RESET, None, payload=variable)
                return make(Op.STORE, None, const(term_type(variable.type), variable.start), payload=variable)
            case ir.If():
                result = self.block(node.otherwise)
                for condition, body in reversed(node.branches):
                    result = build.choose(self.term(condition), self.block(body), result)
                return result
            case ir.For():
                source = self.term(node.source)
                local = self._bind(node.local, source.type.element)
                return self._breakable(node.body, partial(build.loop, Op.FOR, None, local, source))
            case ir.While():
                return self._breakable(node.body, lambda body: make(Op.WHILE, None, self.term(node.condition), body))
            case ir.Break():
                return make(Op.EXIT, None, payload=self._break_labels[-1])
            case ir.Return():
                value = self.terms(node.value) if node.value else []
                return make(Op.EXIT, None, *value, payload=self._return_labels[-1])
            case ir.Do():
                return build.seq(self.term(node.call), build.nothing())
            case ir.Put():
                cells = as_set(self.cells, self.term(node.where))
                return make(Op.PUT, None, self.term(node.piece), cells, payload=self.board)
            case ir.Take():
                return make(Op.TAKE, None, *self.terms(node.piece, node.cell))
            case ir.Clear():
                return make(Op.CLEAR, None, as_set(self.cells, self.term(node.where)))
        raise NotImplementedError(node)

    def block(self, statements: Sequence[ir.Statement], result: ir.Expression | None = None) -> Term:
        """The first assignment to a local becomes a LET around the rest of the block."""
        parts: list[tuple[Term | None, Term]] = []
        declared = []
        for statement in statements:
            if isinstance(statement, ir.Assign) and statement.local not in self.locals:
                local, value = statement.local, self.term(statement.value)
                declared.append(local)
                if local.reassigned:
                    self.locals[local] = fresh(term_type(local.type), Op.MUTABLE)
                elif value.constant or value.op is Op.VAR:
                    self.locals[local] = value
                    continue
                else:
                    self.locals[local] = fresh(value.type)
                parts.append((self.locals[local], value))
            else:
                parts.append((None, self.statement(statement)))
        rest = [self.term(result) if result else build.nothing()]
        for bound, term in reversed(parts):
            rest = [build.let(bound, term, build.seq(*reversed(rest)))] if bound else [*rest, term]
        for local in declared:
            del self.locals[local]
        return build.seq(*reversed(rest))

    def action(self, action: ir.Action) -> ActionTerms:
        """Its `me` and parameters stay bound afterwards, because an offer's `record` reads them."""
        if action not in self._actions:
            found = self._legality(action)
            self.locals.update(
                zip((action.me, *(each.local for each in action.fields)), (found.me, *found.locals), strict=True)
            )
            effect = found.effect if action.ensure else self.block(action.effect)
            weight = self.term(action.weight) if action.weight else None
            several = action.selection if len(action.parameters) == 1 else None
            subsets_of = self.term(several.source) if several and isinstance(several.source.type, SetOf) else None
            self._actions[action] = replace(found, effect=effect, weight=weight, subsets_of=subsets_of)
        return self._actions[action]

    def _legality(self, action: ir.Action) -> ActionTerms:
        """The action with its effect only if `ensure` needs it. Any other effect may use `can` on its own action."""
        if action not in self._legalities:
            me = self._bind(action.me, term_type(self.program.player_type))
            parameters = []
            for binding in action.fields:
                source = self.term(binding.source)
                local = self._bind(binding.local, source.type.element.required())
                parameters.append(ParameterTerms(local, source, self._conditions(binding.filters)))
            when, ensure = self._conditions(action.when), self.term(action.ensure) if action.ensure else None
            effect = self.block(action.effect if ensure else ())
            self._legalities[action] = ActionTerms(action.index, me, tuple(parameters), when, effect, ensure)
        return self._legalities[action]

    def _bind(self, local: ir.Local, type: Any) -> Term:
        self.locals[local] = fresh(type)
        return self.locals[local]

    def _conditions(self, nodes: Sequence[ir.Expression]) -> tuple[Term, ...]:
        return build.conjuncts(build.all_of(*self.terms(*nodes)))

    def _breakable(self, statements: ir.Block, loop: Callable[[Term], Term]) -> Term:
        self._break_labels.append(fresh(None, Op.LABEL))
        body = self.block(statements)
        return make(Op.BLOCK, None, loop(body), payload=self._break_labels.pop())

    def _truth(self, node: ir.Expression) -> Term:
        value = self.term(node)
        if not isinstance(node.type, Scalar):
            return build.nonempty(value)
        if node.type.words and node.type.words is not TRUTH:
            return build.differs(value, None)
        local = fresh(value.type)
        return build.let(local, value, build.all_of(build.differs(local, None), build.differs(local, 0)))

    def _reduce(self, node: ir.Reduce, type: Any) -> Term:
        operator, levels = node.operator, []
        for binding in node.bindings:
            source = self.term(binding.source)
            levels.append((self._bind(binding.local, source.type.element), source, self._conditions(binding.filters)))
        element = scalar(1) if operator == "count" else self.term(node.element)

        def loops(op: Op, type: Any, body: Term) -> Term:
            for local, source, filters in reversed(levels):
                filtered = build.choose(build.all_of(*filters), body, neutral(op, type))
                body = build.loop(op, type, local, source, filtered)
            return body

        if operator == "any":
            return loops(Op.ANY, BOOL, element)
        if operator == "all":
            return build.negate(loops(Op.ANY, BOOL, build.negate(element)))
        if operator in ("count", "sum"):
            return build.convert(INT, loops(Op.SUM, WIDE_INT, element))
        if operator in ("min", "max"):
            extreme = loops(Op.LEAST if operator == "min" else Op.GREATEST, type.or_none(), element)
            return extreme if type.optional else build.convert(type, extreme)  # its users do not expect `none`
        if operator in ("set", "union"):
            return loops(Op.UNION_ALL, type, as_set(type, element))
        if operator == "first":
            label = fresh(None, Op.LABEL)
            search = loops(Op.FOR, None, make(Op.EXIT, None, element, payload=label))
            return make(Op.BLOCK, type, build.seq(search, build.empty(type)), payload=label)
        result = fresh(type, Op.MUTABLE)
        if operator in ("bag", "list"):
            rounds = loops(Op.FOR, None, build.assign(result, make(Op.INSERT, type, result, element)))
        else:  # `best`
            greatest, score = fresh(WIDE_INT, Op.MUTABLE), fresh(element.type)
            candidate = build.single(type, levels[0][0])
            unless_better = build.choose(build.less(score, greatest), result, build.union(result, candidate))
            update = build.seq(
                build.assign(result, build.choose(build.less(greatest, score), candidate, unless_better)),
                build.assign(greatest, build.arithmetic(Op.MAX, greatest, score)),
            )
            rounds = build.let(greatest, scalar(WIDE_INT.low), loops(Op.FOR, None, build.let(score, element, update)))
        return build.let(result, build.empty(type), build.seq(rounds, result))

    def _lookup(self, table: ir.LookupTable, type: Any, keys: list[Term]) -> Term:
        if table not in self._tables:
            self._tables[table] = _dense(table, len(keys))
        axes, dense = self._tables[table]
        at = scalar(0)
        for key, axis in zip(keys, axes, strict=True):
            if not isinstance(axis, Scalar):
                key = make(Op.RANK, Scalar(None, 0, len(axis) - 1, True), key, payload=axis)
                axis = Scalar(None, 0, len(axis) - 1)
            if len(keys) == 1:
                return make(Op.LOOKUP, type, key, payload=DenseTable(axis.low, dense.values[:-1], dense.default))
            at = build.add(build.mul(at, axis.size + 1), tables.index(key, axis))
        if isinstance(type, Scalar) and not type.optional and dense.default is None:  # no key reaches a `none`
            dense = DenseTable(0, tuple(type.low if value is None else value for value in dense.values), type.low)
        return make(Op.LOOKUP, type, at, payload=dense)

    def _step(self, type: Any, operands: list[Term]) -> Term:
        if isinstance(type, Scalar):
            return self._lookup(self._step_table, self._step_table.type, operands)
        stepped = _evaluated_once(operands, lambda locals: self.intrinsics.step(*locals))
        assert stepped
        return stepped

    def _call(self, function: ir.Function, arguments: list[Term]) -> Term:
        if function.prelude and (intrinsic := _evaluated_once(arguments, partial(self.intrinsics.call, function))):
            return intrinsic
        if function not in self._functions:
            self._functions[function] = self._function(function)
        return make(Op.CALL, term_type(function.type), *arguments, payload=self._functions[function])

    def _function(self, function: ir.Function) -> TermFunction:
        parameters = tuple(self._bind(local, term_type(local.type)) for local in function.parameters)
        type = term_type(function.type)
        self._return_labels.append(fresh(None, Op.LABEL))
        body = self.block(function.body)
        if type is not None:  # every path returns, so this value is never reached
            body = build.seq(body, scalar(type.low) if isinstance(type, Scalar) and type.size else build.empty(type))
        return TermFunction(parameters, make(Op.BLOCK, type, body, payload=self._return_labels.pop()))

    def _can(self, node: ir.Can) -> Term:
        if node.action not in self._functions:
            outer = dict(self.locals)  # the lab's copies of an action have the same locals
            action = self._legality(node.action)
            self.locals |= outer
            self._functions[node.action] = TermFunction((action.me,), has_move(action))
        return make(Op.CALL, BOOL, self.term(node.player), payload=self._functions[node.action])


def _arithmetic(op: Op, type: Scalar, left: Term, right: Term) -> Term:
    if op in (Op.DIV, Op.MOD) and right.type.holds(0):
        divisor = fresh(right.type)
        right = build.let(divisor, right, build.guard(build.differs(divisor, 0), divisor))
    return make(op, type, left, right) if type.bounded else build.convert(INT, build.arithmetic(op, left, right))


def _compare(operator: str, left: Term, right: Term) -> Term:
    if operator in ("==", "!="):
        test = build.equal(left, right)
    else:
        test = build.less(left, right) if operator in ("<", ">=") else build.less(right, left)
    return build.negate(test) if operator in ("!=", "<=", ">=") else test


def _evaluated_once(values: list[Term], use: Callable[[list[Term]], Term | None]) -> Term | None:
    """Gives `use` a local for each value, so that it is evaluated once however often the result mentions it."""
    locals = [value if value.constant else fresh(value.type) for value in values]
    result = use(locals)
    for local, value in reversed(list(zip(locals, values, strict=True))):
        result = result and (result if local is value else build.let(local, value, result))
    return result


def _dense(table: ir.LookupTable, key_count: int) -> tuple[list[Axis], DenseTable]:
    """The table as one flat array. Each axis has one more position, at its end, for every key that it lacks."""
    axes: list[Axis] = []
    positions = []
    for at in range(key_count):
        values = sorted({key[at] for key in table.entries}) or [0]
        is_dense = values[-1] - values[0] < max(4 * len(values), tables.MAX_KEYS)
        axes.append(Scalar(None, values[0], values[-1]) if is_dense else tuple(values))
        positions.append([*(range(values[0], values[-1] + 1) if is_dense else values), None])
    if prod(map(len, positions)) > MAX_TABLE_ENTRIES:
        raise TooLarge
    entries = tuple(table.entries.get(key, table.default) for key in product(*positions))
    return axes, DenseTable(0, entries, table.default)
