"""Loads a definition from a name, a path or a saved game's files: reads it, checks it and keeps the results."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

from gamedef.dsl import ir
from gamedef.dsl.checking.checker import Checker
from gamedef.dsl.checking.display import DisplayChecker
from gamedef.dsl.diagnostics import Diagnostic, Mistake
from gamedef.dsl.display import Display
from gamedef.dsl.program import Program
from gamedef.dsl.reading.document import document_from_files, read_document
from gamedef.dsl.reading.nodes import Document, Node
from gamedef.dsl.reading.scalars import text_node

Files = tuple[tuple[str, str], ...]  # the name and text of a file, then of its base, and so on
Options = Mapping[str, Any] | None
_MAX_CACHED_EXPRESSIONS = 1_000


@dataclass(eq=False)
class Definition:
    """A loaded definition. It keeps its checker, for the expressions of `eval` and of rule examples."""

    document: Document
    program: Program
    display: Display
    checker: Checker
    _expression_cache: dict[str, ir.Function] = field(default_factory=dict)
    _lock: Lock = field(default_factory=Lock)

    def expression(self, source: str | Node) -> ir.Function:
        """Checks an expression from outside the definition, as a function of `me`. Raises `Mistake`."""
        if isinstance(source, str) and source in self._expression_cache:
            return self._expression_cache[source]
        node = text_node(source, "<expression>") if isinstance(source, str) else source
        with self._lock, self.checker.isolated():
            function = self.checker.expression(node, {})
        if isinstance(source, str) and len(self._expression_cache) < _MAX_CACHED_EXPRESSIONS:
            self._expression_cache[source] = function
        return function

    def procedure(self, source: Node) -> ir.Function:
        """Checks statements from outside the definition, as a procedure of `me`. Raises `Mistake`."""
        with self._lock, self.checker.isolated():
            return self.checker.procedure(source)


def load_definition(source: str | os.PathLike[str], players: int | None = None, options: Options = None) -> Definition:
    """Raises one `Mistake` with every diagnostic."""
    return _load(lambda report: read_document(source, report), players, options)


def load_files(files: Sequence[tuple[str, str]], players: int | None = None, options: Options = None) -> Definition:
    return _load(lambda report: document_from_files(files, report), players, options)


def _load(read: Callable[[list[Diagnostic]], Document], players: int | None, options: Options) -> Definition:
    report: list[Diagnostic] = []
    try:
        document = read(report)
        checker = Checker(document, report, players, options or {})
        display = DisplayChecker(checker).check()
        program = checker.program()
    except Mistake as error:
        assert report or error.diagnostics, "the checker gave up without saying why"
        raise Mistake(*sorted_diagnostics([*report, *error.diagnostics])) from None
    return Definition(document, program, display, checker)


def sorted_diagnostics(diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
    """Sorts by place, and drops repeats: each typed copy of a `define` reports the same error again."""
    unique: dict[tuple[str, int, int, str], Diagnostic] = {}
    for diagnostic in diagnostics:
        span = diagnostic.span
        unique.setdefault((diagnostic.file, span.start, span.end, diagnostic.code), diagnostic)
    return sorted(unique.values(), key=lambda diagnostic: (diagnostic.file, diagnostic.span.start))
