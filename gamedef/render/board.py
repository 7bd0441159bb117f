"""Builds a picture's board: the pieces, shades and labels on its cells, and its arrows, gates and goals."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from gamedef.dsl import ir
from gamedef.dsl.display import Layer
from gamedef.dsl.looks import COLORS
from gamedef.dsl.program import Program
from gamedef.dsl.types import TRUTH, Scalar, SetOf, bits
from gamedef.play.evaluator import DisplayEvaluator, NoValue
from gamedef.render.colors import darker
from gamedef.render.last_move import last_move
from gamedef.render.model import CHANGED, WON, Board, Cell, CellPath, Label, Piece, Shade
from gamedef.render.sides import far_seats
from gamedef.render.theme import Theme
from gamedef.runtime.game import GameState
from gamedef.runtime.visibility import Hidden, is_public

REGION_COLORS = ("grass", "water", "pink", "gold", "silver", "purple", "orange", "teal")
MAX_LABELS = 3
MAX_LAYERS = 64
MAX_PATHS = 128


def cell_variables(program: Program) -> list[ir.Variable]:
    """Those written on the cells by default. Of those with a value per cell: the first public, and the first secret."""
    found = [each for each in program.variables if _is_per_cell(program, each)] if program.board.grid else []
    return [*filter(is_public, found)][:1] + [variable for variable in found if not is_public(variable)][:1]


def _is_per_cell(program: Program, variable: ir.Variable) -> bool:
    is_single = variable.role == "state" and isinstance(variable.type, Scalar)
    return is_single and [index.words for index in variable.per] == [program.cell_type.words]


def _is_fixed(*functions: ir.Function | None) -> bool:
    """Whether these functions of the display give the same in every position, to every viewer."""
    for function in filter(None, functions):
        used = {node.local for node in ir.walk(*function.body) if isinstance(node, ir.Get)}
        if function.reads_state or used.intersection(function.parameters[:2]):
            return False
    return True


class BoardBuilder:
    """A `bare` board has only what never changes."""

    def __init__(self, state: GameState, evaluator: DisplayEvaluator, theme: Theme, bare: bool = False) -> None:
        self.bare = bare
        self.state = state
        self.evaluator = evaluator
        self.theme = theme
        self.program = state.game.program
        self.shades: list[list[Shade]] = [[] for _ in self.program.board.names]
        self.labels: list[list[Label | Piece]] = [[] for _ in self.program.board.names]
        self.ranked: set[int] = set()
        self.legend_entries: dict[Label | Shade, None] = {}  # an ordered set

    def build(self, marked: set[str]) -> Board:
        board, display = self.program.board, self.state.game.definition.display
        if display.layers is None:
            self._add_default_layers()
        for layer in (display.layers or [])[:MAX_LAYERS]:
            if not self.bare or _is_fixed(layer.where, layer.label):
                self._add_layer(layer)
        last = last_move(self.state, self.evaluator.viewpoint, {*display.arrows, *display.gates})
        pieces = {} if self.bare else self._pieces_by_cell()
        why_marked = WON if self.state.result and self.state.result.winners else CHANGED
        cells = tuple(
            Cell(
                name,
                board.marks[cell],
                named=bool(board.named >> cell & 1),
                shared=cell in board.pile_of,
                pieces=pieces.get(cell, ()),
                shades=tuple(self.shades[cell]),
                labels=tuple(self.labels[cell][-MAX_LABELS:]),
                has_rank=cell in self.ranked,
                last=cell in last.cells,
                marked=why_marked if name in marked else "",
            )
            for cell, name in enumerate(board.names)
        )
        style = display.style or ("lines" if board.grid == "graph" else "tiles")
        links = ((cell, other) for cell, others in enumerate(board.links) for other in bits(others) if cell < other)
        color = self.theme.color(display.color) or COLORS["wood"]
        players = {piece.name: piece for piece in self.theme.players}
        return Board(
            board.grid,
            style,
            color,
            self.theme.color(display.frame) or darker(color, 0.55),
            cells,
            tuple(links) if style == "lines" or board.grid == "graph" else (),
            tuple((side, players[name]) for side, name in display.goals.items() if name in players),
            tuple(self._paths(display.arrows, last.paths)),
            tuple(self._paths(display.gates, last.paths)),
            self.evaluator.viewer in far_seats(self.state.game),
        )

    def legend(self) -> tuple[Piece | Label | Shade, ...]:
        """Call this after `build`, which collects the shades and labels to explain."""
        kinds: dict[str, Piece] = {}
        for declared, piece in zip(self.program.pieces, self.theme.pieces, strict=True):
            if not piece.only_kind:
                name = declared.kind if piece.owner_shape else declared.label
                kinds.setdefault(name, replace(piece, name=name))
        return *kinds.values(), *self.legend_entries

    def _pieces_by_cell(self) -> dict[int, tuple[tuple[Piece, int], ...]]:
        position, pieces = self.state.position, self.theme.pieces  # pieces on the board are never secret
        held: dict[int, tuple[tuple[Piece, int], ...]] = {
            cell: ((piece, 1),) for piece, cells in zip(pieces, position.holding, strict=True) for cell in bits(cells)
        }
        for cell, pile in self.program.board.pile_of.items():
            held[cell] = tuple((piece, n) for piece, n in zip(pieces, position.piles[pile], strict=True) if n)
        return held

    def _paths(self, paths: dict[str, ir.Function], last_named: set[str]) -> Iterator[CellPath]:
        for name, function in islice(paths.items(), MAX_PATHS):
            if self.bare and not _is_fixed(function):
                continue
            found = self.evaluator.call(function)
            if not isinstance(found, NoValue) and (cells := tuple(cell for cell in found if cell is not None)):
                yield CellPath(name, cells, name in last_named)

    def _add_layer(self, layer: Layer) -> None:
        where = self.evaluator.call(layer.where) if layer.where else (1 << len(self.program.board.names)) - 1
        if isinstance(where, NoValue):
            return
        if layer.look.color or layer.look.glyph:
            self._add_shade(where, Shade(layer.name, self.theme.color(layer.look.color), layer.look.glyph))
        if layer.label and isinstance(layer.label.type, Scalar):
            reads = (node for node in ir.walk(*layer.label.body, into_calls=True) if isinstance(node, ir.Read))
            is_rank = any(_is_per_cell(self.program, read.variable) and not is_public(read.variable) for read in reads)
            for cell in bits(where):
                self._add_value(cell, layer.name, layer.label.type, self.evaluator.call(layer.label, cell), is_rank)

    def _add_default_layers(self) -> None:
        for index, (name, cells) in enumerate(islice(self.program.board.regions.items(), MAX_LAYERS)):
            look, fallback = self.theme.label(name), COLORS[REGION_COLORS[index % len(REGION_COLORS)]]
            self._add_shade(cells, Shade(name, look.color or fallback, look.glyph))
        for name, values in islice(self.program.board.attributes.items(), MAX_LABELS):
            words = tuple(dict.fromkeys(value for value in values.values() if isinstance(value, str)))
            for cell, value in values.items():
                if isinstance(value, str):
                    self._add_label(cell, self.theme.abbreviated(self.theme.label(value), words))
                elif value is not False:
                    self._add_label(cell, Label(name, "dot") if value is True else Label(str(value)))
        if not self.bare:
            self._add_variables()

    def _add_variables(self) -> None:
        variables = cell_variables(self.program)
        for variable in variables:
            assert isinstance(variable.type, Scalar)
            for entry, cell in enumerate(variable.per[0].values):
                held = self.evaluator.viewpoint.read(variable, entry)
                if variable.type.words or held or variable.start:
                    self._add_value(cell, variable.name, variable.type, held, not is_public(variable))
        if not self.program.pieces and not any(map(is_public, variables)):
            self._add_players_cells()

    def _add_players_cells(self) -> None:
        """A board without pieces would stay blank, so it shows what the variables hold about each player's cells."""
        program, read, viewer = self.program, self.evaluator.viewpoint.read, self.evaluator.viewer
        players, cells = program.player_type.words, program.cell_type.words
        owned = [v for v in program.variables if v.role == "state" and v.per and v.per[0].words is players]
        if variable := next((v for v in owned if len(v.per) == 1 and v.type == SetOf(program.cell_type)), None):
            for seat in range(variable.entries):
                held = read(variable, seat)
                for cell in () if isinstance(held, Hidden) else bits(held):
                    self._add_label(cell, self.theme.players[seat])
        per_cell = [v for v in owned if [index.words for index in v.per[1:]] == [cells] and isinstance(v.type, Scalar)]
        if per_cell and viewer is not None:
            variable = per_cell[0]
            assert isinstance(variable.type, Scalar)
            for entry, cell in enumerate(variable.per[1].values, viewer * variable.per[1].size):
                if (value := read(variable, entry)) != variable.start:
                    self._add_value(cell, variable.name, variable.type, value)

    def _add_shade(self, cells: int, shade: Shade) -> None:
        for cell in bits(cells):
            self.shades[cell].append(shade)
            self.legend_entries[shade] = None

    def _add_value(
        self, cell: int, name: str, type: Scalar, value: int | NoValue | Hidden | None, is_rank: bool = False
    ) -> None:
        if not isinstance(value, int) or type.words is TRUTH and not value:
            return
        label = Label(name, "dot") if type.words is TRUTH else self.theme.label_or_piece(type, value)
        if isinstance(label, Label) and type.words and type.words is not self.program.cell_type.words:
            label = self.theme.abbreviated(label, type.words.labels)
        self._add_label(cell, label)
        if is_rank:
            self.ranked.add(cell)

    def _add_label(self, cell: int, label: Label | Piece) -> None:
        self.ranked.discard(cell)
        self.labels[cell].append(label)
        if isinstance(label, Label) and label.glyph:
            self.legend_entries[label] = None
