"""A YAML document in which every node knows its place."""

from collections.abc import Iterator
from collections.abc import Sequence as Offsets
from dataclasses import dataclass, field

from gamedef.dsl.source import Span


@dataclass(eq=False, slots=True)
class Text:
    """A YAML scalar."""

    text: str  # as YAML reads it, in NFC, with no-break spaces as spaces
    value: str | int | bool | None  # `text`, unless it spells a whole number, a truth value or null
    span: Span
    style: str = ""  # "" when plain, or else the quote, `|` or `>`
    offsets: Offsets[int] | None = None  # where each character of `text` is in the file; None if they follow `span`

    def span_of(self, start: int, end: int) -> Span:
        """The place of `text[start:end]`."""
        if not self.offsets:
            return Span(self.span.file, *(min(self.span.start + at, self.span.end) for at in (start, end)))
        last = len(self.offsets) - 1
        first = self.offsets[start] if start <= last else self.offsets[last] + 1
        return Span(self.span.file, first, max(first, self.offsets[min(max(end - 1, 0), last)] + 1))


@dataclass(eq=False, slots=True)
class Sequence:
    items: list["Node"]
    span: Span
    flow: bool = False  # written in brackets


@dataclass(eq=False, slots=True)
class Entry:
    key: Text
    value: "Node"


@dataclass(eq=False, slots=True)
class Mapping:
    """Entries in written order, by their key's text. An empty value is an empty mapping, as in `{a, b}`."""

    entries: dict[str, Entry]
    span: Span
    flow: bool = False

    def get(self, key: str) -> "Node | None":
        entry = self.entries.get(key)
        return entry.value if entry else None


Node = Text | Sequence | Mapping


@dataclass(eq=False)
class Document:
    """A definition merged with its bases, with every short form expanded."""

    root: Mapping
    files: tuple[tuple[str, str], ...]  # the name and text of the file, then of its base, and so on
    # Where a misshapen part was dropped, such as ("state", "score"), so that its uses are not reported too.
    dropped: set[tuple[str | int, ...]] = field(default_factory=set)


class Unreadable(Text):
    """Stands for a value whose mistake has been reported. None is left in a Document."""

    __slots__ = ()


Path = tuple[str | int, ...]


def is_empty(node: Node) -> bool:
    """Whether nothing at all was written, as after `stop:`."""
    return isinstance(node, Mapping) and not node.entries and not node.flow


def is_null(node: Node) -> bool:
    return isinstance(node, Text) and node.value is None


def is_set(node: Node) -> bool:
    """Whether the node is written as a set is: `{a, b}` or `{}`."""
    return isinstance(node, Mapping) and node.flow and all(is_empty(entry.value) for entry in node.entries.values())


def walk(root: Node) -> Iterator[tuple[Path, Node]]:
    """Every node but the keys, with its path, in written order."""
    pending: list[tuple[Path, Node]] = [((), root)]
    while pending:
        path, node = pending.pop()
        yield path, node
        if isinstance(node, Sequence):
            pending += [((*path, at), item) for at, item in enumerate(node.items)][::-1]
        elif isinstance(node, Mapping):
            pending += [((*path, key), entry.value) for key, entry in node.entries.items()][::-1]
