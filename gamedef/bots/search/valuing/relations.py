"""Finds what the playout policy may compare a move with: each value of its parameter's type that everyone sees.

Two values, such as the card to be played and one on the table, are compared by what the rules look up about them, such
as suit and rank.
"""

from collections.abc import Sequence

from gamedef.bots.search.model import SearchModel
from gamedef.dsl import ir
from gamedef.dsl.program import rule_roots
from gamedef.dsl.types import Scalar, Words

MAX_VALUES = 128  # of a type
MAX_ATTRIBUTES = 3
MAX_KINDS = 8  # a relation also tells the first attribute's value, if it has at most this many
MAX_COMPARISONS = 8  # for one action


class Relations:
    def __init__(self, model: SearchModel) -> None:
        program = model.program
        self.comparisons: list[tuple[int, ...]] = []  # a `Comparison` for each
        self.first_comparison = [0]
        self.table: list[int] = []
        self.features_per_seat = model.features_per_seat
        nodes = ir.walk(*rule_roots(program), into_calls=True)
        self._lookups = list(dict.fromkeys(node.table for node in nodes if isinstance(node, ir.Lookup)))
        self._starts: dict[Words, tuple[int, int]] = {}
        for action in program.actions:
            pairs = [
                (field, variable, entry, words)
                for field, parameter in enumerate(action.parameters, 2)
                if not isinstance(parameter, ir.Selection) and (words := _words(parameter.local.type))
                for variable in program.variables
                if variable.role == "state" and variable.needed and variable.seen_by == "everyone"
                if _words(variable.type) is words
                for entry in range(variable.entries)
            ]
            for field, variable, entry, words in pairs[:MAX_COMPARISONS]:
                start, relations = self._table_of(words)
                at, by_seat = model.layout.offsets[variable] // 8, variable.per == (program.player_type,)
                self.comparisons.append((field, at, entry, by_seat, len(words.labels), start, self.features_per_seat))
                self.features_per_seat += relations
            self.first_comparison.append(len(self.comparisons))

    def _table_of(self, words: Words) -> tuple[int, int]:
        """Where its table starts, and how many relations it has."""
        if words not in self._starts:
            values = range(len(words.labels))
            found = (
                [table.entries.get((value,)) for value in values]
                for table in self._lookups
                if len(table.keys) == 1 and table.keys[0].words is words and isinstance(table.type, Scalar)
            )
            columns = [[-1 if each is None else each for each in column] for column in found]
            columns = sorted((each for each in columns if len(set(each)) > 1), key=lambda each: len(set(each)))
            columns = columns[:MAX_ATTRIBUTES] or [list(values)]
            numbers: dict[object, int] = {}
            start, others = len(self.table), (None, *values)
            for relation in (_relation(columns, value, other) for other in others for value in values):
                self.table.append(numbers.setdefault(relation, len(numbers)))
            self._starts[words] = start, len(numbers)
        return self._starts[words]


def _words(type: object) -> Words | None:
    words = type.words if isinstance(type, Scalar) else None
    return words if words and len(words.labels) <= MAX_VALUES else None


def _relation(columns: Sequence[list[int]], value: int, other: int | None) -> object:
    if other is None:
        return columns[-1][value]
    orders = tuple((column[value] > column[other]) - (column[value] < column[other]) for column in columns)
    return orders, columns[0][value] if len(set(columns[0])) <= MAX_KINDS else None
