"""`define`s and the prelude: one typed copy for each list of argument types."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from gamedef.dsl import ir, limits
from gamedef.dsl.checking import builtins
from gamedef.dsl.checking.coercion import as_number, common, convert, innermost, unify
from gamedef.dsl.checking.context import Context, despite, each, entries, items, part, text_of
from gamedef.dsl.checking.names import BUILTINS, Define
from gamedef.dsl.checking.scope import Scope, reference
from gamedef.dsl.checking.statements import Body, Formula, always_returns
from gamedef.dsl.diagnostics import Diagnostic, Mistake, mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_body, parse_signature
from gamedef.dsl.reading.yaml_text import parse_yaml
from gamedef.dsl.source import SourceFile, Span
from gamedef.dsl.types import BOOL, ListOf, Scalar, Type

Types = tuple[Type, ...] | None  # None where the arguments are unknown, and only their independent mistakes are sought


@cache
def _prelude() -> dict[str, Define]:
    text = (Path(__file__).parent.parent / "prelude.yaml").read_text(encoding="utf-8")
    root = parse_yaml(SourceFile("<prelude>", text), [])
    found = {}
    for entry in entries(part(root, "define")):
        signature = parse_signature(entry.key)
        takes = tuple(map(text_of, items(part(root, "takes", signature.name.name))))
        found[signature.name.name] = Define(signature, entry.value, takes)
    return found


@dataclass
class Copy:
    outcome: ir.Function | Mistake
    uses_me: bool = False
    calls: int = 0  # how deep the author's `define`s nest inside, this one included
    height: int = 0  # how deep its expressions and blocks nest


def function_of(
    name: str, parameters: Sequence[ir.Local], body: ir.Block, type: Type | None, span: Span
) -> ir.Function:
    nodes = list(ir.walk(*body))
    reads = any(isinstance(n, ir.Reading) or isinstance(n, ir.Call) and n.function.reads_state for n in nodes)
    writes = any(map(ir.writes, nodes))
    return ir.Function(name, tuple(parameters), body, type, reads or writes, writes, span=span)


class Defines:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.copies: dict[tuple[Define, Types], Copy] = {}
        self._bodies: dict[Define, syntax.Block] = {}
        self._stack: list[tuple[object, str]] = []
        self._authors_copies = 0
        self._below = 0  # the deepest calls seen under the copy being checked

    @property
    def prelude(self) -> dict[str, Define]:
        return _prelude()

    @contextmanager
    def entering(self, what: object, label: str, span: Span) -> Iterator[None]:
        """Marks a `define`, or an action's conditions, as being checked, so that it cannot call itself."""
        self.refuse_circle(what, label, span)
        self._stack.append((what, label))
        try:
            yield
        finally:
            self._stack.pop()

    def refuse_circle(self, what: object, label: str, span: Span) -> None:
        if (what, label) in self._stack:
            circle = [*(name for _, name in self._stack[self._stack.index((what, label)) :]), label]
            help = "write a loop instead, or move the shared part into a `define` of its own"
            raise mistake("E202", f"`{label}` calls itself", span, help, [" → ".join(f"`{name}`" for name in circle)])
        if len(self._stack) > 2 * limits.CALL_DEPTH:
            raise _too_deep(span)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """For a trial, whose typed copies are forgotten."""
        saved = self.copies, self._stack, self._below, self._authors_copies
        self.copies, self._stack = dict(self.copies), []
        try:
            yield
        finally:
            self.copies, self._stack, self._below, self._authors_copies = saved

    def check_unused(self, define: Define) -> None:
        if define in self._bodies:
            return
        try:
            self._function(define, None if define.signature.parameters else (), define.signature.name.span)
        except Mistake as found:
            if found.diagnostics:  # with no arguments to go by, it gives up quietly on whatever reads them
                raise

    def call(self, scope: Scope, define: Define, trees: Sequence[syntax.Expression], span: Span) -> ir.Expression:
        parameters = define.signature.parameters
        if not sum(default is None for _, default in parameters) <= len(trees) <= len(parameters):
            if not define.prelude and (define.name in self.prelude or define.name in BUILTINS):
                message = f"`{define.name}` is your own `{' '.join(define.signature.span.text.split())}` here"
                help = f"call it as that, or rename it: it hides the built-in `{define.name}`"
                raise mistake("E303", message, span, help)
            raise builtins.wrong_count(" ".join(define.signature.span.text.split()), len(trees), span)
        try:
            arguments = each(partial(self._argument, scope, define, at, tree) for at, tree in enumerate(trees))
        except Mistake as found:
            raise found if define.prelude else despite(found, partial(self._function, define, None, span)) from None
        copy = self._function(define, tuple(argument.type for argument in arguments), span)
        function = copy.outcome
        assert isinstance(function, ir.Function)
        only = function.body[0] if len(function.body) == 1 else None
        if isinstance(only, ir.Return) and all(isinstance(value, ir.Const) for value in (only.value, *arguments)):
            assert only.value
            return replace(only.value, span=span)
        given = (replace(scope.me, span=span), *arguments) if copy.uses_me else tuple(arguments)
        call = ir.Call(function.type or BOOL, function, given, span=span)
        return self.context.folder(call) if function.type else call

    def _argument(self, scope: Scope, define: Define, at: int, tree: syntax.Expression) -> ir.Expression:
        if not define.takes:
            return scope.passable(tree)
        context, value, wanted = self.context, scope.value(tree), define.takes[at]
        if wanted in ("cell", "cells", "path"):
            context.board(tree.span)
        fits: dict[str, Callable[[], ir.Expression]] = {
            "number": lambda: as_number(context, value),
            "piece": lambda: builtins.piece_argument(context, value),
            "cell": lambda: convert(context, value, context.cell_type.or_none()),
            "cells": lambda: builtins.one_or_many(context, value, context.cell_type),
            "directions": lambda: builtins.directions(context, value),
            "path": lambda: _path(context, value),
            "anything": lambda: value,
        }
        return fits[wanted]()

    def _function(self, define: Define, types: Types, span: Span) -> Copy:
        context = self.context
        self.refuse_circle(define, define.name, span)
        if (define, types) not in self.copies:
            self._authors_copies += not define.prelude
            if self._authors_copies > limits.TYPED_COPIES and not define.prelude:
                self._refuse_more_copies(span)
            self.copies[define, types] = self._measured(define, types, span)
        copy = self.copies[define, types]
        self._below = max(self._below, copy.calls)
        context.reach(context.depth + copy.height)
        if isinstance(copy.outcome, Mistake):
            raise Mistake(*(self._blamed(define, types, found, span) for found in copy.outcome.diagnostics))
        if copy.calls > limits.CALL_DEPTH:
            raise _too_deep(span)
        return copy

    def _refuse_more_copies(self, span: Span) -> None:
        if self.context.once("too many copies", lambda: span) is not span:
            raise Mistake
        message = f"the `define`s need more than {limits.TYPED_COPIES:,} typed copies"
        raise mistake("E503", message, span, "each list of argument types, bounds included, makes a copy: use fewer")

    def _measured(self, define: Define, types: Types, span: Span) -> Copy:
        context = self.context
        below, deepest, self._below, context.deepest = self._below, context.deepest, 0, context.depth
        try:
            with self.entering(define, define.name, span), context.deeper():
                copy = self._typed(define, types)
        except Mistake as found:
            copy = Copy(found)
        copy.calls, copy.height = self._below + (not define.prelude), context.deepest - context.depth
        self._below, context.deepest = below, max(deepest, context.deepest)
        return copy

    def _blamed(self, define: Define, types: Types, found: Diagnostic, span: Span) -> Diagnostic:
        if define.prelude:
            return replace(found, span=span, notes=()) if found.span.file is define.signature.span.file else found
        if types and found.code.startswith("E3") and not any(note.startswith("in `") for note in found.notes):
            return replace(found, notes=(*found.notes, f"in `{define.name}`, as called at {span}"))
        return found

    def _typed(self, define: Define, types: Types) -> Copy:
        context = self.context
        me, scope = Scope.with_own_me(context, define.prelude)
        parameters, defaults = [], []
        for at, (name, default) in enumerate(define.signature.parameters):
            if types is None:
                scope.locals[name.name] = None
            elif at < len(types):
                parameters.append(scope.bind(name.name, types[at]))
            else:
                assert default
                value = scope.passable(default)
                defaults.append(ir.Assign(ir.Local(name.name, value.type), value))
                scope.locals[name.name] = value if isinstance(value, ir.Const) else reference(defaults[-1].local)
        if define not in self._bodies:
            self._bodies[define] = parse_body(define.body)
        trees = _as_statements(scope, self._bodies[define])
        body = (Formula if len(trees) == 1 and isinstance(trees[0], syntax.Evaluate) else Body)(scope, trees)
        block = (*(assign for assign in defaults if not isinstance(assign.value, ir.Const)), *body.check())
        uses_me = any(isinstance(node, ir.Get) and node.local is me for node in ir.walk(*block))
        type = self._returned(define, body, block)
        function = function_of(define.name, [me] * uses_me + parameters, block, type, define.signature.span)
        function.prelude = define.prelude
        return Copy(function, uses_me)

    def _returned(self, define: Define, body: Body, block: ir.Block) -> Type | None:
        values = [statement.value for statement in body.returns if statement.value]
        if not values:
            return None
        bare = next((statement for statement in body.returns if statement.value is None), None)
        if bare or not always_returns(block):
            message = f"`{define.name}` returns a value on some paths, but not on all"
            span = bare.span if bare else define.signature.name.span
            raise mistake("E331", message, span, "end every path with a value, such as `return none`")
        if len({value.type for value in values}) > 1:
            values = [body.scope.keys_of(value) for value in values]
        what = "return {0} on one path and {1} on another"
        values = unify(self.context, values, what)
        for statement, value in zip(body.returns, values, strict=True):
            statement.value = value
        return common(self.context, values, what)


