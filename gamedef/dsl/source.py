"""Source files, and spans of text in them."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate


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
        return f"{self.file.name}:{self.line}:{self.column}"

    def __repr__(self) -> str:
        return f"<{self}>"


NOWHERE = Span(SourceFile("<engine>", ""), 0, 0)
