import copy
import gc
import json
import pickle
import subprocess
import sys

import pyspiel
import pytest
from open_spiel.python import observation, rl_environment
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability, generate_playthrough

import gamedef
from gamedef.adapters.openspiel import load
from tests.adapters.support import PEEK, SHIPPED, after, written


def decisions(state):
    if state.current_player() >= 0:
        yield state
    for action in state.legal_actions():
        yield from decisions(state.child(action))


@pytest.mark.parametrize("name", SHIPPED)
def test_openspiels_own_test(name):
    pyspiel.random_sim_test(load(name, max_moves=70), num_sims=1, serialize=True, verbose=False)


def test_cfr_solves_kuhn_poker():
    game = load("kuhn_poker")
    solver = cfr.CFRPlusSolver(game)
    for _ in range(120):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    assert len(policy.state_lookup) == 12
    value = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)
    assert value == pytest.approx([-1 / 18, 1 / 18], abs=1e-3)
    assert exploitability.exploitability(game, policy) < 2e-3


def test_the_solver_in_cpp_does_too():
    game = load("kuhn_poker")
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(100):
        solver.evaluate_and_update_policy()
    value = pyspiel.expected_returns(game.new_initial_state(), solver.average_policy(), -1, True)
    assert value[0] == pytest.approx(-1 / 18, abs=2e-3)


def test_leduc_poker_has_936_information_states():
    assert (
        len({state.information_state_string() for state in decisions(load("leduc_poker").new_initial_state())}) == 936
    )


@pytest.mark.parametrize("name", ["tic_tac_toe", "chess", "pig", "kuhn_poker", "leduc_poker", "liars_dice", "yacht"])
def test_the_game_type_is_that_of_openspiels_own_game(name):
    def traits(game):
        kind = game.get_type()
        bounds = game.min_utility(), game.max_utility(), game.utility_sum()
        return kind.chance_mode, kind.information, kind.utility, kind.dynamics, game.num_players(), bounds

    assert traits(load(name)) == traits(pyspiel.load_game(name))


def test_other_game_types():
    assert load("goofspiel").get_type().information == pyspiel.GameType.Information.IMPERFECT_INFORMATION
    assert load("pig", players=3).get_type().utility == pyspiel.GameType.Utility.GENERAL_SUM
    scored = load("backgammon", options={"scoring": "backgammons"})
    assert (scored.utility_sum(), scored.min_utility(), scored.max_utility()) == (0, -3, 3)


def test_chance_outcomes_are_weighted_and_numbered_apart(tmp_path):
    game = load(written(tmp_path, PEEK.replace("s in side", "'s in [tails, heads, tails, tails]'")))
    state = game.new_initial_state()
    assert state.chance_outcomes() == [(0, 0.75), (1, 0.25)]
    assert [state.action_to_string(player, 0) for player in (pyspiel.PlayerId.CHANCE, 0)] == ["toss tails", "peek"]


def test_a_player_remembers_an_earlier_view(tmp_path):
    game = load(written(tmp_path, PEEK))
    heads, tails = (after(game, f"toss {side}", "peek", "forget") for side in ("heads", "tails"))
    assert heads.observation_string(0) == tails.observation_string(0)
    assert heads.information_state_string(0) != tails.information_state_string(0)
    assert heads.information_state_string(1) == tails.information_state_string(1)


def test_picks_are_known_once_all_are_in(tmp_path):
    text = PEEK.replace("choose: peek, choose: forget, choose: guess", "{choose: guess, by: players, together: true}")
    game = load(written(tmp_path, text.replace("when: true", "when: turns == 2")))

    def alike(*rest):
        one, another = (after(game, "toss heads", f"guess {side}", *rest) for side in ("heads", "tails"))
        return [one.information_state_string(seat) == another.information_state_string(seat) for seat in (0, 1)]

    assert alike() == [False, True]
    assert alike("guess heads") == [False, False]


def test_the_order_of_moves_is_remembered_without_secrets_too():
    game = load("tic_tac_toe")
    one, another = after(game, "place a1", "place b2", "place c3"), after(game, "place c3", "place b2", "place a1")
    assert one.observation_tensor(1) == another.observation_tensor(1)
    assert one.information_state_string(1) != another.information_state_string(1)


