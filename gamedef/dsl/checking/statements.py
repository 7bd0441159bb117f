"""Checks statements, and infers the types of their locals."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from gamedef.dsl import ir, limits
from gamedef.dsl.checking import operators
from gamedef.dsl.checking.builders import loop_over, membership_check, reference
from gamedef.dsl.checking.builtins.table import BUILTINS, Builtin
from gamedef.dsl.checking.coercion import adapt, as_set, convert
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.expressions import indexed_variable, invoke, read_variable
from gamedef.dsl.checking.names import resolve
from gamedef.dsl.checking.prelude import Define
from gamedef.dsl.checking.routine_errors import only_a_phase_runs, written_routines
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.symbols import Kind
from gamedef.dsl.checking.type_errors import mismatch
from gamedef.dsl.checking.type_rules import innermost, is_number, join, member_type
from gamedef.dsl.diagnostics import Mistake, each, gather, mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, BagOf, ListOf, Scalar, SetOf, Type, describe

MAX_PASSES = 40
Statements = list[ir.Statement]


def as_stored(context: Context, variable: ir.Variable, value: ir.Expression) -> ir.Expression:
    """Converts a value to a variable's type. Where the type has gaps, play checks that it is not in one."""
    type, purpose = variable.type, f"be stored in `{variable.name}`"
    if adapt(context, value, innermost(type).words) is None:
        raise mismatch(value, type, f"`{variable.name}` holds {describe(type)}")
    value = convert(context, value, type, purpose)
    if (allowed := context.state.allowed_values.get(variable)) is None:
        return value
    table = membership_check(allowed, innermost(type).required(), purpose)
    local = ir.Local("value", value.type)
    whole = ir.Get(value.type, local, span=value.span)
    binding, item = loop_over(as_set(context, whole))
    listed = ir.Compare(BOOL, "==", ir.Lookup(table.type, table, (item,), span=value.span), item)
    # An engine may skip work whose result is unused. Branching on the look-up makes sure that its fault happens.
    checked = ir.Choose(type, ir.Reduce(BOOL, "all", (binding,), listed), whole, ir.Const(type, variable.start))
    return context.fold(ir.Let(type, (ir.Assign(local, value),), checked, span=value.span))


def _assigned_names(statement: syntax.Statement) -> set[str]:
    """The names from outside a statement that it assigns."""
    if isinstance(statement, syntax.Assign):
        return {statement.target.name} if isinstance(statement.target, syntax.Name) else set()
    blocks = [statement.body] if isinstance(statement, syntax.For | syntax.While) else []
    if isinstance(statement, syntax.If):
        blocks = [*(body for _, body in statement.branches), statement.otherwise]
    found: set[str] = set()
    for block in blocks:
        hidden: set[str] = set()
        for inner in block:
            found |= _assigned_names(inner) - hidden
            if isinstance(inner, syntax.Let):
                hidden.add(inner.name.name)
    return found


def _blocks_of(statement: ir.If) -> list[ir.Block]:
    return [*(body for _, body in statement.branches), statement.otherwise]


def _may_break(statement: ir.Statement) -> bool:
    if isinstance(statement, ir.If):
        return any(_may_break(inner) for block in _blocks_of(statement) for inner in block)
    return isinstance(statement, ir.Break)


def always_returns(block: ir.Block) -> bool:
    def returns(statement: ir.Statement) -> bool:
        if isinstance(statement, ir.If):
            return all(map(always_returns, _blocks_of(statement)))
        if isinstance(statement, ir.While) and isinstance(statement.condition, ir.Const):
            return bool(statement.condition.value) and not any(map(_may_break, statement.body))
        return isinstance(statement, ir.Return)

    return any(map(returns, block))


