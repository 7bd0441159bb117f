"""`repeats` in an `ensure`, through everything that lists or draws moves. The figures are worked out on paper."""

from functools import cache

import pytest

import gamedef
from gamedef.native.engine import NativeEngine
from gamedef.play.why import why_not
from tests.bots.support import choice
from tests.lab.support import figures
from tests.support import after, game_of, loaded_game_of, words

# A token walks round a ring, from 0. Nobody may leave it where their opponent has already begun a turn.
RING = """
state: {at: 0..%(size)d - 1}
define: {is_new: repeats(at) == 0}
actions:
  walk: {with: "by in [1, -1]", do: "at = (at + by) %% %(size)d", ensure: is_new}
turn: [{when: can(walk), choose: walk}]
end: [{when: not played(walk), winner: other}]
"""


@cache
def ring(size, engine):
    return loaded_game_of(RING % {"size": size}, engine=engine)


def test_a_move_may_not_bring_back_a_position_with_the_same_player(engine):
    # Turning back is never legal. On a ring of three, the token goes round twice, with each player at each place once.
    game = gamedef.Game(ring(3, engine))
    assert words(game.start()) == ["walk 1", "walk -1"]
    assert [words(after(game, *["walk 1"] * n)) for n in range(1, 5)] == [["walk 1"]] * 4
    assert after(game, *["walk 1"] * 5).result.winners == ("red",)


def test_it_counts_for_the_player_that_the_move_makes_next(engine):
    text = "actions: {again: {do: next = me, ensure: repeats == 0}, go: {ensure: repeats < 2}}"
    game = game_of(text + "\nturn: [{choose: [again, go]}]", engine=engine)
    assert words(game.start()) == words(after(game, "go", "go")) == ["go"]
    with pytest.raises(gamedef.GamedefError, match="E600"):
        after(game, "go", "go", "go").moves()


def test_in_the_middle_of_a_turn_only_the_starts_of_turns_count(engine):
    text = """
    state: {n: 0..2}
    actions: {set: {with: to in 0..2, do: n = to, ensure: repeats(n) == 0}}
    turn: [{choose: set, times: 2}]
    """
    state = after(game_of(text, engine=engine), "set 1", "set 2")
    assert words(state) == words(state.play("set 1")) == ["set 1", "set 2"]


def test_perft_and_playouts():
    native = NativeEngine(ring(3, "native").program)
    assert native.perft(native.start(), 7) == [2, 2, 2, 2, 2, 0, 0]
    totals = native.playouts(native.start(), 0, 100, 50)
    assert (totals.moves, totals.wins, totals.unfinished) == (500, (100, 0), 0)


def test_a_log_that_outgrows_its_room():
    game = ring(701, "native")
    native = NativeEngine(game.program)
    assert native.playouts(native.start(), 0, 3, 5000).moves == 3 * 1401
    assert figures(game, games=3, max_turns=5000)["moves"] == 3 * 1401


def test_the_lab(engine):
    found = figures(ring(3, engine), games=10)
    assert (found["wins"]["red"], found["moves"]) == (10, 50)


@pytest.mark.parametrize("secret", ["", "seen_by: me, "])
def test_the_search_knows_the_positions_before_it_began(engine, secret):
    # After 5, blue reaches 8 and wins. After 3, blue is stuck, since 0 would bring back the start. If it did not,
    # blue would win at 0 too, but sooner, so a search that lacked the log would put off its loss with 5.
    text = f"""
    state: {{n: 0..8}}
    tables: {{onward: {{0: [1], 1: [2], 2: [3, 5], 3: [0], 5: [6], 6: [7], 7: [8], 8: [8]}}}}
    actions: {{say: {{{secret}with: "to in onward[n]", do: n = to, ensure: repeats(n) == 0}}}}
    turn: [{{when: can(say), choose: say}}]
    end: [{{when: "n in {{0, 8}} or not played(say)", winner: me if played(say) else other}}]
    """
    state = after(loaded_game_of(text, engine=engine), "say 1", "say 2")
    assert choice("mcts:30", state) == "say 3"


def test_why_not_blames_the_repeats():
    game = ring(3, "interpreter")
    assert "`repeats(at) == 0` does not hold" in str(why_not(after(game, "walk 1"), game.move((0, -1))))


@pytest.mark.parametrize(
    "action", ["{when: is_new, ensure: is_new}", "{do: n = 1 if is_new else 0, ensure: is_new}", "{when: is_new}"]
)
def test_elsewhere_in_an_action_it_is_still_a_mistake(action):
    with pytest.raises(gamedef.DefinitionError, match="E332"):
        game_of(f"state: {{n: int}}\ndefine: {{is_new: repeats == 0}}\nactions: {{go: {action}}}")
