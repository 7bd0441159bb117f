"""The symbol table: everything that a definition declares."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

from gamedef.dsl import ir
from gamedef.dsl.board import NO_BOARD, Board
from gamedef.dsl.checking.error_log import ErrorLog
from gamedef.dsl.diagnostics import Mistake, mistake, suggest
from gamedef.dsl.parsing.tokens import is_name
from gamedef.dsl.program import Card, Piece
from gamedef.dsl.source import Span
from gamedef.dsl.types import NOTHING, Scalar, Value, Words, word_type

CELL_NAME = re.compile(r"[a-z]{1,3}[0-9]{1,4}")


class Kind(Enum):
    """What a name is declared as. The value is how messages say it."""

    OPTION = "an option"
    VARIABLE = "a variable"
    TABLE = "a table"
    DEFINE = "a define"
    TYPE = "a type"
    DIE = "a die"
    PACK = "a pack"
    REGION = "a region"
    PLAYER = "a player"
    CELL = "a cell"
    PIECE_KIND = "a kind of piece"
    NEUTRAL_PIECE = "a neutral piece"
    WORD = "a value"  # of a type that the author lists
    INVALID_NAME = "a name"  # its declaration had an error
    INVALID_WORD = "a word"  # the list that it is in had an error


def already_reported() -> Any:
    raise Mistake


@dataclass
class Symbol:
    kind: Kind
    span: Span
    meaning: Callable[[], Any] = already_reported  # gives a Const, a Variable or a Define
    type_name: str = ""  # of a `Kind.WORD`

    @property
    def is_word(self) -> bool:
        """Whether the name is one value of a type."""
        return self.kind in (Kind.PLAYER, Kind.CELL, Kind.PIECE_KIND, Kind.NEUTRAL_PIECE, Kind.WORD, Kind.INVALID_WORD)

    @property
    def description(self) -> str:
        return f"{self.kind.value} of `{self.type_name}`" if self.kind is Kind.WORD else self.kind.value


@dataclass
class DeclaredType:
    """A type of single values as the author gave it, by name or written out."""

    type: Scalar
    values: tuple[int, ...] | None = None  # as listed, with repeats; None for every value within the bounds
    numbers_may_be_none: bool = False  # whether a variable of it may be `none`: true of a die's, not of a range
    is_pack: bool = False
    copies: tuple[int, ...] | None = None  # by card, in a pack with data. Its `values` are then each card once

    @property
    def allowed(self) -> frozenset[int] | None:
        """Its values, if there are gaps between them. Otherwise a check of the bounds is enough."""
        listed = None if self.values is None else frozenset(self.values)
        return None if listed is None or len(listed) == self.type.size else listed


@dataclass
class TableLevel:
    """All the tables at one depth of an author's nested table. An expression holds one of them as a word."""

    values: ir.LookupTable  # by table and key, or by key alone if the level has one table
    keys: ir.LookupTable  # by table: the list of its keys


