"""Source files, and spans of text in them."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from gamedef.dsl.board import letters


@dataclass(frozen=True, eq=False)
class SourceFile:
    name: str  # as messages show it
    text: str  # decoded, with every line end as "\n"

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines[:-1]), initial=0))


@dataclass(frozen=True, eq=False)
class Sheet(SourceFile):
    """A CSV file. A place in it also has the row and the column that a spreadsheet shows."""

    cells: list[tuple[int, int, int]] = field(default_factory=list)  # each one's offset, row from 1 and column from 0

    def place(self, offset: int) -> str:
        if not (count := bisect_right(self.cells, offset, key=lambda cell: cell[0])):
            return ""
        _, row, column = self.cells[count - 1]
        return f" (row {row}, column {letters(column + 1).upper()})"


@dataclass(frozen=True, slots=True)
class Span:
    """The characters `start` up to `end` of a file. Lines and columns count from 1."""

    file: SourceFile
    start: int
    end: int

    @property
    def line(self) -> int:
        return bisect_right(self.file.line_starts, self.start)

    @property
    def column(self) -> int:
        return self.start - self.file.line_starts[self.line - 1] + 1

    @property
    def text(self) -> str:
        return self.file.text[self.start : self.end]

    def to(self, last: "Span") -> "Span":
        return Span(self.file, self.start, max(self.end, last.end)) if last.file is self.file else self

    def __str__(self) -> str:
        cell = self.file.place(self.start) if isinstance(self.file, Sheet) else ""
        return f"{self.file.name}:{self.line}:{self.column}{cell}"

    def __repr__(self) -> str:
        return f"<{self}>"


NOWHERE = Span(SourceFile("<engine>", ""), 0, 0)
