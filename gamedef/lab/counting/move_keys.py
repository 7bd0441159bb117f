"""Numbers the kinds of move that the lab counts: an action with a value of its first parameter."""

from collections.abc import Iterator
from typing import NamedTuple

from gamedef.dsl import ir
from gamedef.dsl.program import Program, RawMove
from gamedef.dsl.types import format_value
from gamedef.runtime.moves import item_type, offered_actions

MAX_VALUES, MAX_KEYS = 4_096, 65_536  # past either, an action's moves are counted together
BY_NAME, BY_VALUE, BY_ITEM = range(3)  # the last is for a selection, which has a key for each of its items


class ActionKeys(NamedTuple):
    how: int
    offset: int  # the key, less the value if it goes by one
    keys: range


class MoveKeys:
    def __init__(self, program: Program) -> None:
        self.actions = [ActionKeys(BY_NAME, 0, range(0))] * len(program.actions)  # chance's have no keys
        self._offered, self.size = offered_actions(program, chance=False), 0
        for action in self._offered:
            how, values = BY_NAME, range(1)
            type = item_type(action.parameters[0]) if action.parameters else None
            if type and 0 < type.size <= min(MAX_VALUES, MAX_KEYS - self.size):
                how, values = BY_ITEM if action.parameters[0] is action.selection else BY_VALUE, type.values
            keys = range(self.size, self.size + len(values))
            self.actions[action.index], self.size = ActionKeys(how, keys.start - values.start, keys), keys.stop

    def of(self, move: RawMove) -> set[int]:
        how, offset, _ = self.actions[move[0]]
        values = move[2 : 2 + move[1]] if how == BY_ITEM else move[1:2] if how == BY_VALUE else (0,)
        return {offset + value for value in values}

    def words(self, action: ir.Action | None = None) -> Iterator[tuple[int, str]]:
        """Each key of that action, or of any, with the words that its moves begin with."""
        for each in [action] if action else self._offered:
            how, offset, keys = self.actions[each.index]
            for key in keys:
                value = [] if how == BY_NAME else [format_value(item_type(each.parameters[0]), key - offset)]
                yield key, " ".join([each.name, *value])
