"""The base of the checks of `display` and of prose. Neither affects the rules, so parts of them may be left out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from gamedef.dsl.checking.checker import Checker
from gamedef.dsl.reading.nodes import Entry, Node, entries, walk
from gamedef.dsl.source import Span

T = TypeVar("T")


class PresentationChecker:
    def __init__(self, checker: Checker) -> None:
        self.checker, self.symbols, self.errors = checker, checker.symbols, checker.context.errors
        self.document = checker.context.document
        self.files = [name for name, _ in self.document.files]

    @contextmanager
    def _optional_part(self, node: Node | None) -> Iterator[None]:
        """Leaves a part out if it has an error.

        The error is not reported if the part is inherited whole from a base, or if the settings are not the defaults,
        because the part may then have been written for other rules.
        """
        errors = self.errors
        reported, failed = len(errors.diagnostics), errors.failed
        with errors.catching():
            yield
        if errors.failed and node:
            has_own_text = any(self._base_depth(inner.span) == 0 for _, inner in walk(node))
            if not (self.checker.has_default_settings and has_own_text):
                del errors.diagnostics[reported:]
                errors.failed = failed

    def _optional_entries(self, node: Node | None, check: Callable[[Entry], T]) -> dict[str, T]:
        checked = {}
        for entry in entries(node):
            with self._optional_part(entry.value):
                checked[entry.key.text] = check(entry)
        return checked

    def _base_depth(self, span: Span) -> int:
        """0 in the definition's own file, 1 in its base, and so on."""
        return self.files.index(span.file.name) if span.file.name in self.files else len(self.files)
