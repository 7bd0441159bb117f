"""The panels beside the board, for the shared rows and the players."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import or_

from rich.cells import cell_len
from rich.text import Text

from gamedef.render.model import Picture, Player, Row, by_heading
from gamedef.render.terminal.blocks import GAP, Block, beside, block_width, flowed, right_aligned, stacked
from gamedef.render.terminal.cards import card_table
from gamedef.render.terminal.drawables import as_boxes, as_line, is_boxed, stacked_copies
from gamedef.render.terminal.styles import Styler, one_line, shortened

MAX_BOXED_HANDS = 3
MAX_TABLED_CARDS = 24  # besides those that are chosen from


def _is_hand(row: Row) -> bool:
    return any(map(is_boxed, row.drawables))


def _title(title: str) -> Text:
    return Text.assemble((one_line(title), "dim"))


def _heading(heading: str) -> Block:
    return [Text.assemble((one_line(heading), "underline"))] if heading else []


def _tabled_rows(picture: Picture) -> list[Row]:
    """The rows whose cards get a line each: those that the viewer chooses from, then others that add a card."""
    near = [*picture.rows, *(row for player in picture.players if player.is_viewer for row in player.rows)]
    tabled = [row for row in near if row.printed and row.sources]
    for row in [*near, *(row for player in picture.players for row in player.rows)]:
        cards = [card for each in tabled for card in set(each.printed)]
        if set(row.printed) - set(cards) and len(cards) + len(set(row.printed)) <= MAX_TABLED_CARDS:
            tabled.append(row)
    return tabled


class Panels:
    def __init__(self, picture: Picture, styler: Styler) -> None:
        self.picture = picture
        self.styler = styler
        self._tabled = set(map(id, _tabled_rows(picture)))
        self.use_boxes = picture.board is None and not self._tabled  # then there is room for cards and dice as boxes

    def shared(self, width: int) -> Block:
        large = [row for row in self.picture.rows if self.use_boxes and _is_hand(row)]
        small = [row for row in self.picture.rows if row not in large and id(row) not in self._tabled]
        runs = []
        for heading, run in by_heading(small):
            indent = min(width // 2, max(cell_len(one_line(row.title)) for row in run))
            runs.append(_heading(heading) + [line for row in run for line in self._titled_row(row, indent, width)])
        lines = flowed(runs, width, 2 * GAP)
        boxes = self._boxes(large, width, titled=True)
        if boxes and block_width(boxes) + GAP + block_width(lines) <= width and len(lines) < len(boxes):
            return beside([boxes, [Text(), *lines]])
        return stacked([*self._card_tables(self.picture.rows, width), boxes + lines])

    def players(self, width: int) -> Block:
        """A table with a row or a column for each player. If none fits, or there are hands to box, a section each."""
        players = self.picture.players
        titles = list(dict.fromkeys((row.heading, row.title) for player in players for row in player.rows))
        names = [self._name(player) for player in players]
        if not titles:
            return flowed([[name] for name in names], width) if len(players) > 7 else names
        with_hands = [self.use_boxes and any(map(_is_hand, player.rows)) for player in players]
        with_tables = [any(id(row) in self._tabled for row in player.rows) for player in players]
        for table in () if any(with_hands + with_tables) else self._tables(names, titles):
            if block_width(table) <= width:
                return table
        few = len(players) <= MAX_BOXED_HANDS
        boxed = [has_hand and (few or player.is_viewer) for player, has_hand in zip(players, with_hands, strict=True)]
        return self._sections(names, boxed, with_tables, width)

    def _tables(self, names: Block, titles: list[tuple[str, str]]) -> tuple[Block, Block]:
        """The players' values, with a row for each player and with a column for each. The better one comes first."""
        players, has_headings = self.picture.players, any(heading for heading, _ in titles)
        across, down = [[Text()] * (1 + has_headings) + names], [[Text(), *names]]
        for heading, run in groupby(titles, lambda title: title[0]):
            lines = [[_title(title), *(self._value(each, heading, title) for each in players)] for _, title in run]
            across.append((_heading(heading) or [Text()] * has_headings) + beside(lines, 2))
            down += [[line, *(Text() for _ in players)] for line in _heading(heading)]
            down += [[Text("  " * bool(heading)).append(title), *values] for title, *values in lines]
        titled, *columns = map(list, zip(*down, strict=True))
        by_rows = beside(across, 2)
        by_columns = beside([titled, *(right_aligned(column, column[0].cell_len) for column in columns)])
        return (by_rows, by_columns) if len(titles) <= max(5, len(names)) else (by_columns, by_rows)

    def _sections(self, names: Block, boxed: list[bool], tabled: list[bool], width: int) -> Block:
        sections = []
        for name, player, in_boxes in zip(names, self.picture.players, boxed, strict=True):
            name.pad_right(block_width(names) - name.cell_len)
            sections.append(self._section(name, player.rows, width, in_boxes))
        if any(boxed) and sum(block_width(section) + 2 * GAP for section in sections) <= width:
            return beside(sections, 2 * GAP)
        lines = sections[0]
        for section, neighbours in zip(sections[1:], pairwise(map(or_, boxed, tabled)), strict=True):
            lines += [Text(), *section] if any(neighbours) else section  # a blank line sets off a tall section
        return lines

    def _section(self, name: Text, rows: Sequence[Row], width: int, boxed: bool) -> Block:
        """A player's name, with their small rows after it and their hands below."""
        hands = [row for row in rows if boxed and _is_hand(row)]
        small = [row for row in rows if row not in hands and id(row) not in self._tabled]
        heading = beside([[name], self._flowed_rows(small, width - name.cell_len - GAP, width - 4)])
        if block_width(heading) > width:
            heading = [name, *beside([[Text("  ")], self._flowed_rows(small, width - 4, width - 4)], 2)]
        below = self._boxes(hands, width - 2, titled=len(hands) > 1 or any(row.heading for row in hands))
        below += stacked(self._card_tables(rows, width - 2))
        return heading + beside([[Text()], below], 2) if below else heading

    def _flowed_rows(self, rows: Sequence[Row], width: int, row_width: int) -> Block:
        """Rows with a heading get lines of their own."""
        lines = []
        for heading, run in by_heading(rows):
            blocks = [_heading(heading)] * bool(heading) + [self._titled_row(row, 0, row_width) for row in run]
            lines += flowed(blocks, width)
        return lines

    def _card_tables(self, rows: Sequence[Row], width: int) -> list[Block]:
        tabled = (row for row in rows if id(row) in self._tabled)
        return [
            card_table(_title(shortened(row.full_title, width // 2)), row.drawables, self.styler, width)
            for row in tabled
        ]

    def _boxes(self, rows: Sequence[Row], width: int, titled: bool) -> Block:
        blocks = [[_title(row.full_title)] * titled + as_boxes(row.drawables, self.styler, width) for row in rows]
        return flowed(blocks, width)

    def _titled_row(self, row: Row, indent: int, width: int) -> Block:
        title = _title(row.title + ":" * bool(row.heading and not indent))  # such titles are often numbers
        title.truncate(max(indent, min(title.cell_len, width // 2)), overflow="ellipsis", pad=True)
        value, spare = as_line(row.drawables, self.styler), max(1, width - title.cell_len - 2)
        if value.cell_len <= spare:
            return beside([[title], [value]], 2 if indent else 1)
        parts = [[as_line([drawable], self.styler)] for drawable in stacked_copies(row.drawables)]
        return beside([[title], flowed(parts, spare, gap=1)], 2)

    def _value(self, player: Player, heading: str, title: str) -> Text:
        rows = (row for row in player.rows if (row.heading, row.title) == (heading, title))
        return next((as_line(row.drawables, self.styler) for row in rows), Text())

    def _name(self, player: Player) -> Text:
        name = (player.name, "bold" if player.to_move or player.winner else "")
        team = (f" ({player.team})" if player.team else "", "dim")
        marker = "▸ " if player.to_move else "  "
        return Text.assemble(marker, self.styler.chip(player.piece), " ", name, team, " wins" * player.winner)
