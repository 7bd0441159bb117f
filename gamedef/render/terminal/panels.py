"""The rows beside the board, and the players with what each has."""

from collections.abc import Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.text import Text

from gamedef.render.model import Picture, Row, Seat
from gamedef.render.terminal.pen import Pen, one_line
from gamedef.render.terminal.things import in_boxes, in_line, is_boxed

GAP = 3
MOST_BOXED_HANDS = 3
Block = list[Text]


def block_width(block: Block) -> int:
    return max((line.cell_len for line in block), default=0)


def beside(blocks: Sequence[Block], gap: int = GAP) -> Block:
    lines = [Text() for _ in range(max(map(len, blocks)))]
    left = 0
    for block in blocks:
        for line, part in zip(lines, block, strict=False):
            if part.plain:
                line.append(" " * (left - line.cell_len)).append(part)
        left += block_width(block) + gap
    return lines


def stacked(blocks: Sequence[Block]) -> Block:
    """With a blank line between each and the next."""
    return [line for block in blocks if block for line in (Text(), *block)][1:]


def flowed(blocks: Sequence[Block], width: int) -> Block:
    """Side by side, as far as they fit."""
    shelves: list[list[Block]] = []
    for block in blocks:
        if shelves and sum(block_width(each) + GAP for each in shelves[-1]) + block_width(block) <= width:
            shelves[-1].append(block)
        else:
            shelves.append([block])
    return [line for shelf in shelves for line in beside(shelf)]


def _aligned(block: Block, width: int) -> Block:
    """To the right, as figures are."""
    return [Text(" " * (width - line.cell_len)).append(line) if line.plain else line for line in block]


class Panels:
    def __init__(self, picture: Picture, pen: Pen) -> None:
        self.picture = picture
        self.pen = pen
        self.roomy = picture.board is None

    def shared(self, width: int) -> Block:
        return self._rows(self.picture.rows, width, self.roomy)

    def players(self, width: int) -> Block:
        """A table, with the players down the side or along the top; or a part for each, where hands need the room."""
        seats = self.picture.seats
        titles = list(dict.fromkeys(row.title for seat in seats for row in seat.rows))
        names = [self._name(seat) for seat in seats]
        if not titles:
            return flowed([[name] for name in names], width) if len(seats) > 7 else names
        holders = [seat for seat in seats if self.roomy and any(self._is_hand(row) for row in seat.rows)]
        if not holders:
            headings = [self._title(title) for title in titles]
            values = [[self._value(seat, title) for title in titles] for seat in seats]
            down = beside([[Text(), *names], *map(list, zip(headings, *values, strict=True))], 2)
            columns = [[name, *_aligned(row, name.cell_len)] for name, row in zip(names, values, strict=True)]
            along = beside([[Text(), *headings], *columns])
            for table in (down, along) if len(titles) <= max(5, len(seats)) else (along, down):
                if block_width(table) <= width:
                    return table
        for name in names:
            name.pad_right(block_width(names) - name.cell_len)
        few = len(seats) <= MOST_BOXED_HANDS
        boxed = [seat in holders and (few or seat.viewing) for seat in seats]
        parts = [self._part(name, seat.rows, width, box) for name, seat, box in zip(names, seats, boxed, strict=True)]
        if sum(block_width(part) + 2 * GAP for part in parts) <= width and any(boxed):
            return beside(parts, 2 * GAP)
        runs = groupby(zip(boxed, parts, strict=True), key=lambda pair: pair[0] and id(pair[1]))
        return stacked([[line for _, part in run for line in part] for _, run in runs])

    def _part(self, name: Text, rows: Sequence[Row], width: int, boxed: bool) -> Block:
        """A player's name, with their small rows after it and their hands below."""
        hands = [row for row in rows if boxed and self._is_hand(row)]
        small = [self._labelled(row, 0, width - 4) for row in rows if row not in hands]
        heading = beside([[name], flowed(small, width - name.cell_len - GAP)]) if small else [name]
        if block_width(heading) > width:
            heading = [name, *beside([[Text("  ")], flowed(small, width - 4)], 2)]
        return heading + beside([[Text()], self._boxes(hands, width - 2, titled=len(hands) > 1)], 2) * bool(hands)

    def _rows(self, rows: Sequence[Row], width: int, boxed: bool) -> Block:
        large = [row for row in rows if boxed and self._is_hand(row)]
        small = [row for row in rows if row not in large]
        indent = min(width // 2, max((cell_len(one_line(row.title)) for row in small), default=0))
        lines = [line for row in small for line in self._labelled(row, indent, width)]
        boxes = self._boxes(large, width, titled=True)
        if boxes and block_width(boxes) + GAP + block_width(lines) <= width and len(lines) < len(boxes):
            return beside([boxes, [Text(), *lines]])
        return boxes + lines

    def _boxes(self, rows: Sequence[Row], width: int, titled: bool) -> Block:
        return flowed(
            [[self._title(row.title)] * titled + in_boxes(row.things, self.pen, width) for row in rows], width
        )

    def _labelled(self, row: Row, indent: int, width: int) -> Block:
        title = self._title(row.title)
        title.truncate(max(indent, min(title.cell_len, width // 2)), overflow="ellipsis", pad=True)
        value, room = in_line(row.things, self.pen), max(1, width - title.cell_len - 2)
        if value.cell_len <= room:
            return beside([[title], [value]], 2 if indent else 1)
        lines = [Text()]
        for part in (in_line([thing], self.pen) for thing in row.things):
            if lines[-1].plain and lines[-1].cell_len + 1 + part.cell_len > room:
                lines.append(Text())
            lines[-1].append(" " * bool(lines[-1].plain)).append(part)
        return beside([[title], lines], 2)

    def _is_hand(self, row: Row) -> bool:
        return any(map(is_boxed, row.things))

    def _title(self, title: str) -> Text:
        return Text.assemble((one_line(title), "dim"))

    def _value(self, seat: Seat, title: str) -> Text:
        return next((in_line(row.things, self.pen) for row in seat.rows if row.title == title), Text())

    def _name(self, seat: Seat) -> Text:
        name = (seat.name, "bold" if seat.to_move or seat.winner else "")
        return Text.assemble(
            "▸ " if seat.to_move else "  ", self.pen.chip(seat.piece), " ", name, " wins" * seat.winner
        )
