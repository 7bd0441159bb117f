"""What one viewer sees of a game, as plain data.

A colour is `#rrggbb`, or "" for none. A glyph is an icon's name or a character or two, or "" for none.
"""

from dataclasses import dataclass

from gamedef.dsl.board import Mark


@dataclass(frozen=True)
class Word:
    """A number, a word or any other text. Where there is little room, its glyph stands for it."""

    text: str
    glyph: str = ""
    color: str = ""


@dataclass(frozen=True)
class Piece:
    name: str
    color: str
    glyph: str = ""  # of its kind; none for a plain disc
    owner: str = ""  # its owner's shape; none for a neutral piece
    tone: str = ""  # `light` or `dark`, where that alone tells two players apart
    bare: bool = False  # it is its owner's shape itself, and no disc bears it
    only_kind: bool = False  # its owner has pieces of no other kind


@dataclass(frozen=True)
class Die:
    face: Word | None  # None if hidden


@dataclass(frozen=True)
class Card:
    face: tuple[Word, ...]  # one for each attribute; none if it lies face down


@dataclass(frozen=True)
class Heap:
    """So many things, of which one is seen: a pile of cards, or a supply of like tokens."""

    top: Piece | Card | Die
    count: int


Thing = Word | Piece | Die | Card | Heap


@dataclass(frozen=True)
class Row:
    title: str
    things: tuple[Thing, ...]


@dataclass(frozen=True)
class Seat:
    name: str
    piece: Piece  # stands for the player
    rows: tuple[Row, ...] = ()
    to_move: bool = False
    winner: bool = False
    viewing: bool = False


@dataclass(frozen=True)
class Shade:
    name: str
    color: str = ""
    glyph: str = ""


@dataclass(frozen=True)
class Cell:
    name: str
    marks: tuple[Mark, ...]  # none for a hub
    named: bool = False
    shared: bool = False
    pieces: tuple[tuple[Piece, int], ...] = ()
    shades: tuple[Shade, ...] = ()  # from the lowest up
    labels: tuple[Word | Piece, ...] = ()
    last: bool = False  # of the last move
    marked: bool = False


@dataclass(frozen=True)
class Path:
    name: str
    cells: tuple[int, ...]  # places in `Board.cells`
    last: bool = False  # the last move named it


@dataclass(frozen=True)
class Board:
    grid: str
    style: str
    color: str
    frame: str
    cells: tuple[Cell, ...]
    links: tuple[tuple[int, int], ...] = ()  # only in the style `lines`
    goals: tuple[tuple[str, Seat], ...] = ()  # by side
    arrows: tuple[Path, ...] = ()
    gates: tuple[Path, ...] = ()

    @property
    def marks(self) -> list[Mark]:
        return [mark for cell in self.cells for mark in cell.marks]


@dataclass(frozen=True)
class Picture:
    title: str
    board: Board | None
    rows: tuple[Row, ...]
    seats: tuple[Seat, ...]
    legend: tuple[Piece | Word | Shade, ...]  # what is on the board, other than the players' plain pieces
