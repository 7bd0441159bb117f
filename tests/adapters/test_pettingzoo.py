import copy
import pickle
import random
from collections import Counter

import numpy as np
import pytest
from gymnasium import spaces
from pettingzoo.test import api_test, render_test, seed_test
from pettingzoo.utils.wrappers import TerminateIllegalWrapper

import gamedef
from gamedef.adapters.pettingzoo import env
from tests.adapters.support import PEEK, SHIPPED, written


def play(environment, *actions, seed=0):
    environment.reset(seed=seed)
    for action in actions:
        environment.step(action)
    return environment


def endings(environment):
    found = {}
    for agent in environment.agent_iter():
        observation, reward, terminated, truncated, _ = environment.last()
        assert not observation["action_mask"].any()
        found[agent] = (reward, terminated, truncated)
        environment.step(None)
    return found


@pytest.mark.filterwarnings("ignore:We recommend agents to be named")
@pytest.mark.parametrize("name", SHIPPED)
def test_pettingzoos_own_tests(name):
    api_test(env(name, max_moves=150), num_cycles=100)
    seed_test(lambda: env(name), num_cycles=15)


def test_a_game_of_tic_tac_toe():
    game = play(env("tic_tac_toe"), 0, 3, 1, 4)
    assert game.agent_selection == "cross" and game.action_to_string(2) == "place c1"
    assert game.observe("cross")["action_mask"].tolist() == [0, 0, 1, 0, 0, 1, 1, 1, 1]
    assert not game.observe("nought")["action_mask"].any()
    crosses = game.observe("nought")["observation"][:, :, game.feature_names.index("board[mark-cross]")]
    assert crosses.tolist() == [[1, 1, 0], [0, 0, 0], [0, 0, 0]]
    game.step(np.int64(2))
    assert endings(game) == {"cross": (1, True, False), "nought": (-1, True, False)}


def test_rewards_are_the_payoff():
    bet, call = 1, 2
    assert sorted(endings(play(env("kuhn_poker"), bet, call)).values()) == [(-2, True, False), (2, True, False)]


def test_players_and_options_are_passed_on():
    game = env("goofspiel", players=3, options={"ranks": 4})
    assert game.possible_agents == ["red", "blue", "green"] and game.action_space("red").n == 4


def test_truncation():
    cut = dict.fromkeys(["cross", "nought"], (0, False, True))
    assert endings(play(env("tic_tac_toe", max_moves=4), 0, 3, 1, 4)) == cut
    assert endings(play(env("tic_tac_toe", max_moves=5), 0, 3, 1, 4, 2))["cross"] == (1, True, False)


def test_endless_chance_is_truncated(tmp_path):
    path = written(tmp_path, PEEK.replace("[chance: toss]", "[{chance: toss, while: true}]"))
    assert endings(play(env(path, max_moves=50))) == dict.fromkeys(["ann", "bob"], (0, False, True))


def test_chance_keeps_its_odds_and_follows_the_seed(tmp_path):
    text = PEEK.replace("s in side", "'s in [heads, tails, tails, tails]'")
    game, peek = env(written(tmp_path, text)), 0
    tails = game.feature_names.index("glimpse[ann, tails]")

    def tosses(seed):
        return [play(game, peek, seed=None if at else seed).observe("ann")["observation"][tails] for at in range(1000)]

    assert 700 < Counter(tosses(1))[1] < 800
    assert tosses(1) == tosses(np.int64(1)) != tosses(2)


def test_an_illegal_action_raises_and_changes_nothing():
    game = play(env("tic_tac_toe"), 4)
    with pytest.raises(gamedef.IllegalMove, match="`place b2`, is not legal"):
        game.step(4)
    assert game.agent_selection == "nought" and game.observe("nought")["action_mask"].sum() == 8


def test_pettingzoos_wrapper_makes_an_illegal_action_lose():
    game = play(TerminateIllegalWrapper(env("tic_tac_toe"), illegal_reward=-1), 4, 4)
    assert game.rewards == {"cross": 0, "nought": -1} and all(game.terminations.values())


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_plays_on_alone(duplicate):
    original = play(env("pig"), 0, 0)
    twin, seen = duplicate(original), []
    for game in (original, twin):
        rng = random.Random(0)
        for _ in range(20):
            game.step(rng.randrange(2))
        seen.append(game.observe("red")["observation"].tolist())
    assert seen[0] == seen[1]


def test_rendering_shows_no_secret(capsys):
    render_test(lambda render_mode=None: env("tic_tac_toe", render_mode=render_mode))
    assert "cross" in capsys.readouterr().out
    drawings = {play(env("kuhn_poker", render_mode="ansi"), seed=seed).render() for seed in range(6)}
    assert len(drawings) == 1 and "opener" in drawings.pop()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: env("no_such_game"), "no_such_game"),
        (lambda: env("pig", players=1), "it takes 2 to 6"),
        (lambda: env("pig", render_mode="film"), "choose from `ansi`, `human`"),
        (lambda: env("pig", max_moves=0), "`max_moves` is a whole number from 1"),
        (lambda: env("pig").step(0), r"call reset\(\) first"),
        (lambda: env("pig").reset(seed="x"), "a seed is a whole number"),
        (lambda: play(env("pig")).observe("nobody"), "there is no player `nobody`"),
    ],
)
def test_wrong_use_is_told_why(call, message):
    with pytest.raises(gamedef.GamedefError, match=message):
        call()


def test_a_game_without_choices_is_refused(tmp_path):
    with pytest.raises(gamedef.GamedefError, match="nobody has a choice in Peek"):
        env(written(tmp_path, PEEK.replace("choose:", "chance:")))


def test_the_state_has_the_secrets_that_no_agent_sees(tmp_path):
    table, seen, states = env(written(tmp_path, PEEK)), set(), {}
    for seed in range(8):
        table.reset(seed=seed)
        seen.add(table.observe("ann")["observation"].tobytes())
        states[table._current().eval("coin")] = table.state().tolist()
        assert table.state_space.contains(table.state())
    # The players, who acts, the four phases, the coin, and both glimpses.
    assert len(seen) == 1 and states["heads"][8:14] == [1, 0, 0, 0, 0, 0] and states["tails"][8:10] == [0, 1]


def test_environments_of_one_game_share_it_until_its_file_changes(tmp_path):
    path = written(tmp_path, PEEK)
    first, second, third = env(path), env(str(path)), env(gamedef.load(path))
    assert first._shared is second._shared is third._shared
    path.write_text(PEEK.replace("heads, tails", "heads, tails, edge"))
    assert env(path).action_space("ann").n == first.action_space("ann").n + 1
    assert env(gamedef.load("pig"), players=3).possible_agents == list(gamedef.load("pig", 3).players)


def test_a_frame_is_an_array_of_pixels():
    table = env("tic_tac_toe", render_mode="rgb_array")
    table.reset()
    before = table.render()
    table.step(4)
    assert before.dtype == np.uint8 and before.shape == table.render().shape and (before != table.render()).any()


def test_an_action_space_samples_as_gymnasium_s_does():
    ours, theirs, rng = env("tic_tac_toe").action_space("cross"), spaces.Discrete(9, seed=3), np.random.default_rng(0)
    ours.seed(3)
    for mask in [*(rng.random((200, 9)) < 0.2).astype(np.int8), None]:
        drawn, expected = ours.sample(mask), theirs.sample(mask)
        assert (drawn, type(drawn)) == (expected, type(expected))
    with pytest.raises(AssertionError, match="0 or 1"):
        ours.sample(np.full(9, 2, np.int8))
