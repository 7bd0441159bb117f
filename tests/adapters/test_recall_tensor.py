"""The information state tensor, and the bound on a game's length that it rests on."""

import random
import re

import pyspiel
import pytest
from open_spiel.python import observation, rl_environment

import gamedef
from gamedef.adapters.lengths import longest_game
from gamedef.adapters.openspiel import load
from gamedef.runtime.game import load_game
from tests.adapters.support import PEEK, written
from tests.support import game_of, loaded_game_of

# In each, something tells a player about a hidden coin, though no move's words do.
COIN = """
types: {side: [heads, tails]}
state:
  coin: {type: side, seen_by: nobody}
  order: {type: list of side, max: 2, seen_by: nobody}
actions:
  toss: {with: s in side, seen_by: nobody, do: "coin = s\\norder = [heads, tails] if s == heads else [tails, heads]"}
  go: {}
  match: {with: s in side, when: s == coin}
  pick: {with: s in order}
  say: {with: word in side}
  drop: {with: "all in some(side, 0..2)", seen_by: me}
setup: [chance: toss]
"""
TELLS = {
    "the legal moves": "turn: [choose: [match, go]]\nend: [{when: true, winner: draw}]",
    "their order": "turn: [choose: pick]\nend: [{when: true, winner: draw}]",
    "the winner": "end: [{when: true, winner: red if coin == heads else blue}]\npayoff: 0",
    "the returns": "end: [{when: true, winner: red}]\npayoff: 1 if coin == heads else 0",
    "the reason": "end: [{name: one, when: coin == heads, winner: red}, {name: two, when: true, winner: red}]",
    "how a pick looked": """players: [red, blue, green]
turn:
  - {name: vote, when: coin == heads, choose: [pick, go], by: "{red, blue}", together: true}
  - {name: vote, when: coin == tails, choose: pick, by: "{red, blue}", together: true}
end: [{when: true, winner: draw}]""",
    "nothing, though a turn has cleared `last`": """turn:
  - {name: play, choose: say}
  - {name: play, when: coin == heads and last.word == heads, choose: say}
  - do: next = red
end: [{when: turns == 2, winner: draw}]""",
    "nothing, in hidden selections": """turn: [{choose: [drop, go], by: players, together: true}, choose: drop]
end: [{when: true, winner: draw}]""",
}


def tree(state):
    yield state
    for action in state.legal_actions():
        yield from tree(state.child(action))


def playouts(game, count):
    rng = random.Random(0)
    for _ in range(count):
        state = game.new_initial_state()
        while not state.is_terminal():
            state = state.child(rng.choice(state.legal_actions()[:2]))  # so that games are much alike
            yield state


def check_tensors(game, states):
    seer, pairs = observation.make_observation(game, observation.INFO_STATE_OBS_TYPE), set()
    for state in states:
        for player in range(game.num_players()):
            seer.set_from(state, player)
            pairs.add((state.information_state_string(player), seer.tensor.tobytes()))
    assert len(pairs) == len({text for text, _ in pairs}) == len({tensor for _, tensor in pairs}) > 1


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("kuhn_poker", {}),
        ("liars_dice", {"options": {"sides": 2}}),
        ("goofspiel", {"options": {"ranks": 3}}),
        ("tic_tac_toe", {"max_moves": 3}),
    ],
)
def test_tensors_are_equal_exactly_when_strings_are(name, settings):
    game = load(name, **settings)
    check_tensors(game, tree(game.new_initial_state()))


@pytest.mark.parametrize(("name", "games"), [("leduc_poker", 40), ("court_letter", 4)])
def test_likewise_in_some_games_of_a_larger_one(name, games):
    game = load(name, max_moves=30)
    check_tensors(game, playouts(game, games))


@pytest.mark.parametrize("tell", TELLS)
def test_whatever_tells_a_secret(tell):
    game = load(game_of(COIN + TELLS[tell]))
    check_tensors(game, tree(game.new_initial_state()))


