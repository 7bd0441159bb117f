"""Numbers the features of a game's states, which `kernel.features` reads, and turns them to each seat's side."""

from collections.abc import Hashable
from itertools import product
from typing import Any

from gamedef.bots.search.hosts.host import Host
from gamedef.bots.search.kernel.features import COUNTS, MEMBERS, NUMBER, SIZE, WORD, FeatureField, Features
from gamedef.bots.search.kernel.subset import fields
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf, Type
from gamedef.native.layout import Layout, size_in_bytes

MAX_WORDS = 256  # a number with at most `MAX_NUMBERS` values, or a word with this many, has a feature for each
MAX_NUMBERS = 16
MAX_PLACES = 16  # of a list

Key = tuple[Hashable, ...]  # what a feature stands for. A value in it is a pair of its type's `Words` and its number


class FeatureTable:
    """The board and the author's variables, without anything that the engine or the lab adds."""

    def __init__(self, layout: Layout) -> None:
        self.program = program = layout.program
        self.rows: list[tuple[int, ...]] = []  # a `FeatureField` for each
        self.keys: list[Key] = []  # by feature
        cells, pile = SetOf(program.cell_type), BagOf(program.piece_type)
        for piece in range(len(program.pieces)):
            self._add(
                ("board", (program.piece_type.words, piece)), cells, layout.holding + piece * size_in_bytes(cells)
            )
        for number in range(len(program.board.pile_of)):
            self._add(("pile", number), pile, layout.piles + number * size_in_bytes(pile))
        for variable, offset in layout.offsets.items():
            if variable.role == "state" and variable.needed or variable is program.active:
                indexes = product(*([(index.words, value) for value in index.values] for index in variable.per))
                for entry, index in enumerate(indexes):
                    self._add((variable, *index), variable.type, offset + entry * size_in_bytes(variable.type))

    def on(self, host: Host) -> Features:
        features = host.new(Features)
        features.fields, features.field_count = host.array(FeatureField, len(self.rows)), len(self.rows)
        for at, row in enumerate(self.rows):
            for name, value in zip(fields(FeatureField), row, strict=True):
                setattr(features.fields[at], name, value)
        features.indexes, features.amounts = host.array(int, len(self.keys) + 1), host.array(float, len(self.keys) + 1)
        return features

    def turned(self, seat: int) -> list[int]:
        """By feature: the one that it would be if the players, and their pieces, were renamed to put `seat` first."""
        program, count = self.program, len(self.program.players)
        renamed: dict[Any, Hashable] = {}
        for player in range(count):
            renamed[program.player_type.words, player] = program.player_type.words, (player - seat) % count
        pieces = {(piece.kind, piece.owner): at for at, piece in enumerate(program.pieces)}
        for (kind, owner), at in pieces.items():
            if owner is not None and all((kind, other) in pieces for other in range(count)):
                renamed[program.piece_type.words, at] = program.piece_type.words, pieces[kind, (owner - seat) % count]
        numbers = {key: at for at, key in enumerate(self.keys)}
        return [numbers.get(tuple(renamed.get(part, part) for part in key), at) for at, key in enumerate(self.keys)]

    def _add(self, key: Key, type: Type, offset: int, in_list: tuple[int, int] = (0, 0)) -> None:
        def add(form: int, values: Scalar) -> None:
            self.rows.append((form, offset // 8, len(self.keys), values.size, values.low, *in_list))
            each = [None] if form in (NUMBER, SIZE) else [(values.words, value) for value in values.values]
            self.keys += [(*key, form, value) for value in each]

        if isinstance(type, ListOf):
            add(NUMBER, Scalar(None, 0, type.longest))
            for place in range(min(type.longest, MAX_PLACES)):
                at = offset + 8 + place * size_in_bytes(type.element)
                self._add((*key, place), type.element, at, (offset // 8, place))
        elif isinstance(type, SetOf):
            add(MEMBERS, type.element)
            add(SIZE, type.element)
        elif isinstance(type, BagOf):
            add(COUNTS, type.element)
        else:
            if type.words is None:
                add(NUMBER, Scalar(None, 0, 0))
            if 0 < type.size <= (MAX_WORDS if type.words else MAX_NUMBERS):
                add(WORD, type)
