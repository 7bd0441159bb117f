"""What every part of the checker shares while it checks one definition."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from gamedef.dsl.checking.error_log import ErrorLog
from gamedef.dsl.checking.folding import ConstantFolder
from gamedef.dsl.checking.lazy import Lazy, Nesting
from gamedef.dsl.checking.state import StateVariables
from gamedef.dsl.checking.symbols import SymbolTable
from gamedef.dsl.reading.nodes import Document, Node, Text, part

T = TypeVar("T")


@dataclass(eq=False)
class Context:
    document: Document
    errors: ErrorLog
    symbols: SymbolTable
    state: StateVariables
    fold: ConstantFolder = field(default_factory=ConstantFolder)
    nesting: Nesting = field(default_factory=Nesting)
    swaps_left: int = 200  # how many more calls may be checked again with two arguments swapped
    _tables: dict[Hashable, Any] = field(default_factory=dict)

    def section(self, *keys: str) -> Node | None:
        return part(self.document.root, *keys)

    def lazy(self, name: Text, evaluate: Callable[[], T]) -> Lazy[T]:
        return Lazy(self.nesting, name.text, name.span, evaluate)

    def cached_table(self, key: Hashable, make: Callable[[], T]) -> T:
        """A look-up table that the checker generates. The program holds one copy, however often it is used."""
        if key not in self._tables:
            self._tables[key] = make()
        table: T = self._tables[key]
        return table