@dataclass(eq=False)
class SymbolTable:
    """Filled in by the modules that read the sections. A callable in it is evaluated at its first use."""

    errors: ErrorLog
    names: dict[str, Symbol] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)  # the names that have been looked up, for the warnings
    types: dict[str, Callable[[], DeclaredType]] = field(default_factory=dict)
    table_levels: dict[Words | None, TableLevel] = field(default_factory=dict)
    attributes: dict[Words | None, dict[str, ir.LookupTable]] = field(default_factory=dict)  # of all but cells
    cell_attributes: dict[str, Callable[[], ir.LookupTable]] = field(default_factory=dict)
    card_attributes: dict[Words | None, dict[str, Callable[[], ir.LookupTable]]] = field(default_factory=dict)
    numbers_as_words: dict[str, str] = field(default_factory=dict)  # by each such attribute of cards: a note on why
    card_constructors: dict[Words | None, ir.LookupTable] = field(default_factory=dict)  # from attributes to the card
    cards: dict[Words | None, tuple[Card, ...]] = field(default_factory=dict)  # for `Program.cards`
    teams: dict[str, tuple[int, ...]] = field(default_factory=dict)  # each one's seats
    actions: dict[str, int] = field(default_factory=dict)  # each one's index
    actions_with_parameter: dict[str, list[str]] = field(default_factory=dict)
    players: tuple[str, ...] = ()  # those in the game, by seat
    pieces: tuple[Piece, ...] = ()
    player_type: Scalar = NOTHING
    team_type: Scalar = NOTHING
    piece_type: Scalar = NOTHING
    kind_type: Scalar = NOTHING
    direction_type: Scalar = NOTHING
    grid: str = ""  # empty if the game has no board
    board: Callable[[], Board] = field(default=lambda: NO_BOARD)
    _cell_type: Scalar | None = None

    def declare(self, name: str, span: Span, kind: Kind, meaning: Callable[[], Any], type_name: str = "") -> None:
        check_name(name, span)
        if earlier := self.names.get(name):
            earlier.meaning = already_reported  # a use could mean either
            help = "rename one of the two"
            if kind is earlier.kind is Kind.WORD:
                help = "a word belongs to one type: rename it, or use that type here"
            note = f"it is {earlier.description} at {earlier.span}"
            raise mistake("E201", f"the name `{name}` is taken", span, help, [note])
        self.names[name] = Symbol(kind, span, meaning, type_name)

    def declare_word(self, name: str, span: Span, kind: Kind, type: Scalar, value: Value) -> None:
        self.declare(name, span, kind, lambda: ir.Const(type, value), type.words.name if type.words else "")

    def clash_with_cell(self, name: str) -> Mistake:
        return mistake("E201", f"the name `{name}` is taken", self.names[name].span, "it is a cell: rename this one")

    def kind_of(self, name: str) -> Kind | None:
        return self.names[name].kind if name in self.names else None

    def action_index(self, name: str, span: Span) -> int:
        if name in self.actions:
            return self.actions[name]
        if self.errors.was_dropped("actions", name):
            raise Mistake
        raise mistake("E208", f"there is no action `{name}`", span, suggest(name, self.actions))

    @property
    def cell_type(self) -> Scalar:
        board = self.board()
        self._cell_type = self._cell_type or word_type(Words("cell", board.names))
        return self._cell_type

    def is_cell(self, type: Scalar) -> bool:
        """Never builds the board: if it is not built yet, no value can be a cell."""
        return self._cell_type is not None and type.words is self._cell_type.words

    def in_game(self, type: Scalar) -> Scalar:
        """A type of players without those who sit out. Any other type is unchanged."""
        return self.player_type if type.words is self.player_type.words else type

    def require_board(self, span: Span) -> Board:
        if not self.grid:
            if self.errors.was_dropped("board"):
                raise Mistake
            raise mistake("E207", "this game has no board", span, "add `board: {grid: square, size: [8, 8]}`")
        return self.board()

    def cell_named(self, name: str) -> ir.Const | None:
        """A cell by its coordinates, such as `a1`. Those that the legend names are in `names`."""
        return word_of(self.cell_type, name) if self.grid and CELL_NAME.fullmatch(name) else None

    def direction_named(self, name: str) -> ir.Const | None:
        return word_of(self.direction_type, name)

    def word_named(self, name: str, span: Span) -> ir.Const | None:
        """The one value that a name stands for, if it is a player, a cell, a direction or any other word."""
        if name in self.names:
            found = self.names[name].meaning() if self.names[name].is_word else None
        else:
            found = self.direction_named(name) or self.cell_named(name)
        return replace(found, span=span) if found else None


def word_of(type: Scalar, name: str) -> ir.Const | None:
    return ir.Const(type, type.words.index[name]) if type.words and name in type.words.index else None


def no_such_cell(name: str, span: Span, help: str) -> Mistake:
    return mistake("E204", f"the board has no cell `{name}`", span, help)


def check_name(name: str, span: Span) -> None:
    if not is_name(name):
        help = "a name is letters, `_` and, after the first, digits; it is not a reserved word such as `in` or `none`"
        fixed = re.sub(r"[\s'’.-]+", "_", name)
        fixed = f"n{fixed}" if fixed[:1].isdecimal() else fixed
        if is_name(fixed):
            help = f"a name is letters, `_` and, after the first, digits: `{fixed}` would do"
        raise mistake("E200", f"`{name}` cannot be a name", span, help)
