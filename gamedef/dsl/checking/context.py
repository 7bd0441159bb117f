"""What the parts of the checker share: the names declared so far, and the mistakes found."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from gamedef.dsl import ir, limits
from gamedef.dsl.board import NO_BOARD, Board
from gamedef.dsl.checking.folding import Folder
from gamedef.dsl.diagnostics import Diagnostic, Mistake, mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import is_name
from gamedef.dsl.program import Piece
from gamedef.dsl.reading.nodes import Document, Entry, Mapping, Node, Sequence, Text
from gamedef.dsl.source import Span
from gamedef.dsl.types import NOTHING, Scalar, Type, Value, Words, word_type

if TYPE_CHECKING:
    from gamedef.dsl.checking.actions import Actions
    from gamedef.dsl.checking.defines import Defines
    from gamedef.dsl.checking.scope import Scope

T = TypeVar("T")
CELL_NAME = re.compile(r"[a-z]{1,3}[0-9]{1,4}")
# Once a part of one of these is dropped, an unknown name may well have been declared in it.
DECLARING = ("players", "options", "types", "board", "components", "tables")


class Lazy(Generic[T]):
    """A declaration that is worked out at its first use, so that the file's order does not matter."""

    def __init__(self, context: "Context", name: str, span: Span, work_out: Callable[[], T]) -> None:
        self.context, self.name, self.span = context, name, span
        self._work_out = work_out
        self._outcome: tuple[T] | Mistake | None = None

    def __call__(self) -> T:
        pending = self.context.pending
        if self in pending:
            chain = " → ".join(f"`{lazy.name}`" for lazy in [*pending[pending.index(self) :], self])
            help = f"work this out without `{self.name}`, from an option or a plain number"
            raise mistake("E206", f"`{self.name}` depends on itself", self.context.reading or self.span, help, [chain])
        if self._outcome is None:
            if len(pending) > limits.NESTING:
                message = f"declarations depend on each other more than {limits.NESTING} deep"
                raise mistake("E502", message, self.span, "declare each one after those that it reads")
            pending.append(self)
            try:
                with self.context.deeper():
                    self._outcome = (self._work_out(),)
            except Mistake as found:
                self._outcome = found
            finally:
                pending.pop()
        if isinstance(self._outcome, Mistake):
            raise Mistake(*self._outcome.diagnostics)
        return self._outcome[0]


@dataclass
class Name:
    kind: str  # "a player", "an option"…, as messages say it
    span: Span
    meaning: Callable[[], Any]  # a Const, a Variable or a Define
    word: bool = False  # whether it is one value of a type


@dataclass
class Declared:
    """A type with a name, or one that is written out."""

    type: Scalar
    values: tuple[int, ...] | None = None  # those listed, with their repeats
    numbered: bool = False  # a die or a pack of numbers, which may be `none`, unlike a range
    pack: bool = False

    @property
    def allowed(self) -> frozenset[int] | None:
        """Its values, if the bounds alone would let others in."""
        listed = None if self.values is None else frozenset(self.values)
        return None if listed is None or len(listed) == self.type.size else listed


@dataclass
class Family:
    """The tables at one depth of an author's table. An expression holds one of them as a word."""

    values: ir.Table
    keys: ir.Table


@dataclass
class Builtins:
    """The state that the engine keeps for every game."""

    active: ir.Variable
    next: ir.Variable
    turns: ir.Variable
    played: ir.Variable
    played_by: ir.Variable
    picks: ir.Variable
    winners: ir.Variable
    drawn: ir.Variable
    returns: ir.Variable


def poisoned() -> Any:
    """The meaning of a name whose declaration has been reported as wrong."""
    raise Mistake


def entries(node: Node | None) -> list[Entry]:
    return list(node.entries.values()) if isinstance(node, Mapping) else []


def items(node: Node | None) -> list[Node]:
    return node.items if isinstance(node, Sequence) else [] if node is None else [node]


def part(node: Node | None, *keys: str) -> Node | None:
    for key in keys:
        node = node.get(key) if isinstance(node, Mapping) else None
    return node


def text_of(node: Node | None, otherwise: str = "") -> str:
    return node.text.strip() if isinstance(node, Text) else otherwise


def excerpt(node: Text, start: int, end: int) -> Text:
    offsets = [node.span_of(at, at + 1).start for at in range(start, end)]
    return Text(node.text[start:end], node.text[start:end], node.span_of(start, end), node.style, offsets)


def each(work: Iterable[Callable[[], T]]) -> list[T]:
    """Do all of the work, and only then raise, so that one mistake does not hide the next."""
    results, failures = [], []
    for job in work:
        try:
            results.append(job())
        except Mistake as found:
            failures.append(found)
    if failures:
        raise Mistake(*dict.fromkeys(diagnostic for found in failures for diagnostic in found.diagnostics))
    return results


def gather(*jobs: Callable[[], Any]) -> list[Any]:
    """As `each`, for jobs whose results are unlike."""
    return each(jobs)


def despite(found: Mistake, *jobs: Callable[[], Any]) -> Mistake:
    """A mistake, with any others that these jobs meet."""
    try:
        each(jobs)
    except Mistake as more:
        return Mistake(*found.diagnostics, *more.diagnostics)
    return found


