"""A definition's text for players, in its checked form. None of it affects the rules."""

from dataclasses import dataclass, field
from functools import cached_property

from gamedef.dsl import ir
from gamedef.dsl.program import Phase
from gamedef.dsl.source import Span
from gamedef.dsl.types import Scalar

Template = tuple["str | Placeholder", ...]


@dataclass(eq=False)
class Loop:
    """`for NAME in COLLECTION if CONDITION`"""

    items: ir.Function
    keeps: ir.Function  # also takes the item


@dataclass(eq=False)
class Placeholder:
    """`{EXPRESSION}`. Its function takes `me`, `viewer`, an action's parameters, and a loop's item."""

    value: ir.Function
    quoted: tuple[Template, ...]  # if the expression chooses among quoted texts: these, which its value indexes
    if_secret: str | None  # the words that stand for it, if it would tell a secret
    parameters: tuple[int, ...]  # the indexes of those that its expression reads
    loop: Loop | None = None
    counted: tuple[int, ...] = ()  # those of the `parameters` of which it reads only the size, which is no secret

    @property
    def reads_parameter(self) -> bool:
        return bool(self.parameters)

    @cached_property
    def is_selection(self) -> bool:
        """Whether it is just the name of a parameter that holds several items."""
        (body,) = self.value.body
        is_name = isinstance(body, ir.Return) and isinstance(body.value, ir.Get) and not self.loop
        return is_name and self.reads_parameter and not isinstance(self.value.type, Scalar)


@dataclass(eq=False)
class RoutineCall:
    """A phase's `run`, which the program has only as jumps."""

    span: Span  # of its expression
    written: Span  # of its YAML value
    routines: dict[int, str]  # by the word that runs each. A `run` with a routine's name has just one
    by_word: bool
    values: tuple[ir.Expression, ...]  # the word, or else the arguments: constants, and reads of where they are kept
    secrets: tuple[bool, ...]  # by value: whether an onlooker may be unable to work it out


@dataclass(eq=False)
class Prose:
    rules: dict[str, Template] = field(default_factory=dict)  # by heading
    actions: dict[str, Template] = field(default_factory=dict)  # each `says`
    phases: dict[Phase, Template] = field(default_factory=dict)
    ends: dict[int, Template] = field(default_factory=dict)  # by index in `program.ends`
    scores: dict[int, ir.Function] = field(default_factory=dict)  # for a `winner` that is the `best` of some number
    runs: dict[Phase, RoutineCall] = field(default_factory=dict)
    copies_of_active: set[ir.Variable] = field(default_factory=set)  # it, and each routine's `me` that no `by` sets
    questions: dict[tuple[str, str], str] = field(default_factory=dict)  # by action and parameter
    spellings: dict[str, list[Template]] = field(default_factory=dict)  # the display's, by action
