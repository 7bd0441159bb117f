"""Declarations that are evaluated at their first use, so that their order in the file does not matter."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from gamedef.dsl import limits
from gamedef.dsl.diagnostics import Mistake, mistake
from gamedef.dsl.source import Span

T = TypeVar("T")


@dataclass
class Nesting:
    """What the checker is in the middle of. It raises Python's recursion limit to fit the deepest nesting."""

    depth: int = 0  # of expressions, blocks, calls and declarations together
    deepest: int = 0
    declarations: list["Lazy[Any]"] = field(default_factory=list)  # those being evaluated, outermost first
    last_reference: Span | None = None  # the name that was last looked up, where a circular dependency is reported

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.depth += 1
        self.reserve(0)
        try:
            yield
        finally:
            self.depth -= 1

    def reserve(self, levels: int) -> None:
        """Makes room for that many levels below the current one."""
        if self.depth + levels > self.deepest:
            self.deepest = self.depth + levels
            limits.make_room(self.deepest)


class Lazy(Generic[T]):
    """Call it to get the declaration's value. The value, or the error, is cached."""

    def __init__(self, nesting: Nesting, name: str, span: Span, evaluate: Callable[[], T]) -> None:
        self.name, self.span = name, span
        self._nesting, self._evaluate = nesting, evaluate
        self._outcome: tuple[T] | Mistake | None = None

    def __call__(self) -> T:
        pending = self._nesting.declarations
        if self in pending:
            chain = " → ".join(f"`{lazy.name}`" for lazy in [*pending[pending.index(self) :], self])
            help = f"work this out without `{self.name}`, from an option or a plain number"
            span = self._nesting.last_reference or self.span
            raise mistake("E206", f"`{self.name}` depends on itself", span, help, [chain])
        if self._outcome is None:
            if len(pending) > limits.NESTING:
                message = f"declarations depend on each other more than {limits.NESTING} deep"
                raise mistake("E502", message, self.span, "declare each one after those that it reads")
            pending.append(self)
            try:
                with self._nesting.deeper():
                    self._outcome = (self._evaluate(),)
            except Mistake as error:
                self._outcome = error
            finally:
                pending.pop()
        if isinstance(self._outcome, Mistake):
            raise Mistake(*self._outcome.diagnostics)
        return self._outcome[0]
