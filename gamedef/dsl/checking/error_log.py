"""Collects errors, so that one run reports as many independent ones as it can."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from gamedef.dsl.diagnostics import Diagnostic, Mistake
from gamedef.dsl.reading.nodes import Document

Item = TypeVar("Item")
T = TypeVar("T")
DECLARING_SECTIONS = ("players", "options", "types", "board", "components", "tables")


class ErrorLog:
    """The errors so far, and the parts of the document that the reader dropped because of errors.

    What only follows from a reported error raises `Mistake` without diagnostics, and so is not reported again.
    """

    def __init__(self, document: Document, diagnostics: list[Diagnostic]) -> None:
        self.diagnostics = diagnostics
        self.failed = bool(diagnostics)
        self._dropped = document.dropped

    def add(self, error: Mistake) -> None:
        self.failed = True
        self.diagnostics += error.diagnostics

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Logs a `Mistake` that the block raises, and goes on after the block."""
        try:
            yield
        except Mistake as error:
            self.add(error)

    def try_each(self, check: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
        """Checks each item, logs the errors, and returns the results of those that had none."""
        results = []
        for item in items:
            with self.catching():
                results.append(check(item))
        return results

    def was_dropped(self, *path: str) -> bool:
        """Whether the reader dropped that part of the file, something in it or something around it."""
        return any(dropped[: len(path)] == path[: len(dropped)] for dropped in self._dropped)

    @property
    def names_are_missing(self) -> bool:
        """Whether an unknown name may have been declared in a dropped part."""
        return any(path[0] in DECLARING_SECTIONS or path in (("state",), ("define",)) for path in self._dropped if path)
