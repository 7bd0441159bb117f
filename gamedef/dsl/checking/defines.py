"""Checks calls of `define`s. Each gets one typed copy for each list of argument types that it is called with."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.builders import function_of, reference
from gamedef.dsl.checking.builtins.board import as_one_or_set, as_piece, directions_argument
from gamedef.dsl.checking.builtins.table import BUILTINS, wrong_argument_count
from gamedef.dsl.checking.coercion import as_number, common_type, convert, unify
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.prelude import Define, Takes, prelude
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.statements import BodyChecker, always_returns
from gamedef.dsl.checking.type_errors import Operation, mismatch
from gamedef.dsl.checking.type_rules import innermost, is_nothing
from gamedef.dsl.diagnostics import Diagnostic, Mistake, each, mistake, with_errors_of
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_body
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, ListOf, Scalar, Type

T = TypeVar("T")
ArgumentTypes = tuple[Type, ...] | None  # None if unknown: then only errors that do not depend on them are found
CALL_SITE_NOTE = "in `"  # how the note that names a call's place begins


@dataclass
class TypedCopy:
    outcome: tuple[ir.Function, bool] | Mistake  # the function, and whether it takes `me`
    call_depth: int  # how deep the author's `define`s nest inside, this one included
    height: int  # how deep its expressions and blocks nest


class DefineChecker:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._copies: dict[tuple[Define, ArgumentTypes], TypedCopy] = {}
        self._copy_count = 0  # without the prelude's
        self._limit_passed_at: Span | None = None
        self._parsed: dict[Define, syntax.Block] = {}
        self._stack: list[tuple[object, str]] = []  # the callees being checked, each with its name for messages
        self._call_depth = 0  # the greatest so far inside the copy being checked

    def refuse_recursion(self, callee: object, name: str, span: Span) -> None:
        """A callee is a `define`, or an action that `can` asks about."""
        if (callee, name) in self._stack:
            cycle = [*(outer for _, outer in self._stack[self._stack.index((callee, name)) :]), name]
            help = "write a loop instead, or move the shared part into a `define` of its own"
            raise mistake("E202", f"`{name}` calls itself", span, help, [" → ".join(f"`{step}`" for step in cycle)])
        if len(self._stack) > 2 * limits.CALL_DEPTH:
            raise _too_deep(span)

    def check_callee(self, callee: object, name: str, check: Callable[[], T]) -> tuple[T | Mistake, int]:
        """Runs `check` with the callee on the stack. Returns its result or error, and how deep it nested."""
        nesting = self.context.nesting
        deepest, nesting.deepest = nesting.deepest, nesting.depth
        self._stack.append((callee, name))
        try:
            with nesting.deeper():
                outcome: T | Mistake = check()
        except Mistake as error:
            outcome = error
        finally:
            self._stack.pop()
        height, nesting.deepest = nesting.deepest - nesting.depth, max(deepest, nesting.deepest)
        return outcome, height

    @contextmanager
    def isolated(self) -> Iterator[None]:
        """Starts from an empty stack, and afterwards discards the typed copies that were made."""
        saved = self._copies, self._stack, self._call_depth, self._copy_count
        self._copies, self._stack = dict(self._copies), []
        try:
            yield
        finally:
            self._copies, self._stack, self._call_depth, self._copy_count = saved

    def check_if_unused(self, scope: Scope, define: Define) -> None:
        """Finds the errors in a `define` that nothing calls."""
        if define in self._parsed:
            return
        try:
            self._function(scope, define, None if define.signature.parameters else (), define.signature.name.span)
        except Mistake as error:
            if error.diagnostics:  # a parameter of unknown type raises one without any
                raise

    def call(self, scope: Scope, define: Define, trees: Sequence[syntax.Expression], span: Span) -> ir.Expression:
        parameters = define.signature.parameters
        if not sum(default is None for _, default in parameters) <= len(trees) <= len(parameters):
            signature = " ".join(define.signature.span.text.split())
            if not define.in_prelude and (define.name in prelude() or define.name in BUILTINS):
                help = f"call it as that, or rename it: it hides the built-in `{define.name}`"
                raise mistake("E303", f"`{define.name}` is your own `{signature}` here", span, help)
            raise wrong_argument_count(signature, len(trees), span)
        if define.in_prelude:
            arguments = each(partial(_prelude_argument, scope, tree, define, at) for at, tree in enumerate(trees))
        else:
            try:
                arguments = each(partial(scope.value_or_table, tree) for tree in trees)
            except Mistake as error:
                raise with_errors_of(error, partial(self._function, scope, define, None, span)) from None
        function, takes_me = self._function(scope, define, tuple(argument.type for argument in arguments), span)
        only = function.body[0] if len(function.body) == 1 else None
        if isinstance(only, ir.Return) and all(isinstance(value, ir.Const) for value in (only.value, *arguments)):
            assert only.value
            return replace(only.value, span=span)
        given = (replace(scope.me, span=span), *arguments) if takes_me else tuple(arguments)
        call = ir.Call(function.type or BOOL, function, given, span=span)
        return self.context.fold(call) if function.type else call

    def _function(self, caller: Scope, define: Define, types: ArgumentTypes, span: Span) -> tuple[ir.Function, bool]:
        """The typed copy for these argument types, which is made at its first use, and whether it takes `me`."""
        self.refuse_recursion(define, define.name, span)
        if (define, types) not in self._copies:
            if not define.in_prelude:
                self._count_copy(span)
            outer_depth, self._call_depth = self._call_depth, 0
            outcome, height = self.check_callee(define, define.name, partial(self._check_copy, caller, define, types))
            self._copies[define, types] = TypedCopy(outcome, self._call_depth + (not define.in_prelude), height)
            self._call_depth = outer_depth
        copy = self._copies[define, types]
        self._call_depth = max(self._call_depth, copy.call_depth)
        self.context.nesting.reserve(copy.height)
        if isinstance(copy.outcome, Mistake):
            raise Mistake(*(_with_call_site(error, define, types, span) for error in copy.outcome.diagnostics))
        if copy.call_depth > limits.CALL_DEPTH:
            raise _too_deep(span)
        return copy.outcome

    def _count_copy(self, span: Span) -> None:
        self._copy_count += 1
        if self._copy_count <= limits.TYPED_COPIES:
            return
        self._limit_passed_at = self._limit_passed_at or span
        if self._limit_passed_at is not span:
            raise Mistake
        message = f"the `define`s need more than {limits.TYPED_COPIES:,} typed copies"
        raise mistake("E503", message, span, "each list of argument types, bounds included, makes a copy: use fewer")

    def _check_copy(self, caller: Scope, define: Define, types: ArgumentTypes) -> tuple[ir.Function, bool]:
        me, scope = caller.for_function(define.in_prelude)
        parameters, defaults = [], []
        for at, (name, default) in enumerate(define.signature.parameters):
            if types is None:
                scope.locals[name.name] = None
            elif at < len(types):
                parameters.append(scope.bind(name.name, types[at]))
            else:
                assert default
                value = scope.value_or_table(default)
                defaults.append(ir.Assign(ir.Local(name.name, value.type), value))
                scope.locals[name.name] = value if isinstance(value, ir.Const) else reference(defaults[-1].local)
        if define not in self._parsed:
            self._parsed[define] = parse_body(define.body)
        trees = _as_statements(scope, self._parsed[define])
        body = BodyChecker(scope, trees, implicit_return=len(trees) == 1 and isinstance(trees[0], syntax.Evaluate))
        block = (*(assign for assign in defaults if not isinstance(assign.value, ir.Const)), *body.check())
        takes_me = any(isinstance(node, ir.Get) and node.local is me for node in ir.walk(*block))
        type = self._return_type(define, body, block)
        function = function_of(define.name, [me] * takes_me + parameters, block, type, define.signature.span)
        function.prelude = define.in_prelude
        return function, takes_me

    def _return_type(self, define: Define, body: BodyChecker, block: ir.Block) -> Type | None:
        """The common type of all that the body returns. Converts each returned value to it."""
        values = [statement.value for statement in body.returns if statement.value]
        if not values:
            return None
        bare = next((statement for statement in body.returns if statement.value is None), None)
        if bare or not always_returns(block):
            message = f"`{define.name}` returns a value on some paths, but not on all"
            span = bare.span if bare else define.signature.name.span
            raise mistake("E331", message, span, "end every path with a value, such as `return none`")
        if len({value.type for value in values}) > 1:
            values = [body.scope.table_as_keys(value) for value in values]
        values = unify(self.context, values, Operation.RETURN)
        for statement, value in zip(body.returns, values, strict=True):
            statement.value = value
        return common_type(self.context, values, Operation.RETURN)


def _as_statements(scope: Scope, trees: syntax.Block) -> syntax.Block:
    """A body `[a, b]` is parsed as a list of values. If `a` calls a procedure, it is a list of statements."""
    if len(trees) != 1 or not isinstance(trees[0], syntax.Evaluate) or not isinstance(trees[0].value, syntax.ListOf):
        return trees
    calls = trees[0].value.items
    if not calls or not isinstance(calls[0], syntax.Name | syntax.Call):
        return trees
    try:
        scope.unrestricted(calls[0])
    except Mistake as error:
        if any(found.code in ("E330", "E331") and found.span == calls[0].span for found in error.diagnostics):
            return tuple(syntax.Evaluate(call.span, call) for call in calls)
    return trees


def _with_call_site(error: Diagnostic, define: Define, types: ArgumentTypes, span: Span) -> Diagnostic:
    """Moves an error in the prelude to the author's call. A type error in an author's `define` gets a note of it."""
    if define.in_prelude:
        return replace(error, span=span, notes=()) if error.span.file is define.signature.span.file else error
    if types and error.code.startswith("E3") and not any(note.startswith(CALL_SITE_NOTE) for note in error.notes):
        return replace(error, notes=(*error.notes, f"{CALL_SITE_NOTE}{define.name}`, as called at {span}"))
    return error


def _prelude_argument(scope: Scope, tree: syntax.Expression, define: Define, at: int) -> ir.Expression:
    wanted, is_place = define.takes[at], define.takes[0] is Takes.LIST
    if wanted is Takes.DIRECTIONS:
        return directions_argument(scope, tree)
    context, value = scope.context, scope.value(tree)
    if wanted is Takes.NUMBER and is_place and innermost(value.type).words and not is_nothing(value.type):
        raise mismatch(value, "a place in the list", "places count from 0; to take out an item by its value, use `-`")
    if wanted is Takes.NUMBER:
        return as_number(context, value)
    if wanted is Takes.LIST:
        if not isinstance(value.type, ListOf):
            raise mismatch(value, "a list", "only a list has places; take an item out of a set or bag with `-`")
        return value
    if wanted is Takes.PIECE:
        return as_piece(context, value)
    scope.symbols.require_board(tree.span)
    cell = scope.symbols.cell_type
    if wanted is Takes.CELL:
        return convert(context, value, cell.or_none())
    if wanted is Takes.CELLS:
        return as_one_or_set(context, value, cell)
    if isinstance(value.type, ListOf):
        path = ListOf(replace(cell, optional=innermost(value.type).optional), value.type.longest)
    else:
        path = ListOf(cell.or_none(), 1) if isinstance(value.type, Scalar) else ListOf(cell, cell.size)
    return convert(context, value, path)


def _too_deep(span: Span) -> Mistake:
    message = f"`define`s call each other more than {limits.CALL_DEPTH} deep"
    return mistake("E502", message, span, "write some of them out in place")