@dataclass(eq=False)
class Context:
    document: Document
    report: list[Diagnostic]
    examine: Callable[["Scope", syntax.Expression], ir.Expression]
    folder: Folder = field(default_factory=Folder)
    names: dict[str, Name] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)
    types: dict[str, Callable[[], Declared]] = field(default_factory=dict)
    families: dict[Words | None, Family] = field(default_factory=dict)
    attributes: dict[Words | None, dict[str, ir.Table]] = field(default_factory=dict)  # of pieces and cards
    cell_attributes: dict[str, Callable[[], ir.Table]] = field(default_factory=dict)
    makers: dict[Words | None, ir.Table] = field(default_factory=dict)  # a card from its attributes
    variables: list[ir.Variable] = field(default_factory=list)
    allowed: dict[ir.Variable, frozenset[int]] = field(default_factory=dict)
    allowed_indexes: dict[tuple[ir.Variable, int], frozenset[int] | None] = field(default_factory=dict)
    logs: list[tuple[ir.Variable, ...]] = field(default_factory=list)
    pending: list[Lazy[Any]] = field(default_factory=list)
    memo: dict[Any, Any] = field(default_factory=dict)
    sealed: bool = False  # the rules are checked: what is checked now cannot change the program
    failed: bool = False
    reading: Span | None = None  # the name that was last looked up
    depth: int = 0
    deepest: int = 0
    grid: str = ""
    players: tuple[str, ...] = ()
    pieces: tuple[Piece, ...] = ()
    player_type: Scalar = NOTHING
    piece_type: Scalar = NOTHING
    kind_type: Scalar = NOTHING
    direction_type: Scalar = NOTHING
    shape: Callable[[], Board] = field(default=lambda: NO_BOARD)
    state: Builtins = field(init=False)
    defines: "Defines" = field(init=False)
    actions: "Actions" = field(init=False)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except Mistake as found:
            self.failed = True
            self.report += found.diagnostics

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.depth += 1
        self.reach(self.depth)
        try:
            yield
        finally:
            self.depth -= 1

    def reach(self, depth: int) -> None:
        if depth > self.deepest:
            self.deepest = depth
            limits.make_room(depth)

    def once(self, key: Any, make: Callable[[], T]) -> T:
        if key not in self.memo:
            self.memo[key] = make()
        made: T = self.memo[key]
        return made

    def section(self, *keys: str) -> Node | None:
        return part(self.document.root, *keys)

    def was_dropped(self, *path: str) -> bool:
        """Whether that part of the file, something in it or something around it was too misshapen to keep."""
        return any(gone[: len(path)] == path[: len(gone)] for gone in self.document.dropped)

    @property
    def names_are_missing(self) -> bool:
        dropped = self.document.dropped
        return any(gone[0] in DECLARING or gone in (("state",), ("define",)) for gone in dropped if gone)

    def declare(self, name: str, span: Span, kind: str, meaning: Callable[[], Any], word: bool = False) -> None:
        check_name(name, span)
        if earlier := self.names.get(name):
            note = f"it is {earlier.kind} at {earlier.span}"
            earlier.meaning = poisoned  # a use could mean either
            help = "rename one of the two"
            if word and earlier.word and kind.startswith("a value of") and earlier.kind.startswith("a value of"):
                help = "a word belongs to one type: rename it, or use that type here"
            raise mistake("E201", f"the name `{name}` is taken", span, help, [note])
        self.names[name] = Name(kind, span, meaning, word)

    def declare_word(self, name: str, span: Span, kind: str, type: Scalar, value: Value) -> None:
        self.declare(name, span, kind, lambda: ir.Const(type, value), word=True)

    def add_variable(self, name: str, type: Type, start: Value, *per: Scalar, **details: Any) -> ir.Variable:
        variable = ir.Variable(name, type, per, start, **{"role": "engine", **details})
        self.variables.append(variable)
        return variable

    def read(self, variable: ir.Variable) -> ir.Read:
        variable.needed |= not self.sealed
        return ir.Read(variable.type, variable)

    @property
    def cell_type(self) -> Scalar:
        board = self.shape()
        return self.once("cell type", lambda: word_type(Words("cell", board.names)))

    def is_cell(self, type: Scalar) -> bool:
        """Without building the board, which a value that is a cell has done already."""
        return "cell type" in self.memo and type.words is self.cell_type.words

    def board(self, span: Span) -> Board:
        if not self.grid:
            if self.was_dropped("board"):
                raise Mistake
            raise mistake("E207", "this game has no board", span, "add `board: {grid: square, size: [8, 8]}`")
        return self.shape()

    def cell_named(self, name: str) -> ir.Const | None:
        if not self.grid or not CELL_NAME.fullmatch(name):
            return None
        type = self.cell_type
        assert type.words
        return ir.Const(type, type.words.index[name]) if name in type.words.index else None

    def direction_named(self, name: str) -> ir.Const | None:
        words = self.direction_type.words
        return ir.Const(self.direction_type, words.index[name]) if words and name in words.index else None

    def word(self, name: str, span: Span) -> ir.Const | None:
        """The one value that a name stands for, if it is a player, a cell, a direction or any other word."""
        if name in self.names:
            found = self.names[name].meaning() if self.names[name].word else None
        else:
            found = self.direction_named(name) or self.cell_named(name)
        return replace(found, span=span) if found else None


def check_name(name: str, span: Span) -> None:
    if not is_name(name):
        help = "a name is letters, `_` and, after the first, digits; it is not a reserved word such as `in` or `none`"
        mended = re.sub(r"[\s'’.-]+", "_", name)
        mended = f"n{mended}" if mended[:1].isdecimal() else mended
        if is_name(mended):
            help = f"a name is letters, `_` and, after the first, digits: `{mended}` would do"
        raise mistake("E200", f"`{name}` cannot be a name", span, help)
