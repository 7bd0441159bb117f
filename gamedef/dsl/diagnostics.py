"""Messages about a definition, in the form that its author reads."""

import difflib
import heapq
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from gamedef.dsl.source import Span

_WINDOW = 120  # the most characters of a source line that a message shows
_LONGEST_SENTENCE = 2_000
_LONGEST_NAME = 100  # that `nearest` will try to match
_CLOSE_LOOKS = 30  # how many candidates `nearest` compares in full
JOINERS = "\u200c\u200d"  # invisible, but Persian, Indic scripts and emoji are misspelt without them


def printable(text: str) -> str:
    """A stranger's text made safe for a terminal. Line breaks stay; other controls are spelt out, as `<U+001B>`."""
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


def _sentence(text: str) -> str:
    half = _LONGEST_SENTENCE // 2
    return printable(text if len(text) <= _LONGEST_SENTENCE else f"{text[:half]}…{text[-half:]}")


def _excerpt(span: Span) -> tuple[str, str]:
    """The line on which a span starts, or a window on it, and the carets to print beneath."""
    line = span.file.lines[span.line - 1]
    start = span.column - 1
    left = max(0, min(start - _WINDOW // 3, len(line) - _WINDOW))
    right = min(len(line), left + _WINDOW)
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
        lines = [f"{self.severity}[{self.code}]: {_sentence(self.message)}", f"{margin}--> {_sentence(str(self.span))}"]
        if self.span.file.text:
            source, carets = _excerpt(self.span)
            lines += [f"{margin} |", f"{self.line} | {source}".rstrip(), f"{margin} | {carets}"]
        remarks = [("note", note) for note in self.notes] + [("help", self.help)] * bool(self.help)
        hanging = f"\n{margin}         "
        lines += [f"{margin} = {label}: " + _sentence(remark).replace("\n", hanging) for label, remark in remarks]
        return "\n".join(lines)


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
    word = word.casefold()
    if not word.isascii() and len(word) <= _LONGEST_NAME and unicodedata.normalize("NFKC", word) in by_case:
        word = unicodedata.normalize("NFKC", word)  # typed in full-width letters
    if word in by_case:
        return by_case[word]
    if len(word) > _LONGEST_NAME:
        return None
    names = [name for name in by_case if len(word) // 3 <= len(name) <= 3 * len(word)]
    if len(names) > _CLOSE_LOOKS:
        names = _most_alike(word, names)
    swaps = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
    close = [swap for swap in swaps if swap in by_case] or difflib.get_close_matches(word, names, n=1, cutoff=0.65)
    return by_case[close[0]] if close else None


def _most_alike(word: str, names: list[str]) -> list[str]:
    """A cheap first cut: the names that share most pairs of letters with the word."""
    pairs = {word[at : at + 2] for at in range(len(word))}
    scores = [-abs(len(name) - len(word)) / 2 for name in names]
    for pair in pairs:
        scores = [score + (pair in name) for score, name in zip(scores, names, strict=True)]
    return [names[at] for at in heapq.nlargest(_CLOSE_LOOKS, range(len(names)), key=scores.__getitem__)]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listing(words: Iterable[object], most: int = 12) -> str:
    shown = [f"`{word}`" for word in words]
    return ", ".join(shown[:most]) + (", …" if len(shown) > most else "")


def suggest(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A help line: the nearest known word, or else `otherwise`, or else the choices."""
    names = list(known)
    if close := nearest(word, names):
        return f"did you mean `{close}`?"
    return otherwise or (f"choose from {listing(names)}" if names else "there are none to choose from")
