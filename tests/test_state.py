import copy
import json
import pickle
import random
from xml.etree import ElementTree

import pytest

import gamedef
from tests.support import after, game_of


def test_states_are_equal_when_the_rules_cannot_tell_them_apart():
    game = gamedef.load("tic_tac_toe", engine="interpreter")
    seen, level = set(), {game.start()}
    while level:
        seen |= level
        level = {state.play(move) for state in level for move in state.moves()}
    assert len(seen) == 5478  # the published count of reachable positions


def test_playing_leaves_a_state_as_it_was():
    start = gamedef.load("rings").start()
    before = json.dumps(start.view("white"))
    start.moves().clear()
    start.play("insert north")
    assert (json.dumps(start.view("white")), len(start.moves()), start.history()) == (before, 4, [])


@pytest.mark.parametrize("engine", ["interpreter", "native"])
def test_a_state_pickles_with_its_game_and_history(engine, tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text("extends: mont_saint_michel\noptions: {pilgrims: 1}\n")
    state, rng = gamedef.load(file, players=3, options={"dry_levels": 9}, engine=engine).start(), random.Random(1)
    for _ in range(40):
        state = state.play(rng.choice(state.moves()))
    data = pickle.dumps(state)
    file.unlink()
    again = pickle.loads(data)
    assert (again, hash(again), again.history()) == (state, hash(state), state.history())
    assert again.play(state.moves()[0]) == copy.deepcopy(state).play(again.moves()[0]) != state
    assert again.eval("dry_levels") == 9


def test_a_long_game_pickles():
    state = after(game_of("end: [{when: false, winner: me}]"), *["go"] * 5000)
    assert len(pickle.loads(pickle.dumps(state)).history()) == 5000


def test_an_illegal_move_names_the_nearest_legal_one():
    with pytest.raises(gamedef.IllegalMove, match="did you mean `insert north`"):
        gamedef.load("rings").start().play("insert nroth")
    with pytest.raises(gamedef.IllegalMove, match="the game is over"):
        after(game_of("end: [{when: true, winner: me}]"), "go", "go")


def test_a_move_of_another_game_is_taken_by_its_words():
    first, second = (
        game_of(f"actions: {{go: {{with: x in {xs}}}}}\ntypes: {{t: {t}}}")
        for xs, t in (("t", "[a, b]"), ("t", "[b, c]"))
    )
    assert second.start().play(first.start().moves()[1]).history() == ["go b"]
    with pytest.raises(gamedef.IllegalMove):
        second.start().play(first.start().moves()[0])


def test_eval_reports_mistakes_and_faults_and_changes_nothing():
    state = gamedef.load("rings").start()
    for wrong in ("reserv[me]", "put(barricade, a1)", "1 +", ""):
        with pytest.raises(gamedef.DefinitionError):
            state.eval(wrong)
    with pytest.raises(gamedef.RuleFault, match="division by zero"):
        state.eval("1 // (reserve[me] - 17)")
    assert state.eval("occupied") == ["centre"]


def test_wrong_arguments_name_the_valid_ones():
    with pytest.raises(gamedef.GamedefError, match="`white`, `red`"):
        gamedef.load("rings").start().view("blue")
    with pytest.raises(gamedef.GamedefError, match="`interpreter`"):
        gamedef.load("rings", engine="fast")


def test_a_game_is_loaded_again_with_other_settings(tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text("extends: mont_saint_michel\n")
    game = gamedef.load(file, players=3, options={"dry_levels": 9}, engine="interpreter")
    file.unlink()
    assert gamedef.load(game) is game
    fewer, pair = gamedef.load(game, options={"pilgrims": 1}), gamedef.load(game, players=2)
    assert (len(fewer.players), fewer.start().eval("[dry_levels, pilgrims]")) == (3, [9, 1])
    assert (len(pair.players), pair.start().eval("dry_levels"), pair._loaded.engine.choice) == (2, 9, "interpreter")
    assert gamedef.load(game, engine="native")._loaded.engine.choice == "native"
    with pytest.raises(gamedef.DefinitionError, match="pilgrims"):
        gamedef.load(game, options={"pilgrim": 1})


def test_a_notebook_draws_what_an_onlooker_sees():
    start = gamedef.load("kuhn_poker").start()
    deals = [first.play(card) for first in map(start.play, start.moves()) for card in first.moves()]
    assert len(set(deals)) == 6
    assert len({deal._repr_svg_() for deal in deals}) == 1
    assert len({deals[0].play(move)._repr_svg_() for move in deals[0].moves()}) == 2


@pytest.mark.parametrize("name", ["rings", "totem", "leduc_poker"])
def test_a_drawing_shares_nothing_with_the_rest_of_its_page(name):
    root = ElementTree.fromstring(gamedef.load(name).start()._repr_svg_())
    assert root.tag == "{http://www.w3.org/2000/svg}svg" and len(root)
    assert not [each for each in root.iter() if "id" in each.attrib or each.tag.endswith(("style", "script"))]
