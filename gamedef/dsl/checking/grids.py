"""Builds the board's geometry from the `board` section: its cells, steps and links."""

import re
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from gamedef.dsl import limits
from gamedef.dsl.board import Board, Mark, letters
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.symbols import CELL_NAME, no_such_cell
from gamedef.dsl.diagnostics import Mistake, each, mistake, suggest
from gamedef.dsl.reading.nodes import Node, Text, entries, items, part, text_of
from gamedef.dsl.source import Span
from gamedef.dsl.types import INT

# Each direction's change of `Mark.x`, in half cells, and of row.
DIRECTIONS: dict[str, dict[str, tuple[int, int]]] = {
    "square": {
        "north": (0, 1),
        "northeast": (2, 1),
        "east": (2, 0),
        "southeast": (2, -1),
        "south": (0, -1),
        "southwest": (-2, -1),
        "west": (-2, 0),
        "northwest": (-2, 1),
    },
    "hex": {
        "northeast": (1, 1),
        "east": (2, 0),
        "southeast": (1, -1),
        "southwest": (-1, -1),
        "west": (-2, 0),
        "northwest": (-1, 1),
    },
    "polar": {"clockwise": (2, 0), "counterclockwise": (-2, 0), "inward": (0, 1), "outward": (0, -1)},
    "graph": {},
}
PLAIN, HOLE = ".", "-"
NUMBER = re.compile(r"-?[0-9]{1,9}")


@dataclass
class BoardMap:
    board: Board  # at first without what the legend adds
    # A sign is the text for one cell on the map, which the manual calls a mark. In the code, a `Mark` is its place.
    cells_by_sign: dict[str, int]


def build_board(scope: Scope, node: Node) -> BoardMap:
    grid, drawing, size = scope.symbols.grid, part(node, "map"), part(node, "size")
    if drawing and size:
        help = "remove one; in a variant, write `size: null` or `map: null`"
        raise mistake("E420", "a board has a `size` or a `map`, not both", size.span, help)
    if not drawing and not size:
        if scope.context.errors.was_dropped("board"):
            raise Mistake
        help = "add `size: [8, 8]`, or draw a `map`"
        if grid == "graph":
            help = "`links` only joins cells: draw them on a `map`, and name them in its `legend`: `P: {name: port}`"
        raise mistake("E420", "the board has no cells", node.span, help)
    legend = {entry.key.text: text_of(part(entry.value, "name")) for entry in entries(part(node, "legend"))}
    drawn = _map_signs(scope, drawing, legend) if isinstance(drawing, Text) else _plain_signs(scope, size or node)
    plain = sorted((mark for mark, sign in drawn.items() if not legend.get(sign)), key=lambda m: (m.row, m.column))
    cells = {f"{letters(mark.column)}{mark.row}": [mark] for mark in plain}
    for name, marks in _named_cells(grid, drawn, legend, part(node, "hub")).items():
        if name in cells:
            raise scope.symbols.clash_with_cell(name)
        cells[name] = marks
    if not 0 < len(cells) <= limits.CELLS:
        raise _wrong_size(len(cells), (drawing or size or node).span)
    index = {mark: cell for cell, marks in enumerate(cells.values()) for mark in marks}
    cells_by_sign: dict[str, int] = {}
    for mark, sign in drawn.items():
        cells_by_sign[sign] = cells_by_sign.get(sign, 0) | 1 << index[mark]
    steps, links = _connect(grid, node, index, len(plain), len(cells))
    numbers = {index[mark]: int(sign) for mark, sign in drawn.items() if NUMBER.fullmatch(sign)}
    board = Board(
        grid=grid,
        names=tuple(cells),
        marks=tuple(map(tuple, cells.values())),
        named=(1 << len(cells)) - (1 << len(plain)),
        directions=tuple(DIRECTIONS[grid]),
        steps=steps,
        links=tuple(links),
        shared=0,
        regions={},
        attributes={"number": dict(numbers)} if numbers else {},
    )
    if grid == "graph":
        board = replace(board, links=_graph_links(scope.context, board, part(node, "links")))
    return BoardMap(board, cells_by_sign)


def _named_cells(grid: str, drawn: dict[Mark, str], legend: dict[str, str], hub: Node | None) -> dict[str, list[Mark]]:
    """The places of each cell that the legend names. The hub comes last, and has none."""
    if hub and grid != "polar":
        raise mistake("E420", "only a polar board has a `hub`", hub.span, "name a cell in the `legend` instead")
    named: dict[str, list[Mark]] = {name: [] for name in legend.values() if name}
    for mark, sign in drawn.items():
        if legend.get(sign):
            named[legend[sign]].append(mark)
    if hub and named.get(text_of(hub)):
        raise Mistake  # declaring the name twice has been reported
    return {name: marks for name, marks in named.items() if marks} | ({text_of(hub): []} if hub else {})


def _wrong_size(cells: int, span: Span) -> Mistake:
    if cells < 1:
        return mistake("E420", "the board has no cells", span, "give it at least one column and one row")
    return mistake("E500", f"the board has {cells:,} cells, and the limit is {limits.CELLS:,}", span, "make it smaller")


def _plain_signs(scope: Scope, node: Node) -> dict[Mark, str]:
    columns, rows = (value.value for value in each(partial(scope.constant, side, INT) for side in items(node)))
    if min(columns, rows) < 1 or columns * rows > limits.CELLS:
        raise _wrong_size(max(columns, 0) * rows, node.span)
    slant = scope.symbols.grid == "hex"
    places = ((column, row) for row in range(rows, 0, -1) for column in range(1, columns + 1))
    return {Mark(column, row, 2 * (column - 1) + slant * (row - 1)): PLAIN for column, row in places}