def _as_statements(scope: Scope, trees: syntax.Block) -> syntax.Block:
    """A list of calls looks like a list of values, until the first turns out to be a procedure's."""
    if len(trees) != 1 or not isinstance(trees[0], syntax.Evaluate) or not isinstance(trees[0].value, syntax.ListOf):
        return trees
    calls = trees[0].value.items
    if not calls or not isinstance(calls[0], syntax.Name | syntax.Call):
        return trees
    try:
        scope.raw(calls[0])
    except Mistake as found:
        if any(wrong.code in ("E330", "E331") and wrong.span == calls[0].span for wrong in found.diagnostics):
            return tuple(syntax.Evaluate(call.span, call) for call in calls)
    return trees


def _path(context: Context, value: ir.Expression) -> ir.Expression:
    cells = context.cell_type
    if isinstance(value.type, ListOf):
        return convert(
            context, value, ListOf(replace(cells, optional=innermost(value.type).optional), value.type.longest)
        )
    return convert(
        context, value, ListOf(cells.or_none(), 1) if isinstance(value.type, Scalar) else ListOf(cells, cells.size)
    )


def _too_deep(span: Span) -> Mistake:
    message = f"`define`s call each other more than {limits.CALL_DEPTH} deep"
    return mistake("E502", message, span, "write some of them out in place")
