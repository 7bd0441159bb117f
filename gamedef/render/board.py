"""The picture of the board: its pieces, its layers and its arrows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from gamedef.dsl import ir
from gamedef.dsl.display import Display, Layer
from gamedef.dsl.looks import COLORS
from gamedef.dsl.types import TRUTH, Scalar, SetOf, bits
from gamedef.render.colors import darker
from gamedef.render.last_move import last_move
from gamedef.render.model import Board, Cell, Path, Piece, Seat, Shade, Word
from gamedef.render.sight import Sight, Unknown
from gamedef.render.wardrobe import Wardrobe
from gamedef.runtime.visibility import is_public

REGION_COLORS = ("grass", "water", "pink", "gold", "silver", "purple", "orange", "teal")
MOST_LABELS = 3
MOST_LAYERS = 64
MOST_PATHS = 128

Label = Word | Piece


def labelled_variables(sight: Sight, display: Display) -> list[ir.Variable]:
    """The variables that the default display writes on the cells."""
    if display.layers is not None or not sight.program.board.grid:
        return []
    return [
        variable
        for variable in sight.program.variables
        if variable.role == "state" and is_public(variable) and isinstance(variable.type, Scalar)
        if [index.words for index in variable.per] == [sight.program.cell_type.words]
    ][:1]


class BoardPainter:
    def __init__(self, sight: Sight, display: Display, wardrobe: Wardrobe) -> None:
        self.sight = sight
        self.display = display
        self.wardrobe = wardrobe
        self.shape = sight.program.board
        self.shades: list[list[Shade]] = [[] for _ in self.shape.names]
        self.labels: list[list[Label]] = [[] for _ in self.shape.names]
        self.explained: dict[Word | Shade, None] = {}

    def board(self, seats: tuple[Seat, ...], marked: Iterable[str]) -> Board:
        shape, display, marked = self.shape, self.display, set(marked)
        if display.layers is None:
            self._paint_defaults()
        for layer in (display.layers or [])[:MOST_LAYERS]:
            self._paint(layer)
        last = last_move(self.sight, {*display.arrows, *display.gates})
        held = self._pieces()
        cells = tuple(
            Cell(
                name,
                shape.marks[at],
                named=bool(shape.named >> at & 1),
                shared=at in shape.pile_of,
                pieces=held.get(at, ()),
                shades=tuple(self.shades[at]),
                labels=tuple(self.labels[at][-MOST_LABELS:]),
                last=at in last.cells,
                marked=name in marked,
            )
            for at, name in enumerate(shape.names)
        )
        style = display.style or ("lines" if shape.grid == "graph" else "tiles")
        linked = style == "lines" or shape.grid == "graph"
        links = [(at, to) for at, links in enumerate(shape.links) for to in bits(links) if at < to] if linked else []
        color = self.wardrobe.color(display.color) or COLORS["wood"]
        by_name = {seat.name: Seat(seat.name, seat.piece) for seat in seats}
        return Board(
            shape.grid,
            style,
            color,
            self.wardrobe.color(display.frame) or darker(color, 0.55),
            cells,
            tuple(links),
            tuple((side, by_name[name]) for side, name in display.goals.items() if name in by_name),
            tuple(self._paths(display.arrows, last.words)),
            tuple(self._paths(display.gates, last.words)),
        )

    def legend(self) -> tuple[Piece | Word | Shade, ...]:
        """Of the board last painted."""
        kinds: dict[str, Piece] = {}
        for piece, dressed in zip(self.sight.program.pieces, self.wardrobe.pieces, strict=True):
            if not dressed.only_kind:
                name = piece.kind if dressed.owner else piece.label
                kinds.setdefault(name, replace(dressed, name=name))
        return *kinds.values(), *self.explained

    def _pieces(self) -> dict[int, tuple[tuple[Piece, int], ...]]:
        position, pieces = self.sight.position, self.wardrobe.pieces
        held: dict[int, tuple[tuple[Piece, int], ...]] = {
            cell: ((piece, 1),) for piece, cells in zip(pieces, position.holding, strict=True) for cell in bits(cells)
        }
        for cell, at in self.shape.pile_of.items():
            held[cell] = tuple((piece, count) for piece, count in zip(pieces, position.piles[at], strict=True) if count)
        return held

    def _paths(self, paths: dict[str, ir.Function], last: set[str]) -> Iterator[Path]:
        for name, function in islice(paths.items(), MOST_PATHS):
            found = self.sight.value(function)
            if not isinstance(found, Unknown) and (cells := tuple(cell for cell in found if cell is not None)):
                yield Path(name, cells, name in last)

    def _paint(self, layer: Layer) -> None:
        where = self.sight.value(layer.where) if layer.where else (1 << len(self.shape.names)) - 1
        if isinstance(where, Unknown):
            return
        if layer.look.color or layer.look.glyph:
            self._shade(where, Shade(layer.name, self.wardrobe.color(layer.look.color), layer.look.glyph))
        if layer.label and isinstance(layer.label.type, Scalar):
            for cell in bits(where):
                self._label(cell, layer.name, layer.label.type, self.sight.value(layer.label, cell))

    def _paint_defaults(self) -> None:
        for at, (name, cells) in enumerate(islice(self.shape.regions.items(), MOST_LAYERS)):
            look = self.wardrobe.named(name)
            self._shade(cells, Shade(name, look.color or COLORS[REGION_COLORS[at % len(REGION_COLORS)]], look.glyph))
        for name, values in islice(self.shape.attributes.items(), MOST_LABELS):
            words = tuple(dict.fromkeys(value for value in values.values() if isinstance(value, str)))
            for cell, value in values.items():
                if isinstance(value, str):
                    self._write(cell, self.wardrobe.abridged(self.wardrobe.named(value), words))
                elif value is not False:
                    self._write(cell, Word(name, "dot") if value is True else Word(str(value)))
        for variable in labelled_variables(self.sight, self.display):
            assert isinstance(variable.type, Scalar)
            for entry, cell in enumerate(variable.per[0].values):
                value = self.sight.position.values[variable.offset + entry]
                if variable.type.words or value or variable.start:
                    self._label(cell, variable.name, variable.type, value)
        if not self.sight.program.pieces and not labelled_variables(self.sight, self.display):
            self._paint_players_cells()

    def _paint_players_cells(self) -> None:
        """A board without pieces would stay blank, so it shows what the state keeps about each player's cells."""
        sight, program = self.sight, self.sight.program
        players, cells = program.player_type.words, program.cell_type.words
        owned = [v for v in program.variables if v.role == "state" and v.per and v.per[0].words is players]
        for variable in [v for v in owned if len(v.per) == 1 and v.type == SetOf(program.cell_type)][:1]:
            for seat in filter(partial(sight.sees, variable), range(variable.entries)):
                for cell in bits(sight.position.values[variable.offset + seat]):
                    self._write(cell, self.wardrobe.players[seat])
        charts = [v for v in owned if [index.words for index in v.per[1:]] == [cells] and isinstance(v.type, Scalar)]
        if charts and sight.viewer is not None:
            variable, first = charts[0], sight.viewer * charts[0].per[1].size
            assert isinstance(variable.type, Scalar)
            for entry, cell in enumerate(variable.per[1].values, first):
                value = sight.position.values[variable.offset + entry]
                if sight.sees(variable, entry) and value != variable.start:
                    self._label(cell, variable.name, variable.type, value)

    def _shade(self, cells: int, shade: Shade) -> None:
        for cell in bits(cells):
            self.shades[cell].append(shade)
            self.explained[shade] = None

    def _label(self, cell: int, name: str, type: Scalar, value: int | Unknown | None) -> None:
        if value is None or isinstance(value, Unknown) or type.words is TRUTH and not value:
            return
        label = Word(name, "dot") if type.words is TRUTH else self.wardrobe.word(type, value)
        if isinstance(label, Word) and type.words and type.words is not self.sight.program.cell_type.words:
            label = self.wardrobe.abridged(label, type.words.labels)
        self._write(cell, label)

    def _write(self, cell: int, label: Label) -> None:
        self.labels[cell].append(label)
        if isinstance(label, Word) and label.glyph:
            self.explained[label] = None
