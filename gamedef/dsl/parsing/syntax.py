"""Syntax trees of conditions and effects. Names are in NFC."""

from dataclasses import dataclass

from gamedef.dsl.source import Span

USE_A_BLOCK = "write `|` after the key, and the statements on indented lines below it"  # a help line


@dataclass(eq=False)
class Tree:
    span: Span


class Expression(Tree):
    pass


class Statement(Tree):
    pass


Block = tuple[Statement, ...]


@dataclass(eq=False)
class Literal(Expression):
    """A whole number, `true`, `false` or `none`."""

    value: int | bool | None


@dataclass(eq=False)
class Name(Expression):
    name: str


@dataclass(eq=False)
class ListOf(Expression):
    """`[a, b]`"""

    items: tuple[Expression, ...]


@dataclass(eq=False)
class SetOf(Expression):
    """`{a, b}`"""

    items: tuple[Expression, ...]


@dataclass(eq=False)
class Unary(Expression):
    operator: str  # `not` or `-`
    operand: Expression


@dataclass(eq=False)
class Chain(Expression):
    """A run of operators of one precedence, kept flat so that a long sum does not count as deep nesting."""

    operators: tuple[str, ...]  # all from one of these levels: `or`, `and`, `|`, `&`, `+ -`, `* // %`
    operands: tuple[Expression, ...]  # one more than the operators


@dataclass(eq=False)
class Comparison(Expression):
    operator: str  # == != < <= > >= `in` or `not in`
    left: Expression
    right: Expression


@dataclass(eq=False)
class Range(Expression):
    """`first..last`"""

    first: Expression
    last: Expression


@dataclass(eq=False)
class Conditional(Expression):
    """`then if condition else otherwise`"""

    condition: Expression
    then: Expression
    otherwise: Expression


@dataclass(eq=False)
class Call(Expression):
    function: Name
    arguments: tuple[Expression, ...]


@dataclass(eq=False)
class Index(Expression):
    """`target[a, b]`"""

    target: Expression
    indexes: tuple[Expression, ...]


@dataclass(eq=False)
class Attribute(Expression):
    """`target.attribute`"""

    target: Expression
    attribute: Name


@dataclass(eq=False)
class Binding(Tree):
    """`name in source if filter if filter`, in a generator or a `with`."""

    name: Name
    source: Expression
    filters: tuple[Expression, ...]


@dataclass(eq=False)
class Generator(Expression):
    """`element for name in source`. The grammar allows it only as the sole argument of a call."""

    element: Expression
    bindings: tuple[Binding, ...]


@dataclass(eq=False)
class Let(Statement):
    name: Name
    value: Expression


@dataclass(eq=False)
class Assign(Statement):
    target: Expression
    operator: str  # = += -= |= or &=
    value: Expression


@dataclass(eq=False)
class If(Statement):
    branches: tuple[tuple[Expression, Block], ...]  # the `if` and each `elif`
    otherwise: Block


@dataclass(eq=False)
class For(Statement):
    name: Name
    source: Expression
    body: Block


@dataclass(eq=False)
class While(Statement):
    condition: Expression
    body: Block


@dataclass(eq=False)
class Break(Statement):
    pass


@dataclass(eq=False)
class Return(Statement):
    value: Expression | None


@dataclass(eq=False)
class Evaluate(Statement):
    """A bare expression: a procedure call, or the whole body of a `define`."""

    value: Expression


@dataclass(eq=False)
class Signature(Tree):
    """The key of a `define`: its name, and each parameter with its default."""

    name: Name
    parameters: tuple[tuple[Name, Expression | None], ...]
