"""Lays cards and pieces out on sheets, edge to edge, so that one straight cut parts two rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from gamedef.paper.sizes import Paper

SIDE_ROOM = 4  # left and right of the rows, for the cutting marks
END_ROOM = 1  # above and below them: all that three cards leave on letter paper
STRIP = Paper("", 178, 125)  # the most room that pieces take after the rules
GAP = 7  # between two grids


@dataclass(frozen=True)
class Grid:
    """Things of one size, in full rows. None is a blank, which is left for the players to write on."""

    kind: str  # `cards` or `pieces`
    width: float  # of one thing
    height: float
    columns: int
    things: list[Any]

    @property
    def rows(self) -> int:
        return len(self.things) // self.columns


@dataclass
class Sheet:
    grids: list[Grid] = field(default_factory=list)

    @property
    def height(self) -> float:
        return sum(grid.rows * grid.height + GAP for grid in self.grids) - GAP

    def room(self, paper: Paper) -> float:
        return paper.height - 2 * END_ROOM - self.height

    def placed(self, paper: Paper) -> Iterator[tuple[Grid, float, float]]:
        """Each grid with its top left corner."""
        first = min(GAP, (paper.height - self.height) / 2)
        tops = accumulate((grid.rows * grid.height + GAP for grid in self.grids), initial=first)
        for grid, top in zip(self.grids, tops, strict=False):
            yield grid, (paper.width - grid.columns * grid.width) / 2, top


def lay_out(sheets: list[Sheet], paper: Paper, kind: str, things: Sequence[Any], width: float, height: float) -> None:
    """Adds the things to the last sheet as far as it has room, and then to new ones."""
    columns, done = int((paper.width - 2 * SIDE_ROOM) // width), 0
    while done < len(things):
        rows = int((sheets[-1].room(paper) - GAP) // height) if sheets else 0
        if rows <= 0:
            sheets.append(Sheet())
            continue
        batch = list(things[done : done + rows * columns])
        done += len(batch)
        sheets[-1].grids.append(Grid(kind, width, height, columns, batch + [None] * (-len(batch) % columns)))


def fill_with_blanks(sheets: list[Sheet], paper: Paper) -> None:
    """Blank cards are of more use in a play-test than the empty end of a sheet."""
    if sheets and (last := sheets[-1].grids[-1]).kind == "cards":
        last.things.extend([None] * last.columns * int(sheets[-1].room(paper) // last.height))


def take_strip(sheets: list[Sheet]) -> tuple[Paper, Sheet] | None:
    """Removes a last sheet that has only a few pieces, and gives them as a strip to print after the rules."""
    if not sheets or any(grid.kind == "cards" for grid in sheets[-1].grids):
        return None
    strips: list[Sheet] = []
    for grid in sheets[-1].grids:
        lay_out(strips, STRIP, grid.kind, [each for each in grid.things if each is not None], grid.width, grid.height)
    if len(strips) > 1:
        return None
    sheets.pop()
    return STRIP._replace(height=strips[0].height + 2 * SIDE_ROOM), strips[0]
