"""What every part of the checker shares while it checks one definition."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from gamedef.dsl import ir
from gamedef.dsl.checking.error_log import ErrorLog
from gamedef.dsl.checking.folding import Folder
from gamedef.dsl.checking.lazy import Lazy, Nesting
from gamedef.dsl.checking.state import StateVariables
from gamedef.dsl.checking.symbols import SymbolTable
from gamedef.dsl.diagnostics import Mistake
from gamedef.dsl.reading.nodes import Document, Entry, Mapping, Node, Sequence, Text

T = TypeVar("T")
MaybeTable = TypeVar("MaybeTable", bound=ir.Table | None)


@dataclass(eq=False)
class Context:
    document: Document
    errors: ErrorLog
    symbols: SymbolTable
    state: StateVariables
    fold: Folder = field(default_factory=Folder)
    nesting: Nesting = field(default_factory=Nesting)
    _tables: dict[Hashable, Any] = field(default_factory=dict)

    def section(self, *keys: str) -> Node | None:
        return part(self.document.root, *keys)

    def lazy(self, name: Text, evaluate: Callable[[], T]) -> Lazy[T]:
        return Lazy(self.nesting, name.text, name.span, evaluate)

    def cached_table(self, key: Hashable, make: Callable[[], MaybeTable]) -> MaybeTable:
        """A table that the checker generates. The program holds one copy, however often it is used."""
        if key not in self._tables:
            self._tables[key] = make()
        table: MaybeTable = self._tables[key]
        return table


def entries(node: Node | None) -> list[Entry]:
    """A mapping's entries. Any other node has none."""
    return list(node.entries.values()) if isinstance(node, Mapping) else []


def items(node: Node | None) -> list[Node]:
    """A sequence's items. Any other node stands for a list of one."""
    return node.items if isinstance(node, Sequence) else [] if node is None else [node]


def part(node: Node | None, *keys: str) -> Node | None:
    """The node at a path of keys, if there is one."""
    for key in keys:
        node = node.get(key) if isinstance(node, Mapping) else None
    return node


def text_of(node: Node | None, otherwise: str = "") -> str:
    return node.text.strip() if isinstance(node, Text) else otherwise


def excerpt(node: Text, start: int, end: int) -> Text:
    """`node.text[start:end]` as a node that knows its place in the file."""
    offsets = [node.span_of(at, at + 1).start for at in range(start, end)]
    return Text(node.text[start:end], node.text[start:end], node.span_of(start, end), node.style, offsets)


def each(jobs: Iterable[Callable[[], T]]) -> list[T]:
    """Runs every job, and only then raises their errors together, so that one error does not hide the next."""
    results, errors = [], []
    for job in jobs:
        try:
            results.append(job())
        except Mistake as error:
            errors.append(error)
    if errors:
        raise Mistake(*dict.fromkeys(diagnostic for error in errors for diagnostic in error.diagnostics))
    return results


def gather(*jobs: Callable[[], Any]) -> list[Any]:
    """As `each`, for jobs whose results have different types."""
    return each(jobs)


def with_errors_of(error: Mistake, *jobs: Callable[[], Any]) -> Mistake:
    """An error, extended with any that these jobs raise."""
    try:
        each(jobs)
    except Mistake as more:
        return Mistake(*error.diagnostics, *more.diagnostics)
    return error