class BodyChecker:
    """Checks one `do`, or the body of one typed copy of a `define`.

    A local's type must cover all that is assigned to it. When an assignment widens it, the body is checked again.
    """

    def __init__(self, scope: Scope, trees: syntax.Block, implicit_return: bool = False) -> None:
        self.scope, self.context, self.trees = scope, scope.context, trees
        self._implicit_return = implicit_return  # the body is one bare expression, which it returns
        self.returns: list[ir.Return] = []
        self._widened: dict[syntax.Let, Type] = {}
        self._lets: dict[ir.Local, tuple[syntax.Let, ir.Expression]] = {}  # each with its first value
        self._grown: syntax.Let | None = None  # one whose type grew in this pass
        self._loop_depth = 0

    def check(self) -> ir.Block:
        for _ in range(MAX_PASSES):
            self._grown, self.returns = None, []
            try:
                block = self._block(self.scope, self.trees)
            except Mistake:
                if not self._grown:
                    raise
            if not self._grown:
                return block
        assert self._grown
        name = self._grown.name
        message = f"the members of `{name.name}` keep growing, so they have no bounds"
        raise mistake("E310", message, name.span, "clamp them with `min` and `max`")

    def _block(self, outer: Scope, trees: syntax.Block) -> ir.Block:
        scope, assigned = outer.nested(), set[str]()
        reassigned = []  # for each statement, last first: whether it is a `let` that a later one assigns
        for tree in reversed(trees):
            reassigned.append(isinstance(tree, syntax.Let) and tree.name.name in assigned)
            if isinstance(tree, syntax.Let):
                assigned.discard(tree.name.name)
            assigned |= _assigned_names(tree)
        with self.context.nesting.deeper():
            parts = each(partial(self._statement, scope, tree, reassigned.pop()) for tree in trees)
        for tree, part in zip(trees, parts, strict=True):
            for statement in part:
                statement.span = tree.span
        return tuple(statement for part in parts for statement in part)

    def _statement(self, scope: Scope, tree: syntax.Statement, reassigned: bool) -> Statements:
        match tree:
            case syntax.Let():
                return self._let(scope, tree, reassigned)
            case syntax.Assign():
                return self._assign(scope, tree)
            case syntax.If():
                return self._if(scope, tree)
            case syntax.For():
                inner = scope.nested()
                (local, source), body = self._loop(partial(inner.bind_loop, tree), inner, tree.body)
                return [ir.For(local, source, body)]
            case syntax.While():
                return [ir.While(*self._loop(partial(scope.condition, tree.condition), scope, tree.body))]
            case syntax.Break():
                if not self._loop_depth:
                    raise mistake("E334", "`break` is outside any loop", tree.span, "write `return` to leave the block")
                return [ir.Break()]
            case syntax.Return():
                before, value = self._right_side(scope, tree.value) if tree.value else ([], None)
                return self._return(before, value)
        assert isinstance(tree, syntax.Evaluate)
        try:
            return self._evaluate(scope, tree)
        except Mistake as error:
            raise _routine_as_statement(scope, tree.value, error) or error from None

    def _value_or_call(self, scope: Scope, tree: syntax.Expression) -> ir.Expression | ir.Statement:
        called = isinstance(tree, syntax.Name) and isinstance(resolve(scope, tree), Define | Builtin)
        if isinstance(tree, syntax.Call) or called and isinstance(tree, syntax.Name):
            return replace(invoke(scope, tree), span=tree.span)
        return scope.value_or_table(tree)

    def _right_side(self, scope: Scope, tree: syntax.Expression) -> tuple[Statements, ir.Expression]:
        """A value that may come from a procedure, and the statements that get it."""
        result = self._value_or_call(scope, tree)
        if isinstance(result, ir.Expression):
            return [], result
        assert isinstance(tree, syntax.Name | syntax.Call)
        if not isinstance(result, ir.Do) or result.call.function.type is None:
            name = tree.name if isinstance(tree, syntax.Name) else tree.function.name
            raise mistake("E331", f"`{name}` gives no value", tree.span, "call it as a statement of its own")
        return _into_local(result.call, tree.span)

    def _let(self, scope: Scope, tree: syntax.Let, reassigned: bool) -> Statements:
        name = tree.name.name
        try:
            before, value = self._right_side(scope, tree.value)
        except Mistake:
            scope.locals[name] = None
            raise
        if not reassigned and isinstance(value, ir.Const):
            scope.locals[name] = value
            return before
        type = value.type
        if reassigned:
            type = self._widened.get(tree, type)
            type = _unbounded(join(type, (adapt(self.context, value, innermost(type).words) or value).type) or type)
        local = ir.Local(name, type, reassigned)
        self._lets[local] = tree, value
        scope.locals[name] = reference(local)
        return [*before, ir.Assign(local, convert(self.context, value, type))]

    def _assign(self, scope: Scope, tree: syntax.Assign) -> Statements:
        target, (before, value) = gather(
            partial(self._target, scope, tree.target), partial(self._right_side, scope, tree.value)
        )
        target = replace(target, span=tree.target.span)
        value = scope.table_as_keys(value)
        if tree.operator != "=":
            value = replace(operators.binary(self.context, tree.operator[0], target, value, tree.span), span=tree.span)
        if isinstance(target, ir.Read):
            return [*before, ir.Store(target.variable, target.indexes, as_stored(self.context, target.variable, value))]
        return [*before, ir.Assign(target.local, self._widen_to_hold(target.local, value))]

    def _widen_to_hold(self, local: ir.Local, value: ir.Expression) -> ir.Expression:
        """The value in the local's type. If that is too narrow, records a wider one and abandons this pass."""
        tree, start = self._lets[local]
        current = self._widened.get(tree, local.type)
        if adapted := adapt(self.context, value, innermost(current).words):
            value = adapted
        elif innermost(current).words is innermost(start.type).words or innermost(current).size == 0:
            # The first value may be the one to adapt, as in `let r = 2` and then `r = queen`.
            current = (adapt(self.context, start, innermost(value.type).words) or start).type
            current = (join(local.type, current) or current) if innermost(local.type).size == 0 else current
        wider = join(current, value.type)
        if wider is None:
            help = f"`{local.name}` began as {describe(local.type)}; use another `let` for this"
            raise mismatch(value, local.type, help)
        if isinstance(wider, ListOf) and isinstance(current, ListOf) and tree in self._widened:
            # A list that grows for a second time goes straight to the limit, so that the passes end.
            wider = replace(wider, longest=limits.VALUES) if wider.longest > current.longest else wider
        if isinstance(wider, SetOf | BagOf):
            wider = replace(wider, element=member_type(wider.element, value.span))
        if _unbounded(wider) != local.type:
            self._widened[tree], self._grown = _unbounded(wider), tree
            raise Mistake
        return convert(self.context, value, local.type)

    def _target(self, scope: Scope, tree: syntax.Expression) -> ir.Read | ir.Get:
        variable, indexes = indexed_variable(scope, tree)
        if variable and not (isinstance(variable.type, ListOf) and len(indexes) > len(variable.per)):
            return read_variable(scope, variable, indexes, tree.span)
        if not isinstance(tree, syntax.Name):
            scope.unrestricted(tree)
            help = "only locals and state can; a table is constant, and a list changes with `+=` and `-=`"
            if isinstance(tree, syntax.Attribute):
                help = "change the board with `put`, `take` and `clear`, and keep other facts in state `per: cell`"
            raise mistake("E333", f"`{tree.span.text}` cannot be assigned", tree.span, help)
        meaning, name = resolve(scope, tree), tree.name
        if isinstance(meaning, ir.Get) and meaning.local in self._lets:
            return meaning
        if meaning is BUILTINS["next"]:
            return self.context.state.read(self.context.state.next)
        if name in scope.locals:
            description, help = "a parameter or a loop's variable", f"copy it first: `let {name} = {name}`"
        elif name in scope.symbols.names:
            description, help = scope.symbols.names[name].description, "declare what changes during play under `state`"
        else:
            description = "a cell" if scope.symbols.cell_named(name) else "built in"
            means_next = name in ("me", "active")
            help = "assign `next` to say who has the next turn" if means_next else "start a local with `let`"
        raise mistake("E333", f"`{name}` is {description}, so it cannot be assigned", tree.span, help)

    def _if(self, scope: Scope, tree: syntax.If) -> Statements:
        jobs: list[Callable[[], Any]] = []
        for condition, body in tree.branches:
            jobs += [partial(scope.condition, condition), partial(self._block, scope, body)]
        *parts, otherwise = gather(*jobs, partial(self._block, scope, tree.otherwise))
        return [ir.If(tuple(zip(parts[::2], parts[1::2], strict=True)), otherwise)]

    def _loop(self, head: Callable[[], Any], scope: Scope, body: syntax.Block) -> list[Any]:
        self._loop_depth += 1
        try:
            return gather(head, partial(self._block, scope, body))
        finally:
            self._loop_depth -= 1

    def _return(self, before: Statements, value: ir.Expression | None) -> Statements:
        self.returns.append(ir.Return(value))
        return [*before, self.returns[-1]]

    def _evaluate(self, scope: Scope, tree: syntax.Evaluate) -> Statements:
        result = self._value_or_call(scope, tree.value)
        if self._implicit_return and isinstance(result, ir.Expression):
            return self._return([], result)
        if self._implicit_return and isinstance(result, ir.Do) and result.call.function.type:
            return self._return(*_into_local(result.call, tree.span))
        if isinstance(result, ir.Statement):
            return [result]
        help = "assign it, or write `return` before it"
        if isinstance(tree.value, syntax.Comparison) and tree.value.operator == "==":
            help = "write `=` to assign"
        raise mistake("E335", "this value is worked out and then not used", tree.span, help)


def _routine_as_statement(scope: Scope, tree: syntax.Expression, error: Mistake) -> Mistake | None:
    """The error for a routine that is called like a procedure. Its name may be a card's or a built-in's too."""
    name, arguments = (tree.function, tree.arguments) if isinstance(tree, syntax.Call) else (tree, ())
    if not isinstance(name, syntax.Name) or scope.symbols.kind_of(name.name) is Kind.DEFINE or scope.in_prelude:
        return None
    parameters, codes = written_routines(scope.context).get(name.name), {found.code for found in error.diagnostics}
    if parameters is not None and (codes & {"E335", "E433"} or "E303" in codes and len(parameters) == len(arguments)):
        return only_a_phase_runs(name.name, tree.span)
    return None


def _into_local(call: ir.Call, span: Span) -> tuple[Statements, ir.Expression]:
    """A call that changes the state must be the whole value of an assignment, so its result goes through a local."""
    local = ir.Local("result", call.type)
    return [ir.Assign(local, call)], ir.Get(local.type, local, span=span)


def _unbounded(type: Type) -> Type:
    """A number that is assigned again loses its bounds."""
    return replace(INT, optional=type.optional) if isinstance(type, Scalar) and is_number(type) else type
