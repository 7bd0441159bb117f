"""From a name, a path or a saved game's files to a checked definition."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

from gamedef.dsl import ir
from gamedef.dsl.checking.checker import Checker
from gamedef.dsl.diagnostics import Diagnostic, Mistake
from gamedef.dsl.display import Display, check_display
from gamedef.dsl.parsing.parser import text_node
from gamedef.dsl.program import Program
from gamedef.dsl.reading.document import document_from_files, read_document
from gamedef.dsl.reading.nodes import Document, Node

Files = tuple[tuple[str, str], ...]
Options = Mapping[str, Any] | None
MOST_EXPRESSIONS_REMEMBERED = 1_000


@dataclass(eq=False)
class Definition:
    document: Document
    program: Program
    display: Display
    checker: Checker
    _expressions: dict[str, ir.Function] = field(default_factory=dict)
    _checking: Lock = field(default_factory=Lock)

    def expression(self, source: str | Node) -> ir.Function:
        """A loose expression, as a function of `me`. Raises `Mistake`."""
        if isinstance(source, str) and source in self._expressions:
            return self._expressions[source]
        with self._checking, self.checker.apart():
            function = self.checker.formula(text_node(source, "<expression>") if isinstance(source, str) else source)
        if isinstance(source, str) and len(self._expressions) < MOST_EXPRESSIONS_REMEMBERED:
            self._expressions[source] = function
        return function

    def procedure(self, source: Node) -> ir.Function:
        """Loose statements, as a procedure of `me`. Raises `Mistake`."""
        with self._checking, self.checker.apart():
            return self.checker.script(source)


def load_definition(source: str | os.PathLike[str], players: int | None = None, options: Options = None) -> Definition:
    """Raises one `Mistake` with every diagnostic."""
    return _checked(lambda report: read_document(source, report), players, options)


def load_files(files: Sequence[tuple[str, str]], players: int | None = None, options: Options = None) -> Definition:
    return _checked(lambda report: document_from_files(files, report), players, options)


def _checked(read: Callable[[list[Diagnostic]], Document], players: int | None, options: Options) -> Definition:
    report: list[Diagnostic] = []
    try:
        document = read(report)
        checker = Checker(document, report, players, options or {})
        display = check_display(checker, document.root.get("display"))
        program = checker.program()
    except Mistake as found:
        assert report or found.diagnostics, "the checker gave up without saying why"
        raise Mistake(*in_order([*report, *found.diagnostics])) from None
    return Definition(document, program, display, checker)


def in_order(diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
    """By place, with one message for each: a `define` typed several ways shows the same mistake several times."""
    unique: dict[tuple[str, int, int, str], Diagnostic] = {}
    for diagnostic in diagnostics:
        span = diagnostic.span
        unique.setdefault((diagnostic.file, span.start, span.end, diagnostic.code), diagnostic)
    return sorted(unique.values(), key=lambda diagnostic: (diagnostic.file, diagnostic.span.start))
