"""The nodes of a YAML document. Each has a span: its place in the source file."""

from collections.abc import Iterator
from collections.abc import Sequence as Offsets
from dataclasses import dataclass, field

from gamedef.dsl.diagnostics import Diagnostic
from gamedef.dsl.reading.cells import as_word
from gamedef.dsl.source import Span


@dataclass(eq=False, slots=True)
class Text:
    """A YAML scalar."""

    text: str  # as YAML reads it, in NFC, with no-break spaces as spaces
    value: str | int | bool | None  # the whole number, truth value or null that `text` denotes, or else `text`
    span: Span
    style: str = ""  # "" when plain, or else the quote, `|` or `>`
    offsets: Offsets[int] | None = None  # each character's offset in the file; None if they run on from `span.start`

    def span_of(self, start: int, end: int) -> Span:
        """The span of `text[start:end]`."""
        if not self.offsets:
            return Span(self.span.file, *(min(self.span.start + at, self.span.end) for at in (start, end)))
        last = len(self.offsets) - 1
        first = self.offsets[start] if start <= last else self.offsets[last] + 1
        return Span(self.span.file, first, max(first, self.offsets[min(max(end - 1, 0), last)] + 1))


@dataclass(eq=False, slots=True)
class Cell(Text):
    """A cell of a CSV file. Its `text` is what would be written for it in YAML."""

    typed: str = ""

    def span_of(self, start: int, end: int) -> Span:
        return self.span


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
Path = tuple[str | int, ...]  # the keys and list indexes that lead from the root to a node


@dataclass(eq=False)
class Document:
    """A definition merged with its bases, with every short form expanded."""

    root: Mapping
    files: tuple[tuple[str, str], ...]  # the name and text of the file, of its base and so on, then of the CSV files
    # The paths of invalid parts that were removed, such as ("state", "score"). Their uses are not reported again.
    dropped: set[Path] = field(default_factory=set)
    warnings: list[Diagnostic] = field(default_factory=list)  # about what no longer shows in `root`


class ErrorNode(Text):
    """Replaces a value whose error has been reported. The shape check removes these, so a Document has none."""

    __slots__ = ()


def is_empty(node: Node) -> bool:
    """Whether nothing at all was written, as after `stop:`."""
    return isinstance(node, Mapping) and not node.entries and not node.flow


def is_null(node: Node) -> bool:
    return isinstance(node, Text) and node.value is None


def is_set(node: Node) -> bool:
    """Whether the node is written as a set is: `{a, b}` or `{}`."""
    return isinstance(node, Mapping) and node.flow and all(is_empty(entry.value) for entry in node.entries.values())


def has_card_data(pack: Node | None) -> bool:
    """Tells a mapping from cards to their attributes from one of attributes to combine, by most of its values."""
    values = [entry.value for entry in entries(pack) if not is_empty(entry.value) and not is_null(entry.value)]
    cards = [value for value in values if isinstance(value, Mapping) and not (value.entries and is_set(value))]
    return bool(cards) and 2 * len(cards) >= len(values)


def in_pack(path: Path) -> int:
    """How deep in `components.cards` a path leads: 1 for a pack, 2 for a card, 3 for an attribute. Otherwise 0."""
    return len(path) - 2 if path[:2] == ("components", "cards") else 0


def is_prose(path: Path) -> bool:
    """Whether the node at this path is text for players."""
    match path:
        case ("name" | "about",) | ("rules", _) | ("options", _, "about") | ("actions", _, "about" | "says"):
            return True
        case ("actions", _, "asks", _) | ("setup" | "turn" | "end", *_, "name" | "about" | "says"):
            return True
        case ("routines", _, *_, "name" | "about" | "says"):
            return True
        case ("components", "cards", _, _, _, "text"):
            return True
        case ("components", "cards", _, _, str(heading)):
            return as_word(heading) == "about"
        case ("display", "spellings", _) | ("display", "spellings", _, int()):
            return True
    return False


def phases_root(path: Path) -> Path:
    """The path of the `setup`, `turn` or routine that holds this path. Empty if none does."""
    if path[:1] == ("routines",):
        return path[:2] if len(path) > 1 else ()
    return path[:1] if path[:1] in (("setup",), ("turn",)) else ()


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


def entries(node: Node | None) -> list[Entry]:
    """A mapping's entries. Any other node has none."""
    return list(node.entries.values()) if isinstance(node, Mapping) else []


def items(node: Node | None) -> list[Node]:
    """A sequence's items. Any other node stands for a list of one."""
    return node.items if isinstance(node, Sequence) else [] if node is None else [node]


def part(node: Node | None, *keys: str) -> Node | None:
    """The node at a path of keys, if there is one."""
    for key in keys:
        node = node.get(key) if isinstance(node, Mapping) else None
    return node


def text_of(node: Node | None, otherwise: str = "") -> str:
    return node.text.strip() if isinstance(node, Text) else otherwise


def excerpt(node: Text, start: int, end: int) -> Text:
    """`node.text[start:end]` as a node that knows its place in the file."""
    offsets = [node.span_of(at, at + 1).start for at in range(start, end)]
    return Text(node.text[start:end], node.text[start:end], node.span_of(start, end), node.style, offsets)
