"""From the checked program's expressions and statements to terms."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from math import prod
from typing import Any

from gamedef.dsl import ir, limits
from gamedef.dsl.program import Program
from gamedef.dsl.types import TRUTH, BagOf, Scalar, SetOf
from gamedef.native.optimiser import forms, tables
from gamedef.native.optimiser.actions import Action, Parameter, has_move
from gamedef.native.optimiser.forms import WHOLE, shape
from gamedef.native.optimiser.intrinsics import Geometry, as_set
from gamedef.native.optimiser.loops import neutral
from gamedef.native.optimiser.terms import BOOL, Routine, Table, Term, TooLarge, const, fresh, make, scalar

INT = Scalar(None, limits.INT_MIN, limits.INT_MAX)
LARGEST_TABLE = 1 << 21


class Translator:
    def __init__(self, program: Program, everything: bool) -> None:
        self.program = program
        self.everything = everything  # whether to keep up the variables that the rules never read
        self.geometry = Geometry(program.board)
        self.cells = self.geometry.cells
        self.pieces = SetOf(Scalar(None, 0, len(program.pieces) - 1))
        self.locals: dict[ir.Local, Term] = {}
        self._routines: dict[ir.Function | ir.Action, Routine] = {}
        self._actions: dict[ir.Action, Action] = {}
        self._legalities: dict[ir.Action, Action] = {}
        self._tables: dict[ir.Table, tuple[list[Scalar | tuple[int, ...]], Table]] = {}
        self._loop_ends: list[Term] = []
        self._function_ends: list[Term] = []
        board = program.board
        steps = {(cell, at): target for at, targets in enumerate(board.steps) for cell, target in enumerate(targets)}
        self._steps = ir.Table("step", (), self.cells.element.or_none(), dict(steps.items()), None)

    def term(self, node: ir.Node) -> Term:
        build: Callable[[Any], Term] = getattr(self, "_" + type(node).__name__.lower())
        return build(node)

    def terms(self, nodes: Sequence[ir.Node]) -> list[Term]:
        return [self.term(node) for node in nodes]

    def block(self, statements: Sequence[ir.Statement], result: ir.Expression | None = None) -> Term:
        parts: list[tuple[Term | None, Term]] = []
        declared = []
        for statement in statements:
            if isinstance(statement, ir.Assign) and statement.local not in self.locals:
                local, value = statement.local, self.term(statement.value)
                declared.append(local)
                if local.reassigned:
                    self.locals[local] = fresh("mutable", shape(local.type))
                elif value.constant or value.op == "var":
                    self.locals[local] = value
                    continue
                else:
                    self.locals[local] = fresh("var", value.type)
                parts.append((self.locals[local], value))
            else:
                parts.append((None, self.term(statement)))
        rest = [self.term(result) if result else forms.nothing()]
        for variable, term in reversed(parts):
            rest = [forms.let(variable, term, forms.seq(*reversed(rest)))] if variable else [*rest, term]
        for local in declared:
            del self.locals[local]
        return forms.seq(*reversed(rest))

    def action(self, action: ir.Action) -> Action:
        """Its locals stay bound, for what an offer records."""
        if action not in self._actions:
            found = self._legality(action)
            self._actions[action] = found if action.ensure else replace(found, effect=self.block(action.effect))
        return self._actions[action]

    def _legality(self, action: ir.Action) -> Action:
        """It has its effect only if `ensure` needs it, since any other effect may ask `can` of its own action."""
        if action not in self._legalities:
            me = self._bind(action.me, shape(self.program.player_type))
            parameters = []
            for binding in action.parameters:
                source = self.term(binding.source)
                variable = self._bind(binding.local, source.type.element.required())
                parameters.append(Parameter(variable, source, self._conditions(binding.filters)))
            when, ensure = self._conditions(action.when), self.term(action.ensure) if action.ensure else None
            effect = self.block(action.effect if ensure else ())
            self._legalities[action] = Action(action.index, me, tuple(parameters), when, effect, ensure)
        return self._legalities[action]

    def _bind(self, local: ir.Local, type: Any) -> Term:
        variable = self.locals[local] = fresh("var", type)
        return variable

    def _conditions(self, nodes: Sequence[ir.Expression]) -> tuple[Term, ...]:
        return forms.conjuncts(forms.every(*self.terms(nodes)))

    def _holding_values(self, values: list[Term], use: Callable[[list[Term]], Term | None]) -> Term | None:
        """Works each value out once, however often `use` mentions it."""
        held = [value if value.constant else fresh("var", value.type) for value in values]
        result = use(held)
        for variable, value in reversed(list(zip(held, values, strict=True))):
            result = result and (result if variable is value else forms.let(variable, value, result))
        return result

    # Expressions

    def _const(self, node: ir.Const) -> Term:
        return const(shape(node.type), node.value)

    def _get(self, node: ir.Get) -> Term:
        return self.locals[node.local]

    def _let(self, node: ir.Let) -> Term:
        return self.block(node.assignments, node.body)

    def _convert(self, node: ir.Convert) -> Term:
        return forms.convert(shape(node.type), self.term(node.value))

    def _truth(self, node: ir.Truth) -> Term:
        value, type = self.term(node.value), node.value.type
        if not isinstance(type, Scalar):
            return forms.nonempty(value)
        if type.words and type.words is not TRUTH:
            return forms.is_some(value)
        held = fresh("var", value.type)
        return forms.let(held, value, forms.every(forms.is_some(held), forms.negate(forms.equal(held, scalar(0)))))

    def _not(self, node: ir.Not) -> Term:
        return forms.negate(self.term(node.value))

    def _logic(self, node: ir.Logic) -> Term:
        return make(node.operator, BOOL, *self.terms(node.operands))

    def _choose(self, node: ir.Choose) -> Term:
        return forms.choose(*self.terms((node.condition, node.then, node.otherwise)))

    def _arithmetic(self, node: ir.Arithmetic) -> Term:
        left, right = self.terms((node.left, node.right))
        if node.operator in ("//", "%") and right.type.holds(0):
            divisor = fresh("var", right.type)
            right = forms.let(divisor, right, forms.guard(forms.negate(forms.equal(divisor, scalar(0))), divisor))
        type = shape(node.type)
        if type.bounded:
            return make(node.operator, type, left, right)
        result = forms.calculate(node.operator, left, right)
        return forms.convert(INT, result)

    def _compare(self, node: ir.Compare) -> Term:
        left, right = self.terms((node.left, node.right))
        if node.operator in ("==", "!="):
            test = forms.equal(left, right)
        else:
            test = forms.less(left, right) if node.operator in ("<", ">=") else forms.less(right, left)
        return forms.negate(test) if node.operator in ("!=", "<=", ">=") else test

    def _make(self, node: ir.Make) -> Term:
        type, items = shape(node.type), self.terms(node.items)
        if isinstance(type, SetOf):
            return forms.union(forms.empty(type), *(forms.single(type, item) for item in items))
        return make("make", type, *items)

    def _range(self, node: ir.Range) -> Term:
        return make("range", shape(node.type), *self.terms((node.first, node.last)))

    def _combine(self, node: ir.Combine) -> Term:
        names = (
            {"|": "union", "&": "inter", "-": "minus"} if isinstance(node.type, SetOf) else {"+": "add", "-": "remove"}
        )
        return make(names[node.operator], shape(node.type), *self.terms((node.left, node.right)))

    def _size(self, node: ir.Size) -> Term:
        return forms.size(self.term(node.collection))

    def _contains(self, node: ir.Contains) -> Term:
        return forms.contains(*self.terms((node.collection, node.value)))

    def _tally(self, node: ir.Tally) -> Term:
        return make("tally", Scalar(None, 0, limits.BAG_COUNT), *self.terms((node.bag, node.value)))

    def _item(self, node: ir.Item) -> Term:
        return make("item", shape(node.type), *self.terms((node.list, node.index)))

    def _reduce(self, node: ir.Reduce) -> Term:
        type, operator = shape(node.type), node.operator
        levels = []
        for binding in node.bindings:
            source = self.term(binding.source)
            levels.append((self._bind(binding.local, source.type.element), source, self._conditions(binding.filters)))
        element = scalar(1) if operator == "count" else self.term(node.element)

        def nest(op: str, type: Any, body: Term) -> Term:
            for variable, source, filters in reversed(levels):
                body = forms.loop(
                    op, type, variable, source, forms.choose(forms.every(*filters), body, neutral(op, type))
                )
            return body

        if operator in ("any", "all"):
            return (
                nest("any", BOOL, element)
                if operator == "any"
                else forms.negate(nest("any", BOOL, forms.negate(element)))
            )
        if operator in ("count", "sum"):
            return forms.convert(INT, nest("sum", WHOLE, element))
        if operator in ("min", "max"):
            return nest("least" if operator == "min" else "greatest", type.or_none(), element)
        if operator in ("set", "union"):
            return nest("gather", type, as_set(type, element))
        if operator == "first":
            end = fresh("label")
            found = nest("for", None, make("exit", None, element, data=end))
            return make("block", type, forms.seq(found, forms.empty(type)), data=end)
        result = fresh("mutable", type)
        if operator == "bag":
            rounds = nest("for", None, forms.assign(result, make("add", type, result, element)))
        else:
            greatest, key = fresh("mutable", WHOLE), fresh("var", element.type)
            one = forms.single(type, levels[0][0])
            tied = forms.choose(forms.less(key, greatest), result, forms.union(result, one))
            update = forms.seq(
                forms.assign(result, forms.choose(forms.less(greatest, key), one, tied)),
                forms.assign(greatest, forms.calculate("max", greatest, key)),
            )
            rounds = forms.let(greatest, scalar(WHOLE.low), nest("for", None, forms.let(key, element, update)))
        return forms.let(result, forms.empty(type), forms.seq(rounds, result))

    def _lookup(self, node: ir.Lookup) -> Term:
        return self._look_up(node.table, shape(node.type), self.terms(node.keys))

    def _look_up(self, table: ir.Table, type: Any, keys: list[Term]) -> Term:
        if table not in self._tables:
            self._tables[table] = _dense(table, len(keys))
        axes, dense = self._tables[table]
        at = scalar(0)
        for key, axis in zip(keys, axes, strict=True):
            if not isinstance(axis, Scalar):
                key, axis = (
                    make("rank", Scalar(None, 0, len(axis) - 1, True), key, data=axis),
                    Scalar(None, 0, len(axis) - 1),
                )
            if len(keys) == 1:
                return make("lookup", type, key, data=Table(axis.low, dense.values[:-1], dense.default))
            at = forms.calculate("+", forms.calculate("*", at, axis.size + 1), tables.slot(key, axis))
        return make("lookup", type, at, data=dense)

    def _step(self, node: ir.Step) -> Term:
        operands = self.terms((node.origin, node.direction))
        if isinstance(node.type, Scalar):
            return self._look_up(self._steps, self._steps.type, operands)
        stepped = self._holding_values(operands, lambda held: self.geometry.step(*held))
        assert stepped
        return stepped

    def _around(self, node: ir.Around) -> Term:
        return self.geometry.around(self.term(node.origin))

    def _call(self, node: ir.Call) -> Term:
        function, arguments = node.function, self.terms(node.arguments)
        intrinsic = partial(self.geometry.intrinsic, function)
        if function.prelude and (found := self._holding_values(arguments, intrinsic)):
            return found
        if function not in self._routines:
            self._routines[function] = self._routine(function)
        return make("call", shape(function.type), *arguments, data=self._routines[function])

    def _routine(self, function: ir.Function) -> Routine:
        parameters = tuple(self._bind(local, shape(local.type)) for local in function.parameters)
        end, type = fresh("label"), shape(function.type)
        self._function_ends.append(end)
        body = self.block(function.body)
        self._function_ends.pop()
        if type is not None:  # every path returns, so this value is never reached
            body = forms.seq(body, scalar(type.low) if isinstance(type, Scalar) and type.size else forms.empty(type))
        return Routine(parameters, make("block", type, body, data=end))

    def _read(self, node: ir.Read) -> Term:
        return self.read(node.variable, *self.terms(node.indexes))

    def read(self, variable: ir.Variable, *indexes: Term) -> Term:
        return make("read", shape(variable.type), *indexes, data=variable)

    def _holding(self, node: ir.Holding) -> Term:
        return make("holding", self.cells, as_set(self.pieces, self.term(node.pieces)), data=self.program.board.shared)

    def _pieceat(self, node: ir.PieceAt) -> Term:
        facts = (self.program.board.shared, self.cells)
        return make("piece_at", self.pieces.element.or_none(), self.term(node.cell), data=facts)

    def _pile(self, node: ir.Pile) -> Term:
        return forms.convert(shape(node.type), make("pile", BagOf(self.pieces.element), self.term(node.cell)))

    def _can(self, node: ir.Can) -> Term:
        if node.action not in self._routines:
            action = self._legality(node.action)
            self._routines[node.action] = Routine((action.me,), has_move(action))
        return make("call", BOOL, self.term(node.player), data=self._routines[node.action])

    def _repeats(self, node: ir.Repeats) -> Term:
        compared = (self.program.next, *self.program.logs[node.log])
        return make("repeats", Scalar(None, 0, limits.INT_MAX), data=(node.log, compared))

    # Statements

    def _assign(self, node: ir.Assign) -> Term:
        return forms.assign(self.locals[node.local], self.term(node.value))

    def _store(self, node: ir.Store) -> Term:
        operands = self.terms((node.value, *node.indexes))
        if not (self.everything or node.variable.needed):
            return forms.seq(*operands, forms.nothing()) if node.variable.role == "state" else forms.nothing()
        return make("store", None, *operands, data=node.variable)

    def _reset(self, node: ir.Reset) -> Term:
        variable = node.variable
        if not (self.everything or variable.needed):
            return forms.nothing()
        if not variable.per:
            return make("store", None, const(shape(variable.type), variable.start), data=variable)
        return make("reset", None, data=variable)

    def _if(self, node: ir.If) -> Term:
        result = self.block(node.otherwise)
        for condition, body in reversed(node.branches):
            result = forms.choose(self.term(condition), self.block(body), result)
        return result

    def _for(self, node: ir.For) -> Term:
        source = self.term(node.source)
        variable = self._bind(node.local, source.type.element)
        return self._breakable(node.body, lambda body: forms.loop("for", None, variable, source, body))

    def _while(self, node: ir.While) -> Term:
        return self._breakable(node.body, lambda body: make("while", None, self.term(node.condition), body))

    def _breakable(self, statements: ir.Block, loop: Callable[[Term], Term]) -> Term:
        self._loop_ends.append(fresh("label"))
        body = self.block(statements)
        return make("block", None, loop(body), data=self._loop_ends.pop())

    def _break(self, node: ir.Break) -> Term:
        return make("exit", None, data=self._loop_ends[-1])

    def _return(self, node: ir.Return) -> Term:
        return make("exit", None, *self.terms([node.value] if node.value else []), data=self._function_ends[-1])

    def _do(self, node: ir.Do) -> Term:
        return forms.seq(self.term(node.call), forms.nothing())

    def _put(self, node: ir.Put) -> Term:
        cells = as_set(self.cells, self.term(node.where))
        return make("put", None, self.term(node.piece), cells, data=self.program.board.shared)

    def _take(self, node: ir.Take) -> Term:
        return make("take", None, *self.terms((node.piece, node.cell)))

    def _clear(self, node: ir.Clear) -> Term:
        return make("clear", None, as_set(self.cells, self.term(node.where)))


def _dense(table: ir.Table, keys: int) -> tuple[list[Scalar | tuple[int, ...]], Table]:
    """For each key its range, or its values if they lie far apart; and the entries, with a place for any other key."""
    axes: list[Scalar | tuple[int, ...]] = []
    places = []
    for at in range(keys):
        values = sorted({key[at] for key in table.entries}) or [0]
        close = values[-1] - values[0] < max(4 * len(values), tables.SMALL)
        axes.append(Scalar(None, values[0], values[-1]) if close else tuple(values))
        places.append([*(range(values[0], values[-1] + 1) if close else values), None])
    if prod(map(len, places)) > LARGEST_TABLE:
        raise TooLarge
    entries: dict[Any, Any] = table.entries
    return axes, Table(0, tuple(entries.get(key, table.default) for key in product(*places)), table.default)
