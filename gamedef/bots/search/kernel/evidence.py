"""What one player has seen of the game so far, which every world must fit.

A slot is a hidden move's index among the hidden moves. Such a move may have fields that were seen, which no guess
changes. A selection's size and padding are among them.
"""

from gamedef.bots.search.kernel.fields import type_of
from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import Struct


class Moment(Struct):
    """What the player saw of one state. A hash of 0 means that it is not known."""

    view_hash: int
    moves_hash: int
    slots: int  # how many of the moves that led here are hidden


class Evidence(Struct):
    viewer: int
    history: list[int]  # the moves so far, with ANY for what was hidden
    moments: list[Moment]  # by the number of moves played
    sights: list[int]  # likewise: the player's `SearchRules.sight`, which is the same in every world that fits
    redacted: list[int]  # likewise: states, in a ring that holds the last `ring`
    ring: int
    latest: int  # how many moves led to the latest state that was seen
    slot_moves: list[int]  # by slot: the move's index in `history`
    hidden_actions: list[int]  # those whose moves may be hidden
    hidden_action_count: int

    def is_hidden(self, number: int) -> bool:
        return self.moments[number + 1].slots > self.moments[number].slots

    def shows(self, rules: SearchRules, type_id: int, value: int, first: int, end: int) -> bool:
        """Whether the value was seen in a move from `first` on. If so, a guess before it likely has to stay."""
        for number in range(first, end):  # noqa: SIM110
            if self.field_with(rules, number, type_id, value):
                return True
        return False

    def origin(self, rules: SearchRules, number: int, field: int, first: int) -> int:
        """The slot of a hidden move from `first` on that a field of a later move can be traced back to, or -1.

        A move with two values of one type is taken to carry something between them, as a piece goes from cell to cell.
        """
        history, width = self.history, rules.width
        type_id, value = type_of(rules, history, number * width, field), history[number * width + field]
        while number > first:
            number -= 1
            found = self.field_with(rules, number, type_id, value)
            if found and self.is_hidden(number):
                return self.moments[number].slots
            for other in range(2, width if found else 0):
                if other != found and type_of(rules, history, number * width, other) == type_id:
                    value = history[number * width + other]
        return -1

    def field_with(self, rules: SearchRules, number: int, type_id: int, value: int) -> int:
        """The field in which that move was seen to have the value, or 0."""
        history, at = self.history, number * rules.width
        rules.work += rules.width - 1
        for field in range(2, rules.width):
            if history[at + field] == value and type_of(rules, history, at, field) == type_id:
                return field
        return 0
