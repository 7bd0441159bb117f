"""The picture: what one viewer sees of a game, as plain data.

A colour is `#rrggbb`, or "" for none. A glyph is an icon's name or a character or two, or "" for none.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gamedef.dsl.board import Mark

MAX_TOKENS = 5  # a larger heap of pieces is drawn as one piece and a number
WON, CHANGED = "won the game", "changed by the rules"  # why a cell is marked


@dataclass(frozen=True)
class Label:
    """A number, a word or any other text. Where there is little room, its glyph is drawn instead."""

    text: str
    glyph: str = ""
    color: str = ""


@dataclass(frozen=True)
class Piece:
    name: str
    color: str
    glyph: str = ""  # shows its kind; "" for a plain disc
    owner_shape: str = ""  # the glyph that shows its owner; "" for a neutral piece
    tone: str = ""  # `light` or `dark`, if the two players are told apart by that and not by shapes
    bare: bool = False  # it is drawn as its owner's shape, not as a disc with that shape on it
    only_kind: bool = False  # its owner has pieces of no other kind

    @property
    def is_seed(self) -> bool:
        """Seeds in a shared cell are shown by their number."""
        return self.glyph == "dot" and not self.owner_shape


@dataclass(frozen=True)
class Die:
    face: Label | None  # None if hidden

    @property
    def pips(self) -> list[tuple[int, int]]:
        """The x and y of each spot, from -1 to 1. Empty unless the face is a plain number from 1 to 6."""
        if not self.face or self.face.glyph or self.face.text not in ("1", "2", "3", "4", "5", "6"):
            return []
        count = int(self.face.text)
        pairs = [(1, -1), (1, 1), (1, 0)][: count // 2]
        return [(0, 0)] * (count % 2) + [(x * side, y * side) for x, y in pairs for side in (1, -1)]


class Attribute(NamedTuple):
    heading: Label
    value: Label


@dataclass(frozen=True)
class Printed:
    """What is printed on a card with data."""

    title: str
    attributes: tuple[Attribute, ...] = ()
    about: str = ""
    color: str = ""

    @property
    def on_face(self) -> list[Attribute]:
        """Where there is little room, 0 and false are left out: they are what a card has that lacks the attribute."""
        return [each for each in self.attributes if each.value.text.lower() not in ("0", "false")]


@dataclass(frozen=True)
class Card:
    face: tuple[Label, ...]  # a label for each part of its word; empty if it lies face down
    printed: Printed | None = None
    place: int | None = None  # in a list

    @property
    def color(self) -> str:
        return self.printed.color if self.printed else next((label.color for label in self.face if label.color), "")


@dataclass(frozen=True)
class Heap:
    """A pile of cards or a supply of identical tokens, of which only the top one is seen."""

    top: Piece | Card | Die
    count: int


Drawable = Label | Piece | Die | Card | Heap


def printed_on(drawable: Drawable) -> Printed | None:
    """For a card with data, or a heap with one on top."""
    top = drawable.top if isinstance(drawable, Heap) else drawable
    return top.printed if isinstance(top, Card) else None


@dataclass(frozen=True)
class Row:
    """One titled line beside the board, such as a hand or a score."""

    title: str
    drawables: tuple[Drawable, ...]


@dataclass(frozen=True)
class Player:
    name: str
    piece: Piece  # drawn beside the name
    rows: tuple[Row, ...]
    to_move: bool
    winner: bool
    is_viewer: bool


@dataclass(frozen=True)
class Shade:
    """The colour and glyph that a layer or a region gives its cells."""

    name: str
    color: str = ""
    glyph: str = ""


@dataclass(frozen=True)
class Cell:
    name: str
    marks: tuple[Mark, ...]  # its places on the grid; empty for the hub of a polar board
    named: bool = False  # it has a name of its own, not just coordinates
    shared: bool = False  # it can hold several pieces
    pieces: tuple[tuple[Piece, int], ...] = ()  # each with its count
    shades: tuple[Shade, ...] = ()  # lowest layer first
    labels: tuple[Label | Piece, ...] = ()
    last: bool = False  # the last move was made here
    marked: str = ""  # `WON` or `CHANGED`, if it is marked


@dataclass(frozen=True)
class CellPath:
    name: str
    cells: tuple[int, ...]  # indexes into `Board.cells`
    last: bool = False  # the last move named it


@dataclass(frozen=True)
class Board:
    grid: str
    style: str
    color: str
    frame: str  # the frame's colour
    cells: tuple[Cell, ...]
    links: tuple[tuple[int, int], ...]  # the pairs of cells that are joined by a drawn line
    goals: tuple[tuple[str, Piece], ...]  # a side, and the piece of the player whose goal it is
    arrows: tuple[CellPath, ...]
    gates: tuple[CellPath, ...]
    from_far_side: bool = False  # the viewer sits at its top

    @cached_property
    def marks(self) -> list[Mark]:
        return [mark for cell in self.cells for mark in cell.marks]

    @property
    def why_marked(self) -> str:
        """Empty if no cell is marked."""
        return next((cell.marked for cell in self.cells if cell.marked), "")


@dataclass(frozen=True)
class Picture:
    title: str
    board: Board | None
    rows: tuple[Row, ...]  # those that belong to no player
    players: tuple[Player, ...]
    legend: tuple[Piece | Label | Shade, ...]  # what is on the board, other than the players' plain pieces
