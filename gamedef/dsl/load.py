"""Loads a definition from a name, a path or a saved game's files: reads it, checks it and keeps the results."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any

from gamedef.dsl import ir
from gamedef.dsl.checking.cards import with_notes_on_numbers
from gamedef.dsl.checking.checker import Checker
from gamedef.dsl.checking.display import DisplayChecker
from gamedef.dsl.checking.measures import MeasureChecker
from gamedef.dsl.checking.prose import ProseChecker
from gamedef.dsl.diagnostics import Diagnostic, Mistake
from gamedef.dsl.display import Display
from gamedef.dsl.measures import Measure
from gamedef.dsl.program import Program
from gamedef.dsl.prose import Prose
from gamedef.dsl.reading.document import document_from_files, read_document
from gamedef.dsl.reading.nodes import Document, Node, Path, Text, walk
from gamedef.dsl.reading.scalars import text_node
from gamedef.dsl.source import SourceFile

Files = tuple[tuple[str, str], ...]  # the name and text of a file, of its base and so on, then of the CSV files
Options = Mapping[str, Any] | None
_MAX_CACHED_EXPRESSIONS = 1_000
_EXPRESSION_CODES = ("E15", "E16", "E2", "E3")
_NEEDS_QUOTES = re.compile(r"(?:write|write it as|as in|:) `\w[^`:]*[,\[{][^`:]*`")


@dataclass(eq=False)
class Definition:
    """A loaded definition. It keeps its checker, for the expressions of `eval` and of rule examples."""

    document: Document
    program: Program
    display: Display
    prose: Prose
    measures: dict[str, Measure]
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
    root: Node | None = None
    checker: Checker | None = None
    try:
        document = read(report)
        root = document.root
        checker = Checker(document, report, players, options or {})
        display, prose = DisplayChecker(checker).check(), ProseChecker(checker).check()
        measures = MeasureChecker(checker).check()
        program = checker.program()
    except Mistake as error:
        assert report or error.diagnostics, "the checker gave up without saying why"
        found = sorted_diagnostics([*report, *error.diagnostics])
        found = list(with_notes_on_numbers(checker.symbols, found)) if checker else found
        raise Mistake(*(_with_quoting_advice(found, root) if root else found)) from None
    return Definition(document, program, display, prose, measures, checker)


def _with_quoting_advice(diagnostics: list[Diagnostic], root: Node) -> Iterator[Diagnostic]:
    """A corrected expression with a comma or a bracket needs quotes where it stands inside YAML's own brackets."""
    bare: dict[SourceFile, set[int]] | None = None
    for found in diagnostics:
        if found.code.startswith(_EXPRESSION_CODES) and _NEEDS_QUOTES.search(found.help):
            bare = _unquoted_in_brackets(root) if bare is None else bare
            if found.span.start in bare.get(found.span.file, ()):
                found = replace(found, help=f"{found.help}; inside YAML's brackets, quote the whole value too")
        yield found


def _unquoted_in_brackets(root: Node) -> dict[SourceFile, set[int]]:
    """The offsets of the characters of each unquoted value inside `[ ]` or `{ }`."""
    bracketed: set[Path] = set()
    offsets: dict[SourceFile, set[int]] = {}
    for path, node in walk(root):
        if not isinstance(node, Text):
            if node.flow or path[:-1] in bracketed:
                bracketed.add(path)
        elif not node.style and path[:-1] in bracketed:
            offsets.setdefault(node.span.file, set()).update(range(node.span.start, node.span.end))
    return offsets


def sorted_diagnostics(diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
    """Sorts by place, and drops repeats: each typed copy of a `define` reports the same error again."""
    unique: dict[tuple[str, int, int, str], Diagnostic] = {}
    for diagnostic in diagnostics:
        span = diagnostic.span
        unique.setdefault((diagnostic.file, span.start, span.end, diagnostic.code), diagnostic)
    return sorted(unique.values(), key=lambda diagnostic: (diagnostic.file, diagnostic.span.start))
