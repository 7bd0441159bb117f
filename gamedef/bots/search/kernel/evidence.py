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

    def is_hidden(self, number: int) -> bool:
        return self.moments[number + 1].slots > self.moments[number].slots

    def shows(self, rules: SearchRules, type_id: int, value: int, first: int, end: int) -> bool:
        """Whether the value was seen in a move from `first` on. If so, a guess before it likely has to stay."""
        history, width = self.history, rules.width
        rules.work += 10
        for number in range(first, end):
            rules.work += width - 1
            for field in range(2, width):
                if (
                    history[number * width + field] == value
                    and type_of(rules, history, number * width, field) == type_id
                ):
                    return True
        return False
