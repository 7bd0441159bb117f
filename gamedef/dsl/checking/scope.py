"""The locals in sight at one place, and the ways to check an expression there."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.coercion import convert, look_up, mismatch, truth
from gamedef.dsl.checking.context import Context, each, gather
from gamedef.dsl.diagnostics import Mistake, mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.reading.nodes import Node
from gamedef.dsl.types import ListOf, Scalar, Type


def reference(local: ir.Local) -> ir.Expression:
    """How a local is read. One that can only have one value is that constant."""
    type = local.type
    if isinstance(type, Scalar) and type.size == 1 and not type.optional and not local.reassigned:
        return ir.Const(type, type.low)
    return ir.Get(type, local)


@dataclass
class Scope:
    context: Context
    me: ir.Expression
    locals: dict[str, ir.Expression | None] = field(default_factory=dict)  # None where a mistake left it untyped
    prelude: bool = False

    @classmethod
    def with_own_me(cls, context: Context, prelude: bool = False) -> tuple[ir.Local, "Scope"]:
        """An empty scope, and the local that its `me` reads."""
        me = ir.Local("me", context.player_type)
        return me, cls(context, ir.Get(me.type, me), prelude=prelude)

    def inner(self) -> "Scope":
        return replace(self, locals=dict(self.locals))

    def bind(self, name: str, type: Type) -> ir.Local:
        local = ir.Local(name, type)
        self.locals[name] = reference(local)
        return local

    def raw(self, tree: syntax.Expression) -> ir.Expression:
        """Its value, which may be a table or a range of any length."""
        with self.context.deeper():
            return replace(self.context.examine(self, tree), span=tree.span)

    def passable(self, tree: syntax.Expression) -> ir.Expression:
        """Its value, which may be a table."""
        value = self.raw(tree)
        if isinstance(value.type, ListOf) and value.type.longest > limits.VALUES:
            help = "a range this long can only be looped over, or tested with `in`"
            if isinstance(value.type.element, Scalar) and value.type.element.bounded:
                message = f"this range may have {value.type.longest:,} items, and a list may have {limits.VALUES:,}"
                raise mistake("E500", message, tree.span, help)
            raise mistake("E310", "a list needs a longest length, and this range has none", tree.span, help)
        return value

    def keys_of(self, value: ir.Expression) -> ir.Expression:
        """Anywhere but before `[`, a table stands for the list of its keys."""
        family = self.context.families.get(value.type.words) if isinstance(value.type, Scalar) else None
        return look_up(self.context, family.keys, value, span=value.span) if family else value

    def value(self, tree: syntax.Expression, want: Type | None = None) -> ir.Expression:
        value = self.keys_of(self.passable(tree))
        return convert(self.context, value, want) if want else value

    def values(self, trees: Iterable[syntax.Expression]) -> list[ir.Expression]:
        return each(partial(self.value, tree) for tree in trees)

    def condition(self, tree: syntax.Expression) -> ir.Expression:
        return truth(self.context, self.value(tree))

    def source(self, tree: syntax.Expression) -> ir.Expression:
        """A collection to loop over."""
        value = self.keys_of(self.raw(tree))
        if isinstance(value.type, Scalar):
            help = "write `1..n` for the numbers up to `n`" if value.type.words is None else ""
            raise mismatch(
                value, "a set, a bag or a list", help or "write `set(…)` around it: that is empty for `none`"
            )
        return value

    def loop(
        self, name: syntax.Name, tree: syntax.Expression, skip_none: bool = False
    ) -> tuple[ir.Local, ir.Expression]:
        try:
            source = self.source(tree)
        except Mistake:
            self.locals[name.name] = None
            raise
        assert not isinstance(source.type, Scalar)
        element = source.type.element
        return self.bind(
            name.name, element.required() if skip_none and isinstance(element, Scalar) else element
        ), source

    def binding(self, tree: syntax.Binding, skip_none: bool = False) -> ir.Binding:
        """Adds its name to this scope."""
        (local, source), *tests = gather(
            partial(self.loop, tree.name, tree.source, skip_none),
            *(partial(self.condition, test) for test in tree.filters),
        )
        return ir.Binding(local, source, tuple(tests), span=tree.span)


def constant(context: Context, source: Node | syntax.Expression, want: Type | None = None, why: str = "") -> ir.Const:
    tree = source if isinstance(source, syntax.Expression) else parse_expression(source)
    _, scope = Scope.with_own_me(context)
    value = context.folder.required(scope.value(tree))
    return context.folder.required(convert(context, value, want, why)) if want else value
