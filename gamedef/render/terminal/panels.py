"""The panels beside the board, for the shared rows and the players."""

from collections.abc import Sequence
from itertools import pairwise

from rich.cells import cell_len
from rich.text import Text

from gamedef.render.model import Picture, Player, Row
from gamedef.render.terminal.blocks import GAP, Block, beside, block_width, flowed, right_aligned
from gamedef.render.terminal.drawables import as_boxes, as_line, is_boxed
from gamedef.render.terminal.styles import Styler, one_line

MAX_BOXED_HANDS = 3


def _is_hand(row: Row) -> bool:
    return any(map(is_boxed, row.drawables))


def _title(title: str) -> Text:
    return Text.assemble((one_line(title), "dim"))


class Panels:
    def __init__(self, picture: Picture, styler: Styler) -> None:
        self.picture = picture
        self.styler = styler
        self.use_boxes = picture.board is None  # without a board, there is room to draw cards and dice as boxes

    def shared(self, width: int) -> Block:
        large = [row for row in self.picture.rows if self.use_boxes and _is_hand(row)]
        small = [row for row in self.picture.rows if row not in large]
        indent = min(width // 2, max((cell_len(one_line(row.title)) for row in small), default=0))
        lines = [line for row in small for line in self._titled_row(row, indent, width)]
        boxes = self._boxes(large, width, titled=True)
        if boxes and block_width(boxes) + GAP + block_width(lines) <= width and len(lines) < len(boxes):
            return beside([boxes, [Text(), *lines]])
        return boxes + lines

    def players(self, width: int) -> Block:
        """A table with a row or a column for each player. If none fits, or there are hands to box, a section each."""
        players = self.picture.players
        titles = list(dict.fromkeys(row.title for player in players for row in player.rows))
        names = [self._name(player) for player in players]
        if not titles:
            return flowed([[name] for name in names], width) if len(players) > 7 else names
        with_hands = [self.use_boxes and any(map(_is_hand, player.rows)) for player in players]
        for table in () if any(with_hands) else self._tables(names, titles):
            if block_width(table) <= width:
                return table
        few = len(players) <= MAX_BOXED_HANDS
        boxed = [has_hand and (few or player.is_viewer) for player, has_hand in zip(players, with_hands, strict=True)]
        return self._sections(names, boxed, width)

    def _tables(self, names: Block, titles: list[str]) -> tuple[Block, Block]:
        """The players' values, with a row for each player and with a column for each. The better one comes first."""
        headings = [_title(title) for title in titles]
        values = [[self._value(player, title) for title in titles] for player in self.picture.players]
        by_rows = beside([[Text(), *names], *map(list, zip(headings, *values, strict=True))], 2)
        columns = [[name, *right_aligned(row, name.cell_len)] for name, row in zip(names, values, strict=True)]
        by_columns = beside([[Text(), *headings], *columns])
        return (by_rows, by_columns) if len(titles) <= max(5, len(names)) else (by_columns, by_rows)

    def _sections(self, names: Block, boxed: list[bool], width: int) -> Block:
        sections = []
        for name, player, in_boxes in zip(names, self.picture.players, boxed, strict=True):
            name.pad_right(block_width(names) - name.cell_len)
            sections.append(self._section(name, player.rows, width, in_boxes))
        if any(boxed) and sum(block_width(section) + 2 * GAP for section in sections) <= width:
            return beside(sections, 2 * GAP)
        lines = sections[0]
        for section, neighbours in zip(sections[1:], pairwise(boxed), strict=True):
            lines += [Text(), *section] if any(neighbours) else section  # a blank line sets off a boxed section
        return lines

    def _section(self, name: Text, rows: Sequence[Row], width: int, boxed: bool) -> Block:
        """A player's name, with their small rows after it and their hands below."""
        hands = [row for row in rows if boxed and _is_hand(row)]
        small = [self._titled_row(row, 0, width - 4) for row in rows if row not in hands]
        heading = beside([[name], flowed(small, width - name.cell_len - GAP)]) if small else [name]
        if block_width(heading) > width:
            heading = [name, *beside([[Text("  ")], flowed(small, width - 4)], 2)]
        boxes = self._boxes(hands, width - 2, titled=len(hands) > 1)
        return heading + beside([[Text()], boxes], 2) if hands else heading

    def _boxes(self, rows: Sequence[Row], width: int, titled: bool) -> Block:
        blocks = [[_title(row.title)] * titled + as_boxes(row.drawables, self.styler, width) for row in rows]
        return flowed(blocks, width)

    def _titled_row(self, row: Row, indent: int, width: int) -> Block:
        title = _title(row.title)
        title.truncate(max(indent, min(title.cell_len, width // 2)), overflow="ellipsis", pad=True)
        value, spare = as_line(row.drawables, self.styler), max(1, width - title.cell_len - 2)
        if value.cell_len <= spare:
            return beside([[title], [value]], 2 if indent else 1)
        parts = [[as_line([drawable], self.styler)] for drawable in row.drawables]
        return beside([[title], flowed(parts, spare, gap=1)], 2)

    def _value(self, player: Player, title: str) -> Text:
        return next((as_line(row.drawables, self.styler) for row in player.rows if row.title == title), Text())

    def _name(self, player: Player) -> Text:
        name = (player.name, "bold" if player.to_move or player.winner else "")
        marker = "▸ " if player.to_move else "  "
        return Text.assemble(marker, self.styler.chip(player.piece), " ", name, " wins" * player.winner)
