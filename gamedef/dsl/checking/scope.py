"""The locals that are visible at one place, and the ways to check an expression there."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.builders import reference
from gamedef.dsl.checking.coercion import as_condition, convert, look_up
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.prelude import Define
from gamedef.dsl.checking.type_errors import mismatch
from gamedef.dsl.diagnostics import Mistake, each, gather, mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.reading.nodes import Node
from gamedef.dsl.source import Span
from gamedef.dsl.types import ListOf, Scalar, Type


def parsed(source: Node | syntax.Expression) -> syntax.Expression:
    return source if isinstance(source, syntax.Expression) else parse_expression(source)


@dataclass(frozen=True)
class Recursion:
    """Callbacks for the places where checking is recursive, so that imports need not be. `Checker` supplies them."""

    check_expression: Callable[["Scope", syntax.Expression], ir.Expression]
    resolve_name: Callable[["Scope", syntax.Name], object]
    call_define: Callable[["Scope", Define, Sequence[syntax.Expression], Span], ir.Expression]
    check_legality: Callable[["Scope", str, Span], ir.Action]  # for `can(ACTION)`
    read_last: Callable[["Scope", syntax.Name], ir.Expression]  # for `last.NAME`


class Scope:
    def __init__(self, context: Context, recursion: Recursion, me: ir.Expression, in_prelude: bool = False) -> None:
        self.context, self.symbols, self.recursion = context, context.symbols, recursion
        self.me = me  # the player who acts
        self.in_prelude = in_prelude  # the prelude does not see the definition's names
        self.locals: dict[str, ir.Expression | None] = {}  # None where an error left the type unknown

    def with_me(self, me: ir.Expression, in_prelude: bool = False) -> "Scope":
        """A scope without locals."""
        return Scope(self.context, self.recursion, me, in_prelude)

    def for_function(self, in_prelude: bool = False) -> tuple[ir.Local, "Scope"]:
        """A new parameter `me`, and a scope without locals in which `me` reads it."""
        me = ir.Local("me", self.symbols.player_type)
        return me, self.with_me(ir.Get(me.type, me), in_prelude)

    def nested(self) -> "Scope":
        """A scope that sees this one's locals, and keeps new ones to itself."""
        scope = self.with_me(self.me, self.in_prelude)
        scope.locals.update(self.locals)
        return scope

    def bind(self, name: str, type: Type) -> ir.Local:
        local = ir.Local(name, type)
        self.locals[name] = reference(local)
        return local

    def unrestricted(self, tree: syntax.Expression) -> ir.Expression:
        """Checks an expression that may give anything, even a table or a range too long for a list."""
        with self.context.nesting.deeper():
            return replace(self.recursion.check_expression(self, tree), span=tree.span)

    def value_or_table(self, tree: syntax.Expression) -> ir.Expression:
        """As `unrestricted`, but a range must be short enough to be a list."""
        value = self.unrestricted(tree)
        if isinstance(value.type, ListOf) and value.type.longest > limits.VALUES:
            help = "a range this long can only be looped over, or tested with `in`"
            if isinstance(value.type.element, Scalar) and value.type.element.bounded:
                message = f"this range may have {value.type.longest:,} items, and a list may have {limits.VALUES:,}"
                raise mistake("E500", message, tree.span, help)
            raise mistake("E310", "a list needs a longest length, and this range has none", tree.span, help)
        return value

    def value_or_range(self, tree: syntax.Expression) -> ir.Expression:
        """As `unrestricted`, but a table stands for its keys."""
        return self.table_as_keys(self.unrestricted(tree))

    def table_as_keys(self, value: ir.Expression) -> ir.Expression:
        """Where it is not indexed, a table stands for the list of its keys. Any other value is unchanged."""
        level = self.symbols.table_levels.get(value.type.words) if isinstance(value.type, Scalar) else None
        return look_up(self.context, level.keys, value, span=value.span) if level else value

    def value(self, tree: syntax.Expression, want: Type | None = None) -> ir.Expression:
        """Checks an expression, and converts it to the type `want` if one is given."""
        value = self.table_as_keys(self.value_or_table(tree))
        return convert(self.context, value, want) if want else value

    def values(self, trees: Iterable[syntax.Expression]) -> list[ir.Expression]:
        return each(partial(self.value, tree) for tree in trees)

    def constant(self, source: Node | syntax.Expression, want: Type | None = None, purpose: str = "") -> ir.Const:
        """Evaluates an expression that must be known before play. It sees no locals."""
        _, scope = self.for_function()
        value = self.context.fold.require(scope.value(parsed(source)))
        return self.context.fold.require(convert(self.context, value, want, purpose)) if want else value

    def condition(self, source: Node | syntax.Expression) -> ir.Expression:
        return as_condition(self.context, self.value(parsed(source)))

    def iterable(self, tree: syntax.Expression) -> ir.Expression:
        value = self.value_or_range(tree)
        if isinstance(value.type, Scalar):
            help = "write `set(…)` around it: that is empty for `none`"
            if value.type.words is None:
                help = "write `1..n` for the numbers up to `n`"
            elif self.symbols.teams and value.type.words is self.symbols.team_type.words:
                help = "the set of a team's players is `.members`"
            raise mismatch(value, "a set, a bag or a list", help)
        return value

    def bind_loop(self, tree: syntax.Binding | syntax.For, skip_none: bool = False) -> tuple[ir.Local, ir.Expression]:
        """Adds a loop's variable to this scope. Returns it, and the collection that it runs over."""
        try:
            source = self.iterable(tree.source)
        except Mistake:
            self.locals[tree.name.name] = None
            raise
        assert not isinstance(source.type, Scalar)
        element = source.type.element
        type = element.required() if skip_none and isinstance(element, Scalar) else element
        return self.bind(tree.name.name, type), source

    def binding(self, tree: syntax.Binding, skip_none: bool = False) -> ir.Binding:
        """Checks `name in source if filter`, and adds the name to this scope."""
        (local, source), *filters = gather(
            partial(self.bind_loop, tree, skip_none), *(partial(self.condition, test) for test in tree.filters)
        )
        return ir.Binding(local, source, tuple(filters), span=tree.span)