def test_an_earlier_view_is_remembered(tmp_path):
    game = load(written(tmp_path, PEEK))
    check_tensors(game, tree(game.new_initial_state()))


def test_the_layout():
    game = load("kuhn_poker")
    state, seer = game.new_initial_state(), observation.make_observation(game, observation.INFO_STATE_OBS_TYPE)
    for move in ("deal king", "deal jack", "bet"):
        state.apply_action(state.string_to_action(move))
    seer.set_from(state, 0)
    assert list(seer.dict) == ["view", "moves", "views", "result"]
    assert seer.dict["moves"].tolist() == [  # deal, jack, queen, king, check, bet, call, fold
        [1, 0, 0, 1, 0, 0, 0, 0],
        [1, 0, 0, 0, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 1, 0, 0],
        [0] * 8,
        [0] * 8,
    ]
    assert seer.dict["view"].tolist() == state.observation_tensor(0)
    assert seer.tensor.tolist() == state.information_state_tensor(0)
    assert game.information_state_tensor_shape() == pyspiel.Game.information_state_tensor_shape(game) == [159]
    assert rl_environment.Environment(game).reset().observations["info_state"][0][15] == 1


def test_a_long_game_has_none_and_says_how_to_get_one():
    game = load("pig")
    state = game.new_initial_state()
    assert not game.get_type().provides_information_state_tensor
    for ask in (
        game.information_state_tensor_shape,
        game.information_state_tensor_size,
        state.information_state_tensor,
    ):
        with pytest.raises(pyspiel.SpielError, match="Pig has no information state tensor") as caught:
            ask()
    assert isinstance(caught.value, gamedef.GamedefError)
    most = int(re.search(r"max_moves=(\d+)", str(caught.value))[1])
    assert len(load("pig", max_moves=most).new_initial_state().information_state_tensor(0)) <= 50_000
    assert not load("pig", max_moves=most + 1).get_type().provides_information_state_tensor

    seer = observation.make_observation(game, observation.INFO_STATE_OBS_TYPE)
    seer.set_from(state, 0)
    assert seer.tensor is None and seer.string_from(state, 0) == state.information_state_string(0)
    assert len(rl_environment.Environment(game).reset().observations["info_state"][0]) == len(game.feature_names)


@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("kuhn_poker", 2 + 3),
        ("leduc_poker", 2 + 4 + 1 + 4),
        ("liars_dice", 2 + 12 + 1),
        ("goofspiel", 13 * 3),
        ("tic_tac_toe", 9),
        ("connect_four", 42),
        ("pig", None),
        ("nine_mens_morris", None),
    ],
)
def test_the_longest_game(name, moves):
    assert longest_game(load_game(name).program) == moves


@pytest.mark.parametrize(
    ("effect", "phase", "moves"),
    [
        ("pool -= n", "choose: take", 30),
        ("pool -= n", "{choose: take, by: players, together: true}", 60),  # both may pick the same
        ("pool -= 1", "choose: take", None),
        ("if n > 1: pool -= n", "choose: take", None),
        ("pool -= n\\npool += 1", "choose: take", None),
        ("pool -= n", "choose: take, do: pool += 1", None),
        ("pool -= n", "choose: [take, go]", None),
    ],
)
def test_only_a_supply_that_never_grows_is_a_bound(effect, phase, moves):
    text = f"""
    state: {{pool: {{type: set of 1..30, start: 1..30}}}}
    actions: {{take: {{with: n in pool, do: "{effect}"}}, go: {{}}}}
    turn: [{phase}]
    end: [{{when: not pool, winner: draw}}]
    """
    assert longest_game(loaded_game_of(text).program) == moves


def test_a_small_game_that_can_go_round_has_no_bound():
    text = "actions: {go: {}, stop: {}}\nturn: [choose: [go, stop]]\nend: [{when: played(stop), winner: me}]"
    assert longest_game(loaded_game_of(text).program) is None