def _map_signs(scope: Scope, node: Text, legend: dict[str, str]) -> dict[Mark, str]:
    """The sign at each place on the map, in reading order."""
    if node.style != "|" and "\n" in node.span.text.strip() and "\n" not in node.text.strip():
        raise mistake("E421", "YAML has joined the rows of this map", node.span, "write `map: |` before its rows")
    lines = [line for line in re.finditer(r"[^\n]+", node.text) if line[0].strip()]
    drawn: dict[Mark, str] = {}
    unknown: dict[str, Span] = {}
    shift = None  # the parity of the previous row's indent, which must alternate on a hex map
    for row, line in zip(range(len(lines), 0, -1), lines, strict=True):
        signs = list(re.finditer(r"\S+", line[0]))
        indent = signs[0].start()
        for column, found in enumerate(signs, 1):
            sign, x = found[0], 2 * (column - 1)
            span = node.span_of(line.start() + found.start(), line.start() + found.end())
            if scope.symbols.grid == "hex":
                x += indent
                if len(sign) > 1 or found.start() != x or column == 1 and shift == indent % 2:
                    raise _misaligned_hex(sign, column, span)
            if sign not in legend and sign not in (PLAIN, HOLE) and not NUMBER.fullmatch(sign):
                unknown.setdefault(sign, span)
            if sign != HOLE:
                drawn[Mark(column, row, x)] = sign
            if len(drawn) > 4 * limits.CELLS or len(unknown) > limits.CELLS:
                raise _wrong_size(sum(sign != HOLE for sign in node.text.split()), node.span)
        shift = indent % 2
    for sign, span in unknown.items():
        if not scope.context.errors.was_dropped("board", "legend"):
            scope.context.errors.add(mistake("E422", f"the legend has no `{sign}`", span, _sign_help(sign, legend)))
    return drawn


def _sign_help(sign: str, legend: dict[str, str]) -> str:
    if len(sign) > 1 and all(letter in legend or letter in (PLAIN, HOLE) for letter in sign):
        return "put a space between cells"
    return suggest(sign, legend, "add it to `legend`, or write `.` for a plain cell and `-` for a hole")


def _misaligned_hex(sign: str, column: int, span: Span) -> Mistake:
    if len(sign) > 1:
        help = "give it a letter, and explain that in `legend`"
        return mistake("E421", "on a hex map a cell is one character", span, help)
    if column > 1:
        return mistake("E421", "on a hex map cells are one space apart", span, "write `-` for a hole")
    return mistake("E421", "this row is not shifted from the one above", span, "add or remove one leading space")


def _connect(
    grid: str, node: Node, index: dict[Mark, int], plain: int, count: int
) -> tuple[tuple[tuple[int | None, ...], ...], list[int]]:
    """`Board.steps` and `Board.links`. The first `plain` cells are those that the legend does not name."""
    written = part(node, "links")
    at = {(mark.x, mark.row): cell for mark, cell in index.items()}
    width, rings = max(mark.x for mark in index) + 2, max(mark.row for mark in index)
    hub = count - 1 if part(node, "hub") else None
    if written and grid != "graph" and (grid != "square" or text_of(written) not in ("orthogonal", "directions")):
        choices = "write `orthogonal` or `directions`"
        help = choices if grid == "square" else "remove it; only `square` and `graph` take it"
        raise mistake("E423", f"a {grid} board cannot have these `links`", written.span, help)
    links, steps = [0] * count, []
    for dx, dy in DIRECTIONS[grid].values():
        targets: list[int | None] = [None] * count
        for (x, row), cell in at.items():
            other = at.get(((x + dx) % width if grid == "polar" else x + dx, row + dy))
            if hub is not None and row + dy > rings:
                other = hub
            if other is None:
                continue
            if cell < plain and (other < plain or other == hub):
                targets[cell] = other
            if other != cell and not (grid == "square" and dx and dy and text_of(written) != "directions"):
                links[cell] |= 1 << other
                links[other] |= 1 << cell
        steps.append(tuple(targets))
    return tuple(steps), links


def _graph_links(context: Context, board: Board, node: Node | None) -> tuple[int, ...]:
    """A graph's links, from chains such as `a1-d1-g1`."""
    links, index = [0] * len(board.names), {name: cell for cell, name in enumerate(board.names)}
    for chain in items(node):
        with context.errors.catching():
            if not isinstance(chain, Text) or not re.fullmatch(r"\s*[^\s-]+(\s*-\s*[^\s-]+)+\s*", chain.text):
                raise mistake("E423", "a chain of cells is wanted here", chain.span, "write it as `a1-d1-g1`")
            names = re.finditer(r"[^\s-]+", chain.text)
            cells = each(partial(_cell_in_chain, board, index, name[0], chain.span_of(*name.span())) for name in names)
            for first, second in pairwise(cells):
                links[first] |= 1 << second
                links[second] |= 1 << first
    return tuple(links)


def _cell_in_chain(board: Board, index: dict[str, int], name: str, span: Span) -> int:
    if name not in index:
        help = board.extent if CELL_NAME.fullmatch(name) else suggest(name, index, board.extent)
        raise no_such_cell(name, span, help)
    return index[name]
