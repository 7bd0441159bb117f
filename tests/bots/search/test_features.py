from collections import Counter
from random import Random

import pytest

from gamedef.bots.search.features import FeatureTable
from gamedef.bots.search.hosts.python import PythonHost
from gamedef.bots.search.model import model_of
from gamedef.runtime.game import load_game
from tests.support import after, loaded_game_of

MARKS = """
    state:
      marks: {type: set of 1..70, per: player}
      dice: bag of 1..3
      row: {type: list of 1..3, max: 3}
      holder: player
    actions:
      mark: {with: n in 1..70, do: ["marks[me] += n", dice += 2, holder = me]}
      push: {with: n in 1..3, when: count(row) < 3, do: row += n}
    turn: [{choose: [mark, push]}]
    end: [{when: "count(marks[me]) + count(dice) + count(row) > 9 and holder == me", winner: me}]
"""


class Reader:
    def __init__(self, game):
        self.model = model_of(game)
        self.table = FeatureTable(self.model.layout, thorough=True)
        self.features = self.table.on(PythonHost(self.model, game.interpreter))

    def found(self, method, *states):
        count, total = method(*(self.model.encode_state(state.position) for state in states)), Counter()
        for index, amount in zip(self.features.indexes[:count], self.features.amounts, strict=False):
            total[index] += amount
        return total

    def amounts(self, state, name):
        found = self.found(self.features.read, state)
        return [amount for at, amount in sorted(found.items()) if getattr(self.table.keys[at][0], "name", "") == name]


def test_each_kind_of_value_has_its_features():
    game = loaded_game_of(MARKS)
    reader, state = Reader(game), after(game, "mark 64", "push 3", "mark 70")
    assert reader.amounts(state, "marks") == [1, 1, 2]  # two members, and the size
    assert reader.amounts(state, "dice") == [2, 1, 1]  # the count, and the two levels that it has reached
    assert reader.amounts(state, "row") == [1, 3, 1]  # the length, then the item as a number and as a word


def test_a_seat_sees_its_own_features_as_the_first_seats():
    game = loaded_game_of(MARKS)
    reader = Reader(game)
    first = reader.found(reader.features.read, after(game, "push 1", "push 2", "mark 5", "mark 6", "mark 9", "push 3"))
    second = reader.found(reader.features.read, after(game, "push 1", "mark 5", "mark 6", "mark 9", "push 2", "push 3"))
    turned, keys = reader.table.turned(1), reader.table.keys
    own = [at for at, key in enumerate(keys) if key[0].role == "state"]
    assert [first[turned[at]] for at in own] == [second[at] for at in own] != [first[at] for at in own]


@pytest.mark.parametrize("name", ["yacht", "fireworks", "backgammon"])
def test_the_changes_lead_from_one_states_features_to_the_nexts(name):
    game, rng = load_game(name, engine="interpreter"), Random(1)
    reader, state = Reader(game), game.start()
    for _ in range(40):
        if not state.to_move:
            break
        before, state = state, state.play(rng.choice(state.moves()))
        total = reader.found(reader.features.read, before)
        total.update(reader.found(reader.features.read_changes, before, state))
        assert total == reader.found(reader.features.read, state)