def test_observers():
    game = load("connect_four")
    seer = observation.make_observation(game)
    seer.set_from(after(game, "drop b1"), 1)
    assert list(seer.dict["observation"].shape) == game.observation_tensor_shape() == [len(game.feature_names), 6, 7]
    assert seer.dict["observation"][game.feature_names.index("board[disc-red]"), 0].tolist() == [0, 1, 0, 0, 0, 0, 0]
    game = load("kuhn_poker")
    public = pyspiel.IIGObservationType(perfect_recall=True, private_info=pyspiel.PrivateInfoType.NONE)
    told = observation.make_observation(game, public).string_from(after(game, "deal king", "deal jack", "bet"), 0)
    assert "bet" in told and "king" not in told
    private = observation.make_observation(game, pyspiel.IIGObservationType(False, perfect_recall=False))
    told = private.string_from(after(game, "deal king", "deal jack"), 1)
    assert json.loads(told) == {"player": "dealer", "state": {"hand": {"dealer": "jack"}}}
    assert observation.make_observation(game, pyspiel.IIGObservationType(False, perfect_recall=True)) is None
    assert game.make_observer({})


@pytest.mark.parametrize("name", ["kuhn_poker", "tic_tac_toe"])
def test_openspiel_writes_a_playthrough(name):
    assert "IsTerminal() = True" in generate_playthrough.playthrough(str(load(name)), None, seed=1)


def test_the_reinforcement_learning_wrapper():
    environment = rl_environment.Environment(load("kuhn_poker"))
    environment.reset()
    bet, fold = 1, 3
    environment.step([bet])
    assert environment.step([fold]).rewards == [1, -1]


def test_truncation():
    moves = ["place a1", "place a2", "place b1", "place b2", "place c1"]
    cut = after(load("tic_tac_toe", max_moves=4), *moves[:4])
    assert (cut.is_terminal(), cut.returns(), cut.legal_actions()) == (True, [0, 0], [])
    with pytest.raises(gamedef.IllegalMove, match="the game is over"):
        cut.apply_action(2)
    assert after(load("tic_tac_toe", max_moves=5), *moves).returns() == [1, -1]
    assert load("tic_tac_toe").max_game_length() == 10_000


def test_an_illegal_action_raises_and_changes_nothing():
    state = after(load("tic_tac_toe"), "place b2")
    with pytest.raises(gamedef.IllegalMove, match="`place b2`, is not legal"):
        state.apply_action(4)
    assert state.history() == [4] and len(state.legal_actions()) == 8


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_copies(duplicate):
    game = load("liars_dice", players=3, options={"sides": 3})
    state = after(duplicate(game), "roll 1", "roll 2", "roll 3", "bid 3 1")
    twin = duplicate(state)
    gc.collect()
    assert twin.information_state_string() == state.information_state_string() and twin.history() == state.history()
    twin.apply_action(twin.string_to_action("challenge"))
    assert twin.is_chance_node() and state.current_player() == 1


def test_a_games_string_loads_it(tmp_path):
    game = load("totem", players=3, options={"own_pawns_block": True, "turn_limit": 7}, max_moves=99)
    assert str(game) == "gamedef(game=totem,max_moves=99,options=own_pawns_block:true;turn_limit:7,players=3)"
    assert pyspiel.load_game(str(game)) == game
    assert pyspiel.load_game("gamedef(game=goofspiel,options=ranks:5)").num_distinct_actions() == 5
    assert pyspiel.load_game("gamedef", {"game": str(written(tmp_path, PEEK))}).get_type().long_name == "Peek"


def test_a_state_opens_in_another_process_without_its_file(tmp_path):
    path = written(tmp_path, PEEK)
    state = after(load(path), "toss tails", "peek")
    path.unlink()
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).information_state_string(0), end='')"
    done = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(state), capture_output=True, check=True)
    assert done.stdout.decode() == state.information_state_string(0)


def test_a_loaded_game_keeps_its_settings():
    game = load(gamedef.load("goofspiel", 3, {"ranks": 4}, "interpreter"))
    state = after(game, "reveal 2", "bid 4")
    opened, twin = pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, state))
    assert twin.information_state_tensor(0) == state.information_state_tensor(0)
    for each in (game, opened, pickle.loads(pickle.dumps(game))):
        assert (each.num_players(), each.num_distinct_actions()) == (3, 4)
        assert each.get_parameters()["engine"] == "interpreter"
    changed = load(gamedef.load("goofspiel", 3, {"ranks": 4}), players=2)
    assert (changed.num_players(), changed.num_distinct_actions()) == (2, 4)
