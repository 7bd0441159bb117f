"""Numbers the features of a game's states, which `kernel.features` reads, and turns them to each seat's side."""

from collections.abc import Hashable
from itertools import product
from typing import Any

from gamedef.bots.search.hosts.host import Host
from gamedef.bots.search.kernel.features import (
    COUNTS,
    LEVELS,
    MAX_LEVEL,
    MEMBERS,
    NUMBER,
    SIZE,
    WORD,
    FeatureField,
    Features,
)
from gamedef.bots.search.kernel.subset import fields
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf, Type
from gamedef.native.layout import Layout, size_in_bytes

MAX_WORDS = 256  # a number with at most `MAX_NUMBERS` values, or a word with this many, has a feature for each
MAX_NUMBERS = 16
MAX_LEVELLED = 8  # a bag of so few kinds, such as dice, has features for how many are alike
MAX_PLACES = 16  # of a list

Key = tuple[Hashable, ...]  # what a feature stands for. A value in it is a pair of its type's `Words` and its number


class FeatureTable:
    """The board, `active` and the author's variables. `thorough` adds the other needed variables, and `LEVELS`."""

    def __init__(self, layout: Layout, thorough: bool = False) -> None:
        self.program = program = layout.program
        self._max_levelled = MAX_LEVELLED if thorough else 0
        self.rows: list[tuple[int, ...]] = []  # a `FeatureField` for each
        self.keys: list[Key] = []  # by feature
        cells, pile = SetOf(program.cell_type), BagOf(program.piece_type)
        for piece in range(len(program.pieces)):
            self._add(
                ("board", (program.piece_type.words, piece)), cells, layout.holding + piece * size_in_bytes(cells)
            )
        for number in range(len(program.board.pile_of)):
            self._add(("pile", number), pile, layout.piles + number * size_in_bytes(pile))
        result = program.winners, program.drawn, program.returns
        for variable, offset in layout.offsets.items():
            if (
                variable.needed
                and (variable.role == "state" or thorough and variable not in result and variable.role != "lab")
                or variable is program.active
            ):
                indexes = product(*([(index.words, value) for value in index.values] for index in variable.per))
                for entry, index in enumerate(indexes):
                    self._add((variable, *index), variable.type, offset + entry * size_in_bytes(variable.type))

    def on(self, host: Host) -> Features:
        features = host.new(Features)
        features.fields, features.field_count = host.array(FeatureField, len(self.rows)), len(self.rows)
        for at, row in enumerate(self.rows):
            for name, value in zip(fields(FeatureField), row, strict=True):
                setattr(features.fields[at], name, value)
        capacity = 2 * len(self.keys) + 3
        features.indexes, features.amounts = host.array(int, capacity), host.array(float, capacity)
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
            size = 1 if form in (WORD, NUMBER) else size_in_bytes(type) // 8
            self.rows.append((form, offset // 8, len(self.keys), values.size, values.low, *in_list, size))
            each = [None] if form in (NUMBER, SIZE) else [(values.words, value) for value in values.values]
            levels = [(level,) for level in range(MAX_LEVEL)] if form == LEVELS else [()]
            self.keys += [(*key, form, value, *level) for value in each for level in levels]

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
            if 0 < type.element.size <= self._max_levelled:
                add(LEVELS, type.element)
        else:
            if type.words is None:
                add(NUMBER, Scalar(None, 0, 0))
            if 0 < type.size <= (MAX_WORDS if type.words else MAX_NUMBERS):
                add(WORD, type)
