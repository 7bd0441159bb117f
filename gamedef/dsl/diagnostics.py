"""Messages about a definition, in the form that its author reads."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass

from gamedef.dsl.source import Span


@dataclass(frozen=True)
class Diagnostic:
    code: str  # stable: E… is an error, W… a warning
    message: str
    span: Span
    help: str = ""
    notes: tuple[str, ...] = ()

    @property
    def severity(self) -> str:
        return "warning" if self.code.startswith("W") else "error"

    @property
    def file(self) -> str:
        return self.span.file.name

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    def __str__(self) -> str:
        margin = " " * len(str(self.line))
        source = self.span.file.lines[self.line - 1]
        width = max(1, min(self.span.end - self.span.start, len(source) - self.column + 1))
        lines = [
            f"{self.severity}[{self.code}]: {self.message}",
            f"{margin}--> {self.span}",
            f"{margin} |",
            f"{self.line} | {source}",
            f"{margin} | {' ' * (self.column - 1)}{'^' * width}",
            *(f"{margin} = note: {note}" for note in self.notes),
        ]
        return "\n".join([*lines, f"{margin} = help: {self.help}"] if self.help else lines)


class Mistake(Exception):
    """Gives up on one part of a definition. With no diagnostics, the cause has been reported already."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics


def mistake(code: str, message: str, span: Span, help: str = "", notes: Iterable[str] = ()) -> Mistake:
    return Mistake(Diagnostic(code, message, span, help, tuple(notes)))


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that was most likely meant."""
    by_case = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word.casefold(), by_case, n=1, cutoff=0.65)
    return by_case[close[0]] if close else None


def listing(words: Iterable[object], most: int = 12) -> str:
    shown = [f"`{word}`" for word in words]
    return ", ".join(shown[:most]) + (", …" if len(shown) > most else "")


def suggest(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A help line: the nearest known word, or else `otherwise`, or else the choices."""
    names = list(known)
    if close := nearest(word, names):
        return f"did you mean `{close}`?"
    return otherwise or (f"choose from {listing(names)}" if names else "there are none to choose from")
