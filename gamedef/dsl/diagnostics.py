"""Errors and warnings about a definition, how they are printed, and helpers for writing their messages."""

import heapq
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from gamedef.dsl.source import Span

T = TypeVar("T")
MAX_READING_ERRORS = 100  # reading a definition stops after this many
MAX_SUGGESTIONS = 50  # `nearest` is slow, so the reader suggests no names after this many errors
_MAX_EXCERPT = 120  # the most characters of a source line that a message shows
_MAX_MESSAGE = 2_000
_MAX_NAME = 100  # the longest name that `nearest` tries to match
_SHORTLIST_SIZE = 30  # how many candidates `nearest` compares in full
JOINERS = "\u200c\u200d"  # invisible, but Persian, Indic scripts and emoji are misspelt without them


def printable(text: str) -> str:
    """Untrusted text made safe for a terminal. Line breaks stay; other controls are escaped, as `<U+001B>`."""
    return text if text.isprintable() else "".join(map(_printable_character, text))


def _printable_character(character: str) -> str:
    if character.isprintable() or character == "\n" or character in JOINERS:
        return character
    category = unicodedata.category(character)
    if character == "\t" or category == "Zs":
        return " "
    return character if category == "Cn" else f"<U+{ord(character):04X}>"


def _columns(text: str) -> int:
    """How many columns of a terminal printable text takes."""
    shown = (character for character in text if unicodedata.category(character) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in shown)


def shortened(text: str, most: int = 40) -> str:
    """Text from a file, cut to one line that fits in a sentence."""
    line = text.strip().partition("\n")[0]
    return line if len(line) <= most and line == text.strip() else line[:most] + "…"


def in_quotes(text: str) -> str:
    """Text as a quoted YAML value, for a message. Curly quotes round it were meant as the quotes."""
    text = re.sub(r"(?s)^[“”„‘’]([^“”„]*)[“”‘’]$", r"\1", text.strip())
    text = shortened(text, 100)
    return "'" + text.replace("'", "''") + "'" if '"' in text or "\\" in text else f'"{text}"'


def _clipped(text: str) -> str:
    half = _MAX_MESSAGE // 2
    return printable(text if len(text) <= _MAX_MESSAGE else f"{text[:half]}…{text[-half:]}")


def _excerpt(span: Span) -> tuple[str, str]:
    """The line on which a span starts, or the part of it near the span, and the carets to print beneath."""
    line = span.file.lines[span.line - 1]
    start = span.column - 1
    left = max(0, min(start - _MAX_EXCERPT // 3, len(line) - _MAX_EXCERPT))
    right = min(len(line), left + _MAX_EXCERPT)
    end = max(start, min(start + span.end - span.start, right))
    before, marked, after = (
        printable(part.replace("\t", "    ")) for part in (line[left:start], line[start:end], line[end:right])
    )
    before = "…" * (left > 0) + before
    after += "…" * (right < len(line))
    return (before + marked + after).rstrip(), " " * _columns(before) + "^" * max(1, _columns(marked))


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
        lines = [f"{self.severity}[{self.code}]: {_clipped(self.message)}", f"{margin}--> {_clipped(str(self.span))}"]
        if self.span.file.text:
            source, carets = _excerpt(self.span)
            lines += [f"{margin} |", f"{self.line} | {source}".rstrip(), f"{margin} | {carets}"]
        remarks = [("note", note) for note in self.notes] + [("help", self.help)] * bool(self.help)
        hanging = f"\n{margin}         "
        lines += [f"{margin} = {label}: " + _clipped(remark).replace("\n", hanging) for label, remark in remarks]
        return "\n".join(lines)


class Mistake(Exception):
    """Stops the reading or checking of one part of a definition. It has no diagnostics if they are reported already."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics


def mistake(code: str, message: str, span: Span, help: str = "", notes: Iterable[str] = ()) -> Mistake:
    return Mistake(Diagnostic(code, message, span, help, tuple(notes)))


def nearest(typed: str, known: Iterable[str]) -> str | None:
    """The known name that was most likely meant, if any is close."""
    import difflib  # kept out of start-up

    by_case = {name.casefold(): name for name in known}
    typed = typed.casefold()
    if not typed.isascii() and len(typed) <= _MAX_NAME and unicodedata.normalize("NFKC", typed) in by_case:
        typed = unicodedata.normalize("NFKC", typed)  # typed in full-width letters
    if typed in by_case:
        return by_case[typed]
    if len(typed) > _MAX_NAME:
        return None
    names = [name for name in by_case if len(typed) // 3 <= len(name) <= 3 * len(typed)]
    if len(names) > _SHORTLIST_SIZE:
        names = _shortlist(typed, names)
    swaps = (typed[:at] + typed[at + 1] + typed[at] + typed[at + 2 :] for at in range(len(typed) - 1))
    close = [swap for swap in swaps if swap in by_case] or difflib.get_close_matches(typed, names, n=1, cutoff=0.65)
    return by_case[close[0]] if close else None


def _shortlist(typed: str, names: list[str]) -> list[str]:
    """A cheap shortlist: the names that share the most pairs of letters with what was typed."""
    pairs = {typed[at : at + 2] for at in range(len(typed))}
    scores = [-abs(len(name) - len(typed)) / 2 for name in names]
    for pair in pairs:
        scores = [score + (pair in name) for score, name in zip(scores, names, strict=True)]
    return [names[at] for at in heapq.nlargest(_SHORTLIST_SIZE, range(len(names)), key=scores.__getitem__)]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listing(items: Iterable[object], most: int = 12) -> str:
    shown = [f"`{item}`" for item in items]
    return ", ".join(shown[:most]) + (", …" if len(shown) > most else "")


def suggest(typed: str, known: Iterable[str], otherwise: str = "") -> str:
    """A help line: the nearest known name, or else `otherwise`, or else the choices."""
    names = list(known)
    if close := nearest(typed, names):
        return f"did you mean `{close}`?"
    return otherwise or (f"choose from {listing(names)}" if names else "there are none to choose from")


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
