"""The base of the checks of `display`, prose and `measures`. None affects the rules, so parts may be left out."""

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
        if errors.failed and node and not (self.checker.has_default_settings and self._is_own(node)):
            del errors.diagnostics[reported:]
            errors.failed = failed

    def _is_own(self, node: Node) -> bool:
        """Whether any of it is written in the definition's own file."""
        return any(self._base_depth(inner.span) == 0 for _, inner in walk(node))

    def _optional_entries(self, node: Node | None, check: Callable[[Entry], T]) -> dict[str, T]:
        checked = {}
        for entry in entries(node):
            with self._optional_part(entry.value):
                checked[entry.key.text] = check(entry)
        return checked

    def _base_depth(self, span: Span) -> int:
        """0 in the definition's own file, 1 in its base, and so on."""
        files, file = self.document.files, (span.file.name, span.file.text)  # a variant may have its base's name
        return files.index(file) if file in files else len(files)
